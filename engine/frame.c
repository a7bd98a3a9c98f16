#include "frame.h"

#include "fuzzy/defuzzify.h"
#include "groups/groups.h"
#include "loops/loop.h"
#include "math/scalars.h"
#include "search/search.h"
#include "tick/tick.h"

/* Rows that start on cache lines load faster, and the extra line keeps them in different cache sets. A loop copies
 * whole lines, so it needs that one however few the rows are. */
static size_t register_width(int32_t rows, bool has_loops) {
    const size_t line = CACHE_LINE / sizeof(double);
    return (size_t)rows < line && !has_loops ? (size_t)rows : ((size_t)rows + 2 * line - 1) / line * line;
}

static int64_t scratch_size(const impel_routine *routine, int32_t rows) {
    int64_t size = 0;
    for (int32_t at = 0; at < routine->lines.count; at++) {
        const impel_line *line = &lines_of(routine)[at];
        if (line->op == IMPEL_OP_DRAW) size = more(size, (int64_t)impel_draw_scratch_size(routine, line, rows));
        if (line->op == IMPEL_OP_DEFUZZIFY) size = more(size, (int64_t)impel_defuzzify_scratch_size(routine, line));
    }
    return size;
}

static block_rows *lay_out_domains(arena *memory, const impel_routine *routine, int32_t rows) {
    block_rows *domains = TAKE_CLEARED(memory, block_rows, chunk_domain(routine) + 1);
    int32_t *no_rows = TAKE_CLEARED(memory, int32_t, (int64_t)rows + 1);
    for (int32_t domain = 0; domains && domain < domain_count(routine); domain++) domains[domain].starts = no_rows;
    for (int32_t used = -1; used < routine->used_domains.count; used++) {
        int32_t *starts = TAKE_CLEARED(memory, int32_t, (int64_t)rows + 1);
        if (domains) domains[used < 0 ? (int32_t)IMPEL_AGENT : used_domain(routine, used)].starts = starts;
    }
    /* An agent is its own one row, so that what walks over members serves for it too. */
    for (int32_t agent = 0; domains && agent <= rows; agent++) domains[IMPEL_AGENT].starts[agent] = agent;
    return domains;
}

impel_frame *impel_lay_out_without_tick(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors) {
    int32_t rows = room.rows;
    impel_frame *frame = TAKE(memory, impel_frame, 1), made;
    __builtin_memset(&made, 0, sizeof made);
    made.routine = routine;
    made.capacity = made.most_agents = rows;
    made.buffer_capacity = room.combinations;
    made.vectors = vectors;
    made.loop = impel_lay_out_loop(memory, routine, rows);
    made.register_width = register_width(rows, has_loops(routine));
    made.buffer_width = register_width(room.combinations, true);
    /* Cleared, since a WHERE reads the register of a branch that was skipped, if only to pass it over. */
    uint64_t register_count = (uint64_t)routine->register_count + SPARE_REGISTERS;
    made.registers = TAKE_CLEARED(memory, double, register_count *made.register_width);
    made.buffers = TAKE_CLEARED(memory, double, (uint64_t)routine->buffer_count *made.buffer_width);
    made.domains = lay_out_domains(memory, routine, rows);
    made.scratch = arena_take(memory, (uint64_t)scratch_size(routine, rows));
    made.searchers = impel_lay_out_searchers(memory, routine, room, vectors);
    if (frame) *frame = made;
    return frame;
}

impel_frame *impel_lay_out_frame(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors) {
    impel_frame *frame = impel_lay_out_without_tick(memory, routine, room, vectors);
    tick *own = impel_lay_out_tick(memory, routine, room.rows, vectors);
    if (frame) frame->tick = own;
    return frame;
}

uint64_t impel_frame_size(const impel_routine *routine, int32_t rows, int32_t combinations) {
    frame_room room = {rows, combinations};
    arena measure = arena_in(NULL);
    impel_lay_out_frame(&measure, routine, room, IMPEL_BASELINE);
    return measure.used;
}

impel_frame *impel_frame_init(void *memory, const impel_routine *routine, int32_t rows, int32_t combinations,
                              int32_t vectors) {
    frame_room room = {rows, combinations};
    arena whole = arena_in(memory);
    return impel_lay_out_frame(&whole, routine, room, vectors);
}

void impel_read_registers(const impel_frame *frame, double *values) {
    for (int32_t row = 0; row < frame->capacity; row++) {
        for (int32_t index = 0; index < frame->routine->register_count; index++) {
            *values++ = register_at(frame, (uint32_t)index)[row] + 0.0;
        }
    }
}
