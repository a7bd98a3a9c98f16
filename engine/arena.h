/* Cuts the caller's memory into buffers. With no memory it only measures, so one function gives a size and a layout. */
#ifndef IMPEL_ARENA_H
#define IMPEL_ARENA_H

#include "platform.h"

/* AddressSanitizer sees one allocation, so it is told of a gap after each buffer. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_HAS_GAPS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__)
#define ARENA_HAS_GAPS
#endif

#if defined(ARENA_HAS_GAPS)
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 1024 };
#else
enum { ARENA_GAP = 0 };
#endif

enum { CACHE_LINE = 64 };

typedef struct arena {
    char *memory;
    uint64_t used;
} arena;

static inline arena arena_in(void *memory) {
    /* A measure allows for the worst alignment. */
    arena made = {(char *)memory, memory ? (0 - (uintptr_t)memory) % CACHE_LINE : (uint64_t)CACHE_LINE};
    return made;
}

/* Each buffer starts on a cache line. Gives NULL while measuring. */
static inline void *arena_take(arena *from, uint64_t bytes) {
    char *buffer = from->memory ? from->memory + from->used : NULL;
    from->used += (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE + ARENA_GAP;
    /* A size that no machine has must not wrap round to one that it does. */
    if (from->used > UINT64_C(1) << 62) from->used = UINT64_C(1) << 62;
#if defined(ARENA_HAS_GAPS)
    if (buffer) {
        ASAN_UNPOISON_MEMORY_REGION(buffer, bytes);
        ASAN_POISON_MEMORY_REGION(buffer + bytes, ARENA_GAP);
    }
#endif
    return buffer;
}

static inline void *arena_take_cleared(arena *from, uint64_t bytes) {
    void *buffer = arena_take(from, bytes);
    return buffer ? __builtin_memset(buffer, 0, (size_t)bytes) : NULL;
}

#define TAKE(from, type, count) ((type *)arena_take(from, (uint64_t)(count) * sizeof(type)))
#define TAKE_CLEARED(from, type, count) ((type *)arena_take_cleared(from, (uint64_t)(count) * sizeof(type)))

#endif
