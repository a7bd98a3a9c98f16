#include "clock.h"

#include "../columns.h"

/* Whether more than the slack of a span is left. */
static bool has_time_left(double elapsed, double span) {
    return span - elapsed > clamp(IMPEL_SLACK_SHARE * span, IMPEL_LEAST_SLACK, IMPEL_MOST_SLACK);
}

static bool shift_timestamps(const impel_frame *frame, const double *shifts) {
    const impel_tick_header *header = &frame->routine->tick;
    for (int32_t index = 0; index < header->timestamp_columns.count; index++) {
        double *timestamps = impel_changed_rows(frame, ITEMS(int32_t, header->timestamp_columns)[index]);
        if (!timestamps) return false;
        for (int32_t agent = 0; agent < agents_in_block(frame); agent++) timestamps[agent] += shifts[agent];
    }
    return true;
}

static bool is_sound_record(const impel_frame *frame, const impel_memory_record *record) {
    return is_within(record->agent - agent_number(frame, 0), 0, agents_in_block(frame)) &&
           is_within(record->memory, 0, frame->routine->tick.lifetimes.count) && record->key >= 0.0 &&
           (headroom(record->key) | headroom(record->value) | headroom(record->timestamp)) >> 63 == 0;
}

static bool carry_records(const impel_frame *frame, const double *times, const double *shifts) {
    impel_list list = impel_block_items(frame, frame->tick->job->records, sizeof(impel_memory_record));
    const impel_memory_record *records = (const impel_memory_record *)list.items;
    for (int64_t index = 0; index < list.count; index++) {
        impel_memory_record record = records[index];
        if (!is_sound_record(frame, &record) || (index > 0 && !precedes(&records[index - 1], &record))) return false;
        int64_t agent = record.agent - agent_number(frame, 0);
        double lifetime = ITEMS(double, frame->routine->tick.lifetimes)[record.memory];
        record.timestamp += shifts[agent];
        if (has_time_left(times[agent] - record.timestamp, lifetime == IMPEL_OWN_LIFETIME ? record.value : lifetime) &&
            !impel_insert_record(frame, frame->tick->records.count, &record)) {
            return false;
        }
    }
    return true;
}

/* Where time has gone back, none has passed, and all that the agent has noted of it goes back as far. */
bool impel_advance_clock(const impel_frame *frame) {
    const impel_tick_header *header = &frame->routine->tick;
    double *times = spare_register(frame, 0), *shifts = spare_register(frame, 1), *elapsed = spare_register(frame, 2);
    if (!load_input(frame, header->time_column, IMPEL_AGENT, times) ||
        !load_input(frame, header->last_time_column, IMPEL_AGENT, elapsed)) {
        return false;
    }
    uint64_t shifted = 0;
    for (int32_t agent = 0, agents = agents_in_block(frame); agent < agents; agent++) {
        double difference = times[agent] - elapsed[agent], passed = elapsed[agent] > IMPEL_NOTHING ? difference : 0.0;
        shifts[agent] = lesser(passed, 0.0);
        elapsed[agent] = greater(passed, 0.0);
        shifted |= bits_of(shifts[agent]);
    }
    return (header->elapsed_column < 0 || impel_assign(frame, header->elapsed_column, elapsed)) &&
           (shifted == 0 || shift_timestamps(frame, shifts)) && carry_records(frame, times, shifts);
}
