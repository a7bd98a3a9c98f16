using System.Runtime.CompilerServices;
using static Impel.Engine.Ir;
using static Impel.Engine.Norms;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Every norm rises with its operands, so bounds on the sets' heights bound the outline's.</summary>
    internal struct Interval { public double Least, Greatest; }

    /// <summary>A degree that fires on a set which is present in the span.</summary>
    internal unsafe struct SpanTerm
    {
        public double Degree;
        public Summary* Set;
        /// <summary>Of its own heights, which the search for an area fills in.</summary>
        public Interval Bounds;
    }

    /// <summary>A part of an output's range that is measured in one step if it can be, from its summaries.</summary>
    internal unsafe struct CellSpan
    {
        /// <summary>How far Gauss's outer points lie from the middle, as a share of half the width.</summary>
        public const double GaussPoint = 0.7745966692414834;

        public SpanTerm* Terms;
        public int Count;
        public Norm Implication, Aggregation;
        public double X0, X1;
        /// <summary>Its sets may be only half as steep as usual.</summary>
        public bool IsStrict;

        [MethodImpl(Inlined)]
        public static double Imply(Norm norm, double degree, double membership) =>
            degree == 1 ? membership : Conjoin(norm, degree, membership);

        [MethodImpl(Inlined)]
        public static Interval ImpliedInterval(Norm norm, SpanTerm* one) => new Interval
        {
            Least = Imply(norm, one->Degree, one->Set->Least), Greatest = Imply(norm, one->Degree, one->Set->Greatest),
        };

        [MethodImpl(Inlined)]
        public static Interval JoinedInterval(Norm norm, Interval a, Interval b) =>
            new Interval { Least = Disjoin(norm, a.Least, b.Least), Greatest = Disjoin(norm, a.Greatest, b.Greatest) };

        /// <summary>Whether the implication may put a corner or a jump into a term of these heights.</summary>
        public static bool HasKink(Norm norm, SpanTerm* one, Interval heights)
        {
            if (one->Degree == 1) return false;
            if (Clips(norm) && one->Set->Least < one->Degree && one->Degree < one->Set->Greatest) return true;
            return (Cuts(norm) || norm == Norm.Drastic) && heights.Least == 0;
        }

        /// <summary>How far the set's heights are, at least, from one at which the implication divides by 0.</summary>
        public static double ImplicationPole(Norm norm, SpanTerm* one)
        {
            if (!Bends(norm) || one->Degree == 1) return double.PositiveInfinity;
            if (norm == Norm.Einstein) return 2 + one->Degree - one->Set->Greatest;
            return one->Degree + one->Set->Least;
        }

        /// <summary>Likewise for an aggregation. The probabilistic sum has no pole, but bends as if it had.</summary>
        public static double AggregationPole(Norm norm, Interval a, Interval b)
        {
            if (norm == Norm.Sum || norm == Norm.Bounded) return double.PositiveInfinity;
            return norm == Norm.Hamacher ? 1 - a.Greatest * b.Greatest : 1;
        }

        /// <summary>What the compiler would store for a set that is straight.</summary>
        public static Summary SummaryOfLine(double left, double right, Meter* totals)
        {
            var line = new Summary
            {
                Least = Lesser(left, right), Greatest = Greater(left, right),
                First = left, Middle = 0.5 * (left + right), Last = right,
            };
            if (totals->SeeksMaximum) return line;
            line.First = line.Middle - 0.5 * GaussPoint * (right - left);
            line.Last = line.Middle + 0.5 * GaussPoint * (right - left);
            return line;
        }

        /// <summary>Gives false if the span must be measured in parts.</summary>
        public static bool MeasureSpan(CellSpan* whole, Meter* totals) =>
            totals->SeeksMaximum ? Bounds.BoundSpan(whole, totals) : Quadrature.IntegrateSpan(whole, totals);
    }
}
