/* Numbers held as the sum of two doubles, so that a function of several steps is rounded only once. */
#ifndef IMPEL_DOUBLE_DOUBLE_H
#define IMPEL_DOUBLE_DOUBLE_H

#include "../platform.h"

/* As the functions here give it, `high` is the sum rounded, and `low` is what that left out. */
typedef struct wide {
    double high, low;
} wide;

IMPEL_INLINE wide wide_of(double high, double low) {
    wide made = {high, low};
    return made;
}

/* `large` must be 0, or the larger in size. */
IMPEL_INLINE wide ordered_sum(double large, double small) {
    double sum = large + small;
    return wide_of(sum, small - (sum - large));
}

IMPEL_INLINE wide exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return wide_of(sum, (a - (sum - from_b)) + (b - from_b));
}

/* Into two halves of 26 bits, whose products are exact. It overflows above 1e300. */
IMPEL_INLINE wide halved(double x) {
    double spread = x * 134217729.0, high = spread - (spread - x);
    return wide_of(high, x - high);
}

IMPEL_INLINE wide exact_product(double a, double b) {
    wide x = halved(a), y = halved(b);
    double product = a * b;
    return wide_of(product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low);
}

/* Exact for a power of two. */
IMPEL_INLINE wide wide_scaled(wide a, double factor) { return wide_of(a.high * factor, a.low * factor); }

IMPEL_INLINE wide wide_sum(wide a, wide b) {
    wide sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

IMPEL_INLINE wide wide_product(wide a, wide b) {
    wide product = exact_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

IMPEL_INLINE wide wide_quotient(wide a, wide b) {
    double first = a.high / b.high;
    wide back = exact_product(first, b.high);
    return ordered_sum(first, (((a.high - back.high) - back.low) + (a.low - first * b.low)) / b.high);
}

/* The coefficients run from that of x^0 upwards. */
IMPEL_INLINE double polynomial(double x, const double *coefficients, int count) {
    double value = coefficients[count - 1];
    for (int power = count - 2; power >= 0; power--) value = value * x + coefficients[power];
    return value;
}

/* x + cubic x^3 + higher[0] x^5 + higher[1] x^7 + ... The higher terms are too small for their rounding to show. */
IMPEL_INLINE wide odd_series(wide x, wide cubic, const double *higher, int count) {
    wide square = wide_product(x, x);
    wide factor = ordered_sum(cubic.high, cubic.low + square.high * polynomial(square.high, higher, count));
    return wide_sum(x, wide_product(wide_product(square, x), factor));
}

#define WIDE_THIRD (wide_of(1.0 / 3, 1.850371707708594e-17))

#endif
