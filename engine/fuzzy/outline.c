#include "outline.h"

enum { FINEST = 1 << 30, JUMP_HALVINGS = 32 };
/* How far a chord may stray, as a share of the height. For an area, also that times the chord's share of the range. */
#define TOLERANCE 1e-5
#define AREA_TOLERANCE 2e-9
/* A rounded summit is found only as finely as the outline is cut. */
#define SUMMIT_STEP (1.0 / 4096)
/* Gauss's rule errs sooner in a moment than in an area, which matters in a piece of this share of the range. */
#define LONG_PIECE (1.0 / 64)

/* The part of a cell between two kinks, in which each term is smooth. */
typedef struct stretch {
    term *terms;
    span_term *spare;
    int count, implication, aggregation;
    double start, middle, end; /* as shares of the cell */
    double x0, x1;
    double range; /* the width of the output's */
} stretch;

static double next_kink(const stretch *part) {
    bool is_clipped = clips(part->implication), is_cut = cuts(part->implication);
    double kink = 1.0;
    for (const term *each = part->terms; (is_clipped || is_cut) && each < part->terms + part->count; each++) {
        double rise = each->right - each->left;
        double clipped = is_clipped ? (each->degree - each->left) / rise : 1.0;
        double cut = is_cut ? (1.0 - each->degree - each->left) / rise : 1.0;
        if (part->start < clipped && clipped < kink) kink = clipped;
        if (part->start < cut && cut < kink) kink = cut;
    }
    return kink;
}

IMPEL_INLINE double membership_at(const term *one, double at) {
    return clamp(between(one->left, one->right, at), 0.0, 1.0);
}

/* One term's height, as the limit from inside the stretch, since rounding blurs which side of a kink a point is on. */
IMPEL_INLINE double implied(const stretch *part, const term *one, double at) {
    int norm = part->implication;
    double membership = membership_at(one, at);
    if (one->degree == 1.0) return membership;
    if (norm == IMPEL_NORM_PRODUCT || bends(norm)) return conjoin(norm, one->degree, membership);
    double inside = between(one->left, one->right, part->middle);
    if (conjoin(norm, one->degree, inside) <= 0.0) return 0.0;
    if (norm == IMPEL_NORM_BOUNDED) return conjoin(norm, one->degree, membership);
    return inside >= one->degree ? one->degree : lesser(one->degree, membership);
}

static double height_at(const stretch *part, double at) {
    double height = 0.0;
    for (int i = 0; i < part->count; i++)
        height = disjoin(part->aggregation, height, implied(part, &part->terms[i], at));
    return height;
}

static double height_along(const stretch *part, double share) {
    return height_at(part, between(part->start, part->end, share));
}

/* The first line that overtakes `top`, and where. NULL, and the end, if none does. */
static const term *next_on_top(const stretch *part, const term *top, double *where) {
    const term *next = NULL;
    *where = 1.0;
    for (const term *each = part->terms; each < part->terms + part->count; each++) {
        if (!(each->end > top->end)) continue;
        double lag = greater(top->start - each->start, 0.0), crossing = lag / (lag + (each->end - top->end));
        if (crossing <= *where) {
            next = each;
            *where = crossing;
        }
    }
    return next;
}

static void measure_line(const stretch *part, double from, double to, double start, double end, meter *totals) {
    if (to > from)
        impel_measure_segment(totals, between(part->x0, part->x1, from), between(part->x0, part->x1, to),
                              between(start, end, from), between(start, end, to));
}

/* The highest of several lines, between two shares of the stretch: follow the top one until another overtakes it. */
static void trace_envelope(const stretch *part, double from, double until, meter *totals) {
    const term *top = part->terms;
    for (const term *each = part->terms; each < part->terms + part->count; each++) {
        if (each->start > top->start) top = each;
    }
    for (double to = 1.0; top;) {
        const term *next = next_on_top(part, top, &to);
        measure_line(part, from, lesser(to, until), top->start, top->end, totals);
        from = greater(from, to);
        top = next;
    }
}

