/* Pulls a path of cells taut round the corners of the walls. */
#include "pathfinder.h"

/* Each change shortens the string, so this bound only guards against rounding. */
enum { MOST_CHANGES_A_CELL = 100 };

static double turn(impel_point a, impel_point b, impel_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int32_t first_post_from(const impel_terrain *terrain, double y) {
    int32_t low = 0, high = terrain->post_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (terrain->posts[middle].probe.y < y) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* What a string from a over b to c catches on when b lets go: the hull of the posts in that triangle. */
static int32_t catch_on_posts(impel_pathfinder *finder, impel_point a, impel_point b, impel_point c) {
    const impel_terrain *terrain = finder->terrain;
    const impel_post **inside = finder->posts_inside;
    double side = with_sign_of(1.0, turn(a, b, c)), bottom = greater(greater(a.y, b.y), c.y);
    int32_t count = 0, caught = 0, index = first_post_from(terrain, lesser(lesser(a.y, b.y), c.y));
    for (; index < terrain->post_count && terrain->posts[index].probe.y < bottom; index++) {
        impel_point probe = terrain->posts[index].probe;
        if (side * turn(a, b, probe) > 0.0 && side * turn(b, c, probe) > 0.0 && side * turn(c, a, probe) > 0.0) {
            inside[count++] = &terrain->posts[index];
        }
    }
    for (impel_point here = a;;) {
        int32_t outermost = -1;
        for (index = 0; index < count; index++) {
            if (side * turn(here, outermost < 0 ? c : inside[outermost]->probe, inside[index]->probe) < 0.0)
                outermost = index;
        }
        if (outermost < 0) return caught;
        here = inside[outermost]->probe;
        finder->caught[caught++] = inside[outermost]->passed_at;
        for (count--; outermost < count; outermost++) inside[outermost] = inside[outermost + 1];
    }
}

/* Writes the centres of the cells at which the path turns so that they end before `ahead`, and gives the first. */
static impel_point *prepend_turns(const impel_terrain *terrain, const int32_t *cells, int32_t count,
                                  impel_point *ahead) {
    for (int32_t at = count - 1; at >= 0; at--) {
        if (at > 0 && at < count - 1 && cells[at] - cells[at - 1] == cells[at + 1] - cells[at]) continue;
        int32_t column = cells[at] % terrain->width, row = cells[at] / terrain->width;
        *--ahead = point_at(column + 0.5, row + 0.5);
    }
    return ahead;
}

int32_t impel_taut_path(impel_pathfinder *finder, const impel_point *start, const impel_point *goal,
                        const impel_point **points) {
    const impel_terrain *terrain = finder->terrain;
    const int32_t *cells = NULL;
    if (is_in_wall(terrain, *start) || is_in_wall(terrain, *goal)) return 0;
    int32_t count = impel_shortest_path(finder, cell_at(terrain, *start), cell_at(terrain, *goal), &cells);
    if (count == 0) return 0;
    /* Two stacks in one buffer, so that each change is looked at again from the point before it. */
    impel_point *behind = finder->points, *last = finder->points + finder->point_room - 1;
    *behind = *start;
    *last = *goal;
    impel_point *ahead = prepend_turns(terrain, cells, count, last);
    for (int64_t change = 0; change < (int64_t)MOST_CHANGES_A_CELL * count && ahead < last; change++) {
        impel_point bend = *ahead++;
        int32_t caught = catch_on_posts(finder, *behind, bend, *ahead);
        bool holds = caught == 1 && finder->caught[0].x == bend.x && finder->caught[0].y == bend.y;
        if (holds || caught >= ahead - behind) {
            *++behind = bend;
            continue;
        }
        while (caught > 0) *--ahead = finder->caught[--caught];
        if (behind > finder->points) *--ahead = *behind--;
    }
    while (ahead <= last) *++behind = *ahead++;
    *points = finder->points;
    return (int32_t)(behind - finder->points) + 1;
}
