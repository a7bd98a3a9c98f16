using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;
using static Impel.Engine.Wide;

namespace Impel.Engine
{
    /// <summary>exp, log and pow, with the bits of exponentials.h. Those of Math differ between platforms.</summary>
    internal static class Exponentials
    {
        public const double Ln2 = 0.6931471805599453;
        /// <summary>Adding this rounds to a whole number, and leaves it in the low bits as an exponent.</summary>
        public const double ExponentRounder = 1.5 * TwoTo52 + ExponentBias;
        const double Ln2High = 0.6931471803691238, Ln2Low = 1.9082149292705877e-10;

        static readonly double[] ExpFromSquare = {
            1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800,
            1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200,
        };
        static readonly double[] AtanhFromFifth = {
            1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25,
        };

        /// <summary>Of a whole number from -1022 to 1023. -1023 gives 0.</summary>
        static double TwoToWhole(double whole) => FromBits(BitsOf(whole + ExponentRounder) << 52);

        public static double Unbiased(ulong exponent) => (long)exponent - ExponentBias;

        static double WideExponential(Wide x)
        {
            // Beyond these the result is 0 or infinite.
            double high = Clamp(x.High, -760, 720), low = high == x.High ? x.Low : 0;
            double twos = NearestWhole(high * (1 / Ln2));
            Wide rest = ExactSum(high - twos * Ln2High, low - twos * Ln2Low), leading = OrderedSum(1, rest.High);
            double trailing = rest.High * rest.High * Polynomial(rest.High, ExpFromSquare);
            double nearOne = leading.High + (leading.Low + (trailing + rest.Low * leading.High));
            // In two steps, since the whole power of two may itself be out of range.
            double half = NearestWhole(0.5 * twos);
            return nearOne * TwoToWhole(half) * TwoToWhole(twos - half);
        }

        /// <summary>Of a number above 0. With x = 2^k m, log m = 2 atanh((m - 1) / (m + 1)).</summary>
        static Wide WideLogarithm(double x)
        {
            bool isSubnormal = x < TwoTo(-1022);
            ulong bits = BitsOf(isSubnormal ? x * TwoTo52 : x);
            ulong exponent = (bits + (BitsOf(1) - BitsOf(0.7071067811865476))) >> 52;
            double mantissa = FromBits(bits - (exponent << 52) + BitsOf(1));
            double twos = Unbiased(exponent) - (isSubnormal ? 52 : 0);
            Wide half = OddSeries(new Wide(mantissa - 1) / ExactSum(mantissa, 1), Third, AtanhFromFifth);
            return new Wide(twos * Ln2High, twos * Ln2Low) + half.Scaled(2);
        }

        public static double Exponential(double x) => Saturated(WideExponential(new Wide(x)));

        public static double Logarithm(double x) => x > 0 ? WideLogarithm(x).High : x == 0 ? -Saturation : 0;

        public static double Power(double x, double exponent)
        {
            if (x == 0) return exponent == 0 ? 1 : exponent > 0 ? 0 : Saturation;
            if (x < 0 && NearestWhole(exponent) != exponent) return 0;
            // Any greater exponent takes every base but 1 out of range too.
            Wide product = WideLogarithm(Absolute(x)) * new Wide(Clamp(exponent, -1e20, 1e20));
            double size = Saturated(WideExponential(product));
            return x > 0 || NearestWhole(0.5 * exponent) == 0.5 * exponent ? size : -size;
        }
    }
}
