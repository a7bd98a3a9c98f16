#include "target_memory.h"

#include "../math/scalars.h"
#include "tick.h"

/* The places of one agent's records in one target memory. */
typedef struct record_range {
    int64_t first, end;
} record_range;

static impel_memory_record *record_at(const record_table *table, int64_t place) {
    return &table->records[place < table->gap ? place : place + table->gap_size];
}

static void move_gap(record_table *table, int64_t place) {
    impel_memory_record *records = table->records;
    for (; table->gap > place; table->gap--) records[table->gap - 1 + table->gap_size] = records[table->gap - 1];
    for (; table->gap < place; table->gap++) records[table->gap] = records[table->gap + table->gap_size];
}

bool impel_insert_record(const impel_frame *frame, int64_t place, const impel_memory_record *record) {
    record_table *table = &frame->tick->records;
    if (table->gap_size <= 0) {
        frame->tick->job->next_record_count = -1;
        return false;
    }
    move_gap(table, place);
    table->records[table->gap++] = *record;
    table->gap_size--;
    table->count++;
    return true;
}

int64_t impel_close_table(record_table *table) {
    move_gap(table, table->count);
    return table->count;
}

/* Where the record is, or where it belongs. */
static int64_t place_of(const record_table *table, record_range range, const impel_memory_record *record) {
    while (range.first < range.end) {
        int64_t middle = range.first + (range.end - range.first) / 2;
        bool is_earlier = precedes(record_at(table, middle), record);
        if (is_earlier) range.first = middle + 1;
        if (!is_earlier) range.end = middle;
    }
    return range.first;
}

/* Those with the agent and the memory of `like`, which lie at `earliest` or later. */
static record_range range_of(const record_table *table, int64_t earliest, impel_memory_record like) {
    record_range range = {earliest, table->count};
    like.key = -UNBOUNDED;
    range.first = place_of(table, range, &like);
    like.key = UNBOUNDED;
    range.end = place_of(table, range, &like);
    return range;
}

void impel_recall(const impel_frame *frame, const impel_line *line) {
    const record_table *table = &frame->tick->records;
    row_runs runs = runs_of(frame, line->domain);
    const double *numbers = numbers_of(frame->routine, line), *keys = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    record_range range = {0, 0};
    for (int32_t run = 0, ranged_agent = -1; run < runs.count; run++) {
        int32_t agent = runs.agents[run];
        if (agent != ranged_agent && range.end == table->count) break;
        impel_memory_record sought = {(int32_t)agent_number(frame, agent), (int32_t)numbers[RECALL_MEMORY], 0, 0, 0};
        if (agent != ranged_agent) range = range_of(table, range.end, sought);
        ranged_agent = agent;
        for (int32_t row = runs.starts[run]; range.first < range.end && row < runs.starts[run + 1]; row++) {
            sought.key = keys[row];
            int64_t place = place_of(table, range, &sought);
            const impel_memory_record *found = place < range.end ? record_at(table, place) : NULL;
            if (!found || found->key != sought.key) continue;
            out[row] = numbers[RECALL_FIELD] == IMPEL_RECALLED_VALUE ? found->value : found->timestamp;
        }
    }
}

bool impel_remember(const impel_frame *frame, const impel_line *line) {
    const record_table *table = &frame->tick->records;
    const int32_t *starts = frame->domains[line->domain].starts;
    const double *keys = register_at(frame, line->a), *values = register_at(frame, line->b);
    const double *timestamps = register_at(frame, line->c);
    int32_t memory = (int32_t)numbers_of(frame->routine, line)[0];
    record_range range = {0, 0};
    for (int32_t agent = 0, ranged_agent = -1; agent < agents_in_block(frame); agent++) {
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) {
            if (!(keys[row] >= 0.0)) continue;
            impel_memory_record record = {(int32_t)agent_number(frame, agent), memory, keys[row] + 0.0,
                                          values[row] + 0.0, timestamps[row]};
            if (ranged_agent != agent) range = range_of(table, range.end, record);
            ranged_agent = agent;
            int64_t place = place_of(table, range, &record);
            if (place < range.end && record_at(table, place)->key == record.key) {
                *record_at(table, place) = record;
                continue;
            }
            if (!impel_insert_record(frame, place, &record)) return false;
            range.end++;
        }
    }
    return true;
}
