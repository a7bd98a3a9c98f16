/* The block's records, in order, in what is left of the job's room for the next ones. */
#ifndef IMPEL_TARGET_MEMORY_H
#define IMPEL_TARGET_MEMORY_H

#include "../core.h"

/* A gap buffer. The free room lies where the last record was added, since the next is mostly added near it. */
typedef struct record_table {
    impel_memory_record *records;
    int64_t count, gap, gap_size;
} record_table;

IMPEL_INLINE record_table empty_table(const impel_job *job) {
    record_table table = {job->next_records, 0, 0, job->record_room - job->next_record_count};
    if (table.gap_size > 0) table.records += job->next_record_count;
    return table;
}

IMPEL_INLINE bool precedes(const impel_memory_record *a, const impel_memory_record *b) {
    if (a->agent != b->agent) return a->agent < b->agent;
    return a->memory != b->memory ? a->memory < b->memory : a->key < b->key;
}

/* Fails if there is no room, and says so in the job. */
bool impel_insert_record(const impel_frame *frame, int64_t place, const impel_memory_record *record);

/* Moves the records together, and gives their count. */
int64_t impel_close_table(record_table *table);

/* Replaces the rows of the line's target that have a record. */
void impel_recall(const impel_frame *frame, const impel_line *line);

bool impel_remember(const impel_frame *frame, const impel_line *line);

#endif
