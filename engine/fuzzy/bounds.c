/* Bounds the heights of a span's outline, so that the search for maxima can pass over it.
 *
 * Where a rising set is added to a falling one, the sum of their greatest heights is far too much. The outline's chord,
 * and how far the outline can stray from it, then bound it more closely. */
#include "span.h"

/* Of one term, or several together. They are at least `left` and `right` at the ends, and within `stray` between. */
typedef struct chord {
    interval bounds;
    double left, right, stray;
} chord;

IMPEL_INLINE chord term_chord(int norm, const span_term *one) {
    interval bounds = implied_interval(norm, one);
    double rise = bounds.greatest - bounds.least;
    chord made = {bounds, bounds.least, bounds.least, rise};
    if (rise <= 0.0 || has_kink(norm, one, bounds)) return made;
    /* The implication's slope is at most 1 + bend times its mean, and it bows a line by at most bend / 4. */
    double bend = (one->set->greatest - one->set->least) / implication_pole(norm, one);
    made.left = imply(norm, one->degree, one->set->first);
    made.right = imply(norm, one->degree, one->set->last);
    made.stray = rise * lesser(one->set->roughness * (1.0 + bend) + 0.25 * bend, 1.0);
    return made;
}

/* No aggregation that adds has a slope above 1, or a second derivative above 2 over the distance to its pole. */
IMPEL_INLINE chord joined_chord(int norm, chord a, chord b) {
    if (a.bounds.greatest == 0.0) return b;
    if (b.bounds.greatest == 0.0) return a;
    /* A bounded sum is capped at the end, since the cap would put a corner between the chord's ends. */
    int uncapped = norm == IMPEL_NORM_BOUNDED ? (int)IMPEL_NORM_SUM : norm;
    double rise = (a.bounds.greatest - a.bounds.least) + (b.bounds.greatest - b.bounds.least);
    double bow = 0.25 * rise * rise / aggregation_pole(norm, a.bounds, b.bounds);
    chord made = {joined_interval(norm, a.bounds, b.bounds), disjoin(uncapped, a.left, b.left),
                  disjoin(uncapped, a.right, b.right), adds(norm) ? a.stray + b.stray + bow : UNBOUNDED};
    return made;
}

bool impel_bound_span(const span *whole, meter *totals) {
    chord outline = {{0.0, 0.0}, 0.0, 0.0, 0.0};
    for (int i = 0; i < whole->count; i++)
        outline = joined_chord(whole->aggregation, outline, term_chord(whole->implication, &whole->terms[i]));
    double lower = lesser(outline.left, outline.right), higher = greater(outline.left, outline.right);
    height_bounds heights;
    heights.greatest = lesser(higher + outline.stray, outline.bounds.greatest);
    heights.reached = lesser(higher, heights.greatest);
    heights.least = clamp(lower - outline.stray, outline.bounds.least, heights.greatest);
    return impel_measure_bounds(totals, whole->x0, whole->x1, heights);
}
