#include "outline.h"

#include "norms.h"

enum { FINEST = 1 << 30 };
#define TOLERANCE 1e-5
/* A rounded summit is found only as finely as the outline is cut. */
#define SUMMIT_STEP (1.0 / 4096)

/* The part of a cell between two kinks, in which each term is smooth. */
typedef struct stretch {
    term *terms;
    int count, implication, aggregation;
    double start, middle, end; /* as shares of the cell */
    double x0, x1;
} stretch;

static double next_kink(const stretch *part) {
    bool clips = part->implication == IMPEL_NORM_MINIMUM || part->implication == IMPEL_NORM_NILPOTENT;
    bool cuts = part->implication == IMPEL_NORM_BOUNDED || part->implication == IMPEL_NORM_NILPOTENT;
    double kink = 1.0;
    for (const term *each = part->terms; (clips || cuts) && each < part->terms + part->count; each++) {
        double rise = each->right - each->left;
        double clipped = clips ? (each->degree - each->left) / rise : 1.0;
        double cut = cuts ? (1.0 - each->degree - each->left) / rise : 1.0;
        if (part->start < clipped && clipped < kink) kink = clipped;
        if (part->start < cut && cut < kink) kink = cut;
    }
    return kink;
}

/* One term's height, as the limit from inside the stretch, since rounding blurs which side of a kink a point is on. */
IMPEL_INLINE double implied(const stretch *part, const term *one, double at) {
    int norm = part->implication;
    double membership = clamp(between(one->left, one->right, at), 0.0, 1.0);
    if (one->degree == 1.0) return membership;
    if (norm == IMPEL_NORM_PRODUCT || norm == IMPEL_NORM_EINSTEIN || norm == IMPEL_NORM_HAMACHER) {
        return conjoin(norm, one->degree, membership);
    }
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

/* The highest of several lines: follow the top one until another overtakes it. */
static void trace_envelope(const stretch *part, meter *totals) {
    const term *top = part->terms;
    for (term *each = part->terms; each < part->terms + part->count; each++) {
        each->start = implied(part, each, part->start);
        each->end = implied(part, each, part->end);
        if (each->start > top->start) top = each;
    }
    for (double from = 0.0, to = 1.0; top;) {
        const term *next = next_on_top(part, top, &to);
        if (to > from) {
            impel_measure_segment(totals, between(part->x0, part->x1, from), between(part->x0, part->x1, to),
                                  between(top->start, top->end, from), between(top->start, top->end, to));
            from = to;
        }
        top = next;
    }
}

/* Two chords that meet at the apex enclose the curve's own area, by Simpson's rule. */
static void measure_arc(meter *totals, double x0, double x1, double y0, double y_middle, double y1) {
    double apex = greater(y_middle + (y_middle - between(y0, y1, 0.5)) * (1.0 / 3.0), 0.0);
    impel_measure_segment(totals, x0, between(x0, x1, 0.5), y0, apex);
    impel_measure_segment(totals, between(x0, x1, 0.5), x1, apex, y1);
}

/* Halves the interval wherever a chord strays from the curve. */
static void trace_curve(const impel_outline_header *output, const stretch *part, meter *totals) {
    bool seeks_maximum = output->method >= IMPEL_DEFUZZIFIER_MEAN_OF_MAX;
    double longest = SUMMIT_STEP * greater(output->high - output->low, absolute(part->x1 - part->x0));
    double y0 = height_at(part, part->start), scale = greater(y0, height_at(part, part->middle));
    for (int32_t position = 0; position < FINEST;) {
        int32_t size = position ? position & -position : (int32_t)FINEST;
        double left = (double)position / FINEST, y1 = height_along(part, left + (double)size / FINEST);
        double y_middle = height_along(part, left + 0.5 * size / FINEST);
        for (; size > 1; size >>= 1) {
            /* The quarter point catches an S-bend, which passes through the chord's middle. */
            double step = (double)size / FINEST, y_quarter = height_along(part, left + 0.25 * step);
            double stray =
                greater(absolute(y_middle - between(y0, y1, 0.5)), absolute(y_quarter - between(y0, y1, 0.25)));
            bool is_coarse =
                seeks_maximum && step * (part->x1 - part->x0) > longest && (y0 != y_middle || y_middle != y1);
            if (!(stray > TOLERANCE * absolute(greater(scale, y1))) && !is_coarse) break;
            y1 = y_middle;
            y_middle = y_quarter;
        }
        position += size;
        double x0 = between(part->x0, part->x1, left), x1 = between(part->x0, part->x1, (double)position / FINEST);
        if (seeks_maximum) {
            impel_measure_segment(totals, x0, x1, y0, y1);
        } else {
            measure_arc(totals, x0, x1, y0, y_middle, y1);
        }
        y0 = y1;
    }
}

void impel_trace_cell(const impel_outline_header *output, const impel_cell *cell, term *terms, int count,
                      meter *totals) {
    stretch part = {terms, count, (int)output->implication, (int)output->aggregation, 0.0, 0.0, 0.0, 0.0, 0.0};
    bool is_straight = part.implication != IMPEL_NORM_EINSTEIN && part.implication != IMPEL_NORM_HAMACHER;
    while (part.start < 1.0) {
        part.end = next_kink(&part);
        part.middle = 0.5 * (part.start + part.end);
        part.x0 = between(cell->left, cell->right, part.start);
        part.x1 = between(cell->left, cell->right, part.end);
        if (is_straight && count > 1 && part.aggregation == IMPEL_NORM_MINIMUM && cell->right > cell->left) {
            trace_envelope(&part, totals);
        } else if (cell->right == cell->left || (is_straight && (count == 1 || part.aggregation == IMPEL_NORM_SUM))) {
            impel_measure_segment(totals, part.x0, part.x1, height_at(&part, part.start), height_at(&part, part.end));
        } else {
            trace_curve(output, &part, totals);
        }
        part.start = part.end;
    }
}
