/* clang-format off */
/* Generated from impel.ir.program, impel.ir.image_layout, impel.ir.tables, impel.ir.asset_layout by scripts/generate_headers.py. */
#ifndef IMPEL_IR_H
#define IMPEL_IR_H

#include <stdint.h>

/* Its items start `offset` bytes after the span itself. Text has a zero byte after its `count` bytes. */
typedef struct impel_span {
    int32_t count;
    int32_t offset;
} impel_span;

enum { IMPEL_SHARED = 0 };

enum { IMPEL_AGENT = 1 };

enum { IMPEL_FIRST_GROUP = 2 };

#define IMPEL_NOTHING (-1.7976931348623157e+308)

#define IMPEL_SATURATION (1e+300)

enum { IMPEL_ANY = -1 };

#define IMPEL_SLACK_SHARE (0.01)

#define IMPEL_LEAST_SLACK (1e-06)

#define IMPEL_MOST_SLACK (0.001)

#define IMPEL_OWN_LIFETIME (-1.0)

enum {
    IMPEL_OP_CONSTANT = 1,
    IMPEL_OP_LOAD = 2,
    IMPEL_OP_RECALL = 3,
    IMPEL_OP_INDEX = 4,
    IMPEL_OP_ADD = 5,
    IMPEL_OP_SUBTRACT = 6,
    IMPEL_OP_MULTIPLY = 7,
    IMPEL_OP_DIVIDE = 8,
    IMPEL_OP_MODULO = 9,
    IMPEL_OP_POWER = 10,
    IMPEL_OP_MINIMUM = 11,
    IMPEL_OP_MAXIMUM = 12,
    IMPEL_OP_ATAN2 = 13,
    IMPEL_OP_LESS = 14,
    IMPEL_OP_LESS_OR_EQUAL = 15,
    IMPEL_OP_EQUAL = 16,
    IMPEL_OP_HASH = 17,
    IMPEL_OP_COMMON_BITS = 18,
    IMPEL_OP_ABS = 19,
    IMPEL_OP_SQRT = 20,
    IMPEL_OP_EXP = 21,
    IMPEL_OP_LOG = 22,
    IMPEL_OP_SIN = 23,
    IMPEL_OP_COS = 24,
    IMPEL_OP_TAN = 25,
    IMPEL_OP_FLOOR = 26,
    IMPEL_OP_CEIL = 27,
    IMPEL_OP_ROUND = 28,
    IMPEL_OP_WHERE = 29,
    IMPEL_OP_LENGTH = 30,
    IMPEL_OP_CONJOIN = 31,
    IMPEL_OP_DISJOIN = 32,
    IMPEL_OP_RESCALE = 33,
    IMPEL_OP_LINE = 34,
    IMPEL_OP_LOGISTIC = 35,
    IMPEL_OP_GAUSSIAN = 36,
    IMPEL_OP_LOG_ODDS = 37,
    IMPEL_OP_WAVE = 38,
    IMPEL_OP_POLYLINE = 39,
    IMPEL_OP_PICK = 40,
    IMPEL_OP_BEZIER = 41,
    IMPEL_OP_BROADCAST = 42,
    IMPEL_OP_SUM = 43,
    IMPEL_OP_GREATEST = 44,
    IMPEL_OP_POSITION_OF_GREATEST = 45,
    IMPEL_OP_MEMBER_AT = 46,
    IMPEL_OP_GATHER = 47,
    IMPEL_OP_FIND = 48,
    IMPEL_OP_DRAW = 49,
    IMPEL_OP_CLIPPED_CENTROID = 50,
    IMPEL_OP_DEFUZZIFY = 51,
    IMPEL_OP_SEARCH = 52,
    IMPEL_OP_FOUND = 53,
    IMPEL_OP_REMEMBER = 54,
    IMPEL_OP_ASSIGN = 55,
    IMPEL_OP_SKIP = 56,
    IMPEL_OP_STORE = 57,
    IMPEL_OP_STORE_INTEGER = 58,
    IMPEL_OP_LOAD_RESCALED = 59,
    IMPEL_OP_RESPONSE = 60,
    IMPEL_OP_UNIT_RESPONSE = 61,
    IMPEL_OP_ROOT_RESPONSE = 62,
    IMPEL_OP_PRODUCT_RESPONSE = 63,
    IMPEL_OP_STEP_RESPONSE = 64,
    IMPEL_OP_MARK_IF_LESS = 65,
    IMPEL_OP_ADD_SCALED = 66,
    IMPEL_OP_ADD_BOTH_SCALED = 67,
    IMPEL_OP_ADD_THREE = 68,
    IMPEL_OP_PLATEAU = 69,
    IMPEL_OP_AVERAGE = 70,
    IMPEL_OP_LOOP = 71,
    IMPEL_OP_GATE = 72,
    IMPEL_OP_REPEAT = 73,
    IMPEL_OP_SPREAD = 74,
    IMPEL_OP_COMBINE = 75,
    IMPEL_OP_FETCH = 76,
    IMPEL_OP_LOAD_CHUNK = 77,
    IMPEL_OP_STORE_CHUNK = 78,
    IMPEL_OP_KEEP = 79,
    IMPEL_OP_ADD_UP = 80,
    IMPEL_OP_KEEP_GREATEST = 81,
    IMPEL_OP_SHORTLIST = 82,
};
enum { IMPEL_OP_END = 83 };
/* For each op in turn, its counts of operands and of numbers. */
#define IMPEL_OP_COUNTS \
    {0, 1} /* CONSTANT */, \
    {0, 1} /* LOAD */, \
    {1, 3} /* RECALL */, \
    {0, 0} /* INDEX */, \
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
    {2, 0} /* COMMON_BITS */, \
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
    {1, -1} /* PICK */, \
    {1, -1} /* BEZIER */, \
    {1, 1} /* BROADCAST */, \
    {1, 1} /* SUM */, \
    {1, 1} /* GREATEST */, \
    {1, 1} /* POSITION_OF_GREATEST */, \
    {2, 1} /* MEMBER_AT */, \
    {2, 2} /* GATHER */, \
    {2, 1} /* FIND */, \
    {-1, -1} /* DRAW */, \
    {-1, -1} /* CLIPPED_CENTROID */, \
    {-1, -1} /* DEFUZZIFY */, \
    {-1, 1} /* SEARCH */, \
    {1, 2} /* FOUND */, \
    {3, 1} /* REMEMBER */, \
    {1, 1} /* ASSIGN */, \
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
    {3, 2} /* AVERAGE */, \
    {0, 5} /* LOOP */, \
    {0, 3} /* GATE */, \
    {0, 0} /* REPEAT */, \
    {0, 3} /* SPREAD */, \
    {0, -1} /* COMBINE */, \
    {1, 3} /* FETCH */, \
    {0, 3} /* LOAD_CHUNK */, \
    {1, 3} /* STORE_CHUNK */, \
    {1, 3} /* KEEP */, \
    {1, 3} /* ADD_UP */, \
    {1, 5} /* KEEP_GREATEST */, \
    {2, 5} /* SHORTLIST */

