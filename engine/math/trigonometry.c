#include "trigonometry.h"

#include "double_double.h"
#include "scalars.h"

static const wide QUARTER_TURN = {1.5707963267948966, 6.123233995736766e-17};

enum { WORD_BITS = 32, WINDOW_WORDS = 6 };

/* An angle as whole quarter turns, and the radians that are left, within an eighth of a turn of 0. */
typedef struct reduced_angle {
    uint32_t quarters;
    wide rest;
} reduced_angle;

/* The 32 bits of 2 / pi that start at a place. Place 64 is the first after the point. */
static uint64_t word_of_two_over_pi(int place) {
    static const uint32_t words[] = {
        0x00000000, 0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041,
        0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E,
        0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B,
        0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D,
        0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB,
    };
    uint64_t pair = (uint64_t)words[place / WORD_BITS] << WORD_BITS | words[place / WORD_BITS + 1];
    return (uint32_t)(pair >> (WORD_BITS - place % WORD_BITS));
}

/* The angle in quarter turns, modulo 4, as a fixed-point number with 2 bits before its point. Its lowest word is
 * first. Earlier bits of 2 / pi would add only whole turns, and later ones nothing that shows: Payne and Hanek's way.
 */
static void in_quarter_turns(double angle, uint32_t *product) {
    uint64_t mantissa = (bits_of(angle) & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    int exponent = (int)(bits_of(angle) >> 52) - EXPONENT_BIAS - 52;
    uint64_t carry = 0;
    for (int word = 0; word < WINDOW_WORDS; word++) {
        uint64_t factor = word_of_two_over_pi(exponent + 62 + WORD_BITS * (WINDOW_WORDS - 1 - word));
        uint64_t low = factor * (uint32_t)mantissa + (uint32_t)carry;
        product[word] = (uint32_t)low;
        carry = factor * (mantissa >> WORD_BITS) + (low >> WORD_BITS) + (carry >> WORD_BITS);
    }
}

/* Of an angle that is not negative. */
static reduced_angle reduced(double angle) {
    reduced_angle result = {0, {angle, 0.0}};
    if (angle <= 0.5 * QUARTER_TURN.high) return result;
    uint32_t product[WINDOW_WORDS];
    in_quarter_turns(angle, product);
    uint32_t top = product[WINDOW_WORDS - 1], is_past_half = top >> 29 & 1;
    /* Past a half, the complement is what the angle lacks of the next quarter turn. */
    uint32_t flip = 0 - is_past_half;
    wide fraction = {0.0, 0.0};
    for (int word = 1; word < WINDOW_WORDS; word++) {
        uint32_t part = (product[word] ^ flip) & (word == WINDOW_WORDS - 1 ? UINT32_MAX >> 2 : UINT32_MAX);
        fraction = wide_sum(fraction, wide_of(part * two_to(WORD_BITS * (word - WINDOW_WORDS) + 2), 0.0));
    }
    result.quarters = (top >> 30) + is_past_half;
    result.rest = wide_scaled(wide_product(fraction, QUARTER_TURN), is_past_half ? -1.0 : 1.0);
    return result;
}

static wide small_sine(wide x) {
    static const double from_fifth[] = {
        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,          -1.0 / 39916800,
        1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000,
    };
    return odd_series(x, wide_scaled(WIDE_THIRD, -0.5), from_fifth, IMPEL_COUNT(from_fifth));
}

static wide small_cosine(wide x) {
    static const double from_fourth[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000,
    };
    wide square = wide_product(x, x);
    double trailing = square.high * square.high * polynomial(square.high, from_fourth, IMPEL_COUNT(from_fourth));
    return wide_sum(ordered_sum(1.0, trailing), wide_scaled(square, -0.5));
}

/* Of the angle and so many more quarter turns. */
static wide sine_of(reduced_angle angle, uint32_t added) {
    uint32_t quarters = angle.quarters + added;
    return wide_scaled(quarters & 1 ? small_cosine(angle.rest) : small_sine(angle.rest), quarters & 2 ? -1.0 : 1.0);
}

/* Each ends at once on 0, which is what a row that nothing needs is given. */
double impel_sine(double x) { return x == 0.0 ? 0.0 : sine_of(reduced(absolute(x)), x < 0.0 ? 2 : 0).high; }

double impel_cosine(double x) { return x == 0.0 ? 1.0 : sine_of(reduced(absolute(x)), 1).high; }

double impel_tangent(double x) {
    if (x == 0.0) return 0.0;
    reduced_angle angle = reduced(absolute(x));
    return wide_quotient(sine_of(angle, x < 0.0 ? 2 : 0), sine_of(angle, 1)).high;
}

/* Of rise / run, which is from 0 to 1. It is the angle of the nearest quarter, and a short series for the rest. */
static wide arctangent(double rise, double run) {
    static const wide of_quarters[] = {
        {0.0, 0.0},
        {0.24497866312686414, 1.0698755618734451e-17},
        {0.4636476090008061, 2.2698777452961687e-17},
        {0.6435011087932844, 1.5834785051444286e-17},
        {0.7853981633974483, 3.061616997868383e-17},
    };
    static const double from_fifth[] = {1.0 / 5,  -1.0 / 7,  1.0 / 9,  -1.0 / 11,
                                        1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19};
    /* Such an angle is its own tangent, and the steps below would underflow. */
    if (rise / run < 1e-20) return wide_of(rise / run, 0.0);
    double scale = safe_scale(run);
    wide slope = wide_quotient(wide_of(rise * scale, 0.0), wide_of(run * scale, 0.0));
    double quarters = nearest_whole(clamp(4.0 * slope.high, 0.0, 4.0));
    wide above = wide_sum(slope, wide_of(-0.25 * quarters, 0.0));
    wide rest = wide_quotient(above, wide_sum(wide_of(1.0, 0.0), wide_product(slope, wide_of(0.25 * quarters, 0.0))));
    wide added = odd_series(rest, wide_scaled(WIDE_THIRD, -1.0), from_fifth, IMPEL_COUNT(from_fifth));
    return wide_sum(of_quarters[(int)quarters], added);
}

double impel_angle_of(double y, double x) {
    double rise = absolute(y), run = absolute(x);
    if (rise == 0.0 && run == 0.0) return 0.0;
    wide angle = arctangent(lesser(rise, run), greater(rise, run));
    if (rise > run) angle = wide_sum(QUARTER_TURN, wide_scaled(angle, -1.0));
    if (x < 0.0) angle = wide_sum(wide_scaled(QUARTER_TURN, 2.0), wide_scaled(angle, -1.0));
    return y < 0.0 ? -angle.high : angle.high;
}
