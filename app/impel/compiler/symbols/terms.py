"""Typed values, and the names that stand for them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from impel.compiler.references import EnumValue, group_of
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Syntax
from impel.syntax.yaml.nodes import Path


class Term(NamedTuple):
    """A lowered expression. `domain` follows what it mentions, whatever folding has made of its nodes.

    Where `present` does not hold, it is missing, and its nodes mean nothing until it is settled. A reference is never
    missing, since it is none there.
    """

    kind: Kind
    nodes: tuple[Node, ...]
    choices: tuple[EnumValue, ...] = ()
    domain: int = AGENT
    present: Node | None = None

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def group(self) -> str:
        """That a reference is to."""
        return group_of(self.choices) if self.kind is Kind.REFERENCE else ""

    @property
    def arithmetic_kind(self) -> Kind:
        """What arithmetic on it gives, since a truth counts as a number."""
        return Kind.VECTOR if self.kind is Kind.VECTOR else Kind.NUMBER


def number(node: Node, domain: int = AGENT) -> Term:
    return Term(Kind.NUMBER, (node,), (), domain)


def truth(node: Node, domain: int = AGENT) -> Term:
    return Term(Kind.TRUTH, (node,), (), domain)


@dataclass(slots=True)
class Symbol:
    """An input, a member's variable, a value, or the output of a rule set or a network."""

    name: str
    path: Path
    value: Deferred[Term]
    range: tuple[float, float] | None = None
    # What `name is ...` reads: memberships, or an output's activations.
    sets: dict[str, Deferred[Term]] = field(default_factory=dict)
    # An output's domain follows all of its rules, not only those of the set that is read.
    domain_of_sets: Callable[[], int] | None = None
    # Where each of its sets, or each value of its enum, is declared.
    term_paths: dict[str, Path] = field(default_factory=dict)
    # What is done in turn to its value and its sets, such as reading them through a reference.
    steps: tuple[Callable[[Term], Term], ...] = ()

    def then(self, step: Callable[[Term], Term]) -> "Symbol":
        return replace(self, steps=(*self.steps, step))

    def seen(self, term: Term | None) -> Term | None:
        """Its value or one of its sets, after the steps."""
        for step in self.steps:
            term = term and step(term)
        return term


class Timer(NamedTuple):
    """`time_in_state`, the time since an action, or a parameter, which may be given either."""

    kind: Literal["state", "action", "parameter"]
    name: str = ""


class Body(NamedTuple):
    """A function's expression. Its depth and its size count those of the functions that it calls."""

    tree: Syntax
    depth: int
    size: int
    # The timers that it is written with, and for each parameter those that it is compared with.
    timers: tuple[Timer, ...]
    compared: dict[str, tuple[Timer, ...]]


class Argument(NamedTuple):
    """What an expression knows of a parameter or of an aggregate's own member, besides its symbol."""

    is_parameter: bool = True
    # The keys of the timers that it is written with.
    timers: tuple[Callable[[], Node], ...] = ()
