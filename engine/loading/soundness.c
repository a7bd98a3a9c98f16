#include "soundness.h"

/* Far more than any brain needs, and few enough that no size which is made of them overflows. */
enum { MOST_OF_A_KIND = 1 << 24 };

static bool is_count(int32_t count) { return is_within(count, 0, MOST_OF_A_KIND); }

static bool is_sound_product(const impel_routine *routine, const impel_product *product, const char *end) {
    if (!FITS(int32_t, product->axes, end) || !is_within(product->axes.count, 0, IMPEL_MOST_AXES + 1)) return false;
    if (!is_within(product->storage, 0, IMPEL_STORAGE_END)) return false;
    const int32_t *axes = ITEMS(int32_t, product->axes);
    for (axis_list seen = {0, {0}}; seen.count < product->axes.count; seen.count++) {
        if (axes[seen.count] < 0 || has_axis(&seen, axes[seen.count])) return false;
        seen.items[seen.count] = axes[seen.count];
    }
    return routine->group_count > 0 && (product->axes.count == 0) == (product->storage == IMPEL_STORAGE_SHORTLIST);
}

/* They ascend, so that members are counted before their combinations. */
static bool has_sound_used_domains(const impel_routine *routine, const char *end) {
    if (!FITS(int32_t, routine->used_domains, end)) return false;
    for (int32_t used = 1; used < routine->used_domains.count; used++) {
        if (used_domain(routine, used) <= used_domain(routine, used - 1)) return false;
    }
    return are_within(&routine->used_domains, IMPEL_FIRST_GROUP, domain_count(routine));
}

static bool has_sound_domains(const impel_routine *routine, const char *end) {
    if (!FITS(int32_t, routine->input_domains, end) || !FITS(impel_product, routine->products, end) ||
        !is_count(input_count(routine)) || !is_count(routine->products.count) ||
        !is_within(routine->group_count, 0, input_count(routine) + 1)) {
        return false;
    }
    for (int32_t index = 0; index < routine->products.count; index++) {
        if (!is_sound_product(routine, ITEMS(impel_product, routine->products) + index, end)) return false;
    }
    return are_within(&routine->input_domains, IMPEL_AGENT, domain_count(routine)) &&
           has_sound_used_domains(routine, end);
}

static bool are_agent_inputs(const impel_routine *routine, const impel_span *span, const char *end, bool may_be_none) {
    if (!FITS(int32_t, *span, end)) return false;
    for (int32_t at = 0; at < span->count; at++) {
        int32_t input = ITEMS(int32_t, *span)[at];
        if (!is_agent_input(routine, input) && !(may_be_none && input == -1)) return false;
    }
    return true;
}

static bool has_sound_tick(const impel_routine *routine, const char *end) {
    const impel_tick_header *tick = &routine->tick;
    if (!FITS(impel_reported, tick->reported, end)) return false;
    for (int32_t index = 0; index < tick->reported.count; index++) {
        const impel_reported *layer = ITEMS(impel_reported, tick->reported) + index;
        if (!is_agent_input(routine, layer->action_column) || !is_agent_input(routine, layer->column)) return false;
    }
    bool has_clock = is_agent_input(routine, tick->time_column) && is_agent_input(routine, tick->last_time_column);
    return (has_clock || (tick->time_column == -1 && tick->last_time_column == -1 && tick->lifetimes.count == 0)) &&
           is_agent_input_or_none(routine, tick->elapsed_column) &&
           is_agent_input_or_none(routine, tick->event_column) &&
           is_within(tick->changed_count, 0, input_count(routine) + 1) &&
           is_within(tick->event_width, 0, input_count(routine) + 1) &&
           are_agent_inputs(routine, &tick->timestamp_columns, end, false) &&
           are_agent_inputs(routine, &tick->report_columns, end, true) && FITS(double, tick->lifetimes, end) &&
           FITS(impel_handler_header, tick->handlers, end);
}

static bool has_sound_header(const impel_routine *routine, const char *end) {
    return FITS(impel_line, routine->lines, end) && FITS(uint32_t, routine->lists, end) &&
           FITS(double, routine->numbers, end) && FITS(impel_search, routine->searches, end) &&
           is_count(routine->register_count) && is_count(routine->buffer_count) && is_count(routine->result_count) &&
           has_sound_domains(routine, end) && has_sound_tick(routine, end);
}

/* A search's step, or a handler. Neither has any of its own. */
static bool is_sound_inner(const impel_routine *routine, const impel_routine *inner, const char *end,
                           int32_t memory_count) {
    return has_sound_header(inner, end) && inner->searches.count == 0 && inner->tick.handlers.count == 0 &&
           inner->group_count == routine->group_count && impel_has_sound_code(inner, memory_count);
}

static bool has_sound_moves(const impel_search *search) {
    for (int32_t index = 0; index < search->moves.count; index++) {
        const impel_move *move = &moves_of(search)[index];
        int64_t changes = move->change_count;
        if (changes < 0 || !is_within(move->first_change, 0, search->changes.count - changes + 1) ||
            !is_within(move->first_result, 0, step_of(search)->result_count - (FIRST_CHANGE_RESULT + changes) + 1)) {
            return false;
        }
    }
    return are_within(&search->changes, 0, search->variable_count);
}

/* What no step changes is copied from the routine's registers. */
static bool has_sound_given(const impel_routine *routine, const impel_search *search) {
    const impel_routine *step = step_of(search);
    for (int32_t input = step->group_count + search->variable_count; input < input_count(step); input++) {
        if (!is_in_registers(routine, input_domain(step, input))) return false;
    }
    return true;
}

static bool is_sound_search(const impel_routine *routine, const impel_search *search, const char *end) {
    if (search->step.count != 1 || !FITS(impel_routine, search->step, end)) return false;
    const impel_routine *step = step_of(search);
    return is_sound_inner(routine, step, end, 0) && step->result_count > GOAL_RESULT &&
           is_within(search->variable_count, 0, input_count(step) - step->group_count + 1) && is_count(search->depth) &&
           is_within(search->most_states, 1, IMPEL_MOST_STATES + 1) && FITS(impel_move, search->moves, end) &&
           FITS(int32_t, search->changes, end) && has_sound_moves(search) && has_sound_given(routine, search);
}

static bool is_sound_handler(const impel_routine *routine, const impel_handler_header *handler, const char *end) {
    const impel_routine *own = &handler->routine;
    return is_sound_inner(routine, own, end, routine->tick.lifetimes.count) && own->result_count == 0 &&
           input_count(own) <= input_count(routine) && are_agent_inputs(routine, &handler->columns, end, false) &&
           handler->columns.count <= routine->tick.event_width;
}

bool impel_is_sound(const void *image, uint64_t size) {
    const impel_routine *routine = (const impel_routine *)image;
    const char *end = (const char *)image + size;
    if ((uintptr_t)image % sizeof(double) != 0 || size < sizeof *routine || !has_sound_header(routine, end)) {
        return false;
    }
    for (int32_t index = 0; index < routine->searches.count; index++) {
        const impel_search *search = search_at(routine, index);
        if (search->step.count != 0 && !is_sound_search(routine, search, end)) return false;
    }
    for (int32_t index = 0; index < routine->tick.handlers.count; index++) {
        if (!is_sound_handler(routine, handler_at(routine, index), end)) return false;
    }
    return impel_has_sound_code(routine, routine->tick.lifetimes.count);
}
