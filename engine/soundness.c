/* Checks an image whole, so that the rest of the engine can trust every index in it. */
#include "fuzzy/tables.h"
#include "math/scalars.h"
#include "routine.h"

/* Far more than any brain needs, and few enough that no size which is made of them overflows. */
enum { MOST_OF_A_KIND = 1 << 24 };

static bool is_group_or_agent(const impel_routine *routine, double domain) {
    return is_whole_within(domain, IMPEL_AGENT, IMPEL_FIRST_GROUP + routine->group_count);
}

/* Whether so many items, at an offset from their header, are aligned and lie before the end of the image. */
static bool fits(const void *header, const char *end, int32_t offset, int32_t count, size_t size) {
    return offset >= 0 && count >= 0 && ((uintptr_t)header + (uintptr_t)offset) % sizeof(double) == 0 &&
           (uint64_t)offset + (uint64_t)count * size <= (uint64_t)(end - (const char *)header);
}

static bool is_sound_draw(const impel_routine *routine, const impel_line *line) {
    if (line->number_count != DRAW_FIRST_DOMAIN + line->b / 2) return false;
    for (uint32_t at = DRAW_FIRST_DOMAIN; at < line->number_count; at++) {
        if (!is_group_or_agent(routine, numbers_of(routine, line)[at])) return false;
    }
    return true;
}

/* NULL unless the routine has that search, with its step. */
static const impel_search *search_named(const impel_routine *routine, double index) {
    bool is_there = is_whole_within(index, 0, routine->search_count) && search_at(routine, (int32_t)index)->step_offset;
    return is_there ? search_at(routine, (int32_t)index) : NULL;
}

/* What the numbers of each op must hold, once it is known that there are enough of them. */
static bool has_sound_numbers(const impel_routine *routine, const impel_line *line) {
    const double *numbers = numbers_of(routine, line);
    const impel_search *search = NULL;
    switch (line->op) {
    case IMPEL_OP_LOAD:
    case IMPEL_OP_LOAD_RESCALED: return is_whole_within(numbers[0], 0, routine->input_count);
    case IMPEL_OP_STORE:
    case IMPEL_OP_STORE_INTEGER:
        return is_whole_within(numbers[0], routine->input_count, routine->input_count + routine->result_count);
    case IMPEL_OP_SKIP: return is_whole_within(numbers[0], 0, lines_of(routine) + routine->line_count - line);
    case IMPEL_OP_CONJOIN:
    case IMPEL_OP_DISJOIN: return is_whole_within(numbers[0], 1, IMPEL_NORM_END);
    case IMPEL_OP_POLYLINE: return line->number_count >= 2;
    case IMPEL_OP_BEZIER: return line->number_count >= IMPEL_KEY_WIDTH;
    case IMPEL_OP_BROADCAST: return is_group_or_agent(routine, line->domain);
    case IMPEL_OP_SUM:
    case IMPEL_OP_GREATEST:
    case IMPEL_OP_POSITION_OF_GREATEST:
    case IMPEL_OP_MEMBER_AT: return is_group_or_agent(routine, numbers[0]);
    case IMPEL_OP_DRAW: return is_sound_draw(routine, line);
    case IMPEL_OP_CLIPPED_CENTROID: return impel_is_sound_centroid(numbers, line->number_count, line->b);
    case IMPEL_OP_DEFUZZIFY: return impel_is_sound_outline(numbers, line->number_count, line->b);
    case IMPEL_OP_SEARCH:
        search = search_named(routine, numbers[0]);
        return search &&
               (int64_t)line->b == FIRST_VARIABLE_OPERAND + step_of(search)->input_count - routine->group_count;
    case IMPEL_OP_FOUND:
        search = search_named(routine, numbers[0]);
        return search && is_whole_within(numbers[1], 0, 2 * (int64_t)search->depth);
    default: return true;
    }
}

/* A field that the op does not use is 0. */
static bool has_sound_registers(const impel_routine *routine, const impel_line *line, int operand_count) {
    const uint32_t own[] = {line->a, line->b, line->c}, *operands = own;
    int64_t count = fewer(operand_count, IMPEL_COUNT(own));
    if (operand_count == IMPEL_ANY) {
        if ((int64_t)line->a + line->b > routine->list_length) return false;
        operands = lists_of(routine) + line->a;
        count = line->b;
    }
    for (int64_t unused = operand_count == IMPEL_ANY ? 2 : count; unused < IMPEL_COUNT(own); unused++) {
        if (own[unused] != 0) return false;
    }
    bool has_target = line->op != IMPEL_OP_STORE && line->op != IMPEL_OP_STORE_INTEGER && line->op != IMPEL_OP_SKIP;
    for (int64_t at = 0; at < count; at++) {
        if (!is_within(operands[at], 0, routine->register_count) || (has_target && operands[at] == line->target))
            return false;
    }
    return is_within(line->target, 0, has_target ? routine->register_count : 1);
}

