"""Threads and worker processes, for work that is too long for the event loop.

A thread will do for the engine, which gives up the GIL, and for Python that needs the server's own objects. A long
call into C, or the garbage collections that millions of objects bring on, would hold the GIL and needs a process.
"""

import gc
import multiprocessing
import operator
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

import anyio

from impel.errors import ImpelError
from impel.limits import GC_THRESHOLD
from impel.server.problems import HttpProblem, problem_of
from impel.tools.workers.interrupts import interrupts_held

_Result = TypeVar("_Result")

_THREADS = 4
# Windows counts the wait in whole milliseconds, and would spin on less.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002


def favour_the_event_loop() -> None:
    """A request takes the GIL back several times, and by default waits 5 ms for a busy thread at each."""
    sys.setswitchinterval(_SWITCH_SECONDS)


class ProcessLocal(NamedTuple):
    """An argument of `in_process` that arrives as `make(*arguments)`. A process keeps the last one that it made."""

    make: Callable[..., object]
    arguments: tuple[object, ...]


class Executors:
    """Work queues only behind other work of the same instance. No thread or process starts before it is needed.

    With `processes=1`, every call finds its `ProcessLocal` as the last call left it.
    """

    def __init__(self, processes: int = 2) -> None:
        self._threads = anyio.CapacityLimiter(_THREADS)
        self._turns = anyio.Semaphore(processes)
        # A thread waits on each process that is at work.
        self._waiters = anyio.CapacityLimiter(processes)
        self._idle: list[_Worker] = []
        self._workers: set[_Worker] = set()
        self._is_closed = False

    async def in_thread(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        return await anyio.to_thread.run_sync(function, *arguments, limiter=self._threads)

    async def in_process(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """If the process dies, the call is made once more in a new one, so it must write no file.

        An `ImpelError` comes back as its `HttpProblem`.
        """
        async with self._turns:
            for _ in range(2):
                with suppress(EOFError, OSError), self._worker() as worker:
                    result: _Result
                    result, error = await anyio.to_thread.run_sync(
                        worker.call, function, arguments, limiter=self._waiters
                    )
                    break
            else:
                raise HttpProblem(503, "The process that did this was killed, perhaps for want of memory.")
        if error:
            raise error
        return result

    def close(self) -> None:
        """Ends the processes, even in the middle of a call."""
        self._is_closed = True
        while self._workers:
            self._workers.pop().kill()

    @contextmanager
    def _worker(self) -> Iterator["_Worker"]:
        if self._is_closed:
            raise HttpProblem(503, "The server is stopping. Send this again.")
        while self._idle and not self._idle[-1].is_alive():
            self._workers.discard(self._idle.pop())
        # The one that was used last has the warmest caches.
        self._workers.add(worker := self._idle.pop() if self._idle else _Worker())
        try:
            yield worker
        except BaseException:
            # It has died, or nobody awaits its answer any more.
            self._workers.discard(worker)
            worker.kill()
            raise
        self._idle.append(worker)


class _Worker:
    """A process on a pipe. A ProcessPoolExecutor hangs for good if its process dies partway through a long message."""

    def __init__(self) -> None:
        try:
            self._pipe, theirs = multiprocessing.Pipe()
            self._process = multiprocessing.get_context("spawn").Process(target=_serve, args=[theirs], daemon=True)
            with theirs, _safe_path(), interrupts_held():
                self._process.start()
        except OSError as error:
            raise HttpProblem(503, f"No process could be started for this: {error.strerror}.") from None

    def call(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        self._pipe.send((function, arguments))
        return self._pipe.recv()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    """Ctrl+C is left to the server, whose requests may still need this process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(GC_THRESHOLD)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    local = lru_cache(maxsize=1)(operator.call)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_outcome(local, *pipe.recv()))


def _outcome(
    local: Callable[..., object], function: Callable[..., Any], arguments: tuple[object, ...]
) -> tuple[Any, Exception | None]:
    try:
        given = [local(each.make, *each.arguments) if isinstance(each, ProcessLocal) else each for each in arguments]
        return function(*given), None
    except ImpelError as error:
        return None, problem_of(error)
    except Exception:
        return None, RuntimeError(f"A call failed in a worker process:\n{traceback.format_exc()}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A new process would otherwise run a signal.py or a socket.py that the current folder happens to hold."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before
