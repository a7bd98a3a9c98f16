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
/* Halves count as equal within this share of either, and within what the rounding of an edge's x can add. */
#define EQUAL_HALVES 1e-9
#define EDGE_ROUNDING 1e-15
/* The share of the range by which the error in area may move a bisector. */
#define BISECTOR_DOUBT 1e-4
/* As shares of the area: an error that cannot make equal halves unequal, and one span's part of it. */
#define HARMLESS_ERROR 2e-10
#define FINE_ERROR 1e-11

/* The cells that the first pass measured in one step, from where the step before ended. */
typedef struct step {
    int32_t end;
    /* The area up to the end for a bisector, or else the most that the height there can be. */
    double mark;
    double error; /* in the step's own area */
} step;

/* An output's table, with the degrees that fire in one row. */
typedef struct fuzzy_output {
    outline_table table;
    int32_t *first_spans; /* of each level, from the one above the cells */
    double *firing;
    int32_t *first_firing; /* of each set, and the end of the last */
    term *terms;
    span_term *span_terms;
    step *steps;
    double negligible_area;
} fuzzy_output;

/* The cells that are measured together: those of the areas, or of the singletons. */
typedef struct cell_range {
    int32_t first, end, level_count;
    bool is_discrete, is_sampled;
    double allowed_error; /* in the area of one span */
} cell_range;

static fuzzy_output output_of(const impel_routine *routine, const impel_line *line, arena *scratch) {
    fuzzy_output output;
    output.table = outline_table_of(numbers_of(routine, line));
    output.first_spans = TAKE(scratch, int32_t, output.table.header->level_count);
    output.firing = TAKE(scratch, double, line->b);
    output.first_firing = TAKE(scratch, int32_t, output.table.set_count + 1);
    output.terms = TAKE(scratch, term, line->b);
    output.span_terms = TAKE(scratch, span_term, line->b);
    output.steps = TAKE(scratch, step, output.table.cell_count);
    output.negligible_area = 0.0;
    return output;
}

static void find_levels(const fuzzy_output *output, cell_range areas) {
    for (int32_t level = 0, first = 0, count = areas.end; level < areas.level_count; level++) {
        output->first_spans[level] = first;
        count = spans_over(count);
        first += count;
    }
}

/* Leaves the two greatest of three degrees in front. */
IMPEL_INLINE void drop_least(double *three) {
    double *least = three[0] < three[1] ? three : three + 1;
    *least = greater(*least, three[2]);
}

/* Gives whether any degree fires. An aggregation that does not add looks only at its two highest terms. */
static bool gather_degrees(fuzzy_output *output, const impel_frame *frame, const impel_line *line, int32_t row) {
    int32_t count = output->first_firing[0] = 0;
    bool keeps_two = !adds((int)output->table.header->aggregation);
    output->negligible_area = 0.0;
    for (int32_t index = 0; index < output->table.set_count; index++) {
        const impel_outline_set *set = &output->table.sets[index];
        for (uint32_t operand = (uint32_t)set->first_term; operand < set[1].first_term; operand++) {
            double degree = listed_operand(frame, line, operand)[row];
            if (degree > 0.0) output->firing[count++] = degree;
            if (keeps_two && count - output->first_firing[index] > 2) drop_least(&output->firing[--count - 2]);
            output->negligible_area = greater(output->negligible_area, degree * set->negligible_area);
        }
        output->first_firing[index + 1] = count;
    }
    return count > 0;
}

/* Whether the implication cuts away the whole of a term whose set is no higher than this. */
IMPEL_INLINE bool is_cut_away(int norm, double degree, double height) {
    return cuts(norm) && imply(norm, degree, height) == 0.0;
}

