/* A block's tick: the clock, the events, the reports, and then the routine. It never writes to the caller's inputs.
 * A column that it changes is first copied, for the block's agents alone. */
#ifndef IMPEL_TICK_H
#define IMPEL_TICK_H

#include "../frame.h"
#include "target_memory.h"

typedef struct tick {
    impel_job *job;
    /* The block's agents among the job's. */
    int64_t first;
    int32_t agents;
    /* For each input, its copy or NULL. */
    double **changed;
    int32_t *changed_inputs, changed_count, most_changed;
    double *copies;
    record_table records;
    impel_frame **handler_frames;
} tick;

/* Gives NULL while the arena only measures. */
tick *impel_lay_out_tick(arena *memory, const impel_routine *routine, int32_t rows, int32_t vectors);

/* Fails as `impel_run` does. */
bool impel_tick_block(impel_frame *frame);

/* The copy of an agents' input, with a row for each agent of the frame. NULL if the caller's column is too short. */
double *impel_changed_rows(const impel_frame *frame, int32_t input);

/* Gives an input a value for each agent of the frame. */
bool impel_assign(const impel_frame *frame, int32_t input, const double *values);

/* What the job's lists call an agent of the frame. */
IMPEL_INLINE int64_t agent_number(const impel_frame *frame, int32_t agent) {
    return frame->tick->job->first_agent + frame->domains[IMPEL_AGENT].first + agent;
}

/* The part of a list that is for the block's agents. Each item is `size` bytes long, and opens with its agent. */
impel_list impel_block_items(const impel_frame *frame, impel_list list, size_t size);

#endif
