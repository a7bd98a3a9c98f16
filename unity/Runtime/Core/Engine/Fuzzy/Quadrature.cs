using static Impel.Engine.CellSpan;
using static Impel.Engine.Ir;
using static Impel.Engine.Norms;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The area under a span's outline, by Gauss's rule of three points.</summary>
    internal static unsafe class Quadrature
    {
        // Of a term's rise, where its set is as rough as the distance to a pole allows.
        const double ErrorAtTheLimit = 1e-8;
        // A line has no error of its own to hide the rule's, so it counts as this many times steeper.
        const double StrictnessForLines = 2;

        /// <summary>What a span may overlook, and the roughness that each unit of rise counts as.</summary>
        struct Allowance { public double NegligibleHeight, RoughnessPerRise; }

        /// <summary>One term or several. Where it is not smooth, its roughness is infinite.</summary>
        struct Profile
        {
            public Interval Bounds;
            public double Roughness, First, Middle, Last;
            /// <summary>An estimate, of the mean height.</summary>
            public double Error;
            /// <summary>Its sets' own roughness, as the implication scales it.</summary>
            public double Ripple;
            /// <summary>If it is one term that slopes.</summary>
            public SpanTerm* Lone;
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

        /// <summary>The rule's error in a mean height, as a share of what an operator bends.</summary>
        static double EstimatedError(double steepness, double ripple)
        {
            double cube = steepness * steepness * steepness;
            return ErrorAtTheLimit * (0.1 * cube * cube + ripple * ripple);
        }

        /// <summary>A term may be too rough for the rule, and yet too faint for that to matter.</summary>
        static Profile TermProfile(Norm norm, SpanTerm* one, Allowance allowed)
        {
            Interval bounds = ImpliedInterval(norm, one);
            double rise = bounds.Greatest - bounds.Least;
            if (rise <= allowed.NegligibleHeight) return LevelProfile(bounds);
            var made = new Profile { Bounds = bounds, Roughness = double.PositiveInfinity, Lone = one };
            if (HasKink(norm, one, bounds)) return made;
            double setRise = one->Set->Greatest - one->Set->Least, steepness = setRise * (1 / Steepest);
            double roughness = Greater(setRise * allowed.RoughnessPerRise, one->Set->Roughness);
            double pole = ImplicationPole(norm, one);
            if (roughness > pole && !(rise * ShareInError(roughness, pole) < allowed.NegligibleHeight)) return made;
            made.Roughness = roughness;
            double slope = Clips(norm) ? 1 : rise / setRise;
            made.Ripple = slope * one->Set->Roughness;
            if (pole < double.PositiveInfinity)
                made.Error = slope * pole * EstimatedError(steepness / pole, one->Set->Roughness / pole);
            made.First = SmoothlyImplied(norm, one->Degree, one->Set->First);
            made.Middle = SmoothlyImplied(norm, one->Degree, one->Set->Middle);
            made.Last = SmoothlyImplied(norm, one->Degree, one->Set->Last);
            return made;
        }

        /// <summary>Whether the aggregation has one smooth formula for these heights, in which both count.</summary>
        static bool AddsSmoothly(Norm norm, Interval a, Interval b) =>
            Adds(norm) && (norm != Norm.Bounded || a.Greatest + b.Greatest <= 1);

        /// <summary>As one set is under two rules, or two sets that share a flank.</summary>
        static bool AreAlike(Summary* a, Summary* b) =>
            a->Middle == b->Middle && a->First == b->First && a->Last == b->Last && a->Least == b->Least
            && a->Greatest == b->Greatest;

        /// <summary>Whether the aggregation gives just the first for all of these heights.</summary>
        static bool Hides(Norm norm, Profile* a, Profile* b)
        {
            if (b->Bounds.Greatest == 0) return true;
            bool staysUnderOne = a->Bounds.Greatest + b->Bounds.Greatest < 1;
            if (norm != Norm.Minimum && !(norm == Norm.Nilpotent && staysUnderOne)) return false;
            if (a->Bounds.Least >= b->Bounds.Greatest) return true;
            return a->Lone != null && b->Lone != null && a->Lone->Degree >= b->Lone->Degree
                && AreAlike(a->Lone->Set, b->Lone->Set);
        }

        static Profile JoinedProfile(Norm norm, Profile a, Profile b, Allowance allowed)
        {
            if (Hides(norm, &a, &b)) return a;
            if (Hides(norm, &b, &a)) return b;
            Interval bounds = JoinedInterval(norm, a.Bounds, b.Bounds);
            if (bounds.Greatest - bounds.Least <= allowed.NegligibleHeight) return LevelProfile(bounds);
            var made = new Profile { Bounds = bounds, Roughness = double.PositiveInfinity };
            // Many terms that are each gentle can be too steep together. They may rise as far as two at their limit.
            double steepness = 0.5 * (bounds.Greatest - bounds.Least) * allowed.RoughnessPerRise;
            double roughness = Greater(Greater(a.Roughness, b.Roughness), steepness);
            double pole = AggregationPole(norm, a.Bounds, b.Bounds);
            if (!AddsSmoothly(norm, a.Bounds, b.Bounds) || roughness >= pole) return made;
            made.Roughness = roughness;
            made.Ripple = a.Ripple + b.Ripple;
            made.Error = a.Error + b.Error;
            if (pole < double.PositiveInfinity)
            {
                // Each operand is bent only as far as the other is present, and their ripples multiply.
                double perPole = 1 / pole, bent = pole * Lesser(a.Bounds.Greatest, b.Bounds.Greatest);
                double rise = (a.Bounds.Greatest - a.Bounds.Least) + (b.Bounds.Greatest - b.Bounds.Least);
                made.Error += bent * EstimatedError(rise * (1 / Steepest) * perPole, made.Ripple * perPole);
                made.Error += ErrorAtTheLimit * a.Ripple * b.Ripple * perPole;
            }
            made.First = SmoothlyJoined(norm, a.First, b.First);
            made.Middle = SmoothlyJoined(norm, a.Middle, b.Middle);
            made.Last = SmoothlyJoined(norm, a.Last, b.Last);
            return made;
        }

        public static bool IntegrateSpan(CellSpan* whole, Meter* totals)
        {
            double width = whole->X1 - whole->X0;
            var allowed = new Allowance
            {
                NegligibleHeight = width > 0 ? totals->NegligibleArea / width : 0,
                RoughnessPerRise = (whole->IsStraight ? StrictnessForLines : 1) * (1 / Steepest),
            };
            // Only an aggregation that takes the greater term, or stops at 1, is likely to hide a kink.
            bool showsKinks = Adds(whole->Aggregation) && whole->Aggregation != Norm.Bounded;
            Profile outline = LevelProfile(default);
            for (int i = 0; i < whole->Count; i++)
            {
                Profile next = TermProfile(whole->Implication, &whole->Terms[i], allowed);
                outline = JoinedProfile(whole->Aggregation, outline, next, allowed);
                if (showsKinks && outline.Roughness == double.PositiveInfinity) break;
            }
            if (outline.Roughness == double.PositiveInfinity) return false;
            double first = outline.First, middle = outline.Middle, last = outline.Last;
            double area = width * (middle + (first + last - 2 * middle) * (5.0 / 18.0));
            double moment = 0.5 * width * (area + width * (last - first) * GaussPoint * (5.0 / 18.0));
            return totals->MeasureArea(whole->X0, area, moment, outline.Bounds.Greatest, width * outline.Error);
        }
    }
}
