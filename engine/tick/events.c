#include "events.h"

#include "../columns.h"
#include "../interpreter.h"

/* A handler runs for one agent at a time, since each event reads what the last one wrote. */
static bool handle(const impel_frame *frame, const impel_event *event, double position) {
    int64_t agent = event->agent - agent_number(frame, 0);
    if (!is_within(agent, 0, agents_in_block(frame))) return false;
    if (!is_within(event->handler, 0, frame->routine->tick.handlers.count)) return false;
    const impel_handler_header *handler = handler_at(frame->routine, event->handler);
    const double *numbers = (const double *)(const void *)(event + 1);
    impel_frame *own = frame->tick->handler_frames[event->handler];
    own->columns = frame->columns;
    own->domains[IMPEL_AGENT].first = frame->tick->first + agent;
    for (int32_t at = 0; at < handler->columns.count; at++) {
        if (!impel_assign(own, ITEMS(int32_t, handler->columns)[at], &numbers[at])) return false;
    }
    int32_t counter = frame->routine->tick.event_column;
    return (counter < 0 || impel_assign(own, counter, &position)) && impel_run_block(own);
}

bool impel_handle_events(const impel_frame *frame) {
    size_t size = sizeof(impel_event) + (size_t)frame->routine->tick.event_width * sizeof(double);
    impel_list list = impel_block_items(frame, frame->tick->job->events, size);
    int64_t agent = agent_number(frame, 0);
    for (int64_t index = 0, agents_first = 0; index < list.count; index++) {
        const impel_event *event = (const impel_event *)(const void *)((const char *)list.items + (size_t)index * size);
        if (event->agent > agent) agents_first = index;
        if (event->agent < agent || !handle(frame, event, (double)(index - agents_first))) return false;
        agent = event->agent;
    }
    return true;
}

static bool set_cell(const impel_frame *frame, int32_t input, int64_t agent, double value) {
    double *rows = impel_changed_rows(frame, input);
    if (rows) rows[agent] = value;
    return rows != NULL;
}

static bool take_report(const impel_frame *frame, const impel_report *report) {
    const impel_tick_header *header = &frame->routine->tick;
    int64_t agent = report->agent - agent_number(frame, 0);
    if (!is_within(agent, 0, agents_in_block(frame))) return false;
    if (!is_within(report->action, 0, header->report_columns.count)) return false;
    for (int32_t index = 0; index < header->reported.count; index++) {
        const impel_reported *layer = ITEMS(impel_reported, header->reported) + index;
        impel_column actions = input_rows(frame, layer->action_column, IMPEL_AGENT);
        if (!actions.values) return false;
        bool is_named = ((const double *)actions.values)[agent * actions.step] == report->action;
        if (is_named && !set_cell(frame, layer->column, agent, 1.0)) return false;
    }
    int32_t column = ITEMS(int32_t, header->report_columns)[report->action];
    return column < 0 || set_cell(frame, column, agent, report->status);
}

bool impel_take_reports(const impel_frame *frame) {
    impel_list list = impel_block_items(frame, frame->tick->job->reports, sizeof(impel_report));
    for (int64_t index = 0; index < list.count; index++) {
        if (!take_report(frame, (const impel_report *)list.items + index)) return false;
    }
    return true;
}
