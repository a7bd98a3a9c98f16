/* The area under a span's outline, by Gauss's rule of three points.
 *
 * Each set's parabola has the set's own area and moment, so the rule is exact wherever the operators are linear. */
#include "span.h"

/* Of a term's rise, where its set is as rough as the distance to a pole allows. */
#define ERROR_AT_THE_LIMIT 1e-8
/* The furthest that a set of roughness 1 strays from its parabola, as compiler/fuzzy/spans.py measures it. */
#define STRAY_PER_ROUGHNESS 5e-4

/* What a span may overlook, and the roughness that each unit of rise counts as. */
typedef struct allowance {
    double negligible_height, roughness_per_rise;
} allowance;

/* One term, or several together. Where it is not smooth, its roughness is unbounded and it has no heights. */
typedef struct profile {
    interval bounds;
    double roughness;
    double error;  /* an estimate, of the mean height */
    double ripple; /* its sets' own roughness, as the implication scales it */
    double heights[3];
    const span_term *lone; /* if it is one term that slopes */
} profile;

/* For bounds that are equal, or as good as equal. */
IMPEL_INLINE profile level_profile(interval bounds) {
    double height = 0.5 * (bounds.least + bounds.greatest);
    profile level = {bounds, 0.0, 0.0, 0.0, {height, height, height}, NULL};
    return level;
}

/* A parabola can overshoot its set, so these two go on past 0 and 1 where the norms themselves stop. */
IMPEL_INLINE double smoothly_implied(int norm, double degree, double membership) {
    if (degree == 1.0 || clips(norm)) return membership;
    if (norm == IMPEL_NORM_BOUNDED) return lesser(degree, membership) - (1.0 - greater(degree, membership));
    if (norm == IMPEL_NORM_HAMACHER) return degree * (membership / (degree + membership * (1.0 - degree)));
    return conjoin(norm, degree, membership);
}

IMPEL_INLINE double smoothly_joined(int norm, double a, double b) {
    switch (norm) {
    case IMPEL_NORM_PRODUCT: return a + b * (1.0 - a);
    case IMPEL_NORM_EINSTEIN: return (a + b) / (1.0 + a * b);
    case IMPEL_NORM_HAMACHER: return a + b * (1.0 - a) * (1.0 - a) / (1.0 - a * b);
    default: return a + b;
    }
}

/* As a share of a term's rise, how far out the rule can be. It is exact up to the fifth power of a set's change. */
IMPEL_INLINE double share_in_error(double roughness, double pole) {
    double excess = roughness / pole, cube = excess * excess * excess;
    return ERROR_AT_THE_LIMIT * cube * cube;
}

/* The rule's error in a mean height, as a share of what an operator bends. Both are shares of the pole's distance. */
IMPEL_INLINE double estimated_error(double steepness, double ripple) {
    double cube = steepness * steepness * steepness;
    return ERROR_AT_THE_LIMIT * (0.1 * cube * cube + ripple * ripple);
}

/* A term may be too rough for the rule, and yet too faint for that to matter. */
IMPEL_INLINE profile term_profile(int norm, const span_term *one, allowance allowed) {
    interval bounds = one->bounds;
    double rise = bounds.greatest - bounds.least;
    profile made = {bounds, UNBOUNDED, 0.0, 0.0, {0.0, 0.0, 0.0}, one};
    if (has_kink(norm, one, bounds)) return made;
    double set_rise = one->set->greatest - one->set->least, steepness = set_rise * (1.0 / IMPEL_STEEPEST);
    double roughness = greater(set_rise * allowed.roughness_per_rise, one->set->roughness);
    double pole = implication_pole(norm, one);
    if (roughness > pole &&
        !(rise * share_in_error(greater(steepness, one->set->roughness), pole) < allowed.negligible_height))
        return made;
    double slope = clips(norm) ? 1.0 : rise / set_rise;
    made.roughness = slope * roughness;
    made.ripple = slope * one->set->roughness;
    if (pole < UNBOUNDED) made.error = slope * pole * estimated_error(steepness / pole, one->set->roughness / pole);
    made.heights[0] = smoothly_implied(norm, one->degree, one->set->first);
    made.heights[1] = smoothly_implied(norm, one->degree, one->set->middle);
    made.heights[2] = smoothly_implied(norm, one->degree, one->set->last);
    return made;
}

