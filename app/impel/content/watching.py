"""Notices changes to a content folder's brains, once each has stopped changing.

Only a poll of the folder says what changed. The system's events, through watchfiles, bring the next poll forward.
They cannot replace polls: they are lost on network drives and Docker's mounts, and when the folder itself is replaced.
Nor can the poller of watchfiles, which misses a second write within the same second.
"""

import logging
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import watchfiles

from impel.content.git.command import is_at_work
from impel.content.index import FileVersion, FolderIndex, Snapshot, Versions, are_same

POLL_SECONDS = 0.2
# The longest wait for an event, after which the folder is polled anyway.
_QUIET_SECONDS = 0.8
# A file that never rests is taken as it is after this many polls.
_PATIENCE = 4
# Editors and git remove a file before they write it, so a brain is gone only after this many polls without it.
POLLS_TO_GO = round(2 / POLL_SECONDS)
# A game's checkout can take minutes. But a git that was killed leaves its lock for ever.
_POLLS_TO_GO_UNDER_GIT = round(600 / POLL_SECONDS)
# Changes wait less, since git also holds its lock while someone writes a commit's message.
_POLLS_TO_HOLD_CHANGES = round(30 / POLL_SECONDS)

_log = logging.getLogger("impel")


class FolderWatch:
    """A brain's files settle together, so that one which is moved is never in neither place."""

    def __init__(self, index: FolderIndex) -> None:
        self.root, self._index = index.root, index
        self._looks: Mapping[str, Versions] = {}
        self._restless: Counter[str] = Counter()
        self._absent: Counter[str] = Counter()
        self._polls_under_git = 0
        # The places that the last look was not allowed into. Their files count as unchanged.
        self.closed: set[Path] = set()
        self._looks = self._look()
        # The look that the next is compared with, to see what has rested.
        self._resting = self._looks
        self.settled = Snapshot(index.root, index.limits).replacing(self._looks)

    @property
    def is_waiting(self) -> bool:
        """Whether the last poll left something for the next: a file that must rest or stay away, or git's lock."""
        return bool(self._restless or self._absent) or 0 < self._polls_under_git <= _POLLS_TO_HOLD_CHANGES

    def poll(self) -> set[str]:
        """The brains whose files were added or changed and have rested since the last poll, or have stayed away."""
        is_git_at_work = is_at_work(self.root)
        self._looks = self._look()
        is_git_at_work = is_git_at_work or is_at_work(self.root)
        self._polls_under_git = self._polls_under_git + 1 if is_git_at_work else 0
        # Half a checkout pairs a new parent with an old child, as no commit does. So its files rest only after it.
        if 0 < self._polls_under_git <= _POLLS_TO_HOLD_CHANGES:
            self._resting = {}
            self._restless.clear()
            return set()
        before, self._resting = self._resting, self._looks
        settled = self.settled.versions
        self._absent = Counter({name: self._absent[name] + 1 for name in settled.keys() - self._looks.keys()})
        most = _POLLS_TO_GO_UNDER_GIT if is_git_at_work else POLLS_TO_GO
        ready = [name for name, polls in self._absent.items() if polls >= most]
        restless: Counter[str] = Counter()
        for name, looks in self._looks.items():
            if are_same(settled.get(name, ()), looks):
                continue
            earlier = before.get(name, ())
            if _has_rested(earlier, looks) or (self._restless[name] >= _PATIENCE and not _is_growing(earlier, looks)):
                ready.append(name)
            else:
                restless[name] = self._restless[name] + 1
        self._restless = restless
        return self._settle(ready, self._looks)

    def take(self, names: set[str]) -> set[str]:
        """Like a poll, for brains whose files are known to be whole. It hurries no other."""
        return self._settle(names, self._look(names))

    def _settle(self, names: Iterable[str], looks: Mapping[str, Versions]) -> set[str]:
        settled, seen = self.settled.versions, {name: looks.get(name, ()) for name in names}
        changes = {name: versions for name, versions in seen.items() if not are_same(settled.get(name, ()), versions)}
        self.settled = self.settled.replacing(changes)
        return set(changes)

    def _look(self, only: set[str] | None = None) -> Mapping[str, Versions]:
        scan, closed = self._index.scan(only), set[Path]()
        for error in scan.errors:
            if isinstance(error, PermissionError) and error.filename:
                closed.add(Path(error.filename))
            elif not isinstance(error, FileNotFoundError | NotADirectoryError):
                # A network drive that falters, or a process with no descriptor to spare, says nothing of what is there.
                raise error
        looks = dict(scan.brains.versions)
        for name, earlier in self._looks.items() if closed else ():
            if hidden := [each for each in earlier if any(map(each.file.is_relative_to, closed))]:
                looks[name] = (*hidden, *looks.get(name, ()))
        if only is None:
            self.closed = closed
        return looks


def times_to_poll(watches: Sequence[FolderWatch], stop: threading.Event, force_polling: bool = False) -> Iterator[None]:
    """Yields whenever the watches should be polled, until `stop` is set."""
    events = _events([watch.root for watch in watches], stop)
    while not stop.wait(POLL_SECONDS):
        if not force_polling and not any(watch.is_waiting for watch in watches):
            next(events, None)
        yield


def _events(roots: Sequence[Path], stop: threading.Event) -> Iterator[object]:
    """Yields after each burst of events, and after each quiet spell. Ends if the system gives no events."""
    try:
        yield from watchfiles.watch(
            *roots,
            # Events that a filter dropped would still restart the wait, and so could put off the poll for ever.
            watch_filter=None,
            debounce=round(1000 * POLL_SECONDS),
            rust_timeout=round(1000 * _QUIET_SECONDS),
            yield_on_timeout=True,
            stop_event=stop,
            force_polling=False,
            ignore_permission_denied=True,
        )
    except (OSError, RuntimeError, UnicodeError) as error:
        _log.info("The system does not report changes to files, so the folder is polled instead: %s", error)


def _has_rested(earlier: Versions, looks: Versions) -> bool:
    signatures = [[each.signature for each in _with_sheets(versions)] for versions in (earlier, looks)]
    return are_same(earlier, looks) and signatures[0] == signatures[1]


def _with_sheets(versions: Versions) -> list[FileVersion]:
    return [each for brain in versions for each in (brain, *brain.sheets.values())]


def _is_growing(earlier: Versions, looks: Versions) -> bool:
    """As one does that is copied over a slow network. Its first half may well be a brain."""
    pairs = (
        (old.content, new.content)
        for old in _with_sheets(earlier)
        for new in _with_sheets(looks)
        if old.file == new.file
    )
    return any(
        isinstance(old, bytes) and isinstance(new, bytes) and old != new and new.startswith(old) for old, new in pairs
    )
