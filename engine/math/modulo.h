/* The exact remainder of a division, without the C library's fmod. */
#ifndef IMPEL_MODULO_H
#define IMPEL_MODULO_H

#include "scalars.h"

/* A number's size is its mantissa times 2^(exponent - 1075). */
static inline int stored_exponent(double size) { return (int)more((int64_t)(bits_of(size) >> 52), 1); }

static inline uint64_t mantissa_of(double size) {
    return bits_of(size) - ((uint64_t)(stored_exponent(size) - 1) << 52);
}

/* Long division of the mantissas, as many bits at a time as there is room for. */
static inline double remainder_of(double dividend, double divisor) {
    if (dividend < divisor) return dividend;
    uint64_t rest = mantissa_of(dividend) % mantissa_of(divisor);
    for (int places = stored_exponent(dividend) - stored_exponent(divisor); places > 0; places -= 11) {
        rest = (rest << fewer(places, 11)) % mantissa_of(divisor);
    }
    return (double)(int64_t)rest / TWO_TO_52 * two_to(stored_exponent(divisor) - EXPONENT_BIAS);
}

/* It has the sign of b, and is 0 if b is. */
static inline double modulo(double a, double b) {
    if (b == 0.0) return 0.0;
    double rest = with_sign_of(remainder_of(absolute(a), absolute(b)), a);
    return rest != 0.0 && (a < 0.0) != (b < 0.0) ? rest + b : rest;
}

#endif
