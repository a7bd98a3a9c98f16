"""What each name that is written in a brain refers to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from impel.syntax.yaml.nodes import Path


class Place(NamedTuple):
    """Some characters of the scalar at `path`, or the key there."""

    path: Path
    start: int = 0
    end: int | None = None
    is_key: bool = False


class EnumValue(str):
    """A value that remembers which enum declared it, since two enums may have values of one name."""

    path: Path


@dataclass(slots=True)
class References:
    # The definition that each place names. A dotted name is one place, and refers to its variable.
    targets: dict[Place, Path] = field(default_factory=dict)
    # What works only while it is spelt alike: values of different enums that are compared or mixed, and the sets of
    # different variables that one function tests.
    ties: set[tuple[Path, Path]] = field(default_factory=set)
    # For each set of an output, the rules that conclude it.
    conclusions: dict[Path, list[Path]] = field(default_factory=dict)

    def tie(self, some: tuple[EnumValue, ...], others: tuple[EnumValue, ...]) -> None:
        paths = {value: value.path for value in others}
        self.ties.update((value.path, paths[value]) for value in some if paths.get(value, value.path) != value.path)