/* The nilpotent maximum of lines is 1 wherever two add up to 1, which leaves their envelope in one part at most. */
static void trace_nilpotent(const stretch *part, meter *totals) {
    double from = 0.0, until = 1.0;
    for (const term *a = part->terms; a < part->terms + part->count; a++) {
        for (const term *b = part->terms; b < a; b++) {
            double start = a->start + b->start, end = a->end + b->end;
            if (start >= 1.0) from = greater(from, end >= 1.0 ? 1.0 : (start - 1.0) / (start - end));
            if (start < 1.0 && end >= 1.0) until = lesser(until, (1.0 - start) / (end - start));
        }
    }
    if (from >= until) from = until = 1.0;
    measure_line(part, 0.0, from, 1.0, 1.0, totals);
    trace_envelope(part, from, until, totals);
    measure_line(part, until, 1.0, 1.0, 1.0, totals);
}

static void trace_highest(const stretch *part, meter *totals) {
    for (term *each = part->terms; each < part->terms + part->count; each++) {
        each->start = implied(part, each, part->start);
        each->end = implied(part, each, part->end);
    }
    if (part->aggregation == IMPEL_NORM_NILPOTENT) {
        trace_nilpotent(part, totals);
    } else {
        trace_envelope(part, 0.0, 1.0, totals);
    }
}

/* Tries to measure a piece of the stretch as one span. `from` and `to` are shares of the stretch. */
static bool measure_piece(const stretch *part, double from, double to, meter *totals) {
    double start = between(part->start, part->end, from), end = between(part->start, part->end, to);
    /* A kink at the stretch's end would have the span refused. Each term is a line up to it, and is given as that. */
    bool touches_kink = !bends(part->implication) && (part->start > 0.0 || part->end < 1.0);
    for (int i = 0; i < part->count; i++) {
        term *one = &part->terms[i];
        one->line = touches_kink ? summary_of_line(implied(part, one, start), implied(part, one, end), totals)
                                 : summary_of_line(membership_at(one, start), membership_at(one, end), totals);
        part->spare[i].degree = touches_kink ? 1.0 : one->degree;
        part->spare[i].set = &one->line;
    }
    double x0 = between(part->x0, part->x1, from), x1 = between(part->x0, part->x1, to);
    bool is_long = x1 - x0 > LONG_PIECE * part->range;
    span piece = {part->spare, part->count, part->implication, part->aggregation, x0, x1, is_long};
    return measure_span(&piece, totals);
}

/* A piece of a curve, from and to shares of its stretch. */
typedef struct arc {
    double from, to, y0, y_middle, y1;
} arc;

/* Two chords that meet at the apex enclose the curve's own area, by Simpson's rule. */
static void measure_arc(const stretch *part, arc piece, meter *totals) {
    double x0 = between(part->x0, part->x1, piece.from), x1 = between(part->x0, part->x1, piece.to);
    if (seeks_maximum(totals)) {
        impel_measure_segment(totals, x0, x1, piece.y0, piece.y1);
        return;
    }
    double apex = greater(piece.y_middle + (piece.y_middle - between(piece.y0, piece.y1, 0.5)) * (1.0 / 3.0), 0.0);
    impel_measure_segment(totals, x0, between(x0, x1, 0.5), piece.y0, apex);
    impel_measure_segment(totals, between(x0, x1, 0.5), x1, apex, piece.y1);
}

/* A chord may stray by a share of `scale`. The quarter point catches an S-bend, which passes through its middle. */
static bool is_nearly_straight(const stretch *part, arc piece, double y_quarter, double scale, const meter *totals) {
    double stray = greater(absolute(piece.y_middle - between(piece.y0, piece.y1, 0.5)),
                           absolute(y_quarter - between(piece.y0, piece.y1, 0.25)));
    double length = (piece.to - piece.from) * (part->x1 - part->x0), height = absolute(greater(scale, piece.y1));
    if (stray > TOLERANCE * height) return false;
    bool is_long = length > SUMMIT_STEP * part->range;
    if (seeks_maximum(totals)) return !is_long || (piece.y0 == piece.y_middle && piece.y_middle == piece.y1);
    /* A term that is hidden at all four points may still show between them. */
    if (is_long && !adds(part->aggregation)) return false;
    return !(stray * (length / part->range) > AREA_TOLERANCE * height);
}