static void trace(const fuzzy_output *output, int32_t index, meter *totals) {
    const impel_cell *cell = &output->table.cells[index];
    const impel_entry *end = &output->table.entries[(int32_t)cell[1].first_entry];
    int count = 0, implication = (int)output->table.header->implication;
    for (const impel_entry *entry = &output->table.entries[(int32_t)cell->first_entry]; entry < end; entry++) {
        const int32_t *firing = &output->first_firing[(int32_t)entry->set];
        for (int32_t at = firing[0]; at < firing[1]; at++) {
            if (is_cut_away(implication, output->firing[at], greater(entry->left_height, entry->right_height)))
                continue;
            term *next = &output->terms[count++];
            next->degree = output->firing[at];
            next->left = entry->left_height;
            next->right = entry->right_height;
        }
    }
    /* An empty sample still counts when the sampled bisector lies in a gap. */
    if (count > 0 || totals->aim == SPLIT_SAMPLES)
        impel_trace_cell(output->table.header, cell, output->terms, count, output->span_terms, totals);
}

static bool measure_stored_span(const fuzzy_output *output, int32_t index, meter *totals) {
    const impel_outline_header *header = output->table.header;
    const impel_cell *stored = &output->table.spans[index];
    const impel_summary *end = &output->table.summaries[(int32_t)stored[1].first_entry];
    int implication = (int)header->implication, aggregation = (int)header->aggregation;
    span whole = {output->span_terms, 0, implication, aggregation, stored->left, stored->right, false};
    for (const impel_summary *each = &output->table.summaries[(int32_t)stored->first_entry]; each < end; each++) {
        const int32_t *firing = &output->first_firing[(int32_t)each->set];
        for (int32_t at = firing[0]; at < firing[1]; at++) {
            if (is_cut_away(implication, output->firing[at], each->greatest)) continue;
            span_term *next = &whole.terms[whole.count++];
            next->degree = output->firing[at];
            next->set = each;
        }
    }
    return whole.count == 0 || measure_span(&whole, totals);
}

/* Measures the widest span that starts at `cell`, stops by `end` and can be taken whole, or else that cell alone.
 * Gives the cell after it. */
static int32_t advance(const fuzzy_output *output, cell_range cells, int32_t cell, int32_t end, meter *totals) {
    int32_t level = 0, index = cell, size = 1;
    for (; level < cells.level_count && index % IMPEL_SPAN_PARTS == 0; level++) {
        if (end < cells.end && size * IMPEL_SPAN_PARTS > end - cell) break;
        index /= IMPEL_SPAN_PARTS;
        size *= IMPEL_SPAN_PARTS;
    }
    for (; level > 0; level--) {
        if (measure_stored_span(output, output->first_spans[level - 1] + index, totals)) break;
        index *= IMPEL_SPAN_PARTS;
        size /= IMPEL_SPAN_PARTS;
    }
    if (level == 0) trace(output, cell, totals);
    return size < end - cell ? cell + size : end;
}

static meter meter_for(const fuzzy_output *output, cell_range cells, purpose aim, double goal) {
    meter totals = impel_new_meter(aim, cells.is_discrete, goal);
    totals.negligible_area = output->negligible_area;
    totals.allowed_error = cells.allowed_error;
    return totals;
}

/* Weighs the outline or finds its height, and leaves a mark at each step. */
static meter first_pass(const fuzzy_output *output, cell_range cells) {
    bool marks_area = output->table.header->method < IMPEL_DEFUZZIFIER_MEAN_OF_MAX;
    meter totals = meter_for(output, cells, marks_area ? WEIGH : FIND_HEIGHT, 0.0);
    step *next = output->steps;
    for (int32_t cell = cells.first; cell < cells.end; next++) {
        double error = totals.error;
        totals.height = 0.0;
        cell = next->end = advance(output, cells, cell, cells.end, &totals);
        next->mark = marks_area ? totals.area : totals.height;
        next->error = totals.error - error;
        totals.goal = greater(totals.goal, totals.height);
    }
    totals.height = totals.goal;
    return totals;
}

static void retrace(const fuzzy_output *output, cell_range cells, int32_t cell, int32_t end, meter *totals) {
    while (cell < end) cell = advance(output, cells, cell, end, totals);
}

