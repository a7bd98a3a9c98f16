"""The layout of a routine's image, and of what a tick takes besides columns. `packing.py` says how they are stored.

A column that a routine does not have is -1.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from impel.ir.packing import Unsigned

# The engine counts the ways to them in 32 bits. No machine has the memory for so many.
MOST_STATES = 2**28
MOST_AXES = 8
SLOT_BITS = 4
MOST_GATES = 16
# A chunk has no more rows than this, so that the few registers that a loop works in stay in the L1 cache.
CHUNK_ROWS = 1024


class Line(NamedTuple):
    """An assembled instruction. One that lists its operands apart has the list's start in `a` and its length in `b`."""

    op: Unsigned
    domain: Unsigned
    target: Unsigned
    a: Unsigned
    b: Unsigned
    c: Unsigned
    first_number: Unsigned
    number_count: Unsigned


class Storage(IntEnum):
    """What holds a block's rows of a product."""

    # A loop visits them, a chunk at a time.
    NOWHERE = 0
    BUFFERS = 1
    # It has one axis.
    REGISTERS = 2
    # It has no axes, and registers hold the rows that a SHORTLIST gives it.
    SHORTLIST = 3


class Product(NamedTuple):
    """A domain with a row for each combination of members. Its axes differ, and the last varies fastest."""

    axes: Sequence[int]
    storage: int


class Reported(NamedTuple):
    """A column that becomes 1 when a report names the action that another holds."""

    action_column: int
    column: int


class TickHeader(NamedTuple):
    """What the engine does to an agent's columns before it runs the code."""

    time_column: int
    last_time_column: int
    elapsed_column: int
    # It counts an agent's events.
    event_column: int
    # How many columns a tick can change, and how many numbers each event has.
    changed_count: int
    event_width: int
    timestamp_columns: Sequence[int]
    # For each target memory, the seconds that a record is kept, or OWN_LIFETIME.
    lifetimes: Sequence[float]
    # For each action, the column that takes its reported status.
    report_columns: Sequence[int]
    reported: Sequence[Reported]
    handlers: Sequence["HandlerHeader"]


class RoutineHeader(NamedTuple):
    """An image opens with this."""

    register_count: int
    buffer_count: int
    group_count: int
    result_count: int
    input_domains: Sequence[int]
    # The domains that follow the groups' own. After them comes that of a loop's chunk.
    products: Sequence[Product]
    # The groups and products that have rows in a block, ascending.
    used_domains: Sequence[int]
    lines: Sequence[Line]
    # They open with the count of the lines that load a column, and those lines.
    lists: Sequence[Unsigned]
    numbers: Sequence[float]
    searches: Sequence["SearchHeader"]
    tick: TickHeader


class HandlerHeader(NamedTuple):
    """What one type of event does. Its routine reads the brain's columns, and an event's numbers go into `columns`."""

    routine: RoutineHeader
    columns: Sequence[int]


class Move(NamedTuple):
    """An action of a search. Its results follow each other: available, cost, then a value for each of its changes."""

    action: int
    first_result: int
    first_change: int
    change_count: int


class SearchHeader(NamedTuple):
    """A plan or a lookahead. Its step's inputs are the member counts, the variables, then what no step changes."""

    # One routine, or none if no line runs this search.
    step: Sequence[RoutineHeader]
    variable_count: int
    depth: int
    most_states: int
    is_lookahead: int
    moves: Sequence[Move]
    # The variables that the moves change, end to end.
    changes: Sequence[int]


class EventNumber(IntEnum):
    """An event's first numbers, which are keys or -1. Its fields follow."""

    SOURCE = 0
    TARGET = 1


class Event(NamedTuple):
    """Its numbers follow it, padded to the tick's `event_width`."""

    agent: int
    handler: int


class Report(NamedTuple):
    """That an action has ended."""

    agent: int
    action: int
    status: float


class MemoryRecord(NamedTuple):
    """What an agent remembers of one member. Records are in order of agent, then of target memory, then of key."""

    agent: int
    memory: int
    key: float
    value: float
    timestamp: float
