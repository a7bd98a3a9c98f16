#include "groups.h"

#include "../frame.h"
#include "../math/scalars.h"

static int32_t operand_domain(const impel_frame *frame, const impel_line *line) {
    return (int32_t)numbers_of(frame->routine, line)[0];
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

void impel_reduce(const impel_frame *frame, const impel_line *line) {
    const int32_t *starts = frame->domains[operand_domain(frame, line)].starts;
    const double *values = register_at(frame, line->a);
    double *out = register_at(frame, line->target);
    if (line->op == IMPEL_OP_SUM) {
        sum(agents_in_block(frame), starts, out, values);
    } else {
        greatest(agents_in_block(frame), starts, out, values, line->op == IMPEL_OP_POSITION_OF_GREATEST);
    }
}

void impel_gather(const impel_frame *frame, const impel_line *line, const double *values, int32_t domain,
                  const double *positions) {
    row_runs runs = runs_of(frame, line->domain);
    const int32_t *members = frame->domains[domain].starts;
    double *out = register_at(frame, line->target);
    for (int32_t run = 0; run < runs.count; run++) {
        int32_t first = members[runs.agents[run]], count = members[runs.agents[run] + 1] - first;
        for (int32_t row = runs.starts[run]; row < runs.starts[run + 1]; row++) {
            bool is_there = positions[row] >= 0.0 && positions[row] < count;
            out[row] = is_there ? values[first + (int32_t)positions[row]] : 0.0;
        }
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
    row_runs runs = runs_of(frame, line->domain);
    const int32_t *members = frame->domains[operand_domain(frame, line)].starts;
    const double *keys = register_at(frame, line->a), *sought = register_at(frame, line->b);
    double *out = register_at(frame, line->target);
    for (int32_t run = 0; run < runs.count; run++) {
        for (int32_t row = runs.starts[run], agent = runs.agents[run]; row < runs.starts[run + 1]; row++) {
            int32_t member = sought[row] >= 0.0 ? members[agent] : members[agent + 1];
            while (member < members[agent + 1] && keys[member] != sought[row]) member++;
            out[row] = member < members[agent + 1] ? member - members[agent] : -1;
        }
    }
}
