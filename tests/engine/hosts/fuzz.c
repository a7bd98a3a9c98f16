/* For libFuzzer: whatever the bytes are, the engine refuses them or stays within its memory. */
#include <stdlib.h>

#include "case.h"

/* Time grows with the agents, and with the states that a search has memory for. */
enum { MOST_AGENTS = 64, MOST_BYTES = 1 << 20, MOST_BUFFERS = 4096 };

static void *buffers[MOST_BUFFERS];
static int buffer_count;

static void *allocate(uint64_t size) {
    return size > MOST_BYTES || buffer_count == MOST_BUFFERS ? NULL
                                                             : (buffers[buffer_count++] = malloc(size ? size : 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size >= sizeof(case_header) && ((const case_header *)bytes)->agents <= MOST_AGENTS)
        run_case(bytes, size, allocate);
    while (buffer_count > 0) free(buffers[--buffer_count]);
    return 0;
}
