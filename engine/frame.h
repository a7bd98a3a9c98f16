/* A frame holds a block of whole agents: a register for each live value, with a row for each agent or member. */
#ifndef IMPEL_FRAME_H
#define IMPEL_FRAME_H

#include "arena.h"
#include "routine.h"

/* Some instructions work in these, which follow the routine's own. */
enum { SPARE_REGISTERS = 3 };

/* One domain's part of the block. */
typedef struct block_rows {
    int64_t first; /* in the whole column */
    int32_t count;
    int32_t *starts; /* of each agent's rows in the block, and the end of the last */
} block_rows;

/* A domain's rows in runs that each belong to one agent. Only in a chunk can an agent have several runs, or none. */
typedef struct row_runs {
    int32_t count;
    const int32_t *starts, *agents;
} row_runs;

typedef struct frame_room {
    int32_t rows, combinations;
} frame_room;

struct impel_frame {
    const impel_routine *routine;
    const impel_column *columns;
    int32_t capacity, buffer_capacity, vectors;
    /* Fewer than the capacity once their shortlists have not fitted. */
    int32_t most_agents;
    size_t register_width, buffer_width;
    /* A buffer is a longer register, for a product that a wider one reads. */
    double *registers, *buffers;
    block_rows *domains;
    row_runs chunk;
    struct loop *loop;
    /* For whichever draw or defuzzifier is running. */
    void *scratch;
    struct searcher *searchers;
    /* A handler's frame has the brain's. */
    struct tick *tick;
};

/* Each gives NULL while the arena only measures. */
impel_frame *impel_lay_out_frame(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors);
impel_frame *impel_lay_out_without_tick(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors);

IMPEL_INLINE double *register_at(const impel_frame *frame, uint32_t index) {
    return frame->registers + index * frame->register_width;
}

IMPEL_INLINE double *spare_register(const impel_frame *frame, int32_t index) {
    return register_at(frame, (uint32_t)(frame->routine->register_count + index));
}

IMPEL_INLINE int32_t agents_in_block(const impel_frame *frame) { return frame->domains[IMPEL_AGENT].count; }

IMPEL_INLINE int32_t rows_of_agent(const impel_frame *frame, int32_t domain, int32_t agent) {
    return frame->domains[domain].starts[agent + 1] - frame->domains[domain].starts[agent];
}

IMPEL_INLINE int32_t axis_length(const impel_frame *frame, int32_t axis, int32_t agent) {
    return rows_of_agent(frame, IMPEL_FIRST_GROUP + axis % frame->routine->group_count, agent);
}

IMPEL_INLINE row_runs runs_of(const impel_frame *frame, uint32_t domain) {
    row_runs whole = {agents_in_block(frame), frame->domains[domain].starts, frame->domains[IMPEL_AGENT].starts};
    return (int32_t)domain == chunk_domain(frame->routine) ? frame->chunk : whole;
}

/* The register or the buffer that holds a domain's rows. */
IMPEL_INLINE double *holder_at(const impel_frame *frame, double holder, double domain) {
    bool is_buffer = storage_of(frame->routine, (int32_t)domain) == IMPEL_STORAGE_BUFFERS;
    return is_buffer ? frame->buffers + (uint32_t)holder * frame->buffer_width : register_at(frame, (uint32_t)holder);
}

/* Of a line that lists its operands apart. There are `line->b`. */
IMPEL_INLINE const double *listed_operand(const impel_frame *frame, const impel_line *line, uint32_t index) {
    return register_at(frame, lists_of(frame->routine)[line->a + index]);
}

#endif
