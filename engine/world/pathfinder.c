/* A* over the cells of a map. */
#include "pathfinder.h"

#include "../arena.h"

/* Whole numbers, so that equal paths tie exactly. Their ratio is the root of 2 to twelve digits. */
enum { STRAIGHT = 470832, DIAGONAL = 665857 };
enum { STRAIGHT_DIRECTIONS = 4, ALL_DIRECTIONS = 8, NO_REGION = -1 };

static const int32_t ACROSS[ALL_DIRECTIONS] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int32_t DOWN[ALL_DIRECTIONS] = {0, 1, 0, -1, 1, 1, -1, -1};

static impel_pathfinder *lay_out_pathfinder(arena *memory, const impel_terrain *terrain) {
    int32_t cells = terrain->width * terrain->height;
    impel_pathfinder *finder = TAKE(memory, impel_pathfinder, 1), made;
    made.terrain = terrain;
    made.regions = TAKE(memory, int32_t, cells);
    made.notes = TAKE_CLEARED(memory, cell_note, cells);
    made.visit = 0;
    /* A cell is expanded once, and queues each neighbour at most once. */
    made.queue.entries = TAKE(memory, heap_entry, (int64_t)cells * ALL_DIRECTIONS + 1);
    made.queue.size = 0;
    made.cells = TAKE(memory, int32_t, cells);
    made.point_room = cells + 2 * terrain->post_count + 2;
    made.points = TAKE(memory, impel_point, made.point_room);
    made.posts_inside = TAKE(memory, const impel_post *, terrain->post_count);
    made.caught = TAKE(memory, impel_point, terrain->post_count);
    if (finder) *finder = made;
    return finder;
}

static void flood_region(impel_pathfinder *finder, int32_t first) {
    const impel_terrain *terrain = finder->terrain;
    int32_t *pending = finder->cells, count = 0;
    finder->regions[first] = pending[count++] = first;
    while (count > 0) {
        int32_t cell = pending[--count];
        for (int direction = 0; direction < STRAIGHT_DIRECTIONS; direction++) {
            int32_t x = cell % terrain->width + ACROSS[direction], y = cell / terrain->width + DOWN[direction];
            if (is_wall(terrain, x, y) || finder->regions[y * terrain->width + x] != NO_REGION) continue;
            pending[count++] = y * terrain->width + x;
            finder->regions[y * terrain->width + x] = first;
        }
    }
}

uint64_t impel_pathfinder_size(const impel_terrain *terrain) {
    arena measure = arena_in(NULL);
    lay_out_pathfinder(&measure, terrain);
    return measure.used;
}

impel_pathfinder *impel_pathfinder_init(void *memory, const impel_terrain *terrain) {
    arena whole = arena_in(memory);
    impel_pathfinder *finder = lay_out_pathfinder(&whole, terrain);
    int32_t cells = terrain->width * terrain->height;
    for (int32_t cell = 0; cell < cells; cell++) finder->regions[cell] = NO_REGION;
    for (int32_t cell = 0; cell < cells; cell++) {
        if (finder->regions[cell] == NO_REGION && !terrain->walls[cell]) flood_region(finder, cell);
    }
    return finder;
}

static int64_t estimate(const impel_terrain *terrain, int32_t x, int32_t y, int32_t goal) {
    int64_t across = goal % terrain->width - x, down = goal / terrain->width - y;
    across = more(across, -across);
    down = more(down, -down);
    return STRAIGHT * (across + down) - (terrain->has_diagonals ? (2 * STRAIGHT - DIAGONAL) * fewer(across, down) : 0);
}

static void reach_cell(impel_pathfinder *finder, int32_t x, int32_t y, int32_t parent, int64_t cost, int32_t goal) {
    int32_t cell = y * finder->terrain->width + x;
    cell_note *known = &finder->notes[cell], note = {cost, finder->visit, parent};
    if (known->visit == finder->visit && known->cost <= cost) return;
    *known = note;
    /* Of two that look as good, the one nearer to the goal goes first. In 256ths, what is left fits in a rank. */
    int64_t remaining = estimate(finder->terrain, x, y, goal);
    push_item(&finder->queue, (double)(cost + remaining), (uint32_t)(remaining >> 8), cell);
}

static void expand_cell(impel_pathfinder *finder, int32_t cell, int32_t x, int32_t y, int32_t goal) {
    const impel_terrain *terrain = finder->terrain;
    for (int direction = 0; direction < (terrain->has_diagonals ? ALL_DIRECTIONS : STRAIGHT_DIRECTIONS); direction++) {
        int32_t to_x = x + ACROSS[direction], to_y = y + DOWN[direction];
        if (is_wall(terrain, to_x, to_y) || is_wall(terrain, to_x, y) || is_wall(terrain, x, to_y)) continue;
        int64_t step = direction < STRAIGHT_DIRECTIONS ? STRAIGHT : DIAGONAL;
        reach_cell(finder, to_x, to_y, cell, finder->notes[cell].cost + step, goal);
    }
}

int32_t impel_shortest_path(impel_pathfinder *finder, int32_t start, int32_t goal, const int32_t **cells) {
    const impel_terrain *terrain = finder->terrain;
    if (finder->regions[start] != finder->regions[goal] || finder->regions[start] == NO_REGION) return 0;
    finder->visit++;
    finder->queue.size = 0;
    reach_cell(finder, start % terrain->width, start / terrain->width, start, 0, goal);
    /* The goal is in the region, so it comes up before the queue is empty. */
    while (item_at(&finder->queue, 0) != goal) {
        double total = finder->queue.entries[0].cost;
        int32_t cell = pop_item(&finder->queue), x = cell % terrain->width, y = cell / terrain->width;
        bool is_outdated = total > (double)(finder->notes[cell].cost + estimate(terrain, x, y, goal));
        if (!is_outdated) expand_cell(finder, cell, x, y, goal);
    }
    int32_t *end = finder->cells + (ptrdiff_t)terrain->width * terrain->height, *first = end;
    for (*--first = goal; *first != start; first--) first[-1] = finder->notes[*first].parent;
    *cells = first;
    return (int32_t)(end - first);
}
