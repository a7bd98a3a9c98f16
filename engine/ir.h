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

enum { IMPEL_ANY = -1 };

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
enum { IMPEL_OP_END = 63 };
/* For each op in turn, its counts of operands and of numbers. */
#define IMPEL_OP_COUNTS \
    {0, 1} /* CONSTANT */, \
    {0, 1} /* LOAD */, \
    {2, 0} /* ADD */, \
    {2, 0} /* SUBTRACT */, \
    {2, 0} /* MULTIPLY */, \
    {2, 0} /* DIVIDE */, \
    {2, 0} /* MODULO */, \
    {2, 0} /* POWER */, \
    {2, 0} /* MINIMUM */, \
    {2, 0} /* MAXIMUM */, \
    {2, 0} /* ATAN2 */, \
    {2, 0} /* LESS */, \
    {2, 0} /* LESS_OR_EQUAL */, \
    {2, 0} /* EQUAL */, \
    {2, 0} /* HASH */, \
    {1, 0} /* ABS */, \
    {1, 0} /* SQRT */, \
    {1, 0} /* EXP */, \
    {1, 0} /* LOG */, \
    {1, 0} /* SIN */, \
    {1, 0} /* COS */, \
    {1, 0} /* TAN */, \
    {1, 0} /* FLOOR */, \
    {1, 0} /* CEIL */, \
    {1, 0} /* ROUND */, \
    {3, 0} /* WHERE */, \
    {3, 0} /* LENGTH */, \
    {2, 1} /* CONJOIN */, \
    {2, 1} /* DISJOIN */, \
    {1, 2} /* RESCALE */, \
    {1, 5} /* LINE */, \
    {1, 2} /* LOGISTIC */, \
    {1, 3} /* GAUSSIAN */, \
    {1, 0} /* LOG_ODDS */, \
    {1, 1} /* WAVE */, \
    {1, -1} /* POLYLINE */, \
    {1, -1} /* BEZIER */, \
    {1, 0} /* BROADCAST */, \
    {1, 1} /* SUM */, \
    {1, 1} /* GREATEST */, \
    {1, 1} /* POSITION_OF_GREATEST */, \
    {2, 1} /* MEMBER_AT */, \
    {-1, -1} /* DRAW */, \
    {-1, -1} /* CLIPPED_CENTROID */, \
    {-1, -1} /* DEFUZZIFY */, \
    {-1, 1} /* SEARCH */, \
    {1, 2} /* FOUND */, \
    {-1, 1} /* SKIP */, \
    {1, 1} /* STORE */, \
    {1, 1} /* STORE_INTEGER */, \
    {0, 3} /* LOAD_RESCALED */, \
    {2, 3} /* RESPONSE */, \
    {2, 3} /* UNIT_RESPONSE */, \
    {2, 3} /* ROOT_RESPONSE */, \
    {3, 3} /* PRODUCT_RESPONSE */, \
    {2, 4} /* STEP_RESPONSE */, \
    {3, 1} /* MARK_IF_LESS */, \
    {2, 1} /* ADD_SCALED */, \
    {2, 2} /* ADD_BOTH_SCALED */, \
    {3, 0} /* ADD_THREE */, \
    {1, 4} /* PLATEAU */, \
    {3, 2} /* AVERAGE */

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
enum { IMPEL_NORM_END = 9 };

enum {
    IMPEL_DEFUZZIFIER_CENTROID = 1,
    IMPEL_DEFUZZIFIER_BISECTOR = 2,
    IMPEL_DEFUZZIFIER_MEAN_OF_MAX = 3,
    IMPEL_DEFUZZIFIER_SMALLEST_OF_MAX = 4,
    IMPEL_DEFUZZIFIER_LARGEST_OF_MAX = 5,
};
enum { IMPEL_DEFUZZIFIER_END = 6 };

enum {
    IMPEL_OUTCOME_NO_PLAN = -1,
    IMPEL_OUTCOME_OUT_OF_STATES = -2,
    IMPEL_OUTCOME_OUT_OF_STEPS = -3,
};
enum { IMPEL_OUTCOME_END = 0 };

#define IMPEL_TIE (1e-12)

enum { IMPEL_MOST_STATES = 268435456 };

/* An image opens with this. Each offset counts bytes from the start of the header that holds it. */
typedef struct impel_routine_header {
    int32_t register_count;
    int32_t group_count;
    int32_t result_count;
    int32_t line_count;
    int32_t lines_offset;
    int32_t list_length;
    int32_t lists_offset;
    int32_t number_count;
    int32_t numbers_offset;
    int32_t input_count;
    int32_t input_domains_offset;
    int32_t search_count;
    int32_t searches_offset;
} impel_routine_header;
enum { IMPEL_ROUTINE_HEADER_WIDTH = 13 };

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

/* A plan or a lookahead. Its step's inputs are the member counts, the variables, then what no step changes. */
typedef struct impel_search_header {
    int32_t step_offset;
    int32_t variable_count;
    int32_t depth;
    int32_t most_states;
    int32_t is_lookahead;
    int32_t move_count;
    int32_t moves_offset;
    int32_t change_count;
    int32_t changes_offset;
    int32_t used_group_count;
    int32_t used_groups_offset;
} impel_search_header;
enum { IMPEL_SEARCH_HEADER_WIDTH = 11 };

/* An action of a search. Its results follow each other: available, cost, then a value for each of its changes. */
typedef struct impel_move {
    int32_t action;
    int32_t first_result;
    int32_t first_change;
    int32_t change_count;
} impel_move;
enum { IMPEL_MOVE_WIDTH = 4 };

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

/* A DEFUZZIFY's numbers are this, then its sets, cells, spans, summaries and entries. */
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
    double level_count;
    double span_count;
    double summary_count;
} impel_outline_header;
enum { IMPEL_OUTLINE_HEADER_WIDTH = 12 };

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

/* A set of the output. One more follows them, which only closes the last one's terms. */
typedef struct impel_outline_set {
    double first_term;
    double negligible_area;
} impel_outline_set;
enum { IMPEL_OUTLINE_SET_WIDTH = 2 };

enum { IMPEL_SPAN_PARTS = 4 };

#define IMPEL_STEEPEST (0.1)

/* A set that is present in a span, where it may have any shape. */
typedef struct impel_summary {
    double set;
    double least;
    double greatest;
    double first;
    double middle;
    double last;
    double roughness;
} impel_summary;
enum { IMPEL_SUMMARY_WIDTH = 7 };

#endif
