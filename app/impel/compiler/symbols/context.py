"""What the parts of one compilation share."""

import math
from collections import abc
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple, TypeVar

from impel.compiler.compiled import CurveCall, Division, LookupCall, Role, Site
from impel.compiler.membership.shapes import Shape
from impel.compiler.references import EnumValue, Place, References, Row, names_of
from impel.compiler.state_table import StateTable
from impel.compiler.symbols.ordering import Deferred, Ordering
from impel.compiler.symbols.terms import Body, Symbol, Term
from impel.compiler.tag_bits import TagBits
from impel.errors import Problem
from impel.ir.graph import Graph, Node
from impel.ir.image_layout import MOST_AXES
from impel.ir.program import AGENT, FIRST_GROUP, Result
from impel.limits import Limits
from impel.schema.brain import BrainDefinition
from impel.schema.curves import Curve
from impel.schema.uses import uses_in
from impel.syntax.yaml.nodes import Document, Mapping, Path, Scalar, child
from impel.syntax.yaml.source import Span
from impel.wording import listed, quoted, suggest_or_list

_Result = TypeVar("_Result")
_NOUNS = {
    "inputs": "an input",
    "memory": "a memory",
    "targets": "a target group",
    "tables": "a table",
    "curves": "a curve",
    "functions": "a function",
    "lookups": "a lookup",
    "values": "a value",
}
_OUTPUT_NOUNS = {"fuzzy": "a fuzzy output", "networks": "a network's output"}
# The places whose names share one namespace. "*" stands for any name.
SHARED_HOLDERS = (*((section,) for section in _NOUNS), *((section, "*", "outputs") for section in _OUTPUT_NOUNS))


class Entry(NamedTuple):
    """The entry into a machine's state. Each part adds to the agent's state only once it is called."""

    timestamp: Callable[[], Node]
    draw: Callable[[], Node]
    # For each action whose earlier endings do not count here: its status, or NONE if it has not ended since.
    statuses: abc.Mapping[str, Callable[[], Node]]


