/* The states that a search has met, each once, in a hash table with open addressing. */
#ifndef IMPEL_STATE_SET_H
#define IMPEL_STATE_SET_H

#include "../platform.h"

enum { FEWEST_BUCKETS = 256, NONE = -1 };

typedef struct state_record {
    uint64_t hash;
    int32_t first_label; /* the newest way to it */
    int32_t result_row;  /* where the results of stepping it were put, if it has been stepped */
} state_record;

/* The state after the last is the candidate, which is written in place before it is looked up. */
typedef struct state_set {
    state_record *records;
    double *values;
    int32_t *buckets;
    int32_t width, count;
    uint32_t bucket_count;
} state_set;

/* No more than half are ever in use. */
static inline uint64_t buckets_for(int64_t states) {
    uint64_t count = FEWEST_BUCKETS;
    while (count < 2 * (uint64_t)states) count *= 2;
    return count;
}

IMPEL_INLINE double *values_of(const state_set *states, int32_t state) {
    return states->values + (ptrdiff_t)state * states->width;
}

/* A state's hash is the xor of these, so a step rehashes only what it changes. */
IMPEL_INLINE uint64_t hash_part(int32_t variable, double value) {
    uint64_t mixed = bits_of(value) + (uint64_t)(variable + 1) * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 29)) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed ^ (mixed >> 32);
}

static inline void refill_buckets(state_set *states, uint32_t bucket_count) {
    int32_t *buckets = states->buckets;
    states->bucket_count = bucket_count;
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) buckets[bucket] = NONE;
    for (int32_t state = 0; state < states->count; state++) {
        uint64_t bucket = states->records[state].hash;
        while (buckets[bucket & (bucket_count - 1)] != NONE) bucket++;
        buckets[bucket & (bucket_count - 1)] = state;
    }
}

IMPEL_INLINE bool are_equal(const state_set *states, int32_t one, int32_t other) {
    if (states->records[one].hash != states->records[other].hash) return false;
    const double *a = values_of(states, one), *b = values_of(states, other);
    uint64_t differences = 0;
    for (int32_t variable = 0; variable < states->width; variable++)
        differences |= bits_of(a[variable]) ^ bits_of(b[variable]);
    return differences == 0;
}

/* The earlier state that equals the candidate, or else the candidate, which is then one of the set. */
IMPEL_INLINE int32_t intern_candidate(state_set *states) {
    int32_t candidate = states->count;
    uint64_t mask = states->bucket_count - 1, bucket = states->records[candidate].hash & mask;
    for (; states->buckets[bucket] != NONE; bucket = (bucket + 1) & mask) {
        if (are_equal(states, states->buckets[bucket], candidate)) return states->buckets[bucket];
    }
    states->buckets[bucket] = candidate;
    states->records[candidate].first_label = states->records[candidate].result_row = NONE;
    if (2 * (uint32_t)++states->count > states->bucket_count) refill_buckets(states, 2 * states->bucket_count);
    return candidate;
}

/* Leaves only the first state, whose values the caller has written. None of them is -0. */
static inline void restart_states(state_set *states) {
    uint64_t hash = 0;
    for (int32_t variable = 0; variable < states->width; variable++)
        hash ^= hash_part(variable, states->values[variable]);
    states->records[0].hash = hash;
    states->count = 0;
    refill_buckets(states, FEWEST_BUCKETS);
    intern_candidate(states);
}

#endif
