"""What names and functions lower their parts through: it checks kinds, follows groups, and reports mistakes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from impel.compiler.compiled import Kind
from impel.compiler.membership.operators import Logic
from impel.compiler.references import EnumValue, Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Argument, Term
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions import ast
from impel.syntax.expressions.ast import Name, Syntax
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list

_Lowered = TypeVar("_Lowered")

NOUNS = {Kind.NUMBER: "a number", Kind.TRUTH: "a truth", Kind.ENUM: "an enum", Kind.VECTOR: "a vector"}


class Lowering(ABC):
    def __init__(self, context: Context, text: str, path: Path, logic: Logic | None = None) -> None:
        self.context = context
        self.graph = context.graph
        self.text = text
        self.path = path
        self.logic = logic or Logic()
        # The groups that the innermost scope mentions, each with its first mention.
        self.mentions: dict[int, Syntax] = {}
        self.draw_domain = AGENT
        self.draw_count = 0
        # Inside a comparison that is written with timers: their keys, from which `random()` draws.
        self.timers: list[Callable[[], Node]] = []
        self.has_invalid_part = False
        self._scope_domains: dict[int, int] = {}
        self._scope_depth = 0
        # In a function's body: its arguments by parameter, and the call that is being lowered.
        self.arguments: dict[str, Argument] = {}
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
        """One for another expression."""

    @abstractmethod
    def lower(self, tree: Syntax, choices: tuple[EnumValue, ...] = ()) -> Term | None:
        """`choices` are the values of the enum that is expected here, which may be written bare."""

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
        term, mentioned = self.scope(tree, lambda: self.checked(tree, wanted, choices), domain)
        return None if term is None or mentioned is None else term._replace(domain=mentioned)

    def scope(self, tree: Syntax, lower: Callable[[], _Lowered], domain: int = AGENT) -> tuple[_Lowered, int | None]:
        """Lower a part that may mention one group, and tell which. `random()` in it draws for each member."""
        outer = self.mentions, self.draw_domain
        reported, draws = len(self.context.problems), self.draw_count
        self.mentions, self.draw_domain = {}, self._scope_domains.get(id(tree), domain)
        self._scope_depth += 1
        lowered = lower()
        groups = list(self.mentions)
        if self.draw_count > draws and self.draw_domain == AGENT and groups:
            del self.context.problems[reported:]
            self._scope_domains[id(tree)] = self.draw_domain = groups[0]
            self.draw_count = draws
            lowered = lower()
        self._scope_depth -= 1
        if len(groups) > 1:
            first, second = map(self.context.group_name, groups[:2])
            message = f"This mentions both {first} and {second}, but an expression can follow one group only."
            self.report(self.mentions[groups[1]], f"{message} Wrap one in lowest(), any(), count() or the like.")
        self.mentions, self.draw_domain = outer
        return lowered, None if len(groups) > 1 else max(groups, default=domain)

    def mention(self, term: Term | None, at: Syntax) -> Term | None:
        parameter = at.text.partition(".")[0] if isinstance(at, Name) else ""
        if term and self._scope_depth and self.arguments.get(parameter, Argument()).varies:
            cause = f"{parameter} is given a value for each member, so it cannot stand where members are gone over."
            self.report(at, f"{cause} Go over them outside the function.")
            return None
        if term is None:
            self.has_invalid_part = True
        elif term.domain != AGENT:
            self.mentions.setdefault(term.domain, at)
        return term

    def checked(self, tree: Syntax, wanted: Kind | None, choices: tuple[EnumValue, ...] = ()) -> Term | None:
        return self.require(self.lower(tree, choices), tree, wanted, choices)

    def require(
        self, term: Term | None, tree: Syntax, wanted: Kind | None, choices: tuple[EnumValue, ...] = ()
    ) -> Term | None:
        if term is None or wanted is None or (term.kind, wanted) == (Kind.TRUTH, Kind.NUMBER):
            return term
        if term.kind is wanted:
            if choices:
                self.context.references.tie(term.choices, choices)
            if not (strangers := [value for value in term.choices if choices and value not in choices]):
                return term
            message = f"{quoted(strangers[0])} is not a value of this enum."
            self.report(tree, message + suggest_or_list(strangers[0], choices))
            return None
        text, hint = self.text[tree.start : tree.end], ""
        if is_enum_value(self.context, tree):
            hint = f' Test a variable for it, with "is {text}".'
        elif wanted is Kind.ENUM:
            hint = suggest_or_list(text, choices)
        elif term.kind is Kind.ENUM:
            hint = f" Test it, as in {quoted(f'{text} is {term.choices[0]}')}."
        elif term.kind is Kind.VECTOR:
            hint = " Use length(), distance() or dot() to get a number."
        elif wanted is Kind.TRUTH:
            is_literal = isinstance(tree, ast.Number)
            hint = (
                " Write true, false or a comparison." if is_literal else f" Compare it, as in {quoted(f'{text} > 0')}."
            )
        self.report(tree, f"{quoted(text)} is {NOUNS[term.kind]}, but {NOUNS[wanted]} is needed here.{hint}")
        return None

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
