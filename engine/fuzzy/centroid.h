/* The exact centroid of clipped sets, in closed form.
 *
 * Where sets keep their order by height, let W(i) be the greatest degree among the i highest. The union of the clipped
 * sets is then the sum of min(W(i), set i) - min(W(i - 1), set i), and each part integrates alone. */
#ifndef IMPEL_CENTROID_H
#define IMPEL_CENTROID_H

#include "../frame.h"
#include "../math/curves.h"

/* The area of a piece that is clipped at some level, and its moment about the piece's low end. */
typedef struct weight {
    double area, moment;
} weight;

IMPEL_INLINE weight weight_of(double area, double moment) {
    weight made = {area, moment};
    return made;
}

typedef struct straight_piece {
    double low, high, run, length;
} straight_piece;

IMPEL_INLINE weight straight_weight(straight_piece piece, double level) {
    double top = lesser(level, piece.high), rise = greater(top - piece.low, 0.0);
    double share = rise * piece.run, missing = share * rise;
    return weight_of(piece.length * (top - 0.5 * missing),
                     piece.length * piece.length * (0.5 * top - share * missing * (1.0 / 6.0)));
}

static inline weight bent_weight(const impel_knot *knots, int count, double level) {
    const impel_knot *last = &knots[count - 1];
    double length = last->distance;
    if (level <= knots->height) return weight_of(level * length, 0.5 * level * length * length);
    if (level >= last->height) return weight_of(last->area_so_far, last->moment_so_far);
    const impel_knot *knot = &knots[last_at_or_below(&knots->height, sizeof *knots, count - 1, level)];
    double height = knot->height, start = knot->distance;
    double step = (level - height) / (knot[1].height - height) * (knot[1].distance - start);
    double slope_area = 0.5 * step * (height + level), flat_area = level * (length - start - step);
    double moment = start * slope_area + step * step * (height + 2.0 * level) / 6.0;
    moment += 0.5 * flat_area * (length + start + step);
    return weight_of(knot->area_so_far + slope_area + flat_area, knot->moment_so_far + moment);
}

IMPEL_INLINE void add_weight(const impel_piece *piece, weight whole, weight hidden, double *area, double *moment) {
    *area += whole.area - hidden.area;
    *moment += piece->origin * (whole.area - hidden.area) + piece->direction * (whole.moment - hidden.moment);
}

/* `levels` carries W from each piece to the one beneath it. */
IMPEL_INLINE void add_piece(const impel_piece *IMPEL_RESTRICT piece, int rows, const double *IMPEL_RESTRICT degrees,
                            double *IMPEL_RESTRICT levels, double *IMPEL_RESTRICT areas,
                            double *IMPEL_RESTRICT moments) {
    const impel_knot *knots = (const impel_knot *)(piece + 1);
    int count = (int)piece->knot_count;
    bool is_highest = piece->is_highest > 0.0;
    double low = knots->height, high = knots[count - 1].height;
    straight_piece chord = {low, high, high - low > 1e-300 ? 1.0 / (high - low) : 0.0, knots[count - 1].distance};
    if (count == 2 && is_highest) {
        for (int i = 0; i < rows; i++) {
            levels[i] = degrees[i];
            add_weight(piece, straight_weight(chord, degrees[i]), weight_of(0.0, 0.0), &areas[i], &moments[i]);
        }
    } else if (count == 2) {
        for (int i = 0; i < rows; i++) {
            weight hidden = straight_weight(chord, levels[i]);
            levels[i] = greater(levels[i], degrees[i]);
            add_weight(piece, straight_weight(chord, levels[i]), hidden, &areas[i], &moments[i]);
        }
    } else {
        for (int i = 0; i < rows; i++) {
            double hidden = is_highest ? 0.0 : levels[i];
            levels[i] = greater(hidden, degrees[i]);
            if (levels[i] <= hidden || high <= hidden) continue;
            weight whole = bent_weight(knots, count, levels[i]);
            add_weight(piece, whole, bent_weight(knots, count, hidden), &areas[i], &moments[i]);
        }
    }
}

IMPEL_INLINE void clipped_centroid(const impel_frame *frame, const impel_line *line, int rows) {
    const double *table = numbers_of(frame->routine, line), *end = table + line->number_count;
    impel_centroid_header range = *(const impel_centroid_header *)table;
    double *levels = spare_register(frame, 0), *areas = spare_register(frame, 1), *moments = spare_register(frame, 2);
    double *out = register_at(frame, line->target);
    for (int i = 0; i < rows; i++) areas[i] = moments[i] = 0.0;
    for (table += IMPEL_CENTROID_HEADER_WIDTH; table < end;) {
        const impel_piece *piece = (const impel_piece *)table;
        add_piece(piece, rows, listed_operand(frame, line, (uint32_t)piece->term), levels, areas, moments);
        table += IMPEL_PIECE_WIDTH + (ptrdiff_t)piece->knot_count * IMPEL_KNOT_WIDTH;
    }
    for (int i = 0; i < rows; i++) {
        double centroid = range.low + clamp(moments[i] / areas[i], 0.0, range.width);
        out[i] = areas[i] > 0.0 ? centroid : IMPEL_NOTHING;
    }
}

#endif
