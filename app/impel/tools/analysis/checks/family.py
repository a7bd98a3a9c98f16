"""The brains that extend a brain. What is idle in a parent may be there for them."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from impel.content.folder import ContentFolder, brain_name
from impel.content.loader import load_blueprint
from impel.content.parents import children_by_parent, descendants
from impel.errors import ContentError, Problem
from impel.runtime.brain import Blueprint
from impel.syntax.yaml.nodes import Document
from impel.syntax.yaml.source import Source, Span
from impel.tools.analysis.checks.findings import Finding


def author(source: Source) -> str:
    """The brain whose file it is."""
    return brain_name(Path(source.file))


def author_in(document: Document, span: Span) -> str:
    """The brain that wrote this, in its own file or in a CSV that it names."""
    return document.authors.get(span.source.file) or author(span.source)


class Placed(NamedTuple):
    """A finding, with all that it takes to weigh it against other brains' once its own is out of memory."""

    finding: Finding
    problem: Problem
    # Where its definition starts, and the brain that wrote that.
    place: Span
    author: str

    @classmethod
    def of(cls, finding: Finding, document: Document) -> "Placed":
        place = finding.place(document)
        return cls(finding, finding.problem(document), place, author_in(document, place))


class Family:
    """Nothing is read until a warning depends on it. With no folder, a brain has no relatives."""

    def __init__(self, folder: ContentFolder | None = None, files: Iterable[Path] | None = None) -> None:
        """`files` are those that may be relatives, if not all of the folder's."""
        self._folder, self._listed = folder, None if files is None else list(files)
        self._loaded: dict[str, Blueprint | None] = {}
        self._are_abstract: dict[str, bool] = {}
        # All that was found in each brain that has been checked, silenced or not, by `key_of` its file.
        self.findings: dict[str, list[Placed]] = {}
        # Whether a finding of idleness holds wherever its definition is inherited, by its code and its place.
        self.verdicts: dict[tuple[object, ...], bool] = {}

    def __reduce__(self) -> tuple[type["Family"], tuple[ContentFolder | None, list[Path] | None]]:
        # Another process loads what it needs sooner than all of it is sent there.
        return Family, (self._folder, self._listed)

    @cached_property
    def _files(self) -> dict[str, Path]:
        if self._listed is not None:
            return {brain_name(file): file for file in self._listed}
        return {name: files[0] for name, files in self._folder.files.items()} if self._folder else {}

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        if (folder := self._folder) is None:
            return {}
        if self._listed is None:
            return folder.children
        return children_by_parent((name, folder.parents_named_in(file)) for name, file in self._files.items())

    def file(self, name: str) -> Path | None:
        return self._files.get(name)

    def findings_in(self, name: str) -> list[Placed] | None:
        """None if it has not been checked."""
        file = self._files.get(name)
        return self.findings.get(key_of(self._folder.label(file))) if self._folder and file else None

    def is_abstract(self, name: str) -> bool:
        if name not in self._are_abstract:
            file = self._files.get(name)
            self._are_abstract[name] = bool(self._folder and file and self._folder.is_abstract_file(file))
        return self._are_abstract[name]

    def member(self, name: str) -> Blueprint | None:
        """None for one that does not load, and so may turn out to need anything, and for an abstract one."""
        if name not in self._loaded and self._folder and (file := self._files.get(name)):
            try:
                self._loaded[name] = load_blueprint(self._folder, file, self._folder.read(file))
            except ContentError:
                self._loaded[name] = None
        return self._loaded.get(name)

    def descendant_names(self, name: str, with_abstract: bool = False) -> Iterator[str]:
        """The abstract ones are left out as a rule, since their own descendants stand for them."""
        return (each for each in descendants(self._children, [name]) if with_abstract or not self.is_abstract(each))

    def descendants(self, name: str) -> Iterator[Blueprint | None]:
        return map(self.member, self.descendant_names(name))


def key_of(label: str) -> str:
    """The same for a file that the user named as for that file in a listing of its folder."""
    return os.path.abspath(label)  # noqa: PTH100
