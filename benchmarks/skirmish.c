/* The tactician's `strike` as nested loops. Each part stands in the outermost loop that it can, and each gate ends its
 * loop's turn at once. The structs are those of skirmish.py, each after its count. */
#include <math.h>
#include <stdint.h>

typedef struct {
    int64_t count;
    const int64_t *is_known, *school, *element, *exploits;
    const double *damage, *reach, *blast, *mana;
} abilities;

typedef struct {
    int64_t count;
    const int64_t *armour, *status, *weapon;
    const double *x, *y, *health;
} units;

typedef struct {
    int64_t count;
    const double *x, *y, *cover;
} tiles;

enum { ARMS = 0, ARMOURS = 3 };
static const double CAUTION = 1, CARE = 1, UNSAFE = 5, FAR = 50;

static double unit(double x) { return x < 0 ? 0 : x > 1 ? 1 : x; }
static double length(double x, double y) { return sqrt(x * x + y * y); }

static double caught(const abilities *ability, int64_t a, const units *near, double x, double y, const double *against) {
    double total = 0;
    for (int64_t u = 0; u < near->count; u++) {
        if (length(near->x[u] - x, near->y[u] - y) > ability->blast[a]) continue;
        double dealt = ability->damage[a] * against[ability->element[a] * ARMOURS + near->armour[u]] *
                       (1 + __builtin_popcountll(ability->exploits[a] & near->status[u]));
        total += unit(dealt / (near->health[u] > 1 ? near->health[u] : 1));
    }
    return total;
}

void best_strikes(const abilities *ability, const units *enemy, const units *ally, const tiles *tile, double mana,
                  int top, const double *against, double *restrict scratch, int64_t *positions, double *scores) {
    int64_t count = tile->count;
    double *restrict ground = scratch, *restrict gaps = scratch + count;
    for (int64_t t = 0; t < count; t++) ground[t] = 0;
    for (int64_t e = 0; e < enemy->count; e++) {
        double x = enemy->x[e], y = enemy->y[e], reach = ability->reach[enemy->weapon[e]];
        for (int64_t t = 0; t < count; t++) {
            gaps[e * count + t] = length(tile->x[t] - x, tile->y[t] - y);
            ground[t] += gaps[e * count + t] <= reach;
        }
    }
    for (int64_t t = 0; t < count; t++) {
        double safe = unit(1 - ground[t] * (1 - tile->cover[t]) * CAUTION / UNSAFE);
        ground[t] = safe * unit(1 - length(tile->x[t], tile->y[t]) / FAR);
    }
    for (int place = 0; place < top; place++) positions[place] = -1, scores[place] = 0;
    double cut = 0;
    for (int64_t a = 0; a < ability->count; a++) {
        if (!ability->is_known[a] || mana < ability->mana[a]) continue;
        double thrift = unit(1 - ability->mana[a] / (2 * mana)), reach = ability->reach[a];
        double too_near = ability->school[a] == ARMS ? -1 : ability->blast[a];
        for (int64_t e = 0; e < enemy->count; e++) {
            double x = enemy->x[e], y = enemy->y[e];
            double harm = caught(ability, a, enemy, x, y, against) - CARE * caught(ability, a, ally, x, y, against);
            double worth = unit(harm / 2) * thrift;
#ifdef STOPS_EARLY
            if (worth <= cut) continue;
#endif
            for (int64_t t = 0; t < count; t++) {
                double gap = gaps[e * count + t], score = worth * ground[t];
                /* The cut comes first, since that branch is nearly always predicted. */
                if (score <= cut || gap > reach || gap <= too_near) continue;
                int place = top - 1;
                for (; place > 0 && scores[place - 1] < score; place--) {
                    scores[place] = scores[place - 1];
                    positions[place] = positions[place - 1];
                }
                scores[place] = score;
                positions[place] = (a * enemy->count + e) * count + t;
                cut = scores[top - 1];
            }
        }
    }
}
