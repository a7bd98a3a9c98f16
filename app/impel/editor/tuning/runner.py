"""The process that runs one of the server's tunings.

It reads a pickled tuning, and writes what changes in the job's state as JSON Lines. One more byte of input finishes the
search early. The end of the input cancels it, so it also ends with a server that is killed.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

import orjson

from impel.errors import ImpelError
from impel.tools.tuning.search import Tuning, evolve
from impel.tools.tuning.verdicts import conclude
from impel.tools.workers import Workers

_NICENESS = 5


def main() -> None:
    # Kept from the workers, and from whatever prints.
    orders, reports = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        # A game's decisions come first.
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def report(**update: object) -> None:
        line = orjson.dumps(update) + b"\n"
        while line:
            line = line[os.write(reports, line) :]

    is_enough, is_cancelled = threading.Event(), threading.Event()
    with suppress(KeyboardInterrupt, BrokenPipeError, EOFError):
        try:
            tuning = pickle.load(orders)
            threading.Thread(target=_listen, args=(orders, is_enough, is_cancelled), daemon=True).start()
            _run(tuning, is_enough, is_cancelled, report)
        except ImpelError as error:
            report(status="failed", failure=str(error))
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def _listen(orders: BinaryIO, is_enough: threading.Event, is_cancelled: threading.Event) -> None:
    while orders.read(1):
        is_enough.set()
    is_cancelled.set()
    signal.raise_signal(signal.SIGINT)


def _run(
    tuning: Tuning, is_enough: threading.Event, is_cancelled: threading.Event, report: Callable[..., None]
) -> None:
    with Workers() as workers:
        for progress in evolve(tuning, workers):
            report(generations=progress.history[-1:])
            # Python drops an interrupt that arrives during a finaliser or a callback from C.
            if is_cancelled.is_set():
                return
            if is_enough.is_set():
                break
        report(status="scoring")
        result = conclude(tuning, workers, progress.population[0])
    report(status="done", result=result)


if __name__ == "__main__":
    main()
