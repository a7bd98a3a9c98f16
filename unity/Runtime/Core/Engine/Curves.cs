using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Drawn curves, at one point.</summary>
    internal static unsafe class Curves
    {
        const int Time = 0, Value = 1, InSlope = 2, OutSlope = 3, InWeight = 4, OutWeight = 5, KeyWidth = 6;

        /// <summary>Binary search of ascending numbers, a step apart. Gives 0 if all are above x.</summary>
        public static int LastAtOrBelow(double* first, int step, int count, double x)
        {
            int found = 0;
            for (int half = count >> 1; count > 1; count -= half, half = count >> 1)
            {
                if (first[(found + half) * step] <= x) found += half;
            }
            return found;
        }

        static int LastAtOrBelow(double[] table, int start, int step, int count, double x)
        {
            fixed (double* first = &table[start]) return LastAtOrBelow(first, step, count, x);
        }

        public static double Polyline(double[] table, double x)
        {
            int count = table.Length >> 1, at = LastAtOrBelow(table, 0, 1, count, x);
            if (at == count - 1 || x < table[at]) return table[at + count];
            return Between(table[at + count], table[at + count + 1], (x - table[at]) / (table[at + 1] - table[at]));
        }

        public static double Keys(double[] table, double x)
        {
            int count = table.Length / KeyWidth, index = LastAtOrBelow(table, Time, KeyWidth, count, x);
            int left = index * KeyWidth, right = left + KeyWidth;
            double first = table[left + Value];
            if (index == count - 1 || x <= table[left + Time]) return first;
            double outSlope = table[left + OutSlope], inSlope = table[right + InSlope];
            if (double.IsInfinity(outSlope) || double.IsInfinity(inSlope)) return first;
            double length = table[right + Time] - table[left + Time], last = table[right + Value];
            double outWeight = table[left + OutWeight], inWeight = table[right + InWeight];
            double u = Solve(outWeight, 1 - inWeight, (x - table[left + Time]) / length);
            return Saturated(
                Bezier(u, first, first + outWeight * length * outSlope, last - inWeight * length * inSlope, last));
        }

        static double Bezier(double u, double p0, double p1, double p2, double p3)
        {
            double middle = Between(p1, p2, u);
            return Between(Between(Between(p0, p1, u), middle, u), Between(middle, Between(p2, p3, u), u), u);
        }

        /// <summary>
        /// The u at which Bézier(u; 0, p1, p2, 1) is the position: Newton's method, inside a bracket.
        /// </summary>
        static double Solve(double p1, double p2, double position)
        {
            double low = 0, high = 1, u = position;
            for (int round = 0; round < 64; round++)
            {
                double miss = Bezier(u, 0, p1, p2, 1) - position;
                if (Math.Abs(miss) <= 1e-15 * position) break;
                if (miss > 0) high = u;
                else low = u;
                u -= miss / (3 * Between(Between(p1, p2 - p1, u), Between(p2 - p1, 1 - p2, u), u));
                if (!(low < u && u < high)) u = 0.5 * (low + high);
            }
            return u;
        }
    }
}
