"""Spreads the parts of a batch over threads. The engine lets go of the GIL, so they run side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

MOST_THREADS = 256

_Part = TypeVar("_Part")


def run_each(work: Callable[[_Part], object], parts: Sequence[_Part], threads: int) -> None:
    """The calling thread is one of the `threads`. No part is still at work once this returns or raises."""
    waiting = iter(parts)

    def work_off() -> None:
        for part in waiting:
            work(part)

    helpers = [_pool(os.getpid()).submit(work_off) for _ in range(min(threads, len(parts)) - 1)]
    try:
        work_off()
    finally:
        # One that has not begun is queued behind another batch, and nothing is left for it.
        begun = [helper for helper in helpers if not helper.cancel()]
        if begun:
            wait(begun)
    for helper in begun:
        helper.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes as long as thousands of decisions, so they are kept. A fork inherits none."""
    return ThreadPoolExecutor(MOST_THREADS, "impel")
