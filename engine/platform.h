/* What C99 leaves to the compiler. Nothing here may change a result. */
#ifndef IMPEL_PLATFORM_H
#define IMPEL_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Fused or reordered arithmetic would give other bits on other processors. GCC needs -ffp-contract=off. */
#if defined(__FAST_MATH__)
#error "Impel's results are exact only without -ffast-math."
#elif defined(__clang__)
#pragma clang fp contract(off)
#endif

#if defined(_WIN32)
#define IMPEL_API __declspec(dllexport)
#else
#define IMPEL_API __attribute__((visibility("default")))
#endif

/* A loop is vectorised only if it can see through all that it calls. */
#define IMPEL_INLINE static inline __attribute__((always_inline))
#define IMPEL_RESTRICT __restrict

/* Before a loop over a short run of rows, which would otherwise leave up to four vectors' worth to a plain loop. */
#if defined(__clang__)
#define ONE_VECTOR_AT_A_TIME _Pragma("clang loop interleave_count(1)")
#define FOUR_AT_A_TIME _Pragma("clang loop unroll_count(4)")
#else
#define ONE_VECTOR_AT_A_TIME
#define FOUR_AT_A_TIME
#endif

#define IMPEL_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

IMPEL_INLINE uint64_t bits_of(double x) {
    uint64_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

IMPEL_INLINE double from_bits(uint64_t bits) {
    double x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* IEEE 754 fixes every bit of these, and each is an instruction or two. */
IMPEL_INLINE double absolute(double x) { return __builtin_fabs(x); }
IMPEL_INLINE double square_root(double x) { return __builtin_sqrt(x); }
IMPEL_INLINE double with_sign_of(double x, double sign) { return __builtin_copysign(x, sign); }

/* Asks for a cache line to be read into L2. It is only a hint, so any address is safe. */
IMPEL_INLINE void prefetch(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/* Adds in one step that no other thread can split, and gives what the counter held. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
IMPEL_INLINE int64_t fetch_and_add(int64_t *counter, int64_t amount) {
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

#endif
