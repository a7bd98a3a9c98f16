/* Walks things along their paths. */
#include "pathfinder.h"

/* A bend is passed once a walker is this near to it. */
#define BEND_REACH (IMPEL_CLEARANCE - WALL_MARGIN)
#define DEEPEST_CUT (0.95 * BEND_REACH)

static bool is_clear(const impel_terrain *terrain, impel_point point) {
    for (int corner = 0; corner < 4; corner++) {
        impel_point offset = point_at(corner & 1 ? 1.0 : -1.0, corner & 2 ? 1.0 : -1.0);
        if (is_in_wall(terrain, plus(point, times(offset, IMPEL_CLEARANCE)))) return false;
    }
    return true;
}

/* Moves the point clear of the walls, if it is not. Fails if there is no floor in or beside its cell. */
static bool make_clear(const impel_terrain *terrain, impel_point *point) {
    const impel_point given = *point;
    double least = UNBOUNDED;
    if (is_clear(terrain, given)) return true;
    for (int32_t y = cell_along(given.y) - 1; y <= cell_along(given.y) + 1; y++) {
        for (int32_t x = cell_along(given.x) - 1; x <= cell_along(given.x) + 1; x++) {
            impel_point nearby = point_at(clamp(given.x, x + IMPEL_CLEARANCE, x + 1 - IMPEL_CLEARANCE),
                                          clamp(given.y, y + IMPEL_CLEARANCE, y + 1 - IMPEL_CLEARANCE));
            if (is_wall(terrain, x, y) || distance(nearby, given) >= least) continue;
            *point = nearby;
            least = distance(nearby, given);
        }
    }
    return least < UNBOUNDED;
}

static bool has_bends(const impel_route *route) { return route->header.next_bend < route->header.bend_count; }

static impel_point next_bend(const impel_route *route) { return route->bends[(int32_t)route->header.next_bend]; }

/* Finds a path if the route is for another cell or is used up, and drops the bends that have been reached. */
static void update_route(impel_pathfinder *finder, impel_route *route, impel_point here, impel_point start,
                         impel_point goal) {
    impel_route_header *header = &route->header;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (header->goal_cell != cell_at(finder->terrain, goal) + 1) {
            const impel_point *points = NULL;
            int64_t bends = fewer(impel_taut_path(finder, &start, &goal, &points) - 2, IMPEL_MOST_BENDS);
            header->goal_cell = cell_at(finder->terrain, goal) + 1;
            header->next_bend = 0.0;
            header->bend_count = (double)bends;
            for (int32_t bend = 0; bend < bends; bend++) route->bends[bend] = points[bend + 1];
        }
        while (has_bends(route) && distance(next_bend(route), here) < BEND_REACH) header->next_bend++;
        if (header->next_bend < IMPEL_MOST_BENDS) break;
        header->goal_cell = 0.0;
    }
    header->goal_x = goal.x;
    header->goal_y = goal.y;
}

static impel_point point_to_head_for(impel_route *route, impel_point here, impel_point goal, double step) {
    if (!has_bends(route)) return goal;
    impel_point bend = next_bend(route);
    double before = distance(bend, here);
    if (before >= step || route->header.next_bend + 1 == IMPEL_MOST_BENDS) return bend;
    /* The rest of the step is taken round the bend, as far as cutting across stays clear of the corner. */
    route->header.next_bend++;
    impel_point leg = minus(has_bends(route) ? next_bend(route) : goal, bend);
    double beyond =
        lesser(lesser(step - before, size_of(leg)), DEEPEST_CUT * before / greater(before - DEEPEST_CUT, 1e-9));
    return plus(bend, times(leg, beyond / greater(size_of(leg), 1e-9)));
}

/* Turns a goal that is clear of the walls into where to head for in this step. Fails if no path leads to it. */
static bool steer_round_walls(impel_pathfinder *finder, impel_route *route, impel_point here, impel_point *goal,
                              double step) {
    const impel_terrain *terrain = finder->terrain;
    impel_point start = here;
    if (!make_clear(terrain, &start)) return false;
    if (finder->regions[cell_at(terrain, start)] != finder->regions[cell_at(terrain, *goal)]) return false;
    update_route(finder, route, here, start, *goal);
    *goal = point_to_head_for(route, here, *goal, step);
    return true;
}

void impel_walk(impel_pathfinder *finder, const impel_bodies *bodies, impel_route *routes, const impel_rows *walkers,
                const impel_order *orders, double tick, bool passes_walls, bool moves, int64_t *outcomes) {
    for (int64_t place = 0; place < walkers->count; place++) {
        int64_t row = walkers->rows[place];
        impel_point here = position_of(bodies, row), velocity = {0.0, 0.0};
        impel_point goal = point_at(within_bounds(orders[place].goal.x), within_bounds(orders[place].goal.y));
        bool is_near = distance(goal, here) <= orders[place].reach &&
                       (passes_walls || impel_is_in_sight(finder->terrain, here.x, here.y, goal.x, goal.y));
        outcomes[place] = is_near ? IMPEL_WALK_ARRIVED : IMPEL_WALK_WALKING;
        if (!moves) continue;

        double speed = greater(orders[place].speed, 0.0);
        bool has_floor = passes_walls || make_clear(finder->terrain, &goal);
        bool has_arrived = is_near || (has_floor && distance(goal, here) < 1e-6);
        if (has_arrived || bodies->is_blocked[row] != 0.0) routes[row].header.goal_cell = 0.0;
        if (has_arrived) {
            outcomes[place] = IMPEL_WALK_ARRIVED;
        } else if (passes_walls || (has_floor && steer_round_walls(finder, &routes[row], here, &goal, speed * tick))) {
            velocity = times(minus(goal, here), lesser(speed / distance(goal, here), 1.0 / tick));
        } else {
            outcomes[place] = IMPEL_WALK_NO_WAY;
        }
        bodies->velocity_x[row] = velocity.x;
        bodies->velocity_y[row] = velocity.y;
    }
}
