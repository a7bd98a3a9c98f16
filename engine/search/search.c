/* A state keeps every way to it that no other beats in both cost and steps, since a dearer way may be the only one
 * short enough to go on from. A lookahead is the same search with no costs, where only ways of one length are rivals.
 */
#include "search.h"

#include "../math/scalars.h"
#include "searcher.h"

/* Costs are compared in whole billionths, so that three thirds tie with one, as they do on paper. */
#define COST_UNITS 1e9
#define DEAREST 1e290

typedef enum expansion { DEAD_END, WENT_ON, OUT_OF_ROOM } expansion;

/* Whether `move` after `parent` comes before the way `other` in list order, with the favourite opening first. */
static bool is_listed_first(const searcher *with, int32_t parent, int32_t move, int32_t other) {
    const label *labels = with->labels;
    int32_t other_parent = labels[other].parent, other_move = labels[other].move;
    while (parent != other_parent) {
        int32_t steps = labels[parent].steps, other_steps = labels[other_parent].steps;
        if (steps >= other_steps) {
            move = labels[parent].move;
            parent = labels[parent].parent;
        }
        if (other_steps >= steps) {
            other_move = labels[other_parent].move;
            other_parent = labels[other_parent].parent;
        }
    }
    bool is_favoured = move == with->favourite_move;
    return parent == 0 && (is_favoured || other_move == with->favourite_move) ? is_favoured : move < other_move;
}

/* Weighs a way against the known ways to its state. One that ties and is listed first takes the other's label. */
IMPEL_INLINE bool is_new_way(searcher *with, const label *way) {
    for (int32_t index = way->next; index != NONE; index = with->labels[index].next) {
        label *rival = &with->labels[index];
        if (rival->rounded_cost == way->rounded_cost && rival->steps == way->steps) {
            if (!with->search->is_lookahead && is_listed_first(with, way->parent, way->move, index)) {
                rival->parent = way->parent;
                rival->move = way->move;
                rival->cost = way->cost;
            }
            return false;
        }
        /* The newest label stands first, and all the others are shorter still. */
        if (with->search->is_lookahead) break;
        if (rival->rounded_cost <= way->rounded_cost && rival->steps <= way->steps) return false;
        if (way->rounded_cost <= rival->rounded_cost && way->steps <= rival->steps) rival->is_beaten = true;
    }
    return true;
}

IMPEL_INLINE void add_label(searcher *with, const label *way) {
    int32_t index = with->states.records[way->state].first_label = with->label_count++;
    with->labels[index] = *way;
    push_item(&with->queue, way->rounded_cost, (uint32_t)way->steps, index);
}

/* The state that a move leads to from one that has been stepped. */
IMPEL_INLINE int32_t state_after(searcher *with, int32_t state, const impel_move *move) {
    state_set *states = &with->states;
    const double *IMPEL_RESTRICT before = values_of(states, state);
    double *IMPEL_RESTRICT after = values_of(states, states->count);
    uint64_t hash = states->records[state].hash;
    for (int32_t variable = 0; variable < states->width; variable++) after[variable] = before[variable];
    for (int32_t change = 0; change < move->change_count; change++) {
        int32_t variable = changes_of(with->search)[move->first_change + change];
        after[variable] =
            step_result(with, move->first_result + FIRST_CHANGE_RESULT + change, states->records[state].result_row);
        hash ^= hash_part(variable, before[variable]) ^ hash_part(variable, after[variable]);
    }
    states->records[states->count].hash = hash;
    return intern_candidate(states);
}

IMPEL_INLINE bool is_available(const searcher *with, int32_t state, const impel_move *move) {
    return step_result(with, move->first_result + AVAILABLE_RESULT, with->states.records[state].result_row) >= 0.5;
}

static expansion expand(searcher *with, int32_t parent) {
    const impel_search *search = with->search;
    const label from = with->labels[parent];
    int32_t row = with->states.records[from.state].result_row;
    expansion outcome = DEAD_END;
    for (int32_t index = 0; index < search->moves.count; index++) {
        const impel_move *move = &moves_of(search)[index];
        if (!is_available(with, from.state, move)) continue;
        outcome = WENT_ON;
        int32_t state = state_after(with, from.state, move);
        if (with->states.count > search->most_states || with->label_count == search->most_states * LABELS_A_STATE) {
            return OUT_OF_ROOM;
        }
        double cost = from.cost + clamp(step_result(with, move->first_result + COST_RESULT, row), 0.0, DEAREST);
        int32_t older = with->states.records[state].first_label;
        label way = {cost, nearest_whole(cost * COST_UNITS), state, parent, index, from.steps + 1, older, false};
        if (is_new_way(with, &way)) add_label(with, &way);
    }
    return outcome;
}

/* Takes the first label from the queue, with its state stepped. Gives NONE if another way has beaten it. */
static int32_t take_label(searcher *with) {
    const label *way = &with->labels[item_at(&with->queue, 0)];
    if (!way->is_beaten && !is_stepped(with, way->state)) impel_step_foremost(with);
    int32_t index = pop_item(&with->queue);
    return way->is_beaten ? (int32_t)NONE : index;
}

static double goal_result(const searcher *with, const label *way) {
    return step_result(with, GOAL_RESULT, with->states.records[way->state].result_row);
}

