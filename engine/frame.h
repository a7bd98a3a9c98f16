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

struct impel_frame {
    const impel_routine *routine;
    const impel_column *columns;
    int32_t capacity, vectors;
    size_t register_width;
    double *registers;
    block_rows *domains;
    /* For whichever draw, defuzzifier or instruction between products is running. */
    void *scratch;
    struct searcher *searchers;
    /* A handler's frame has the brain's. */
    struct tick *tick;
};

/* Each gives NULL while the arena only measures. */
impel_frame *impel_lay_out_frame(arena *memory, const impel_routine *routine, int32_t rows, int32_t vectors);
impel_frame *impel_lay_out_without_tick(arena *memory, const impel_routine *routine, int32_t rows, int32_t vectors);

IMPEL_INLINE double *register_at(const impel_frame *frame, uint32_t index) {
    return frame->registers + index * frame->register_width;
}

IMPEL_INLINE double *spare_register(const impel_frame *frame, int32_t index) {
    return register_at(frame, (uint32_t)(frame->routine->register_count + index));
}

IMPEL_INLINE int32_t agents_in_block(const impel_frame *frame) { return frame->domains[IMPEL_AGENT].count; }

/* Of a line that lists its operands apart. There are `line->b`. */
IMPEL_INLINE const double *listed_operand(const impel_frame *frame, const impel_line *line, uint32_t index) {
    return register_at(frame, lists_of(frame->routine)[line->a + index]);
}

#endif
