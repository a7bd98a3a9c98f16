/* Checks an image whole, so that the rest of the engine can trust every index in it. */
#ifndef IMPEL_SOUNDNESS_H
#define IMPEL_SOUNDNESS_H

#include "../math/scalars.h"
#include "../routine.h"

/* Whether a span's items are aligned, and lie before the end of the image. */
IMPEL_INLINE bool span_fits(const impel_span *span, const char *end, size_t size) {
    return span->offset >= 0 && span->count >= 0 && ((uintptr_t)span + (uintptr_t)span->offset) % sizeof(double) == 0 &&
           (uint64_t)span->offset + (uint64_t)span->count * size <= (uint64_t)(end - (const char *)span);
}

#define FITS(type, span, end) span_fits(&(span), end, sizeof(type))

IMPEL_INLINE bool is_input_of(const impel_routine *routine, int64_t input, int32_t domain) {
    return is_within(input, 0, input_count(routine)) && input_domain(routine, (int32_t)input) == domain;
}

IMPEL_INLINE bool is_agent_input(const impel_routine *routine, int64_t input) {
    return is_input_of(routine, input, IMPEL_AGENT);
}

IMPEL_INLINE bool is_agent_input_or_none(const impel_routine *routine, int32_t input) {
    return input == -1 || is_agent_input(routine, input);
}

/* Whether it is a domain whose rows belong to agents, and fit in a register. */
IMPEL_INLINE bool is_in_registers(const impel_routine *routine, double domain) {
    return is_whole_within(domain, IMPEL_AGENT, domain_count(routine)) &&
           storage_of(routine, (int32_t)domain) >= IMPEL_STORAGE_REGISTERS;
}

/* Of a span of integers that fits. */
IMPEL_INLINE bool are_within(const impel_span *span, int64_t first, int64_t end) {
    for (int32_t at = 0; at < span->count; at++) {
        if (!is_within(ITEMS(int32_t, *span)[at], first, end)) return false;
    }
    return true;
}

/* Once all else in the routine is known to be sound. A handler's target memories are those of its brain. */
bool impel_has_sound_code(const impel_routine *routine, int32_t memory_count);

/* Once each line is known to have its registers and its count of numbers. */
bool impel_has_sound_loops(const impel_routine *routine);

#endif
