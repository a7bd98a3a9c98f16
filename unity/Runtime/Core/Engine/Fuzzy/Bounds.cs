using static Impel.Engine.CellSpan;
using static Impel.Engine.Norms;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Bounds the heights of a span's outline, so that the search for maxima can pass over it.</summary>
    internal static unsafe class Bounds
    {
        /// <summary>Of one term or several. They reach Left and Right at the ends, and keep within Stray.</summary>
        struct Chord
        {
            public Interval Bounds;
            public double Left, Right, Stray;
        }

        static Chord TermChord(Norm norm, SpanTerm* one)
        {
            Interval bounds = ImpliedInterval(norm, one);
            double rise = bounds.Greatest - bounds.Least;
            var made = new Chord { Bounds = bounds, Left = bounds.Least, Right = bounds.Least, Stray = rise };
            if (rise <= 0 || HasKink(norm, one, bounds)) return made;
            // The implication's slope is at most 1 + bend times its mean, and it bows a line by at most bend / 4.
            double bend = (one->Set->Greatest - one->Set->Least) / ImplicationPole(norm, one);
            made.Left = Imply(norm, one->Degree, one->Set->First);
            made.Right = Imply(norm, one->Degree, one->Set->Last);
            made.Stray = rise * Lesser(one->Set->Roughness * (1 + bend) + 0.25 * bend, 1);
            return made;
        }

        static Chord JoinedChord(Norm norm, Chord a, Chord b)
        {
            if (a.Bounds.Greatest == 0) return b;
            if (b.Bounds.Greatest == 0) return a;
            // A bounded sum is capped at the end, since the cap would put a corner between the chord's ends.
            Norm uncapped = norm == Norm.Bounded ? Norm.Sum : norm;
            double rise = (a.Bounds.Greatest - a.Bounds.Least) + (b.Bounds.Greatest - b.Bounds.Least);
            double bow = 0.25 * rise * rise / AggregationPole(norm, a.Bounds, b.Bounds);
            return new Chord
            {
                Bounds = JoinedInterval(norm, a.Bounds, b.Bounds),
                Left = Disjoin(uncapped, a.Left, b.Left),
                Right = Disjoin(uncapped, a.Right, b.Right),
                Stray = Adds(norm) ? a.Stray + b.Stray + bow : double.PositiveInfinity,
            };
        }

        public static bool BoundSpan(CellSpan* whole, Meter* totals)
        {
            Chord outline = default;
            for (int i = 0; i < whole->Count; i++)
                outline = JoinedChord(whole->Aggregation, outline, TermChord(whole->Implication, &whole->Terms[i]));
            double lower = Lesser(outline.Left, outline.Right), higher = Greater(outline.Left, outline.Right);
            HeightBounds heights;
            heights.Greatest = Lesser(higher + outline.Stray, outline.Bounds.Greatest);
            heights.Reached = Lesser(higher, heights.Greatest);
            heights.Least = Clamp(lower - outline.Stray, outline.Bounds.Least, heights.Greatest);
            return totals->MeasureBounds(whole->X0, whole->X1, heights);
        }
    }
}
