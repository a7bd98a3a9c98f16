#include "loop.h"

#include "../math/scalars.h"
#include "../tick/tick.h"

static const double HOLDS = 0.5;
/* A guess at the share of runs whose ceiling reaches the best score so far. */
#define SHARE_PAST_CEILING 0.5

loop *impel_lay_out_loop(arena *memory, const impel_routine *routine, int32_t rows) {
    if (!has_loops(routine)) return NULL;
    loop *own = TAKE(memory, loop, 1);
    heap_entry *shortlist = TAKE(memory, heap_entry, rows);
    if (own) own->shortlist = shortlist;
    return own;
}

static const impel_loop_header *header_of(const impel_frame *frame) {
    return (const impel_loop_header *)numbers_of(frame->routine, frame->loop->first);
}

static view gate_at(const impel_frame *frame, int32_t index) {
    return view_of(frame, numbers_of(frame->routine, frame->loop->first + 1 + index));
}

static bool is_ceiling(const impel_frame *frame, int32_t index) {
    return header_of(frame)->has_ceiling != 0.0 && index + 1 == (int32_t)header_of(frame)->gate_count;
}

/* What a row must reach to be kept, which rises as the loop runs. */
static const double *score_to_beat(const impel_frame *frame, int32_t agent) {
    const impel_line *sink = frame->loop->last - 1;
    view kept = view_of(frame, numbers_of(frame->routine, sink));
    if (sink->op == IMPEL_OP_KEEP_GREATEST) return kept.values + agent;
    return kept.starts[agent] < kept.starts[agent + 1] ? &frame->loop->shortlist[kept.starts[agent]].cost : &HOLDS;
}

static bool has_slot(uint32_t slots, int32_t slot) {
    while (slots && first_slot(slots) != slot) slots >>= IMPEL_SLOT_BITS;
    return slots != 0;
}

static double share_that_holds(view of, int32_t agent) {
    int32_t count = 0;
    for (int32_t row = of.starts[agent]; row < of.starts[agent + 1]; row++) count += of.values[row] >= HOLDS;
    return (double)count / (of.starts[agent + 1] - of.starts[agent]);
}

/* Long runs are cheaper, but a gate can pass over only whole runs. No result depends on the choice. Gives -1 if some
 * gate fails everywhere. */
static int32_t cheapest_inner_axis(const impel_frame *frame, const run *of) {
    const impel_loop_header *header = header_of(frame);
    int32_t count = frame->loop->axes.count, inner = count - 1;
    double costs[IMPEL_MOST_AXES];
    for (int32_t slot = 0; slot < count; slot++) costs[slot] = 1.0 + header->run_cost / of->lengths[slot];
    for (int32_t index = 0; index < (int32_t)header->gate_count; index++) {
        view truths = gate_at(frame, index);
        double share = is_ceiling(frame, index) ? SHARE_PAST_CEILING : share_that_holds(truths, of->agent);
        if (share == 0.0) return -1;
        for (int32_t slot = 0; slot < count; slot++) costs[slot] *= has_slot(truths.slots, slot) ? 1.0 : share;
    }
    for (int32_t slot = count - 2; slot >= 0 && slot >= (int32_t)header->first_inner; slot--) {
        if (costs[slot] < costs[inner]) inner = slot;
    }
    return inner;
}

/* Tells whether the agent has any row to visit. */
static bool enter_agent(const impel_frame *frame, int32_t agent) {
    loop *own = frame->loop;
    run *next = &own->next;
    next->agent = agent;
    if (rows_of_agent(frame, (int32_t)header_of(frame)->product, agent) == 0) return false;
    for (int32_t slot = 0; slot < own->axes.count; slot++) {
        next->members[slot] = 0;
        next->lengths[slot] = axis_length(frame, own->axes.items[slot], agent);
    }
    next->inner = cheapest_inner_axis(frame, next);
    own->gate_count = own->first_changed = 0;
    for (int32_t index = 0; next->inner >= 0 && index < (int32_t)header_of(frame)->gate_count; index++) {
        view truths = gate_at(frame, index);
        const double *least = is_ceiling(frame, index) ? score_to_beat(frame, agent) : &HOLDS;
        gate made = {truths.values + truths.starts[agent], least, truths.slots, own->axes.count - 1};
        if (!made.slots || has_slot(made.slots, next->inner)) continue;
        while (!has_slot(made.slots, made.last_slot)) made.last_slot--;
        own->gates[own->gate_count++] = made;
    }
    return next->inner >= 0;
}

/* To the first run that differs from this one at `slot` or before it. */
static void pass_over(loop *own, int32_t slot) {
    run *next = &own->next;
    next->members[next->inner] = 0;
    for (int32_t later = slot + 1; later < own->axes.count; later++) next->members[later] = 0;
    for (; slot >= 0; slot--) {
        own->first_changed = (int32_t)fewer(own->first_changed, slot);
        if (slot != next->inner && ++next->members[slot] < next->lengths[slot]) return;
        next->members[slot] = 0;
    }
    own->is_agent_done = true;
}

