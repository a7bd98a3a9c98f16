"""The brains being served, kept in step with their files."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from impel.content.index import FolderIndex, Snapshot
from impel.content.outcomes import Outcome, load_outcome
from impel.content.saving.disk import recover
from impel.content.watching import FolderWatch, times_to_poll
from impel.errors import ContentError, ImpelError, Problem, printable
from impel.limits import Limits
from impel.runtime.brain import Brain
from impel.server.garbage import Collector

_log = logging.getLogger("impel")


class RegistryEntry(NamedTuple):
    """`brain` is the last version that loaded, and `problems` are those of the files as they are now."""

    brain: Brain | None
    problems: tuple[Problem, ...]
    # For an abstract brain, which is never served: the descendants that are. None for any other.
    descendants: tuple[str, ...] | None = None

    @property
    def is_abstract(self) -> bool:
        return self.descendants is not None


class Registry:
    def __init__(self, root: Path, limits: Limits, is_read_only: bool = False, force_polling: bool = False) -> None:
        if not is_read_only:
            try:
                recover(root)
            except ImpelError as error:
                _log.warning("%s", error)
        self.limits = limits
        # Replaced whole and never changed, so a request reads it without a lock.
        self.entries: Mapping[str, RegistryEntry] = {}
        self.root = root
        self.index = FolderIndex(root, limits)
        # Each is told of a brain that was reloaded, and whether it loaded.
        self.listeners: list[Callable[[str, bool], None]] = []
        # Guards the watch and what is served. No brain loads under it, so a long reload holds up no save.
        self._lock = threading.Lock()
        self._force_polling = force_polling
        self._collector = Collector()
        self._watch = FolderWatch(self.index)
        self._outcomes: dict[str, Outcome] = {}
        self._known_closed: set[Path] = set()
        self._warn_of_closed_places()
        self._has_started = False
        self._reload(set(self._watch.settled.files), {})
        self._has_started = True

    def refresh(self) -> None:
        with self._lock:
            changed = self._watch.poll()
            self._warn_of_closed_places()
        if changed:
            self._reload(changed, {})

    def _warn_of_closed_places(self) -> None:
        for place in sorted(map(str, self._watch.closed - self._known_closed)):
            _log.warning("%s cannot be read, so brains there serve as they were: Permission denied.", printable(place))
        self._known_closed = self._watch.closed

    def serve_saved(self, names: set[str], loaded: Mapping[str, Outcome]) -> None:
        """After a save, so that the next decision follows it. `loaded` is what its check loaded."""
        # The save stands even if the folder cannot be read just now, and a later poll will find it.
        with suppress(OSError):
            with self._lock:
                self._watch.take(names)
            # Even if a poll has taken them first, since it may still be loading them.
            self._reload(names, loaded)

    def load(self, folder: Snapshot, name: str) -> Outcome:
        """Loads a brain that may come to be served."""
        with self._collector.loading():
            return load_outcome(folder, name)

    @contextmanager
    def following_changes(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._follow, args=[stop], name="impel-reload", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            # Python must not exit while the thread is inside watchfiles. A long reload need not be waited for.
            thread.join(timeout=1)

    def _follow(self, stop: threading.Event) -> None:
        was_failing = False
        for _ in times_to_poll([self._watch], stop, self._force_polling):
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

    def _reload(self, changed: set[str], loaded: Mapping[str, Outcome]) -> None:
        with self._lock:
            files = self._watch.settled.files
            reached = changed | {
                name
                for name, old in self._outcomes.items()
                if not changed.isdisjoint(old.sources)
                or (old.listing is not None and old.listing is not files)
                or old.family is not None
            }
        for name in sorted(reached):
            outcome = loaded.get(name)
            while folder := self._serve_if_current(name, outcome):
                outcome = self._load_safely(folder, name)
        with self._lock:
            files = self._watch.settled.files
            for name in self.entries.keys() - files.keys():
                _log.info("%s is gone.", printable(name), extra={"event": "removed", "brain": name})
                del self._outcomes[name]
            if list(self.entries) != list(files):
                self.entries = {name: self.entries[name] for name in files if name in self.entries}

    def _serve_if_current(self, name: str, outcome: Outcome | None) -> Snapshot | None:
        """Gives the folder to load the brain from, if what is served and `outcome` are both out of date."""
        with self._lock:
            folder, served = self._watch.settled, self._outcomes.get(name)
            if name not in folder.files or (served and served.holds_in(folder)):
                return None
            if outcome is None or not outcome.holds_in(folder):
                return folder
            old = self.entries.get(name)
            if outcome.family:
                new = RegistryEntry(None, outcome.problems, outcome.family[1])
            else:
                new = RegistryEntry(outcome.brain or (old.brain if old else None), outcome.problems)
            self._outcomes[name], self.entries = outcome, {**self.entries, name: new}
            self._log_load(name, old, new)
            for listener in self.listeners:
                listener(name, not new.problems)
            return None

    def _load_safely(self, folder: Snapshot, name: str) -> Outcome:
        try:
            return self.load(folder, name)
        except Exception as error:
            # One brain must not stop the others, even by finding a bug. It is tried again after any change.
            message = f"Impel has a bug that this file brings out: {type(error).__name__}: {error}"
            problem = Problem(folder.label(folder.files[name][0]), 1, 1, message)
            return Outcome(None, (problem,), folder.versions, folder.files)

    def _log_load(self, name: str, old: RegistryEntry | None, new: RegistryEntry) -> None:
        if new.is_abstract and old and old.brain:
            facts = {"event": "removed", "brain": name}
            _log.info("%s is abstract now, so it is no longer served.", printable(name), extra=facts)
        if new.is_abstract and not new.problems:
            return
        if new.brain and not new.problems:
            if self._has_started:
                event = "reloaded" if old else "added"
                facts = {"event": event, "brain": name, "revision": new.brain.revision}
                _log.info("%s %s, at revision %s.", printable(name), event, new.brain.revision, extra=facts)
        elif old is None or old.problems != new.problems:
            outcome = f"revision {new.brain.revision} keeps serving" if new.brain else "it cannot decide yet"
            outcome = "its descendants may not load" if new.is_abstract else outcome
            facts = {"event": "broken", "brain": name}
            mistakes = ContentError(new.problems)
            _log.warning("%s\n%s has mistakes, so %s.", mistakes, printable(name), outcome, extra=facts)