/* Once no plan is found, the longest ways take one more step, to tell whether the depth hid a state. */
static bool depth_hid_a_state(searcher *with) {
    const impel_search *search = with->search;
    for (int32_t index = 0; index < with->label_count; index++) {
        if (with->labels[index].steps == search->depth) push_item(&with->queue, 0.0, 0, index);
    }
    while (with->queue.size > 0) {
        int32_t index = take_label(with), known = with->states.count;
        for (int32_t move = 0; index != NONE && move < search->moves.count; move++) {
            int32_t state = with->labels[index].state;
            if (is_available(with, state, &moves_of(search)[move]) &&
                state_after(with, state, &moves_of(search)[move]) == known) {
                return true;
            }
        }
    }
    return false;
}

/* Gives the label that ends the cheapest plan, or an outcome. */
static int32_t plan(searcher *with) {
    const label *labels = with->labels;
    int32_t best = IMPEL_OUTCOME_NO_PLAN;
    while (with->queue.size > 0) {
        /* After the first plan, only those that tie with it are looked at. */
        const label *way = &labels[item_at(&with->queue, 0)];
        if (best > 0 && (way->rounded_cost > labels[best].rounded_cost || way->steps > labels[best].steps)) break;
        int32_t index = take_label(with);
        if (index == NONE) continue;
        if (goal_result(with, way) >= 0.5) {
            if (way->steps > 0 && (best < 0 || is_listed_first(with, way->parent, way->move, best))) best = index;
        } else if (best < 0 && way->steps < with->search->depth && expand(with, index) == OUT_OF_ROOM) {
            return IMPEL_OUTCOME_OUT_OF_STATES;
        }
    }
    return best < 0 && depth_hid_a_state(with) ? (int32_t)IMPEL_OUTCOME_OUT_OF_STEPS : best;
}

/* Gives the label that ends the best sequence, with its worth in place of a cost, or an outcome. */
static int32_t look_ahead(searcher *with) {
    int32_t best = IMPEL_OUTCOME_NO_PLAN;
    double best_worth = -UNBOUNDED;
    while (with->queue.size > 0) {
        int32_t index = take_label(with);
        const label *way = &with->labels[index];
        expansion outcome = way->steps < with->search->depth ? expand(with, index) : DEAD_END;
        if (outcome == OUT_OF_ROOM) return IMPEL_OUTCOME_OUT_OF_STATES;
        if (outcome == WENT_ON || way->steps == 0) continue;
        double worth = goal_result(with, way);
        if (worth > best_worth ||
            (worth == best_worth && best > 0 && is_listed_first(with, way->parent, way->move, best))) {
            best = index;
            best_worth = worth;
        }
    }
    if (best > 0) with->labels[best].cost = best_worth;
    return best;
}

static int32_t search_for(searcher *with, const impel_frame *frame, const impel_line *line, int32_t agent) {
    const impel_search *search = with->search;
    for (int32_t variable = 0; variable < search->variable_count; variable++) {
        with->states.values[variable] =
            listed_operand(frame, line, (uint32_t)(FIRST_VARIABLE_OPERAND + variable))[agent] + 0.0;
    }
    restart_states(&with->states);
    with->favourite_move = NONE;
    for (int32_t move = 0; move < search->moves.count; move++) {
        if (moves_of(search)[move].action == listed_operand(frame, line, FAVOURITE_OPERAND)[agent])
            with->favourite_move = move;
    }
    impel_set_given(with, frame, line, agent);
    with->queue.size = with->label_count = with->free_row = 0;
    label start = {0.0, 0.0, 0, NONE, NONE, 0, NONE, false};
    add_label(with, &start);
    return search->is_lookahead ? look_ahead(with) : plan(with);
}

static double *findings_of(const searcher *with, int32_t agent) {
    return with->findings + (ptrdiff_t)agent * 2 * with->search->depth;
}

static void write_findings(const searcher *with, int32_t agent, int32_t found) {
    double *actions = findings_of(with, agent), *costs = actions + with->search->depth;
    for (int32_t step = 0; step < with->search->depth; step++) {
        actions[step] = -1.0;
        costs[step] = found > 0 ? with->labels[found].cost : 0.0;
    }
    for (; found > 0; found = with->labels[found].parent) {
        const label *way = &with->labels[found];
        actions[way->steps - 1] = moves_of(with->search)[way->move].action;
        costs[way->steps - 1] = way->cost;
    }
}

void impel_search_block(const impel_frame *frame, const impel_line *line) {
    searcher *with = &frame->searchers[(int32_t)numbers_of(frame->routine, line)[0]];
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) {
        bool is_asked = listed_operand(frame, line, MASK_OPERAND)[agent] >= 0.5;
        int32_t found = is_asked ? search_for(with, frame, line, agent) : (int32_t)IMPEL_OUTCOME_NO_PLAN;
        write_findings(with, agent, found);
        register_at(frame, line->target)[agent] = found > 0 ? with->labels[found].steps : found;
    }
}

void impel_read_findings(const impel_frame *frame, const impel_line *line) {
    const double *numbers = numbers_of(frame->routine, line);
    const searcher *with = &frame->searchers[(int32_t)numbers[0]];
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++)
        out[agent] = findings_of(with, agent)[(int32_t)numbers[1]];
}
