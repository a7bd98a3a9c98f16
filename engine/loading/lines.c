/* Checks each line of a routine. */
#include "../fuzzy/tables.h"
#include "soundness.h"

static bool is_own_input(const impel_routine *routine, const impel_line *line, double input) {
    return input == to_integer(input) && is_input_of(routine, to_integer(input), (int32_t)line->domain);
}

static bool is_sound_draw(const impel_routine *routine, const impel_line *line) {
    if (line->number_count < DRAW_FIRST_DOMAIN || line->b != FIRST_SCORE_OPERAND + 2 * (uint64_t)option_count(line))
        return false;
    for (uint32_t at = DRAW_FIRST_DOMAIN; at < line->number_count; at++) {
        if (!is_in_registers(routine, numbers_of(routine, line)[at])) return false;
    }
    return true;
}

/* NULL unless the routine has that search, with its step. */
static const impel_search *search_named(const impel_routine *routine, double index) {
    bool is_there =
        is_whole_within(index, 0, routine->searches.count) && search_at(routine, (int32_t)index)->step.count;
    return is_there ? search_at(routine, (int32_t)index) : NULL;
}

/* What the numbers of each op must hold, once it is known that there are enough of them. */
static bool has_sound_numbers(const impel_routine *routine, const impel_line *line, int32_t memory_count) {
    const double *numbers = numbers_of(routine, line);
    const impel_search *search = NULL;
    switch (line->op) {
    case IMPEL_OP_LOAD:
    case IMPEL_OP_LOAD_RESCALED: return is_own_input(routine, line, numbers[0]);
    case IMPEL_OP_RECALL:
        return (numbers[RECALL_COLUMN] == -1 ? line->domain >= IMPEL_AGENT
                                             : is_own_input(routine, line, numbers[RECALL_COLUMN])) &&
               is_whole_within(numbers[RECALL_MEMORY], 0, memory_count);
    case IMPEL_OP_REMEMBER:
        return is_in_registers(routine, line->domain) && is_whole_within(numbers[0], 0, memory_count);
    case IMPEL_OP_ASSIGN:
        return is_whole_within(numbers[0], 0, input_count(routine)) && is_agent_input(routine, (int32_t)numbers[0]);
    case IMPEL_OP_STORE:
    case IMPEL_OP_STORE_INTEGER:
        return (int32_t)line->domain != chunk_domain(routine) &&
               is_whole_within(numbers[0], input_count(routine), input_count(routine) + routine->result_count);
    case IMPEL_OP_SKIP: return is_whole_within(numbers[0], 0, lines_of(routine) + routine->lines.count - line);
    case IMPEL_OP_CONJOIN:
    case IMPEL_OP_DISJOIN: return is_whole_within(numbers[0], 1, IMPEL_NORM_END);
    case IMPEL_OP_POLYLINE: return line->number_count >= 2;
    case IMPEL_OP_BEZIER: return line->number_count >= IMPEL_KEY_WIDTH;
    case IMPEL_OP_BROADCAST:
    case IMPEL_OP_INDEX: return is_in_registers(routine, line->domain);
    case IMPEL_OP_SUM:
    case IMPEL_OP_GREATEST:
    case IMPEL_OP_POSITION_OF_GREATEST: return line->domain == IMPEL_AGENT && is_in_registers(routine, numbers[0]);
    case IMPEL_OP_MEMBER_AT:
    case IMPEL_OP_GATHER:
    case IMPEL_OP_FIND: return line->domain >= IMPEL_AGENT && is_in_registers(routine, numbers[0]);
    case IMPEL_OP_DRAW: return is_sound_draw(routine, line);
    case IMPEL_OP_CLIPPED_CENTROID: return impel_is_sound_centroid(numbers, line->number_count, line->b);
    case IMPEL_OP_DEFUZZIFY: return impel_is_sound_outline(numbers, line->number_count, line->b);
    case IMPEL_OP_SEARCH:
        search = search_named(routine, numbers[0]);
        return search &&
               (int64_t)line->b == FIRST_VARIABLE_OPERAND + input_count(step_of(search)) - routine->group_count;
    case IMPEL_OP_FOUND:
        search = search_named(routine, numbers[0]);
        return search && is_whole_within(numbers[1], 0, 2 * (int64_t)search->depth);
    default: return true;
    }
}

static bool writes_its_target(uint32_t op) {
    if (op >= IMPEL_OP_LOOP)
        return op == IMPEL_OP_SPREAD || op == IMPEL_OP_COMBINE || op == IMPEL_OP_FETCH || op == IMPEL_OP_LOAD_CHUNK;
    return op != IMPEL_OP_STORE && op != IMPEL_OP_STORE_INTEGER && op != IMPEL_OP_SKIP && op != IMPEL_OP_REMEMBER &&
           op != IMPEL_OP_ASSIGN;
}

/* A field that the op does not use is 0. */
static bool has_sound_registers(const impel_routine *routine, const impel_line *line, int operand_count) {
    const uint32_t own[] = {line->a, line->b, line->c}, *operands = own;
    int64_t count = fewer(operand_count, IMPEL_COUNT(own));
    if (operand_count == IMPEL_ANY) {
        if ((int64_t)line->a + line->b > routine->lists.count) return false;
        operands = lists_of(routine) + line->a;
        count = line->b;
    }
    for (int64_t unused = operand_count == IMPEL_ANY ? 2 : count; unused < IMPEL_COUNT(own); unused++) {
        if (own[unused] != 0) return false;
    }
    bool has_target = writes_its_target(line->op);
    for (int64_t at = 0; at < count; at++) {
        if (!is_within(operands[at], 0, routine->register_count) || (has_target && operands[at] == line->target))
            return false;
    }
    return is_within(line->target, 0, has_target ? routine->register_count : 1);
}

static bool has_sound_domain(const impel_routine *routine, const impel_line *line) {
    return line->domain == IMPEL_SHARED || (int64_t)line->domain == chunk_domain(routine) ||
           is_in_registers(routine, line->domain);
}

static bool is_sound_line(const impel_routine *routine, const impel_line *line, int32_t memory_count) {
    static const struct { int8_t operands, numbers; } counts[] = {{0, 0}, IMPEL_OP_COUNTS};
    return is_within(line->op, 1, IMPEL_OP_END) && has_sound_domain(routine, line) &&
           (int64_t)line->first_number + line->number_count <= routine->numbers.count &&
           (counts[line->op].numbers == IMPEL_ANY || (int64_t)line->number_count == counts[line->op].numbers) &&
           has_sound_registers(routine, line, counts[line->op].operands) &&
           has_sound_numbers(routine, line, memory_count);
}

bool impel_has_sound_code(const impel_routine *routine, int32_t memory_count) {
    const uint32_t *lists = lists_of(routine);
    if (routine->lists.count < 1 || !is_within(lists[0], 0, routine->lists.count)) return false;
    for (uint32_t at = 1; at <= lists[0]; at++) {
        if (!is_within(lists[at], 0, routine->lines.count)) return false;
        uint32_t op = lines_of(routine)[lists[at]].op;
        if (op != IMPEL_OP_LOAD && op != IMPEL_OP_LOAD_RESCALED) return false;
    }
    for (int32_t at = 0; at < routine->lines.count; at++) {
        if (!is_sound_line(routine, &lines_of(routine)[at], memory_count)) return false;
    }
    return impel_has_sound_loops(routine);
}
