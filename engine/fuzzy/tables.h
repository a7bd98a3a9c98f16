/* The tables among a defuzzifier's numbers. */
#ifndef IMPEL_TABLES_H
#define IMPEL_TABLES_H

#include "../core.h"

/* A DEFUZZIFY's numbers. */
typedef struct outline_table {
    const impel_outline_header *header;
    const double *first_terms;
    const impel_cell *cells;
    const impel_entry *entries;
    int32_t set_count, cell_count; /* with the singletons' */
} outline_table;

IMPEL_INLINE outline_table outline_table_of(const double *numbers) {
    outline_table table;
    table.header = (const impel_outline_header *)numbers;
    table.set_count = (int32_t)table.header->set_count;
    table.cell_count = (int32_t)(table.header->cell_count + table.header->singleton_count);
    table.first_terms = (const double *)(table.header + 1);
    table.cells = (const impel_cell *)(table.first_terms + table.set_count + 1);
    table.entries = (const impel_entry *)(table.cells + table.cell_count + 1);
    return table;
}

bool impel_is_sound_centroid(const double *numbers, int64_t count, uint32_t terms);
bool impel_is_sound_outline(const double *numbers, int64_t count, uint32_t terms);

#endif
