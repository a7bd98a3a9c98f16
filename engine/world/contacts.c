/* How near two bodies came in the course of a tick, so that a quick one cannot pass through another unnoticed. */
#include "plane.h"

/* Shares of a step. It is empty if the first is the greater. */
typedef struct interval {
    double first, last;
} interval;

/* The part of `whole` in which a step along one axis is within bounds. */
static interval narrowed(interval whole, double start, double step, double low, double high) {
    if (step == 0.0) {
        interval empty = {1.0, 0.0};
        return low <= start && start <= high ? whole : empty;
    }
    double at_low = (low - start) / step, at_high = (high - start) / step;
    interval part = {greater(lesser(at_low, at_high), whole.first), lesser(greater(at_low, at_high), whole.last)};
    return part;
}

static double gap_from_point(impel_point point, const impel_box *box) {
    return distance(point, point_at(clamp(point.x, box->left, box->right), clamp(point.y, box->top, box->bottom)));
}

/* Between a line and a box. Unless they cross, it is least at an end of the one or at a corner of the other. */
static double gap_from_line(impel_point start, impel_point step, const impel_box *box) {
    interval inside = {0.0, 1.0};
    inside = narrowed(narrowed(inside, start.x, step.x, box->left, box->right), start.y, step.y, box->top, box->bottom);
    if (inside.first <= inside.last) return 0.0;
    double gap = lesser(gap_from_point(start, box), gap_from_point(plus(start, step), box));
    for (int index = 0; index < 4; index++) {
        impel_point corner = point_at(index & 1 ? box->right : box->left, index & 2 ? box->bottom : box->top);
        /* With no step this is 0 / 0, which the clamp makes 0. */
        double share = clamp(dot(minus(corner, start), step) / dot(step, step), 0.0, 1.0);
        gap = lesser(gap, distance(plus(start, times(step, share)), corner));
    }
    return gap;
}

void impel_least_gaps(const impel_bodies *bodies, const double *moved_x, const double *moved_y, const impel_rows *own,
                      const int64_t *others, const impel_box *boxes, int32_t box_count, double *gaps) {
    for (int64_t place = 0; place < own->count; place++) {
        int64_t row = own->rows[place], other = others[place];
        impel_point offset = minus(position_of(bodies, row), position_of(bodies, other));
        impel_point back = point_at(moved_x[other] - moved_x[row], moved_y[other] - moved_y[row]);
        gaps[place] = UNBOUNDED;
        for (int32_t box = 0; box < box_count; box++)
            gaps[place] = lesser(gaps[place], gap_from_line(offset, back, &boxes[box]));
    }
}