static bool is_sound_line(const impel_routine *routine, const impel_line *line) {
    static const struct { int8_t operands, numbers; } counts[] = {{0, 0}, IMPEL_OP_COUNTS};
    return is_within(line->op, 1, IMPEL_OP_END) &&
           is_within(line->domain, 0, IMPEL_FIRST_GROUP + routine->group_count) &&
           (int64_t)line->first_number + line->number_count <= routine->number_count &&
           (counts[line->op].numbers == IMPEL_ANY || (int64_t)line->number_count == counts[line->op].numbers) &&
           has_sound_registers(routine, line, counts[line->op].operands) && has_sound_numbers(routine, line);
}

static bool has_sound_code(const impel_routine *routine) {
    const uint32_t *lists = lists_of(routine);
    if (routine->list_length < 1 || !is_within(lists[0], 0, routine->list_length)) return false;
    for (uint32_t at = 1; at <= lists[0]; at++) {
        if (!is_within(lists[at], 0, routine->line_count)) return false;
        if (lines_of(routine)[lists[at]].op != IMPEL_OP_LOAD &&
            lines_of(routine)[lists[at]].op != IMPEL_OP_LOAD_RESCALED)
            return false;
    }
    for (int32_t input = 0; input < routine->input_count; input++) {
        if (!is_within(input_domain(routine, input), 0, IMPEL_FIRST_GROUP + routine->group_count)) return false;
    }
    for (int32_t at = 0; at < routine->line_count; at++) {
        if (!is_sound_line(routine, &lines_of(routine)[at])) return false;
    }
    return true;
}

static bool has_sound_header(const impel_routine *routine, const char *end) {
    return fits(routine, end, routine->lines_offset, routine->line_count, sizeof(impel_line)) &&
           fits(routine, end, routine->lists_offset, routine->list_length, sizeof(uint32_t)) &&
           fits(routine, end, routine->numbers_offset, routine->number_count, sizeof(double)) &&
           fits(routine, end, routine->input_domains_offset, routine->input_count, sizeof(int32_t)) &&
           fits(routine, end, routine->searches_offset, routine->search_count, sizeof(impel_search)) &&
           is_within(routine->register_count, 0, MOST_OF_A_KIND) &&
           is_within(routine->result_count, 0, MOST_OF_A_KIND) && is_within(routine->input_count, 0, MOST_OF_A_KIND) &&
           is_within(routine->group_count, 0, routine->input_count + 1);
}

static bool has_sound_moves(const impel_search *search) {
    for (int32_t index = 0; index < search->move_count; index++) {
        const impel_move *move = &moves_of(search)[index];
        int64_t changes = move->change_count;
        if (changes < 0 || !is_within(move->first_change, 0, search->change_count - changes + 1) ||
            !is_within(move->first_result, 0, step_of(search)->result_count - (FIRST_CHANGE_RESULT + changes) + 1)) {
            return false;
        }
    }
    for (int32_t change = 0; change < search->change_count; change++) {
        if (!is_within(changes_of(search)[change], 0, search->variable_count)) return false;
    }
    return true;
}

/* A pass is made short enough for the members of the groups that are listed as used, so no other may be given. */
static bool has_sound_groups(const impel_search *search) {
    const impel_routine *step = step_of(search);
    const int32_t *used = used_groups_of(search), *end = used + search->used_group_count;
    for (const int32_t *domain = used; domain < end; domain++) {
        if (!is_within(*domain, IMPEL_FIRST_GROUP, IMPEL_FIRST_GROUP + step->group_count)) return false;
    }
    for (int32_t input = step->group_count + search->variable_count; input < step->input_count; input++) {
        const int32_t *domain = used;
        while (domain < end && *domain != input_domain(step, input)) domain++;
        if (domain == end && input_domain(step, input) != IMPEL_AGENT) return false;
    }
    return true;
}

static bool is_sound_search(const impel_routine *routine, const impel_search *search, const char *end) {
    if (!fits(search, end, search->step_offset, 1, sizeof(impel_routine))) return false;
    const impel_routine *step = step_of(search);
    return has_sound_header(step, end) && step->search_count == 0 && has_sound_code(step) &&
           step->group_count == routine->group_count && step->result_count > GOAL_RESULT &&
           is_within(search->variable_count, 0, step->input_count - step->group_count + 1) &&
           is_within(search->depth, 0, MOST_OF_A_KIND) && is_within(search->most_states, 1, IMPEL_MOST_STATES + 1) &&
           fits(search, end, search->moves_offset, search->move_count, sizeof(impel_move)) &&
           fits(search, end, search->changes_offset, search->change_count, sizeof(int32_t)) &&
           fits(search, end, search->used_groups_offset, search->used_group_count, sizeof(int32_t)) &&
           has_sound_moves(search) && has_sound_groups(search);
}

bool impel_is_sound(const void *image, uint64_t size) {
    const impel_routine *routine = (const impel_routine *)image;
    const char *end = (const char *)image + size;
    if (!fits(image, end, 0, 1, sizeof *routine) || !has_sound_header(routine, end)) return false;
    for (int32_t index = 0; index < routine->search_count; index++) {
        const impel_search *search = search_at(routine, index);
        if (search->step_offset && !is_sound_search(routine, search, end)) return false;
    }
    return has_sound_code(routine);
}
