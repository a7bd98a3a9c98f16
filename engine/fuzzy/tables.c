#include "tables.h"

#include "../math/scalars.h"

bool impel_is_sound_centroid(const double *numbers, int64_t count, uint32_t terms) {
    int64_t at = IMPEL_CENTROID_HEADER_WIDTH;
    while (at + IMPEL_PIECE_WIDTH <= count) {
        const impel_piece *piece = (const impel_piece *)(numbers + at);
        if (!is_whole_within(piece->term, 0, terms) || !is_whole_within(piece->knot_count, 2, count)) return false;
        at += IMPEL_PIECE_WIDTH + (int64_t)piece->knot_count * IMPEL_KNOT_WIDTH;
    }
    return at == count;
}

/* Its entries together may have no more terms than the line has. */
static bool is_sound_cell(const outline_table *table, const impel_cell *cell, int64_t entry_count, uint32_t terms) {
    if (!is_whole_within(cell->first_entry, 0, entry_count + 1) ||
        !is_whole_within(cell[1].first_entry, (int64_t)cell->first_entry, entry_count + 1)) {
        return false;
    }
    double used = 0.0;
    for (int32_t entry = (int32_t)cell->first_entry; entry < cell[1].first_entry; entry++) {
        if (!is_whole_within(table->entries[entry].set, 0, table->set_count)) return false;
        const double *first = &table->first_terms[(int32_t)table->entries[entry].set];
        used += first[1] - first[0];
    }
    return used <= terms;
}

bool impel_is_sound_outline(const double *numbers, int64_t count, uint32_t terms) {
    const impel_outline_header *header = (const impel_outline_header *)numbers;
    if (count < IMPEL_OUTLINE_HEADER_WIDTH || !is_whole_within(header->method, 1, IMPEL_DEFUZZIFIER_END) ||
        !is_whole_within(header->implication, 1, IMPEL_NORM_END) ||
        !is_whole_within(header->aggregation, 1, IMPEL_NORM_END) || !is_whole_within(header->set_count, 0, count) ||
        !is_whole_within(header->cell_count, 0, count) || !is_whole_within(header->singleton_count, 0, count)) {
        return false;
    }
    int64_t cells = (int64_t)(header->cell_count + header->singleton_count) + 1;
    int64_t left = count - IMPEL_OUTLINE_HEADER_WIDTH - ((int64_t)header->set_count + 1) - cells * IMPEL_CELL_WIDTH;
    if (left < 0) return false;
    outline_table table = outline_table_of(numbers);
    for (int32_t set = 0; set <= table.set_count; set++) {
        int64_t least = set > 0 ? (int64_t)table.first_terms[set - 1] : 0;
        if (!is_whole_within(table.first_terms[set], least, (int64_t)terms + 1)) return false;
    }
    for (int32_t cell = 0; cell < table.cell_count; cell++) {
        if (!is_sound_cell(&table, &table.cells[cell], left / IMPEL_ENTRY_WIDTH, terms)) return false;
    }
    return true;
}