enum {
    IMPEL_RECALLED_VALUE = 0,
    IMPEL_RECALLED_TIMESTAMP = 1,
};
enum { IMPEL_RECALLED_END = 2 };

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

enum { IMPEL_MOST_STATES = 268435456 };

enum { IMPEL_MOST_AXES = 8 };

enum { IMPEL_SLOT_BITS = 4 };

enum { IMPEL_MOST_GATES = 16 };

enum { IMPEL_CHUNK_ROWS = 1024 };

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

enum {
    IMPEL_STORAGE_NOWHERE = 0,
    IMPEL_STORAGE_BUFFERS = 1,
    IMPEL_STORAGE_REGISTERS = 2,
    IMPEL_STORAGE_SHORTLIST = 3,
};
enum { IMPEL_STORAGE_END = 4 };

/* A domain with a row for each combination of members. Its axes differ, and the last varies fastest. */
typedef struct impel_product {
    impel_span axes; /* of int32_t */
    int32_t storage;
} impel_product;

/* A column that becomes 1 when a report names the action that another holds. */
typedef struct impel_reported {
    int32_t action_column;
    int32_t column;
} impel_reported;

/* What the engine does to an agent's columns before it runs the code. */
typedef struct impel_tick_header {
    int32_t time_column;
    int32_t last_time_column;
    int32_t elapsed_column;
    int32_t event_column;
    int32_t changed_count;
    int32_t event_width;
    impel_span timestamp_columns; /* of int32_t */
    impel_span lifetimes; /* of double */
    impel_span report_columns; /* of int32_t */
    impel_span reported; /* of impel_reported */
    impel_span handlers; /* of impel_handler_header */
} impel_tick_header;

