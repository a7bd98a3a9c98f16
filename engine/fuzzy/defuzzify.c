#include "defuzzify.h"

#include "../frame.h"
#include "../math/scalars.h"
#include "outline.h"
#include "tables.h"

/* Rounding can split one peak into two corners a hair apart; that is no stretch. */
#define SHORTEST_STRETCH 1e-11
#define ROUNDING 4e-15
/* What is left of a curve this low is the rounding of its tail. */
#define VANISHING 1e-285

/* An output's table, with the degrees that fire in one row. */
typedef struct fuzzy_output {
    outline_table table;
    double *firing;
    int32_t *first_firing; /* of each set, and the end of the last */
    term *terms;
    /* After the first pass: the area up to the end of each cell for a bisector, or else each cell's height. */
    double *marks;
} fuzzy_output;

/* The cells that are measured together: those of the areas, or of the singletons. */
typedef struct cell_range {
    int32_t first, end;
    bool is_discrete, is_sampled;
} cell_range;

static fuzzy_output output_of(const impel_routine *routine, const impel_line *line, arena *scratch) {
    fuzzy_output output;
    output.table = outline_table_of(numbers_of(routine, line));
    output.firing = TAKE(scratch, double, line->b);
    output.first_firing = TAKE(scratch, int32_t, output.table.set_count + 1);
    output.terms = TAKE(scratch, term, line->b);
    output.marks = TAKE(scratch, double, output.table.cell_count);
    return output;
}

/* Gives whether any degree fires. */
static bool gather_degrees(const fuzzy_output *output, const impel_frame *frame, const impel_line *line, int32_t row) {
    int32_t count = output->first_firing[0] = 0;
    for (int32_t set = 0; set < output->table.set_count; set++) {
        for (uint32_t index = (uint32_t)output->table.first_terms[set]; index < output->table.first_terms[set + 1];
             index++) {
            double degree = listed_operand(frame, line, index)[row];
            if (degree > 0.0) output->firing[count++] = degree;
        }
        output->first_firing[set + 1] = count;
    }
    return count > 0;
}

static void trace(const fuzzy_output *output, int32_t index, meter *totals) {
    const impel_cell *cell = &output->table.cells[index];
    const impel_entry *end = &output->table.entries[(int32_t)cell[1].first_entry];
    int count = 0;
    for (const impel_entry *entry = &output->table.entries[(int32_t)cell->first_entry]; entry < end; entry++) {
        const int32_t *firing = &output->first_firing[(int32_t)entry->set];
        for (int32_t at = firing[0]; at < firing[1]; at++, count++) {
            output->terms[count].degree = output->firing[at];
            output->terms[count].left = entry->left_height;
            output->terms[count].right = entry->right_height;
        }
    }
    /* An empty sample still counts when the sampled bisector lies in a gap. */
    if (count > 0 || totals->aim == SPLIT_SAMPLES)
        impel_trace_cell(output->table.header, cell, output->terms, count, totals);
}

static meter weighed(const fuzzy_output *output, cell_range cells) {
    bool marks_area = output->table.header->method == IMPEL_DEFUZZIFIER_BISECTOR;
    meter totals = impel_new_meter(WEIGH, cells.is_discrete, 0.0);
    double height = 0.0;
    for (int32_t cell = cells.first; cell < cells.end; cell++) {
        totals.height = 0.0;
        trace(output, cell, &totals);
        height = greater(height, totals.height);
        output->marks[cell] = marks_area ? totals.area : totals.height;
    }
    totals.height = height;
    return totals;
}

/* The marks tell which cells can hold the answer, and only those are traced again. */
static double bisector(const fuzzy_output *output, cell_range cells, double area) {
    meter totals = impel_new_meter(cells.is_sampled ? SPLIT_SAMPLES : SPLIT, cells.is_discrete, 0.5 * area);
    for (int32_t cell = cells.first; cell < cells.end && !totals.has_last; cell++) {
        totals.area = cell > cells.first ? output->marks[cell - 1] : 0.0;
        if (cells.is_sampled || output->marks[cell] >= totals.goal * (1.0 - 2.0 * EQUAL_HALVES))
            trace(output, cell, &totals);
    }
    return 0.5 * (totals.first + totals.last);
}

static double maximum(const fuzzy_output *output, cell_range cells, double height) {
    double low = output->table.header->low, high = output->table.header->high;
    meter totals = impel_new_meter(FIND_MAXIMA, cells.is_discrete, height);
    totals.shortest_stretch = SHORTEST_STRETCH * (high - low) + ROUNDING * greater(-low, high);
    for (int32_t cell = cells.first; cell < cells.end; cell++) {
        if (output->marks[cell] >= height * (1.0 - IMPEL_TIE)) trace(output, cell, &totals);
    }
    if (output->table.header->method == IMPEL_DEFUZZIFIER_MEAN_OF_MAX) return impel_mean_of_maxima(&totals);
    return output->table.header->method == IMPEL_DEFUZZIFIER_SMALLEST_OF_MAX ? totals.first : totals.last;
}

static double defuzzified(const fuzzy_output *output, cell_range cells) {
    meter totals = weighed(output, cells);
    if (!(totals.area > 0.0 && totals.height > VANISHING)) return IMPEL_NOTHING;
    double found;
    switch ((int)output->table.header->method) {
    case IMPEL_DEFUZZIFIER_CENTROID: found = totals.origin + totals.moment / totals.area; break;
    case IMPEL_DEFUZZIFIER_BISECTOR: found = bisector(output, cells, totals.area); break;
    default: found = maximum(output, cells, totals.height);
    }
    return clamp(found, output->table.header->low, output->table.header->high);
}

uint64_t impel_defuzzify_scratch_size(const impel_routine *routine, const impel_line *line) {
    arena measure = arena_in(NULL);
    output_of(routine, line, &measure);
    return measure.used;
}

void impel_defuzzify(const impel_frame *frame, const impel_line *line) {
    arena scratch = arena_in(frame->scratch);
    fuzzy_output output = output_of(frame->routine, line, &scratch);
    bool is_sampled = output.table.header->is_sampled > 0.0;
    cell_range areas = {0, (int32_t)output.table.header->cell_count, is_sampled, is_sampled};
    cell_range singletons = {areas.end, output.table.cell_count, true, is_sampled && !areas.end};
    double *out = register_at(frame, line->target);
    for (int32_t row = 0; row < frame->domains[line->domain].count; row++) {
        out[row] = IMPEL_NOTHING;
        if (!gather_degrees(&output, frame, line, row)) continue;
        out[row] = defuzzified(&output, areas);
        if (out[row] == IMPEL_NOTHING) out[row] = defuzzified(&output, singletons);
    }
}
