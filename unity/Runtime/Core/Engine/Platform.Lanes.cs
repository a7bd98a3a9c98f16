using System.Numerics;
using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;
using Lane = System.Numerics.Vector<double>;

namespace Impel.Engine
{
    /// <summary>The runtime's vectors, which a C compiler uses without being asked.</summary>
    internal static unsafe class Lanes
    {
        public static readonly Lane Places =
            new Lane(new double[] { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 });

        public static bool AreFaster
        {
            [MethodImpl(Inlined)]
            get => Vector.IsHardwareAccelerated && sizeof(Lane) <= Arena.CacheLine;
        }

        /// <summary>So many rows, made up to whole vectors.</summary>
        public static int Padded(int rows) => AreFaster ? (rows + Lane.Count - 1) / Lane.Count * Lane.Count : rows;

        [MethodImpl(Inlined)]
        public static Lane Less(Lane a, Lane b) => Vector.LessThan<double>(a, b);

        [MethodImpl(Inlined)]
        public static Lane AtMost(Lane a, Lane b) => Vector.LessThanOrEqual<double>(a, b);

        [MethodImpl(Inlined)]
        public static Lane Equal(Lane a, Lane b) => Vector.Equals<double>(a, b);

        [MethodImpl(Inlined)]
        public static Lane WithoutNegativeZero(Lane x) => Vector.AndNot(x, Equal(x, Lane.Zero));

        /// <summary>Copies rows, with a default in place of NaN. Gives whether every row then has a number.</summary>
        [MethodImpl(Inlined)]
        public static bool CopyOrDefault(long rows, double* target, double* values, double otherwise)
        {
            Lane left = new Lane(rows), lacking = Lane.Zero;
            for (long row = 0; row < rows; row += Lane.Count, left -= new Lane(Lane.Count))
            {
                Lane x = *(Lane*)(values + row);
                *(Lane*)(target + row) = x = Vector.ConditionalSelect(Equal(x, x), x, new Lane(otherwise));
                lacking |= Vector.AndNot(Less(Places, left), Equal(x, x));
            }
            return Vector.AsVectorInt64(lacking) == Vector<long>.Zero;
        }
    }
}
