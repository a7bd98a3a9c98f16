#include "interpreter.h"

#include "columns.h"
#include "elementwise.h"
#include "fuzzy/centroid.h"
#include "fuzzy/defuzzify.h"
#include "groups/groups.h"
#include "loops/chunks.h"
#include "loops/sinks.h"
#include "math/series.h"
#include "search/search.h"
#include "tick/target_memory.h"

IMPEL_INLINE bool holds_anywhere(const impel_frame *frame, const impel_line *line, int rows) {
    for (uint32_t index = 0; index < line->b; index++) {
        const double *mask = listed_operand(frame, line, index);
        if (mask[0] >= 0.5 || (rows > 1 && any_at_least(mask, rows, 0.5))) return true;
    }
    return false;
}

/* It is compiled once for each width of vector, with all that it inlines. */
IMPEL_INLINE bool run_lines(impel_frame *frame) {
    const impel_routine *routine = frame->routine;
    double *spare = spare_register(frame, 0);
    prefetcher ahead = prefetcher_for(frame);
    /* The last block may have failed inside a loop. */
    frame->domains[chunk_domain(routine)].count = 0;
    for (const impel_line *line = lines_of(routine), *end = line + routine->lines.count; line < end; line++) {
        fetch_ahead(frame, &ahead);
        int rows = frame->domains[line->domain].count;
        if (rows == 0) continue;
        const double *k = numbers_of(routine, line);
        double *out = register_at(frame, line->target);
        switch (line->op) {
        case IMPEL_OP_LOAD:
            if (!load_input(frame, (int32_t)k[0], line->domain, out)) return false;
            break;
        case IMPEL_OP_RECALL:
            for (int row = 0; k[0] < 0 && row < rows; row++) out[row] = 0.0;
            if (k[0] >= 0 && !load_input(frame, (int32_t)k[0], line->domain, out)) return false;
            impel_recall(frame, line);
            break;
        case IMPEL_OP_LOAD_RESCALED:
            if (!run_load_rescaled(frame, line, k)) return false;
            break;
        case IMPEL_OP_STORE:
        case IMPEL_OP_STORE_INTEGER:
            if (!run_store(frame, line, &frame->columns[(int32_t)k[0]])) return false;
            break;
        case IMPEL_OP_REMEMBER:
            if (!impel_remember(frame, line)) return false;
            break;
        case IMPEL_OP_ASSIGN:
            if (!impel_assign(frame, (int32_t)k[0], register_at(frame, line->a))) return false;
            break;
        case IMPEL_OP_SKIP: line += holds_anywhere(frame, line, rows) ? 0 : (int32_t)k[0]; break;

        case IMPEL_OP_LOGISTIC: logistic(rows, out, register_at(frame, line->a), spare, k[0], k[1]); break;
        case IMPEL_OP_GAUSSIAN: gaussian(rows, out, register_at(frame, line->a), spare, k[0], k[1], k[2]); break;
        case IMPEL_OP_LOG_ODDS: log_odds(rows, out, register_at(frame, line->a), spare); break;
        case IMPEL_OP_WAVE: wave(rows, out, register_at(frame, line->a), spare, k[0]); break;

        case IMPEL_OP_BROADCAST: impel_broadcast(frame, line); break;
        case IMPEL_OP_SUM:
        case IMPEL_OP_GREATEST:
        case IMPEL_OP_POSITION_OF_GREATEST: impel_reduce(frame, line); break;
        case IMPEL_OP_MEMBER_AT:
        case IMPEL_OP_GATHER:
            impel_gather(frame, line, register_at(frame, line->a), (int32_t)k[0], register_at(frame, line->b));
            break;
        case IMPEL_OP_INDEX: impel_number_rows(frame, line); break;
        case IMPEL_OP_FIND: impel_find(frame, line); break;
        case IMPEL_OP_DRAW: impel_draw(frame, line); break;

        case IMPEL_OP_LOOP:
            line = impel_begin_loop(frame, line);
            if (!line) return false;
            break;
        case IMPEL_OP_REPEAT: line = impel_repeat_loop(frame); break;
        case IMPEL_OP_SPREAD: combine_runs(frame, IMPEL_OP_SPREAD, 1, k, out); break;
        case IMPEL_OP_COMBINE: combine(frame, k, out); break;
        case IMPEL_OP_FETCH:
            impel_gather(frame, line, view_of(frame, k).values, view_of(frame, k).domain, register_at(frame, line->a));
            break;
        case IMPEL_OP_LOAD_CHUNK:
        case IMPEL_OP_STORE_CHUNK:
            if (!copy_chunk(frame, line, k)) return false;
            break;
        case IMPEL_OP_KEEP: keep(frame, view_of(frame, k), register_at(frame, line->a)); break;
        case IMPEL_OP_ADD_UP: add_up(frame, view_of(frame, k), register_at(frame, line->a)); break;
        case IMPEL_OP_KEEP_GREATEST: keep_greatest(frame, k, register_at(frame, line->a)); break;
        case IMPEL_OP_SHORTLIST: shortlist_rows(frame, k, register_at(frame, line->a)); break;

        case IMPEL_OP_CLIPPED_CENTROID: clipped_centroid(frame, line, rows); break;
        case IMPEL_OP_DEFUZZIFY: impel_defuzzify(frame, line); break;
        case IMPEL_OP_SEARCH: impel_search_block(frame, line); break;
        case IMPEL_OP_FOUND: impel_read_findings(frame, line); break;

        default:
            run_elementwise(line->op, rows, out, register_at(frame, line->a), register_at(frame, line->b),
                            register_at(frame, line->c), k, (int)line->number_count);
        }
    }
    return true;
}

static __attribute__((noinline)) bool run_on_baseline(impel_frame *frame) { return run_lines(frame); }

#if defined(__x86_64__)
static __attribute__((target("avx2"))) bool run_on_avx2(impel_frame *frame) { return run_lines(frame); }

static __attribute__((target("avx512f,avx512dq,avx512vl"))) bool run_on_avx512(impel_frame *frame) {
    return run_lines(frame);
}
#endif

bool impel_run_block(impel_frame *frame) {
#if defined(__x86_64__)
    if (frame->vectors == IMPEL_AVX512) return run_on_avx512(frame);
    if (frame->vectors == IMPEL_AVX2) return run_on_avx2(frame);
#endif
    return run_on_baseline(frame);
}
