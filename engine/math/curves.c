#include "curves.h"

enum { MOST_ITERATIONS = 64 };

static double cubic(double u, double p0, double p1, double p2, double p3) {
    double middle = between(p1, p2, u);
    return between(between(between(p0, p1, u), middle, u), between(middle, between(p2, p3, u), u), u);
}

/* The u at which the cubic through 0, p1, p2 and 1 is `position`: Newton's method, kept inside a bracket. */
static double solve(double p1, double p2, double position) {
    double low = 0.0, high = 1.0, u = position;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        double miss = cubic(u, 0.0, p1, p2, 1.0) - position;
        if (absolute(miss) <= 1e-15 * position) break;
        *(miss > 0.0 ? &high : &low) = u;
        u -= miss / (3.0 * between(between(p1, p2 - p1, u), between(p2 - p1, 1.0 - p2, u), u));
        if (!(low < u && u < high)) u = 0.5 * (low + high);
    }
    return u;
}

double impel_bezier(const impel_key *keys, int count, double x) {
    int at = last_at_or_below(&keys->time, sizeof *keys, count, x);
    const impel_key *left = &keys[at], *right = left + 1;
    if (at == count - 1 || x <= left->time) return left->value;
    /* An infinite slope makes a step. */
    if (absolute(left->out_slope) == UNBOUNDED || absolute(right->in_slope) == UNBOUNDED) return left->value;
    double length = right->time - left->time;
    double u = solve(left->out_weight, 1.0 - right->in_weight, (x - left->time) / length);
    double second = left->value + left->out_weight * length * left->out_slope;
    double third = right->value - right->in_weight * length * right->in_slope;
    return cubic(u, left->value, second, third, right->value);
}
