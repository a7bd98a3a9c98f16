/* Generated from impel.ir.program and impel.ir.tables by scripts/generate_headers.py. */
/* clang-format off */
#ifndef IMPEL_IR_H
#define IMPEL_IR_H

#include <stdint.h>

enum { IMPEL_SHARED = 0 };

enum { IMPEL_AGENT = 1 };

enum { IMPEL_FIRST_GROUP = 2 };

#define IMPEL_NOTHING (-1.7976931348623157e+308)

#define IMPEL_SATURATION (1e+300)

enum {
    IMPEL_OP_CONSTANT = 1,
    IMPEL_OP_LOAD = 2,
    IMPEL_OP_ADD = 3,
    IMPEL_OP_SUBTRACT = 4,
    IMPEL_OP_MULTIPLY = 5,
    IMPEL_OP_DIVIDE = 6,
    IMPEL_OP_MODULO = 7,
    IMPEL_OP_POWER = 8,
    IMPEL_OP_MINIMUM = 9,
    IMPEL_OP_MAXIMUM = 10,
    IMPEL_OP_ATAN2 = 11,
    IMPEL_OP_LESS = 12,
    IMPEL_OP_LESS_OR_EQUAL = 13,
    IMPEL_OP_EQUAL = 14,
    IMPEL_OP_HASH = 15,
    IMPEL_OP_ABS = 16,
    IMPEL_OP_SQRT = 17,
    IMPEL_OP_EXP = 18,
    IMPEL_OP_LOG = 19,
    IMPEL_OP_SIN = 20,
    IMPEL_OP_COS = 21,
    IMPEL_OP_TAN = 22,
    IMPEL_OP_FLOOR = 23,
    IMPEL_OP_CEIL = 24,
    IMPEL_OP_ROUND = 25,
    IMPEL_OP_WHERE = 26,
    IMPEL_OP_LENGTH = 27,
    IMPEL_OP_CONJOIN = 28,
    IMPEL_OP_DISJOIN = 29,
    IMPEL_OP_RESCALE = 30,
    IMPEL_OP_LINE = 31,
    IMPEL_OP_LOGISTIC = 32,
    IMPEL_OP_GAUSSIAN = 33,
    IMPEL_OP_LOG_ODDS = 34,
    IMPEL_OP_WAVE = 35,
    IMPEL_OP_POLYLINE = 36,
    IMPEL_OP_BEZIER = 37,
    IMPEL_OP_BROADCAST = 38,
    IMPEL_OP_SUM = 39,
    IMPEL_OP_GREATEST = 40,
    IMPEL_OP_POSITION_OF_GREATEST = 41,
    IMPEL_OP_MEMBER_AT = 42,
    IMPEL_OP_DRAW = 43,
    IMPEL_OP_CLIPPED_CENTROID = 44,
    IMPEL_OP_DEFUZZIFY = 45,
    IMPEL_OP_SEARCH = 46,
    IMPEL_OP_FOUND = 47,
    IMPEL_OP_SKIP = 48,
    IMPEL_OP_STORE = 49,
    IMPEL_OP_STORE_INTEGER = 50,
    IMPEL_OP_LOAD_RESCALED = 51,
    IMPEL_OP_RESPONSE = 52,
    IMPEL_OP_UNIT_RESPONSE = 53,
    IMPEL_OP_ROOT_RESPONSE = 54,
    IMPEL_OP_PRODUCT_RESPONSE = 55,
    IMPEL_OP_STEP_RESPONSE = 56,
    IMPEL_OP_MARK_IF_LESS = 57,
    IMPEL_OP_ADD_SCALED = 58,
    IMPEL_OP_ADD_BOTH_SCALED = 59,
    IMPEL_OP_ADD_THREE = 60,
    IMPEL_OP_PLATEAU = 61,
    IMPEL_OP_AVERAGE = 62,
};

enum {
    IMPEL_NORM_MINIMUM = 1,
    IMPEL_NORM_PRODUCT = 2,
    IMPEL_NORM_BOUNDED = 3,
    IMPEL_NORM_DRASTIC = 4,
    IMPEL_NORM_EINSTEIN = 5,
    IMPEL_NORM_HAMACHER = 6,
    IMPEL_NORM_NILPOTENT = 7,
    IMPEL_NORM_SUM = 8,
};

enum {
    IMPEL_DEFUZZIFIER_CENTROID = 1,
    IMPEL_DEFUZZIFIER_BISECTOR = 2,
    IMPEL_DEFUZZIFIER_MEAN_OF_MAX = 3,
    IMPEL_DEFUZZIFIER_SMALLEST_OF_MAX = 4,
    IMPEL_DEFUZZIFIER_LARGEST_OF_MAX = 5,
};

enum {
    IMPEL_OUTCOME_NO_PLAN = -1,
    IMPEL_OUTCOME_OUT_OF_STATES = -2,
    IMPEL_OUTCOME_OUT_OF_STEPS = -3,
};

#define IMPEL_TIE (1e-12)

/* An assembled instruction. One that lists its operands apart has the list's start in `a` and its length in `b`. */
typedef struct impel_line {
    uint32_t op;
    uint32_t domain;
    uint32_t target;
    uint32_t a;
    uint32_t b;
    uint32_t c;
    uint32_t first_number;
    uint32_t number_count;
} impel_line;
enum { IMPEL_LINE_WIDTH = 8 };

/* A BEZIER's numbers are these. */
typedef struct impel_key {
    double time;
    double value;
    double in_slope;
    double out_slope;
    double in_weight;
    double out_weight;
} impel_key;
enum { IMPEL_KEY_WIDTH = 6 };

/* A CLIPPED_CENTROID's numbers are this, then pieces, each followed by its knots. */
typedef struct impel_centroid_header {
    double low;
    double width;
} impel_centroid_header;
enum { IMPEL_CENTROID_HEADER_WIDTH = 2 };

/* Over it, one set is monotonic and keeps its rank by height. Its knots run from its low end, at `origin`. */
typedef struct impel_piece {
    double term;
    double is_highest;
    double origin;
    double direction;
    double knot_count;
} impel_piece;
enum { IMPEL_PIECE_WIDTH = 5 };

/* A corner of a piece. */
typedef struct impel_knot {
    double height;
    double distance;
    double area_so_far;
    double moment_so_far;
} impel_knot;
enum { IMPEL_KNOT_WIDTH = 4 };

/* A DEFUZZIFY's numbers are this; each set's first term, and the term count; the cells; and their entries. */
typedef struct impel_outline_header {
    double method;
    double implication;
    double aggregation;
    double is_sampled;
    double low;
    double high;
    double set_count;
    double cell_count;
    double singleton_count;
} impel_outline_header;
enum { IMPEL_OUTLINE_HEADER_WIDTH = 9 };

/* Those of the areas come first, then the singletons' own, then one that only closes the last one's entries. */
typedef struct impel_cell {
    double left;
    double right;
    double first_entry;
} impel_cell;
enum { IMPEL_CELL_WIDTH = 3 };

/* A set that is present in a cell, where it is straight. */
typedef struct impel_entry {
    double set;
    double left_height;
    double right_height;
} impel_entry;
enum { IMPEL_ENTRY_WIDTH = 3 };

#endif
