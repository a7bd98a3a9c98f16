/* A case is one run of the engine, as `tests/engine/cases.py` records it. It needs no C library. */
#ifndef IMPEL_CASE_H
#define IMPEL_CASE_H

#include "../../../engine/core.h"

/* Then come the image, the events, the reports, the records and each column; and then the records and the results that
 * are expected. Each is its size in bytes, and those bytes padded to 8. */
typedef struct case_header {
    int32_t rows, combinations, agents, first_agent;
    uint32_t record_room, padding;
} case_header;

/* Each buffer is asked for by itself, so that a sanitizer knows its ends. Gives NULL for too much. */
typedef void *(*allocator)(uint64_t size);

typedef enum verdict { SAME_BITS, OTHER_BITS, NOT_RUN } verdict;

/* Whether the results are those that the case holds. It takes any bytes. */
verdict run_case(const uint8_t *bytes, uint64_t size, allocator allocate);

#endif
