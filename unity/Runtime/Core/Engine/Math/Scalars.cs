using System.Runtime.CompilerServices;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    /// <summary>Arithmetic on one number, as the format defines it.</summary>
    internal static partial class Scalars
    {
        /// <summary>From here up, every double is a whole number.</summary>
        public const double TwoTo52 = 4503599627370496;
        public const double Unbounded = double.PositiveInfinity;
        public const int ExponentBias = 1023;

        /// <summary>For an exponent from -1022 to 1023.</summary>
        [MethodImpl(Inlined)]
        public static double TwoTo(int exponent) => FromBits((ulong)(exponent + ExponentBias) << 52);

        [MethodImpl(Inlined)]
        public static bool IsFinite(double x) => Absolute(x) < Unbounded;

        [MethodImpl(Inlined)]
        public static double Lesser(double a, double b) => a < b ? a : b;

        [MethodImpl(Inlined)]
        public static double Greater(double a, double b) => a > b ? a : b;

        [MethodImpl(Inlined)]
        public static long Fewer(long a, long b) => a < b ? a : b;

        [MethodImpl(Inlined)]
        public static long More(long a, long b) => a > b ? a : b;

        /// <summary>NaN gives the lowest.</summary>
        [MethodImpl(Inlined)]
        public static double Clamp(double x, double lowest, double highest) => Lesser(Greater(x, lowest), highest);

        /// <summary>Of a result that cannot be NaN.</summary>
        [MethodImpl(Inlined)]
        public static double Saturated(double x) => Absolute(x) <= Saturation ? x : x > 0 ? Saturation : -Saturation;

        [MethodImpl(Inlined)]
        public static double Defined(double x) => Absolute(x) <= Saturation ? x : double.IsNaN(x) ? 0 : Saturated(x);

        /// <summary>a / 0 has the sign of a.</summary>
        [MethodImpl(Inlined)]
        public static double Quotient(double a, double b) => Defined(a / WithoutNegativeZero(b));

        [MethodImpl(Inlined)]
        public static double Rescale(double x, double zeroAt, double width) => Clamp((x - zeroAt) / width, 0, 1);

        /// <summary>Exact at both ends, and everywhere when they are equal.</summary>
        [MethodImpl(Inlined)]
        public static double Between(double start, double end, double share) =>
            share >= 1 ? end : start + share * (end - start);

        /// <summary>A power of two that keeps squares of this size from overflowing or vanishing.</summary>
        public static double SafeScale(double size) => size > 1e150 ? TwoTo(-600) : size < 1e-150 ? TwoTo(600) : 1;

        public static double LengthOf(double x, double y, double z)
        {
            double scale = SafeScale(Greater(Greater(Absolute(x), Absolute(y)), Absolute(z)));
            (x, y, z) = (x * scale, y * scale, z * scale);
            return SquareRoot(x * x + y * y + z * z) * FromBits(2 * BitsOf(1) - BitsOf(scale));
        }

        /// <summary>A tie goes to the even one.</summary>
        public static double NearestWhole(double x)
        {
            double shift = WithSignOf(TwoTo52, x);
            return Absolute(x) < TwoTo52 ? (x + shift) - shift : x;
        }

        public static double FloorOf(double x)
        {
            double whole = NearestWhole(x);
            return whole > x ? whole - 1 : whole;
        }

        public static double CeilingOf(double x) => -FloorOf(-x);

        public static double RoundHalfAway(double x)
        {
            double whole = FloorOf(Absolute(x));
            return WithSignOf(Absolute(x) - whole >= 0.5 ? whole + 1 : whole, x);
        }

        /// <summary>Towards 0. Runtimes differ in what they make of a number that does not fit.</summary>
        [MethodImpl(Inlined)]
        public static int ToInteger(double x) => (int)Clamp(x, -2e9, 2e9);

        [MethodImpl(Inlined)]
        public static bool IsWithin(long number, long first, long end) => number >= first && number < end;

        /// <summary>Of an index that is kept as a number.</summary>
        [MethodImpl(Inlined)]
        public static bool IsWholeWithin(double number, long first, long end) =>
            number >= first && number < end && number == (long)number;

        /// <summary>Adding 2^52 leaves a whole number below it in the low bits.</summary>
        public static double CommonBits(double a, double b)
        {
            ulong bits = BitsOf(a + TwoTo52) & BitsOf(b + TwoTo52) & ((1UL << 52) - 1);
            bits -= (bits >> 1) & 0x5555555555555555;
            bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
            bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F;
            return (int)(unchecked(bits * 0x0101010101010101) >> 56);
        }

        public static ulong SplitMix(ulong state)
        {
            ulong z = state + 0x9E3779B97F4A7C15;
            z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
            z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
            return z ^ (z >> 31);
        }

        /// <summary>A whole number below 2^53.</summary>
        public static double KeyFrom(ulong hash) => (long)(hash >> 11);

        public static double HashPair(double a, double b) =>
            KeyFrom(SplitMix(SplitMix(BitsOf(WithoutNegativeZero(a))) ^ BitsOf(WithoutNegativeZero(b))));
    }
}
