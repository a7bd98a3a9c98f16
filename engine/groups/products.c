#include "products.h"

#include "../frame.h"
#include "../math/scalars.h"

/* Where a row of a wide domain falls in a narrow one, and its position along the axes that the narrow one lacks. */
typedef struct projection {
    int64_t row, position;
} projection;

static int32_t axis_length(const impel_frame *frame, int32_t axis, int32_t agent) {
    const int32_t *starts = frame->domains[IMPEL_FIRST_GROUP + axis % frame->routine->group_count].starts;
    return starts[agent + 1] - starts[agent];
}

int32_t impel_count_combinations(const impel_frame *frame, int32_t domain, int32_t agents) {
    axis_list axes = axes_of(frame->routine, domain);
    int32_t *starts = frame->domains[domain].starts;
    for (int32_t agent = 0; agent < agents; agent++) {
        int64_t rows = 1;
        for (int32_t at = 0; at < axes.count; at++) {
            rows = fewer(rows * axis_length(frame, axes.items[at], agent), (int64_t)frame->capacity + 1);
        }
        if (rows > frame->capacity - starts[agent]) return agent;
        starts[agent + 1] = starts[agent] + (int32_t)rows;
    }
    return agents;
}

uint64_t impel_products_scratch_size(int32_t rows) { return (uint64_t)rows * sizeof(projection); }

/* The rows from one member to the next along an axis, or 0 if the domain lacks it. */
static int32_t stride_of(const impel_frame *frame, const axis_list *axes, int32_t axis, int32_t agent) {
    int64_t stride = has_axis(axes, axis);
    for (int32_t at = axes->count - 1; stride > 0 && axes->items[at] != axis; at--) {
        stride = fewer(stride * axis_length(frame, axes->items[at], agent), frame->capacity);
    }
    return (int32_t)stride;
}

/* For each of the block's rows of the wide domain, with the narrow one at the first member of the axis `held`.
 * Each axis, from the last to the first, repeats the rows so far for each of its other members. */
static const projection *projected(const impel_frame *frame, int32_t wide, int32_t narrow, int32_t held) {
    axis_list wide_axes = axes_of(frame->routine, wide), narrow_axes = axes_of(frame->routine, narrow);
    const int32_t *starts = frame->domains[wide].starts;
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        if (starts[agent] == starts[agent + 1]) continue;
        projection *rows = (projection *)frame->scratch + starts[agent];
        rows->row = frame->domains[narrow].starts[agent];
        rows->position = 0;
        for (int32_t at = wide_axes.count - 1, count = 1, position_step = 1; at >= 0; at--) {
            int32_t axis = wide_axes.items[at], length = axis_length(frame, axis, agent);
            int32_t row_step = axis == held ? 0 : stride_of(frame, &narrow_axes, axis, agent);
            for (int32_t row = count; row < count * length; row++) {
                rows[row].row = rows[row - count].row + row_step;
                rows[row].position = rows[row - count].position + (row_step ? 0 : position_step);
            }
            count *= length;
            position_step *= row_step ? 1 : length;
        }
    }
    return (const projection *)frame->scratch;
}

void impel_broadcast_along_axes(const impel_frame *frame, const impel_line *line, int32_t narrow) {
    const projection *from = projected(frame, (int32_t)line->domain, narrow, -1);
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t row = 0; row < frame->domains[line->domain].count; row++) out[row] = values[from[row].row];
}

void impel_reduce_along_axes(const impel_frame *frame, const impel_line *line, int32_t wide) {
    const projection *to = projected(frame, wide, (int32_t)line->domain, -1);
    const double *values = register_at(frame, line->a), *positions = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    double *best = line->op == IMPEL_OP_GREATEST ? out : spare_register(frame, 0);
    int32_t rows = frame->domains[line->domain].count;
    for (int32_t row = 0; row < rows; row++) {
        out[row] = line->op == IMPEL_OP_POSITION_OF_GREATEST ? -1.0 : 0.0;
        best[row] = IMPEL_NOTHING;
    }
    for (int32_t from = 0; from < frame->domains[wide].count; from++) {
        int64_t row = to[from].row;
        if (line->op == IMPEL_OP_SUM) {
            out[row] += values[from];
        } else if (line->op == IMPEL_OP_MEMBER_AT) {
            if (floor_of(positions[row]) == to[from].position) out[row] = values[from];
        } else if (values[from] > best[row]) {
            out[row] = to[from].position;
            best[row] = values[from];
        }
    }
    for (int32_t row = 0; line->op == IMPEL_OP_SUM && row < rows; row++) out[row] = saturated(out[row]);
}

void impel_gather(const impel_frame *frame, const impel_line *line) {
    const double *numbers = numbers_of(frame->routine, line);
    int32_t domain = (int32_t)numbers[GATHER_DOMAIN], axis = (int32_t)numbers[GATHER_AXIS];
    axis_list axes = axes_of(frame->routine, domain);
    const projection *from = projected(frame, (int32_t)line->domain, domain, axis);
    const int32_t *starts = frame->domains[line->domain].starts, *sources = frame->domains[domain].starts;
    const double *values = register_at(frame, line->a), *positions = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        int32_t length = sources[agent] < sources[agent + 1] ? axis_length(frame, axis, agent) : 0;
        int64_t stride = stride_of(frame, &axes, axis, agent);
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) {
            bool is_there = positions[row] >= 0.0 && positions[row] < length;
            out[row] = is_there ? values[from[row].row + (int32_t)positions[row] * stride] : 0.0;
        }
    }
}
