/* clang-format off */
/* Generated from impel.tools.simulation.space.routes by scripts/generate_headers.py. */
#ifndef IMPEL_ROUTES_H
#define IMPEL_ROUTES_H

#include <stdint.h>

#define IMPEL_CLEARANCE (0.4)

#define IMPEL_FARTHEST (1000000000.0)

enum { IMPEL_MOST_BENDS = 12 };

enum {
    IMPEL_WALK_WALKING = 0,
    IMPEL_WALK_ARRIVED = 1,
    IMPEL_WALK_NO_WAY = 2,
};
enum { IMPEL_WALK_END = 3 };

/* A route is this, then the x and y of each bend. Cells count from 1 here, so that a row of zeros is no route. */
typedef struct impel_route_header {
    double goal_cell;
    double goal_x;
    double goal_y;
    double next_bend;
    double bend_count;
} impel_route_header;
enum { IMPEL_ROUTE_HEADER_WIDTH = 5 };

#endif
