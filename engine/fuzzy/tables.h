/* The numbers of a DEFUZZIFY and of a CLIPPED_CENTROID, as ir/tables.py lays them out. */
#ifndef IMPEL_FUZZY_TABLES_H
#define IMPEL_FUZZY_TABLES_H

#include "../ir.h"
#include "../platform.h"

typedef struct outline_table {
    const impel_outline_header *header;
    const impel_outline_set *sets;
    const impel_cell *cells, *spans;
    const impel_summary *summaries;
    const impel_entry *entries;
    int32_t set_count, cell_count; /* with the singletons' */
} outline_table;

IMPEL_INLINE outline_table outline_table_of(const double *numbers) {
    outline_table table;
    table.header = (const impel_outline_header *)numbers;
    table.set_count = (int32_t)table.header->set_count;
    table.cell_count = (int32_t)(table.header->cell_count + table.header->singleton_count);
    table.sets = (const impel_outline_set *)(table.header + 1);
    table.cells = (const impel_cell *)(table.sets + table.set_count + 1);
    table.spans = table.cells + table.cell_count + 1;
    table.summaries = (const impel_summary *)(table.spans + (int32_t)table.header->span_count + 1);
    table.entries = (const impel_entry *)(table.summaries + (int32_t)table.header->summary_count);
    return table;
}

/* How many spans join so many cells, or spans of the level below. */
IMPEL_INLINE int32_t spans_over(int32_t parts) { return (parts + IMPEL_SPAN_PARTS - 1) / IMPEL_SPAN_PARTS; }

/* Whether every index among `count` numbers can be trusted, for a line with so many operands. */
bool impel_is_sound_centroid(const double *numbers, int64_t count, uint32_t terms);
bool impel_is_sound_outline(const double *numbers, int64_t count, uint32_t terms);

#endif
