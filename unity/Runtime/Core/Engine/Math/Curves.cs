using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Drawn curves, at one point. Each holds its end values.</summary>
    internal static unsafe class Curves
    {
        const int MostIterations = 64;

        /// <summary>Binary search of ascending numbers, so many bytes apart. Gives 0 if all are above x.</summary>
        [MethodImpl(Inlined)]
        public static int LastAtOrBelow(double* first, long stride, int count, double x)
        {
            int found = 0;
            for (int half = count >> 1; count > 1; count -= half, half = count >> 1)
                found += half & -OneIf(*(double*)((byte*)first + (found + half) * stride) <= x);
            return found;
        }

        /// <summary>At a repeated x, the later y counts.</summary>
        public static double Polyline(double* xs, double* ys, int count, double x)
        {
            int at = LastAtOrBelow(xs, sizeof(double), count, x);
            if (at == count - 1 || x < xs[at]) return ys[at];
            return Between(ys[at], ys[at + 1], (x - xs[at]) / (xs[at + 1] - xs[at]));
        }

        static double Cubic(double u, double p0, double p1, double p2, double p3)
        {
            double middle = Between(p1, p2, u);
            return Between(Between(Between(p0, p1, u), middle, u), Between(middle, Between(p2, p3, u), u), u);
        }

        /// <summary>The u at which the cubic through 0, p1, p2 and 1 is the position, by Newton in a bracket.</summary>
        static double Solve(double p1, double p2, double position)
        {
            double low = 0, high = 1, u = position;
            for (int iteration = 0; iteration < MostIterations; iteration++)
            {
                double miss = Cubic(u, 0, p1, p2, 1) - position;
                if (Absolute(miss) <= 1e-15 * position) break;
                if (miss > 0) high = u;
                else low = u;
                u -= miss / (3 * Between(Between(p1, p2 - p1, u), Between(p2 - p1, 1 - p2, u), u));
                if (!(low < u && u < high)) u = 0.5 * (low + high);
            }
            return u;
        }

        public static double Bezier(Key* keys, int count, double x)
        {
            int at = LastAtOrBelow(&keys->Time, sizeof(Key), count, x);
            Key* left = &keys[at], right = left + 1;
            if (at == count - 1 || x <= left->Time) return left->Value;
            // An infinite slope makes a step.
            if (Absolute(left->OutSlope) == Unbounded || Absolute(right->InSlope) == Unbounded) return left->Value;
            double length = right->Time - left->Time;
            double u = Solve(left->OutWeight, 1 - right->InWeight, (x - left->Time) / length);
            double second = left->Value + left->OutWeight * length * left->OutSlope;
            double third = right->Value - right->InWeight * length * right->InSlope;
            return Cubic(u, left->Value, second, third, right->Value);
        }
    }
}
