"""What came of loading a brain, with all that it depended on, so that it is loaded again only if that changes."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from impel.content.folder import ServedFolder
from impel.content.index import Snapshot, Versions, are_same
from impel.content.loader import load_named, mistakes_of_abstract
from impel.errors import ContentError, Problem
from impel.runtime.brain import Brain
from impel.syntax.yaml.nodes import Node


class Outcome(NamedTuple):
    brain: Brain | None
    problems: tuple[Problem, ...]
    # Its own files and its ancestors', by name.
    sources: Mapping[str, Versions]
    # Kept with problems, since any file that comes may be a missing ancestor, or change a hint.
    listing: Mapping[str, list[Path]] | None = None
    # Of an abstract brain alone: its name, and its descendants that are not abstract too.
    family: tuple[str, tuple[str, ...]] | None = None

    def holds_in(self, folder: Snapshot) -> bool:
        """Whether loading it from there would come to the same."""
        return (
            all(are_same(versions, folder.versions.get(name, ())) for name, versions in self.sources.items())
            and (self.listing is None or self.listing is folder.files or self.listing == folder.files)
            and (self.family is None or self.family[1] == tuple(folder.concrete_descendants(self.family[0])))
        )


class _NotingFolder(ServedFolder):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot.root, snapshot.limits)
        self.files, self._snapshot = snapshot.files, snapshot
        self.sources: dict[str, Versions] = {}

    def only_file(self, name: str) -> Path:
        self.sources[name] = self._snapshot.versions[name]
        return super().only_file(name)

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return self._snapshot.read(file)

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        return self._snapshot.read_sheet(sheet, brain)

    def parse_ancestor(self, file: Path, data: bytes, problems: list[Problem]) -> Node:
        return self._snapshot.parse_ancestor(file, data, problems)


def load_outcome(snapshot: Snapshot, name: str) -> Outcome:
    folder = _NotingFolder(snapshot)
    try:
        if snapshot.is_abstract(name):
            file, descendants = folder.only_file(name), tuple(snapshot.concrete_descendants(name))
            problems = tuple(mistakes_of_abstract(folder, file, folder.read(file), is_extended=bool(descendants)))
            return Outcome(None, problems, folder.sources, snapshot.files if problems else None, (name, descendants))
        return Outcome(load_named(folder, name), (), folder.sources)
    except ContentError as error:
        return Outcome(None, tuple(error.problems), folder.sources, snapshot.files)
