"""The names that some of a world's expressions can use. They go through the compiler of brains."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from impel.compiler.expressions import tags, vectors
from impel.compiler.expressions.curves import declare_curves
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.references import EnumValue, Tag
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, Term
from impel.compiler.tag_bits import TagBits
from impel.compiler.variables import Kind
from impel.errors import Problem
from impel.ir.assembler import assemble
from impel.ir.domains import used_domains
from impel.ir.graph import Node
from impel.ir.program import AGENT, FIRST_GROUP, Op, Result
from impel.limits import Limits
from impel.schema.brain import BrainDefinition
from impel.schema.world import WorldDefinition
from impel.syntax.yaml.nodes import Document, Path
from impel.tools.simulation.world import Emission, Formula, Holder, Source, Variable
from impel.wording import quoted, suggest_or_list

_GIVEN = {
    "seed": Source(Holder.WORLD, ":seed"),
    "time": Source(Holder.WORLD, "time"),
    "agent_key": Source(Holder.OWN, "id"),
}


@dataclass
class Shared:
    """What all the scopes of one world have in common."""

    definition: WorldDefinition
    document: Document
    limits: Limits
    enum_names: tuple[str, ...]
    tag_bits: TagBits
    problems: list[Problem] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    emissions: list[tuple[Path, Emission]] = field(default_factory=list)
    # The kinds that something spawns.
    offspring: set[str] = field(default_factory=set)

    def is_kind(self, name: str, path: Path) -> bool:
        if name not in (kinds := self.definition.kinds):
            self.report(path, f"There is no kind {quoted(name)}.{suggest_or_list(name, kinds)}")
        return name in kinds

    def report(self, path: Path, message: str) -> None:
        self.problems.append(self.document.span(path).problem(message))

    def report_at_name(self, path: Path, message: str) -> None:
        self.problems.append(self.document.key_span(path).problem(message))

    def warn_at_name(self, path: Path, message: str) -> None:
        self.problems.append(self.document.key_span(path).warning(message))


class Scope:
    def __init__(self, shared: Shared, groups: Iterable[str] = ()) -> None:
        self.shared = shared
        stand_in = BrainDefinition.model_construct(
            impel=1, targets={name: {} for name in groups}, curves=shared.definition.curves
        )
        self.context = context = Context(stand_in, shared.document, shared.limits, ())
        self.graph = context.graph
        context.problems = context.ordering.problems = shared.problems
        context.tag_bits = shared.tag_bits
        for name in shared.enum_names:
            context.enum_code(name)
        declare_curves(context)
        # What effects can set, by the name that they write.
        self.writable: dict[str, tuple[Source, Variable]] = {}
        self._sources = {
            domain - FIRST_GROUP: Source(Holder.COUNTS, "", name) for name, domain in context.groups.items()
        }
        self._resolved = 0
        self._declare("tick", Term(Kind.NUMBER, (self.graph.constant(shared.definition.tick),)))

    def add(
        self,
        holder: Holder,
        variables: Mapping[str, Variable],
        prefix: str = "",
        *,
        is_writable: bool = False,
        group: str = "",
    ) -> None:
        """Names that are read from columns. For members, `prefix` is their group."""
        group = prefix if holder is Holder.MEMBERS else group
        domain = self.context.groups[group] if holder is Holder.MEMBERS else AGENT
        for key, variable in variables.items():
            name, nodes = ".".join(filter(None, [prefix, key])), []
            for part in variable.keys(key):
                self._sources[column := self.graph.add_column(domain)] = Source(holder, part, group)
                nodes.append(self.graph.load(column))
            words = tags.words_of(self.context, variable.choices, nodes) if variable.kind is Kind.TAGS else nodes
            self._declare(name, Term(variable.kind, tuple(words), self.choices(variable), domain))
            if is_writable:
                self.writable[name] = Source(holder, key), variable

    def choices(self, variable: Variable) -> tuple[EnumValue, ...]:
        if variable.kind is Kind.TAGS:
            return Tag.declared(("quantities",), variable.choices)
        return self.context.declare_enum(("quantities",), variable.choices)

    def _declare(self, name: str, term: Term) -> None:
        self.context.symbols[name] = Symbol(name, ("quantities", name), self.context.defer(name, (), lambda: term))

    def define_tags(self, name: str, variable: Variable, held: Sequence[str]) -> None:
        words = tuple(map(self.graph.constant, self.shared.tag_bits.words(held)))
        self._declare(name, Term(Kind.TAGS, words, self.choices(variable)))

    def define(self, name: str, text: str, path: Path, variable: Variable | None = None) -> None:
        """A named expression. They may refer to each other in any order."""
        lower = partial(self._lower, text, path, variable)
        self.context.symbols[name] = Symbol(name, ("values", name), self.context.defer(name, path, lower))

    @contextmanager
    def renamed(self, names: Mapping[str, str]) -> Iterator[None]:
        """For a while, only these names mean anything: each what its counterpart here does."""
        self.resolve()
        context = self.context
        kept = context.symbols, context.curves
        context.symbols, context.curves = {name: kept[0][ours] for name, ours in names.items()}, {}
        yield
        context.symbols, context.curves = kept

    @contextmanager
    def drawing_once(self) -> Iterator[None]:
        """For a while, `random()` keeps its result for the whole of an action or a touch."""
        self.resolve()
        self._sources[column := self.graph.add_column(AGENT)] = Source(Holder.SINCE, "")
        other = self.term_of("other.id") if "other.id" in self.context.symbols else None
        self.context.draw_timestamp = self.graph.fold(
            Op.HASH, [self.graph.load(column), *(other.nodes if other else ())]
        )
        yield
        self.context.draw_timestamp = None

    def term_of(self, name: str) -> Term | None:
        self.resolve()
        return self.context.symbols[name].value.result

    def resolve(self) -> None:
        for definition in self.context.deferred[self._resolved :]:
            self.context.ordering.resolve(definition)
        self._resolved = len(self.context.deferred)

    def _lower(self, text: str, path: Path, variable: Variable | None, domain: int = AGENT) -> Term | None:
        kind, choices = (variable.kind, self.choices(variable)) if variable else (None, ())
        term = lower_text(self.context, text, path, kind, choices=choices, domain=domain)
        # A quantity that starts as one value can be tested for any other.
        return term._replace(choices=choices) if term and choices else term

    def nodes(
        self, text: str | None, path: Path, variable: Variable, default: float = 0.0, domain: int = AGENT
    ) -> tuple[Node, ...]:
        """Of an expression, or of the default where it is left out or wrong."""
        self.resolve()
        term = None if text is None else self._lower(text, path, variable, domain)
        return self.fitted(term, path, variable, default, domain)

    def fitted(
        self, term: Term | None, path: Path, variable: Variable, default: float = 0.0, domain: int = AGENT
    ) -> tuple[Node, ...]:
        if term and self.context.domain_of(domain, term.domain) != domain:
            group = quoted(self.context.group_name(term.domain, besides=domain))
            message = f"This has a value for each member of {group}. Wrap it in lowest(), count(), mean() or the like."
            self.shared.report(path, message)
        elif term and term.kind is Kind.REFERENCE:
            self.shared.report(path, 'This is a reference, which a world cannot keep. Add ".id" to it.')
        elif term and term.kind is Kind.TAGS:
            return tuple(tags.has(self.context, term.nodes, tag) for tag in variable.choices)
        elif term:
            return (self.graph.at_least(term.node, 0.5),) if variable.kind is Kind.TRUTH else term.nodes
        return vectors.constant(self.graph, *[default] * len(variable.keys("")))

    def formula(self, nodes: Sequence[Node], domains: Sequence[int] | None = None) -> Formula:
        graph, context = self.graph, self.context
        results = [graph.result(*pair) for pair in zip(nodes, domains or [AGENT] * len(nodes), strict=True)]
        layout = context.state.layout(next_values := list[Result]())
        sources = self._sources | {column: _GIVEN[name] for name, column in layout.given.items() if name in _GIVEN}
        for domain, column in layout.member_keys.items():
            sources[column] = Source(Holder.MEMBERS, "id", context.group_name(domain))
        reached = [graph[node] for node in graph.reached(result.instruction for result in results)]
        columns = {int(each.numbers[0]) for each in reached if each.op is Op.LOAD}
        program = graph.program({})
        used = {*used_domains(program, reached), *(result.domain for result in results)}
        groups = {name: each for name, each in context.groups.items() if each in used or each - FIRST_GROUP in columns}
        products = {tuple(sorted(program.groups_of(domain))) for domain in used}
        combinations = {each: place for each, place in context.combinations.items() if each in products}
        columns |= {domain - FIRST_GROUP for domain in groups.values()}
        slots = {f":{slot.key}": slot for slot in layout.slots if slot.column in columns}
        sources |= {slot.column: Source(Holder.KEPT, key) for key, slot in slots.items()}
        routine = assemble(program, [*results, *(next_values[slot.position] for slot in slots.values())])
        formula = Formula(
            routine, {each: sources[each] for each in sorted(columns)}, groups, tuple(slots), combinations
        )
        self.shared.formulas.append(formula)
        return formula
