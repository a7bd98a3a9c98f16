/* Checks that each loop is whole, and that its views stay within what they view. */
#include "soundness.h"

/* Only such a domain is counted, and so known to fit. */
static bool is_used(const impel_routine *routine, double domain) {
    for (int32_t used = 0; used < routine->used_domains.count; used++) {
        if (used_domain(routine, used) == domain) return true;
    }
    return domain == IMPEL_AGENT;
}

static bool are_slots_of(const axis_list *axes, double number) {
    if (!(number >= 0.0 && number <= UINT32_MAX) || number != (uint32_t)number) return false;
    for (uint32_t slots = (uint32_t)number; slots; slots >>= IMPEL_SLOT_BITS) {
        if (!is_within(first_slot(slots), 0, axes->count)) return false;
    }
    return true;
}

/* Whether the slots name axes that are as long as the domain's own. */
static bool spans_domain(const impel_routine *routine, const axis_list *axes, const impel_view *view) {
    if (!is_used(routine, view->domain) || !are_slots_of(axes, view->slots)) return false;
    axis_list own = axes_of(routine, (int32_t)view->domain);
    uint32_t slots = (uint32_t)view->slots;
    for (int32_t at = 0; at < own.count; at++, slots >>= IMPEL_SLOT_BITS) {
        if (!slots || (axes->items[first_slot(slots)] - own.items[at]) % routine->group_count != 0) return false;
    }
    return !slots && storage_of(routine, (int32_t)view->domain) != IMPEL_STORAGE_SHORTLIST;
}

/* Of a used domain. It is none of the line's own registers. */
static bool is_holder(const impel_routine *routine, double holder, double domain, int64_t own) {
    int32_t storage = storage_of(routine, (int32_t)domain);
    if (storage == IMPEL_STORAGE_BUFFERS) return is_whole_within(holder, 0, routine->buffer_count);
    return storage != IMPEL_STORAGE_NOWHERE && is_whole_within(holder, 0, routine->register_count) &&
           holder != (double)own;
}

static bool is_sound_view(const impel_routine *routine, const axis_list *axes, const impel_view *view, int64_t own) {
    return spans_domain(routine, axes, view) && is_holder(routine, view->holder, view->domain, own);
}

/* 0 for an op that a COMBINE cannot run. */
static uint32_t combined_operands(int32_t op) {
    if (op == IMPEL_OP_WHERE) return 3;
    bool is_arithmetic =
        is_within(op, IMPEL_OP_ADD, IMPEL_OP_MULTIPLY + 1) || op == IMPEL_OP_MINIMUM || op == IMPEL_OP_MAXIMUM;
    return is_arithmetic || is_within(op, IMPEL_OP_LESS, IMPEL_OP_EQUAL + 1) ? 2 : 0;
}

static bool is_sound_combination(const impel_routine *routine, const axis_list *axes, const impel_line *line) {
    const double *numbers = numbers_of(routine, line);
    uint32_t count = line->number_count > 0 ? combined_operands(to_integer(numbers[0])) : 0;
    if (count == 0 || line->number_count != 1 + count * IMPEL_VIEW_WIDTH) return false;
    for (const impel_view *view = (const impel_view *)(numbers + 1); count > 0; view++, count--) {
        bool is_spread = view->domain == IMPEL_SHARED && view->slots == 0.0;
        if (!(is_spread || spans_domain(routine, axes, view)) ||
            !is_holder(routine, view->holder, view->domain, line->target))
            return false;
    }
    return true;
}

static bool is_sound_ranking(const impel_routine *routine, const axis_list *axes, const impel_line *line) {
    const impel_ranking *table = (const impel_ranking *)numbers_of(routine, line);
    const impel_view *view = (const impel_view *)numbers_of(routine, line);
    bool has_domain = line->op == IMPEL_OP_SHORTLIST
                          ? is_used(routine, view->domain) &&
                                storage_of(routine, (int32_t)view->domain) == IMPEL_STORAGE_SHORTLIST &&
                                view->slots == 0.0
                          : spans_domain(routine, axes, view);
    return has_domain && is_holder(routine, table->holder, table->domain, line->a) &&
           is_holder(routine, table->positions, table->domain, line->a) && table->holder != table->positions &&
           are_slots_of(axes, table->order);
}

