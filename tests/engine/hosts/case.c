#include "case.h"

typedef struct reader {
    const uint8_t *next;
    uint64_t left;
    allocator allocate;
} reader;

static void *take(reader *from, uint64_t size) {
    uint64_t padded = (size + 7) / 8 * 8;
    void *copy = padded <= from->left ? from->allocate(size) : NULL;
    if (!copy) return NULL;
    __builtin_memcpy(copy, from->next, (size_t)size);
    from->next += padded;
    from->left -= padded;
    return copy;
}

static bool take_column(reader *from, impel_column *column) {
    const uint64_t *length = (const uint64_t *)take(from, sizeof *length);
    if (!length || *length > from->left) return false;
    column->values = take(from, *length * sizeof(double));
    column->length = (int64_t)*length;
    column->step = 1;
    return column->values != NULL;
}

verdict run_case(const uint8_t *bytes, uint64_t size, allocator allocate) {
    reader from = {bytes, size, allocate};
    const case_header *header = (const case_header *)take(&from, sizeof *header);
    const impel_routine *routine = header ? (const impel_routine *)take(&from, header->image_size) : NULL;
    if (!routine || header->rows > INT32_MAX || !impel_is_sound(routine, header->image_size)) return NOT_RUN;

    int32_t count = routine->input_count + routine->result_count, rows = (int32_t)header->rows;
    /* The inputs, the results as they are before the run, and the results that are expected. */
    impel_column *columns =
        (impel_column *)allocate(((uint64_t)count + (uint64_t)routine->result_count) * sizeof *columns);
    void *memory = allocate(impel_frame_size(routine, rows));
    if (!columns || !memory) return NOT_RUN;
    for (int32_t column = 0; column < count + routine->result_count; column++) {
        if (!take_column(&from, &columns[column])) return NOT_RUN;
    }
    impel_job job = {impel_frame_init(memory, routine, rows, impel_widest_vectors()), columns, NULL, header->agents};
    if (!impel_run(&job)) return NOT_RUN;

    for (int32_t column = routine->input_count; column < count; column++) {
        const impel_column *result = &columns[column], *expected = result + routine->result_count;
        for (int64_t row = 0; row < result->length && row < expected->length; row++) {
            if (((const uint64_t *)result->values)[row] != ((const uint64_t *)expected->values)[row]) return OTHER_BITS;
        }
    }
    return SAME_BITS;
}
