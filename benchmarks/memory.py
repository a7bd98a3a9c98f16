"""Memory, by tracemalloc, which sees the allocations of Python and NumPy, and so the engine's frames."""

import gc
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def peak_bytes(work: Callable[[], object]) -> int:
    """The most that the work held at once, its result included."""
    gc.collect()
    tracemalloc.start()
    try:
        # A new thread has no buffers left from earlier calls, which would otherwise go uncounted.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(work).result()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
