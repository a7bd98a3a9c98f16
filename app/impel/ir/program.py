"""A compiled brain as plain data: numeric instructions over columns of float64."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple, Self

# A domain says what a column's rows are. It is a tuple of axes, and each agent has a row for every combination of their
# members. An element-wise instruction has all the axes of its operands.
SHARED = 0  # the same number in every row
AGENT = 1  # no axis
FIRST_GROUP = 2  # group g alone is domain FIRST_GROUP + g, and a Program's `products` follow the groups

# Stands for "nothing here" where any real number could be meant. No column ever holds NaN or infinity.
NOTHING = -sys.float_info.max
# Arithmetic saturates at plus and minus this.
SATURATION = 1e300
# In place of a count, for an instruction that lists its operands apart or whose numbers are a table.
ANY = -1
# Spans of time are compared with some slack, since a game's clock is a sum of rounded ticks, often in float32.
SLACK_SHARE, LEAST_SLACK, MOST_SLACK = 0.01, 1e-6, 1e-3
# In place of a target memory's lifetime: each record is kept for as many seconds as its value.
OWN_LIFETIME = -1.0


class Op(IntEnum):
    """Each with its counts of operands and numbers. In a comment, the operands are a, b, c, then come the numbers.

    Exported assets hold these by their place here, so a change needs a new ASSET_VERSION.
    """

    operand_count: int
    number_count: int

    def __new__(cls, operand_count: int, number_count: int) -> Self:
        op = int.__new__(cls, len(cls.__members__) + 1)
        op._value_, op.operand_count, op.number_count = int(op), operand_count, number_count
        return op

    CONSTANT = 0, 1  # (; value)
    LOAD = 0, 1  # (; column)
    RECALL = 1, 3  # (key; column, memory, Recalled): from the agent's record for that key, or else as LOAD
    INDEX = 0, 0  # each row's position among its agent's

    # Element-wise. A result saturates, and one that is undefined becomes 0.
    ADD = 2, 0
    SUBTRACT = 2, 0
    MULTIPLY = 2, 0
    DIVIDE = 2, 0
    MODULO = 2, 0
    POWER = 2, 0
    MINIMUM = 2, 0
    MAXIMUM = 2, 0
    ATAN2 = 2, 0
    LESS = 2, 0
    LESS_OR_EQUAL = 2, 0
    EQUAL = 2, 0
    HASH = 2, 0  # a whole number below 2^53 from the bits of a and b
    COMMON_BITS = 2, 0  # how many bits two whole numbers below 2^52 share
    ABS = 1, 0
    SQRT = 1, 0
    EXP = 1, 0
    LOG = 1, 0
    SIN = 1, 0
    COS = 1, 0
    TAN = 1, 0
    FLOOR = 1, 0
    CEIL = 1, 0
    ROUND = 1, 0
    WHERE = 3, 0  # b where a >= 0.5, else c
    LENGTH = 3, 0  # of the vector (a, b, c)
    CONJOIN = 2, 1  # (a, b; Norm)
    DISJOIN = 2, 1  # (a, b; Norm)

    # Functions of one operand.
    RESCALE = 1, 2  # (a; zero_at, one_at), clamped to [0, 1]
    LINE = 1, 5  # (a; x_shift, slope, y_shift, lowest, highest)
    LOGISTIC = 1, 2  # (a; centre, slope): 1 / (1 + exp(-slope (a - centre)))
    GAUSSIAN = 1, 3  # (a; centre, scale, sign): exp(sign (scale (a - centre))^2), saturating
    LOG_ODDS = 1, 0  # ln(a / (1 - a)), and -1e300 or 1e300 at and beyond 0 and 1
    WAVE = 1, 1  # (a; shift): sin(2 pi (a - shift))
    POLYLINE = 1, ANY  # (a; xs..., ys...), end values held; at a repeated x the later y counts
    PICK = 1, ANY  # (position; cell, ...), or 0
    BEZIER = 1, ANY  # (a; time, value, in_slope, out_slope, in_weight, out_weight, ...), end values held

    # Between domains. Each names its operand's domain, and a reduction runs along the axes that its own lacks.
    BROADCAST = 1, 1  # (a; domain)
    SUM = 1, 1  # (a; domain), in member order
    GREATEST = 1, 1  # (a; domain), or NOTHING
    POSITION_OF_GREATEST = 1, 1  # (a; domain), the first, or -1 where all are NOTHING
    MEMBER_AT = 2, 1  # (a, position; domain), or 0
    GATHER = 2, 2  # (a, position; domain, axis): a at that position along the axis, or 0
    FIND = 2, 1  # (keys, key; domain): the first position of a key that is not negative, or -1
    DRAW = ANY, ANY  # (top or 0, share, score, chance, ...; most top, domain, ...): option + options * member, or -1

    # (degree, ...; table), or NOTHING where the shape has no area. `tables.py` has the layouts.
    CLIPPED_CENTROID = ANY, ANY
    DEFUZZIFY = ANY, ANY

    # (mask, favourite first step, variable, ..., given, ...; search): the count of steps, or an Outcome.
    SEARCH = ANY, 1
    FOUND = 1, 2  # (a SEARCH; search, field): each step's action or -1, then each step's cost so far

    # Only among a Program's `writes`, and never over a product.
    REMEMBER = 3, 1  # (key, value, timestamp; memory): the agent's record for each key that is not negative
    ASSIGN = 1, 1  # (a; column): what the rest of the tick finds in one of the agent's columns

    # Never in a Program. The assembler adds the skips and stores, and fuses the rest from the instructions above.
    SKIP = ANY, 1  # (mask, ...; lines), where no mask holds in any row of the block
    STORE = 1, 1  # (a; column)
    STORE_INTEGER = 1, 1  # (a; column), as int64
    LOAD_RESCALED = 0, 3  # (; column, zero_at, one_at)
    RESPONSE = 2, 3  # (a, b; slope, y_shift, flip): |flip - clamp(slope a + y_shift, 0, 1)| * b
    UNIT_RESPONSE = 2, 3  # the same where no clamp is needed
    ROOT_RESPONSE = 2, 3  # UNIT_RESPONSE of the square root of a
    PRODUCT_RESPONSE = 3, 3  # UNIT_RESPONSE of a * c
    STEP_RESPONSE = 2, 4  # UNIT_RESPONSE of whether a is at least a fourth number
    MARK_IF_LESS = 3, 1  # (a, b, c; mark): the mark where a < b, else c
    ADD_SCALED = 2, 1  # (a, b; factor): a * factor + b
    ADD_BOTH_SCALED = 2, 2  # (a, b; a's factor, b's factor), of degrees, so that nothing overflows
    ADD_THREE = 3, 0  # (a + b) + c, of degrees
    PLATEAU = 1, 4  # (a; zero_at, one_at, one_at, zero_at): the lesser of a rise and a later fall
    AVERAGE = 3, 2  # (a, b, c; lowest, highest): a / b, clamped, where b > 0, else c

    # Never in a Program either. The lines from a LOOP to a REPEAT run for each chunk of a product's rows, and these
    # bring its rows in and out. `tables.py` has the layouts of their numbers.
    LOOP = 0, 5  # (; LoopHeader)
    GATE = 0, 3  # (; View), of a truth without which the loop need not visit a row
    REPEAT = 0, 0
    SPREAD = 0, 3  # (; View)
    COMBINE = 0, ANY  # (; op, View, ...): one of the COMBINED, with no SPREAD for its operands
    FETCH = 1, 3  # (position; View): a GATHER among all the agent's rows in a buffer, also outside a loop
    LOAD_CHUNK = 0, 3  # (; View), of a column
    STORE_CHUNK = 1, 3  # (a; View), of a column
    KEEP = 1, 3  # (a; View)
    ADD_UP = 1, 3  # (a; View)
    KEEP_GREATEST = 1, 5  # (a; Ranking)
    SHORTLIST = 2, 5  # (a, top; Ranking): the best rows above 0, best first, and then 0 at position -1


# Those whose first number is the column that they read. A RECALL may have NO_COLUMN, which it reads as 0.
LOADS = (Op.LOAD, Op.RECALL)
NO_COLUMN = -1
REDUCTIONS = (Op.SUM, Op.GREATEST, Op.POSITION_OF_GREATEST, Op.MEMBER_AT)
# The cheap ones, which a SPREAD for each operand would make several times dearer.
COMBINED = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.MINIMUM, Op.MAXIMUM, Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL, Op.WHERE)
# Those whose first number is their first operand's domain.
BETWEEN_DOMAINS = (Op.BROADCAST, *REDUCTIONS, Op.GATHER, Op.FIND)


class Recalled(IntEnum):
    VALUE = 0
    TIMESTAMP = 1


class Norm(IntEnum):
    """A fuzzy `and`, and the `or` that is its dual."""

    MINIMUM = auto()
    PRODUCT = auto()
    BOUNDED = auto()
    DRASTIC = auto()
    EINSTEIN = auto()
    HAMACHER = auto()
    NILPOTENT = auto()
    SUM = auto()  # for aggregation only


class Defuzzifier(IntEnum):
    CENTROID = auto()
    BISECTOR = auto()
    MEAN_OF_MAX = auto()
    SMALLEST_OF_MAX = auto()
    LARGEST_OF_MAX = auto()


class Outcome(IntEnum):
    """What a search gives in place of a count of steps."""

    NO_PLAN = -1
    # Cut by the limit on states, or by its depth with a state still unvisited.
    OUT_OF_STATES = -2
    OUT_OF_STEPS = -3


class Instruction(NamedTuple):
    """Computes one column. Its operands are the positions of earlier instructions."""

    op: Op
    domain: int
    operands: tuple[int, ...] = ()
    numbers: tuple[float, ...] = ()


class Result(NamedTuple):
    """An instruction whose column a routine returns, with one row for each of `domain`."""

    instruction: int
    domain: int
    is_integer: bool = False


@dataclass(frozen=True, slots=True)
class Search:
    """A plan or a lookahead. Each row of its own Program is one state of the world.

    That Program's columns are the member counts, the variables that steps change, then what is given. Its routine
    "step" gives the goal's truth or the worth to maximise, then for each action whether it is available, its cost,
    and the new value of each variable in its `changes`.
    """

    program: "Program"
    variable_count: int
    actions: tuple[int, ...]
    changes: tuple[tuple[int, ...], ...]
    depth: int
    is_lookahead: bool
    most_states: int


class Handler(NamedTuple):
    """Its Program has the brain's first columns, and only writes. An event's numbers go into `columns`."""

    program: "Program"
    columns: tuple[int, ...]


@dataclass(frozen=True)
class Tick:
    """What the engine does to an agent's columns before it runs a routine. A column that there is none of is -1.

    The clock comes first. It gives the seconds since the last decision, and drops the records whose time is up. If time
    has gone back, so do all timestamps. Then each event runs its handler, and each report fills its columns.
    """

    time: int = -1
    # NOTHING for a new agent.
    last_time: int = -1
    elapsed: int = -1
    # An event's position among the agent's.
    event: int = -1
    timestamps: tuple[int, ...] = ()
    # For each target memory, the seconds that a record is kept, or OWN_LIFETIME.
    lifetimes: tuple[float, ...] = ()
    # For each action, the column that takes its reported status.
    reports: tuple[int, ...] = ()
    # A column that holds an action, and one that becomes 1 if that action is reported.
    reported: tuple[tuple[int, int], ...] = ()
    handlers: tuple[Handler, ...] = ()

    @cached_property
    def event_width(self) -> int:
        return max((len(handler.columns) for handler in self.handlers), default=0)

    @cached_property
    def changed_columns(self) -> set[int]:
        columns = {self.elapsed, self.event, *self.timestamps, *self.reports, *(each for _, each in self.reported)}
        for program, given in self.handlers:
            columns.update(given, (int(each.numbers[0]) for each in program.writes if each.op is Op.ASSIGN))
        return columns - {-1}


@dataclass(frozen=True)
class Program:
    """`columns` holds each input column's domain; the first `group_count` are the groups' member counts.

    `branches` maps the mask of each branch to that of the branch around it, or to None. What is read only as the
    `b` of a WHERE on such a mask need not be computed while the mask fails.

    Each of `products` is the axes of a domain, as nested loops with the first outermost. An axis runs over the members
    of the group `axis % group_count`, so one group can be paired with itself. A routine ends with the `writes`.
    """

    group_count: int
    columns: tuple[int, ...]
    instructions: tuple[Instruction, ...]
    routines: Mapping[str, tuple[Result, ...]]
    branches: Mapping[int, int | None] = field(default_factory=dict)
    searches: tuple[Search, ...] = ()
    products: tuple[tuple[int, ...], ...] = ()
    writes: tuple[Instruction, ...] = ()
    tick: Tick = Tick()

    def axes_of(self, domain: int) -> tuple[int, ...]:
        if domain < FIRST_GROUP + self.group_count:
            return (domain - FIRST_GROUP,) if domain >= FIRST_GROUP else ()
        return self.products[domain - FIRST_GROUP - self.group_count]

    def groups_of(self, domain: int) -> list[int]:
        """The group of each of its axes."""
        return [axis % self.group_count for axis in self.axes_of(domain)]

    @cached_property
    def groups_by_domain(self) -> dict[int, tuple[int, ...]]:
        return {domain: tuple(self.groups_of(domain)) for domain in (SHARED, *self.domains)}

    @property
    def domains(self) -> range:
        return range(AGENT, FIRST_GROUP + self.group_count + len(self.products))

    @cached_property
    def op_counts(self) -> Counter[Op]:
        return Counter(instruction.op for instruction in self.instructions)

    @cached_property
    def is_open_ended(self) -> bool:
        """A search, a defuzzifier that traces its shape, or a product of groups, takes any time at all."""
        return bool(self.searches or self.products) or Op.DEFUZZIFY in self.op_counts
