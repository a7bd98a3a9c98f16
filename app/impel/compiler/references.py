"""What each name that is written in a brain refers to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from impel.schema.tables import NONE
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


class Tag(EnumValue):
    """One name of a set of tags. It is tested with `is`, and is no value by itself."""

    @classmethod
    def declared(cls, owner: Path, names: Iterable[str]) -> tuple["Tag", ...]:
        tags = tuple(map(cls, names))
        for index, tag in enumerate(tags):
            tag.path = (*owner, "tags", index)
        return tags


class Row(EnumValue):
    """What can be written for a reference: a table's row, or `none`, which belongs to any group."""

    group: str
    position: int

    @classmethod
    def of(cls, group: str, name: str = NONE, position: int = -1) -> "Row":
        row = cls(name)
        row.group, row.position, row.path = group, position, ("tables", group, "rows", name) if position >= 0 else ()
        return row


def group_of(choices: Iterable[EnumValue]) -> str:
    """That they are the rows of, if any. `none` by itself has no group."""
    return next((each.group for each in choices if isinstance(each, Row) and each.group), "")


def names_of(choices: Iterable[EnumValue]) -> tuple[str, ...]:
    """As plain text, each once, and without a reference's `none`."""
    return tuple(dict.fromkeys(str(each) for each in choices if each.path))


@dataclass(slots=True)
class References:
    # The definition that each place names. A member's variable is one place with its group, if that is written.
    targets: dict[Place, Path] = field(default_factory=dict)
    # What works only while it is spelt alike: values of different enums that are compared or mixed, and the sets of
    # different variables that one function tests.
    ties: set[tuple[Path, Path]] = field(default_factory=set)
    # What a name in a function's body or a lookup's keys stands for, besides its entry in `targets`. An ordered set.
    at_other_calls: dict[tuple[Place, Path], None] = field(default_factory=dict)
    # The tags that some overlap() can count.
    overlapping: set[str] = field(default_factory=set)
    # For each set of an output, the rules that conclude it.
    conclusions: dict[Path, list[Path]] = field(default_factory=dict)

    def every_target(self) -> list[tuple[Place, Path]]:
        return [*self.targets.items(), *self.at_other_calls]

    def tie(self, some: tuple[EnumValue, ...], others: tuple[EnumValue, ...]) -> None:
        paths = {value: value.path for value in others}
        self.ties.update((value.path, paths[value]) for value in some if paths.get(value, value.path) != value.path)
