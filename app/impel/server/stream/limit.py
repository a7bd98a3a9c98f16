"""Limits the streams that are open, since each holds a file descriptor for as long as its game likes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from impel.limits import Limits
from impel.server.problems import HttpProblem

if sys.platform != "win32":
    import resource


class StreamLimit:
    def __init__(self, limits: Limits) -> None:
        self._open = 0
        self._most, self._limit = limits.streams, limits.exceeded("streams", "streams")
        # The other half is for requests, files and worker processes.
        if sys.platform != "win32" and 0 < (half := resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2) < self._most:
            hint = 'Raise the limit that "ulimit -Hn" shows.'
            self._most = half
            self._limit = f"the limit of {half:,} streams, which is half of the sockets that it can hold. {hint}"

    @contextmanager
    def holding_one(self) -> Iterator[None]:
        if self._open >= self._most:
            raise HttpProblem(503, f"This worker has reached {self._limit}", headers={"Retry-After": "1"})
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1


def allow_sockets_for(limits: Limits) -> None:
    """The soft limit is often 1,024, which games that all connect at once would use up before any was refused."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.streams if hard == resource.RLIM_INFINITY else min(hard, 2 * limits.streams)
        # macOS has a lower cap than the one that it reports.
        with suppress(ValueError, OSError):
            if 0 <= soft < wanted:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
