"""A process for each core of this machine, through joblib."""

import gc
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import Any

import joblib
import numpy as np
from joblib.parallel import LokyBackend

from impel.errors import ImpelError
from impel.limits import GC_THRESHOLD
from impel.tools.workers.interrupts import interrupts_held
from impel.tools.workers.payloads import Payload, call


def count() -> int:
    return int(joblib.cpu_count())


class Cores:
    def __init__(self, parallel: Any) -> None:
        self._parallel = parallel
        self._results: Generator[Any] | None = None

    def map(self, payload: Payload, items: list[Any]) -> Iterator[Any]:
        self.abandon()
        # joblib hands a large array over as one mapped file, where it would copy bytes into every batch.
        data = np.frombuffer(payload.data, np.uint8)
        try:
            with interrupts_held():
                self._results = results = self._parallel(
                    joblib.delayed(_call_with_key)(payload.key, data, each) for each in items
                )
            for key, result in results:
                # After a map has failed, joblib can hand what it had queued for that one to the next.
                if key == payload.key:
                    yield result
        except BrokenExecutor:
            raise ImpelError("A worker process was killed, perhaps because memory ran out.") from None

    def abandon(self) -> None:
        if self._results is not None:
            with warnings.catch_warnings():
                # It warns that some results were never used.
                warnings.simplefilter("ignore", UserWarning)
                self._results.close()


def _call_with_key(key: str, data: Any, item: object) -> tuple[str, Any]:
    return key, call(key, data, item)


@contextmanager
def started() -> Iterator[Cores]:
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    backend = LokyBackend(initializer=_serve_until_cut, initargs=(lifeline,))
    with lifeline, held_end, joblib.Parallel(count(), backend, return_as="generator") as parallel:
        cores = Cores(parallel)
        try:
            yield cores
        finally:
            cores.abandon()
            # joblib would keep its idle processes for five minutes.
            backend.abort_everything(ensure_ready=False)


def _serve_until_cut(lifeline: Any) -> None:
    """A worker leaves Ctrl+C to its parent, and ends with it, even if that is killed outright."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
