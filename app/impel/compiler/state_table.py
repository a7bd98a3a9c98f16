"""What an agent keeps between decisions, and the columns that tell a Program about the request's time.

A slot is one number under a name: read as a column, and replaced by a result. A target memory has a record for each
member id: one number, with the time at which it was written. Both exist only once something asks for them.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Literal, NamedTuple, TypeAlias, get_args

from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, FIRST_GROUP, NOTHING, OWN_LIFETIME, Handler, Instruction, Op, Recalled, Result, Tick

# In a slot of names or of a member's key: none, and a name that the brain no longer has.
NONE, GONE = -1.0, -2.0
STATUSES = ("done", "failed")

# A key of a state is its kind, then the names of what it belongs to, joined by colons.
_TIMESTAMPS = frozenset({"ends", "decided", "started", "ready", "retry", "entered"})
KINDS = _TIMESTAMPS | {"action", "target", "score", "output", "value", "status", "last_target", "retry_after"}
KINDS |= {"machine", "memory", "memories", "retries", "last", "at_entry", "entry_draw", "start_draw"}
KINDS |= {"path", "progress", "member", "reference", "cooldowns"}

# A request gives the first four, and the engine the others. "event" is an event's position in its request.
Given: TypeAlias = Literal["seed", "agent_key", "time", "last_time", "elapsed", "event"]
_RESTING: Mapping[Given, float] = {"agent_key": NONE, "last_time": NOTHING}
Form: TypeAlias = Literal["number", "member", "name"]


def kind_of(key: str) -> str:
    return key.partition(":")[0]


class Slot(NamedTuple):
    """`key` is its name in a stored state, and `position` that of its next value among the results."""

    key: str
    form: Form
    names: tuple[str, ...]
    start: float
    column: int
    position: int = -1

    @property
    def absent(self) -> float:
        """The value that a stored state leaves out."""
        return NOTHING if self.form == "number" else NONE

    @property
    def is_timestamp(self) -> bool:
        return kind_of(self.key) in _TIMESTAMPS


class TargetMemory(NamedTuple):
    """A value and its timestamp for each member: a memory about a group, or an action's cooldowns or retries.

    A member with no record reads the two columns, which rest at `start` and at NOTHING. Waits have no columns.
    """

    key: str
    domain: int
    start: float
    # The seconds after which a record is dropped, or None for never.
    lifetime: float | None
    value_column: int
    timestamp_column: int

    @property
    def holds_waits(self) -> bool:
        """Then each record's value is its own lifetime."""
        return kind_of(self.key) in ("retries", "cooldowns")


class StateLayout(NamedTuple):
    slots: tuple[Slot, ...]
    target_memories: tuple[TargetMemory, ...]
    given: Mapping[Given, int]
    # By domain.
    member_keys: Mapping[int, int]
    # For each action that needs it: its reported status in this request, or NONE.
    reports: Mapping[str, int]
    # For each column that holds a layer's last action: whether that action is reported.
    reported: Mapping[int, int]
    # What each of these columns holds for a new agent, in a request that tells nothing.
    resting: Mapping[int, float]
    # Draws read the time too, but they do not need it.
    is_timed: bool
    # Whether an expression reads `time` itself, so that even a new agent needs it.
    reads_time: bool

    @property
    def is_random(self) -> bool:
        return "seed" in self.given

    @property
    def remembered_domains(self) -> set[int]:
        """The groups that have memory, whose members must therefore have ids."""
        return {target_memory.domain for target_memory in self.target_memories if not target_memory.holds_waits}

    def tick(self, actions: Iterable[str], handlers: Iterable[Handler]) -> Tick:
        column = {name: self.given.get(name, -1) for name in get_args(Given)}
        return Tick(
            time=column["time"] if self.is_timed else -1,
            last_time=column["last_time"],
            elapsed=column["elapsed"],
            event=column["event"],
            timestamps=tuple(slot.column for slot in self.slots if slot.is_timestamp),
            lifetimes=tuple(OWN_LIFETIME if m.holds_waits else m.lifetime or -NOTHING for m in self.target_memories),
            reports=tuple(self.reports.get(action, -1) for action in actions),
            reported=tuple(self.reported.items()),
            handlers=tuple(handlers),
        )


