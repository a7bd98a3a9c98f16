/* What one search works with. */
#ifndef IMPEL_SEARCHER_H
#define IMPEL_SEARCHER_H

#include "../frame.h"
#include "../heap.h"
#include "state_set.h"

enum {
    /* How many states are stepped at once, and how many such results are kept until their turn. */
    PASS_ROWS = 64,
    KEPT_ROWS = 2056,
    /* A state can be worth reaching in several ways, such as a cheap one and a short one. */
    LABELS_A_STATE = 4,
};

/* One way to a state. */
typedef struct label {
    double cost, rounded_cost;
    int32_t state, parent, move, steps;
    int32_t next; /* an older way to the same state */
    bool is_beaten;
} label;

typedef struct searcher {
    const impel_search *search;
    /* A frame's searches run one after another, so they share the memory of these. */
    state_set states;
    heap queue;
    label *labels;
    int32_t *row_owners; /* the state whose results each kept row holds */

    impel_frame *step_frame;
    impel_column *step_columns;
    double *step_results; /* KEPT_ROWS of each */
    int32_t pass_rows, free_row;

    int32_t label_count, favourite_move;
    /* For each agent of the block: each step's action or -1, then each step's cost so far. */
    double *findings;
} searcher;

IMPEL_INLINE double step_result(const searcher *with, int32_t result, int32_t row) {
    return with->step_results[(ptrdiff_t)result * KEPT_ROWS + row];
}

IMPEL_INLINE bool is_stepped(const searcher *with, int32_t state) {
    int32_t row = with->states.records[state].result_row;
    return row != NONE && with->row_owners[row] == state;
}

/* Repeats what no step changes for this agent, members included, for every row of a pass. */
void impel_set_given(searcher *with, const impel_frame *frame, const impel_line *line, int32_t agent);

/* Steps the first state of the queue, and others near it that have no results yet. Their results wait until their
 * turn, so how many are stepped at once never changes what is found. */
void impel_step_foremost(searcher *with);

#endif
