#include "tables.h"

#include "../math/scalars.h"

/* With more, the count of a span's cells would not fit in 32 bits. */
enum { MOST_SPAN_LEVELS = 14 };

bool impel_is_sound_centroid(const double *numbers, int64_t count, uint32_t terms) {
    int64_t at = IMPEL_CENTROID_HEADER_WIDTH;
    while (at + IMPEL_PIECE_WIDTH <= count) {
        const impel_piece *piece = (const impel_piece *)(numbers + at);
        if (!is_whole_within(piece->term, 0, terms) || !is_whole_within(piece->knot_count, 2, count)) return false;
        at += IMPEL_PIECE_WIDTH + (int64_t)piece->knot_count * IMPEL_KNOT_WIDTH;
    }
    return at == count;
}

static bool is_sound_header(const impel_outline_header *header, int64_t count) {
    return count >= IMPEL_OUTLINE_HEADER_WIDTH && is_whole_within(header->method, 1, IMPEL_DEFUZZIFIER_END) &&
           is_whole_within(header->implication, 1, IMPEL_NORM_END) &&
           is_whole_within(header->aggregation, 1, IMPEL_NORM_END) && is_whole_within(header->set_count, 0, count) &&
           is_whole_within(header->cell_count, 0, count) && is_whole_within(header->singleton_count, 0, count) &&
           is_whole_within(header->level_count, 0, MOST_SPAN_LEVELS + 1) &&
           is_whole_within(header->span_count, 0, count) && is_whole_within(header->summary_count, 0, count);
}

static int64_t numbers_before_entries(const impel_outline_header *header) {
    int64_t cells_and_spans = (int64_t)(header->cell_count + header->singleton_count + header->span_count) + 2;
    return IMPEL_OUTLINE_HEADER_WIDTH + ((int64_t)header->set_count + 1) * IMPEL_OUTLINE_SET_WIDTH +
           cells_and_spans * IMPEL_CELL_WIDTH + (int64_t)header->summary_count * IMPEL_SUMMARY_WIDTH;
}

static bool has_sound_sets(const outline_table *table, uint32_t terms) {
    for (int32_t set = 0; set <= table->set_count; set++) {
        int64_t least = set > 0 ? (int64_t)table->sets[set - 1].first_term : 0;
        if (!is_whole_within(table->sets[set].first_term, least, (int64_t)terms + 1)) return false;
    }
    return true;
}

static bool has_whole_levels(const impel_outline_header *header) {
    int64_t span_count = 0;
    for (int32_t level = 0, count = (int32_t)header->cell_count; level < header->level_count; level++) {
        count = spans_over(count);
        span_count += count;
    }
    return span_count == (int64_t)header->span_count;
}

/* The entries of cells, or the summaries of spans. Each opens with a set. */
typedef struct entry_list {
    const double *numbers;
    int64_t width, count;
} entry_list;

/* Or of spans. The entries of one may together have no more terms than the line has. */
static bool are_sound_cells(const outline_table *table, const impel_cell *cells, int32_t count, entry_list entries,
                            uint32_t terms) {
    for (const impel_cell *cell = cells; cell < cells + count; cell++) {
        if (!is_whole_within(cell->first_entry, 0, entries.count + 1) ||
            !is_whole_within(cell[1].first_entry, (int64_t)cell->first_entry, entries.count + 1)) {
            return false;
        }
        double used = 0.0;
        for (int32_t entry = (int32_t)cell->first_entry; entry < cell[1].first_entry; entry++) {
            double set = entries.numbers[entry * entries.width];
            if (!is_whole_within(set, 0, table->set_count)) return false;
            used += table->sets[(int32_t)set + 1].first_term - table->sets[(int32_t)set].first_term;
        }
        if (used > terms) return false;
    }
    return true;
}

bool impel_is_sound_outline(const double *numbers, int64_t count, uint32_t terms) {
    const impel_outline_header *header = (const impel_outline_header *)numbers;
    if (!is_sound_header(header, count) || numbers_before_entries(header) > count) return false;
    outline_table table = outline_table_of(numbers);
    int64_t entry_count = (count - numbers_before_entries(header)) / IMPEL_ENTRY_WIDTH;
    entry_list entries = {(const double *)table.entries, IMPEL_ENTRY_WIDTH, entry_count};
    entry_list summaries = {(const double *)table.summaries, IMPEL_SUMMARY_WIDTH, (int64_t)header->summary_count};
    return has_sound_sets(&table, terms) && has_whole_levels(header) &&
           are_sound_cells(&table, table.cells, table.cell_count, entries, terms) &&
           are_sound_cells(&table, table.spans, (int32_t)header->span_count, summaries, terms);
}
