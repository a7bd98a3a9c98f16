using System;
using System.Runtime.CompilerServices;

namespace Impel.Engine
{
    /// <summary>What the language leaves to the runtime. Nothing here may change a result.</summary>
    internal static unsafe class Platform
    {
        public const MethodImplOptions Inlined = MethodImplOptions.AggressiveInlining;
        const ulong SignBit = 1UL << 63;

        [MethodImpl(Inlined)]
        public static ulong BitsOf(double x) => (ulong)BitConverter.DoubleToInt64Bits(x);

        [MethodImpl(Inlined)]
        public static double FromBits(ulong bits) => BitConverter.Int64BitsToDouble((long)bits);

        [MethodImpl(Inlined)]
        public static double Absolute(double x) => Math.Abs(x);

        [MethodImpl(Inlined)]
        public static double SquareRoot(double x) => Math.Sqrt(x);

        [MethodImpl(Inlined)]
        public static double WithSignOf(double x, double sign) => FromBits(BitsOf(x) & ~SignBit | BitsOf(sign) & SignBit);

        /// <summary>C's x + 0.0, which a compiler may take to be x.</summary>
        [MethodImpl(Inlined)]
        public static double WithoutNegativeZero(double x) => x == 0 ? 0 : x;

        /// <summary>1 or 0, with no jump, which the processor could only guess at.</summary>
        [MethodImpl(Inlined)]
        public static int OneIf(bool condition) => *(byte*)&condition;
    }
}
