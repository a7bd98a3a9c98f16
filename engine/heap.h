/* A binary heap that gives the least cost first, and on a tie the least order. */
#ifndef IMPEL_HEAP_H
#define IMPEL_HEAP_H

#include "platform.h"

typedef struct heap_entry {
    double cost;
    uint64_t order; /* its low 32 bits are what the entry stands for */
} heap_entry;

typedef struct heap {
    heap_entry *entries;
    int64_t size;
} heap;

IMPEL_INLINE int32_t item_at(const heap *queue, int64_t place) {
    return (int32_t)(uint32_t)queue->entries[place].order;
}

/* Without branches, which would often be mispredicted. */
IMPEL_INLINE int is_before(heap_entry a, heap_entry b) {
    return (int)(a.cost < b.cost) | ((int)(a.cost == b.cost) & (int)(a.order < b.order));
}

IMPEL_INLINE void raise_entry(heap_entry *entries, int64_t place, heap_entry entry) {
    for (; place > 0 && is_before(entry, entries[(place - 1) >> 1]); place = (place - 1) >> 1) {
        entries[place] = entries[(place - 1) >> 1];
    }
    entries[place] = entry;
}

/* Ties in cost go to the lower rank, and then to the lower item. */
IMPEL_INLINE void push_item(heap *queue, double cost, uint32_t rank, int32_t item) {
    heap_entry entry = {cost, (uint64_t)rank << 32 | (uint32_t)item};
    raise_entry(queue->entries, queue->size++, entry);
}

/* The gap sinks to the bottom with one comparison a level, and the last entry rises from there. */
IMPEL_INLINE int32_t pop_item(heap *queue) {
    heap_entry *entries = queue->entries;
    int32_t first = item_at(queue, 0);
    int64_t last = --queue->size, place = 0;
    while (2 * place + 2 <= last) {
        int64_t below = 2 * place + 1;
        below += is_before(entries[below + 1], entries[below]);
        if (below == last) break;
        entries[place] = entries[below];
        place = below;
    }
    raise_entry(entries, place, entries[last]);
    return first;
}

#endif
