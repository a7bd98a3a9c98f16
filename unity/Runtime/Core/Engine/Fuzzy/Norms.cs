using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The fuzzy `and` of each norm, and the `or` that is its dual.</summary>
    internal static class Norms
    {
        public static double Conjoin(Norm norm, double a, double b)
        {
            double high = Greater(a, b), low = Lesser(a, b);
            return norm switch
            {
                Norm.Product => a * b,
                Norm.Bounded => Greater(low - (1 - high), 0),
                Norm.Drastic => high >= 1 ? low : 0,
                Norm.Einstein => a * b / (1 + (1 - a) * (1 - b)),
                Norm.Hamacher => Clamp(a * b / (high + low * (1 - high)), 0, 1),
                Norm.Nilpotent when a + b <= 1 => 0,
                _ => low,
            };
        }

        public static double Disjoin(Norm norm, double a, double b)
        {
            double high = Greater(a, b), low = Lesser(a, b);
            return norm switch
            {
                Norm.Sum => a + b,
                Norm.Product => high + low * (1 - high),
                Norm.Bounded => Lesser(a + b, 1),
                Norm.Drastic => low <= 0 ? high : 1,
                Norm.Einstein => Lesser((a + b) / (1 + a * b), 1),
                Norm.Hamacher when high < 1 => Lesser(high + low * (1 - high) * (1 - high) / (1 - a * b), 1),
                Norm.Nilpotent when a + b >= 1 => 1,
                _ => high,
            };
        }

        /// <summary>As an implication, it levels a set off at the rule's degree.</summary>
        [MethodImpl(Inlined)]
        public static bool Clips(Norm norm) => norm == Norm.Minimum || norm == Norm.Nilpotent;

        /// <summary>As an implication, it leaves nothing of a set below 1 less the rule's degree.</summary>
        [MethodImpl(Inlined)]
        public static bool Cuts(Norm norm) => norm == Norm.Bounded || norm == Norm.Nilpotent;

        /// <summary>As an implication, it makes a curve of a straight set.</summary>
        [MethodImpl(Inlined)]
        public static bool Bends(Norm norm) => norm == Norm.Einstein || norm == Norm.Hamacher;

        /// <summary>As an aggregation, it rises steadily with both operands.</summary>
        [MethodImpl(Inlined)]
        public static bool Adds(Norm norm) => norm != Norm.Minimum && norm != Norm.Drastic && norm != Norm.Nilpotent;
    }
}
