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

/* As an implication, it levels a set off at the rule's degree. */
IMPEL_INLINE bool clips(int norm) { return norm == IMPEL_NORM_MINIMUM || norm == IMPEL_NORM_NILPOTENT; }

/* As an implication, it leaves nothing of a set below 1 less the rule's degree. */
IMPEL_INLINE bool cuts(int norm) { return norm == IMPEL_NORM_BOUNDED || norm == IMPEL_NORM_NILPOTENT; }

/* As an implication, it makes a curve of a straight set. */
IMPEL_INLINE bool bends(int norm) { return norm == IMPEL_NORM_EINSTEIN || norm == IMPEL_NORM_HAMACHER; }

/* As an aggregation, it rises steadily with both operands. The others take the greater one, or jump to 1. */
IMPEL_INLINE bool adds(int norm) {
    return norm != IMPEL_NORM_MINIMUM && norm != IMPEL_NORM_DRASTIC && norm != IMPEL_NORM_NILPOTENT;
}

#endif
