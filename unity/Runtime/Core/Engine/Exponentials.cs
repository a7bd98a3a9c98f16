using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>exp, log and pow, with the bits of exponentials.h. Those of Math differ between platforms.</summary>
    internal static class Exponentials
    {
        public const double Ln2 = 0.6931471805599453;
        const double Ln2High = 0.6931471803691238, Ln2Low = 1.9082149292705877e-10;

        static readonly double[] ExpFromSquare = {
            1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800,
            1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200,
        };
        static readonly double[] AtanhFromFifth = {
            1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25,
        };

        public static double Exp(double x) => Saturated(WideExp(new Wide(x)));

        public static double Log(double x) => x > 0 ? WideLog(x).High : x == 0 ? -Saturation : 0;

        public static double Power(double x, double exponent)
        {
            if (x == 0) return exponent == 0 ? 1 : exponent > 0 ? 0 : Saturation;
            if (x < 0 && NearestWhole(exponent) != exponent) return 0;
            double size = Saturated(WideExp(WideLog(Math.Abs(x)) * new Wide(Clamp(exponent, -1e20, 1e20))));
            return x > 0 || NearestWhole(0.5 * exponent) == 0.5 * exponent ? size : -size;
        }

        static double WideExp(Wide x)
        {
            double high = Clamp(x.High, -760, 720), low = high == x.High ? x.Low : 0;
            double twos = NearestWhole(high * (1 / Ln2)), half = NearestWhole(0.5 * twos);
            Wide rest = Wide.ExactSum(high - twos * Ln2High, low - twos * Ln2Low);
            Wide leading = Wide.OrderedSum(1, rest.High);
            double trailing = rest.High * rest.High * Wide.Polynomial(rest.High, ExpFromSquare);
            double nearOne = leading.High + (leading.Low + (trailing + rest.Low * leading.High));
            return nearOne * TwoTo((int)half) * TwoTo((int)(twos - half));
        }

        static Wide WideLog(double x)
        {
            bool isSubnormal = x < TwoTo(-1022);
            long bits = BitConverter.DoubleToInt64Bits(isSubnormal ? x * TwoTo(52) : x);
            long exponent = (bits - BitConverter.DoubleToInt64Bits(0.7071067811865476)) >> 52;
            double mantissa = BitConverter.Int64BitsToDouble(bits - (exponent << 52));
            double twos = exponent - (isSubnormal ? 52 : 0);
            Wide half = Wide.OddSeries(new Wide(mantissa - 1) / Wide.ExactSum(mantissa, 1), Wide.Third, AtanhFromFifth);
            return new Wide(twos * Ln2High, twos * Ln2Low) + half.Scaled(2);
        }
    }
}
