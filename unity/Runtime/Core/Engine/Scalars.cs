using System;
using System.Runtime.CompilerServices;

namespace Impel.Engine
{
    /// <summary>Arithmetic on one number, as the format defines it.</summary>
    internal static unsafe class Scalars
    {
        /// <summary>Stands for "nothing here" where any real number could be meant.</summary>
        public const double Nothing = double.MinValue;
        /// <summary>Arithmetic saturates at plus and minus this.</summary>
        public const double Saturation = 1e300;
        public const MethodImplOptions Inlined = MethodImplOptions.AggressiveInlining;
        /// <summary>From here up, every double is a whole number.</summary>
        public const double TwoTo52 = 4503599627370496;
        const long BitsOfOne = 0x3FF0000000000000;

        [MethodImpl(Inlined)]
        public static bool IsFinite(double x) => Math.Abs(x) < double.PositiveInfinity;

        [MethodImpl(Inlined)]
        public static double Saturated(double x) => Math.Abs(x) <= Saturation ? x : Beyond(x);

        /// <summary>What is undefined is 0.</summary>
        static double Beyond(double x) => x > 0 ? Saturation : x < 0 ? -Saturation : 0;

        /// <summary>A division by -0 has the sign of the dividend too.</summary>
        [MethodImpl(Inlined)]
        public static double Quotient(double a, double b) => Saturated(a / (b == 0 ? 0 : b));

        /// <summary>For an exponent from -1022 to 1023. -1023 gives 0.</summary>
        [MethodImpl(Inlined)]
        public static double TwoTo(int exponent) => BitConverter.Int64BitsToDouble((long)(exponent + 1023) << 52);

        /// <summary>A tie goes to the even one.</summary>
        public static double NearestWhole(double x)
        {
            double shift = x < 0 ? -TwoTo52 : TwoTo52;
            return Math.Abs(x) < TwoTo52 ? (x + shift) - shift : x;
        }

        /// <summary>A power of two that keeps squares of this size from overflowing or vanishing.</summary>
        public static double SafeScale(double size) => size > 1e150 ? TwoTo(-600) : size < 1e-150 ? TwoTo(600) : 1;

        public static double Length(double x, double y, double z)
        {
            double scale = SafeScale(Greater(Greater(Math.Abs(x), Math.Abs(y)), Math.Abs(z)));
            (x, y, z) = (x * scale, y * scale, z * scale);
            return Saturated(Math.Sqrt(x * x + y * y + z * z) / scale);
        }

        [MethodImpl(Inlined)]
        public static double Lesser(double a, double b) => a < b ? a : b;

        [MethodImpl(Inlined)]
        public static double Greater(double a, double b) => a > b ? a : b;

        /// <summary>NaN gives the lowest.</summary>
        [MethodImpl(Inlined)]
        public static double Clamp(double x, double lowest, double highest) => Lesser(Greater(x, lowest), highest);

        /// <summary>Exact at both ends, and everywhere when they are equal.</summary>
        [MethodImpl(Inlined)]
        public static double Between(double start, double end, double share) =>
            share >= 1 ? end : start + share * (end - start);

        /// <summary>All bits or none. Choosing by it takes no jump, which the processor could only guess at.</summary>
        [MethodImpl(Inlined)]
        public static long Mask(bool condition) => -(long)*(byte*)&condition;

        [MethodImpl(Inlined)]
        public static void Pick(double* target, bool condition, double* then, double* otherwise) =>
            *(long*)target = *(long*)otherwise ^ ((*(long*)then ^ *(long*)otherwise) & Mask(condition));

        [MethodImpl(Inlined)]
        public static long Pick(bool condition, long then, long otherwise) => otherwise
            ^ ((then ^ otherwise) & Mask(condition));

        [MethodImpl(Inlined)]
        public static void SetTruth(double* target, bool condition) => *(long*)target = BitsOfOne & Mask(condition);

        [MethodImpl(Inlined)]
        public static double Rescale(double x, double* ends) => Clamp((x - ends[0]) / (ends[1] - ends[0]), 0, 1);

        [MethodImpl(Inlined)]
        public static double Straight(double x, double* numbers) =>
            Clamp(numbers[1] * (x - numbers[0]) + numbers[2], numbers[3], numbers[4]);

        [MethodImpl(Inlined)]
        public static double Compensate(double x, double* numbers) => Saturated(x + Saturated(Straight(x, numbers) * x));

        /// <summary>It takes the sign of the divisor, unlike C#'s operator.</summary>
        public static double Modulo(double a, double b)
        {
            double rest = a % b;
            return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
        }

        public static double RoundHalfAway(double x)
        {
            double whole = Math.Truncate(x);
            return Math.Abs(x - whole) >= 0.5 ? whole + (x < 0 ? -1 : 1) : whole;
        }

        /// <summary>Of an index that is kept among a line's numbers.</summary>
        public static bool IsWholeWithin(double number, long first, long end) =>
            number >= first && number < end && number == Math.Floor(number);

        public static ulong SplitMix(ulong state)
        {
            unchecked
            {
                ulong z = state + 0x9E3779B97F4A7C15;
                z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
                z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
                return z ^ (z >> 31);
            }
        }

        /// <summary>Those of 0 for -0 too.</summary>
        public static ulong BitsOf(double x) => x == 0 ? 0 : unchecked((ulong)BitConverter.DoubleToInt64Bits(x));

        public static double Hash(double a, double b) => (long)(SplitMix(SplitMix(BitsOf(a)) ^ BitsOf(b)) >> 11);
    }
}
