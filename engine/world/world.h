/* The geometry of a simulated world. A game needs none of it. The cell in column x and row y covers [x, x + 1) by
 * [y, y + 1), and cells are numbered row by row. */
#ifndef IMPEL_WORLD_H
#define IMPEL_WORLD_H

#include "../platform.h"
#include "routes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct impel_point {
    double x, y;
} impel_point;

/* An outer corner of a wall. A bend at it holds only while the probe, a hair nearer to the wall, lies inside it. */
typedef struct impel_post {
    impel_point passed_at, probe;
} impel_post;

typedef struct impel_terrain {
    const bool *walls;
    const impel_post *posts; /* in the order of their probes' y */
    int32_t width, height, post_count, has_diagonals;
} impel_terrain;

/* Columns with a row for each thing. */
typedef struct impel_bodies {
    double *x, *y, *velocity_x, *velocity_y, *heading_x, *heading_y, *is_blocked;
} impel_bodies;

/* Some rows of those columns. */
typedef struct impel_rows {
    const int64_t *rows;
    int64_t count;
} impel_rows;

IMPEL_API bool impel_is_in_sight(const impel_terrain *terrain, double x, double y, double to_x, double to_y);

/* Moves things for one tick. One that meets a wall slides along it. */
IMPEL_API void impel_move_bodies(const impel_terrain *terrain, const impel_bodies *bodies, const impel_rows *moving,
                                 const double *most_speeds, double tick, bool passes_walls);

typedef struct impel_box {
    double left, top, right, bottom;
} impel_box;

/* How near the centre of each row came to the boxes of its other, in a tick that moved them so far. */
IMPEL_API void impel_least_gaps(const impel_bodies *bodies, const double *moved_x, const double *moved_y,
                                const impel_rows *own, const int64_t *others, const impel_box *boxes, int32_t box_count,
                                double *gaps);

typedef struct impel_sense {
    double reach, half_angle;
    int32_t needs_sight;
    int32_t most; /* for each observer, or 0 for all */
} impel_sense;

IMPEL_API uint64_t impel_neighbours_size(int64_t subjects);

/* How many subjects each observer senses, and in `found` their places among `subjects`, end to end and nearest first.
 * `length` is the room in `found`, and then how much was used. Gives how many observers there was room for, which is at
 * least one if there is room for all the subjects. */
IMPEL_API int64_t impel_neighbours(void *memory, const impel_terrain *terrain, const impel_bodies *bodies,
                                   const impel_sense *sense, const impel_rows *observers, const impel_rows *subjects,
                                   int64_t *counts, int64_t *found, int64_t *length);

/* The working memory for paths over one terrain, which must outlive it. */
typedef struct impel_pathfinder impel_pathfinder;

IMPEL_API uint64_t impel_pathfinder_size(const impel_terrain *terrain);
IMPEL_API impel_pathfinder *impel_pathfinder_init(void *memory, const impel_terrain *terrain);

/* Gives the count of the cells from start to goal, or 0 if no path joins them. They last until the next call.
 * A diagonal step needs both cells beside it free. */
IMPEL_API int32_t impel_shortest_path(impel_pathfinder *finder, int32_t start, int32_t goal, const int32_t **cells);

/* The same for the shortest string that goes round the walls as that path does, with both of its ends. */
IMPEL_API int32_t impel_taut_path(impel_pathfinder *finder, const impel_point *start, const impel_point *goal,
                                  const impel_point **points);

/* Each walker keeps the next few bends of its path. */
typedef struct impel_route {
    impel_route_header header;
    impel_point bends[IMPEL_MOST_BENDS];
} impel_route;

typedef struct impel_order {
    impel_point goal;
    double reach, speed;
} impel_order;

/* Tells how each walker stands, and if it `moves` sets its velocity. `routes` has a row for each thing. */
IMPEL_API void impel_walk(impel_pathfinder *finder, const impel_bodies *bodies, impel_route *routes,
                          const impel_rows *walkers, const impel_order *orders, double tick, bool passes_walls,
                          bool moves, int64_t *outcomes);

#ifdef __cplusplus
}
#endif

#endif
