/* The same for a module that imports nothing. `verdicts.mjs` calls it. */
#include "case.h"

enum { MEMORY_BYTES = 1 << 28, CASE_BYTES = 1 << 24 };

/* The case, and then its buffers. */
static uint64_t memory[MEMORY_BYTES / 8];
static uint64_t used;

static void *allocate(uint64_t size) {
    uint64_t first = used;
    used += (size + 7) / 8;
    return used <= IMPEL_COUNT(memory) ? &memory[first] : NULL;
}

IMPEL_API void *case_address(void) { return memory; }

IMPEL_API verdict verdict_on_case(uint32_t size) {
    used = CASE_BYTES / 8;
    return run_case((const uint8_t *)memory, size, allocate);
}
