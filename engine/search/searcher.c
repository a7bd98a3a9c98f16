/* Lays out a search's memory, and runs its own routine over the states that are next in turn. */
#include "searcher.h"

#include "../math/scalars.h"
#include "search.h"

/* How many passes' worth of the queue are looked through for states to step. */
enum { PASSES_AHEAD = 8 };

static searcher with_shared_memory(arena *memory, const impel_routine *routine) {
    int64_t states = 0, width = 0;
    for (int32_t index = 0; index < routine->searches.count; index++) {
        const impel_search *search = search_at(routine, index);
        if (search->step.count == 0) continue;
        states = more(states, search->most_states);
        width = more(width, search->variable_count);
    }
    searcher made;
    __builtin_memset(&made, 0, sizeof made);
    made.states.records = TAKE(memory, state_record, states + 1);
    made.states.values = TAKE(memory, double, (states + 1) * width);
    made.states.buckets = TAKE(memory, int32_t, buckets_for(states + 1));
    made.queue.entries = TAKE(memory, heap_entry, states * LABELS_A_STATE);
    made.labels = TAKE(memory, label, states * LABELS_A_STATE);
    made.row_owners = TAKE(memory, int32_t, KEPT_ROWS);
    return made;
}

static impel_column *lay_out_step_columns(arena *memory, const impel_routine *step, int32_t rows) {
    impel_column *columns = TAKE_CLEARED(memory, impel_column, input_count(step) + step->result_count);
    for (int32_t input = 0; input < input_count(step); input++) {
        impel_column column = {TAKE_CLEARED(memory, double, rows), rows, 1};
        if (columns) columns[input] = column;
    }
    return columns;
}

searcher *impel_lay_out_searchers(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors) {
    if (routine->searches.count == 0) return NULL;
    searcher *searchers = TAKE(memory, searcher, routine->searches.count), made = with_shared_memory(memory, routine);
    frame_room step_room = {(int32_t)more(room.rows, PASS_ROWS), room.combinations};
    for (int32_t index = 0; index < routine->searches.count; index++) {
        const impel_search *search = made.search = search_at(routine, index);
        if (search->step.count == 0) continue;
        made.states.width = search->variable_count;
        made.step_frame = impel_lay_out_frame(memory, step_of(search), step_room, vectors);
        made.step_columns = lay_out_step_columns(memory, step_of(search), step_room.rows);
        made.step_results = TAKE(memory, double, (int64_t)step_of(search)->result_count *KEPT_ROWS);
        made.findings = TAKE_CLEARED(memory, double, (int64_t)room.rows * 2 * search->depth);
        if (searchers) searchers[index] = made;
    }
    return searchers;
}

static double *step_input(const searcher *with, int32_t column) { return (double *)with->step_columns[column].values; }

void impel_set_given(searcher *with, const impel_frame *frame, const impel_line *line, int32_t agent) {
    const impel_search *search = with->search;
    int32_t groups = step_of(search)->group_count;
    with->pass_rows = PASS_ROWS;
    for (int32_t used = 0; used < step_of(search)->used_domains.count; used++) {
        int32_t group = used_domain(step_of(search), used) - IMPEL_FIRST_GROUP;
        if (group >= groups) break;
        int32_t members = rows_of_agent(frame, IMPEL_FIRST_GROUP + group, agent);
        for (int32_t row = 0; row < PASS_ROWS; row++) step_input(with, group)[row] = members;
    }
    for (int32_t column = groups + search->variable_count; column < input_count(step_of(search)); column++) {
        int32_t members = rows_of_agent(frame, input_domain(step_of(search), column), agent);
        with->pass_rows = (int32_t)fewer(with->pass_rows, with->step_frame->capacity / more(members, 1));
    }
    for (int32_t column = groups + search->variable_count; column < input_count(step_of(search)); column++) {
        const int32_t *starts = frame->domains[input_domain(step_of(search), column)].starts;
        const double *given = listed_operand(frame, line, (uint32_t)(FIRST_VARIABLE_OPERAND + column - groups));
        double *copy = step_input(with, column);
        for (int32_t row = 0; row < with->pass_rows; row++) {
            for (int32_t member = starts[agent]; member < starts[agent + 1]; member++) *copy++ = given[member];
        }
    }
}

void impel_step_foremost(searcher *with) {
    const impel_routine *step = step_of(with->search);
    int32_t first = with->free_row + with->pass_rows > KEPT_ROWS ? 0 : with->free_row, rows = 0;
    int64_t places = fewer(with->queue.size, (int64_t)PASSES_AHEAD * with->pass_rows);
    for (int64_t place = 0; place < places && rows < with->pass_rows; place++) {
        const label *way = &with->labels[item_at(&with->queue, place)];
        if (way->is_beaten || is_stepped(with, way->state)) continue;
        with->states.records[way->state].result_row = first + rows;
        with->row_owners[first + rows] = way->state;
        const double *values = values_of(&with->states, way->state);
        for (int32_t variable = 0; variable < with->states.width; variable++) {
            step_input(with, step->group_count + variable)[rows] = values[variable];
        }
        rows++;
    }
    for (int32_t result = 0; result < step->result_count; result++) {
        impel_column column = {with->step_results + (ptrdiff_t)result * KEPT_ROWS + first, rows, 1};
        with->step_columns[input_count(step) + result] = column;
    }
    /* Compiled code cannot fail here, since the columns are the search's own and hold only what is finite. */
    impel_job job = {with->step_frame, with->step_columns, NULL, rows, 0, {NULL, 0},
                     {NULL, 0},        {NULL, 0},          NULL, 0,    0, false};
    impel_run(&job);
    with->free_row = first + rows;
}
