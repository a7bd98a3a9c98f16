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

/* It has no items if the case ends early. */
static impel_list take_list(reader *from, uint64_t item_size) {
    const uint64_t *size = (const uint64_t *)take(from, sizeof *size);
    impel_list list = {size && *size <= from->left ? take(from, *size) : NULL, 0};
    if (list.items) list.count = (int64_t)(*size / item_size);
    return list;
}

static impel_column *take_columns(reader *from, int32_t count) {
    impel_column *columns = (impel_column *)from->allocate((uint64_t)count * sizeof *columns);
    for (int32_t index = 0; columns && index < count; index++) {
        impel_list values = take_list(from, sizeof(double));
        if (!values.items) return NULL;
        impel_column column = {(void *)values.items, values.count, 1};
        columns[index] = column;
    }
    return columns;
}

static bool are_same(const void *found, int64_t count, impel_list expected, size_t item_size) {
    for (size_t at = 0; count == expected.count && at < (size_t)count * item_size; at++) {
        if (((const uint8_t *)found)[at] != ((const uint8_t *)expected.items)[at]) return false;
    }
    return count == expected.count;
}

verdict run_case(const uint8_t *bytes, uint64_t size, allocator allocate) {
    reader from = {bytes, size, allocate};
    const case_header *header = (const case_header *)take(&from, sizeof *header);
    impel_list image = take_list(&from, 1);
    if (!header || header->rows < 0 || header->combinations < 0 || !image.items ||
        !impel_is_sound(image.items, (uint64_t)image.count)) {
        return NOT_RUN;
    }
    const impel_routine *routine = (const impel_routine *)image.items;
    int32_t inputs = routine->input_domains.count;
    impel_job job = {NULL, NULL, NULL, header->agents, header->first_agent, {NULL, 0}, {NULL, 0}, {NULL, 0},
                     NULL, 0,    0,    false};
    job.events = take_list(&from, sizeof(impel_event) + (uint64_t)routine->tick.event_width * sizeof(double));
    job.reports = take_list(&from, sizeof(impel_report));
    job.records = take_list(&from, sizeof(impel_memory_record));
    job.columns = take_columns(&from, inputs + routine->result_count);
    job.record_room = header->record_room;
    job.next_records = (impel_memory_record *)allocate((uint64_t)header->record_room * sizeof(impel_memory_record));
    void *memory = allocate(impel_frame_size(routine, header->rows, header->combinations));
    if (!job.columns || !job.next_records || !memory) return NOT_RUN;
    job.frame = impel_frame_init(memory, routine, header->rows, header->combinations, impel_widest_vectors());
    if (!impel_run(&job)) return NOT_RUN;

    size_t record_size = sizeof(impel_memory_record);
    if (!are_same(job.next_records, job.next_record_count, take_list(&from, record_size), record_size))
        return OTHER_BITS;
    for (const impel_column *result = job.columns + inputs; result < job.columns + inputs + routine->result_count;
         result++) {
        if (!are_same(result->values, result->length, take_list(&from, sizeof(double)), sizeof(double)))
            return OTHER_BITS;
    }
    return SAME_BITS;
}
