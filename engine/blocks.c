/* Moves through the caller's columns, a block of whole agents at a time. */
#include "frame.h"
#include "groups/products.h"
#include "math/scalars.h"
#include "tick/tick.h"

/* A thread takes one part in this many of its share of what is left. */
enum { CLAIMS = 6 };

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

/* Takes as many agents from `first` on as fit, with all their members. Fails if none does. */
static bool next_block(impel_frame *frame, int64_t first, int64_t end) {
    block_rows *domains = frame->domains;
    const impel_routine *routine = frame->routine;
    int32_t agents = (int32_t)fewer(frame->capacity, end - first);
    domains[IMPEL_AGENT].first = first;
    for (int32_t used = 0; used < routine->used_domains.count; used++) {
        int32_t domain = used_domain(routine, used);
        agents = domain < first_product(routine) ? count_members(frame, domain - IMPEL_FIRST_GROUP, agents)
                                                 : impel_count_combinations(frame, domain, agents);
    }
    domains[IMPEL_AGENT].count = domains[IMPEL_SHARED].count = agents;
    for (int32_t used = 0; used < routine->used_domains.count; used++) {
        block_rows *rows = &domains[used_domain(routine, used)];
        rows->first += rows->count;
        rows->count = rows->starts[agents];
        domains[IMPEL_SHARED].count = (int32_t)more(domains[IMPEL_SHARED].count, rows->count);
    }
    return agents > 0;
}

static bool run_agents(impel_frame *frame, int64_t first, int64_t end) {
    for (; first < end; first += agents_in_block(frame)) {
        if (!next_block(frame, first, end) || !impel_tick_block(frame)) return false;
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
    for (int32_t domain = IMPEL_FIRST_GROUP; domain < domain_count(frame->routine); domain++) {
        frame->domains[domain].first = frame->domains[domain].count = 0;
    }
    return job->cursor ? run_claims(frame, job->cursor, job->agents) : run_agents(frame, 0, job->agents);
}
