/* A part of an output's range that is measured in one step if it can be, from a summary of each set in it. */
#ifndef IMPEL_SPAN_H
#define IMPEL_SPAN_H

#include "meter.h"
#include "norms.h"

/* The square root of 3/5: how far Gauss's outer points lie from the middle, as a share of half the width. */
#define GAUSS_POINT 0.7745966692414834

/* Every norm rises with its operands, so the least and greatest heights of the sets bound those of the outline. */
typedef struct interval {
    double least, greatest;
} interval;

/* A degree that fires on a set which is present in the span. */
typedef struct span_term {
    double degree;
    const impel_summary *set;
    interval bounds; /* of its own heights, which the search for an area fills in */
} span_term;

typedef struct span {
    span_term *terms;
    int count, implication, aggregation;
    double x0, x1;
    bool is_strict; /* its sets may be only half as steep as usual */
} span;

IMPEL_INLINE double imply(int norm, double degree, double membership) {
    return degree == 1.0 ? membership : conjoin(norm, degree, membership);
}

IMPEL_INLINE interval implied_interval(int norm, const span_term *one) {
    interval heights = {imply(norm, one->degree, one->set->least), imply(norm, one->degree, one->set->greatest)};
    return heights;
}

IMPEL_INLINE interval joined_interval(int norm, interval a, interval b) {
    interval heights = {disjoin(norm, a.least, b.least), disjoin(norm, a.greatest, b.greatest)};
    return heights;
}

/* Whether the implication may put a corner or a jump into a term of these heights. */
IMPEL_INLINE bool has_kink(int norm, const span_term *one, interval heights) {
    if (one->degree == 1.0) return false;
    if (clips(norm) && one->set->least < one->degree && one->degree < one->set->greatest) return true;
    return (cuts(norm) || norm == IMPEL_NORM_DRASTIC) && heights.least == 0.0;
}

/* How far the set's heights are, at least, from one at which the implication would divide by 0. */
IMPEL_INLINE double implication_pole(int norm, const span_term *one) {
    if (!bends(norm) || one->degree == 1.0) return UNBOUNDED;
    if (norm == IMPEL_NORM_EINSTEIN) return 2.0 + one->degree - one->set->greatest;
    return one->degree + one->set->least;
}

/* Likewise for an aggregation that adds. The probabilistic sum has no pole, but bends as if it had. */
IMPEL_INLINE double aggregation_pole(int norm, interval a, interval b) {
    if (norm == IMPEL_NORM_SUM || norm == IMPEL_NORM_BOUNDED) return UNBOUNDED;
    return norm == IMPEL_NORM_HAMACHER ? 1.0 - a.greatest * b.greatest : 1.0;
}

/* What the compiler would store for a set that is straight. */
IMPEL_INLINE impel_summary summary_of_line(double left, double right, const meter *totals) {
    impel_summary line = {0.0, lesser(left, right), greater(left, right), left, 0.5 * (left + right), right, 0.0};
    if (seeks_maximum(totals)) return line;
    line.first = line.middle - 0.5 * GAUSS_POINT * (right - left);
    line.last = line.middle + 0.5 * GAUSS_POINT * (right - left);
    return line;
}

/* In quadrature.c and bounds.c. */
bool impel_integrate_span(const span *whole, meter *totals);
bool impel_bound_span(const span *whole, meter *totals);

/* Gives false if the span must be measured in parts. */
IMPEL_INLINE bool measure_span(const span *whole, meter *totals) {
    return seeks_maximum(totals) ? impel_bound_span(whole, totals) : impel_integrate_span(whole, totals);
}

#endif
