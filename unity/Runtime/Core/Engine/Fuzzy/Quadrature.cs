using static Impel.Engine.CellSpan;
using static Impel.Engine.Norms;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The area under a span's outline, by Gauss's rule of three points.</summary>
    internal static unsafe class Quadrature
    {
        // Of a term's rise, where its set is as rough as the distance to a pole allows.
        const double ErrorAtTheLimit = 1e-8;

        /// <summary>One term or several. Where it is not smooth, its roughness is infinite.</summary>
        struct Profile
        {
            public Interval Bounds;
            public double Roughness, First, Middle, Last;
            /// <summary>Of a lone term that slopes. The degree is 0 otherwise.</summary>
            public double Set, Degree;
        }

        /// <summary>For bounds that are equal, or as good as equal.</summary>
        static Profile LevelProfile(Interval bounds)
        {
            double height = 0.5 * (bounds.Least + bounds.Greatest);
            return new Profile { Bounds = bounds, First = height, Middle = height, Last = height };
        }

        /// <summary>A parabola can overshoot its set, so this goes on past 0 and 1 where the norm stops.</summary>
        static double SmoothlyImplied(Norm norm, double degree, double membership)
        {
            if (degree == 1 || Clips(norm)) return membership;
            if (norm == Norm.Bounded) return Lesser(degree, membership) - (1 - Greater(degree, membership));
            if (norm == Norm.Hamacher) return degree * (membership / (degree + membership * (1 - degree)));
            return Conjoin(norm, degree, membership);
        }

        static double SmoothlyJoined(Norm norm, double a, double b) => norm switch
        {
            Norm.Product => a + b * (1 - a),
            Norm.Einstein => (a + b) / (1 + a * b),
            Norm.Hamacher => a + b * (1 - a) * (1 - a) / (1 - a * b),
            _ => a + b,
        };

        /// <summary>As a share of a term's rise, how far out the rule can be.</summary>
        static double ShareInError(double roughness, double pole)
        {
            double excess = roughness / pole, cube = excess * excess * excess;
            return ErrorAtTheLimit * cube * cube;
        }

        /// <summary>A term may be too rough for the rule, and yet too faint for that to matter.</summary>
        static Profile TermProfile(Norm norm, SpanTerm* one, double strictness, double negligibleHeight)
        {
            Interval bounds = ImpliedInterval(norm, one);
            double rise = bounds.Greatest - bounds.Least;
            if (rise <= negligibleHeight) return LevelProfile(bounds);
            var made = new Profile
            {
                Bounds = bounds, Roughness = double.PositiveInfinity, Set = one->Set->Set, Degree = one->Degree,
            };
            if (HasKink(norm, one, bounds)) return made;
            double roughness = strictness * one->Set->Roughness, pole = ImplicationPole(norm, one);
            if (roughness > pole && !(rise * ShareInError(roughness, pole) < negligibleHeight)) return made;
            made.Roughness = roughness;
            made.First = SmoothlyImplied(norm, one->Degree, one->Set->First);
            made.Middle = SmoothlyImplied(norm, one->Degree, one->Set->Middle);
            made.Last = SmoothlyImplied(norm, one->Degree, one->Set->Last);
            return made;
        }

        /// <summary>Whether the aggregation has one smooth formula for these heights, in which both count.</summary>
        static bool AddsSmoothly(Norm norm, Interval a, Interval b) =>
            Adds(norm) && (norm != Norm.Bounded || a.Greatest + b.Greatest <= 1);

        /// <summary>Whether the aggregation gives just the first for all of these heights.</summary>
        static bool Hides(Norm norm, Profile* a, Profile* b)
        {
            if (b->Bounds.Greatest == 0) return true;
            bool staysUnderOne = a->Bounds.Greatest + b->Bounds.Greatest < 1;
            if (norm != Norm.Minimum && !(norm == Norm.Nilpotent && staysUnderOne)) return false;
            return a->Bounds.Least >= b->Bounds.Greatest
                || (a->Set == b->Set && a->Degree >= b->Degree && b->Degree > 0);
        }

        static Profile JoinedProfile(Norm norm, Profile a, Profile b, double negligibleHeight)
        {
            if (Hides(norm, &a, &b)) return a;
            if (Hides(norm, &b, &a)) return b;
            Interval bounds = JoinedInterval(norm, a.Bounds, b.Bounds);
            if (bounds.Greatest - bounds.Least <= negligibleHeight) return LevelProfile(bounds);
            var made = new Profile { Bounds = bounds, Roughness = double.PositiveInfinity };
            double roughness = Greater(a.Roughness, b.Roughness);
            if (!AddsSmoothly(norm, a.Bounds, b.Bounds) || roughness >= AggregationPole(norm, a.Bounds, b.Bounds))
                return made;
            made.Roughness = roughness;
            made.First = SmoothlyJoined(norm, a.First, b.First);
            made.Middle = SmoothlyJoined(norm, a.Middle, b.Middle);
            made.Last = SmoothlyJoined(norm, a.Last, b.Last);
            return made;
        }

        public static bool IntegrateSpan(CellSpan* whole, Meter* totals)
        {
            double width = whole->X1 - whole->X0, negligibleHeight = width > 0 ? totals->NegligibleArea / width : 0;
            Profile outline = LevelProfile(default);
            for (int i = 0; i < whole->Count; i++)
            {
                Profile next = TermProfile(whole->Implication, &whole->Terms[i], whole->Strictness, negligibleHeight);
                outline = JoinedProfile(whole->Aggregation, outline, next, negligibleHeight);
            }
            if (outline.Roughness == double.PositiveInfinity) return false;
            double first = outline.First, middle = outline.Middle, last = outline.Last;
            double area = width * (middle + (first + last - 2 * middle) * (5.0 / 18.0));
            double moment = 0.5 * width * (area + width * (last - first) * GaussPoint * (5.0 / 18.0));
            return totals->MeasureArea(whole->X0, area, moment, outline.Bounds.Greatest);
        }
    }
}
