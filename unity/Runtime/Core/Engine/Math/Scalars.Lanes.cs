using System.Numerics;
using System.Runtime.CompilerServices;
using static Impel.Engine.Lanes;
using static Impel.Engine.Platform;
using Lane = System.Numerics.Vector<double>;

namespace Impel.Engine
{
    // The same arithmetic in vectors.
    internal static partial class Scalars
    {
        /// <summary>Of a result that cannot be NaN.</summary>
        [MethodImpl(Inlined)]
        public static Lane Saturated(Lane x) =>
            Vector.Min(Vector.Max(x, new Lane(-Ir.Saturation)), new Lane(Ir.Saturation));

        [MethodImpl(Inlined)]
        public static Lane Defined(Lane x) => Saturated(x & Equal(x, x));

        /// <summary>What Vector.Max makes of NaN differs between runtimes.</summary>
        [MethodImpl(Inlined)]
        public static Lane Clamp(Lane x, Lane lowest, Lane highest) =>
            Vector.Min(Vector.ConditionalSelect(Less(lowest, x), x, lowest), highest);

        [MethodImpl(Inlined)]
        public static Lane Rescale(Lane x, Lane zeroAt, Lane width) =>
            Clamp((x - zeroAt) / width, Lane.Zero, Lane.One);
    }
}
