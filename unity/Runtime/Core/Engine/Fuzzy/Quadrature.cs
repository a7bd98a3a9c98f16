using static Impel.Engine.CellSpan;
using static Impel.Engine.Ir;
using static Impel.Engine.Norms;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The area under a span's outline, by Gauss's rule of three points.</summary>
    internal static unsafe class Quadrature
    {
        // Of a term's rise, where its set is as rough as the distance to a pole allows.
        const double ErrorAtTheLimit = 1e-8;
        // The furthest that a set of roughness 1 strays from its parabola, as compiler/fuzzy/spans.py measures it.
        const double StrayPerRoughness = 5e-4;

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
            Interval bounds = one->Bounds;
            double rise = bounds.Greatest - bounds.Least;
            var made = new Profile { Bounds = bounds, Roughness = double.PositiveInfinity, Lone = one };
            if (HasKink(norm, one, bounds)) return made;
            double setRise = one->Set->Greatest - one->Set->Least, steepness = setRise * (1 / Steepest);
            double roughness = Greater(setRise * allowed.RoughnessPerRise, one->Set->Roughness);
            double pole = ImplicationPole(norm, one);
            if (roughness > pole
                && !(rise * ShareInError(Greater(steepness, one->Set->Roughness), pole) < allowed.NegligibleHeight))
                return made;
            double slope = Clips(norm) ? 1 : rise / setRise;
            made.Roughness = slope * roughness;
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

        /// <summary>Of one parabola over another, from the differences at Gauss's points.</summary>
        static double LeastLead(double first, double middle, double last)
        {
            double slope = (last - first) * (0.5 / GaussPoint), bow = (first + last - 2 * middle) * (5.0 / 6.0);
            return middle - Absolute(slope) + Lesser(bow, 0);
        }

        /// <summary>How far one smooth term can be from the parabola through its heights.</summary>
        static double StrayOfTerm(Norm implication, Profile* one)
        {
            Summary* set = one->Lone->Set;
            double stray = StrayPerRoughness * one->Ripple, pole = ImplicationPole(implication, one->Lone);
            if (pole == double.PositiveInfinity) return stray;
            double rise = one->Bounds.Greatest - one->Bounds.Least, slope = (set->Greatest - set->Least) / pole;
            if (slope > Steepest || set->Roughness > pole) return rise;
            // The implication's own slope varies, and it makes a cubic of the set's slope and bow.
            double bow = Absolute(set->First + set->Last - 2 * set->Middle) / pole;
            return 2 * stray + rise * (0.1 * slope * slope + bow);
        }

        /// <summary>Of two terms that slope. Where their flanks nearly coincide, their bounds overlap.</summary>
        static bool StaysAbove(Norm implication, Profile* a, Profile* b)
        {
            bool isStronger = a->Lone->Degree >= b->Lone->Degree;
            Summary* upper = a->Lone->Set, lower = b->Lone->Set;
            if (isStronger && AreAlike(upper, lower)) return true;
            double lead =
                LeastLead(upper->First - lower->First, upper->Middle - lower->Middle, upper->Last - lower->Last);
            if (isStronger && lead >= StrayPerRoughness * (upper->Roughness + lower->Roughness)) return true;
            if (a->Roughness == double.PositiveInfinity || b->Roughness == double.PositiveInfinity) return false;
            lead = LeastLead(a->First - b->First, a->Middle - b->Middle, a->Last - b->Last);
            return lead > 0 && lead >= StrayOfTerm(implication, a) + StrayOfTerm(implication, b);
        }

        static bool TakesTheGreater(Norm norm, Interval a, Interval b) =>
            norm == Norm.Minimum || (norm == Norm.Nilpotent && a.Greatest + b.Greatest < 1);

        /// <summary>Whether the bounds alone show that the aggregation gives just the first.</summary>
        static bool TowersOver(Norm norm, Interval a, Interval b) =>
            b.Greatest == 0 || (TakesTheGreater(norm, a, b) && a.Least >= b.Greatest);

        /// <summary>Whether the aggregation gives just the first for all of these heights.</summary>
        static bool Hides(Norm implication, Norm norm, Profile* a, Profile* b)
        {
            if (TowersOver(norm, a->Bounds, b->Bounds)) return true;
            if (!TakesTheGreater(norm, a->Bounds, b->Bounds)) return false;
            if (a->Bounds.Greatest < b->Bounds.Greatest || a->Bounds.Least < b->Bounds.Least) return false;
            return a->Lone != null && b->Lone != null && StaysAbove(implication, a, b);
        }

        /// <summary>
        /// 1 or -1 if two terms add up to more or less than 1 throughout, where their bounds cannot tell because one
        /// rises as the other falls. Otherwise 0.
        /// </summary>
        static int SideOfOne(Norm implication, Profile* a, Profile* b)
        {
            if (a->Lone == null || b->Lone == null || a->Roughness == Unbounded || b->Roughness == Unbounded) return 0;
            double stray = StrayOfTerm(implication, a) + StrayOfTerm(implication, b) + Tie;
            double first = a->First + b->First - 1, middle = a->Middle + b->Middle - 1, last = a->Last + b->Last - 1;
            if (LeastLead(first, middle, last) > stray) return 1;
            return LeastLead(-first, -middle, -last) > stray ? -1 : 0;
        }

        /// <summary>The most of an operand's change that shows. Hamacher's sum flattens as it nears its pole.</summary>
        static double PassedOn(Norm norm, Interval other, double perPole)
        {
            double root = norm == Norm.Hamacher ? Lesser((1 - other.Least) * perPole, 1) : 1;
            return root * root;
        }

        static Profile JoinedProfile(CellSpan* whole, Profile a, Profile b, Allowance allowed)
        {
            Norm norm = whole->Aggregation;
            bool mayJump = norm == Norm.Nilpotent && !TakesTheGreater(norm, a.Bounds, b.Bounds);
            int side = mayJump ? SideOfOne(whole->Implication, &a, &b) : 0;
            if (side > 0) return LevelProfile(new Interval { Least = 1, Greatest = 1 });
            if (side < 0) norm = Norm.Minimum;
            if (Hides(whole->Implication, norm, &a, &b)) return a;
            if (Hides(whole->Implication, norm, &b, &a)) return b;
            Interval bounds = JoinedInterval(norm, a.Bounds, b.Bounds);
            if (bounds.Greatest - bounds.Least <= allowed.NegligibleHeight) return LevelProfile(bounds);
            var made = new Profile { Bounds = bounds, Roughness = double.PositiveInfinity };
            // Many terms that are each gentle can be too steep together. They may rise as far as two at their limit.
            double steepness = 0.5 * (bounds.Greatest - bounds.Least) * allowed.RoughnessPerRise;
            double pole = AggregationPole(norm, a.Bounds, b.Bounds);
            double roughest = Greater(Greater(a.Roughness, b.Roughness), steepness);
            if (!AddsSmoothly(norm, a.Bounds, b.Bounds) || roughest >= pole) return made;
            double perPole = 1 / pole;
            double ofA = PassedOn(norm, b.Bounds, perPole), ofB = PassedOn(norm, a.Bounds, perPole);
            made.Roughness = Greater(Greater(ofA * a.Roughness, ofB * b.Roughness), steepness);
            made.Ripple = ofA * a.Ripple + ofB * b.Ripple;
            made.Error = ofA * a.Error + ofB * b.Error;
            if (pole < double.PositiveInfinity)
            {
                // Each operand is bent only as far as the other is present, and their ripples multiply.
                double bent = pole * Lesser(a.Bounds.Greatest, b.Bounds.Greatest), ripple = a.Ripple + b.Ripple;
                double rise = (a.Bounds.Greatest - a.Bounds.Least) + (b.Bounds.Greatest - b.Bounds.Least);
                made.Error += bent * EstimatedError(rise * (1 / Steepest) * perPole, ripple * perPole);
                made.Error += ErrorAtTheLimit * a.Ripple * b.Ripple * perPole;
            }
            made.First = SmoothlyJoined(norm, a.First, b.First);
            made.Middle = SmoothlyJoined(norm, a.Middle, b.Middle);
            made.Last = SmoothlyJoined(norm, a.Last, b.Last);
            return made;
        }

        static bool IsLevelTerm(SpanTerm* one, Allowance allowed) =>
            one->Bounds.Greatest - one->Bounds.Least <= allowed.NegligibleHeight;

        /// <summary>
        /// Bounds each term, and joins those that are level, which need nothing more. An aggregation takes its terms in
        /// any order. Gives false at a kink that shows, before any work is spent on the terms that slope.
        /// </summary>
        static bool JoinLevelTerms(CellSpan* whole, bool showsKinks, Allowance allowed, Interval* joined)
        {
            for (SpanTerm* each = whole->Terms; each < whole->Terms + whole->Count; each++)
            {
                each->Bounds = ImpliedInterval(whole->Implication, each);
                if (IsLevelTerm(each, allowed)) *joined = JoinedInterval(whole->Aggregation, *joined, each->Bounds);
                else if (showsKinks && HasKink(whole->Implication, each, each->Bounds)) return false;
            }
            return true;
        }

        public static bool IntegrateSpan(CellSpan* whole, Meter* totals)
        {
            double width = whole->X1 - whole->X0;
            var allowed = new Allowance
            {
                NegligibleHeight = width > 0 ? totals->NegligibleArea / width : 0,
                RoughnessPerRise = (whole->IsStrict ? 2 : 1) * (1 / Steepest),
            };
            // Only an aggregation that takes the greater term, or stops at 1, is likely to hide a kink.
            bool showsKinks = Adds(whole->Aggregation) && whole->Aggregation != Norm.Bounded;
            Interval level = default;
            if (!JoinLevelTerms(whole, showsKinks, allowed, &level)) return false;
            Profile outline = LevelProfile(level);
            // An aggregation that does not add can jump, however little its terms change.
            if (!Adds(whole->Aggregation) && level.Greatest - level.Least > allowed.NegligibleHeight)
                outline.Roughness = double.PositiveInfinity;
            for (SpanTerm* each = whole->Terms; each < whole->Terms + whole->Count; each++)
            {
                if (IsLevelTerm(each, allowed) || TowersOver(whole->Aggregation, outline.Bounds, each->Bounds))
                    continue;
                outline = JoinedProfile(whole, outline, TermProfile(whole->Implication, each, allowed), allowed);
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
