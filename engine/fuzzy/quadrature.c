/* The area under a span's outline, by Gauss's rule of three points.
 *
 * Each set's parabola has the set's own area and moment, so the rule is exact wherever the operators are linear. */
#include "span.h"

/* Of a term's rise, where its set is as rough as the distance to a pole allows. */
#define ERROR_AT_THE_LIMIT 1e-8

/* One term, or several together. Where it is not smooth, its roughness is unbounded and it has no heights. */
typedef struct profile {
    interval bounds;
    double roughness;
    double heights[3];
    double set, degree; /* of a lone term that slopes; the degree is 0 otherwise */
} profile;

/* For bounds that are equal, or as good as equal. */
IMPEL_INLINE profile level_profile(interval bounds) {
    double height = 0.5 * (bounds.least + bounds.greatest);
    profile level = {bounds, 0.0, {height, height, height}, 0.0, 0.0};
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

/* A term may be too rough for the rule, and yet too faint for that to matter. */
IMPEL_INLINE profile term_profile(int norm, const span_term *one, double strictness, double negligible_height) {
    interval bounds = implied_interval(norm, one);
    double rise = bounds.greatest - bounds.least;
    if (rise <= negligible_height) return level_profile(bounds);
    profile made = {bounds, UNBOUNDED, {0.0, 0.0, 0.0}, one->set->set, one->degree};
    if (has_kink(norm, one, bounds)) return made;
    double roughness = strictness * one->set->roughness, pole = implication_pole(norm, one);
    if (roughness > pole && !(rise * share_in_error(roughness, pole) < negligible_height)) return made;
    made.roughness = roughness;
    made.heights[0] = smoothly_implied(norm, one->degree, one->set->first);
    made.heights[1] = smoothly_implied(norm, one->degree, one->set->middle);
    made.heights[2] = smoothly_implied(norm, one->degree, one->set->last);
    return made;
}

/* Whether the aggregation has one smooth formula for all of these heights, in which both operands count. */
IMPEL_INLINE bool adds_smoothly(int norm, interval a, interval b) {
    return adds(norm) && (norm != IMPEL_NORM_BOUNDED || a.greatest + b.greatest <= 1.0);
}

/* Whether the aggregation gives just `a` for all of these heights. */
IMPEL_INLINE bool hides(int norm, const profile *a, const profile *b) {
    if (b->bounds.greatest == 0.0) return true;
    bool stays_under_one = a->bounds.greatest + b->bounds.greatest < 1.0;
    if (norm != IMPEL_NORM_MINIMUM && !(norm == IMPEL_NORM_NILPOTENT && stays_under_one)) return false;
    return a->bounds.least >= b->bounds.greatest || (a->set == b->set && a->degree >= b->degree && b->degree > 0.0);
}

IMPEL_INLINE profile joined_profile(int norm, profile a, profile b, double negligible_height) {
    if (hides(norm, &a, &b)) return a;
    if (hides(norm, &b, &a)) return b;
    interval bounds = joined_interval(norm, a.bounds, b.bounds);
    if (bounds.greatest - bounds.least <= negligible_height) return level_profile(bounds);
    profile made = {bounds, UNBOUNDED, {0.0, 0.0, 0.0}, 0.0, 0.0};
    double roughness = greater(a.roughness, b.roughness);
    if (!adds_smoothly(norm, a.bounds, b.bounds) || roughness >= aggregation_pole(norm, a.bounds, b.bounds))
        return made;
    made.roughness = roughness;
    for (int i = 0; i < 3; i++) made.heights[i] = smoothly_joined(norm, a.heights[i], b.heights[i]);
    return made;
}

bool impel_integrate_span(const span *whole, meter *totals) {
    double width = whole->x1 - whole->x0, negligible_height = width > 0.0 ? totals->negligible_area / width : 0.0;
    interval nothing = {0.0, 0.0};
    profile outline = level_profile(nothing);
    for (int i = 0; i < whole->count; i++) {
        profile next = term_profile(whole->implication, &whole->terms[i], whole->strictness, negligible_height);
        outline = joined_profile(whole->aggregation, outline, next, negligible_height);
    }
    if (outline.roughness == UNBOUNDED) return false;
    double first = outline.heights[0], middle = outline.heights[1], last = outline.heights[2];
    double area = width * (middle + (first + last - 2.0 * middle) * (5.0 / 18.0));
    double moment = 0.5 * width * (area + width * (last - first) * GAUSS_POINT * (5.0 / 18.0));
    return impel_measure_area(totals, whole->x0, area, moment, outline.bounds.greatest);
}
