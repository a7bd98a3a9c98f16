"""What the compiler hands to the runtime: a Program, and what its columns and results mean."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias

from impel.compiler.membership.shapes import Shape
from impel.compiler.references import References
from impel.compiler.state_table import NONE, StateLayout
from impel.compiler.tag_bits import NO_TAGS, TagBits
from impel.ir.keys import key_of
from impel.ir.program import Handler, Outcome, Program, Result
from impel.schema.actions import Action, Consideration
from impel.schema.curves import Curve
from impel.schema.deciders import AnyDecider
from impel.syntax.yaml.nodes import Path
from impel.syntax.yaml.source import Span
from impel.wording import described


class Kind(StrEnum):
    NUMBER = "number"
    TRUTH = "bool"
    ENUM = "enum"
    VECTOR = "vector"
    # Bits of whole numbers. `tag_bits.py` has their layout.
    TAGS = "tags"
    # A member's position in its group, or NONE.
    REFERENCE = "reference"

    @property
    def width(self) -> int:
        """How many columns one value takes, but for tags."""
        return 3 if self is Kind.VECTOR else 1


@dataclass(frozen=True, slots=True)
class Input:
    """A variable of the agent or of a group's members, or a table's column. `default` is as a request would send it.

    `choices` are an enum's values, the tags, or the rows of the table that it refers to. A reference's column holds a
    row's position, or else a member's key.
    """

    name: str
    kind: Kind
    column: int
    default: Any
    range: tuple[float, float] | None
    choices: tuple[str, ...]
    description: str
    # The group that it refers to.
    of: str = ""
    of_table: bool = False
    tag_bits: TagBits = NO_TAGS

    @property
    def width(self) -> int:
        return self.tag_bits.width if self.kind is Kind.TAGS else self.kind.width

    @property
    def is_required(self) -> bool:
        return self.default is None and self.kind is not Kind.REFERENCE

    @property
    def typical(self) -> Any:
        """A value to show where a request gives none."""
        if not self.is_required:
            return self.default
        if self.kind is Kind.NUMBER:
            return sum(self.range or ()) / 2
        return self.choices[0] if self.choices else [0, 0, 0] if self.kind is Kind.VECTOR else False

    def numbers(self, value: Any, enum_codes: Mapping[str, int]) -> list[float]:
        """A valid value, as its columns hold it."""
        if self.kind is Kind.TAGS:
            return list(self.tag_bits.words(value))
        if self.kind is Kind.REFERENCE:
            return [NONE if value is None else float(self.choices.index(value)) if self.of_table else key_of(value)]
        return list(map(float, [enum_codes[value]] if self.choices else value if self.kind is Kind.VECTOR else [value]))

    def resting(self, enum_codes: Mapping[str, int]) -> list[float]:
        return self.numbers(self.typical, enum_codes)


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    domain: int
    inputs: tuple[Input, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Its cells are constants of the Program, so its `columns` have none there. `rows` has each row's cells."""

    name: str
    domain: int
    columns: tuple[Input, ...]
    names: tuple[str, ...]
    rows: tuple[Mapping[str, Any], ...]


Role: TypeAlias = Literal[
    "input",
    "column",
    "memory",
    "value",
    "set",
    "rule",
    "activation",
    "output",
    "neuron",
    "gate",
    "condition",
    "considered",
    "consideration",
    "score",
    "expression",
]


@dataclass(frozen=True, slots=True)
class Site:
    """Something written in the brain that has a value. `path` is its place once `extends` is merged."""

    role: Role
    name: str
    path: Path
    span: Span
    kind: Kind
    results: tuple[Result, ...]
    choices: tuple[str, ...] = ()
    # The variable of a set, the rule set of a rule, the network of a neuron, or the action of a consideration.
    owner: str = ""
    # The group that it refers to.
    of: str = ""

    @property
    def domain(self) -> int:
        return self.results[0].domain


class ScoredConsideration(NamedTuple):
    name: str
    value: Result
    scaled: Result
    score: Result
    path: Path
    # None where an end is an expression.
    range: tuple[float, float] | None
    curve: Curve | None
    invert: bool
    # The named consideration of which it is a copy.
    use: str | None
    # Whether its input is there, if that can be missing.
    present: Result | None

    @property
    def plotted(self) -> Result:
        """What its plot has along x."""
        return self.value if self.range else self.scaled

    @property
    def results(self) -> tuple[Result, Result, Result]:
        return self.value, self.scaled, self.score


