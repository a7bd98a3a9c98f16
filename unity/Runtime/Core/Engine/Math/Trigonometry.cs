using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>With the bits of trigonometry.c. Those of Math differ between platforms.</summary>
    internal static class Trigonometry
    {
        const int WordBits = 32, WindowWords = 6;

        static readonly Wide QuarterTurn = new Wide(1.5707963267948966, 6.123233995736766e-17);
        static readonly uint[] TwoOverPi = {
            0x00000000, 0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB,
            0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484,
            0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B,
            0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA,
            0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB,
        };
        static readonly double[] SineFromFifth = {
            1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000,
            1.0 / 355687428096000,
        };
        static readonly double[] CosineFromFourth = {
            1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200,
            1.0 / 20922789888000, -1.0 / 6402373705728000,
        };
        static readonly double[] ArctangentFromFifth = {
            1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19,
        };
        static readonly Wide[] ArctangentsOfQuarters = {
            new Wide(0.0, 0.0), new Wide(0.24497866312686414, 1.0698755618734451e-17),
            new Wide(0.4636476090008061, 2.2698777452961687e-17), new Wide(0.6435011087932844, 1.5834785051444286e-17),
            new Wide(0.7853981633974483, 3.061616997868383e-17),
        };

        static ulong WordOfTwoOverPi(int place)
        {
            ulong pair = (ulong)TwoOverPi[place / WordBits] << WordBits | TwoOverPi[place / WordBits + 1];
            return pair >> (WordBits - place % WordBits) & uint.MaxValue;
        }

        /// <summary>Modulo 4, as a fixed-point number with 2 bits before its point, lowest word first.</summary>
        static unsafe void InQuarterTurns(double angle, ulong* product)
        {
            ulong mantissa = BitsOf(angle) & ((1UL << 52) - 1) | 1UL << 52, carry = 0;
            int exponent = (int)(BitsOf(angle) >> 52) - 1023 - 52;
            for (int word = 0; word < WindowWords; word++)
            {
                ulong factor = WordOfTwoOverPi(exponent + 62 + WordBits * (WindowWords - 1 - word));
                ulong low = factor * (mantissa & uint.MaxValue) + (carry & uint.MaxValue);
                product[word] = low & uint.MaxValue;
                carry = factor * (mantissa >> WordBits) + (low >> WordBits) + (carry >> WordBits);
            }
        }

        /// <summary>As whole quarter turns, and the radians that are left.</summary>
        static unsafe (int Quarters, Wide Left) Reduced(double angle)
        {
            if (angle <= 0.5 * QuarterTurn.High) return (0, new Wide(angle));
            ulong* product = stackalloc ulong[WindowWords];
            InQuarterTurns(angle, product);
            ulong top = product[WindowWords - 1];
            bool isPastHalf = (top >> 29 & 1) != 0;
            Wide fraction = default;
            for (int word = 1; word < WindowWords; word++)
            {
                ulong kept = word == WindowWords - 1 ? uint.MaxValue >> 2 : uint.MaxValue;
                long part = (long)((isPastHalf ? ~product[word] : product[word]) & kept);
                fraction += new Wide(part * TwoTo(WordBits * (word - WindowWords) + 2));
            }
            return ((int)(top >> 30) + (isPastHalf ? 1 : 0), (fraction * QuarterTurn).Scaled(isPastHalf ? -1 : 1));
        }

        static Wide SmallSine(Wide x) => Wide.OddSeries(x, Wide.Third.Scaled(-0.5), SineFromFifth);

        static Wide SmallCosine(Wide x)
        {
            Wide square = x * x;
            double trailing = square.High * square.High * Wide.Polynomial(square.High, CosineFromFourth);
            return Wide.OrderedSum(1, trailing) + square.Scaled(-0.5);
        }

        static Wide SineOf((int Quarters, Wide Left) angle, int added)
        {
            int quarters = angle.Quarters + added;
            Wide size = (quarters & 1) != 0 ? SmallCosine(angle.Left) : SmallSine(angle.Left);
            return size.Scaled((quarters & 2) != 0 ? -1 : 1);
        }

        // Each ends at once on 0, which is what a row that nothing needs is given.
        public static double Sine(double x) => x == 0 ? 0 : SineOf(Reduced(Absolute(x)), x < 0 ? 2 : 0).High;

        public static double Cosine(double x) => x == 0 ? 1 : SineOf(Reduced(Absolute(x)), 1).High;

        public static double Tangent(double x)
        {
            if (x == 0) return 0;
            var angle = Reduced(Absolute(x));
            return (SineOf(angle, x < 0 ? 2 : 0) / SineOf(angle, 1)).High;
        }

        static Wide Arctangent(double rise, double run)
        {
            if (rise / run < 1e-20) return new Wide(rise / run);
            Wide slope = new Wide(rise * SafeScale(run)) / new Wide(run * SafeScale(run));
            double quarters = NearestWhole(Clamp(4 * slope.High, 0, 4));
            Wide rest = (slope + new Wide(-0.25 * quarters)) / (new Wide(1) + slope * new Wide(0.25 * quarters));
            Wide added = Wide.OddSeries(rest, Wide.Third.Scaled(-1), ArctangentFromFifth);
            return ArctangentsOfQuarters[(int)quarters] + added;
        }

        public static double AngleOf(double y, double x)
        {
            double rise = Absolute(y), run = Absolute(x);
            if (rise == 0 && run == 0) return 0;
            Wide angle = Arctangent(Lesser(rise, run), Greater(rise, run));
            if (rise > run) angle = QuarterTurn + angle.Scaled(-1);
            if (x < 0) angle = QuarterTurn.Scaled(2) + angle.Scaled(-1);
            return y < 0 ? -angle.High : angle.High;
        }
    }
}
