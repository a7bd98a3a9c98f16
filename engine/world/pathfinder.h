/* What finding paths over one terrain works with. */
#ifndef IMPEL_PATHFINDER_H
#define IMPEL_PATHFINDER_H

#include "../heap.h"
#include "plane.h"

/* It counts only in the search that last visited it, so that none has to clear them. */
typedef struct cell_note {
    int64_t cost, visit;
    int32_t parent;
} cell_note;

struct impel_pathfinder {
    const impel_terrain *terrain;
    /* A number for each cell, which is the same where a path joins two. It spares searches that must fail. */
    int32_t *regions;
    cell_note *notes;
    int64_t visit;
    heap queue;
    int32_t *cells;

    impel_point *points;
    int32_t point_room;
    const impel_post **posts_inside;
    impel_point *caught;
};

/* Of a point on the map. */
IMPEL_INLINE int32_t cell_at(const impel_terrain *terrain, impel_point point) {
    return cell_along(point.y) * terrain->width + cell_along(point.x);
}

#endif
