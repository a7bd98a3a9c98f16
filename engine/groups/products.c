#include "products.h"

#include "../frame.h"
#include "../math/scalars.h"

/* Where a row of a wide domain falls in a narrow one, and its position along the axes that the narrow one lacks. */
typedef struct projection {
    int32_t row, position;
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

/* Each axis, from the last to the first, repeats the rows so far for each of its other members. */
static void project_agent(const impel_frame *frame, const axis_list *wide, const axis_list *narrow, int32_t agent,
                          projection *rows) {
    int32_t count = 1, row_step = 1, position_step = 1;
    for (int32_t at = wide->count - 1; at >= 0; at--) {
        int32_t length = axis_length(frame, wide->items[at], agent);
        bool is_kept = has_axis(narrow, wide->items[at]);
        for (int32_t row = count; row < count * length; row++) {
            rows[row].row = rows[row - count].row + (is_kept ? row_step : 0);
            rows[row].position = rows[row - count].position + (is_kept ? 0 : position_step);
        }
        count *= length;
        *(is_kept ? &row_step : &position_step) *= length;
    }
}

/* For each of the block's rows of the wide domain. */
static const projection *projected(const impel_frame *frame, int32_t wide, int32_t narrow) {
    axis_list wide_axes = axes_of(frame->routine, wide), narrow_axes = axes_of(frame->routine, narrow);
    const int32_t *starts = frame->domains[wide].starts;
    projection *rows = (projection *)frame->scratch;
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        if (starts[agent] == starts[agent + 1]) continue;
        projection first = {frame->domains[narrow].starts[agent], 0};
        rows[starts[agent]] = first;
        project_agent(frame, &wide_axes, &narrow_axes, agent, rows + starts[agent]);
    }
    return rows;
}

void impel_broadcast_along_axes(const impel_frame *frame, const impel_line *line, int32_t narrow) {
    const projection *from = projected(frame, (int32_t)line->domain, narrow);
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t row = 0; row < frame->domains[line->domain].count; row++) out[row] = values[from[row].row];
}

void impel_reduce_along_axes(const impel_frame *frame, const impel_line *line, int32_t wide) {
    const projection *to = projected(frame, wide, (int32_t)line->domain);
    const double *values = register_at(frame, line->a), *positions = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    double *best = line->op == IMPEL_OP_GREATEST ? out : spare_register(frame, 0);
    int32_t rows = frame->domains[line->domain].count;
    for (int32_t row = 0; row < rows; row++) {
        out[row] = line->op == IMPEL_OP_POSITION_OF_GREATEST ? -1.0 : 0.0;
        best[row] = IMPEL_NOTHING;
    }
    for (int32_t from = 0; from < frame->domains[wide].count; from++) {
        int32_t row = to[from].row;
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
