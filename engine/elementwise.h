/* The instructions that work row by row. `ir/program.py` says what each one's operands and numbers are. */
#ifndef IMPEL_ELEMENTWISE_H
#define IMPEL_ELEMENTWISE_H

#include "fuzzy/norms.h"
#include "math/curves.h"
#include "math/exponentials.h"
#include "math/modulo.h"
#include "math/scalars.h"
#include "math/trigonometry.h"

/* Both are loaded before the choice, which lets the compiler blend them where it would otherwise branch. */
IMPEL_INLINE double either(bool condition, double then, double otherwise) { return condition ? then : otherwise; }

/* k holds the slope, the shift and the flip. */
IMPEL_INLINE double unit_response(double x, const double *k) { return absolute(k[2] - (k[0] * x + k[1])); }

/* On each side of the top the other edge gives 1, so one division serves. */
IMPEL_INLINE double plateau(double x, const double *corners) {
    bool is_rising = x < corners[1];
    double width = either(is_rising, corners[1] - corners[0], corners[2] - corners[3]);
    return rescale(x, either(is_rising, corners[0], corners[3]), width);
}

#define EACH_ROW(op, value)                              \
    case IMPEL_OP_##op:                                  \
        for (int i = 0; i < rows; i++) out[i] = (value); \
        break

/* A line's target is never one of its operands. `k` are its numbers, of which there are `count`. */
IMPEL_INLINE void run_elementwise(uint32_t op, int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT a,
                                  const double *IMPEL_RESTRICT b, const double *IMPEL_RESTRICT c,
                                  const double *IMPEL_RESTRICT k, int count) {
    switch (op) {
        EACH_ROW(CONSTANT, k[0]);
        EACH_ROW(ADD, saturated(a[i] + b[i]));
        EACH_ROW(SUBTRACT, saturated(a[i] - b[i]));
        EACH_ROW(MULTIPLY, saturated(a[i] * b[i]));
        EACH_ROW(DIVIDE, quotient(a[i], b[i]));
        EACH_ROW(MODULO, saturated(modulo(a[i], b[i])));
        EACH_ROW(POWER, power(a[i], b[i]));
        EACH_ROW(MINIMUM, lesser(a[i], b[i]));
        EACH_ROW(MAXIMUM, greater(a[i], b[i]));
        EACH_ROW(ATAN2, impel_angle_of(a[i], b[i]));
        EACH_ROW(LESS, a[i] < b[i] ? 1.0 : 0.0);
        EACH_ROW(LESS_OR_EQUAL, a[i] <= b[i] ? 1.0 : 0.0);
        EACH_ROW(EQUAL, a[i] == b[i] ? 1.0 : 0.0);
        EACH_ROW(HASH, hash_pair(a[i], b[i]));
        EACH_ROW(COMMON_BITS, common_bits(a[i], b[i]));
        EACH_ROW(ABS, absolute(a[i]));
        EACH_ROW(SQRT, square_root(greater(a[i], 0.0)));
        EACH_ROW(EXP, exponential(a[i]));
        EACH_ROW(LOG, logarithm(a[i]));
        EACH_ROW(SIN, impel_sine(a[i]));
        EACH_ROW(COS, impel_cosine(a[i]));
        EACH_ROW(TAN, impel_tangent(a[i]));
        EACH_ROW(FLOOR, saturated(floor_of(a[i])));
        EACH_ROW(CEIL, saturated(ceiling_of(a[i])));
        EACH_ROW(ROUND, saturated(round_half_away(a[i])));
        EACH_ROW(WHERE, either(a[i] >= 0.5, b[i], c[i]));
        EACH_ROW(LENGTH, saturated(length_of(a[i], b[i], c[i])));
        EACH_ROW(CONJOIN, defined(conjoin((int)k[0], a[i], b[i])));
        EACH_ROW(DISJOIN, defined(disjoin((int)k[0], a[i], b[i])));

        EACH_ROW(RESCALE, rescale(a[i], k[0], k[1] - k[0]));
        EACH_ROW(LINE, clamp(k[1] * (a[i] - k[0]) + k[2], k[3], k[4]));
        EACH_ROW(POLYLINE, polyline(k, k + count / 2, count / 2, a[i]));
        EACH_ROW(PICK, a[i] >= 0.0 && a[i] < count ? k[(int)a[i]] : 0.0);
        EACH_ROW(BEZIER, defined(impel_bezier((const impel_key *)k, count / IMPEL_KEY_WIDTH, a[i])));

        EACH_ROW(RESPONSE, absolute(k[2] - clamp(k[0] * a[i] + k[1], 0.0, 1.0)) * b[i]);
        EACH_ROW(UNIT_RESPONSE, unit_response(a[i], k) * b[i]);
        EACH_ROW(ROOT_RESPONSE, unit_response(square_root(a[i]), k) * b[i]);
        EACH_ROW(PRODUCT_RESPONSE, unit_response(a[i] * c[i], k) * b[i]);
        EACH_ROW(STEP_RESPONSE, either(a[i] >= k[3], unit_response(1.0, k), absolute(k[2] - k[1])) * b[i]);
        EACH_ROW(MARK_IF_LESS, either(a[i] < b[i], k[0], c[i]));
        EACH_ROW(ADD_SCALED, saturated(saturated(a[i] * k[0]) + b[i]));
        EACH_ROW(ADD_BOTH_SCALED, a[i] * k[0] + b[i] * k[1]);
        EACH_ROW(ADD_THREE, a[i] + b[i] + c[i]);
        EACH_ROW(PLATEAU, plateau(a[i], k));
        EACH_ROW(AVERAGE, either(b[i] > 0.0, clamp(saturated(a[i] / b[i]) + 0.0, k[0], k[1]), c[i]));
    default: break;
    }
}

#undef EACH_ROW

#endif