class StateTable:
    def __init__(self, graph: Graph, groups: Sequence[str]) -> None:
        self._graph, self._groups = graph, groups
        self._slots: dict[str, Slot] = {}
        self._target_memories: dict[str, TargetMemory] = {}
        self._given: dict[Given, int] = {}
        self._member_keys: dict[int, int] = {}
        self._table_keys: dict[int, Node] = {}
        self._reports: dict[str, int] = {}
        self._reported: dict[Node, int] = {}
        self._resting: dict[int, float] = {}
        self._next_values: dict[str, Node] = {}
        self._remembered: dict[tuple[str, int], Instruction] = {}
        self.reads_time = False

    def copy(self, graph: Graph) -> "StateTable":
        other = copy(self)
        vars(other).update({name: dict(part) for name, part in vars(self).items() if isinstance(part, dict)})
        other._graph = graph
        return other

    def column(self, resting: float, domain: int = AGENT) -> int:
        column = self._graph.add_column(domain)
        self._resting[column] = resting
        return column

    def rest(self, first_column: int, values: Sequence[float]) -> None:
        self._resting.update(enumerate(values, first_column))

    @property
    def given_columns(self) -> Mapping[Given, int]:
        return self._given

    def slot_columns(self, *kinds: str) -> set[int]:
        return {slot.column for key, slot in self._slots.items() if kind_of(key) in kinds}

    def given(self, name: Given) -> Node:
        if name not in self._given:
            self._given[name] = self.column(_RESTING.get(name, 0.0))
        return self._graph.load(self._given[name])

    def now(self) -> Node:
        self.given("last_time")
        return self.given("time")

    def fix_members(self, domain: int, count: int, keys: Node) -> None:
        """Those of a table, which no request gives."""
        self._resting[domain - FIRST_GROUP], self._table_keys[domain] = float(count), keys

    def keys_along(self, domain: int) -> list[Node]:
        """For each of its axes, the members' keys."""
        graph, keys = self._graph, []
        for axis in graph.axes(domain):
            group = axis % len(self._groups)
            keys.append(graph.gather(self.member_key(FIRST_GROUP + group), group, graph.index(axis)))
        return keys

    def member_keys(self, domain: int) -> dict[str, Node]:
        """Of an action's groups, in the order of their names, so that reordering them changes no stored key."""
        groups = (self._groups[axis] for axis in self._graph.axes(domain))
        return dict(sorted(zip(groups, self.keys_along(domain), strict=True)))

    def combination_key(self, domain: int) -> Node:
        """For one group, it is the member's own."""
        return self._graph.fold(Op.HASH, self.member_keys(domain).values())

    def member_key(self, domain: int) -> Node:
        if domain in self._table_keys:
            return self._table_keys[domain]
        if domain not in self._member_keys:
            self._member_keys[domain] = self.column(0.0, domain)
        return self._graph.load(self._member_keys[domain])

    def report(self, action: str) -> Node:
        if action not in self._reports:
            self._reports[action] = self.column(NONE)
        return self._graph.load(self._reports[action])

    def is_reported(self, action: Node) -> Node:
        """Whether the request reports the action that a slot holds."""
        if action not in self._reported:
            self._reported[action] = self.column(0.0)
        return self._graph.load(self._reported[action])

    def slot(self, key: str, form: Form = "number", names: tuple[str, ...] = (), start: float | None = None) -> Node:
        if key not in self._slots:
            first = start if start is not None else NOTHING if form == "number" else NONE
            self._slots[key] = Slot(key, form, names, first, self.column(first))
        return self._graph.load(self._slots[key].column)

    def target_memory(self, key: str, domain: int, start: float, lifetime: float | None = None) -> tuple[Node, Node]:
        """Each member's value and timestamp."""
        if key not in self._target_memories:
            self.now()
            columns = self.column(start, domain), self.column(NOTHING, domain)
            self._target_memories[key] = TargetMemory(key, domain, start, lifetime, *columns)
        memory = self._target_memories[key]
        return self._recalled(key, self.member_key(domain), memory.value_column, memory.timestamp_column)

    def waits(self, key: str, domain: int) -> Node:
        """For each member or combination, the length of a wait that is not over, or 0."""
        self.now()
        self._target_memories.setdefault(key, TargetMemory(key, domain, 0.0, None, -1, -1))
        return self._recalled(key, self._graph.spread(self.combination_key(domain), domain), -1, -1)[0]

    def target_memory_of(self, key: str, member: Node) -> tuple[Node, Node]:
        """The value and the timestamp for one member's key, whether or not that member is in sight."""
        return self._recalled(key, member, self.column(self._target_memories[key].start), self.column(NOTHING))

    def _recalled(self, key: str, member: Node, *columns: int) -> tuple[Node, Node]:
        graph, memory = self._graph, list(self._target_memories).index(key)
        value, timestamp = (
            graph.emit(Op.RECALL, graph.domain(member), (member,), (column, memory, field))
            for column, field in zip(columns, Recalled, strict=True)
        )
        return value, timestamp

    def value_column(self, key: str) -> int:
        return self._slots[key].column if key in self._slots else self._target_memories[key].value_column

    def __contains__(self, key: str) -> bool:
        return key in self._slots or key in self._target_memories

    def write(self, key: str, node: Node) -> None:
        """A slot's next value."""
        self._next_values[key] = node

    def record(self, key: str, member: Node, value: Node) -> Instruction:
        """Writes a target memory's record now, for each member's key that is not NONE."""
        return self._graph.write(Op.REMEMBER, member, value, self.now(), to=list(self._target_memories).index(key))

    def remember(self, key: str, member: Node, value: Node, turn: int = 0) -> None:
        """Makes each decision write that record. It can write one for each `turn`."""
        self._remembered[key, turn] = self.record(key, member, value)

    @property
    def writes(self) -> Iterable[Instruction]:
        return self._remembered.values()

    def layout(self, results: list[Result]) -> StateLayout:
        """Appends the slots' next values to `results`."""
        slots = tuple(slot._replace(position=at) for at, slot in enumerate(self._slots.values(), len(results)))
        results += [Result(self._next_values[key], AGENT) for key in self._slots]
        reported = {int(self._graph[action].numbers[0]): column for action, column in self._reported.items()}
        columns = self._given, self._member_keys, self._reports, reported, self._resting
        is_timed = "last_time" in self._given
        return StateLayout(slots, tuple(self._target_memories.values()), *columns, is_timed, self.reads_time)