/* An image opens with this. */
typedef struct impel_routine_header {
    int32_t register_count;
    int32_t buffer_count;
    int32_t group_count;
    int32_t result_count;
    impel_span input_domains; /* of int32_t */
    impel_span products; /* of impel_product */
    impel_span used_domains; /* of int32_t */
    impel_span lines; /* of impel_line */
    impel_span lists; /* of uint32_t */
    impel_span numbers; /* of double */
    impel_span searches; /* of impel_search_header */
    impel_tick_header tick;
} impel_routine_header;

/* What one type of event does. Its routine reads the brain's columns, and an event's numbers go into `columns`. */
typedef struct impel_handler_header {
    impel_routine_header routine;
    impel_span columns; /* of int32_t */
} impel_handler_header;

/* An action of a search. Its results follow each other: available, cost, then a value for each of its changes. */
typedef struct impel_move {
    int32_t action;
    int32_t first_result;
    int32_t first_change;
    int32_t change_count;
} impel_move;

/* A plan or a lookahead. Its step's inputs are the member counts, the variables, then what no step changes. */
typedef struct impel_search_header {
    impel_span step; /* of impel_routine_header */
    int32_t variable_count;
    int32_t depth;
    int32_t most_states;
    int32_t is_lookahead;
    impel_span moves; /* of impel_move */
    impel_span changes; /* of int32_t */
} impel_search_header;

enum {
    IMPEL_EVENT_NUMBER_SOURCE = 0,
    IMPEL_EVENT_NUMBER_TARGET = 1,
};
enum { IMPEL_EVENT_NUMBER_END = 2 };

/* Its numbers follow it, padded to the tick's `event_width`. */
typedef struct impel_event {
    int32_t agent;
    int32_t handler;
} impel_event;

/* That an action has ended. */
typedef struct impel_report {
    int32_t agent;
    int32_t action;
    double status;
} impel_report;

/* What an agent remembers of one member. Records are in order of agent, then of target memory, then of key. */
typedef struct impel_memory_record {
    int32_t agent;
    int32_t memory;
    double key;
    double value;
    double timestamp;
} impel_memory_record;

#define IMPEL_TIE (1e-12)

enum { IMPEL_SPAN_PARTS = 4 };

#define IMPEL_STEEPEST (0.1)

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

/* A set of the output. One more follows them, which only closes the last one's terms. */
typedef struct impel_outline_set {
    double first_term;
    double negligible_area;
} impel_outline_set;
enum { IMPEL_OUTLINE_SET_WIDTH = 2 };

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

/* A LOOP's numbers. Its gates are the lines that follow it. */
typedef struct impel_loop_header {
    double product;
    double gate_count;
    double has_ceiling;
    double first_inner;
    double run_cost;
} impel_loop_header;
enum { IMPEL_LOOP_HEADER_WIDTH = 5 };

/* How a loop's rows fall among those of a register, or of a buffer if the domain is kept in those.

    For a COMBINE, the domain SHARED stands for a register that has the chunk's rows already.
     */
typedef struct impel_view {
    double holder;
    double domain;
    double slots;
} impel_view;
enum { IMPEL_VIEW_WIDTH = 3 };

/* A View of some of the greatest values, and where their positions go. */
typedef struct impel_ranking {
    double holder;
    double domain;
    double slots;
    double order;
    double positions;
} impel_ranking;
enum { IMPEL_RANKING_WIDTH = 5 };

enum { IMPEL_ASSET_VERSION = 3 };

#define IMPEL_ASSET_MAGIC {73, 77, 80, 69, 76, 0, 13, 10}

enum { IMPEL_BITS_PER_WORD = 52 };

enum {
    IMPEL_ASSET_CHECK_SOUND = 0,
    IMPEL_ASSET_CHECK_NOT_AN_ASSET = 1,
    IMPEL_ASSET_CHECK_TREATED_AS_TEXT = 2,
    IMPEL_ASSET_CHECK_DAMAGED = 3,
    IMPEL_ASSET_CHECK_TOO_OLD = 4,
    IMPEL_ASSET_CHECK_TOO_NEW = 5,
    IMPEL_ASSET_CHECK_MISALIGNED = 6,
};
enum { IMPEL_ASSET_CHECK_END = 7 };

enum {
    IMPEL_VALUE_KIND_NUMBER = 0,
    IMPEL_VALUE_KIND_TRUTH = 1,
    IMPEL_VALUE_KIND_ENUM = 2,
    IMPEL_VALUE_KIND_VECTOR = 3,
    IMPEL_VALUE_KIND_TAGS = 4,
    IMPEL_VALUE_KIND_ROW = 5,
    IMPEL_VALUE_KIND_MEMBER = 6,
};
enum { IMPEL_VALUE_KIND_END = 7 };

