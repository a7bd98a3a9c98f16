"""One thing that a request can vary, how a sample holds it, and how it is drawn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.random import Generator

from impel.compiler.variables import Input, Kind, read_vector
from impel.runtime.requests.fields import as_list
from impel.runtime.requests.plain_lists import Array
from impel.schema.tables import NONE
from impel.wording import normalised, tidy

# How far beside a landmark is tried, as a share of the range.
_HAIR = 1e-5
# A reference to a member that is sent is drawn among so many, and none.
MOST_REFERRED = 6

# One agent's ids, by group.
MemberIds = Mapping[str, Sequence[Any]]
NO_MEMBERS: MemberIds = {}


@dataclass(eq=False)
class Dimension:
    """One variable, or one of its tags, which counts as a truth.

    Its column holds a truth as 0 or 1, a vector as rows, and an enum or a table's row as a position among `choices`.
    A reference is 0 for none. To a member that is sent, it counts the agent's members from 1, and round again.
    """

    name: str
    # A group's or an event's name, or empty for the agent's own.
    owner: str
    kind: Kind
    choices: tuple[str, ...]
    typical: Any
    range: tuple[float, float] | None
    tag: str = ""
    # The group or the table that it refers to.
    of: str = ""
    landmarks: set[float] = field(default_factory=set)
    # One may lie outside the range, as -1 for "nobody" does.
    defaults: set[float] = field(default_factory=set)

    @property
    def variable(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def label(self) -> str:
        return f"{self.variable} is {self.tag}" if self.tag else self.variable

    @property
    def refers_to_member(self) -> bool:
        return self.kind is Kind.REFERENCE and not self.choices

    @property
    def is_discrete(self) -> bool:
        return self.kind in (Kind.TRUTH, Kind.ENUM, Kind.REFERENCE)

    @cached_property
    def ends(self) -> tuple[float, float]:
        """Without a range: from 0 to somewhat beyond its landmarks."""
        if self.is_discrete:
            return 0, MOST_REFERRED if self.refers_to_member else (len(self.choices) or 2) - 1
        if self.range:
            return min(self.range), max(self.range)
        low, high = min([0.0, *self.landmarks]), max([0.0, *self.landmarks])
        if self.kind is Kind.VECTOR:
            return -(reach := max(high, -low) or 10.0), reach
        margin = (high - low) / 2 or 10.0
        return low - margin * (low < 0 or 0.0 in self.landmarks), high + margin

    @cached_property
    def corners(self) -> Array:
        """The ends and the landmarks, a hair to each side of them, and the middles between them."""
        low, high = self.ends
        if self.is_discrete:
            return np.arange(high + 1.0)
        marks = np.unique([low, high, *(each for each in (0.0, *self.landmarks) if low < each < high)])
        hair = _HAIR * (high - low)
        near = np.concatenate([marks, marks, marks - hair, marks + hair, (marks[1:] + marks[:-1]) / 2])
        return np.append(near.clip(low, high), sorted(each for each in self.defaults if not low <= each <= high))

    def drawn(self, random: Generator, count: int, is_even: bool) -> Array:
        """Evenly over its range, or else mostly from its corners."""
        low, high = self.ends
        if self.is_discrete:
            return random.integers(0, int(high) + 1, count).astype(float)
        shape = (count, 3) if self.kind is Kind.VECTOR else (count,)
        values = random.uniform(low, high, shape)
        if is_even:
            return values
        way = random.random(count)[:, None] if self.kind is Kind.VECTOR else random.random(count)
        if self.range is None:
            values = np.where(way > 0.9, values * 10 ** random.uniform(-2, 3, shape), values)
        whole = np.where((low <= values.round()) & (values.round() <= high), values.round(), values)
        corners = random.choice(self.corners, shape)
        if self.kind is Kind.VECTOR:
            corners *= random.random(shape) < 0.4
        return np.where(way < 0.55, corners, np.where(way < 0.7, whole, values))

    def encoded(self, value: Any, ids: MemberIds = NO_MEMBERS) -> Any:
        """Of its variable's value."""
        if self.tag:
            return float(self.tag in map(normalised, as_list(value)))
        if self.refers_to_member:
            texts = [] if value is None else list(map(str, ids.get(self.of, ())))
            return texts.index(str(value)) + 1.0 if str(value) in texts else 0.0
        if self.kind is Kind.REFERENCE:
            return float(self.choices.index(NONE if value is None else normalised(str(value))))
        if self.kind is Kind.ENUM:
            return float(self.choices.index(normalised(value)))
        return read_vector(value) if self.kind is Kind.VECTOR else float(value)

    def text(self, number: float) -> str:
        """Of a discrete one, as a brain would write it."""
        return self.choices[int(number)] if self.choices else str(bool(number)).lower()

    def decoded(self, number: Any, ids: MemberIds = NO_MEMBERS) -> Any:
        """As a request would send it. Of a tag, whether it is held."""
        if self.kind is Kind.REFERENCE and not number:
            return None
        if self.refers_to_member:
            members = ids.get(self.of, range(MOST_REFERRED))
            return members[(int(number) - 1) % len(members)] if len(members) else None
        if self.is_discrete:
            return self.choices[int(number)] if self.choices else bool(number)
        return list(map(plain, number)) if self.kind is Kind.VECTOR else plain(number)


def plain(number: float) -> float:
    return tidy(float(number))


def keys_of(variable: Input) -> dict[str, str]:
    """The key of each of its dimensions among its owner's, with that one's tag."""
    if variable.kind is Kind.TAGS:
        return {f"{variable.name} is {tag}": tag for tag in variable.choices}
    return {variable.name: ""}


def dimensions_of(owned: Mapping[str, Dimension], variable: Input) -> list[Dimension]:
    """A tag that one of the brains lacks has none."""
    return [owned[key] for key in keys_of(variable) if key in owned]


def by_variable(dimensions: Iterable[Dimension]) -> list[tuple[Dimension, ...]]:
    """Those of one variable's tags, which come in a run, go together."""
    return [tuple(run) for _, run in groupby(dimensions, lambda each: each.variable)]


def row_of(
    dimensions: Iterable[Dimension], number_of: Callable[[Dimension], Any], ids: MemberIds = NO_MEMBERS
) -> dict[str, Any]:
    """The inputs, a member or an event's fields, as a request has them."""
    row: dict[str, Any] = {}
    for each in dimensions:
        value = each.decoded(number_of(each), ids)
        row[each.name] = [*row.get(each.name, ()), *[each.tag] * value] if each.tag else value
    return row
