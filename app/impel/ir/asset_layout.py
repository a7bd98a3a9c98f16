"""The layout of an exported asset: a routine, and the names of its columns and results. It is stored as `packing.py`
says, after a file header. A column or a position that a brain does not have is -1, and every result is a float.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from impel.ir.image_layout import RoutineHeader
from impel.ir.packing import Unsigned

ASSET_VERSION = 3
# The NUL keeps git from converting line ends, and the line end shows whether something has.
ASSET_MAGIC = b"IMPEL\0\r\n"
# How many tags one column holds.
BITS_PER_WORD = 52


class AssetCheck(IntEnum):
    """What the loader finds some bytes to be."""

    SOUND = 0
    NOT_AN_ASSET = 1
    TREATED_AS_TEXT = 2
    DAMAGED = 3
    TOO_OLD = 4
    TOO_NEW = 5
    # The host must give bytes that are aligned for a float.
    MISALIGNED = 6


class ValueKind(IntEnum):
    """A vector takes three columns or results in a row, and an enum's value is its position in `enum_names`. Tags take
    as many as hold a bit for each of `tag_names`. A row is its position in its table, or -1. A member goes in as its
    key and comes out as its position, or is -1.
    """

    NUMBER = 0
    TRUTH = 1
    ENUM = 2
    VECTOR = 3
    TAGS = 4
    ROW = 5
    MEMBER = 6


class SlotForm(IntEnum):
    """How a stored state writes a slot: as a number, as a member's key, or as one of its names."""

    NUMBER = 0
    MEMBER = 1
    NAME = 2


class LayerResult(IntEnum):
    """A layer's results, from its `first` on. The outputs follow."""

    ACTION = 0
    # A position among the combinations of the action's groups, the first outermost.
    TARGET = 1
    SCORE = 2
    STARTED = 3


class FileHeader(NamedTuple):
    """It follows the magic bytes, in every version."""

    version: int
    # The CRC-32 of all the file but itself.
    checksum: Unsigned


class Variable(NamedTuple):
    """Of an agent, a member or an event. An event's has its position among the event's numbers as its `column`, and a
    table's has none.
    """

    name: str
    kind: int
    column: int
    # A number for each of its columns, or none.
    defaults: Sequence[float]
    # Positions in `enum_names`, or for tags in `tag_names`.
    choices: Sequence[int]
    # The group or table that it refers to.
    group: int


class GroupEntry(NamedTuple):
    """A target group or a table. Its count of members goes into the column that has the group's own position."""

    name: str
    key_column: int
    variables: Sequence[Variable]
    is_table: int
    rows: Sequence[str]


class CombinationEntry(NamedTuple):
    """Groups whose members are combined, with the first action or value that does so."""

    owner: str
    groups: Sequence[int]


class EventEntry(NamedTuple):
    """A type of event, at the position of its handler."""

    name: str
    asks_at_me: int
    fields: Sequence[Variable]


class ActionEntry(NamedTuple):
    """An action, with the groups that it is for."""

    name: str
    groups: Sequence[int]


class LayerEntry(NamedTuple):
    """Where a layer's results are. A plan is its cost, then as many steps as the depth."""

    name: str
    first: int
    held: int
    plan: int
    depth: int


class OutputEntry(NamedTuple):
    """Its `position` counts from a layer's `first`. Unless it is always returned, `actions` are those that do."""

    name: str
    kind: int
    position: int
    is_always_returned: int
    actions: Sequence[int]
    # Positions in `tag_names`, in the order in which they are returned.
    tags: Sequence[int]
    # The group or table that it refers to. One that is always none has -1.
    group: int


class GiveUpEntry(NamedTuple):
    """A warning to give when a result holds."""

    warning: str
    position: int


class SlotEntry(NamedTuple):
    """One number of the state. It is read from a column, and its next value is a result."""

    key: str
    form: int
    names: Sequence[str]
    column: int
    position: int


class MemoryEntry(NamedTuple):
    """A target memory, with the domain whose members or combinations it has records of."""

    key: str
    domain: int


class AssetHeader(NamedTuple):
    """One brain."""

    routine: RoutineHeader
    name: str
    revision: str
    # What each column holds, in every row, until the game gives it something else. For a slot, that is its start.
    resting: Sequence[float]
    time_column: int
    seed_column: int
    # For the key of the agent's id, or -1 if it has none.
    agent_key_column: int
    enum_names: Sequence[str]
    tag_names: Sequence[str]
    inputs: Sequence[Variable]
    groups: Sequence[GroupEntry]
    combinations: Sequence[CombinationEntry]
    most_combinations: int
    # The end of the sentence that refuses more.
    combinations_limit: str
    events: Sequence[EventEntry]
    actions: Sequence[ActionEntry]
    layers: Sequence[LayerEntry]
    outputs: Sequence[OutputEntry]
    give_ups: Sequence[GiveUpEntry]
    # What a key of any brain's state may start with.
    state_kinds: Sequence[str]
    slots: Sequence[SlotEntry]
    target_memories: Sequence[MemoryEntry]
    # With no more records than the second, a state's JSON is within the first.
    most_state_bytes: int
    safe_records: int
    eviction_warning: str
