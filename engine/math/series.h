/* The curves that need exp, log or sine, to about 1e-15, which takes a fraction of the time of the last digit.
 *
 * Each takes two passes over the rows, the first to reduce the argument. The processor overlaps more rows of two short
 * loops than of one long one, which nearly halves the time. */
#ifndef IMPEL_SERIES_H
#define IMPEL_SERIES_H

#include "exponentials.h"

#define ROOT_OF_LN2 0.8325546111576977
/* Beyond 2 to this power doubles overflow, or turn subnormal and slow. */
#define FURTHEST_POWER 1020.0

/* Gives 2^whole, and leaves the power that remains, which is within a half of 0. */
IMPEL_INLINE double split_power(double exponent, double *rest) {
    double shifted = exponent + EXPONENT_ROUNDER;
    *rest = exponent - (shifted - EXPONENT_ROUNDER);
    return from_bits(bits_of(shifted) << 52);
}

typedef struct fraction {
    double above, below;
} fraction;

/* The [5/5] Padé approximant of 2^x. A caller who divides anyway does so once. */
IMPEL_INLINE fraction small_power_of_two(double x) {
    const double squared = LN2 * LN2;
    double z = x * x;
    double even = (squared * squared / 1008 * z + squared / 9) * z + 1.0;
    double odd = ((squared * squared * LN2 / 30240 * z + squared * LN2 / 72) * z + LN2 / 2) * x;
    fraction result = {even + odd, even - odd};
    return result;
}

/* Of ten coefficients, in x squared. As a tree, whose branches the processor works on side by side. */
IMPEL_INLINE double even_polynomial(const double *c, double x) {
    double z = x * x, z2 = z * z, z4 = z2 * z2;
    double low = (c[3] * z + c[2]) * z2 + (c[1] * z + c[0]);
    double middle = (c[7] * z + c[6]) * z2 + (c[5] * z + c[4]);
    return ((c[9] * z + c[8]) * z4 + middle) * z4 + low;
}

IMPEL_INLINE void logistic(int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT x,
                           double *IMPEL_RESTRICT spare, double centre, double slope) {
    double rate = slope / LN2;
    for (int i = 0; i < rows; i++) {
        spare[i] = split_power(clamp(rate * (centre - x[i]), -FURTHEST_POWER, FURTHEST_POWER), &out[i]);
    }
    for (int i = 0; i < rows; i++) {
        fraction rest = small_power_of_two(out[i]);
        out[i] = rest.below / (spare[i] * rest.above + rest.below);
    }
}

IMPEL_INLINE void gaussian(int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT x,
                           double *IMPEL_RESTRICT spare, double centre, double scale, double sign) {
    /* 2^-1023 has the bits of 0, so the far tail is exactly that. */
    double rate = scale / ROOT_OF_LN2, furthest = sign < 0.0 ? 1023.0 : FURTHEST_POWER;
    for (int i = 0; i < rows; i++) {
        double z = rate * (x[i] - centre);
        spare[i] = split_power(with_sign_of(lesser(z * z, furthest), sign), &out[i]);
    }
    for (int i = 0; i < rows; i++) {
        fraction rest = small_power_of_two(out[i]);
        out[i] = spare[i] * (rest.above / rest.below);
    }
}

IMPEL_INLINE void log_odds(int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT x,
                           double *IMPEL_RESTRICT spare) {
    /* 2 atanh(s) / s */
    static const double taylor[] = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                    2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    for (int i = 0; i < rows; i++) {
        double yes = clamp(x[i], 1e-307, 1.0), no = greater(1.0 - x[i], 1e-307);
        /* The difference of the bits is nearly the logarithm, and gives the power of two to take out. */
        uint64_t exponent = (bits_of(yes) - bits_of(no) + (UINT64_C(2047) << 51)) >> 52;
        double scaled = from_bits(bits_of(yes) - ((exponent - EXPONENT_BIAS) << 52));
        double unless_low = x[i] >= 1.0 ? IMPEL_SATURATION : unbiased(exponent) * LN2;
        spare[i] = x[i] <= 0.0 ? -IMPEL_SATURATION : unless_low;
        out[i] = (scaled - no) / (scaled + no);
    }
    for (int i = 0; i < rows; i++) out[i] = even_polynomial(taylor, out[i]) * out[i] + spare[i];
}

/* Exact at each quarter turn, so that a trough scores 0. */
IMPEL_INLINE void wave(int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT x,
                       double *IMPEL_RESTRICT spare, double shift) {
    /* (cos(2 pi v) - 1) / v^2 */
    static const double taylor[] = {
        -19.739208802178716, 64.93939402266828,   -85.45681720669371, 60.24464137187664,    -26.426256783374388,
        7.903536371318465,   -1.7143907110886711, 0.282005968455791,  -0.03638284114254564, 0.0037798342006800365,
    };
    for (int i = 0; i < rows; i++) {
        double turns = x[i] - shift, phase = turns - nearest_whole(turns), from_peak = absolute(phase) - 0.25;
        out[i] = from_peak;
        spare[i] = absolute(from_peak) < 0.25 ? with_sign_of(1.0, phase) : 0.0;
    }
    for (int i = 0; i < rows; i++) out[i] = spare[i] * (even_polynomial(taylor, out[i]) * (out[i] * out[i]) + 1.0);
}

#endif
