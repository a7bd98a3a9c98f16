/* The instructions that read and write the caller's columns. */
#ifndef IMPEL_COLUMNS_H
#define IMPEL_COLUMNS_H

#include "frame.h"
#include "math/scalars.h"
#include "tick/tick.h"

/* Blocks shorter than the first are not worth fetching ahead for. The second is how much each line asks for. */
enum { PREFETCH_FROM_ROWS = 128, PREFETCH_ROWS = 96 };

/* Its top bit is set just for NaN and infinity, whose bits lie above every finite number's. */
IMPEL_INLINE uint64_t headroom(double x) { return bits_of(-IMPEL_NOTHING) - bits_of(absolute(x)); }

/* Fails if a value is not finite. Callers pass what they can as constants, and get a loop that is made for those. */
IMPEL_INLINE bool load_rows(int rows, double *IMPEL_RESTRICT out, const double *IMPEL_RESTRICT values, int64_t step,
                            bool rescales, double zero_at, double width) {
    uint64_t signs = 0;
    for (int i = 0; i < rows; i++) {
        double value = values[i * step];
        out[i] = rescales ? rescale(value, zero_at, width) : value;
        signs |= headroom(value);
    }
    return signs >> 63 == 0;
}

IMPEL_INLINE bool load(int rows, double *out, const double *values, int64_t step) {
    if (step == 1) return load_rows(rows, out, values, 1, false, 0.0, 1.0);
    if (step == 0) return load_rows(rows, out, values, 0, false, 0.0, 1.0);
    return load_rows(rows, out, values, step, false, 0.0, 1.0);
}

IMPEL_INLINE bool load_rescaled(int rows, double *out, const double *values, int64_t step, double zero_at,
                                double width) {
    if (step != 1) return load_rows(rows, out, values, step, true, zero_at, width);
    if (width != 1.0) return load_rows(rows, out, values, 1, true, zero_at, width);
    return load_rows(rows, out, values, 1, true, zero_at, 1.0);
}

IMPEL_INLINE void store(int rows, double *IMPEL_RESTRICT values, const double *IMPEL_RESTRICT x) {
    for (int i = 0; i < rows; i++) values[i] = x[i] + 0.0;
}

IMPEL_INLINE void store_integers(int rows, int64_t *IMPEL_RESTRICT values, const double *IMPEL_RESTRICT x) {
    for (int i = 0; i < rows; i++) values[i] = to_integer(x[i]);
}

/* The block's part of an input, as the tick has left it. It has no values if the caller's column is too short. */
IMPEL_INLINE impel_column input_rows(const impel_frame *frame, int32_t input, uint32_t domain) {
    const block_rows *rows = &frame->domains[domain];
    const impel_column *column = &frame->columns[input];
    impel_column part = {frame->tick->changed[input], rows->count, 1};
    if (part.values) {
        part.values = (double *)part.values + (frame->domains[IMPEL_AGENT].first - frame->tick->first);
    } else if (rows->first + rows->count <= column->length) {
        part.values = (double *)column->values + rows->first * column->step;
        part.step = column->step;
    }
    return part;
}

/* Fails if the column is too short, or is not finite. */
IMPEL_INLINE bool load_input(const impel_frame *frame, int32_t input, uint32_t domain, double *out) {
    impel_column part = input_rows(frame, input, domain);
    return part.values && load((int)part.length, out, (const double *)part.values, part.step);
}

IMPEL_INLINE bool run_load_rescaled(const impel_frame *frame, const impel_line *line, const double *numbers) {
    impel_column part = input_rows(frame, (int32_t)numbers[0], line->domain);
    return part.values && load_rescaled((int)part.length, register_at(frame, line->target), (const double *)part.values,
                                        part.step, numbers[1], numbers[2] - numbers[1]);
}

/* Fails if the column is too short. */
IMPEL_INLINE bool run_store(const impel_frame *frame, const impel_line *line, const impel_column *column) {
    const block_rows *rows = &frame->domains[line->domain];
    if (rows->first + rows->count > column->length) return false;
    if (line->op == IMPEL_OP_STORE) {
        store(rows->count, (double *)column->values + rows->first, register_at(frame, line->a));
    } else {
        store_integers(rows->count, (int64_t *)column->values + rows->first, register_at(frame, line->a));
    }
    return true;
}

/* Asks for the next block's inputs a little at a time, so that memory is read while this block is computed. */
typedef struct prefetcher {
    const uint32_t *load, *end;
    int32_t fetched_rows;
} prefetcher;

IMPEL_INLINE prefetcher prefetcher_for(const impel_frame *frame) {
    const uint32_t *lists = lists_of(frame->routine);
    bool is_long = frame->domains[IMPEL_SHARED].count >= PREFETCH_FROM_ROWS;
    prefetcher made = {lists + 1, lists + 1 + (is_long ? lists[0] : 0), 0};
    return made;
}

IMPEL_INLINE void fetch_ahead(const impel_frame *frame, prefetcher *ahead) {
    if (ahead->load == ahead->end) return;
    const impel_line *line = &lines_of(frame->routine)[*ahead->load];
    const impel_column *column = &frame->columns[(int32_t)numbers_of(frame->routine, line)[0]];
    const block_rows *rows = &frame->domains[line->domain];
    int64_t place = column->step * (rows->first + rows->count + ahead->fetched_rows);
    for (size_t offset = 0; offset < PREFETCH_ROWS * sizeof(double); offset += CACHE_LINE) {
        prefetch((uintptr_t)column->values + (uintptr_t)place * sizeof(double) + offset);
    }
    ahead->fetched_rows += PREFETCH_ROWS;
    if (ahead->fetched_rows >= rows->count) {
        ahead->fetched_rows = 0;
        ahead->load++;
    }
}

#endif
