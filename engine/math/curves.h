/* Drawn curves, at one point. Each holds its end values. */
#ifndef IMPEL_CURVES_H
#define IMPEL_CURVES_H

#include "scalars.h"

/* Binary search of ascending numbers, `stride` bytes apart. Gives 0 if all are above x. */
IMPEL_INLINE int last_at_or_below(const double *first, size_t stride, int count, double x) {
    int found = 0;
    while (count > 1) {
        int half = count >> 1;
        found = *(const double *)((const char *)first + (size_t)(found + half) * stride) <= x ? found + half : found;
        count -= half;
    }
    return found;
}

/* At a repeated x, the later y counts. */
IMPEL_INLINE double polyline(const double *xs, const double *ys, int count, double x) {
    int at = last_at_or_below(xs, sizeof *xs, count, x);
    if (at == count - 1 || x < xs[at]) return ys[at];
    return between(ys[at], ys[at + 1], (x - xs[at]) / (xs[at + 1] - xs[at]));
}

double impel_bezier(const impel_key *keys, int count, double x);

#endif
