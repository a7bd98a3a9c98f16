"""What a learner is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.syntax.yaml.nodes import Path
from impel.tools.learning.rounding import range_around

# Positions among the examples, ascending.
Rows: TypeAlias = NDArray[np.intp]

_FEW_ROWS = 32


@dataclass(frozen=True, eq=False)
class Column:
    """A variable's value in each row. An enum's are positions among its `choices`, and tags are a mask over those."""

    name: str
    kind: Kind
    values: Array
    choices: tuple[str, ...] = ()
    # What stands in where the data has a gap.
    default: Any = None
    # For one that the brain works out: how, and from which of the game's variables.
    expression: str = ""
    sources: tuple[Path, ...] = ()

    @cached_property
    def range(self) -> list[float]:
        return range_around(self.values.min(), self.values.max())

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.values, axis=0))


class Group(NamedTuple):
    """Its columns hold all rows' members end to end."""

    counts: Array
    columns: list[Column]


class Sent(NamedTuple):
    """All that the game sent, in every row."""

    size: int
    inputs: list[Column]
    groups: Mapping[str, Group]


class Aim(NamedTuple):
    """One way to pick a member, and the rows in which it picks the recorded target."""

    group: str
    gate: str
    sources: tuple[Path, ...]
    hits: Array


@dataclass(frozen=True)
class Examples:
    sent: Sent
    # Numbers, truths and enums, with one value for the agent.
    features: list[Column]
    # An enum of actions, or a number.
    answer: Column
    # The names that the brain has already, in the namespace of its variables.
    taken: frozenset[str]
    # Whether each row is much like the one before, as the samples of a game are.
    is_in_time: bool = False
    # The choice that stands for no action.
    idle: str | None = None
    aims: list[Aim] = field(default_factory=list)
    has_target: Array | None = None

    def __len__(self) -> int:
        return self.sent.size

    @property
    def rows(self) -> Rows:
        return np.arange(len(self))

    @property
    def has_actions(self) -> bool:
        return self.answer.kind is Kind.ENUM

    @cached_property
    def are_cases(self) -> bool:
        """Whether each row is meant: there are few, or each combination of inputs is there once."""
        if len(self) <= _FEW_ROWS:
            return True
        if prod(each.distinct for each in self.features) != len(self) or any(map(_is_continuous, self.features)):
            return False
        return len(np.unique(np.column_stack([each.values for each in self.features]), axis=0)) == len(self)

    def usual_answer(self, rows: Rows) -> float:
        """The commonest action's position, or the mean."""
        answers = self.answer.values[rows]
        return float(np.bincount(answers).argmax() if self.has_actions else answers.mean())


def _is_continuous(column: Column) -> bool:
    return column.kind is Kind.NUMBER and column.distinct > 5


class Model(NamedTuple):
    """What a learner adds to a brain."""

    summary: str
    used: list[Column]
    sections: dict[str, Any]
    # Each action's score, where it is the scores that decide.
    scores: Mapping[str, str] = {}
    # Keys to add to the declarations of features, by name.
    declared: Mapping[str, dict[str, Any]] = {}


class Settings(NamedTuple):
    depth: int = 8
    sets: int = 5
    hidden: tuple[int, ...] = (8,)
    seed: int = 0
