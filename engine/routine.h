/* The parts of a routine's image. */
#ifndef IMPEL_ROUTINE_H
#define IMPEL_ROUTINE_H

#include "core.h"

typedef impel_search_header impel_search;

#define ITEMS(type, span) ((const type *)(const void *)((const char *)&(span) + (span).offset))

IMPEL_INLINE const impel_line *lines_of(const impel_routine *routine) { return ITEMS(impel_line, routine->lines); }
IMPEL_INLINE const uint32_t *lists_of(const impel_routine *routine) { return ITEMS(uint32_t, routine->lists); }

IMPEL_INLINE const double *numbers_of(const impel_routine *routine, const impel_line *line) {
    return ITEMS(double, routine->numbers) + line->first_number;
}

IMPEL_INLINE int32_t input_count(const impel_routine *routine) { return routine->input_domains.count; }

IMPEL_INLINE int32_t input_domain(const impel_routine *routine, int32_t input) {
    return ITEMS(int32_t, routine->input_domains)[input];
}

IMPEL_INLINE int32_t first_product(const impel_routine *routine) { return IMPEL_FIRST_GROUP + routine->group_count; }
IMPEL_INLINE int32_t domain_count(const impel_routine *routine) {
    return first_product(routine) + routine->products.count;
}

/* The lines of a loop have a row for each of its chunk's. */
IMPEL_INLINE int32_t chunk_domain(const impel_routine *routine) { return domain_count(routine); }

IMPEL_INLINE const impel_product *product_at(const impel_routine *routine, int32_t domain) {
    return ITEMS(impel_product, routine->products) + (domain - first_product(routine));
}

/* Of any domain but the chunk's. */
IMPEL_INLINE int32_t storage_of(const impel_routine *routine, int32_t domain) {
    return domain < first_product(routine) ? (int32_t)IMPEL_STORAGE_REGISTERS : product_at(routine, domain)->storage;
}

IMPEL_INLINE int32_t used_domain(const impel_routine *routine, int32_t index) {
    return ITEMS(int32_t, routine->used_domains)[index];
}

typedef struct axis_list {
    int32_t count, items[IMPEL_MOST_AXES];
} axis_list;

IMPEL_INLINE axis_list axes_of(const impel_routine *routine, int32_t domain) {
    axis_list axes = {domain >= IMPEL_FIRST_GROUP, {domain - IMPEL_FIRST_GROUP}};
    if (domain < first_product(routine)) return axes;
    const impel_product *product = product_at(routine, domain);
    for (axes.count = 0; axes.count < product->axes.count; axes.count++) {
        axes.items[axes.count] = ITEMS(int32_t, product->axes)[axes.count];
    }
    return axes;
}

IMPEL_INLINE bool has_axis(const axis_list *axes, int32_t axis) {
    for (int32_t at = 0; at < axes->count; at++) {
        if (axes->items[at] == axis) return true;
    }
    return false;
}

/* The place among a loop's axes that the lowest bits of a view's slots name. */
IMPEL_INLINE int32_t first_slot(uint32_t slots) { return (int32_t)(slots & ((1U << IMPEL_SLOT_BITS) - 1)) - 1; }

IMPEL_INLINE const impel_handler_header *handler_at(const impel_routine *routine, int32_t index) {
    return ITEMS(impel_handler_header, routine->tick.handlers) + index;
}

IMPEL_INLINE const impel_search *search_at(const impel_routine *routine, int32_t index) {
    return ITEMS(impel_search, routine->searches) + index;
}

IMPEL_INLINE const impel_routine *step_of(const impel_search *search) { return ITEMS(impel_routine, search->step); }
IMPEL_INLINE const impel_move *moves_of(const impel_search *search) { return ITEMS(impel_move, search->moves); }
IMPEL_INLINE const int32_t *changes_of(const impel_search *search) { return ITEMS(int32_t, search->changes); }

/* A RECALL's numbers. */
enum { RECALL_COLUMN, RECALL_MEMORY, RECALL_FIELD };

/* A SEARCH's operands. After the variables comes what no step changes. */
enum { MASK_OPERAND, FAVOURITE_OPERAND, FIRST_VARIABLE_OPERAND };

/* A step's first result is the goal's truth, or the worth to maximise. A move's own results start with the others. */
enum { GOAL_RESULT };
enum { AVAILABLE_RESULT, COST_RESULT, FIRST_CHANGE_RESULT };

/* A DRAW's operands, of which a score and a chance follow for each option, and its numbers. */
enum { TOP_OPERAND, SHARE_OPERAND, FIRST_SCORE_OPERAND };
enum { DRAW_MOST_TOP, DRAW_FIRST_DOMAIN };

IMPEL_INLINE uint32_t option_count(const impel_line *draw) { return draw->number_count - DRAW_FIRST_DOMAIN; }

#endif
