#include "tick.h"

#include "../interpreter.h"
#include "clock.h"
#include "events.h"

tick *impel_lay_out_tick(arena *memory, const impel_routine *routine, int32_t rows, int32_t vectors) {
    tick *own = TAKE(memory, tick, 1), made;
    __builtin_memset(&made, 0, sizeof made);
    made.most_changed = routine->tick.changed_count;
    made.changed = TAKE_CLEARED(memory, double *, input_count(routine));
    made.changed_inputs = TAKE(memory, int32_t, made.most_changed);
    made.copies = TAKE(memory, double, (int64_t)rows *made.most_changed);
    made.handler_frames = TAKE(memory, impel_frame *, routine->tick.handlers.count);
    for (int32_t index = 0; index < routine->tick.handlers.count; index++) {
        frame_room room = {1, 0};
        impel_frame *frame = impel_lay_out_without_tick(memory, &handler_at(routine, index)->routine, room, vectors);
        if (!frame) continue;
        frame->tick = own;
        frame->domains[IMPEL_SHARED].count = frame->domains[IMPEL_AGENT].count = 1;
        made.handler_frames[index] = frame;
    }
    if (own) *own = made;
    return own;
}

double *impel_changed_rows(const impel_frame *frame, int32_t input) {
    tick *own = frame->tick;
    if (!own->changed[input]) {
        const impel_column *column = &frame->columns[input];
        if (own->changed_count == own->most_changed || own->first + own->agents > column->length) return NULL;
        const double *values = (const double *)column->values + own->first * column->step;
        double *copy = own->changed[input] = own->copies + (ptrdiff_t)own->changed_count * own->agents;
        for (int32_t agent = 0; agent < own->agents; agent++) copy[agent] = values[agent * column->step];
        own->changed_inputs[own->changed_count++] = input;
    }
    return own->changed[input] + (frame->domains[IMPEL_AGENT].first - own->first);
}

bool impel_assign(const impel_frame *frame, int32_t input, const double *values) {
    double *rows = impel_changed_rows(frame, input);
    for (int32_t agent = 0; rows && agent < agents_in_block(frame); agent++) rows[agent] = values[agent] + 0.0;
    return rows != NULL;
}

static int64_t items_before(impel_list list, size_t size, int64_t agent) {
    int64_t low = 0, high = list.count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        bool is_earlier = *(const int32_t *)(const void *)((const char *)list.items + (size_t)middle * size) < agent;
        if (is_earlier) low = middle + 1;
        if (!is_earlier) high = middle;
    }
    return low;
}

impel_list impel_block_items(const impel_frame *frame, impel_list list, size_t size) {
    if (list.count <= 0) return list;
    int64_t first = items_before(list, size, agent_number(frame, 0));
    int64_t end = items_before(list, size, agent_number(frame, agents_in_block(frame)));
    impel_list part = {(const char *)list.items + (size_t)first * size, end - first};
    return part;
}

bool impel_tick_block(impel_frame *frame) {
    tick *own = frame->tick;
    impel_job *job = own->job;
    while (own->changed_count > 0) own->changed[own->changed_inputs[--own->changed_count]] = NULL;
    own->first = frame->domains[IMPEL_AGENT].first;
    own->agents = agents_in_block(frame);
    own->records = empty_table(job);
    bool has_run = (frame->routine->tick.time_column < 0 || impel_advance_clock(frame)) &&
                   (job->events.count <= 0 || impel_handle_events(frame)) &&
                   (job->reports.count <= 0 || impel_take_reports(frame)) && impel_run_block(frame);
    if (has_run && own->records.count > 0) job->next_record_count += impel_close_table(&own->records);
    return has_run;
}