/* Whether the aggregation has one smooth formula for all of these heights, in which both operands count. */
IMPEL_INLINE bool adds_smoothly(int norm, interval a, interval b) {
    return adds(norm) && (norm != IMPEL_NORM_BOUNDED || a.greatest + b.greatest <= 1.0);
}

/* As one set is under two rules, or two sets that share a flank. */
IMPEL_INLINE bool are_alike(const impel_summary *a, const impel_summary *b) {
    return a->middle == b->middle && a->first == b->first && a->last == b->last && a->least == b->least &&
           a->greatest == b->greatest;
}

/* Of one parabola over another, anywhere in the span, from the differences at Gauss's points. */
IMPEL_INLINE double least_lead(double first, double middle, double last) {
    double slope = (last - first) * (0.5 / GAUSS_POINT), bow = (first + last - 2.0 * middle) * (5.0 / 6.0);
    return middle - absolute(slope) + lesser(bow, 0.0);
}

/* How far one smooth term can be from the parabola through its heights. */
static double stray_of_term(int implication, const profile *one) {
    const impel_summary *set = one->lone->set;
    double stray = STRAY_PER_ROUGHNESS * one->ripple, pole = implication_pole(implication, one->lone);
    if (pole == UNBOUNDED) return stray;
    double rise = one->bounds.greatest - one->bounds.least, slope = (set->greatest - set->least) / pole;
    if (slope > IMPEL_STEEPEST || set->roughness > pole) return rise;
    /* The implication's own slope varies, and it makes a cubic of the set's slope and bow. */
    double bow = absolute(set->first + set->last - 2.0 * set->middle) / pole;
    return 2.0 * stray + rise * (0.1 * slope * slope + bow);
}

/* Of two terms that slope. Where their flanks nearly coincide, their bounds overlap in all but the narrowest span. */
static bool stays_above(int implication, const profile *a, const profile *b) {
    bool is_stronger = a->lone->degree >= b->lone->degree;
    const impel_summary *upper = a->lone->set, *lower = b->lone->set;
    if (is_stronger && are_alike(upper, lower)) return true;
    double lead = least_lead(upper->first - lower->first, upper->middle - lower->middle, upper->last - lower->last);
    if (is_stronger && lead >= STRAY_PER_ROUGHNESS * (upper->roughness + lower->roughness)) return true;
    if (a->roughness == UNBOUNDED || b->roughness == UNBOUNDED) return false;
    lead = least_lead(a->heights[0] - b->heights[0], a->heights[1] - b->heights[1], a->heights[2] - b->heights[2]);
    return lead > 0.0 && lead >= stray_of_term(implication, a) + stray_of_term(implication, b);
}

IMPEL_INLINE bool takes_the_greater(int norm, interval a, interval b) {
    return norm == IMPEL_NORM_MINIMUM || (norm == IMPEL_NORM_NILPOTENT && a.greatest + b.greatest < 1.0);
}

/* Whether the bounds alone show that the aggregation gives just `a`. */
IMPEL_INLINE bool towers_over(int norm, interval a, interval b) {
    return b.greatest == 0.0 || (takes_the_greater(norm, a, b) && a.least >= b.greatest);
}

/* Whether the aggregation gives just `a` for all of these heights. */
IMPEL_INLINE bool hides(int implication, int norm, const profile *a, const profile *b) {
    if (towers_over(norm, a->bounds, b->bounds)) return true;
    if (!takes_the_greater(norm, a->bounds, b->bounds)) return false;
    if (a->bounds.greatest < b->bounds.greatest || a->bounds.least < b->bounds.least) return false;
    return a->lone && b->lone && stays_above(implication, a, b);
}

