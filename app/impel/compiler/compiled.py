"""What the compiler hands to the runtime: a Program, and what its columns and results mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from impel.compiler.membership.shapes import Shape
from impel.compiler.references import References
from impel.compiler.state_table import StateLayout
from impel.compiler.tag_bits import TagBits
from impel.compiler.variables import Group, Input, Kind, Table
from impel.ir.program import Handler, Outcome, Program, Result
from impel.schema.actions import Action, Consideration
from impel.schema.curves import Curve
from impel.schema.deciders import AnyDecider
from impel.syntax.yaml.nodes import Path
from impel.syntax.yaml.source import Span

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
