using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The exact remainder of a division, without the C library's fmod, which the operator calls.</summary>
    internal static class Remainders
    {
        /// <summary>A number's size is its mantissa times 2^(exponent - 1075).</summary>
        static int StoredExponent(double size) => (int)More((long)(BitsOf(size) >> 52), 1);

        static ulong MantissaOf(double size) => BitsOf(size) - ((ulong)(StoredExponent(size) - 1) << 52);

        /// <summary>Long division of the mantissas, as many bits at a time as there is room for.</summary>
        static double RemainderOf(double dividend, double divisor)
        {
            if (dividend < divisor) return dividend;
            ulong rest = MantissaOf(dividend) % MantissaOf(divisor);
            for (int places = StoredExponent(dividend) - StoredExponent(divisor); places > 0; places -= 11)
                rest = (rest << (int)Fewer(places, 11)) % MantissaOf(divisor);
            return (long)rest / TwoTo52 * TwoTo(StoredExponent(divisor) - ExponentBias);
        }

        /// <summary>It has the sign of b, and is 0 if b is.</summary>
        public static double Modulo(double a, double b)
        {
            if (b == 0) return 0;
            double rest = WithSignOf(RemainderOf(Absolute(a), Absolute(b)), a);
            return rest != 0 && (a < 0) != (b < 0) ? rest + b : rest;
        }
    }
}
