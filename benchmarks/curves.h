// What the brain in C is made of. With INLINE_SERIES it calls no library, so that its values stay in registers.
#include <math.h>
#include <stdint.h>

static inline double unit(double y) { return fmin(fmax(y, 0), 1); }
static inline double odds(double x) { return fmax(x, 1e-30) / fmax(1 - x, 1e-30); }

#ifdef INLINE_SERIES
#define SERIES static inline __attribute__((always_inline)) double
typedef union { double value; int64_t bits; } Number;
static const double FACTORIALS[] = {
    1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, [12] = 479001600, [14] = 87178291200, [16] = 20922789888000};

// Each is good to about 1e-12, for the arguments that this brain has.
SERIES exponential(double x) {
    const double twos = rint(x * M_LOG2E), r = x - twos * M_LN2;
    double sum = 1 / FACTORIALS[10];
#pragma GCC unroll 10
    for (int k = 9; k >= 0; k--) sum = sum * r + 1 / FACTORIALS[k];
    return sum * (Number){.bits = (int64_t)((int)twos + 1023) << 52}.value;
}

SERIES logarithm(double x) {
    const int64_t bits = (Number){x}.bits, twos = (bits - (Number){M_SQRT1_2}.bits) >> 52;
    const double rest = (Number){.bits = bits - twos * (1LL << 52)}.value, s = (rest - 1) / (rest + 1);
    double sum = 0;
#pragma GCC unroll 8
    for (int k = 15; k > 0; k -= 2) sum = sum * (s * s) + 2.0 / k;
    return sum * s + (int)twos * M_LN2;
}

SERIES wave(double turns) {
    const double phase = turns - rint(turns), x = 2 * M_PI * (fabs(phase) - 0.25);
    double sum = 1 / FACTORIALS[16];
#pragma GCC unroll 8
    for (int k = 14; k >= 0; k -= 2) sum = sum * -(x * x) + 1 / FACTORIALS[k];
    return copysign(sum, phase);
}
#else
#define exponential exp
#define logarithm log
#define wave(turns) sin(2 * M_PI * (turns))
#endif
