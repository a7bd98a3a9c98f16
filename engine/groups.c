#include "groups.h"

#include "frame.h"
#include "math/scalars.h"

/* A reduction names its group's domain in its numbers. */
static const int32_t *starts_of_reduced(const impel_frame *frame, const impel_line *line) {
    return frame->domains[(int32_t)numbers_of(frame->routine, line)[0]].starts;
}

void impel_broadcast(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = frame->domains[line->domain].starts;
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        double value = values[agent];
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) out[row] = value;
    }
}

void impel_sum(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = starts_of_reduced(frame, line);
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        double total = 0.0;
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) total += values[row];
        out[agent] = saturated(total);
    }
}

void impel_greatest(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = starts_of_reduced(frame, line);
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        double greatest = IMPEL_NOTHING;
        int32_t position = -1;
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) {
            /* By arithmetic, since a branch on scores would often be mispredicted. */
            position += (values[row] > greatest) * (row - starts[agent] - position);
            greatest = greater(values[row], greatest);
        }
        out[agent] = line->op == IMPEL_OP_GREATEST ? greatest : position;
    }
}

void impel_member_at(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = starts_of_reduced(frame, line);
    const double *values = register_at(frame, line->a), *positions = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        bool is_there = positions[agent] >= 0.0 && positions[agent] < starts[agent + 1] - starts[agent];
        out[agent] = is_there ? values[starts[agent] + (int32_t)positions[agent]] : 0.0;
    }
}
