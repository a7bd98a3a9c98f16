#include "groups.h"

#include "../frame.h"
#include "../math/scalars.h"
#include "products.h"

static int32_t operand_domain(const impel_frame *frame, const impel_line *line) {
    return (int32_t)numbers_of(frame->routine, line)[0];
}

void impel_broadcast(const impel_frame *frame, const impel_line *line) {
    if (operand_domain(frame, line) != IMPEL_AGENT) {
        impel_broadcast_along_axes(frame, line, operand_domain(frame, line));
        return;
    }
    const int32_t *starts = frame->domains[line->domain].starts;
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        double value = values[agent];
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) out[row] = value;
    }
}

static void sum(int32_t agents, const int32_t *starts, double *out, const double *values) {
    for (int32_t agent = 0; agent < agents; agent++) {
        double total = 0.0;
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) total += values[row];
        out[agent] = saturated(total);
    }
}

static void greatest(int32_t agents, const int32_t *starts, double *out, const double *values, bool gives_position) {
    for (int32_t agent = 0; agent < agents; agent++) {
        double best = IMPEL_NOTHING;
        int32_t position = -1;
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) {
            /* By arithmetic, since a branch on scores would often be mispredicted. */
            position += (values[row] > best) * (row - starts[agent] - position);
            best = greater(values[row], best);
        }
        out[agent] = gives_position ? position : best;
    }
}

static void member_at(int32_t agents, const int32_t *starts, double *out, const double *values,
                      const double *positions) {
    for (int32_t agent = 0; agent < agents; agent++) {
        bool is_there = positions[agent] >= 0.0 && positions[agent] < starts[agent + 1] - starts[agent];
        out[agent] = is_there ? values[starts[agent] + (int32_t)positions[agent]] : 0.0;
    }
}

void impel_reduce(const impel_frame *frame, const impel_line *line) {
    if (line->domain != IMPEL_AGENT) {
        impel_reduce_along_axes(frame, line, operand_domain(frame, line));
        return;
    }
    const int32_t *starts = frame->domains[operand_domain(frame, line)].starts;
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    switch (line->op) {
    case IMPEL_OP_SUM: sum(agents_in_block(frame), starts, out, values); break;
    case IMPEL_OP_MEMBER_AT: member_at(agents_in_block(frame), starts, out, values, register_at(frame, line->b)); break;
    default: greatest(agents_in_block(frame), starts, out, values, line->op == IMPEL_OP_POSITION_OF_GREATEST);
    }
}

void impel_number_rows(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = frame->domains[line->domain].starts;
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) out[row] = row - starts[agent];
    }
}

void impel_find(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = frame->domains[line->domain].starts;
    const int32_t *members = frame->domains[operand_domain(frame, line)].starts;
    const double *keys = register_at(frame, line->a), *sought = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        for (int32_t row = starts[agent]; row < starts[agent + 1]; row++) {
            int32_t member = sought[row] >= 0.0 ? members[agent] : members[agent + 1];
            while (member < members[agent + 1] && keys[member] != sought[row]) member++;
            out[row] = member < members[agent + 1] ? member - members[agent] : -1;
        }
    }
}