class Context:
    def __init__(
        self, brain: BrainDefinition, document: Document, limits: Limits, overridden: Collection[Path]
    ) -> None:
        self.brain = brain
        self.document = document.with_uses(uses_in(brain))
        self.limits = limits
        self.problems: list[Problem] = []
        self.groups = {name: domain for domain, name in enumerate(brain.targets | brain.tables, FIRST_GROUP)}
        self.graph = Graph(len(self.groups))
        self.ordering = Ordering(self.problems)
        # For each group, what can be written for a reference to it.
        self.rows = {group: _rows_of(brain, group) for group in self.groups}
        # The rows of each name, of which several tables may have one.
        self.row_names: dict[str, list[Row]] = {}
        for row in (row for rows in self.rows.values() for row in rows[1:]):
            self.row_names.setdefault(row, []).append(row)
        self.tag_bits = TagBits(tag for variable in brain.variables for tag in variable.tags or ())
        # The further axes of groups that the aggregates in hand have taken.
        self.taken_axes: list[int] = []
        self.combinations: dict[tuple[int, ...], str] = {}
        self.action_positions = {name: position for position, name in enumerate(brain.actions)}
        self.layers = tuple(brain.layers) or ("",)
        # The brain's own, and those that the expression in hand can read.
        self.own_symbols: dict[str, Symbol] = {}
        self.symbols: MutableMapping[str, Symbol] = self.own_symbols
        self.functions: dict[str, Deferred[Body]] = {}
        # The choices that each gives, if any, and for each of its arguments the values that calls may pass.
        self.lookups: dict[str, tuple[EnumValue, ...]] = {}
        self.lookup_keys: dict[str, list[dict[str, None]]] = {}
        self.lookup_calls: dict[Hashable, LookupCall] = {}
        self.curves: dict[str, Curve | None] = {}
        self.sites: dict[Path, Site] = {}
        self.enum_codes: dict[str, int] = {}
        # Each value, as every enum that has it declares it.
        self.enum_values: dict[str, list[EnumValue]] = {}
        self.references = References()
        self.curve_calls: dict[Hashable, CurveCall] = {}
        self.gate_conditions: dict[str, tuple[tuple[str, Result], ...]] = {}
        self.divisions: dict[Hashable, Division] = {}
        self.shapes: dict[Path, dict[str, Shape | None]] = {}
        self.state = StateTable(self.graph, tuple(self.groups))
        # While a machine's conditions are lowered: the entry into its state.
        self.entry: Entry | None = None
        # What `time_in_state` and `time_since` gave, which is compared with slack.
        self.elapsed_times: set[Node] = set()
        # What stands for the time in a draw, where that should not change from tick to tick.
        self.draw_timestamp: Node | None = None
        # What to say of names that mean nothing just here.
        self.name_hints: dict[str, str] = {}
        self.override_columns: dict[Path, int] = {}
        self.deferred: list[Deferred[Any]] = []
        # Each copy of a named consideration or decider, with the mistakes that were found in it.
        self.lowered_uses: dict[Path, set[Problem]] = {}
        self._overridden = overridden
        self._enums: dict[Path, tuple[EnumValue, ...]] = {}
        self._claims: dict[str, Path] = {}
        self._declared: dict[Path, int] = {}

    def continued(self, brain: BrainDefinition) -> "Context":
        """A copy in which more can be lowered, provided that it names nothing new."""
        other = copy(self)
        other.brain, other.graph, other.problems = brain, self.graph.copy(), []
        other.gate_conditions = dict(self.gate_conditions)
        other.divisions, other.curve_calls = dict(self.divisions), dict(self.curve_calls)
        other.curves, other.sites, other.elapsed_times = dict(self.curves), dict(self.sites), set(self.elapsed_times)
        other.state, other.lookup_calls = self.state.copy(other.graph), dict(self.lookup_calls)
        other.combinations = dict(self.combinations)
        other.lowered_uses = dict(self.lowered_uses)
        return other

    @contextmanager
    def lowering_part(self, path: Path) -> Iterator[None]:
        """Round a consideration or a decider, which may be a use of a named one."""
        reported = len(self.problems)
        yield
        if self.document.written(path) in self.document.uses:
            self.lowered_uses[path] = set(self.problems[reported:])

    def report(self, path: Path, message: str) -> None:
        """A mistake in the value at `path`, unless it may only echo an invalid part that was cut from it."""
        if not self.document.is_damaged(path):
            self.problems.append(self.document.span(path).problem(message))

    def report_at_name(self, path: Path, message: str) -> None:
        self.problems.append(self.document.key_span(path).problem(message))

    def text_span(self, path: Path, start: int, end: int) -> Span:
        node = self.document.node(path)
        return node.part(start, end) if isinstance(node, Scalar) else node.span

    def claim(self, name: str, path: Path) -> bool:
        """Take a name in the namespace that variables, curves and groups share."""
        earlier = self._claims.setdefault(name, path)
        if earlier != path:
            where = self.document.key_span(earlier).seen_from(self.document.key_span(path))
            noun = _NOUNS.get(str(earlier[0])) or _OUTPUT_NOUNS[str(earlier[0])]
            self.report_at_name(path, f"{quoted(name)} is already {noun} ({where}). Rename one of them.")
        return earlier == path

    def may_be_lost(self, name: str) -> bool:
        """Whether `name` may be unknown only because its definition was cut out as invalid."""
        first, *rest = name.split(".")
        strays = self.document.stray_names
        if name in strays or (rest[0] if rest and first in self.groups else first) in strays:
            return True
        paths: list[Path] = [(section, first) for section in _NOUNS]
        paths += [("targets", first, *rest[:1]), ("memory", ".".join([first, *rest[:1]])), ("extends",), ("<<",)]
        paths += [("tables", first, "columns", *rest[:1])]
        paths += [("fuzzy", rule_set, "outputs", first) for rule_set in self.brain.fuzzy]
        if first in ("source", "target") and rest:
            paths += [("memory", f"{group}.{rest[-1]}") for group in self.groups]
        elif first == "event" and rest:
            paths += [("events", event, "fields", rest[0]) for event in self.brain.events]
        lists = [("networks", network, "outputs") for network in self.brain.networks]
        is_output_lost = any(map(self._has_lost_a_definition, _OUTPUT_NOUNS)) or any(
            map(self.document.is_damaged, lists)
        )
        return is_output_lost or any(map(self.document.is_lost, paths))

    def _has_lost_a_definition(self, section: str) -> bool:
        node = child(self.document.root, section)
        return node.is_damaged if isinstance(node, Mapping) else self.document.is_lost((section,))

    def may_lack_rows(self, group: str) -> bool:
        """Whether a row may be unknown only because it was cut out as invalid."""
        paths = [("tables", group), ("tables", group, "rows")] if group in self.brain.tables else []
        return any(map(self.document.is_damaged, paths))

    def may_be_lost_action(self, name: str) -> bool:
        return any(map(self.document.is_lost, [("actions", name), ("deciders", name), ("extends",)]))

    def defer(self, label: str, path: Path, lower: Callable[[], _Result | None]) -> Deferred[_Result]:
        definition = Deferred(label, self.document.key_span(path), lower)
        self.deferred.append(definition)
        self._declared.setdefault(path, len(self._declared))
        return definition

    def axis(self, group: str) -> int:
        return self.groups[group] - FIRST_GROUP

    def group_of(self, axis: int) -> str:
        return list(self.groups)[axis % len(self.groups)]

    def group_path(self, group: str) -> Path:
        return "targets" if group in self.brain.targets else "tables", group

    def group_name(self, domain: int, besides: int = AGENT) -> str:
        """For a message: its groups that another domain lacks."""
        axes = self.graph.axes
        return listed([self.group_of(axis) for axis in axes(domain) if axis not in axes(besides)])

    def find_group(self, name: str, place: Place, span: Span) -> bool:
        """Reports one that does not exist."""
        if name in self.groups:
            self.refer(place, self.group_path(name))
        elif not self.may_be_lost(name):
            hint = suggest_or_list(name, self.groups) or ' Declare it under "targets" or "tables".'
            if "," in name and self.groups.keys() >= {each.strip() for each in name.split(",")} and "for" in place.path:
                hint = f' For several, write a list: "[{name}]".'
            self.problems.append(span.problem(f"There is no target group {quoted(name)}.{hint}"))
        return name in self.groups

    def domain_of(self, *domains: int) -> int:
        """That of their combinations: the first, if it has all the groups of the others."""
        axes = {axis for domain in domains for axis in self.graph.axes(domain)}
        return domains[0] if len(axes) == len(self.graph.axes(domains[0])) else self.graph.domain_with(axes)

    def action_domain(self, action: str) -> int:
        groups = self.brain.actions[action].groups
        return self.graph.domain_in_order([self.axis(group) for group in groups if group in self.groups])

    def note_combinations(self, domain: int, path: Path) -> bool:
        """So that a request with too many is refused. Tells whether the engine can combine so many groups."""
        axes = self.graph.axes(domain)
        if len(axes) > 1 and path[0] != "functions":
            groups = tuple(sorted(axis % len(self.groups) for axis in axes))
            self.combinations.setdefault(groups, ".".join(map(str, path[:2])))
            self._check_tables(list(map(self.group_of, axes)), path)
        if len(axes) > MOST_AXES:
            self.report(path, f"This combines {len(axes)} groups, but the most is {MOST_AXES}.")
        return len(axes) <= MOST_AXES

    def _check_tables(self, groups: list[str], path: Path) -> None:
        """Tables alone have as many combinations in every request, so there is no need to wait for one."""
        count = math.prod(len(self.rows[group]) - 1 for group in groups)
        if self.brain.tables.keys() >= set(groups) and count > self.limits.combinations:
            limit = self.limits.exceeded("combinations", "combinations")
            self.report(path, f"The rows of {' × '.join(groups)} make {count:,} combinations, which is over {limit}")

    def enum_code(self, value: str) -> int:
        return self.enum_codes.setdefault(value, len(self.enum_codes))

    def declare_enum(self, owner: Path, names: Iterable[str]) -> tuple[EnumValue, ...]:
        self._enums[owner] = values = tuple(map(EnumValue, names))
        for index, value in enumerate(values):
            value.path = (*owner, "values", index)
            self.enum_code(str(value))
            self.enum_values.setdefault(value, []).append(value)
        return values

    def in_whole_enum(self, term: Term, is_bare: bool) -> Term:
        """With all the values of the enums that declare its own. A bare value belongs to every enum that has it."""
        owners = {each.path[:-2]: None for each in (self.enum_values[term.choices[0]] if is_bare else term.choices)}
        others = [value for owner in owners for value in self._enums[owner]]
        return term._replace(choices=tuple(dict.fromkeys([*term.choices, *others])))

    def refer(self, place: Place, target: Path) -> None:
        if not target:
            return
        if self.document.uses:
            place, target = place._replace(path=self.document.written(place.path)), self.document.written(target)
        earlier = self.references.targets.get(place, target)
        # In a function's body or a lookup's keys, one name can stand for something else at each call.
        if earlier != target and place.path[0] in ("functions", "lookups"):
            self.references.ties.add((earlier, target))
            self.references.at_other_calls[place, earlier] = None
        self.references.targets[place] = target

    def site(self, role: Role, name: str, path: Path, term: Term, owner: str = "") -> Term:
        """Record where a value was written. Returns what its readers see, which an override replaces."""
        graph = self.graph
        if path in self._overridden and not self.ordering.is_waiting:
            columns = [graph.add_column(term.domain) for _ in term.nodes]
            self.override_columns[path] = columns[0]
            term = term._replace(nodes=tuple(map(graph.load, columns)), present=None)
        results = tuple([graph.result(node, term.domain) for node in term.nodes])
        choices = names_of(term.choices) if term.choices else ()
        span = self.document.span(path)
        self.sites[path] = Site(role, name, path, span, term.kind, results, choices, owner, term.group)
        return term

    def sites_in_order(self) -> dict[Path, Site]:
        """As they were declared, rather than as they happened to be needed."""
        return dict(sorted(self.sites.items(), key=lambda item: self._declared.get(item[0], len(self._declared))))


def _rows_of(brain: BrainDefinition, group: str) -> tuple[Row, ...]:
    names = () if group in brain.targets else brain.tables[group].rows
    return Row.of(group), *(Row.of(group, name, position) for position, name in enumerate(names))
