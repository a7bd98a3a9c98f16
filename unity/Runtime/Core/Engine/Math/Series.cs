using System.Runtime.CompilerServices;
using static Impel.Engine.Exponentials;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The curves that need exp, log or sine, to about 1e-15.</summary>
    internal static unsafe class Series
    {
        const double RootOfLn2 = 0.8325546111576977;
        // Beyond 2 to this power doubles overflow, or turn subnormal and slow.
        const double FurthestPower = 1020;

        // 2 atanh(s) / s
        static readonly double[] AtanhTaylor = {
            2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19,
        };
        // (cos(2 pi v) - 1) / v^2
        static readonly double[] CosineTaylor = {
            -19.739208802178716, 64.93939402266828, -85.45681720669371, 60.24464137187664, -26.426256783374388,
            7.903536371318465, -1.7143907110886711, 0.282005968455791, -0.03638284114254564, 0.0037798342006800365,
        };

        /// <summary>Gives 2^whole, and leaves the power that remains, which is within a half of 0.</summary>
        [MethodImpl(Inlined)]
        static double SplitPower(double exponent, out double rest)
        {
            double shifted = exponent + ExponentRounder;
            rest = exponent - (shifted - ExponentRounder);
            return FromBits(BitsOf(shifted) << 52);
        }

        /// <summary>The [5/5] Padé approximant of 2^x, as a fraction.</summary>
        [MethodImpl(Inlined)]
        static void SmallPowerOfTwo(double x, out double above, out double below)
        {
            const double squared = Ln2 * Ln2;
            double z = x * x;
            double even = (squared * squared / 1008 * z + squared / 9) * z + 1;
            double odd = ((squared * squared * Ln2 / 30240 * z + squared * Ln2 / 72) * z + Ln2 / 2) * x;
            above = even + odd;
            below = even - odd;
        }

        static double EvenPolynomial(double[] c, double x)
        {
            double z = x * x, z2 = z * z, z4 = z2 * z2;
            double low = (c[3] * z + c[2]) * z2 + (c[1] * z + c[0]);
            double middle = (c[7] * z + c[6]) * z2 + (c[5] * z + c[4]);
            return ((c[9] * z + c[8]) * z4 + middle) * z4 + low;
        }

        public static void Logistic(int rows, double* target, double* x, double centre, double slope)
        {
            double rate = slope / Ln2;
            for (int i = 0; i < rows; i++)
            {
                double whole = SplitPower(Clamp(rate * (centre - x[i]), -FurthestPower, FurthestPower), out double rest);
                SmallPowerOfTwo(rest, out double above, out double below);
                target[i] = below / (whole * above + below);
            }
        }

        public static void Gaussian(int rows, double* target, double* x, double centre, double scale, double sign)
        {
            // 2^-1023 has the bits of 0, so the far tail is exactly that.
            double rate = scale / RootOfLn2, furthest = sign < 0 ? 1023 : FurthestPower;
            for (int i = 0; i < rows; i++)
            {
                double z = rate * (x[i] - centre);
                double whole = SplitPower(WithSignOf(Lesser(z * z, furthest), sign), out double rest);
                SmallPowerOfTwo(rest, out double above, out double below);
                target[i] = whole * (above / below);
            }
        }

        public static void LogOdds(int rows, double* target, double* x)
        {
            for (int i = 0; i < rows; i++)
            {
                double yes = Clamp(x[i], 1e-307, 1), no = Greater(1 - x[i], 1e-307);
                // The difference of the bits is nearly the logarithm, and gives the power of two to take out.
                ulong exponent = (BitsOf(yes) - BitsOf(no) + (2047UL << 51)) >> 52;
                double scaled = FromBits(BitsOf(yes) - ((exponent - ExponentBias) << 52));
                double whole = x[i] <= 0 ? -Saturation : x[i] >= 1 ? Saturation : Unbiased(exponent) * Ln2;
                double ratio = (scaled - no) / (scaled + no);
                target[i] = EvenPolynomial(AtanhTaylor, ratio) * ratio + whole;
            }
        }

        /// <summary>Exact at each quarter turn, so that a trough scores 0.</summary>
        public static void Wave(int rows, double* target, double* x, double shift)
        {
            for (int i = 0; i < rows; i++)
            {
                double turns = x[i] - shift, phase = turns - NearestWhole(turns), fromPeak = Absolute(phase) - 0.25;
                double sign = Absolute(fromPeak) < 0.25 ? WithSignOf(1, phase) : 0;
                target[i] = sign * (EvenPolynomial(CosineTaylor, fromPeak) * (fromPeak * fromPeak) + 1);
            }
        }
    }
}
