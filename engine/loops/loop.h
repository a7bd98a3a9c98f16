/* A loop visits a product's rows a chunk at a time, so that no register need hold them all. */
#ifndef IMPEL_LOOP_H
#define IMPEL_LOOP_H

#include "../frame.h"
#include "../heap.h"

enum { MOST_RUNS = 128 };

/* Rows that differ only along one axis, the inner one. Axes are counted by their place in the loop's product. */
typedef struct run {
    int32_t agent, inner;
    int32_t members[IMPEL_MOST_AXES], lengths[IMPEL_MOST_AXES];
} run;

/* One agent's rows of a gate that has no inner axis. A row that fails stands for all that differ after `last_slot`. */
typedef struct gate {
    const double *values, *least; /* it holds where a value is no less */
    uint32_t slots;
    int32_t last_slot;
} gate;

typedef struct loop {
    const impel_line *first, *last; /* its LOOP and its REPEAT */
    axis_list axes;
    /* The first row that no chunk has had, unless its agent is done. */
    run next;
    bool is_agent_done;
    gate gates[IMPEL_MOST_GATES];
    /* A gate is known to hold if its slots all come before the first that has changed since the last run. */
    int32_t gate_count, first_changed;
    /* The chunk's. */
    run runs[MOST_RUNS];
    int32_t starts[MOST_RUNS + 1], agents[MOST_RUNS];
    /* A heap for each agent, at its rows of the shortlist. */
    heap_entry *shortlist;
} loop;

/* The rows of a register or a buffer, as a loop sees them. */
typedef struct view {
    double *values;
    const int32_t *starts;
    int32_t domain;
    uint32_t slots;
} view;

/* Where a run's first row falls among its agent's rows of a view, and the rows from there to where the next does. */
typedef struct place {
    uint32_t row, step;
} place;

IMPEL_INLINE bool has_loops(const impel_routine *routine) { return routine->products.count > 0; }

IMPEL_INLINE view view_of(const impel_frame *frame, const double *numbers) {
    const impel_view *table = (const impel_view *)numbers;
    view made = {holder_at(frame, table->holder, table->domain), frame->domains[(int32_t)table->domain].starts,
                 (int32_t)table->domain, (uint32_t)table->slots};
    return made;
}

IMPEL_INLINE place place_in(const run *of, uint32_t slots) {
    place found = {0, 0};
    for (; slots; slots >>= IMPEL_SLOT_BITS) {
        int32_t slot = first_slot(slots);
        found.row = found.row * (uint32_t)of->lengths[slot] + (uint32_t)of->members[slot];
        found.step = found.step * (uint32_t)of->lengths[slot] + (slot == of->inner);
    }
    return found;
}

/* In a heap that gives the worst first, a later position must come sooner. */
IMPEL_INLINE uint64_t order_of(uint32_t position) { return UINT32_MAX - (uint64_t)position; }

/* Gives NULL while the arena only measures, or if the routine needs none. */
loop *impel_lay_out_loop(arena *memory, const impel_routine *routine, int32_t rows);

/* Each takes the next chunk, and gives the line after which the code goes on. NULL if a shortlist finds no room. */
const impel_line *impel_begin_loop(impel_frame *frame, const impel_line *line);
const impel_line *impel_repeat_loop(impel_frame *frame);

#endif