/* Halves a piece that is no span until its first part can be measured, whole or by its chord. Gives that part's end. */
static double measure_first_part(const stretch *part, double from, double to, double scale, meter *totals) {
    arc piece = {from, to, height_along(part, from), height_along(part, between(from, to, 0.5)),
                 height_along(part, to)};
    while (piece.to - from > 1.0 / FINEST) {
        double y_quarter = height_along(part, between(from, piece.to, 0.25));
        if (is_nearly_straight(part, piece, y_quarter, scale, totals)) break;
        arc half = {from, between(from, piece.to, 0.5), piece.y0, y_quarter, piece.y_middle};
        piece = half;
        if (measure_piece(part, from, piece.to, totals)) return piece.to;
    }
    measure_arc(part, piece, totals);
    return piece.to;
}

static void trace_curve(const stretch *part, meter *totals) {
    if (measure_piece(part, 0.0, 1.0, totals)) return;
    double scale = greater(height_at(part, part->start), height_at(part, part->middle));
    for (double from = measure_first_part(part, 0.0, 1.0, scale, totals); from < 1.0;) {
        int32_t position = (int32_t)(from * FINEST);
        double to = from + (double)(position & -position) / FINEST;
        from = measure_piece(part, from, to, totals) ? to : measure_first_part(part, from, to, scale, totals);
    }
}

/* Whether two terms are above 0 inside the stretch. One may be 0 at its end, which halving would only close in on. */
static bool has_overlap(const stretch *part) {
    int present = 0;
    for (int i = 0; i < part->count && present < 2; i++) present += implied(part, &part->terms[i], part->middle) > 0.0;
    return present == 2;
}

/* Ends the stretch just before a jump to or from 1, if its ends show one. Gives where the next stretch starts. */
static double stop_at_jump(stretch *part) {
    bool starts_at_one = height_at(part, part->start) == 1.0;
    double after = part->end;
    if ((height_at(part, after) == 1.0) == starts_at_one) return after;
    part->end = part->start;
    for (int halving = 0; halving < JUMP_HALVINGS; halving++) {
        double middle = 0.5 * (part->end + after);
        if ((height_at(part, middle) == 1.0) == starts_at_one) {
            part->end = middle;
        } else {
            after = middle;
        }
    }
    return after;
}

void impel_trace_cell(const impel_outline_header *output, const impel_cell *cell, term *terms, int count,
                      span_term *spare, meter *totals) {
    int implication = (int)output->implication, aggregation = (int)output->aggregation;
    double range = greater(output->high - output->low, absolute(cell->right - cell->left));
    stretch part = {terms, spare, count, implication, aggregation, 0.0, 0.0, 0.0, 0.0, 0.0, range};
    bool is_straight = !bends(part.implication);
    bool has_envelope =
        is_straight && (part.aggregation == IMPEL_NORM_MINIMUM || part.aggregation == IMPEL_NORM_NILPOTENT);
    /* Heights alone find a jump sooner than spans do. What is left out there has no area, but may be a maximum. */
    bool has_jumps = !is_straight && aggregation == IMPEL_NORM_NILPOTENT && count > 1 && !seeks_maximum(totals);
    while (part.start < 1.0) {
        part.end = next_kink(&part);
        double next_start = has_jumps ? stop_at_jump(&part) : part.end;
        part.middle = 0.5 * (part.start + part.end);
        part.x0 = between(cell->left, cell->right, part.start);
        part.x1 = between(cell->left, cell->right, part.end);
        if (has_envelope && count > 1 && cell->right > cell->left) {
            trace_highest(&part, totals);
        } else if (cell->right == cell->left || (is_straight && (count == 1 || part.aggregation == IMPEL_NORM_SUM))) {
            impel_measure_segment(totals, part.x0, part.x1, height_at(&part, part.start), height_at(&part, part.end));
        } else if (part.aggregation == IMPEL_NORM_DRASTIC && has_overlap(&part)) {
            impel_measure_segment(totals, part.x0, part.x1, 1.0, 1.0);
        } else {
            trace_curve(&part, totals);
        }
        part.start = next_start;
    }
}
