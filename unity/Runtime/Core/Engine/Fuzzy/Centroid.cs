using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The exact centroid of clipped sets, in closed form.</summary>
    internal static unsafe class Centroid
    {
        /// <summary>The area of a piece that is clipped at some level, and its moment about the low end.</summary>
        struct Weight { public double Area, Moment; }

        [MethodImpl(Inlined)]
        static Weight WeightOf(double area, double moment) => new Weight { Area = area, Moment = moment };

        [MethodImpl(Inlined)]
        static Weight StraightWeight(Knot* knots, double level)
        {
            double low = knots->Height, high = knots[1].Height, length = knots[1].Distance;
            double top = Lesser(level, high), rise = Greater(top - low, 0);
            double share = rise * (high - low > 1e-300 ? 1 / (high - low) : 0), missing = share * rise;
            return WeightOf(
                length * (top - 0.5 * missing), length * length * (0.5 * top - share * missing * (1.0 / 6.0)));
        }

        static Weight BentWeight(Knot* knots, int count, double level)
        {
            Knot* last = &knots[count - 1];
            double length = last->Distance;
            if (level <= knots->Height) return WeightOf(level * length, 0.5 * level * length * length);
            if (level >= last->Height) return WeightOf(last->AreaSoFar, last->MomentSoFar);
            Knot* knot = &knots[Curves.LastAtOrBelow(&knots->Height, sizeof(Knot), count - 1, level)];
            double height = knot->Height, start = knot->Distance;
            double step = (level - height) / (knot[1].Height - height) * (knot[1].Distance - start);
            double slopeArea = 0.5 * step * (height + level), flatArea = level * (length - start - step);
            double moment = start * slopeArea + step * step * (height + 2 * level) / 6;
            moment += 0.5 * flatArea * (length + start + step);
            return WeightOf(knot->AreaSoFar + slopeArea + flatArea, knot->MomentSoFar + moment);
        }

        [MethodImpl(Inlined)]
        static void AddWeight(Piece* piece, Weight whole, Weight hidden, ref double area, ref double moment)
        {
            area += whole.Area - hidden.Area;
            moment += piece->Origin * (whole.Area - hidden.Area) + piece->Direction * (whole.Moment - hidden.Moment);
        }

        /// <summary>The level carries the greatest degree so far from each piece to the one beneath it.</summary>
        [MethodImpl(Inlined)]
        static void AddPiece(Piece* piece, double degree, ref double level, ref double area, ref double moment)
        {
            var knots = (Knot*)(piece + 1);
            int count = (int)piece->KnotCount;
            double hidden = piece->IsHighest > 0 ? 0 : level;
            level = Greater(hidden, degree);
            if (level <= hidden || knots[count - 1].Height <= hidden) return;
            Weight whole = count == 2 ? StraightWeight(knots, level) : BentWeight(knots, count, level), under = default;
            if (hidden > 0) under = count == 2 ? StraightWeight(knots, hidden) : BentWeight(knots, count, hidden);
            AddWeight(piece, whole, under, ref area, ref moment);
        }

        public static void ClippedCentroid(Frame* frame, Line* line, int rows)
        {
            var range = (CentroidHeader*)Routine.NumbersOf(frame->Routine, line);
            double* target = RegisterAt(frame, line->Target), end = (double*)range + line->NumberCount;
            for (int row = 0; row < rows; row++)
            {
                double level = 0, area = 0, moment = 0;
                for (var piece = (Piece*)(range + 1); piece < end;)
                {
                    double degree = ListedOperand(frame, line, (uint)(int)piece->Term)[row];
                    AddPiece(piece, degree, ref level, ref area, ref moment);
                    piece = (Piece*)((Knot*)(piece + 1) + (int)piece->KnotCount);
                }
                target[row] = area > 0 ? range->Low + Clamp(moment / area, 0, range->Width) : Nothing;
            }
        }
    }
}
