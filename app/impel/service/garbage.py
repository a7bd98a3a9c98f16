"""Keeps Python's search for garbage short, since it stops every request."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

from impel.loading.collector import collector_paused

# Searching gets at most this share of the time.
_SHARE = 0.02
_MANY_OBJECTS = 20_000
_FREEZES_BETWEEN_THAWS = 30


class Collector:
    """A large brain is set aside from searches. It has no cycles, so it is still freed once it is replaced."""

    def __init__(self) -> None:
        self._freezes = 0
        self._is_due = False
        self._not_before = 0.0

    @contextmanager
    def loading(self) -> Iterator[None]:
        with collector_paused():
            before = gc.get_count()[0]
            try:
                yield
            finally:
                self._is_due = True
                if gc.get_count()[0] - before > _MANY_OBJECTS:
                    self._freezes += 1
                    gc.freeze()

    def collect_if_due(self) -> None:
        """Python alone would let the garbage of hundreds of loads pile up."""
        if not self._is_due or time.monotonic() < self._not_before:
            return
        start, is_thawing = time.thread_time(), self._freezes >= _FREEZES_BETWEEN_THAWS
        # Some garbage is set aside with each brain, so now and then everything is searched.
        if is_thawing:
            gc.unfreeze()
        gc.collect()
        if is_thawing:
            gc.freeze()
            self._freezes = 0
        self._is_due = False
        self._not_before = time.monotonic() + (time.thread_time() - start) / _SHARE
