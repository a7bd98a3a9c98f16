/* Which vector instructions this machine has. `__builtin_cpu_supports` would need a runtime library to fill it in. */
#include "core.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* The registers that the operating system saves for a thread. */
enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xE6 };

static bool has_all(uint32_t features, uint32_t wanted) { return (features & wanted) == wanted; }

int32_t impel_widest_vectors(void) {
    unsigned int eax = 0, ebx = 0, ecx = 0, edx = 0, saved = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_AVX)) return IMPEL_BASELINE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) return IMPEL_BASELINE;
    if (has_all(saved, SAVES_AVX512) && has_all(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL)) return IMPEL_AVX512;
    return has_all(saved, SAVES_AVX) && has_all(ebx, bit_AVX2) ? IMPEL_AVX2 : IMPEL_BASELINE;
}
#else
int32_t impel_widest_vectors(void) { return IMPEL_BASELINE; }
#endif