class Spans(NamedTuple):
    """The nodes of an action's seconds, where it has them."""

    duration: int | None
    cooldown: int | None
    retry_after: int | None


@dataclass(frozen=True, slots=True)
class ScoredAction:
    name: str
    domain: int
    definition: Action
    considerations: tuple[ScoredConsideration, ...]
    # These four are nodes, for the deciders. It is open where it would be available if it were not committed.
    is_open: int
    cost: int
    effects: Mapping[int, int]
    spans: Spans
    available: Result
    score: Result
    gate: Result
    aborts: Result
    cooling: Result
    committed: Result

    @property
    def priority(self) -> float:
        return self.definition.priority


DeciderKind: TypeAlias = Literal["action", "utility", "rules", "if", "switch", "machine", "plan", "lookahead"]


class MachineNotes(NamedTuple):
    """Positions among its states. `before` is negative where it had not begun."""

    before: Result
    after: Result
    # Each transition by its path, and whether it is taken.
    taken: Mapping[Path, Result]


class DrawNotes(NamedTuple):
    """What a weighted draw keeps. A `top` of 0 keeps all."""

    top: Result
    within: Result


class GoalNotes(NamedTuple):
    """Of a goal, or of a lookahead. `outcome` is a count of steps or an Outcome, once it has been searched for."""

    applies: Result
    is_reached: Result
    is_searched: Result
    outcome: Result
    steps: tuple[Result, ...]
    costs: tuple[Result, ...]
    # For each outcome of a search that was cut, the end of a sentence that names the limit.
    limits: Mapping[Outcome, str]


class DeciderStep(NamedTuple):
    """One decider, whether it is asked, and the action that it then yields by its own means or below it."""

    layer: int
    path: Path
    kind: DeciderKind
    definition: AnyDecider
    asked: Result
    choice: Result
    actions: tuple[int, ...] = ()
    # For a utility decider: each action's score as it competes, with inertia.
    pulls: tuple[Result, ...] = ()
    draw: DrawNotes | None = None
    machine: MachineNotes | None = None
    goals: tuple[GoalNotes, ...] = ()
    # The named decider of which it is a copy.
    use: str | None = None


class Output(NamedTuple):
    """`position` is its first result in a layer's. `actions` lists those that return it; None means always."""

    name: str
    kind: Kind
    position: int
    actions: frozenset[int] | None
    choices: tuple[str, ...]
    width: int
    # The group that it refers to.
    of: str


class CompiledLayer(NamedTuple):
    """Where its results stand in the routine. A brain without layers has one, with no name."""

    name: str
    # ACTION, TARGET, SCORE and STARTED count from here, and the outputs follow.
    first: int
    end: int
    held: int | None
    # The plan's cost or NOTHING, then its steps, filled up with -1.
    plan: slice | None


class EventHandler(NamedTuple):
    code: Handler
    fields: tuple[Input, ...]
    asks_at_me: bool
    # For each memory that it writes: the column that reads it, and its next value in the brain's own Program.
    changes: tuple[tuple[int, int], ...]


class Fallback(NamedTuple):
    """When a fuzzy output takes its default."""

    output: str
    keeps_last: bool
    has_fired: Result
    has_area: Result


class Division(NamedTuple):
    """A "/" or "%" that was written. `span` is the divisor's."""

    node: int
    path: Path
    span: Span
    # The expression that it is computed for, which is not `path` where that is a function's body.
    caller: Path


class LookupCall(NamedTuple):
    lookup: str
    # Where the outermost expression is written.
    caller: Path
    keys: tuple[Result, ...]


class CurveCall(NamedTuple):
    """A call of a named curve. One in a function's body counts for each expression that calls the function."""

    curve: str
    caller: Path
    argument: Result


ACTION, TARGET, SCORE, STARTED, FIRST_OUTPUT = range(5)


