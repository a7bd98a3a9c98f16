/* What walls hide, and what they stop. */
#include "plane.h"

#define LONGEST_STEP 0.25

bool impel_is_in_sight(const impel_terrain *terrain, double x, double y, double to_x, double to_y) {
    int32_t column = cell_along(x), row = cell_along(y), last_column = cell_along(to_x), last_row = cell_along(to_y);
    if (is_wall(terrain, column, row) || is_wall(terrain, last_column, last_row)) return false;
    double across = absolute(to_x - x), down = absolute(to_y - y);
    int32_t right = to_x > x ? 1 : -1, below = to_y > y ? 1 : -1;
    while (column != last_column || row != last_row) {
        /* The shares of the line at which it leaves the column and the row, both times across * down. */
        double sideways = absolute(column + (right > 0) - x) * down,
               downwards = absolute(row + (below > 0) - y) * across;
        if (row == last_row || (column != last_column && sideways < downwards)) {
            column += right;
        } else if (column == last_column || downwards < sideways) {
            row += below;
        } else {
            if (is_wall(terrain, column + right, row) && is_wall(terrain, column, row + below)) return false;
            column += right;
            row += below;
        }
        if (is_wall(terrain, column, row)) return false;
    }
    return true;
}

/* Where a short step along one axis ends. */
static double stepped(const impel_terrain *terrain, double along, double beside, double step, bool is_x) {
    int32_t cell = cell_along(along), ahead = step > 0.0 ? cell + 1 : cell - 1;
    for (int side = -1; side <= 1; side += 2) {
        int32_t track = cell_along(beside + side * (0.99 * WALL_MARGIN));
        if (is_x ? is_wall(terrain, ahead, track) : is_wall(terrain, track, ahead)) {
            return clamp(along + step, lesser(along, cell + WALL_MARGIN), greater(along, cell + 1 - WALL_MARGIN));
        }
    }
    return along + step;
}

static void slide(const impel_terrain *terrain, const impel_bodies *bodies, int64_t row, double reach) {
    double span = lesser(reach, (double)terrain->width + terrain->height);
    int32_t steps = to_integer(greater(ceiling_of(span / LONGEST_STEP), 1.0));
    impel_point step = point_at(bodies->heading_x[row] * span / steps, bodies->heading_y[row] * span / steps);
    for (; steps > 0; steps--) {
        impel_point wanted = plus(position_of(bodies, row), step);
        bodies->x[row] = stepped(terrain, bodies->x[row], bodies->y[row], step.x, true);
        bodies->y[row] = stepped(terrain, bodies->y[row], bodies->x[row], step.y, false);
        if (bodies->x[row] != wanted.x) bodies->velocity_x[row] = 0.0;
        if (bodies->y[row] != wanted.y) bodies->velocity_y[row] = 0.0;
        if (bodies->x[row] != wanted.x || bodies->y[row] != wanted.y) bodies->is_blocked[row] = 1.0;
    }
}

void impel_move_bodies(const impel_terrain *terrain, const impel_bodies *bodies, const impel_rows *moving,
                       const double *most_speeds, double tick, bool passes_walls) {
    for (int64_t place = 0; place < moving->count; place++) {
        int64_t row = moving->rows[place];
        double speed = size_of(point_at(bodies->velocity_x[row], bodies->velocity_y[row]));
        bodies->is_blocked[row] = 0.0;
        if (speed == 0.0) continue;
        bodies->heading_x[row] = bodies->velocity_x[row] / speed;
        bodies->heading_y[row] = bodies->velocity_y[row] / speed;
        if (speed > most_speeds[place]) {
            speed = greater(most_speeds[place], 0.0);
            bodies->velocity_x[row] = bodies->heading_x[row] * speed;
            bodies->velocity_y[row] = bodies->heading_y[row] * speed;
        }
        /* One that was put inside a wall may leave it. */
        if (passes_walls || is_in_wall(terrain, position_of(bodies, row))) {
            bodies->x[row] = within_bounds(bodies->x[row] + bodies->velocity_x[row] * tick);
            bodies->y[row] = within_bounds(bodies->y[row] + bodies->velocity_y[row] * tick);
        } else {
            slide(terrain, bodies, row, speed * tick);
        }
    }
}