/* Weighs again the steps that erred by more than is now allowed, and moves the marks. Gives the area. */
static double reweighed(const fuzzy_output *output, cell_range cells) {
    meter totals = meter_for(output, cells, WEIGH, 0.0);
    step *next = output->steps;
    double old_mark = 0.0;
    for (int32_t cell = cells.first; cell < cells.end; cell = next++->end) {
        if (next->error > cells.allowed_error) {
            retrace(output, cells, cell, next->end, &totals);
        } else {
            totals.area += next->mark - old_mark;
        }
        old_mark = next->mark;
        next->mark = totals.area;
    }
    return totals.area;
}

/* The marks tell which steps can hold the answer, and only those are taken again. */
static meter halved(const fuzzy_output *output, cell_range cells, double area, double slack) {
    meter totals = meter_for(output, cells, cells.is_sampled ? SPLIT_SAMPLES : SPLIT, 0.5 * area);
    totals.slack = lesser(EQUAL_HALVES * totals.goal + slack, 0.25 * totals.goal);
    const step *next = output->steps;
    for (int32_t cell = cells.first; cell < cells.end && !totals.has_last; cell = next++->end) {
        if (cells.is_sampled || next->mark >= totals.goal - 2.0 * totals.slack)
            retrace(output, cells, cell, next->end, &totals);
        totals.area = next->mark;
    }
    return totals;
}

/* In a valley or a gap, the least error in area moves the bisector far. If the error that the first pass may have made
 * would do so, the outline is weighed again, finely. */
static double bisector(const fuzzy_output *output, cell_range cells, const meter *weighed) {
    double low = output->table.header->low, high = output->table.header->high;
    double rounding = cells.is_discrete ? 0.0 : EDGE_ROUNDING * greater(-low, high) * weighed->height;
    double error = weighed->error > HARMLESS_ERROR * weighed->area ? weighed->error : 0.0;
    meter halves = halved(output, cells, weighed->area, rounding + error);
    if (error > 0.0 && halves.last - halves.first > BISECTOR_DOUBT * (high - low)) {
        cells.allowed_error = FINE_ERROR * weighed->area;
        halves = halved(output, cells, reweighed(output, cells), rounding);
    }
    return 0.5 * (halves.first + halves.last);
}

static double maximum(const fuzzy_output *output, cell_range cells, double height) {
    double low = output->table.header->low, high = output->table.header->high;
    meter totals = meter_for(output, cells, FIND_MAXIMA, height);
    totals.shortest_stretch = SHORTEST_STRETCH * (high - low) + ROUNDING * greater(-low, high);
    const step *next = output->steps;
    for (int32_t cell = cells.first; cell < cells.end; cell = next++->end) {
        if (next->mark >= height * (1.0 - IMPEL_TIE)) retrace(output, cells, cell, next->end, &totals);
    }
    if (output->table.header->method == IMPEL_DEFUZZIFIER_MEAN_OF_MAX) return impel_mean_of_maxima(&totals);
    return output->table.header->method == IMPEL_DEFUZZIFIER_SMALLEST_OF_MAX ? totals.first : totals.last;
}

static double defuzzified(const fuzzy_output *output, cell_range cells) {
    meter totals = first_pass(output, cells);
    if (!(totals.area > 0.0 && totals.height > VANISHING)) return IMPEL_NOTHING;
    double found;
    switch ((int)output->table.header->method) {
    case IMPEL_DEFUZZIFIER_CENTROID: found = totals.origin + totals.moment / totals.area; break;
    case IMPEL_DEFUZZIFIER_BISECTOR: found = bisector(output, cells, &totals); break;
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
    const impel_outline_header *header = output.table.header;
    bool is_sampled = header->is_sampled > 0.0;
    cell_range areas = {0,        (int32_t)header->cell_count, (int32_t)header->level_count, is_sampled, is_sampled,
                        UNBOUNDED};
    cell_range singletons = {areas.end, output.table.cell_count, 0, true, is_sampled && !areas.end, UNBOUNDED};
    find_levels(&output, areas);
    double *out = register_at(frame, line->target);
    for (int32_t row = 0; row < frame->domains[line->domain].count; row++) {
        out[row] = IMPEL_NOTHING;
        if (!gather_degrees(&output, frame, line, row)) continue;
        out[row] = defuzzified(&output, areas);
        if (out[row] == IMPEL_NOTHING) out[row] = defuzzified(&output, singletons);
    }
}
