"""Edits what a text means, and no text. Many changes are gathered in one, and then written in a single pass."""

from typing import Any

from impel.syntax.patching import values
from impel.syntax.yaml.nodes import Path


class PlainEditor:
    """It has the changes of a `TextEditor`."""

    def __init__(self, meaning: Any) -> None:
        self.meaning = meaning

    def assign(self, path: Path, value: Any) -> None:
        self.meaning = values.changed_at(self.meaning, path, lambda _: value)

    def insert(self, path: Path, value: Any) -> None:
        self.meaning = values.changed_at(self.meaning, path[:-1], lambda held: values.with_entry(held, path[-1], value))

    def remove(self, path: Path) -> None:
        self.meaning = values.changed_at(self.meaning, path[:-1], lambda held: values.without_entry(held, path[-1]))

    def rekey(self, path: Path, name: str) -> None:
        self.meaning = values.changed_at(self.meaning, path[:-1], lambda held: values.with_key(held, path[-1], name))

    def reorder(self, path: Path, position: int) -> None:
        self.meaning = values.changed_at(
            self.meaning, path[:-1], lambda held: values.reordered(held, path[-1], position)
        )
