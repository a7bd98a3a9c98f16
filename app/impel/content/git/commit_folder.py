"""The content folder as a commit would leave it."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from pathlib import Path

from impel.content.folder import ServedFolder
from impel.content.git.changes import Change, Subject, WorkingTree
from impel.errors import ContentError, Problem
from impel.wording import normalised


class CommitFolder(ServedFolder):
    """It starts as HEAD. A file that has not changed since is read from the disk."""

    def __init__(self, tree: WorkingTree) -> None:
        super().__init__(tree.folder.root, tree.folder.limits)
        self._tree = tree
        self.files, self.worlds = dict(tree.folder.files), dict(tree.folder.worlds)
        self._readers: dict[Path, Callable[[], bytes]] = {}
        self._sheets = frozenset(each.name for each in map(Subject.at, tree.committed) if each.kind == "sheet")
        for path in tree.ignored:
            self._replace(path, None, tree.before)
        for change in tree.changes:
            self._replace(change.new, change.old, tree.before)

    def with_changes(self, changes: Iterable[Change]) -> "CommitFolder":
        changed = copy(self)
        changed.files, changed.worlds, changed._readers = dict(self.files), dict(self.worlds), dict(self._readers)
        for change in changes:
            changed._replace(change.old, change.new, self._tree.read)
        return changed

    def files_of(self, subject: Subject) -> list[Path]:
        return self._named(subject).get(subject.name, [])

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return self._readers[file]() if file in self._readers else super().read(file)

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        if Subject.at(path := sheet.relative_to(self.root).as_posix()).name not in self._sheets:
            cause = "git ignores this file." if path in self._tree.ignored else "It is not in the commit."
            raise ContentError([Problem(self.label(sheet), 1, 1, cause)])
        return self.read(sheet)

    def _named(self, subject: Subject) -> dict[str, list[Path]]:
        return self.worlds if subject.kind == "world" else self.files

    def _replace(self, removed: str | None, added: str | None, read: Callable[[str], bytes]) -> None:
        if removed and Subject.at(removed).kind == "sheet":
            self._sheets -= {Subject.at(removed).name}
        elif removed:
            subject = Subject.at(removed)
            files = self._named(subject).pop(subject.name, [])
            if others := [file for file in files if normalised(str(file)) != normalised(str(self.root / removed))]:
                self._named(subject)[subject.name] = others
        if added and Subject.at(added).kind == "sheet":
            self._sheets |= {Subject.at(added).name}
        elif added:
            subject = Subject.at(added)
            self._named(subject)[subject.name] = [*self.files_of(subject), self.root / added]
        if added:
            self._readers[self.root / added] = partial(read, added)
