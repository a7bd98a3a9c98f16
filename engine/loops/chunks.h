/* The instructions that copy a chunk's rows in and out, a run at a time. */
#ifndef IMPEL_CHUNKS_H
#define IMPEL_CHUNKS_H

#include "../columns.h"
#include "../elementwise.h"
#include "loop.h"

enum { LINE_ROWS = CACHE_LINE / sizeof(double) };

/* A run's rows of a view, a cache line's worth at a time. */
typedef struct run_reader {
    const double *rows;
    ptrdiff_t advance;
} run_reader;

/* Rows that do not lie together are first copied to `spare`. */
IMPEL_INLINE run_reader reader_of(const loop *own, int32_t index, view from, double *IMPEL_RESTRICT spare) {
    run_reader reader = {from.values + own->starts[index], LINE_ROWS};
    if (from.domain == IMPEL_SHARED) return reader;
    place first = place_in(&own->runs[index], from.slots);
    const double *values = reader.rows = from.values + from.starts[own->agents[index]] + first.row;
    if (first.step == 1) return reader;
    if (first.step == 0) {
        for (int i = 0; i < LINE_ROWS; i++) spare[i] = *values;
        reader.advance = 0;
    } else {
        for (ptrdiff_t i = 0; i < own->starts[index + 1] - own->starts[index]; i++) spare[i] = values[i * first.step];
    }
    reader.rows = spare;
    return reader;
}

/* A run is written in whole lines, with no remainder to branch on. What goes past its end is the next run's to replace,
 * or lies in the register's extra line. With a SPREAD for its op, it copies. */
IMPEL_INLINE void combine_runs(const impel_frame *frame, uint32_t op, int count, const double *views, double *out) {
    const loop *own = frame->loop;
    view a = view_of(frame, views), b = count > 1 ? view_of(frame, views + IMPEL_VIEW_WIDTH) : a;
    view c = count > 2 ? view_of(frame, views + (ptrdiff_t)2 * IMPEL_VIEW_WIDTH) : a;
    double *spare = spare_register(frame, 0);
    for (int32_t index = 0, runs = frame->chunk.count; index < runs; index++) {
        run_reader x = reader_of(own, index, a, spare);
        run_reader y = count > 1 ? reader_of(own, index, b, spare + frame->register_width) : x;
        run_reader z = count > 2 ? reader_of(own, index, c, spare + 2 * frame->register_width) : x;
        FOUR_AT_A_TIME
        for (double *rows = out + own->starts[index], *end = out + own->starts[index + 1]; rows < end;
             rows += LINE_ROWS) {
            if (op == IMPEL_OP_SPREAD) __builtin_memcpy(rows, x.rows, CACHE_LINE);
            run_elementwise(op, LINE_ROWS, rows, x.rows, y.rows, z.rows, views, 0);
            x.rows += x.advance;
            y.rows += y.advance;
            z.rows += z.advance;
        }
    }
}

#define COMBINED(op, count) \
    case IMPEL_OP_##op: combine_runs(frame, IMPEL_OP_##op, count, numbers + 1, out); break

IMPEL_INLINE void combine(const impel_frame *frame, const double *numbers, double *out) {
    switch ((int32_t)numbers[0]) {
        COMBINED(ADD, 2);
        COMBINED(SUBTRACT, 2);
        COMBINED(MULTIPLY, 2);
        COMBINED(MINIMUM, 2);
        COMBINED(MAXIMUM, 2);
        COMBINED(LESS, 2);
        COMBINED(LESS_OR_EQUAL, 2);
        COMBINED(EQUAL, 2);
        COMBINED(WHERE, 3);
    default: break;
    }
}

#undef COMBINED

IMPEL_INLINE void keep(const impel_frame *frame, view to, const double *IMPEL_RESTRICT chunk) {
    const loop *own = frame->loop;
    for (int32_t index = 0; index < frame->chunk.count; index++) {
        place first = place_in(&own->runs[index], to.slots);
        double *IMPEL_RESTRICT values = to.values + to.starts[own->agents[index]] + first.row;
        const double *rows = chunk + own->starts[index];
        int32_t length = own->starts[index + 1] - own->starts[index];
        if (first.step == 1) {
            store(length, values, rows);
        } else {
            for (ptrdiff_t i = 0; i < length; i++) values[i * first.step] = rows[i] + 0.0;
        }
    }
}

/* A LOAD_CHUNK or a STORE_CHUNK. Fails if the column is too short, or is not finite. */
IMPEL_INLINE bool copy_chunk(const impel_frame *frame, const impel_line *line, const double *numbers) {
    const loop *own = frame->loop;
    const impel_view *table = (const impel_view *)numbers;
    const impel_column *column = &frame->columns[(int32_t)table->holder];
    const block_rows *rows = &frame->domains[(int32_t)table->domain];
    if (rows->first + rows->count > column->length) return false;
    if (line->op == IMPEL_OP_STORE_CHUNK) {
        view to = {(double *)column->values + rows->first, rows->starts, (int32_t)table->domain,
                   (uint32_t)table->slots};
        keep(frame, to, register_at(frame, line->a));
        return true;
    }
    for (int32_t index = 0; index < frame->chunk.count; index++) {
        place first = place_in(&own->runs[index], (uint32_t)table->slots);
        int64_t row = rows->first + rows->starts[own->agents[index]] + first.row;
        double *out = register_at(frame, line->target) + own->starts[index];
        const double *values = (const double *)column->values + row * column->step;
        if (!load(own->starts[index + 1] - own->starts[index], out, values, column->step * first.step)) return false;
    }
    return true;
}

#endif
