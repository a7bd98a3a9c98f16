/* Moves through the caller's columns, a block of whole agents at a time. */
#include "frame.h"
#include "math/scalars.h"
#include "tick/tick.h"

/* A thread takes one part in this many of its share of what is left. */
enum { CLAIMS = 6 };
/* Of a product that only loops visit, so that a block's rows can be counted in 32 bits. */
enum { MOST_VISITED_ROWS = 1 << 30 };

/* Gives how many of so many agents fit in the frame with their members of one group. */
static int32_t count_members(impel_frame *frame, int32_t group, int32_t agents) {
    const impel_column *column = &frame->columns[group];
    int64_t first = frame->domains[IMPEL_AGENT].first;
    int32_t *starts = frame->domains[IMPEL_FIRST_GROUP + group].starts;
    if (first + agents > column->length) return 0;
    for (int32_t agent = 0; agent < agents; agent++) {
        double count = ((const double *)column->values)[(first + agent) * column->step];
        if (!(count >= 0.0 && count <= frame->capacity - starts[agent])) return agent;
        starts[agent + 1] = starts[agent] + (int32_t)count;
    }
    return agents;
}

/* The same for a product, once the members are counted. A shortlist has no rows until its loop begins. */
static int32_t count_combinations(const impel_frame *frame, int32_t domain, int32_t agents) {
    axis_list axes = axes_of(frame->routine, domain);
    int32_t *starts = frame->domains[domain].starts, storage = storage_of(frame->routine, domain);
    int64_t room = storage == IMPEL_STORAGE_BUFFERS ? frame->buffer_capacity : frame->capacity;
    if (storage == IMPEL_STORAGE_NOWHERE) room = MOST_VISITED_ROWS;
    for (int32_t agent = 0; agent < agents; agent++) {
        int64_t rows = storage != IMPEL_STORAGE_SHORTLIST;
        for (int32_t at = 0; at < axes.count; at++) {
            rows = fewer(rows * axis_length(frame, axes.items[at], agent), room + 1);
        }
        if (rows > room - starts[agent]) return agent;
        starts[agent + 1] = starts[agent] + (int32_t)rows;
    }
    return agents;
}

/* Takes as many agents from `first` on as fit, with all their members. Fails if none does. */
static bool next_block(impel_frame *frame, int64_t first, int64_t end) {
    block_rows *domains = frame->domains;
    const impel_routine *routine = frame->routine;
    int32_t agents = (int32_t)fewer(frame->most_agents, end - first);
    domains[IMPEL_AGENT].first = first;
    for (int32_t used = 0; used < routine->used_domains.count; used++) {
        int32_t domain = used_domain(routine, used);
        agents = domain < first_product(routine) ? count_members(frame, domain - IMPEL_FIRST_GROUP, agents)
                                                 : count_combinations(frame, domain, agents);
    }
    domains[IMPEL_AGENT].count = domains[IMPEL_SHARED].count = agents;
    for (int32_t used = 0; used < routine->used_domains.count; used++) {
        block_rows *rows = &domains[used_domain(routine, used)];
        rows->first += rows->count;
        rows->count = rows->starts[agents];
        domains[IMPEL_SHARED].count = (int32_t)more(domains[IMPEL_SHARED].count, fewer(rows->count, frame->capacity));
    }
    return agents > 0;
}

/* A tick changes nothing that it reads, so one whose shortlists did not fit can start again with fewer agents. */
static bool halve_block(impel_frame *frame) {
    impel_job *job = frame->tick->job;
    if (!job->lacks_rows || agents_in_block(frame) == 1) return false;
    job->lacks_rows = false;
    frame->most_agents = agents_in_block(frame) / 2;
    for (int32_t domain = IMPEL_FIRST_GROUP; domain < domain_count(frame->routine); domain++) {
        frame->domains[domain].count = 0;
    }
    return true;
}

static bool run_agents(impel_frame *frame, int64_t first, int64_t end) {
    while (first < end) {
        if (!next_block(frame, first, end)) return false;
        if (impel_tick_block(frame)) {
            first += agents_in_block(frame);
        } else if (!halve_block(frame)) {
            return false;
        }
    }
    return true;
}

/* Claims are whole blocks, and shrink so that the threads finish together. */
static bool run_claims(impel_frame *frame, impel_cursor *cursor, int64_t agents) {
    for (int64_t end = 0; end < agents;) {
        int64_t size = frame->capacity * more(1, (agents - end) / (cursor->threads * frame->capacity * CLAIMS));
        int64_t first = fetch_and_add(&cursor->next_agent, size);
        end = fewer(first + size, agents);
        if (!run_agents(frame, first, end)) return false;
    }
    return true;
}

bool impel_run(impel_job *job) {
    impel_frame *frame = job->frame;
    frame->columns = job->columns;
    frame->tick->job = job;
    job->next_record_count = 0;
    job->lacks_rows = false;
    frame->most_agents = frame->capacity;
    for (int32_t used = 0; used < frame->routine->used_domains.count; used++) {
        block_rows *rows = &frame->domains[used_domain(frame->routine, used)];
        rows->first = rows->count = 0;
    }
    return job->cursor ? run_claims(frame, job->cursor, job->agents) : run_agents(frame, 0, job->agents);
}
