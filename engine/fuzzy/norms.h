/* The fuzzy `and` of each norm, and the `or` that is its dual. */
#ifndef IMPEL_NORMS_H
#define IMPEL_NORMS_H

#include "../math/scalars.h"

IMPEL_INLINE double conjoin(int norm, double a, double b) {
    double high = greater(a, b), low = lesser(a, b);
    switch (norm) {
    case IMPEL_NORM_PRODUCT: return a * b;
    case IMPEL_NORM_BOUNDED: return greater(low - (1.0 - high), 0.0);
    case IMPEL_NORM_DRASTIC: return high >= 1.0 ? low : 0.0;
    case IMPEL_NORM_EINSTEIN: return a * b / (1.0 + (1.0 - a) * (1.0 - b));
    case IMPEL_NORM_HAMACHER: return clamp(a * b / (high + low * (1.0 - high)), 0.0, 1.0);
    case IMPEL_NORM_NILPOTENT: return a + b <= 1.0 ? 0.0 : low;
    default: return low;
    }
}

/* Written around the greater operand, so that 0 changes nothing and 1 gives exactly 1. */
IMPEL_INLINE double disjoin(int norm, double a, double b) {
    double high = greater(a, b), low = lesser(a, b);
    switch (norm) {
    case IMPEL_NORM_SUM: return a + b;
    case IMPEL_NORM_PRODUCT: return high + low * (1.0 - high);
    case IMPEL_NORM_BOUNDED: return lesser(a + b, 1.0);
    case IMPEL_NORM_DRASTIC: return low <= 0.0 ? high : 1.0;
    case IMPEL_NORM_EINSTEIN: return lesser((a + b) / (1.0 + a * b), 1.0);
    case IMPEL_NORM_HAMACHER:
        return high < 1.0 ? lesser(high + low * (1.0 - high) * (1.0 - high) / (1.0 - a * b), 1.0) : high;
    case IMPEL_NORM_NILPOTENT: return a + b >= 1.0 ? 1.0 : high;
    default: return high;
    }
}

#endif