/* 1 or -1 if two terms add up to more or less than 1 throughout, where their bounds cannot tell because one rises as
 * the other falls. Otherwise 0. */
static int side_of_one(int implication, const profile *a, const profile *b) {
    if (!a->lone || !b->lone || a->roughness == UNBOUNDED || b->roughness == UNBOUNDED) return 0;
    double stray = stray_of_term(implication, a) + stray_of_term(implication, b) + IMPEL_TIE, excess[3];
    for (int i = 0; i < 3; i++) excess[i] = a->heights[i] + b->heights[i] - 1.0;
    if (least_lead(excess[0], excess[1], excess[2]) > stray) return 1;
    return least_lead(-excess[0], -excess[1], -excess[2]) > stray ? -1 : 0;
}

/* The most of an operand's change that shows in the result. Hamacher's sum flattens as it nears its pole. */
IMPEL_INLINE double passed_on(int norm, interval other, double per_pole) {
    double root = norm == IMPEL_NORM_HAMACHER ? lesser((1.0 - other.least) * per_pole, 1.0) : 1.0;
    return root * root;
}

IMPEL_INLINE profile joined_profile(const span *whole, profile a, profile b, allowance allowed) {
    int norm = whole->aggregation;
    bool may_jump = norm == IMPEL_NORM_NILPOTENT && !takes_the_greater(norm, a.bounds, b.bounds);
    int side = may_jump ? side_of_one(whole->implication, &a, &b) : 0;
    interval one = {1.0, 1.0};
    if (side > 0) return level_profile(one);
    if (side < 0) norm = IMPEL_NORM_MINIMUM;
    if (hides(whole->implication, norm, &a, &b)) return a;
    if (hides(whole->implication, norm, &b, &a)) return b;
    interval bounds = joined_interval(norm, a.bounds, b.bounds);
    if (bounds.greatest - bounds.least <= allowed.negligible_height) return level_profile(bounds);
    profile made = {bounds, UNBOUNDED, 0.0, 0.0, {0.0, 0.0, 0.0}, NULL};
    /* Many terms that are each gentle can be too steep together. They may rise as far as two at their limit. */
    double steepness = 0.5 * (bounds.greatest - bounds.least) * allowed.roughness_per_rise;
    double pole = aggregation_pole(norm, a.bounds, b.bounds);
    if (!adds_smoothly(norm, a.bounds, b.bounds) || greater(greater(a.roughness, b.roughness), steepness) >= pole)
        return made;
    double per_pole = 1.0 / pole;
    double of_a = passed_on(norm, b.bounds, per_pole), of_b = passed_on(norm, a.bounds, per_pole);
    made.roughness = greater(greater(of_a * a.roughness, of_b * b.roughness), steepness);
    made.ripple = of_a * a.ripple + of_b * b.ripple;
    made.error = of_a * a.error + of_b * b.error;
    if (pole < UNBOUNDED) {
        /* Each operand is bent only as far as the other is present, and their ripples multiply. */
        double bent = pole * lesser(a.bounds.greatest, b.bounds.greatest);
        double rise = (a.bounds.greatest - a.bounds.least) + (b.bounds.greatest - b.bounds.least);
        made.error +=
            bent * estimated_error(rise * (1.0 / IMPEL_STEEPEST) * per_pole, (a.ripple + b.ripple) * per_pole);
        made.error += ERROR_AT_THE_LIMIT * a.ripple * b.ripple * per_pole;
    }
    for (int i = 0; i < 3; i++) made.heights[i] = smoothly_joined(norm, a.heights[i], b.heights[i]);
    return made;
}

