/* Arithmetic on one number, as the format defines it. Adding 0 to a number turns -0 into 0. */
#ifndef IMPEL_SCALARS_H
#define IMPEL_SCALARS_H

#include "../ir.h"
#include "../platform.h"

/* From here up, every double is a whole number. */
#define TWO_TO_52 4503599627370496.0
#define UNBOUNDED (from_bits(UINT64_C(0x7FF) << 52))

enum { EXPONENT_BIAS = 1023 };

/* For an exponent from -1022 to 1023. */
IMPEL_INLINE double two_to(int exponent) { return from_bits((uint64_t)(exponent + EXPONENT_BIAS) << 52); }

IMPEL_INLINE bool is_nan(double x) { return x != x; }
IMPEL_INLINE double lesser(double a, double b) { return a < b ? a : b; }
IMPEL_INLINE double greater(double a, double b) { return a > b ? a : b; }
IMPEL_INLINE int64_t fewer(int64_t a, int64_t b) { return a < b ? a : b; }
IMPEL_INLINE int64_t more(int64_t a, int64_t b) { return a > b ? a : b; }

/* NaN gives `lowest`. */
IMPEL_INLINE double clamp(double x, double lowest, double highest) { return lesser(greater(x, lowest), highest); }

/* Of a result that cannot be NaN. */
IMPEL_INLINE double saturated(double x) { return clamp(x, -IMPEL_SATURATION, IMPEL_SATURATION); }

IMPEL_INLINE double defined(double x) { return is_nan(x) ? 0.0 : saturated(x); }

/* a / 0 has the sign of a. */
IMPEL_INLINE double quotient(double a, double b) { return defined(a / (b + 0.0)); }

IMPEL_INLINE double rescale(double x, double zero_at, double width) { return clamp((x - zero_at) / width, 0.0, 1.0); }

/* Exact at both ends, and everywhere when they are equal. */
IMPEL_INLINE double between(double start, double end, double share) {
    return share >= 1.0 ? end : start + share * (end - start);
}

/* A power of two that keeps squares of this size from overflowing or vanishing. Scaling by it changes no digit. */
IMPEL_INLINE double safe_scale(double size) {
    double for_small = size < 1e-150 ? two_to(600) : 1.0;
    return size > 1e150 ? two_to(-600) : for_small;
}

IMPEL_INLINE double length_of(double x, double y, double z) {
    double scale = safe_scale(greater(greater(absolute(x), absolute(y)), absolute(z)));
    /* Its exponent negated, since a division would take as long as the root. */
    double inverse = from_bits(2 * bits_of(1.0) - bits_of(scale));
    x *= scale;
    y *= scale;
    z *= scale;
    return square_root(x * x + y * y + z * z) * inverse;
}

/* A tie goes to the even one. */
IMPEL_INLINE double nearest_whole(double x) {
    double shift = with_sign_of(TWO_TO_52, x);
    return absolute(x) < TWO_TO_52 ? (x + shift) - shift : x;
}

IMPEL_INLINE double floor_of(double x) {
    double whole = nearest_whole(x);
    return whole > x ? whole - 1.0 : whole;
}

IMPEL_INLINE double ceiling_of(double x) { return -floor_of(-x); }

IMPEL_INLINE double round_half_away(double x) {
    double whole = floor_of(absolute(x));
    return with_sign_of(absolute(x) - whole >= 0.5 ? whole + 1.0 : whole, x);
}

/* Towards 0. C leaves the conversion of a number that does not fit undefined. */
IMPEL_INLINE int32_t to_integer(double x) { return (int32_t)clamp(x, -2e9, 2e9); }

IMPEL_INLINE bool is_within(int64_t number, int64_t first, int64_t end) { return number >= first && number < end; }

/* Of an index that is kept among a line's numbers. */
IMPEL_INLINE bool is_whole_within(double number, int64_t first, int64_t end) {
    return number == to_integer(number) && is_within(to_integer(number), first, end);
}

/* Adding 2^52 leaves a whole number below it in the low bits. They are counted in pairs, then fours, and so on. */
IMPEL_INLINE double common_bits(double a, double b) {
    uint64_t bits = bits_of(a + TWO_TO_52) & bits_of(b + TWO_TO_52) & ((UINT64_C(1) << 52) - 1);
    bits -= (bits >> 1) & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + ((bits >> 2) & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int32_t)((bits * UINT64_C(0x0101010101010101)) >> 56);
}

IMPEL_INLINE uint64_t split_mix(uint64_t state) {
    uint64_t z = state + UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

/* A whole number below 2^53. */
IMPEL_INLINE double key_from(uint64_t hash) { return (double)(int64_t)(hash >> 11); }

IMPEL_INLINE double hash_pair(double a, double b) {
    return key_from(split_mix(split_mix(bits_of(a + 0.0)) ^ bits_of(b + 0.0)));
}

#endif
