/* A weighted draw as a race: each option waits an exponential time divided by its score.
 * Each brings its own chance, so the order in which members arrive does not sway the draw. */
#include "../frame.h"
#include "../heap.h"
#include "../math/exponentials.h"
#include "groups.h"

/* One agent's rows of one option. */
typedef struct option_rows {
    const double *scores, *chances;
    int32_t count;
} option_rows;

/* Which of an agent's scores take part. Of those that tie at the cut, only the first few fit in the top. */
typedef struct shortlist {
    double highest, cut;
    int32_t places_at_cut;
} shortlist;

static option_rows rows_of(const impel_frame *frame, const impel_line *line, uint32_t option, int32_t agent) {
    const int32_t *starts =
        frame->domains[(int32_t)numbers_of(frame->routine, line)[DRAW_FIRST_DOMAIN + option]].starts;
    option_rows rows = {listed_operand(frame, line, FIRST_SCORE_OPERAND + 2 * option) + starts[agent],
                        listed_operand(frame, line, FIRST_SCORE_OPERAND + 2 * option + 1) + starts[agent],
                        starts[agent + 1] - starts[agent]};
    return rows;
}

static int64_t most_top(const impel_routine *routine, const impel_line *line) {
    return more(to_integer(numbers_of(routine, line)[DRAW_MOST_TOP]), 0);
}

/* `best` has room for the top scores, of which it gives the least first. */
static shortlist shortlist_of(const impel_frame *frame, const impel_line *line, int32_t agent, heap best) {
    int64_t top = fewer(to_integer(listed_operand(frame, line, TOP_OPERAND)[agent]), most_top(frame->routine, line));
    shortlist listed = {0.0, 0.0, 0};
    for (uint32_t option = 0; option < option_count(line); option++) {
        option_rows rows = rows_of(frame, line, option, agent);
        for (int32_t row = 0; row < rows.count; row++) {
            double score = rows.scores[row];
            listed.highest = greater(score, listed.highest);
            if (!(score > 0.0) || top <= 0 || (best.size == top && score <= best.entries->cost)) continue;
            if (best.size == top) pop_item(&best);
            push_item(&best, score, 0, 0);
        }
    }
    listed.cut = top > 0 && best.size == top ? best.entries->cost : 0.0;
    for (int64_t place = 0; place < best.size; place++) listed.places_at_cut += best.entries[place].cost == listed.cut;
    return listed;
}

static double winner_for(const impel_frame *frame, const impel_line *line, int32_t agent, heap best) {
    shortlist listed = shortlist_of(frame, line, agent, best);
    double least = greater(listed.highest * listed_operand(frame, line, SHARE_OPERAND)[agent], listed.cut);
    double winner = -1.0, soonest = UNBOUNDED;
    uint32_t options = option_count(line);
    for (uint32_t option = 0; option < options; option++) {
        option_rows rows = rows_of(frame, line, option, agent);
        for (int32_t row = 0; row < rows.count; row++) {
            double score = rows.scores[row];
            if (score <= 0.0 || score < least) continue;
            if (score == listed.cut && listed.places_at_cut-- <= 0) continue;
            double wait = -logarithm(1.0 - rows.chances[row]) * (listed.highest / score);
            if (wait < soonest) {
                winner = option + (double)options * row;
                soonest = wait;
            }
        }
    }
    return winner;
}

static heap take_best(arena *scratch, const impel_routine *routine, const impel_line *line, int32_t rows) {
    heap empty = {TAKE(scratch, heap_entry, fewer(most_top(routine, line), (int64_t)option_count(line) * rows)), 0};
    return empty;
}

uint64_t impel_draw_scratch_size(const impel_routine *routine, const impel_line *line, int32_t rows) {
    arena measure = arena_in(NULL);
    take_best(&measure, routine, line, rows);
    return measure.used;
}

void impel_draw(const impel_frame *frame, const impel_line *line) {
    arena scratch = arena_in(frame->scratch);
    heap best = take_best(&scratch, frame->routine, line, frame->capacity);
    double *out = register_at(frame, line->target);
    for (int32_t agent = 0; agent < agents_in_block(frame); agent++) out[agent] = winner_for(frame, line, agent, best);
}
