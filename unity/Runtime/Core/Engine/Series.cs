using System;
using System.Runtime.CompilerServices;
using static Impel.Engine.Exponentials;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The curves that need exp, log or sine, with the bits of series.h.</summary>
    internal static class Series
    {
        const double RootOfLn2 = 0.8325546111576977, FurthestPower = 1020;

        static readonly double[] AtanhTaylor = {
            2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19,
        };
        static readonly double[] CosineTaylor = {
            -19.739208802178716, 64.93939402266828, -85.45681720669371, 60.24464137187664, -26.426256783374388,
            7.903536371318465, -1.7143907110886711, 0.282005968455791, -0.03638284114254564, 0.0037798342006800365,
        };

        public static double Logistic(double x, double centre, double slope)
        {
            double power = Clamp(slope / Ln2 * (centre - x), -FurthestPower, FurthestPower);
            double whole = Split(power, out double above, out double below);
            return below / (whole * above + below);
        }

        public static double Gaussian(double x, double centre, double scale, double sign)
        {
            double z = scale / RootOfLn2 * (x - centre);
            // 2^-1023 has the bits of 0, so the far tail is exactly that.
            double power = sign < 0 ? -Lesser(z * z, 1023) : Lesser(z * z, FurthestPower);
            return Split(power, out double above, out double below) * (above / below);
        }

        /// <summary>2^power as 2^whole, times the [5/5] Padé approximant of what remains.</summary>
        [MethodImpl(Inlined)]
        static double Split(double power, out double above, out double below)
        {
            // A tie goes to the whole number that is even once it has an exponent's bias.
            const double Rounder = 1.5 * TwoTo52 + 1023, Squared = Ln2 * Ln2;
            double whole = (power + Rounder) - Rounder, x = power - whole, z = x * x;
            double even = (Squared * Squared / 1008 * z + Squared / 9) * z + 1;
            double odd = ((Squared * Squared * Ln2 / 30240 * z + Squared * Ln2 / 72) * z + Ln2 / 2) * x;
            (above, below) = (even + odd, even - odd);
            return TwoTo((int)whole);
        }

        static double EvenPolynomial(double[] c, double x)
        {
            double z = x * x, z2 = z * z, z4 = z2 * z2;
            double low = (c[3] * z + c[2]) * z2 + (c[1] * z + c[0]);
            double middle = (c[7] * z + c[6]) * z2 + (c[5] * z + c[4]);
            return ((c[9] * z + c[8]) * z4 + middle) * z4 + low;
        }

        public static double LogOdds(double share)
        {
            if (share <= 0 || share >= 1) return share <= 0 ? -Saturation : Saturation;
            double no = 1 - share;
            long yes = BitConverter.DoubleToInt64Bits(Greater(share, 1e-307));
            long twos = (yes - BitConverter.DoubleToInt64Bits(no) + (1L << 51)) >> 52;
            double scaled = BitConverter.Int64BitsToDouble(yes - (twos << 52)), ratio = (scaled - no) / (scaled + no);
            return EvenPolynomial(AtanhTaylor, ratio) * ratio + twos * Ln2;
        }

        /// <summary>Exact at each quarter turn, so that a trough scores 0.</summary>
        public static double Wave(double turns)
        {
            double phase = turns - NearestWhole(turns), fromPeak = Math.Abs(phase) - 0.25;
            if (Math.Abs(fromPeak) >= 0.25) return 0;
            return (phase < 0 ? -1 : 1) * (EvenPolynomial(CosineTaylor, fromPeak) * (fromPeak * fromPeak) + 1);
        }
    }
}
