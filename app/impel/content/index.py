"""A content folder's files, kept in memory, so that a look at the folder reads and parses only those that changed."""

import os
import time
from collections.abc import Callable, Container, Iterable, Mapping
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from impel.content.folder import ContentFile, ServedFolder, brain_name, content_files, is_brain_file
from impel.content.parents import children_by_parent, is_abstract_in, parents_in
from impel.content.tables.files import sheets_in
from impel.content.texts import etag_of
from impel.errors import ContentError, Problem
from impel.limits import Limits

# A file's bytes, or why they cannot be read.
Content: TypeAlias = bytes | tuple[Problem, ...]

# Some file systems keep times to two seconds, so a file can change again within that time and look the same.
COARSEST_CLOCK = 3.0


class FileVersion:
    """A file as it was seen, with what is worked out from its content. `signature` is from its times, size and mode.

    A brain's `sheets` are the CSVs that it names, so a change to one of those is a new version of the brain.
    """

    def __init__(self, file: Path, content: Content, limits: Limits, signature: tuple[int, ...] = ()) -> None:
        self.file, self.content, self.signature = file, content, signature
        self._limits = limits
        # By this machine's clock, since a network drive's may be set differently.
        self.first_seen = time.monotonic()
        # Whether the same signature will mean the same content.
        self.is_lasting = False
        self.sheets: Mapping[Path, FileVersion] = {}
        self._named_sheets: list[Path] | None = None

    def with_sheets(self, root: Path, version_of: Callable[[Path], "FileVersion"]) -> "FileVersion":
        """Itself, if those are the versions that it has."""
        if self._named_sheets is None:
            data = self.content if isinstance(self.content, bytes) else b""
            self._named_sheets = sheets_in(root, self.file, data, self._limits)
        if not self._named_sheets or (sheets := {file: version_of(file) for file in self._named_sheets}) == self.sheets:
            return self
        changed = copy(self)
        changed.sheets = sheets
        return changed

    @property
    def contents(self) -> dict[Path, Content]:
        return {self.file: self.content} | {file: each.content for file, each in self.sheets.items()}

    @cached_property
    def parents(self) -> list[str]:
        return parents_in(self.content, self._limits) if isinstance(self.content, bytes) else []

    @cached_property
    def is_abstract(self) -> bool:
        return isinstance(self.content, bytes) and is_abstract_in(self.content, self._limits)

    @cached_property
    def etag(self) -> str:
        """Empty if the file cannot be read."""
        return etag_of(self.content) if isinstance(self.content, bytes) else ""


# The files of one name: one, unless they clash.
Versions: TypeAlias = tuple[FileVersion, ...]


def are_same(old: Versions, new: Versions) -> bool:
    """Whether they are the same files with the same contents, whatever their times."""
    return old == new or [each.contents for each in old] == [each.contents for each in new]


class Snapshot(ServedFolder):
    """A folder's brains at one moment. It never changes, and never touches the disk for one."""

    def __init__(self, root: Path, limits: Limits) -> None:
        super().__init__(root, limits)
        self.files = {}
        self.versions: dict[str, Versions] = {}
        self._children: dict[str, list[str]] | None = None

    def replacing(self, changes: Mapping[str, Versions]) -> "Snapshot":
        """A brain with no versions is gone."""
        if not changes:
            return self
        new = Snapshot(self.root, self.limits)
        new.files, new.versions = self.files, {**self.versions, **changes}
        if any([each.file for each in versions] != self.files.get(name) for name, versions in changes.items()):
            new.versions = {name: versions for name, versions in sorted(new.versions.items()) if versions}
            new.files = {name: [each.file for each in versions] for name, versions in new.versions.items()}
        elif self._children is not None and all(
            versions[0].parents == self.versions[name][0].parents for name, versions in changes.items()
        ):
            new._children = self._children
        return new

    def saving(self, contents: Mapping[Path, bytes]) -> "Snapshot":
        """As it would be with these brains and CSVs written. No brain may share its name with another file.

        Any other CSV that those brains name is read from the disk, since no brain may have named it before.
        """
        written = {
            file: FileVersion(
                file, data if len(data) <= self.limits.file_bytes else (self.too_large(file),), self.limits
            )
            for file, data in contents.items()
        }
        disk = ServedFolder(self.root, self.limits)

        def with_sheets(brain: FileVersion) -> FileVersion:
            return brain.with_sheets(
                self.root,
                lambda file: written.get(file) or FileVersion(file, _content(disk, file, brain.file), self.limits),
            )

        changes = {name: tuple(map(with_sheets, self.versions[name])) for name in self.readers_of(written)}
        changes |= {
            brain_name(file): (with_sheets(each),) for file, each in written.items() if is_brain_file(Path(file.name))
        }
        # Worked out here, it is handed on to every later snapshot until an `extends` changes.
        self._children = self.children
        return self.replacing(changes)

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return _bytes_of(self._version(file))

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        return _bytes_of(self._version(brain).sheets[sheet])

    def is_abstract_file(self, file: Path, *, is_confined: bool = True) -> bool:
        return self._version(file).is_abstract

    def _version(self, file: Path) -> FileVersion:
        return next(each for each in self.versions[brain_name(file)] if each.file == file)

    def readers_of(self, sheets: Iterable[Path]) -> list[str]:
        """The brains whose own files name one of these CSVs."""
        wanted = set(sheets)
        return [
            name for name, versions in self.versions.items() if any(each.sheets.keys() & wanted for each in versions)
        ]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        if self._children is not None:
            return self._children
        return children_by_parent((name, versions[0].parents) for name, versions in self.versions.items())


