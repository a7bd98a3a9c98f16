using System.Runtime.CompilerServices;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The exact centroid of clipped sets, in closed form. ir/tables.py has the table's layout.</summary>
    internal static class Centroid
    {
        const int Header = 2;
        const int Term = 0, IsHighest = 1, Origin = 2, Direction = 3, KnotCount = 4, PieceHeader = 5;
        const int Height = 0, Distance = 1, AreaSoFar = 2, MomentSoFar = 3, KnotWidth = 4;

        public static double OfClipped(VM vm, int[] degrees, int row, double[] table)
        {
            double areas = 0, moments = 0, level = 0;
            for (int piece = Header, next; piece < table.Length; piece = next)
            {
                int knots = piece + PieceHeader, count = (int)table[piece + KnotCount];
                next = knots + count * KnotWidth;
                double hidden = table[piece + IsHighest] > 0 ? 0 : level;
                level = Greater(hidden, vm.At(degrees[(int)table[piece + Term]], row));
                if (level <= hidden || table[next - KnotWidth + Height] <= hidden) continue;
                Clipped(level, table, knots, count, out double area, out double moment);
                if (hidden > 0)
                {
                    Clipped(hidden, table, knots, count, out double hiddenArea, out double hiddenMoment);
                    (area, moment) = (area - hiddenArea, moment - hiddenMoment);
                }
                areas += area;
                moments += table[piece + Origin] * area + table[piece + Direction] * moment;
            }
            return areas > 0 ? table[0] + Clamp(moments / areas, 0, table[1]) : Nothing;
        }

        /// <summary>The area of a piece clipped at a level, and its moment about the low end.</summary>
        [MethodImpl(Inlined)]
        static void Clipped(double level, double[] table, int knots, int count, out double area, out double moment)
        {
            if (count != 2)
            {
                (area, moment) = Bent(level, table, knots, count);
                return;
            }
            double low = table[knots + Height], high = table[knots + KnotWidth + Height];
            double length = table[knots + KnotWidth + Distance], top = Lesser(level, high),
                   rise = Greater(top - low, 0);
            double share = rise * (high - low > 1e-300 ? 1 / (high - low) : 0), missing = share * rise;
            area = length * (top - 0.5 * missing);
            moment = length * length * (0.5 * top - share * missing * (1.0 / 6.0));
        }

        static (double, double) Bent(double level, double[] table, int knots, int count)
        {
            int last = knots + (count - 1) * KnotWidth;
            double length = table[last + Distance];
            if (level <= table[knots + Height]) return (level * length, 0.5 * level * length * length);
            if (level >= table[last + Height]) return (table[last + AreaSoFar], table[last + MomentSoFar]);
            int knot = knots + KnotWidth * Curves.LastAtOrBelow(table, knots + Height, KnotWidth, count, level);
            double height = table[knot + Height], start = table[knot + Distance];
            double share = (level - height) / (table[knot + KnotWidth + Height] - height);
            double step = share * (table[knot + KnotWidth + Distance] - start);
            double slopeArea = 0.5 * step * (height + level), flatArea = level * (length - start - step);
            double moment = start * slopeArea + step * step * (height + 2 * level) / 6;
            moment += 0.5 * flatArea * (length + start + step);
            return (table[knot + AreaSoFar] + slopeArea + flatArea, table[knot + MomentSoFar] + moment);
        }
    }
}
