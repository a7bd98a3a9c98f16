/* Who is near whom, through a uniform grid, so that the work grows with the crowd and not with its square. */
#include "../arena.h"
#include "../heap.h"
#include "../math/trigonometry.h"
#include "plane.h"

/* A cell is so wide that there are at most 2 sqrt(n) + 1 along each side. */
enum { MOST_CELLS_A_SUBJECT = 9, END_OF_CELL = -1 };

typedef struct grid {
    impel_point corner;
    double cell_size;
    int32_t width, height;
    /* Each cell's subjects, as a linked list of their places. */
    int32_t *firsts, *following;
    heap nearest;
} grid;

static grid lay_out_grid(arena *memory, int64_t subjects) {
    grid made = {{0.0, 0.0}, 1.0, 0, 0, NULL, NULL, {NULL, 0}};
    made.firsts = TAKE(memory, int32_t, subjects * MOST_CELLS_A_SUBJECT);
    made.following = TAKE(memory, int32_t, subjects);
    made.nearest.entries = TAKE(memory, heap_entry, subjects);
    return made;
}

static int32_t column_of(const grid *cells, double x) { return cell_along((x - cells->corner.x) / cells->cell_size); }
static int32_t row_of(const grid *cells, double y) { return cell_along((y - cells->corner.y) / cells->cell_size); }

static void fill_grid(grid *cells, const impel_bodies *bodies, const impel_rows *subjects, double reach) {
    impel_point low = position_of(bodies, subjects->rows[0]), high = low;
    for (int32_t place = 0; place < subjects->count; place++) {
        impel_point point = position_of(bodies, subjects->rows[place]);
        low = point_at(lesser(low.x, point.x), lesser(low.y, point.y));
        high = point_at(greater(high.x, point.x), greater(high.y, point.y));
    }
    double extent = greater(high.x - low.x, high.y - low.y);
    cells->corner = low;
    cells->cell_size = greater(greater(reach, 1e-3), extent / (2.0 * square_root((double)subjects->count)));
    cells->width = column_of(cells, high.x) + 1;
    cells->height = row_of(cells, high.y) + 1;
    for (int32_t cell = 0; cell < cells->width * cells->height; cell++) cells->firsts[cell] = END_OF_CELL;
    for (int32_t place = 0; place < subjects->count; place++) {
        impel_point point = position_of(bodies, subjects->rows[place]);
        int32_t *first = &cells->firsts[row_of(cells, point.y) * cells->width + column_of(cells, point.x)];
        cells->following[place] = *first;
        *first = place;
    }
}

/* Queues the subjects that are within the observer's reach and its field of view. */
static void queue_nearest(grid *cells, const impel_bodies *bodies, const impel_rows *subjects, int64_t observer,
                          double reach, double least_cosine) {
    impel_point eye = position_of(bodies, observer),
                heading = point_at(bodies->heading_x[observer], bodies->heading_y[observer]);
    int32_t column = column_of(cells, eye.x), row = row_of(cells, eye.y);
    double facing = least_cosine * size_of(heading);
    cells->nearest.size = 0;
    for (int64_t y = more(row - 1, 0); y < fewer(row + 2, cells->height); y++) {
        for (int64_t x = more(column - 1, 0); x < fewer(column + 2, cells->width); x++) {
            for (int32_t place = cells->firsts[y * cells->width + x]; place != END_OF_CELL;
                 place = cells->following[place]) {
                impel_point offset = minus(position_of(bodies, subjects->rows[place]), eye);
                double gap = square_root(dot(offset, offset));
                if (gap <= reach && dot(offset, heading) >= facing * gap && subjects->rows[place] != observer) {
                    push_item(&cells->nearest, gap, 0, place);
                }
            }
        }
    }
}

uint64_t impel_neighbours_size(int64_t subjects) {
    arena measure = arena_in(NULL);
    lay_out_grid(&measure, subjects);
    return measure.used;
}

int64_t impel_neighbours(void *memory, const impel_terrain *terrain, const impel_bodies *bodies,
                         const impel_sense *sense, const impel_rows *observers, const impel_rows *subjects,
                         int64_t *counts, int64_t *found, int64_t *length) {
    arena whole = arena_in(memory);
    grid cells = lay_out_grid(&whole, subjects->count);
    double least_cosine = impel_cosine(sense->half_angle) - 1e-12;
    if (subjects->count > 0) fill_grid(&cells, bodies, subjects, sense->reach);
    int64_t room = *length;
    *length = 0;
    for (int64_t index = 0; index < observers->count; index++) {
        impel_point eye = position_of(bodies, observers->rows[index]);
        queue_nearest(&cells, bodies, subjects, observers->rows[index], sense->reach, least_cosine);
        int64_t most = sense->most > 0 ? fewer(sense->most, cells.nearest.size) : cells.nearest.size, count = 0;
        if (*length + most > room) return index;
        while (count < most && cells.nearest.size > 0) {
            int32_t place = pop_item(&cells.nearest);
            impel_point seen = position_of(bodies, subjects->rows[place]);
            if (!sense->needs_sight || impel_is_in_sight(terrain, eye.x, eye.y, seen.x, seen.y)) found[count++] = place;
        }
        counts[index] = count;
        found += count;
        *length += count;
    }
    return observers->count;
}
