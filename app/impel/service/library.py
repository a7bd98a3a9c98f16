"""The brains being served, kept in step with their files."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from impel.editor.files.disk import recover
from impel.editor.files.store import take_saved
from impel.errors import ContentError, ImpelError, Problem, printable
from impel.limits import Limits
from impel.loading.folder import ServedFolder, by_name
from impel.loading.loader import load_named
from impel.runtime.brain import Brain
from impel.service import lanes
from impel.service.garbage import Collector
from impel.service.watching import POLL_SECONDS, Content, FolderWatch

_log = logging.getLogger("impel")


class Shelved(NamedTuple):
    """`brain` is the last version that loaded, and `problems` are those of the files as they are now."""

    brain: Brain | None
    problems: tuple[Problem, ...]
    sources: frozenset[Path]


class _SettledFolder(ServedFolder):
    """The folder as the watch last saw it. It notes which files a brain reads."""

    def __init__(self, root: Path, limits: Limits, contents: Mapping[Path, Content]) -> None:
        super().__init__(root, limits)
        self.files = by_name(sorted(contents))
        self.files_read: set[Path] = set()
        self._contents = contents

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        self.files_read.add(file)
        if isinstance(content := self._contents[file], bytes):
            return content
        raise ContentError(content)


class Library:
    def __init__(self, root: Path, limits: Limits, is_read_only: bool = False) -> None:
        if not is_read_only:
            try:
                recover(root)
            except ImpelError as error:
                _log.warning("%s", error)
        self.limits = limits
        # Replaced whole and never changed, so a request reads it without a lock.
        self.shelf: Mapping[str, Shelved] = {}
        self.root = root
        # Each is told of a brain that was reloaded, and whether it loaded.
        self.listeners: list[Callable[[str, bool], None]] = []
        self._collector = Collector()
        self._refreshing = threading.Lock()
        self._watch = FolderWatch(ServedFolder(root, limits))
        self._files: dict[str, list[Path]] = {}
        self._known_closed: set[Path] = set()
        self._warn_of_closed_places()
        self._has_started = False
        self._reload(set(self._watch.settled))
        self._has_started = True

    def refresh(self) -> None:
        with self._refreshing:
            if changed := self._watch.poll():
                self._reload(changed)
            self._warn_of_closed_places()

    def _warn_of_closed_places(self) -> None:
        for place in sorted(map(str, self._watch.closed - self._known_closed)):
            _log.warning("%s cannot be read, so brains there serve as they were: Permission denied.", printable(place))
        self._known_closed = self._watch.closed

    def catch_up(self) -> None:
        """After a save, so that the next decision follows it."""
        # The save stands even if the folder cannot be read just now, and a later poll will find it.
        with self._refreshing, suppress(OSError):
            if (names := take_saved(self.root)) and (changed := self._watch.take(names)):
                self._reload(changed)

    @contextmanager
    def following_changes(self) -> Iterator[None]:
        stop = threading.Event()
        threading.Thread(target=self._follow, args=[stop], name="impel-reload", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _follow(self, stop: threading.Event) -> None:
        was_failing = False
        while not stop.wait(POLL_SECONDS):
            self._collector.collect_if_due()
            try:
                self.refresh()
            except (OSError, MemoryError) as error:
                if not was_failing:
                    cause = error.strerror if isinstance(error, OSError) else "Out of memory"
                    _log.warning("The content folder cannot be read, so its brains serve as they were: %s.", cause)
                was_failing = True
            else:
                was_failing = False

    def _reload(self, changed: set[Path]) -> None:
        folder = _SettledFolder(self.root, self.limits, self._watch.settled)
        before, self._files = self._files, folder.files
        # A file that comes or goes can also supply a missing ancestor, or clash with one's name.
        changed = changed | {
            file for name, files in before.items() if folder.files.get(name) != files for file in files
        }
        for name, files in folder.files.items():
            old = self.shelf.get(name)
            if old is None or changed & {*files, *old.sources} or (old.problems and before != folder.files):
                self.shelf = {**self.shelf, name: self._load(folder, name, old)}
                for listener in self.listeners:
                    listener(name, not self.shelf[name].problems)
        for name in self.shelf.keys() - folder.files.keys():
            _log.info("%s is gone.", printable(name), extra={"event": "removed", "brain": name})
        self.shelf = {name: self.shelf[name] for name in folder.files}
        for annex in (lanes.LARGE_BODIES, lanes.SLOW_BODIES):
            annex.keep_only({name: each.brain for name, each in self.shelf.items()})

    def _load(self, folder: _SettledFolder, name: str, old: Shelved | None) -> Shelved:
        folder.files_read = set()
        try:
            with self._collector.loading():
                brain = load_named(folder, name)
        except ContentError as error:
            problems = tuple(error.problems)
        except Exception as error:
            # One brain must not stop the others, even by finding a bug.
            message = f"Impel has a bug that this file brings out: {type(error).__name__}: {error}"
            problems = (Problem(folder.label(folder.files[name][0]), 1, 1, message),)
        else:
            if self._has_started:
                event = "reloaded" if old else "added"
                facts = {"event": event, "brain": name, "revision": brain.revision}
                _log.info("%s %s, at revision %s.", printable(name), event, brain.revision, extra=facts)
            return Shelved(brain, (), frozenset(folder.files_read))
        last_good = old.brain if old else None
        if old is None or old.problems != problems:
            outcome = f"revision {last_good.revision} keeps serving" if last_good else "it cannot decide yet"
            facts = {"event": "broken", "brain": name}
            _log.warning("%s\n%s has mistakes, so %s.", ContentError(problems), printable(name), outcome, extra=facts)
        return Shelved(last_good, problems, frozenset(folder.files_read))