IMPEL_INLINE bool is_level_term(const span_term *one, allowance allowed) {
    return one->bounds.greatest - one->bounds.least <= allowed.negligible_height;
}

/* Bounds each term, and joins those that are level, which need nothing more. An aggregation takes its terms in any
 * order. Gives false at a kink that shows, before any work is spent on the terms that slope. */
IMPEL_INLINE bool join_level_terms(const span *whole, bool shows_kinks, allowance allowed, interval *joined) {
    for (span_term *each = whole->terms; each < whole->terms + whole->count; each++) {
        each->bounds = implied_interval(whole->implication, each);
        if (is_level_term(each, allowed)) {
            *joined = joined_interval(whole->aggregation, *joined, each->bounds);
        } else if (shows_kinks && has_kink(whole->implication, each, each->bounds)) {
            return false;
        }
    }
    return true;
}

IMPEL_INLINE bool integrate(const span *whole, meter *totals) {
    double width = whole->x1 - whole->x0;
    allowance allowed = {width > 0.0 ? totals->negligible_area / width : 0.0,
                         (whole->is_strict ? 2.0 : 1.0) * (1.0 / IMPEL_STEEPEST)};
    /* Only an aggregation that takes the greater term, or stops at 1, is likely to hide a kink. */
    bool shows_kinks = adds(whole->aggregation) && whole->aggregation != IMPEL_NORM_BOUNDED;
    interval level = {0.0, 0.0};
    if (!join_level_terms(whole, shows_kinks, allowed, &level)) return false;
    profile outline = level_profile(level);
    /* An aggregation that does not add can jump, however little its terms change. */
    if (!adds(whole->aggregation) && level.greatest - level.least > allowed.negligible_height)
        outline.roughness = UNBOUNDED;
    for (const span_term *each = whole->terms; each < whole->terms + whole->count; each++) {
        if (is_level_term(each, allowed) || towers_over(whole->aggregation, outline.bounds, each->bounds)) continue;
        outline = joined_profile(whole, outline, term_profile(whole->implication, each, allowed), allowed);
        if (shows_kinks && outline.roughness == UNBOUNDED) break;
    }
    if (outline.roughness == UNBOUNDED) return false;
    double first = outline.heights[0], middle = outline.heights[1], last = outline.heights[2];
    double area = width * (middle + (first + last - 2.0 * middle) * (5.0 / 18.0));
    double moment = 0.5 * width * (area + width * (last - first) * GAUSS_POINT * (5.0 / 18.0));
    return impel_measure_area(totals, whole->x0, area, moment, outline.bounds.greatest, width * outline.error);
}

IMPEL_INLINE bool integrate_under(int aggregation, span whole, meter *totals) {
    whole.aggregation = aggregation;
    return integrate(&whole, totals);
}

/* It is compiled once for each aggregation, so that no loop over the terms has to ask which it is. */
bool impel_integrate_span(const span *whole, meter *totals) {
    switch (whole->aggregation) {
    case IMPEL_NORM_SUM: return integrate_under(IMPEL_NORM_SUM, *whole, totals);
    case IMPEL_NORM_PRODUCT: return integrate_under(IMPEL_NORM_PRODUCT, *whole, totals);
    case IMPEL_NORM_BOUNDED: return integrate_under(IMPEL_NORM_BOUNDED, *whole, totals);
    case IMPEL_NORM_DRASTIC: return integrate_under(IMPEL_NORM_DRASTIC, *whole, totals);
    case IMPEL_NORM_EINSTEIN: return integrate_under(IMPEL_NORM_EINSTEIN, *whole, totals);
    case IMPEL_NORM_HAMACHER: return integrate_under(IMPEL_NORM_HAMACHER, *whole, totals);
    case IMPEL_NORM_NILPOTENT: return integrate_under(IMPEL_NORM_NILPOTENT, *whole, totals);
    default: return integrate_under(IMPEL_NORM_MINIMUM, *whole, totals);
    }
}