@dataclass(frozen=True, slots=True)
class CompiledBrain:
    program: Program
    inputs: tuple[Input, ...]
    # Those that a request sends. The tables' domains follow theirs.
    groups: tuple[Group, ...]
    tables: tuple[Table, ...]
    # The positions of the groups whose members are combined, with the first action or value that does so.
    combinations: Mapping[tuple[int, ...], str]
    state: StateLayout
    handlers: Mapping[str, EventHandler]
    layers: tuple[CompiledLayer, ...]
    # Each warning that a search was cut, with the position of the result that tells.
    give_ups: tuple[tuple[str, int], ...]
    # An enum's value is its position here, whichever enum it belongs to.
    enum_names: tuple[str, ...]
    enum_codes: Mapping[str, int]
    tag_bits: TagBits
    actions: tuple[ScoredAction, ...]
    deciders: tuple[DeciderStep, ...]
    outputs: tuple[Output, ...]
    fallbacks: tuple[Fallback, ...]
    divisions: tuple[Division, ...]
    # By action: each of the conditions that its `when` joins with `and`, as it is written.
    gate_conditions: Mapping[str, tuple[tuple[str, Result], ...]]
    sites: Mapping[Path, Site]
    # The first column of each site that was compiled to be overridden.
    override_columns: Mapping[Path, int]
    references: References
    # The named ones, each with the keys that it takes from another.
    considerations: Mapping[str, Consideration]
    curves: Mapping[str, Curve]
    curve_calls: tuple[CurveCall, ...]
    # For each lookup that is called, the values that each argument may have.
    lookup_keys: dict[str, tuple[tuple[str, ...], ...]]
    lookup_calls: tuple[LookupCall, ...]
    # The sets of each variable and output, by its path. An expression has no shape.
    shapes: Mapping[Path, Mapping[str, Shape | None]]

    @property
    def group_names(self) -> list[str]:
        """Of the groups and then the tables."""
        return [*(each.name for each in self.groups), *(each.name for each in self.tables)]

    @property
    def has_several_targets(self) -> bool:
        """Whether some action is for several groups."""
        return any(len(action.definition.groups) > 1 for action in self.actions)

    @property
    def followed_domains(self) -> set[int]:
        """The sent groups in which a commitment or a wait stays with one member, who is known again by its id."""
        actions = [each.definition for each in self.actions]
        names = {group for each in actions if each.duration or each.retry_after for group in each.groups}
        names.update(each.cooldown_per for each in actions if each.cooldown_per)
        return {group.domain for group in self.groups if group.name in names}


def batch_key(variable: str, group: str) -> str:
    """The key of a variable's column in a batch. A group has "counts" already, so a namesake goes by its full name."""
    return f"{group}.counts" if group and variable == "counts" else variable


def is_number(value: Any) -> bool:
    try:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    except OverflowError:
        return False


_PART = r"(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"
# Both commas are spaced alike, or the first of "(1,5, 2)" might be a decimal comma.
_VECTOR_TEXT = re.compile(rf"(?:Vector[23]i?)?\( ?{_PART}(, ?){_PART}(?:\2{_PART})? ?\)", re.ASCII)


def read_vector(value: Any) -> tuple[float, float, float]:
    """A vector as requests and defaults write it. Godot's JSON has it as text, and Unreal's may have capitals."""
    if isinstance(value, dict):
        # Unity's JSON adds properties such as magnitude, which do no harm.
        x, y, z, other_z = "xyzZ" if "x" in value else "XYZz"
        parts = [value.get(x), value.get(y), value.get(z, 0.0)] if other_z not in value else []
    elif isinstance(value, str):
        parts = [float(part) for part in text.group(1, 3, 4) if part] if (text := _VECTOR_TEXT.fullmatch(value)) else []
    else:
        parts = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(parts, list | tuple) or len(parts) not in (2, 3) or not all(map(is_number, parts)):
        found = "" if isinstance(value, list | tuple | dict) else f", not {described(value)}"
        forms = '[x, y, z], {x, y, z} or "(x, y, z)"'
        raise ValueError(f"This should be a vector of 2 or 3 finite numbers, as {forms}{found}.")
    return float(parts[0]), float(parts[1]), float(parts[2]) if len(parts) == 3 else 0.0
