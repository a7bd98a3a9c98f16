/* For libFuzzer: whatever the bytes are, the engine refuses them or stays within its memory. */
#include <stdlib.h>
#include <string.h>

#include "asset_user.h"

/* Time grows with the agents, and with the states that a search has memory for. */
enum { MOST_AGENTS = 64, MOST_BYTES = 1 << 20, MOST_BUFFERS = 4096 };

static void *buffers[MOST_BUFFERS];
static int buffer_count;

static void *allocate(uint64_t size) {
    return size > MOST_BYTES || buffer_count == MOST_BUFFERS ? NULL
                                                             : (buffers[buffer_count++] = malloc(size ? size : 1));
}

/* Its checksum is made right, or no change would get past that. */
static void try_as_asset(const uint8_t *bytes, size_t size) {
    static const uint8_t magic[] = IMPEL_ASSET_MAGIC;
    static volatile double sum;
    uint8_t *file = (uint8_t *)allocate(size);
    if (!file) return;
    memcpy(file, bytes, size);
    if (size >= sizeof magic + sizeof(impel_file_header) && memcmp(file, magic, sizeof magic) == 0) {
        ((impel_file_header *)(void *)(file + sizeof magic))->checksum = impel_asset_checksum(file, size);
    }
    if (impel_check_asset(file, size) == IMPEL_ASSET_CHECK_SOUND) sum = sum + use_asset(impel_asset_in(file), allocate);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_as_asset(bytes, size);
    if (size >= sizeof(case_header) && ((const case_header *)bytes)->agents <= MOST_AGENTS)
        run_case(bytes, size, allocate);
    while (buffer_count > 0) free(buffers[--buffer_count]);
    return 0;
}
