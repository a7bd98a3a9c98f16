#include "meter.h"

#include "../math/scalars.h"

meter impel_new_meter(purpose aim, bool is_discrete, double goal) {
    meter made;
    __builtin_memset(&made, 0, sizeof made);
    made.aim = aim;
    made.is_discrete = is_discrete;
    made.goal = goal;
    return made;
}

/* The moment is about x0. */
static void weigh(meter *totals, double x0, double area, double moment, double height) {
    if (totals->area == 0.0) totals->origin = x0;
    totals->moment += (x0 - totals->origin) * area + moment;
    totals->height = greater(totals->height, height);
}

/* Whether a segment of this area holds the wanted part of it. If so, sets the share of its width that does. */
static bool holds_area(double wanted, double area, double y0, double y1, double *share_of_width) {
    if (!(area > 0.0 && area >= wanted)) return false;
    double share = clamp(wanted / area, 0.0, 1.0), a = y0 / (y0 + y1), b = y1 / (y0 + y1);
    *share_of_width = clamp(share / (a + square_root(a * a + share * (b - a))), 0.0, 1.0);
    return true;
}

static void split(meter *totals, double x0, double width, double y0, double y1, double area) {
    double share = 0.0;
    if (!totals->has_first && holds_area(totals->goal - totals->slack - totals->area, area, y0, y1, &share)) {
        totals->has_first = true;
        totals->first = x0 + width * share;
    }
    if (!totals->has_last && holds_area(totals->goal + totals->slack - totals->area, area, y0, y1, &share)) {
        totals->has_last = true;
        totals->last = x0 + width * share;
    }
}

static void split_samples(meter *totals, double x, double area) {
    double miss = absolute(totals->area + area - totals->goal) / totals->goal;
    if (!totals->has_first || miss < totals->miss - IMPEL_TIE) {
        totals->has_first = true;
        totals->first = x;
        totals->miss = miss;
    }
    if (miss <= totals->miss + IMPEL_TIE) totals->last = x;
}

static void close_run(meter *totals) {
    double length = totals->last - totals->run_start, middle = totals->run_start + 0.5 * length - totals->first;
    if (totals->run_core > totals->shortest_stretch) {
        totals->stretch_length += length;
        totals->stretch_moment += length * middle;
    } else {
        totals->point_count += 1.0;
        totals->point_sum += middle;
    }
    totals->run_core = 0.0;
}

static void extend_run(meter *totals, double start, double end, double core) {
    if (!totals->has_first) {
        totals->has_first = true;
        totals->first = totals->run_start = start;
    } else if (start > totals->last + totals->shortest_stretch) {
        close_run(totals);
        totals->run_start = start;
    }
    totals->last = end;
    totals->run_core += core;
}

/* Of a segment that ties with the maximum. The flanks of a peak do too, but only briefly, and they slope. */
static bool is_level(const meter *totals, double x0, double x1, double y0, double y1) {
    return y0 == y1 || x1 - x0 > 1000.0 * totals->shortest_stretch;
}

static void follow_maximum(meter *totals, double x0, double x1, double y0, double y1) {
    double threshold = totals->goal * (1.0 - IMPEL_TIE);
    bool ties_at_start = y0 >= threshold, ties_at_end = y1 >= threshold;
    if (ties_at_start && ties_at_end) {
        extend_run(totals, x0, x1, is_level(totals, x0, x1, y0, y1) ? x1 - x0 : 0.0);
    } else if (ties_at_start || ties_at_end) {
        double edge = ties_at_start ? x0 : x1;
        /* A set that creeps up to its height, as a sigmoid does, starts to tie part of the way along. */
        if (lesser(y0, y1) > totals->goal * (1.0 - 1000.0 * IMPEL_TIE))
            edge = x0 + (x1 - x0) * (threshold - y0) / (y1 - y0);
        extend_run(totals, ties_at_start ? x0 : edge, ties_at_start ? edge : x1, 0.0);
    }
}

void impel_measure_segment(meter *totals, double x0, double x1, double y0, double y1) {
    double width = x1 - x0, area = totals->is_discrete ? y0 : 0.5 * width * (y0 + y1);
    switch (totals->aim) {
    case WEIGH: weigh(totals, x0, area, width * width * (y0 + 2.0 * y1) * (1.0 / 6.0), greater(y0, y1)); break;
    case SPLIT: split(totals, x0, width, y0, y1, area); break;
    case SPLIT_SAMPLES: split_samples(totals, x0, area); break;
    case FIND_HEIGHT: totals->height = greater(totals->height, greater(y0, y1)); break;
    case FIND_MAXIMA: follow_maximum(totals, x0, x1, y0, y1); break;
    }
    totals->area += area;
}

bool impel_measure_area(meter *totals, double x0, double area, double moment, double height, double error) {
    if (error > totals->allowed_error) return false;
    double wanted = totals->goal + (totals->has_first ? totals->slack : -totals->slack) - totals->area;
    if (totals->aim == SPLIT && !totals->has_last && area > 0.0 && area >= wanted) return false;
    weigh(totals, x0, area, moment, height);
    totals->area += area;
    totals->error += error;
    return true;
}

/* Only whether there is any area matters here, so the least that the span can have is enough. */
static bool cannot_be_higher(meter *totals, double width, height_bounds heights) {
    totals->goal = greater(totals->goal, greater(totals->height, heights.reached));
    totals->area += width * heights.least;
    if (heights.greatest > (totals->area > 0.0 ? totals->goal : 0.0)) return false;
    totals->height = greater(totals->height, heights.greatest);
    return true;
}

bool impel_measure_bounds(meter *totals, double x0, double x1, height_bounds heights) {
    if (totals->aim == FIND_HEIGHT) return cannot_be_higher(totals, x1 - x0, heights);
    double threshold = totals->goal * (1.0 - IMPEL_TIE);
    if (heights.greatest < threshold) return true;
    if (heights.least < threshold || !is_level(totals, x0, x1, heights.least, heights.greatest)) return false;
    extend_run(totals, x0, x1, x1 - x0);
    return true;
}

double impel_mean_of_maxima(meter *totals) {
    close_run(totals);
    if (totals->stretch_length > 0.0) return totals->first + totals->stretch_moment / totals->stretch_length;
    return totals->first + totals->point_sum / totals->point_count;
}
