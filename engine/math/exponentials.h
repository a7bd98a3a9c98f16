/* exp, log and pow, within a unit in the last place. The C library's differ between platforms in the last bit.
 * They take finite numbers, and have no branches, so that they vectorise. */
#ifndef IMPEL_EXPONENTIALS_H
#define IMPEL_EXPONENTIALS_H

#include "double_double.h"
#include "scalars.h"

#define LN2 0.6931471805599453
/* The same in two parts. The first has 32 bits, so that its product with an exponent is exact. */
#define LN2_HIGH 0.6931471803691238
#define LN2_LOW 1.9082149292705877e-10

/* Adding this rounds to a whole number and leaves it in the low bits, already biased as an exponent. */
#define EXPONENT_ROUNDER (1.5 * TWO_TO_52 + EXPONENT_BIAS)

/* Of a whole number from -1022 to 1023. -1023 gives 0. */
IMPEL_INLINE double two_to_whole(double whole) { return from_bits(bits_of(whole + EXPONENT_ROUNDER) << 52); }

IMPEL_INLINE double unbiased(uint64_t exponent) {
    return from_bits(exponent | bits_of(TWO_TO_52)) - (TWO_TO_52 + EXPONENT_BIAS);
}

IMPEL_INLINE double wide_exponential(wide x) {
    static const double from_square[] = {
        1.0 / 2,      1.0 / 6,       1.0 / 24,       1.0 / 120,       1.0 / 720,        1.0 / 5040,        1.0 / 40320,
        1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200,
    };
    /* Beyond these the result is 0 or infinite. */
    double high = clamp(x.high, -760.0, 720.0), low = high == x.high ? x.low : 0.0;
    double twos = nearest_whole(high * (1.0 / LN2));
    wide rest = exact_sum(high - twos * LN2_HIGH, low - twos * LN2_LOW), leading = ordered_sum(1.0, rest.high);
    double trailing = rest.high * rest.high * polynomial(rest.high, from_square, IMPEL_COUNT(from_square));
    double near_one = leading.high + (leading.low + (trailing + rest.low * leading.high));
    /* In two steps, since the whole power of two may itself be out of range. */
    double half = nearest_whole(0.5 * twos);
    return near_one * two_to_whole(half) * two_to_whole(twos - half);
}

/* Of a number above 0. With x = 2^k m, and m within a factor of root 2 of 1, log m = 2 atanh((m - 1) / (m + 1)). */
IMPEL_INLINE wide wide_logarithm(double x) {
    static const double from_fifth[] = {
        1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25,
    };
    bool is_subnormal = x < two_to(-1022);
    uint64_t bits = bits_of(is_subnormal ? x * TWO_TO_52 : x);
    uint64_t exponent = (bits + (bits_of(1.0) - bits_of(0.7071067811865476))) >> 52;
    double mantissa = from_bits(bits - (exponent << 52) + bits_of(1.0));
    double twos = unbiased(exponent) - (is_subnormal ? 52.0 : 0.0);
    wide ratio = wide_quotient(wide_of(mantissa - 1.0, 0.0), exact_sum(mantissa, 1.0));
    wide half = odd_series(ratio, WIDE_THIRD, from_fifth, IMPEL_COUNT(from_fifth));
    return wide_sum(wide_of(twos * LN2_HIGH, twos * LN2_LOW), wide_scaled(half, 2.0));
}

IMPEL_INLINE double exponential(double x) { return saturated(wide_exponential(wide_of(x, 0.0))); }

IMPEL_INLINE double logarithm(double x) {
    double value = wide_logarithm(x).high, otherwise = x == 0.0 ? -IMPEL_SATURATION : 0.0;
    return x > 0.0 ? value : otherwise;
}

IMPEL_INLINE double power(double base, double exponent) {
    /* Any greater exponent takes every base but 1 out of range too. */
    wide product = wide_product(wide_logarithm(absolute(base)), wide_of(clamp(exponent, -1e20, 1e20), 0.0));
    double of_zero = exponent == 0.0 ? 1.0 : exponent > 0.0 ? 0.0 : IMPEL_SATURATION;
    double size = saturated(wide_exponential(product));
    double signed_size = nearest_whole(0.5 * exponent) == 0.5 * exponent ? size : -size;
    double of_negative = nearest_whole(exponent) == exponent ? signed_size : 0.0;
    return base > 0.0 ? size : base < 0.0 ? of_negative : of_zero;
}

#endif