/* `left` counts the lines between it and the REPEAT. */
static bool is_sound_in_loop(const impel_routine *routine, const axis_list *axes, const impel_line *line,
                             int64_t left) {
    const impel_view *view = (const impel_view *)numbers_of(routine, line);
    int32_t inputs = input_count(routine);
    switch (line->op) {
    case IMPEL_OP_LOOP: return false;
    case IMPEL_OP_SKIP: return numbers_of(routine, line)[0] <= (double)left;
    case IMPEL_OP_GATE: return is_sound_view(routine, axes, view, -1);
    case IMPEL_OP_SPREAD: return is_sound_view(routine, axes, view, line->target);
    case IMPEL_OP_COMBINE: return is_sound_combination(routine, axes, line);
    case IMPEL_OP_KEEP:
    case IMPEL_OP_ADD_UP: return is_sound_view(routine, axes, view, line->a);
    case IMPEL_OP_LOAD_CHUNK: return spans_domain(routine, axes, view) && is_whole_within(view->holder, 0, inputs);
    case IMPEL_OP_STORE_CHUNK:
        return spans_domain(routine, axes, view) &&
               is_whole_within(view->holder, inputs, inputs + routine->result_count);
    case IMPEL_OP_KEEP_GREATEST:
    case IMPEL_OP_SHORTLIST: return is_sound_ranking(routine, axes, line);
    default: return true;
    }
}

static bool ranks_for_agents(const impel_routine *routine, const impel_line *line) {
    const impel_view *view = (const impel_view *)numbers_of(routine, line);
    return line->op == IMPEL_OP_SHORTLIST || (line->op == IMPEL_OP_KEEP_GREATEST && view->domain == IMPEL_AGENT);
}

/* From its LOOP to its REPEAT. Every line after the first has the chunk's rows, so none runs while no loop does. */
static bool is_sound_loop(const impel_routine *routine, const impel_line *first, const impel_line *last) {
    const impel_loop_header *header = (const impel_loop_header *)numbers_of(routine, first);
    if (first->domain != IMPEL_AGENT || !is_used(routine, header->product) ||
        header->product < first_product(routine)) {
        return false;
    }
    axis_list axes = axes_of(routine, (int32_t)header->product);
    if (!is_whole_within(header->first_inner, 0, axes.count) ||
        !is_whole_within(header->gate_count, 0, fewer(IMPEL_MOST_GATES + 1, last - first))) {
        return false;
    }
    int32_t shortlists = 0;
    for (const impel_line *line = first + 1; line <= last; line++) {
        shortlists += line->op == IMPEL_OP_SHORTLIST;
        if ((int32_t)line->domain != chunk_domain(routine) ||
            (line->op == IMPEL_OP_GATE) != (line - first <= (int32_t)header->gate_count) ||
            !is_sound_in_loop(routine, &axes, line, last - line - 1)) {
            return false;
        }
    }
    return shortlists <= 1 && (header->has_ceiling == 0.0 || ranks_for_agents(routine, last - 1));
}

static bool is_sound_fetch(const impel_routine *routine, const impel_line *line) {
    const impel_view *view = (const impel_view *)numbers_of(routine, line);
    return line->domain >= IMPEL_AGENT && is_used(routine, view->domain) && view->slots == 0.0 &&
           is_holder(routine, view->holder, view->domain, line->target);
}

bool impel_has_sound_loops(const impel_routine *routine) {
    const impel_line *first = NULL;
    for (const impel_line *line = lines_of(routine), *end = line + routine->lines.count; line < end; line++) {
        if (!first && line->op == IMPEL_OP_LOOP) first = line;
        if (line->op == IMPEL_OP_FETCH && !is_sound_fetch(routine, line)) return false;
        bool needs_loop =
            (int32_t)line->domain == chunk_domain(routine) || (line->op > IMPEL_OP_LOOP && line->op != IMPEL_OP_FETCH);
        if (needs_loop && !first) return false;
        if (line->op != IMPEL_OP_REPEAT) continue;
        if (!is_sound_loop(routine, first, line)) return false;
        first = NULL;
    }
    return !first;
}
