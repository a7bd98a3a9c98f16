/* The area under a span's outline, by Gauss's rule of three points.
 *
 * Each set's parabola has the set's own area and moment, so the rule is exact wherever the operators are linear. */
#include "span.h"

/* Of a term's rise, where its set is as rough as the distance to a pole allows. */
#define ERROR_AT_THE_LIMIT 1e-8
/* A line has no error of its own to hide the rule's, so it counts as this many times steeper. */
#define STRICTNESS_FOR_LINES 2.0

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
    interval bounds = implied_interval(norm, one);
    double rise = bounds.greatest - bounds.least;
    if (rise <= allowed.negligible_height) return level_profile(bounds);
    profile made = {bounds, UNBOUNDED, 0.0, 0.0, {0.0, 0.0, 0.0}, one};
    if (has_kink(norm, one, bounds)) return made;
    double set_rise = one->set->greatest - one->set->least, steepness = set_rise * (1.0 / IMPEL_STEEPEST);
    double roughness = greater(set_rise * allowed.roughness_per_rise, one->set->roughness);
    double pole = implication_pole(norm, one);
    if (roughness > pole && !(rise * share_in_error(roughness, pole) < allowed.negligible_height)) return made;
    made.roughness = roughness;
    double slope = clips(norm) ? 1.0 : rise / set_rise;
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

/* Whether the aggregation gives just `a` for all of these heights. */
IMPEL_INLINE bool hides(int norm, const profile *a, const profile *b) {
    if (b->bounds.greatest == 0.0) return true;
    bool stays_under_one = a->bounds.greatest + b->bounds.greatest < 1.0;
    if (norm != IMPEL_NORM_MINIMUM && !(norm == IMPEL_NORM_NILPOTENT && stays_under_one)) return false;
    if (a->bounds.least >= b->bounds.greatest) return true;
    return a->lone && b->lone && a->lone->degree >= b->lone->degree && are_alike(a->lone->set, b->lone->set);
}

IMPEL_INLINE profile joined_profile(int norm, profile a, profile b, allowance allowed) {
    if (hides(norm, &a, &b)) return a;
    if (hides(norm, &b, &a)) return b;
    interval bounds = joined_interval(norm, a.bounds, b.bounds);
    if (bounds.greatest - bounds.least <= allowed.negligible_height) return level_profile(bounds);
    profile made = {bounds, UNBOUNDED, 0.0, 0.0, {0.0, 0.0, 0.0}, NULL};
    /* Many terms that are each gentle can be too steep together. They may rise as far as two at their limit. */
    double steepness = 0.5 * (bounds.greatest - bounds.least) * allowed.roughness_per_rise;
    double roughness = greater(greater(a.roughness, b.roughness), steepness);
    double pole = aggregation_pole(norm, a.bounds, b.bounds);
    if (!adds_smoothly(norm, a.bounds, b.bounds) || roughness >= pole) return made;
    made.roughness = roughness;
    made.ripple = a.ripple + b.ripple;
    made.error = a.error + b.error;
    if (pole < UNBOUNDED) {
        /* Each operand is bent only as far as the other is present, and their ripples multiply. */
        double per_pole = 1.0 / pole, bent = pole * lesser(a.bounds.greatest, b.bounds.greatest);
        double rise = (a.bounds.greatest - a.bounds.least) + (b.bounds.greatest - b.bounds.least);
        made.error += bent * estimated_error(rise * (1.0 / IMPEL_STEEPEST) * per_pole, made.ripple * per_pole);
        made.error += ERROR_AT_THE_LIMIT * a.ripple * b.ripple * per_pole;
    }
    for (int i = 0; i < 3; i++) made.heights[i] = smoothly_joined(norm, a.heights[i], b.heights[i]);
    return made;
}

bool impel_integrate_span(const span *whole, meter *totals) {
    double width = whole->x1 - whole->x0;
    allowance allowed = {width > 0.0 ? totals->negligible_area / width : 0.0,
                         (whole->is_straight ? STRICTNESS_FOR_LINES : 1.0) * (1.0 / IMPEL_STEEPEST)};
    /* Only an aggregation that takes the greater term, or stops at 1, is likely to hide a kink. */
    bool shows_kinks = adds(whole->aggregation) && whole->aggregation != IMPEL_NORM_BOUNDED;
    interval nothing = {0.0, 0.0};
    profile outline = level_profile(nothing);
    for (int i = 0; i < whole->count; i++) {
        profile next = term_profile(whole->implication, &whole->terms[i], allowed);
        outline = joined_profile(whole->aggregation, outline, next, allowed);
        if (shows_kinks && outline.roughness == UNBOUNDED) break;
    }
    if (outline.roughness == UNBOUNDED) return false;
    double first = outline.heights[0], middle = outline.heights[1], last = outline.heights[2];
    double area = width * (middle + (first + last - 2.0 * middle) * (5.0 / 18.0));
    double moment = 0.5 * width * (area + width * (last - first) * GAUSS_POINT * (5.0 / 18.0));
    return impel_measure_area(totals, whole->x0, area, moment, outline.bounds.greatest, width * outline.error);
}
