#include "outline.h"

enum { FINEST = 1 << 30 };
/* How far a chord may stray, as a share of the height. For an area, also that times the chord's share of the range. */
#define TOLERANCE 1e-5
#define AREA_TOLERANCE 2e-9
/* A rounded summit is found only as finely as the outline is cut. */
#define SUMMIT_STEP (1.0 / 4096)

/* The part of a cell between two kinks, in which each term is smooth. */
typedef struct stretch {
    term *terms;
    span_term *spare;
    int count, implication, aggregation;
    double start, middle, end; /* as shares of the cell */
    double x0, x1;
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
    bool touches_kink = part->start > 0.0 || part->end < 1.0;
    for (int i = 0; i < part->count; i++) {
        term *one = &part->terms[i];
        one->line = touches_kink ? summary_of_line(implied(part, one, start), implied(part, one, end), totals)
                                 : summary_of_line(membership_at(one, start), membership_at(one, end), totals);
        part->spare[i].degree = touches_kink ? 1.0 : one->degree;
        part->spare[i].set = &one->line;
    }
    double x0 = between(part->x0, part->x1, from), x1 = between(part->x0, part->x1, to);
    span piece = {part->spare, part->count, part->implication, part->aggregation, x0, x1, true};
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

/* How far a chord may stray is a share of `scale`, and how long in x it may be is a share of `range`. */
typedef struct chord_limits {
    double scale, range;
    bool seeks_maximum;
} chord_limits;

/* The quarter point catches an S-bend, which passes through the chord's middle. */
static bool is_nearly_straight(const stretch *part, arc piece, double y_quarter, chord_limits limits) {
    double stray = greater(absolute(piece.y_middle - between(piece.y0, piece.y1, 0.5)),
                           absolute(y_quarter - between(piece.y0, piece.y1, 0.25)));
    double length = (piece.to - piece.from) * (part->x1 - part->x0), scale = absolute(greater(limits.scale, piece.y1));
    if (stray > TOLERANCE * scale) return false;
    if (!limits.seeks_maximum) return !(stray * (length / limits.range) > AREA_TOLERANCE * scale);
    return !(length > SUMMIT_STEP * limits.range) || (piece.y0 == piece.y_middle && piece.y_middle == piece.y1);
}

/* Halves a piece until its first part can be measured, whole or by its chord, and gives that part. */
static arc measure_first_part(const stretch *part, arc piece, chord_limits limits, meter *totals) {
    while (piece.to - piece.from > 1.0 / FINEST) {
        double y_quarter = height_along(part, between(piece.from, piece.to, 0.25));
        if (is_nearly_straight(part, piece, y_quarter, limits)) break;
        if (measure_piece(part, piece.from, piece.to, totals)) return piece;
        arc half = {piece.from, between(piece.from, piece.to, 0.5), piece.y0, y_quarter, piece.y_middle};
        piece = half;
    }
    measure_arc(part, piece, totals);
    return piece;
}

static void trace_curve(const impel_outline_header *output, const stretch *part, meter *totals) {
    if (measure_piece(part, 0.0, 1.0, totals)) return;
    double y0 = height_at(part, part->start);
    double range = greater(output->high - output->low, absolute(part->x1 - part->x0));
    chord_limits limits = {greater(y0, height_at(part, part->middle)), range, seeks_maximum(totals)};
    for (int32_t position = 0; position < FINEST;) {
        int32_t size = position ? position & -position : (int32_t)FINEST;
        double from = (double)position / FINEST, to = from + (double)size / FINEST;
        arc whole = {from, to, y0, height_along(part, between(from, to, 0.5)), height_along(part, to)};
        arc done = measure_first_part(part, whole, limits, totals);
        position = (int32_t)(done.to * FINEST);
        y0 = done.y1;
    }
}

void impel_trace_cell(const impel_outline_header *output, const impel_cell *cell, term *terms, int count,
                      span_term *spare, meter *totals) {
    stretch part = {terms, spare, count, (int)output->implication, (int)output->aggregation, 0.0, 0.0, 0.0, 0.0, 0.0};
    bool is_straight = !bends(part.implication);
    bool has_envelope =
        is_straight && (part.aggregation == IMPEL_NORM_MINIMUM || part.aggregation == IMPEL_NORM_NILPOTENT);
    while (part.start < 1.0) {
        part.end = next_kink(&part);
        part.middle = 0.5 * (part.start + part.end);
        part.x0 = between(cell->left, cell->right, part.start);
        part.x1 = between(cell->left, cell->right, part.end);
        if (has_envelope && count > 1 && cell->right > cell->left) {
            trace_highest(&part, totals);
        } else if (cell->right == cell->left || (is_straight && (count == 1 || part.aggregation == IMPEL_NORM_SUM))) {
            impel_measure_segment(totals, part.x0, part.x1, height_at(&part, part.start), height_at(&part, part.end));
        } else {
            trace_curve(output, &part, totals);
        }
        part.start = part.end;
    }
}
