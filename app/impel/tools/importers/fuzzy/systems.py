"""A fuzzy system as a file describes it: in our terms, but still under the file's own names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from impel.tools.importers.reading import FaultError, Remark, Token, choices
from impel.wording import loosely, quoted

# An expression's text, with each variable, term and test standing in place of its name.
Formula: TypeAlias = "list[str | Variable | Term | Test]"
# The part of a function term's formula that stands for its own variable.
X = "x"


@dataclass(eq=False)
class Term:
    """`shape` is a key of a set. For "expression" and "function", `value` is a Formula.

    So it is for "unbounded": a function with degrees below 0 or above 1, which only a value can hold.

    `is_derived` marks what the file does not name itself.
    """

    name: str
    line: int
    shape: str
    value: Any
    height: float = 1.0
    is_derived: bool = False

    @property
    def is_unbounded(self) -> bool:
        return self.shape == "unbounded"

    @property
    def key(self) -> Hashable:
        """The same for two values that are written alike."""
        return tuple(self.value) if isinstance(self.value, list) else self.value


@dataclass(eq=False)
class Variable:
    name: str
    line: int
    description: str = ""
    range: tuple[float, float] | None = None
    terms: list[Term] = field(default_factory=list)
    is_clamped: bool = False
    default: float | None = None
    is_derived: bool = False


@dataclass(eq=False)
class Value(Variable):
    formula: Formula = field(default_factory=list)


@dataclass(eq=False)
class Output(Variable):
    """An `aggregation` of None is any. With a `defuzzify` of "enum", its terms are only names."""

    defuzzify: str = "centroid"
    resolution: int | None = None
    sampling: str | None = None
    aggregation: str | None = None
    keeps_last: bool = False
    merges_equal: bool = False

    def merge_equal_terms(self) -> None:
        """Asks for it only where it can change the result."""
        may_meet = any(term.shape == "expression" for term in self.terms) and len(self.terms) > 1
        is_repeated = len({term.key for term in self.terms}) < len(self.terms)
        self.merges_equal = self.aggregation != "sum" and (may_meet or is_repeated)


class Test(NamedTuple):
    """Without a term it is "any"."""

    variable: Variable
    hedges: tuple[str, ...]
    term: Term | None


class Joined(NamedTuple):
    """By "and" or "or", or one part under "not". With no parts, "and" always holds and "or" never does."""

    operator: str
    parts: "tuple[Condition, ...]"


Condition: TypeAlias = Test | Joined


class Conclusion(NamedTuple):
    output: Output
    hedges: tuple[str, ...]
    term: Term


class Rule(NamedTuple):
    line: int
    condition: Condition
    conclusions: tuple[Conclusion, ...]
    weight: float = 1.0


@dataclass(eq=False)
class Block:
    name: str
    line: int
    description: str = ""
    and_: str | None = None
    or_: str | None = None
    implication: str | None = None
    rules: list[Rule] = field(default_factory=list)


@dataclass(eq=False)
class System:
    name: str = ""
    description: str = ""
    inputs: list[Variable] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    @property
    def variables(self) -> list[Variable]:
        return [*self.inputs, *self.outputs]

    @property
    def rules(self) -> list[Rule]:
        return [rule for block in self.blocks for rule in block.rules]

    def concluding(self, output: Output) -> list[tuple[Rule, Term]]:
        return [(rule, each.term) for rule in self.rules for each in rule.conclusions if each.output is output]


_Named = TypeVar("_Named", bound=Variable | Term)


def lookup(name: str, among: Sequence[_Named]) -> _Named | None:
    """The last that is spelt so, or else the only one that differs just in case and punctuation."""
    near = [each for each in among if each.name == name][-1:] or [
        each for each in among if loosely(each.name) == loosely(name)
    ]
    return near[0] if len(near) == 1 and (near[0].name == name or loosely(name)) else None


def find(token: Token, among: Sequence[_Named], noun: str) -> _Named:
    if (found := lookup(token.text, among)) is None:
        hint = choices(token.text, [each.name for each in among])
        raise FaultError(token.line, f"There is no {noun} {quoted(token.text)}.{hint}")
    return found


def tests_in(condition: Condition) -> list[Test]:
    return [condition] if isinstance(condition, Test) else [test for part in condition.parts for test in tests_in(part)]


def replacing(condition: Condition, change: Callable[[Test], Condition]) -> Condition:
    if isinstance(condition, Test):
        return change(condition)
    return condition._replace(parts=tuple(replacing(part, change) for part in condition.parts))


def repeated(pairs: Iterable[tuple[Rule, Hashable]]) -> Rule | None:
    """The first rule that concludes what an earlier one does."""
    seen: set[Hashable] = set()
    for rule, concluded in pairs:
        if concluded in seen:
            return rule
        seen.add(concluded)
    return None


def uses(condition: Condition, operator: str) -> bool:
    if isinstance(condition, Test):
        return False
    is_own = condition.operator == operator and len(condition.parts) > 1
    return is_own or any(uses(part, operator) for part in condition.parts)
