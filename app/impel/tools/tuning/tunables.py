"""A number that can be tuned, and how new values go into a brain's document."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from impel.syntax.patching.values import value_at, with_value
from impel.syntax.yaml.nodes import Path
from impel.wording import tidy

_DIGITS = 3


class Place(NamedTuple):
    """Where a number is written, or would be if it were not left at its default."""

    # As the designer selects it.
    name: Path
    path: Path
    # For a number inside an expression or a rule: its characters, and what must be written before it.
    within: tuple[int, int, str] | None = None
    # The long form that its holder must take first, such as {formula: logistic} for logistic.
    holder: Any = None


@dataclass(frozen=True, slots=True)
class Tunable:
    """It has several places where YAML's aliases share it."""

    name: str
    places: tuple[Place, ...]
    value: float
    low: float
    high: float
    # The numbers that must not pass each other, and its rank among them.
    order: tuple[Path, int] | None = None

    def rounded(self, value: float) -> float:
        """As it would be written: within its bounds, in a few hundred steps, one of which is its own value."""
        decimals = _DIGITS - math.ceil(math.log10(self.high - self.low))
        short = round(min(max(value, self.low), self.high), decimals)
        if not self.low <= short <= self.high:
            short = round(short + math.copysign(10.0**-decimals, self.low - short), decimals)
        is_own = value == self.value or short == round(self.value, decimals)
        # Adding 0 turns -0.0 into 0.0.
        return self.value if is_own and self.low <= self.value <= self.high else short + 0.0


def with_values(document: Any, values: Iterable[tuple[Tunable, float]]) -> Any:
    """A copy of a plain document, which shares with it all that has not changed."""
    changes = [(place, tidy(value)) for each, value in values if value != each.value for place in each.places]
    # From right to left, so that a text's earlier numbers stay where they are.
    for place, number in sorted(changes, key=lambda change: -change[0].within[0] if change[0].within else 0):
        above = place.path[:-1]
        if place.holder is not None and not isinstance(value_at(document, above), dict | list):
            document = with_value(document, above, place.holder)
        if place.within:
            (start, end, lead), text = place.within, value_at(document, place.path)
            document = with_value(document, place.path, f"{text[:start]}{lead}{number}{text[end:]}")
        else:
            document = with_value(document, place.path, number)
    return document
