"""Keeps several workers running, and stops them together.

Each worker holds one end of a pipe, and stops when the other end closes. So a stop that comes while a worker starts is
not lost, and no worker outlives a supervisor that was killed. uvicorn's supervisor has neither. It also keeps the port
open while its workers finish, so that a proxy waits there when it could go elsewhere, and under Wine Ctrl+C breaks it.
"""

import logging
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeAlias

from prometheus_client.multiprocess import mark_process_dead

from impel.errors import ImpelError

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_POLL_SECONDS = 0.1
# A worker that cannot start stops none that serve, and is not tried again at once.
_SECONDS_BETWEEN_TRIES = 2

_log = logging.getLogger("impel")


def on_stop_signal(stop: Callable[[], object]) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: stop())


class Lifeline:
    """A worker's end of the pipe."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def ready(self) -> None:
        """Tells the supervisor so. From now on, this process gets SIGTERM when it is time to stop."""
        with suppress(OSError):
            self._connection.send_bytes(b"ready")
        threading.Thread(target=self._watch, name="impel-lifeline", daemon=True).start()

    def _watch(self) -> None:
        with suppress(EOFError, OSError):
            self._connection.recv_bytes()
        # As a signal, it is handled after the Ctrl+C that caused it, which uvicorn would otherwise take for a second.
        signal.raise_signal(signal.SIGTERM)


Work: TypeAlias = Callable[[socket.socket, Lifeline], None]


class Supervisor:
    def __init__(self, work: Work, listener: socket.socket) -> None:
        self._work = work
        self._listener = listener
        self._workers: dict[Any, BaseProcess] = {}
        self._ready: set[Any] = set()
        self._is_stopping = self._is_announced = False
        self._next_start = 0.0

    def run(self, count: int, on_ready: Callable[[], object], seconds_to_stop: float) -> None:
        """Returns after a signal to stop. `on_ready` is called once, when all the workers first are."""
        on_stop_signal(self._stop)
        try:
            while not self._is_stopping:
                while len(self._workers) < count and time.monotonic() >= self._next_start:
                    self._start()
                # On Windows, Ctrl+C interrupts the wait.
                with suppress(InterruptedError):
                    for pipe in wait(list(self._workers), _POLL_SECONDS):
                        self._hear(pipe)
                if not self._is_announced and len(self._ready) == count:
                    self._is_announced = True
                    on_ready()
        finally:
            self._finish(time.monotonic() + seconds_to_stop)

    def _stop(self) -> None:
        self._is_stopping = True

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=self._work, args=(self._listener, Lifeline(theirs)))
        # The worker inherits this. Ctrl+C reaches it too, and would end its imports with a traceback.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            worker.start()
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        self._workers[ours] = worker

    def _hear(self, pipe: Any) -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
            self._ready.add(pipe)
            return
        worker, was_ready = self._workers.pop(pipe), pipe in self._ready
        self._ready.discard(pipe)
        pipe.close()
        worker.join()
        mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
        if self._is_stopping:
            return
        if not self._is_announced and not was_ready and (worker.exitcode or 0) > 0:
            raise ImpelError("A worker could not start, and another would do no better. The log has the cause.")
        if not was_ready:
            self._next_start = time.monotonic() + _SECONDS_BETWEEN_TRIES
        fields = {"event": "worker_died", "worker": worker.pid, "status": worker.exitcode}
        _log.warning("Worker %s ended with status %s. Starting another.", worker.pid, worker.exitcode, extra=fields)

    def _finish(self, deadline: float) -> None:
        self._listener.close()
        for pipe, worker in self._workers.items():
            # One that is still starting has nothing to finish.
            if pipe not in self._ready:
                worker.kill()
            pipe.close()
        for worker in self._workers.values():
            worker.join(max(0, deadline - time.monotonic()))
            if worker.is_alive():
                _log.error("Worker %s did not stop in time, and is killed.", worker.pid)
                worker.kill()
                worker.join()
