"""What `GET /metrics` tells Prometheus. No label's value comes from a request's own text."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from impel.server.registry import Registry
from impel.wording import encodable

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# In seconds: from one small decision, past a frame, to a long analysis.
_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 10.0)


class Metrics(Collector):
    """One worker's. Where there are several, prometheus-client keeps their numbers in a folder, and adds them up."""

    def __init__(self, registry: Registry) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        own, labels = CollectorRegistry(), ["method", "route", "status"]
        requests = Counter("impel_requests", "HTTP requests, and streams that were refused.", labels, registry=own)
        durations = Histogram(
            "impel_request_duration_seconds",
            "From a request's headers to the end of its reply.",
            labels,
            buckets=_BUCKETS,
            registry=own,
        )
        decisions = Counter("impel_decisions", "Decisions made, one for each agent.", ["brain"], registry=own)
        reloads = Counter("impel_reloads", "Brains read again after a change on disk.", ["outcome"], registry=own)
        self._streams = Gauge("impel_streams", "Open WebSocket connections.", registry=own, multiprocess_mode="livesum")
        Gauge("impel_workers", "Processes that answer requests.", registry=own, multiprocess_mode="livesum").set(1)
        # Finding a series by its labels takes longer than adding to it.
        self._request_series = cache(lambda *values: (requests.labels(*values), durations.labels(*values)))
        self._decision_series = cache(lambda brain: decisions.labels(encodable(brain)))
        # Made now, since Prometheus sees no rise in a series that begins at 1.
        self._reloads = {True: reloads.labels("loaded"), False: reloads.labels("broken")}

        folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        self._totals = MultiProcessCollector(None, folder) if folder else own  # type: ignore[no-untyped-call]
        self._reload_lock = FileLock(Path(folder, "reloads.lock"), thread_local=False) if folder else None
        self._registry = registry
        registry.listeners.append(self.count_reload)

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        """`route` is a template, such as `/v1/brains/{name}`."""
        requests, durations = self._request_series(method, route, status)
        requests.inc()
        durations.observe(seconds)

    def count_decisions(self, brain: str, count: int) -> None:
        self._decision_series(brain).inc(count)

    def count_reload(self, brain: str, has_loaded: bool) -> None:
        """Every worker reloads a saved file, so only one counts it: the first to take the lock, until it ends."""
        with suppress(TimeoutError):
            if self._reload_lock:
                self._reload_lock.acquire(blocking=False)
            self._reloads[has_loaded].inc()

    def open_stream(self) -> AbstractContextManager[None]:
        return self._streams.track_inprogress()

    def collect(self) -> Iterator[Metric]:
        yield from self._totals.collect()
        yield from _brains(self._registry)


def _brains(registry: Registry) -> Iterator[Metric]:
    states = dict.fromkeys(("serving", "stale", "broken"), 0)
    revisions = GaugeMetricFamily("impel_brain_info", "The revision that decides.", labels=["brain", "revision"])
    for name, entry in registry.entries.items():
        if entry.is_abstract:
            continue
        states["broken" if entry.brain is None else "stale" if entry.problems else "serving"] += 1
        if entry.brain:
            revisions.add_metric([encodable(name), entry.brain.revision], 1)
    brains = GaugeMetricFamily(
        "impel_brains", "Brains by state. A stale one has mistakes, and serves its last good version.", labels=["state"]
    )
    for state, count in states.items():
        brains.add_metric([state], count)
    yield from (brains, revisions)