def _bytes_of(version: FileVersion) -> bytes:
    if isinstance(version.content, bytes):
        return version.content
    raise ContentError(version.content)


def _content(folder: ServedFolder, file: Path, named_by: Path | None = None) -> Content:
    try:
        return folder.read_sheet(file, named_by) if named_by else folder.read(file)
    except ContentError as error:
        return tuple(error.problems)


class Scan(NamedTuple):
    brains: Snapshot
    worlds: dict[str, Versions]
    # What kept a place from being looked at. Its files are missing from the rest.
    errors: list[OSError]


class FolderIndex:
    """Threads share it with no lock: whichever scan ends last is kept, and the next holds it against the disk."""

    def __init__(self, root: Path, limits: Limits) -> None:
        self.root, self.limits = root, limits
        self._folder = ServedFolder(root, limits)
        self._last: tuple[dict[str, FileVersion], Scan] = {}, Scan(Snapshot(root, limits), {}, [])

    @property
    def last_seen(self) -> Snapshot:
        """It may be out of date, so it serves only for work that a scan will confirm."""
        return self._last[1].brains

    def scan(self, only: Container[str] | None = None) -> Scan:
        """The folder as it is now. With `only`, the files of other names may be as they were last seen."""
        known, (brains, worlds, _) = self._last
        found: dict[str, FileVersion] = {}
        errors: list[OSError] = []
        sheets: dict[Path, FileVersion] = {}
        for path, file, name, _ in (listed := list(content_files(self.root, errors.append))):
            old = known.get(path)
            if old and only is not None and name not in only:
                found[path] = old
                continue
            try:
                status = os.stat(path)  # noqa: PTH116
            except OSError as error:
                errors.append(error)
                continue
            brain = self._current(file, _signature(status), old)
            found[path] = brain.with_sheets(self.root, partial(self._sheet, brain, sheets))
        if found != known:
            names = {brain_name(each.file) for each in {*found.values()} ^ {*known.values()}}
            changed = _by_name((each for each in listed if each.name in names and not each.is_world), found)
            brains = brains.replacing(
                {name: changed.get(name, ()) for name in names if name in changed or name in brains.files}
            )
            worlds = _by_name((each for each in listed if each.is_world), found)
        self._last = found, (scan := Scan(brains, worlds, errors))
        return scan

    def _sheet(self, brain: FileVersion, seen: dict[Path, FileVersion], file: Path) -> FileVersion:
        """Brains that name one CSV get the same look at it."""
        if file not in seen:
            try:
                signature = _signature(file.stat())
            except OSError:
                signature = ()
            seen[file] = self._current(file, signature, brain.sheets.get(file), brain.file)
        return seen[file]

    def _current(
        self, file: Path, signature: tuple[int, ...], old: FileVersion | None, named_by: Path | None = None
    ) -> FileVersion:
        if old and old.is_lasting and old.signature == signature:
            return old
        start = time.monotonic()
        content = _content(self._folder, file, named_by)
        if old is None or (old.signature, old.content) != (signature, content):
            return FileVersion(file, content, self.limits, signature)
        # One that cannot be read is tried again: on Windows, another program's lock comes and goes.
        old.is_lasting = isinstance(content, bytes) and start - old.first_seen >= COARSEST_CLOCK
        return old


def _signature(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, status.st_mode


def _by_name(listed: Iterable[ContentFile], found: Mapping[str, FileVersion]) -> dict[str, Versions]:
    named: dict[str, Versions] = {}
    for each in sorted(listed, key=lambda each: each.name):
        if each.path in found:
            named[each.name] = (*named.get(each.name, ()), found[each.path])
    return named


class IndexedFolder(ServedFolder):
    """The folder as it is now. It reads a brain from the disk, but finds its descendants without reading the rest."""

    def __init__(self, index: FolderIndex) -> None:
        super().__init__(index.root, index.limits)
        self._index = index

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = self._index.scan().brains.children
        # A file may have come since the folder was listed.
        return {parent: [each for each in names if each in self.files] for parent, names in children.items()}
