"""Syntax trees. `start` and `end` are offsets in the parsed text.

Runs of one precedence are flat, so a condition of 500 terms is one level deep.
"""

from collections.abc import Iterator
from dataclasses import dataclass

HEDGES = ("not", "very", "somewhat", "extremely", "seldom")
KEYWORDS = frozenset({"if", "then", "else", "and", "or", "is", "with", "where", "any", "true", "false", *HEDGES})


@dataclass(frozen=True, slots=True)
class Syntax:
    start: int
    end: int

    def children(self) -> tuple["Syntax", ...]:
        return ()


@dataclass(frozen=True, slots=True)
class Number(Syntax):
    value: float


@dataclass(frozen=True, slots=True)
class Boolean(Syntax):
    value: bool


@dataclass(frozen=True, slots=True)
class Name(Syntax):
    """A name with its dots, such as `ally.health`."""

    text: str


@dataclass(frozen=True, slots=True)
class Unary(Syntax):
    operator: str
    operand: Syntax

    def children(self) -> tuple[Syntax, ...]:
        return (self.operand,)


@dataclass(frozen=True, slots=True)
class Chain(Syntax):
    """Operands joined by operators of one precedence, left to right."""

    operands: tuple[Syntax, ...]
    operators: tuple[str, ...]

    def children(self) -> tuple[Syntax, ...]:
        return self.operands


@dataclass(frozen=True, slots=True)
class Is(Syntax):
    subject: Syntax
    hedges: tuple[str, ...]
    term: Name

    def children(self) -> tuple[Syntax, ...]:
        return (self.subject,)


@dataclass(frozen=True, slots=True)
class Conditional(Syntax):
    then: Syntax
    condition: Syntax
    otherwise: Syntax

    def children(self) -> tuple[Syntax, ...]:
        return (self.then, self.condition, self.otherwise)


@dataclass(frozen=True, slots=True)
class Call(Syntax):
    function: Name
    arguments: tuple[Syntax, ...]
    where: Syntax | None
    # Of an aggregate, as in "for group" and "for member in group".
    group: Name | None = None
    member: Name | None = None

    def children(self) -> tuple[Syntax, ...]:
        return self.arguments if self.where is None else (*self.arguments, self.where)


@dataclass(frozen=True, slots=True)
class Part(Syntax):
    """The dotted names after a bracket, as in `best(...).position.x`."""

    owner: Syntax
    names: Name

    def children(self) -> tuple[Syntax, ...]:
        return (self.owner,)


@dataclass(frozen=True, slots=True)
class Conclusion:
    output: Name
    hedges: tuple[str, ...]
    term: Name


@dataclass(frozen=True, slots=True)
class Rule:
    condition: Syntax
    conclusions: tuple[Conclusion, ...]
    weight: Number | None


def walk(root: Syntax) -> Iterator[tuple[Syntax, int]]:
    """Every node with its depth, parents first and left to right, without recursion."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        yield node, depth
        pending += [(below, depth + 1) for below in reversed(node.children())]