enum {
    IMPEL_SLOT_FORM_NUMBER = 0,
    IMPEL_SLOT_FORM_MEMBER = 1,
    IMPEL_SLOT_FORM_NAME = 2,
};
enum { IMPEL_SLOT_FORM_END = 3 };

enum {
    IMPEL_LAYER_RESULT_ACTION = 0,
    IMPEL_LAYER_RESULT_TARGET = 1,
    IMPEL_LAYER_RESULT_SCORE = 2,
    IMPEL_LAYER_RESULT_STARTED = 3,
};
enum { IMPEL_LAYER_RESULT_END = 4 };

/* It follows the magic bytes, in every version. */
typedef struct impel_file_header {
    int32_t version;
    uint32_t checksum;
} impel_file_header;

/* Of an agent, a member or an event. An event's has its position among the event's numbers as its `column`, and a
    table's has none.
     */
typedef struct impel_variable {
    impel_span name; /* of char */
    int32_t kind;
    int32_t column;
    impel_span defaults; /* of double */
    impel_span choices; /* of int32_t */
    int32_t group;
} impel_variable;

/* A target group or a table. Its count of members goes into the column that has the group's own position. */
typedef struct impel_group_entry {
    impel_span name; /* of char */
    int32_t key_column;
    impel_span variables; /* of impel_variable */
    int32_t is_table;
    impel_span rows; /* of impel_span */
} impel_group_entry;

/* Groups whose members are combined, with the first action or value that does so. */
typedef struct impel_combination_entry {
    impel_span owner; /* of char */
    impel_span groups; /* of int32_t */
} impel_combination_entry;

/* A type of event, at the position of its handler. */
typedef struct impel_event_entry {
    impel_span name; /* of char */
    int32_t asks_at_me;
    impel_span fields; /* of impel_variable */
} impel_event_entry;

/* An action, with the groups that it is for. */
typedef struct impel_action_entry {
    impel_span name; /* of char */
    impel_span groups; /* of int32_t */
} impel_action_entry;

/* Where a layer's results are. A plan is its cost, then as many steps as the depth. */
typedef struct impel_layer_entry {
    impel_span name; /* of char */
    int32_t first;
    int32_t held;
    int32_t plan;
    int32_t depth;
} impel_layer_entry;

/* Its `position` counts from a layer's `first`. Unless it is always returned, `actions` are those that do. */
typedef struct impel_output_entry {
    impel_span name; /* of char */
    int32_t kind;
    int32_t position;
    int32_t is_always_returned;
    impel_span actions; /* of int32_t */
    impel_span tags; /* of int32_t */
    int32_t group;
} impel_output_entry;

/* A warning to give when a result holds. */
typedef struct impel_give_up_entry {
    impel_span warning; /* of char */
    int32_t position;
} impel_give_up_entry;

/* One number of the state. It is read from a column, and its next value is a result. */
typedef struct impel_slot_entry {
    impel_span key; /* of char */
    int32_t form;
    impel_span names; /* of impel_span */
    int32_t column;
    int32_t position;
} impel_slot_entry;

/* A target memory, with the domain whose members or combinations it has records of. */
typedef struct impel_memory_entry {
    impel_span key; /* of char */
    int32_t domain;
} impel_memory_entry;

/* One brain. */
typedef struct impel_asset_header {
    impel_routine_header routine;
    impel_span name; /* of char */
    impel_span revision; /* of char */
    impel_span resting; /* of double */
    int32_t time_column;
    int32_t seed_column;
    int32_t agent_key_column;
    impel_span enum_names; /* of impel_span */
    impel_span tag_names; /* of impel_span */
    impel_span inputs; /* of impel_variable */
    impel_span groups; /* of impel_group_entry */
    impel_span combinations; /* of impel_combination_entry */
    int32_t most_combinations;
    impel_span combinations_limit; /* of char */
    impel_span events; /* of impel_event_entry */
    impel_span actions; /* of impel_action_entry */
    impel_span layers; /* of impel_layer_entry */
    impel_span outputs; /* of impel_output_entry */
    impel_span give_ups; /* of impel_give_up_entry */
    impel_span state_kinds; /* of impel_span */
    impel_span slots; /* of impel_slot_entry */
    impel_span target_memories; /* of impel_memory_entry */
    int32_t most_state_bytes;
    int32_t safe_records;
    impel_span eviction_warning; /* of char */
} impel_asset_header;

#endif
