/* Points, and the cells that they fall in. */
#ifndef IMPEL_PLANE_H
#define IMPEL_PLANE_H

#include "../math/scalars.h"
#include "world.h"

/* How near to a wall a centre can come. */
#define WALL_MARGIN 0.2

IMPEL_INLINE impel_point point_at(double x, double y) {
    impel_point made = {x, y};
    return made;
}

IMPEL_INLINE impel_point plus(impel_point a, impel_point b) { return point_at(a.x + b.x, a.y + b.y); }
IMPEL_INLINE impel_point minus(impel_point a, impel_point b) { return point_at(a.x - b.x, a.y - b.y); }
IMPEL_INLINE impel_point times(impel_point a, double factor) { return point_at(a.x * factor, a.y * factor); }
IMPEL_INLINE double dot(impel_point a, impel_point b) { return a.x * b.x + a.y * b.y; }
IMPEL_INLINE double size_of(impel_point a) { return length_of(a.x, a.y, 0.0); }
IMPEL_INLINE double distance(impel_point a, impel_point b) { return size_of(minus(a, b)); }

IMPEL_INLINE impel_point position_of(const impel_bodies *bodies, int64_t row) {
    return point_at(bodies->x[row], bodies->y[row]);
}

IMPEL_INLINE double within_bounds(double x) { return clamp(x, -IMPEL_FARTHEST, IMPEL_FARTHEST); }

/* The column or the row. */
IMPEL_INLINE int32_t cell_along(double x) { return to_integer(floor_of(x)); }

/* All that lies off the map is. */
IMPEL_INLINE bool is_wall(const impel_terrain *terrain, int32_t x, int32_t y) {
    return x < 0 || y < 0 || x >= terrain->width || y >= terrain->height || terrain->walls[y * terrain->width + x];
}

IMPEL_INLINE bool is_in_wall(const impel_terrain *terrain, impel_point point) {
    return is_wall(terrain, cell_along(point.x), cell_along(point.y));
}

#endif
