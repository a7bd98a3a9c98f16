/* The instructions that reduce a loop's rows. Whichever axis is the inner one, they give the same bits. */
#ifndef IMPEL_SINKS_H
#define IMPEL_SINKS_H

#include "../math/scalars.h"
#include "loop.h"

/* Without an early end, so that it vectorises. */
IMPEL_INLINE bool any_at_least(const double *values, int32_t count, double bound) {
    int64_t found = 0;
    ONE_VECTOR_AT_A_TIME
    for (int32_t i = 0; i < count; i++) found |= values[i] >= bound;
    return found != 0;
}

IMPEL_INLINE bool any_above(const double *values, int32_t count, double bound) {
    int64_t found = 0;
    ONE_VECTOR_AT_A_TIME
    for (int32_t i = 0; i < count; i++) found |= values[i] > bound;
    return found != 0;
}

IMPEL_INLINE bool outranks(double value, double position, double other, double other_position) {
    return (int)(value > other) | ((int)(value == other) & (int)(position < other_position));
}

/* Whether any row of a run, of which the first is at `position`, may outrank the other. Most runs have none. */
IMPEL_INLINE bool may_outrank(const double *values, int32_t count, double position, double other,
                              double other_position) {
    return position < other_position ? any_at_least(values, count, other) : any_above(values, count, other);
}

IMPEL_INLINE void add_up(const impel_frame *frame, view to, const double *IMPEL_RESTRICT chunk) {
    const loop *own = frame->loop;
    for (int32_t index = 0; index < frame->chunk.count; index++) {
        place first = place_in(&own->runs[index], to.slots);
        double *IMPEL_RESTRICT sums = to.values + to.starts[own->agents[index]] + first.row;
        const double *rows = chunk + own->starts[index];
        int32_t length = own->starts[index + 1] - own->starts[index];
        if (first.step == 0) {
            double total = *sums;
            for (int32_t i = 0; i < length; i++) total += rows[i];
            *sums = total;
        } else if (first.step == 1) {
            ONE_VECTOR_AT_A_TIME
            for (int32_t i = 0; i < length; i++) sums[i] += rows[i];
        } else {
            for (ptrdiff_t i = 0; i < length; i++) sums[i * first.step] += rows[i];
        }
    }
}

IMPEL_INLINE void raise_each(int32_t length, double *IMPEL_RESTRICT best, double *IMPEL_RESTRICT positions,
                             ptrdiff_t step, const double *IMPEL_RESTRICT rows, double position) {
    ONE_VECTOR_AT_A_TIME
    for (ptrdiff_t i = 0; i < length; i++) {
        double held = positions[i * step];
        positions[i * step] = outranks(rows[i], position, best[i * step], held) ? position : held;
        best[i * step] = greater(rows[i], best[i * step]);
    }
}

IMPEL_INLINE void keep_greatest(const impel_frame *frame, const double *numbers, const double *chunk) {
    const loop *own = frame->loop;
    const impel_ranking *table = (const impel_ranking *)numbers;
    view to = view_of(frame, numbers);
    double *all_positions = holder_at(frame, table->positions, table->domain);
    for (int32_t index = 0; index < frame->chunk.count; index++) {
        place first = place_in(&own->runs[index], to.slots),
              along = place_in(&own->runs[index], (uint32_t)table->order);
        ptrdiff_t row = to.starts[own->agents[index]] + (ptrdiff_t)first.row;
        double *best = to.values + row, *positions = all_positions + row;
        const double *rows = chunk + own->starts[index];
        int32_t length = own->starts[index + 1] - own->starts[index];
        if (first.step == 1) {
            raise_each(length, best, positions, 1, rows, along.row);
        } else if (first.step > 1) {
            raise_each(length, best, positions, first.step, rows, along.row);
        } else if (may_outrank(rows, length, along.row, *best, *positions)) {
            int32_t highest = 0;
            double value = rows[0];
            for (int32_t i = 1; i < length; i++) {
                highest += (rows[i] > value) * (i - highest);
                value = greater(rows[i], value);
            }
            raise_each(1, best, positions, 1, &value, along.row + (uint32_t)highest * along.step);
        }
    }
}

IMPEL_INLINE void shortlist_rows(const impel_frame *frame, const double *numbers, const double *chunk) {
    const loop *own = frame->loop;
    const impel_ranking *table = (const impel_ranking *)numbers;
    const int32_t *starts = frame->domains[(int32_t)table->domain].starts;
    for (int32_t index = 0; index < frame->chunk.count; index++) {
        int32_t agent = own->agents[index], length = own->starts[index + 1] - own->starts[index];
        heap best = {own->shortlist + starts[agent], starts[agent + 1] - starts[agent]};
        place along = place_in(&own->runs[index], (uint32_t)table->order);
        const double *rows = chunk + own->starts[index];
        const heap_entry *worst = best.entries;
        if (best.size <= 0) continue;
        double worst_position = worst->cost > 0.0 ? (double)order_of((uint32_t)worst->order) : -1.0;
        if (!may_outrank(rows, length, along.row, worst->cost, worst_position)) continue;
        for (int32_t i = 0; i < length; i++) {
            heap_entry entry = {rows[i], order_of(along.row + (uint32_t)i * along.step)};
            if (entry.cost < worst->cost || entry.cost <= 0.0 || !is_before(*worst, entry)) continue;
            pop_item(&best);
            raise_entry(best.entries, best.size++, entry);
        }
    }
}

#endif
