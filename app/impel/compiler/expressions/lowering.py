"""What names and functions lower their parts through: it checks kinds, follows groups, and reports mistakes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from impel.compiler.expressions import missing
from impel.compiler.membership.operators import Logic
from impel.compiler.references import EnumValue, Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Argument, Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions import ast
from impel.syntax.expressions.ast import Name, Syntax
from impel.syntax.yaml.nodes import Path
from impel.wording import listed, quoted, suggest_or_list

_Lowered = TypeVar("_Lowered")

NOUNS = {
    Kind.NUMBER: "a number",
    Kind.TRUTH: "a truth",
    Kind.ENUM: "an enum",
    Kind.VECTOR: "a vector",
    Kind.TAGS: "a set of tags",
    Kind.REFERENCE: "a reference",
}


class Scope(NamedTuple):
    """What some parts mention between them, and where none of them is missing."""

    domain: int
    present: Node | None


class Lowering(ABC):
    def __init__(self, context: Context, text: str, path: Path, logic: Logic | None = None) -> None:
        self.context = context
        self.graph = context.graph
        self.text = text
        self.path = path
        self.logic = logic or Logic()
        # Of the parts of the syntax in hand, those that vary over a group or may be missing.
        self._parts: list[Scope] = []
        self.draw_domain = AGENT
        self.draw_count = 0
        # Inside a comparison that is written with timers: their keys, from which `random()` draws.
        self.timers: list[Callable[[], Node]] = []
        self.has_invalid_part = False
        self._scope_domains: dict[int, int] = {}
        # The names that hide the brain's own: a function's parameters, and the members that aggregates name.
        self.arguments: dict[str, Argument] = {}
        # In a function's body, the call that is being lowered.
        self.caller: tuple[Lowering, ast.Call] | None = None

    @property
    def place(self) -> Path:
        """Where the outermost expression is written."""
        return self.caller[0].place if self.caller else self.path

    def offsets_of(self, tree: Syntax) -> tuple[int, ...]:
        """What tells a part from all others of that expression: where each call round it starts, and where it does."""
        return (*(self.caller[0].offsets_of(self.caller[1]) if self.caller else ()), tree.start)

    @abstractmethod
    def for_text(self, text: str, path: Path) -> "Lowering":
        """One for a function's body, which joins truths as this does."""

    @abstractmethod
    def lower_syntax(self, tree: Syntax, choices: tuple[EnumValue, ...]) -> Term | None:
        """Its term need not tell what its parts mention, nor where they are missing."""

    def lower(self, tree: Syntax, choices: tuple[EnumValue, ...] = ()) -> Term | None:
        """`choices` are the values of the enum, or the rows, that are expected here, which may be written bare."""
        outer, self._parts = self._parts, []
        term = self.lower_syntax(tree, choices)
        parts, self._parts = self._parts, outer
        if term is None:
            self.has_invalid_part = True
            return None
        if parts:
            domain, present = self._joined([Scope(term.domain, term.present), *parts])
            term = Term(term.kind, term.nodes, term.choices, domain, present)
        if term.domain != AGENT or term.present is not None:
            outer.append(Scope(term.domain, term.present))
        return term

    def _joined(self, parts: list[Scope]) -> Scope:
        domain = self.context.domain_of(*(part.domain for part in parts))
        return Scope(domain, missing.all_present(self.graph, (part.present for part in parts)))

    def allow_missing(self) -> None:
        """The syntax in hand is not missing just because a part that has been lowered is."""
        self._parts = [Scope(part.domain, None) for part in self._parts]

    def report(self, at: Syntax, message: str) -> None:
        self.has_invalid_part = True
        if self.caller:
            # The body has been checked by itself, so the fault lies with what it was given.
            outer, call = self.caller
            outer.report(call, f"In {call.function.text}(): {message}")
        else:
            self.context.problems.append(self.context.text_span(self.path, at.start, at.end).problem(message))

    def refer(self, at: Syntax, target: Path) -> None:
        self.context.refer(Place(self.path, at.start, at.end), target)

    def written(self, tree: Syntax) -> str:
        return quoted(self.text[tree.start : tree.end])

    def whole(
        self, tree: Syntax, wanted: Kind | None, choices: tuple[EnumValue, ...] = (), domain: int = AGENT
    ) -> Term | None:
        term, scope = self.scope(tree, lambda: self.checked(tree, wanted, choices), domain)
        return (
            None if term is None or scope is None else missing.settled(self.context, term)._replace(domain=scope.domain)
        )

    def scope(self, tree: Syntax, lower: Callable[[], _Lowered], domain: int = AGENT) -> tuple[_Lowered, Scope | None]:
        """Lower parts by themselves, and tell which groups they mention. `random()` draws for each combination."""
        outer = self._parts, self.draw_domain
        reported, draws = len(self.context.problems), self.draw_count
        self._parts, self.draw_domain = [], self._scope_domains.get(id(tree), domain)
        lowered = lower()
        scope = self._joined([Scope(domain, None), *self._parts]) if self._parts else Scope(domain, None)
        if self.draw_count > draws and self.draw_domain != scope.domain:
            del self.context.problems[reported:]
            self._scope_domains[id(tree)] = self.draw_domain = scope.domain
            self._parts, self.draw_count = [], draws
            lowered = lower()
            scope = self._joined([Scope(domain, None), *self._parts])
        self._parts, self.draw_domain = outer
        is_possible = scope.domain == AGENT or self.context.note_combinations(scope.domain, self.place)
        return lowered, scope if is_possible else None

    def checked(self, tree: Syntax, wanted: Kind | None, choices: tuple[EnumValue, ...] = ()) -> Term | None:
        """Where a truth is wanted it is tested, and a missing one is false."""
        term = self.require(self.lower(tree, choices), tree, wanted, choices)
        if term and wanted is Kind.TRUTH and term.present is not None:
            self._parts[-1] = Scope(term.domain, None)
            return missing.tested(self.graph, term)
        return term

    def require(
        self, term: Term | None, tree: Syntax, wanted: Kind | None, choices: tuple[EnumValue, ...] = ()
    ) -> Term | None:
        if term is None or wanted is None or (term.kind, wanted) == (Kind.TRUTH, Kind.NUMBER):
            return term
        if term.kind is wanted is Kind.REFERENCE:
            return term if self.have_one_group(Term(wanted, (), choices), term, tree) else None
        if term.kind is wanted:
            if choices:
                self.context.references.tie(term.choices, choices)
            if not (strangers := [value for value in term.choices if choices and value not in choices]):
                return term
            noun = "one of these tags" if wanted is Kind.TAGS else "a value of this enum"
            message = f"{quoted(strangers[0])} is not {noun}."
            self.report(tree, message + suggest_or_list(strangers[0], choices))
            return None
        text, hint = self.text[tree.start : tree.end], ""
        if is_enum_value(self.context, tree):
            hint = f' Test a variable for it, with "is {text}".'
        elif wanted is Kind.ENUM:
            hint = suggest_or_list(text, choices)
        elif term.kind in (Kind.ENUM, Kind.TAGS):
            hint = f" Test it, as in {quoted(f'{text} is {term.choices[0]}')}."
        elif term.kind is Kind.REFERENCE:
            hint = self._reference_hint(text, term.group, wanted)
        elif term.kind is Kind.VECTOR:
            hint = " Use length(), distance() or dot() to get a number."
        elif wanted is Kind.TRUTH:
            is_literal = isinstance(tree, ast.Number)
            hint = (
                " Write true, false or a comparison." if is_literal else f" Compare it, as in {quoted(f'{text} > 0')}."
            )
        self.report(tree, f"{quoted(text)} is {NOUNS[term.kind]}, but {NOUNS[wanted]} is needed here.{hint}")
        return None

    def _reference_hint(self, text: str, group: str, wanted: Kind) -> str:
        if wanted is Kind.TRUTH and text != group:
            return f" To tell whether there is one, write {quoted(f'exists({text})')}."
        variables = (name.partition(".")[2] for name in self.context.own_symbols if name.startswith(f"{group}."))
        # Only a world's members have an id to read, and there it is what stands for one.
        variable = "id" if f"{group}.id" in self.context.own_symbols else next(variables, None)
        examples = [quoted(f"{text}.{variable}")] if variable else []
        examples += [f'"count({group})"'] if text == group else []
        return f" Write {listed(examples, 'or')}." if examples else ""

    def have_one_group(self, first: Term, second: Term, at: Syntax) -> bool:
        """Reports references that do not. `at` is the second."""
        if first.group and second.group and first.group != second.group:
            self.report(at, f"{self.written(at)} is one of {second.group}, but one of {first.group} is needed here.")
            return False
        return True

    def node(self, tree: Syntax, wanted: Kind = Kind.NUMBER) -> Node:
        """A number's or truth's node. An invalid one counts as 0, so that checking goes on."""
        term = self.checked(tree, wanted)
        return self.graph.constant(0.0) if term is None else term.node

    def number_or_vector(self, tree: Syntax) -> Term | None:
        term = self.lower(tree)
        return term if term and term.kind is Kind.VECTOR else self.require(term, tree, Kind.NUMBER)


def is_enum_value(context: Context, tree: Syntax) -> bool:
    """Whether this is a name that can only be the value of an enum."""
    if not isinstance(tree, Name) or tree.text not in context.enum_codes:
        return False
    is_taken = tree.text in context.symbols or tree.text in context.groups or tree.text in context.curves
    return not is_taken and not context.may_be_lost(tree.text)
