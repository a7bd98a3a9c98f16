"""Keeps compiled kernels on disk.

numba's cache watches only the file of the function that it compiles, but it keys on closure variables too. Closing
over a fingerprint makes a change to any kernel compile afresh.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numba
from numba.core import event

from impel.engine.cache_folder import Locator


def fingerprint_of(sources: Iterable[Path]) -> int:
    settings = repr(numba.config.BOUNDSCHECK).encode()
    return int(hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + settings).hexdigest()[:12], 16) + 1


def cached(compile_: Callable[..., Any]) -> Any:
    # The setting is the whole process's, so it is put back for other users of numba.
    chosen = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = chosen or f"{Locator.__module__}.{Locator.__name__}"
    try:
        return compile_(cache=True)
    except (RuntimeError, OSError):
        # There is no folder that the cache can be written to.
        return compile_()
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = chosen


def on_first_compile(notify: Callable[[], object] | None) -> AbstractContextManager[Any]:
    listening: AbstractContextManager[Any] = event.install_listener("numba:compile", _FirstCompile(notify))
    return listening


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self, notify: Callable[[], object] | None) -> None:
        self._notify = notify

    def on_start(self, _: object) -> None:
        notify, self._notify = self._notify, None
        if notify:
            notify()

    def on_end(self, _: object) -> None:
        pass
