/* The parts of a routine's image. */
#ifndef IMPEL_ROUTINE_H
#define IMPEL_ROUTINE_H

#include "core.h"

typedef impel_search_header impel_search;

#define PART(type, header, offset) ((const type *)(const void *)((const char *)(header) + (header)->offset))

IMPEL_INLINE const impel_line *lines_of(const impel_routine *routine) {
    return PART(impel_line, routine, lines_offset);
}
IMPEL_INLINE const uint32_t *lists_of(const impel_routine *routine) { return PART(uint32_t, routine, lists_offset); }

IMPEL_INLINE const double *numbers_of(const impel_routine *routine, const impel_line *line) {
    return PART(double, routine, numbers_offset) + line->first_number;
}

IMPEL_INLINE int32_t input_domain(const impel_routine *routine, int32_t input) {
    return PART(int32_t, routine, input_domains_offset)[input];
}

IMPEL_INLINE const impel_search *search_at(const impel_routine *routine, int32_t index) {
    return PART(impel_search, routine, searches_offset) + index;
}

IMPEL_INLINE const impel_routine *step_of(const impel_search *search) {
    return PART(impel_routine, search, step_offset);
}
IMPEL_INLINE const impel_move *moves_of(const impel_search *search) { return PART(impel_move, search, moves_offset); }
IMPEL_INLINE const int32_t *changes_of(const impel_search *search) { return PART(int32_t, search, changes_offset); }
IMPEL_INLINE const int32_t *used_groups_of(const impel_search *search) {
    return PART(int32_t, search, used_groups_offset);
}

/* A SEARCH's operands. After the variables comes what no step changes. */
enum { MASK_OPERAND, FAVOURITE_OPERAND, FIRST_VARIABLE_OPERAND };

/* A step's first result is the goal's truth, or the worth to maximise. A move's own results start with the others. */
enum { GOAL_RESULT };
enum { AVAILABLE_RESULT, COST_RESULT, FIRST_CHANGE_RESULT };

/* A DRAW's numbers. */
enum { DRAW_TOP, DRAW_SHARE, DRAW_FIRST_DOMAIN };

#endif
