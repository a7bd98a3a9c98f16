"""Typed values, and the names that stand for them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from impel.compiler.compiled import Kind
from impel.compiler.references import EnumValue
from impel.compiler.symbols.ordering import Deferred
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Syntax
from impel.syntax.yaml.nodes import Path


class Term(NamedTuple):
    """A lowered expression. `domain` follows what it mentions, whatever folding has made of its nodes."""

    kind: Kind
    nodes: tuple[Node, ...]
    choices: tuple[EnumValue, ...] = ()
    domain: int = AGENT

    @property
    def node(self) -> Node:
        return self.nodes[0]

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


class Body(NamedTuple):
    """A function's expression. Its depth and its size count those of the functions that it calls."""

    tree: Syntax
    depth: int
    size: int


class Argument(NamedTuple):
    """What a function's body knows of a parameter, besides its symbol."""

    # Whether it has a value for each member of a group.
    varies: bool = False
    # The keys of the timers that it is written with.
    timers: tuple[Callable[[], Node], ...] = ()
