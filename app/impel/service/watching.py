"""Notices changes to a content folder's brains, once each has stopped changing.

It polls, because change events are lost on network drives and Docker's mounts, and when `git checkout`
replaces a whole folder.
"""

import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from impel.editor.files.git import is_at_work
from impel.errors import ContentError, Problem
from impel.loading.folder import ContentFolder, brain_files, brain_name

# A file's bytes, or why they cannot be read.
Content: TypeAlias = bytes | tuple[Problem, ...]

POLL_SECONDS = 0.2
# Some file systems keep times to two seconds, so a recent file can change and look the same.
_COARSEST_CLOCK = 3.0
# A file that never rests is taken as it is after this many polls.
_PATIENCE = 4
# Editors and git remove a file before they write it, so a brain is gone only after this many polls without it.
POLLS_TO_GO = round(2 / POLL_SECONDS)
# A game's checkout can take minutes. But a git that was killed leaves its lock for ever.
_POLLS_TO_GO_UNDER_GIT = round(600 / POLL_SECONDS)
# Changes wait less, since git also holds its lock while someone writes a commit's message.
_POLLS_TO_HOLD_CHANGES = round(30 / POLL_SECONDS)


class _Look(NamedTuple):
    signature: tuple[int, ...]
    content: Content
    # Whether the same signature will mean the same content.
    is_lasting: bool


# The files of one name: one, unless they clash.
_Looks: TypeAlias = dict[Path, _Look]


class FolderWatch:
    """A brain's files settle together, so that one which is moved is never in neither place."""

    def __init__(self, folder: ContentFolder) -> None:
        self._folder = folder
        self._looks: dict[str, _Looks] = {}
        self._restless: Counter[str] = Counter()
        self._absent: Counter[str] = Counter()
        self._polls_under_git = 0
        # The places that the last look was not allowed into. Their files count as unchanged.
        self.closed: set[Path] = set()
        self._looks = self._look()
        # The look that the next is compared with, to see what has rested.
        self._resting = self._looks
        self._settled = {name: _contents(looks) for name, looks in self._looks.items()}

    @property
    def settled(self) -> dict[Path, Content]:
        return {file: content for files in self._settled.values() for file, content in files.items()}

    def poll(self) -> set[Path]:
        """The files that were added or changed and have rested since the last poll, or that have stayed away."""
        is_git_at_work = is_at_work(self._folder.root)
        self._looks = self._look()
        is_git_at_work = is_git_at_work or is_at_work(self._folder.root)
        self._polls_under_git = self._polls_under_git + 1 if is_git_at_work else 0
        # Half a checkout pairs a new parent with an old heir, as no commit does. So its files rest only after it.
        if 0 < self._polls_under_git <= _POLLS_TO_HOLD_CHANGES:
            self._resting = {}
            self._restless.clear()
            return set()
        before, self._resting = self._resting, self._looks
        self._absent = Counter({name: self._absent[name] + 1 for name in self._settled.keys() - self._looks.keys()})
        most = _POLLS_TO_GO_UNDER_GIT if is_git_at_work else POLLS_TO_GO
        ready = [name for name, polls in self._absent.items() if polls >= most]
        restless: Counter[str] = Counter()
        for name, looks in self._looks.items():
            if _contents(looks) == self._settled.get(name):
                continue
            earlier = before.get(name, {})
            if _has_rested(earlier, looks) or (self._restless[name] >= _PATIENCE and not _is_growing(earlier, looks)):
                ready.append(name)
            else:
                restless[name] = self._restless[name] + 1
        self._restless = restless
        return self._settle(ready, self._looks)

    def take(self, names: Iterable[str]) -> set[Path]:
        """Like a poll, for brains whose files are known to be whole. It hurries no other."""
        return self._settle(names, self._look())

    def _settle(self, names: Iterable[str], looks: dict[str, _Looks]) -> set[Path]:
        changed: set[Path] = set()
        for name in names:
            old, new = self._settled.pop(name, {}), _contents(looks.get(name, {}))
            if new:
                self._settled[name] = new
            if new != old:
                changed |= {*old, *new}
        return changed

    def _look(self) -> dict[str, _Looks]:
        looks: dict[str, _Looks] = {}
        closed: set[Path] = set()

        def note(error: OSError) -> None:
            """A network drive that falters, or a process with no descriptor to spare, says nothing of what is there."""
            if isinstance(error, PermissionError) and error.filename:
                closed.add(Path(error.filename))
            elif not isinstance(error, FileNotFoundError | NotADirectoryError):
                raise error

        for file in brain_files(self._folder.root, on_error=note):
            name = brain_name(file)
            try:
                look = self._look_at(file, self._looks.get(name, {}).get(file))
            except OSError as error:
                note(error)
            else:
                looks.setdefault(name, {})[file] = look
        for name, earlier in self._looks.items() if closed else ():
            if hidden := {file: look for file, look in earlier.items() if any(map(file.is_relative_to, closed))}:
                looks[name] = hidden | looks.get(name, {})
        self.closed = closed
        return looks

    def _look_at(self, file: Path, known: _Look | None) -> _Look:
        status = file.stat()
        signature = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        if known and known.is_lasting and known.signature == signature:
            return known
        try:
            return _Look(signature, self._folder.read(file), abs(time.time() - status.st_mtime) >= _COARSEST_CLOCK)
        except ContentError as error:
            # It is tried again: on Windows, another program's lock comes and goes.
            return _Look(signature, tuple(error.problems), False)


def _contents(looks: _Looks) -> dict[Path, Content]:
    return {file: look.content for file, look in looks.items()}


def _has_rested(earlier: _Looks, looks: _Looks) -> bool:
    return earlier.keys() == looks.keys() and all(
        (look.signature, look.content) == (earlier[file].signature, earlier[file].content)
        for file, look in looks.items()
    )


def _is_growing(earlier: _Looks, looks: _Looks) -> bool:
    """As one does that is copied over a slow network. Its first half may well be a brain."""
    pairs = ((earlier[file].content, looks[file].content) for file in earlier.keys() & looks.keys())
    return any(
        isinstance(old, bytes) and isinstance(new, bytes) and old != new and new.startswith(old) for old, new in pairs
    )
