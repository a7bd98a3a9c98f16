/* Measures an outline as its straight segments go by, left to right, so that none is stored. */
#ifndef IMPEL_METER_H
#define IMPEL_METER_H

#include "../platform.h"

/* What a pass over the outline is after. */
typedef enum purpose { WEIGH, SPLIT, SPLIT_SAMPLES, FIND_HEIGHT, FIND_MAXIMA } purpose;

typedef struct meter {
    purpose aim;
    bool is_discrete; /* points count by their height, not by area */
    bool has_first, has_last;
    double goal; /* half of the area, or the greatest height that is known */
    double area, height;
    double negligible_area; /* what is too little to matter in one span */
    /* The estimated error of the area so far, and the most that one span may add to it. */
    double error, allowed_error;
    double slack; /* the goal is met by any area within this of it */
    /* The moment is about the first point, so a lone singleton comes back exactly. */
    double origin, moment;
    /* Where the goal is first and last met, and by how much a sample there misses it. */
    double first, last, miss;
    /* A run of maxima counts as a stretch if its level core is longer than the shortest, and as a point otherwise. */
    double run_start, run_core, shortest_stretch;
    double stretch_length, stretch_moment, point_count, point_sum;
} meter;

/* The least and the most that an outline's heights can be over some span, and one that it is sure to reach there. */
typedef struct height_bounds {
    double least, reached, greatest;
} height_bounds;

IMPEL_INLINE bool seeks_maximum(const meter *totals) { return totals->aim >= FIND_HEIGHT; }

meter impel_new_meter(purpose aim, bool is_discrete, double goal);
void impel_measure_segment(meter *totals, double x0, double x1, double y0, double y1);
/* These two take a whole span in place of its segments, or give false if the answer depends on what is inside it. */
bool impel_measure_area(meter *totals, double x0, double area, double moment, double height, double error);
bool impel_measure_bounds(meter *totals, double x0, double x1, height_bounds heights);
/* After a pass that found the maxima. */
double impel_mean_of_maxima(meter *totals);

#endif