/* Moves on to a run for which the gates hold, and tells whether there is one. */
static bool find_run(const impel_frame *frame) {
    loop *own = frame->loop;
    for (int32_t passed = 0; own->is_agent_done || passed < own->gate_count;) {
        const gate *next = &own->gates[passed];
        if (own->is_agent_done) {
            if (own->next.agent + 1 == agents_in_block(frame)) return false;
            own->is_agent_done = !enter_agent(frame, own->next.agent + 1);
            passed = 0;
        } else if (next->last_slot < own->first_changed ||
                   next->values[place_in(&own->next, next->slots).row] >= *next->least) {
            passed++;
        } else {
            pass_over(own, next->last_slot);
            passed = 0;
        }
    }
    own->first_changed = own->axes.count;
    return true;
}

/* No longer than the shared rows, which its lines read. Gives its count of rows. */
static int32_t next_chunk(impel_frame *frame) {
    loop *own = frame->loop;
    int32_t count = 0, rows = 0, room = (int32_t)fewer(IMPEL_CHUNK_ROWS, frame->domains[IMPEL_SHARED].count);
    own->starts[0] = 0;
    for (run *next = &own->next; count < MOST_RUNS && find_run(frame); count++) {
        int32_t length = (int32_t)fewer(next->lengths[next->inner] - next->members[next->inner], room);
        if (length > room - rows) break;
        own->runs[count] = *next;
        own->agents[count] = next->agent;
        own->starts[count + 1] = rows += length;
        next->members[next->inner] += length;
        if (next->members[next->inner] == next->lengths[next->inner]) pass_over(own, own->axes.count - 1);
    }
    row_runs chunk = {count, own->starts, own->agents};
    frame->chunk = chunk;
    return frame->domains[chunk_domain(frame->routine)].count = rows;
}

static void fill(const impel_frame *frame, double holder, double domain, double value) {
    double *rows = holder_at(frame, holder, domain);
    for (int32_t row = 0, count = frame->domains[(int32_t)domain].count; row < count; row++) rows[row] = value;
}

/* Gives each agent as many rows as its top can have, which all start with a score of 0. */
static bool open_shortlist(const impel_frame *frame, const impel_line *line, block_rows *rows) {
    const double *tops = register_at(frame, line->b);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        int32_t options = rows_of_agent(frame, (int32_t)header_of(frame)->product, agent);
        int64_t end = rows->starts[agent] + fewer(more(to_integer(tops[agent]), 0), options);
        if (end > frame->capacity) return false;
        rows->count = rows->starts[agent + 1] = (int32_t)end;
    }
    heap_entry none = {0.0, 0};
    for (int32_t row = 0; row < rows->count; row++) frame->loop->shortlist[row] = none;
    return true;
}

static void close_shortlist(const impel_frame *frame, const impel_ranking *table) {
    const int32_t *starts = frame->domains[(int32_t)table->domain].starts;
    double *scores = register_at(frame, (uint32_t)table->holder);
    double *positions = register_at(frame, (uint32_t)table->positions);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        heap best = {frame->loop->shortlist + starts[agent], starts[agent + 1] - starts[agent]};
        for (; best.size > 0; pop_item(&best)) {
            int64_t row = starts[agent] + best.size - 1;
            scores[row] = best.entries->cost;
            positions[row] = scores[row] > 0.0 ? (double)order_of((uint32_t)best.entries->order) : -1.0;
        }
    }
}

static bool open_sink(const impel_frame *frame, const impel_line *line) {
    const impel_ranking *table = (const impel_ranking *)numbers_of(frame->routine, line);
    if (line->op == IMPEL_OP_ADD_UP) fill(frame, table->holder, table->domain, 0.0);
    if (line->op == IMPEL_OP_KEEP_GREATEST) {
        fill(frame, table->holder, table->domain, IMPEL_NOTHING);
        fill(frame, table->positions, table->domain, -1.0);
    }
    return line->op != IMPEL_OP_SHORTLIST || open_shortlist(frame, line, &frame->domains[(int32_t)table->domain]);
}

static void close_sink(const impel_frame *frame, const impel_line *line) {
    const double *numbers = numbers_of(frame->routine, line);
    if (line->op == IMPEL_OP_SHORTLIST) close_shortlist(frame, (const impel_ranking *)numbers);
    if (line->op != IMPEL_OP_ADD_UP) return;
    view sums = view_of(frame, numbers);
    for (int32_t row = 0; row < frame->domains[sums.domain].count; row++)
        sums.values[row] = saturated(sums.values[row]);
}

const impel_line *impel_begin_loop(impel_frame *frame, const impel_line *line) {
    loop *own = frame->loop;
    own->first = line;
    own->axes = axes_of(frame->routine, (int32_t)header_of(frame)->product);
    own->next.agent = -1;
    own->is_agent_done = true;
    for (own->last = line; own->last->op != IMPEL_OP_REPEAT; own->last++) {
        if (open_sink(frame, own->last)) continue;
        frame->tick->job->lacks_rows = true;
        return NULL;
    }
    return impel_repeat_loop(frame);
}

const impel_line *impel_repeat_loop(impel_frame *frame) {
    const loop *own = frame->loop;
    if (next_chunk(frame) > 0) return own->first + (int32_t)header_of(frame)->gate_count;
    for (const impel_line *line = own->first; line < own->last; line++) close_sink(frame, line);
    return own->last;
}
