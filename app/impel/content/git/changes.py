"""How the brains, their CSVs and the worlds on disk differ from those of the last commit."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple, TypeAlias

from impel.content.folder import ContentFolder, brain_name, is_content_file, is_sheet_file, is_world_file, world_name
from impel.content.git.command import Git
from impel.content.git.renames import renames
from impel.content.refusals import StaleError
from impel.content.tables.files import sheets_in
from impel.errors import ContentError
from impel.wording import encodable, normalised

GitStatus: TypeAlias = Literal["clean", "modified", "new", "deleted", "renamed", "moved", "conflicted", "ignored"]
FileKind: TypeAlias = Literal["brain", "sheet", "world"]

_UNMERGED = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")
_STATUS = ("--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all", "--ignored", "--no-renames")


class Subject(NamedTuple):
    kind: FileKind
    name: str

    @classmethod
    def at(cls, path: str) -> "Subject":
        """A CSV goes by its path, which is how brains name it."""
        if is_sheet_file(PurePosixPath((file := Path(path)).name)):
            return cls("sheet", normalised(path))
        return cls("world", world_name(file)) if is_world_file(file) else cls("brain", brain_name(file))


@dataclass(frozen=True, slots=True)
class Change:
    """Paths are from the content folder: `old` at HEAD and `new` on disk, or None where it is not there."""

    old: str | None
    new: str | None
    is_conflicted: bool = False

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def subjects(self) -> list[Subject]:
        """What it was, and what it is."""
        return [Subject.at(path) for path in (self.old, self.new) if path]

    @property
    def status(self) -> GitStatus:
        if self.is_conflicted:
            return "conflicted"
        if self.old is None or self.new is None:
            return "new" if self.new else "deleted"
        is_moved = len(set(self.subjects)) == 1 or Path(self.old).name == Path(self.new).name
        return "modified" if self.old == self.new else "moved" if is_moved else "renamed"


def _is_sheet(path: str) -> bool:
    return is_sheet_file(PurePosixPath(path))


def _may_count(path: str) -> bool:
    return is_content_file(PurePosixPath(path)) or _is_sheet(path)


class WorkingTree:
    """One look at the content folder. Each file is read once, so all that is said of a change is of the same text."""

    def __init__(self, folder: ContentFolder, git: Git | None = None) -> None:
        self.folder, self.git = folder, git or Git(folder.root)
        self.head = self.git.commit_of("HEAD")
        branch = self.git.attempt("symbolic-ref", "--quiet", "--short", "HEAD")
        self.branch = branch.decode("utf-8", "replace").strip() if branch else None
        self._before: dict[str, bytes] = {}
        self._after: dict[str, bytes] = {}
        at_head = self.git.files_at(self.head)
        self.committed = {path: entry for path, entry in at_head.items() if _may_count(path)}
        self._codes: dict[str, str] = {}
        for line in self.git.records(*_STATUS, "--", "."):
            if _may_count(path := line[3:].removeprefix(self.git.prefix)):
                self._codes[path] = line[:2]
        self._sheets = self._named_sheets()
        # Any other CSV, such as a recording, is not the editor's to commit.
        self._codes = {path: code for path, code in self._codes.items() if not _is_sheet(path) or path in self._sheets}
        self.ignored = [path for path, code in self._codes.items() if code == "!!" and path not in self.committed]

    def _named_sheets(self) -> set[str]:
        """Those that a brain names, on disk or at HEAD."""
        if not any(map(_is_sheet, self._codes)):
            return set()
        root, limits = self.folder.root, self.folder.limits
        on_disk = (file.relative_to(root).as_posix() for files in self.folder.files.values() for file in files)
        texts = [(path, self.after(path)) for path in on_disk]
        texts += [(path, self.before(path)) for path in self._codes if path in self.committed and not _is_sheet(path)]
        named = (sheet for path, data in texts for sheet in sheets_in(root, root / path, data, limits))
        return {sheet.relative_to(root).as_posix() for sheet in named}

    @cached_property
    def changes(self) -> list[Change]:
        listed = [*self.folder.files.values(), *self.folder.worlds.values()]
        paths = (file.relative_to(self.folder.root).as_posix() for files in listed for file in files)
        on_disk = {normalised(path): path for path in (*paths, *self._sheets)}
        gone, come, edited = set(), set(), set()
        for path, code in self._codes.items():
            # Where the file system ignores case, only its listing tells how a file is spelt.
            if normalised(path) not in on_disk or not os.path.lexists(self.folder.root / path):
                gone |= {path} & self.committed.keys()
            elif path not in self.committed:
                come |= {path} if code != "!!" else set()
            # What is staged may have been undone on disk since.
            elif code[0] == " " or code in _UNMERGED or self.before(path) != self.after(path):
                edited.add(path)
        for old, new in self._renamed_in_case(on_disk):
            gone.add(old)
            come.add(new)
            self._codes.setdefault(old, " D")
        sources = renames(sorted(gone), sorted(come), self.before, self.after)
        pairs = [
            *((path, path) for path in edited),
            *((sources.get(path), path) for path in come),
            *((path, None) for path in gone - set(sources.values())),
        ]
        found = (Change(*pair, any(self._codes.get(path or "") in _UNMERGED for path in pair)) for pair in pairs)
        return sorted(found, key=lambda change: (Subject.at(change.path), change.path))

    def _renamed_in_case(self, on_disk: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """With core.ignorecase, `git status` does not tell of these."""
        at_head = {normalised(path): path for path in self.committed if not _is_sheet(path)}
        missing = {key.casefold(): at_head[key] for key in at_head.keys() - on_disk.keys()}
        for key in on_disk.keys() - at_head.keys():
            if key.casefold() in missing and on_disk[key] not in self.ignored:
                yield missing[key.casefold()], on_disk[key]

    def before(self, path: str) -> bytes:
        if path not in self._before:
            # One git for all that have changed, since renaming a base changes each of its children.
            changed = (each for each in self._codes if each in self.committed and not _is_sheet(each))
            wanted = {path, *changed} - self._before.keys()
            self._before |= self.git.read({each: self.committed[each][1] for each in wanted}, self.git.prefix)
        return self._before[path]

    def read(self, path: str) -> bytes:
        """From the disk. Raises ContentError."""
        if path not in self._after:
            self._after[path] = self.folder.read(self.folder.root / path)
        return self._after[path]

    def after(self, path: str) -> bytes:
        try:
            return self.read(path)
        except ContentError:
            return b""

    def etag(self, change: Change) -> str:
        """Of all that is shown of it."""
        facts = ascii((self.branch, change.old, change.new, self.committed.get(change.old or ""))).encode()
        return hashlib.sha256(facts + (self.after(change.new) if change.new else b"")).hexdigest()

    def as_shown(self, etags: Mapping[str, str]) -> list[Change]:
        """Raises StaleError unless each file's change is still the one that was shown."""
        by_file = {encodable(change.path): change for change in self.changes}
        if stale := [file for file, etag in etags.items() if file not in by_file or self.etag(by_file[file]) != etag]:
            raise StaleError(stale)
        return [by_file[file] for file in etags]
