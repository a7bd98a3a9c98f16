"""Spreads independent pieces of work over this machine's cores, or over a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self, TypeVar

from impel.workers.parcels import Parcel

if TYPE_CHECKING:
    from impel.workers.cluster import Cluster
    from impel.workers.cores import Cores

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Workers:
    """A context manager. Leaving it, for any reason, stops all the work that it started."""

    def __init__(self, cluster: str | None = None) -> None:
        self._address = cluster
        self._exits = ExitStack()
        self._pool: Cluster | Cores | None = None
        self._packed: tuple[object, object, Parcel] | None = None

    def __enter__(self) -> Self:
        if self._address is not None:
            from impel.workers.cluster import connected

            self._pool = self._exits.enter_context(connected(self._address))
        return self

    def __exit__(self, *_: object) -> None:
        self._pool = self._packed = None
        self._exits.close()

    def map(
        self, function: Callable[[_Shared, _Item], _Result], shared: _Shared, items: Iterable[_Item]
    ) -> Iterator[_Result]:
        """Yields `function(shared, item)` for each item, in order. Finish with one map before starting the next.

        A worker unpickles `shared` once, and keeps it for as long as the same object is given, so it must not change.
        """
        work = list(items)
        if self._pool is None:
            from impel.workers import cores

            if len(work) < 2 or cores.count() < 2:
                return (function(shared, item) for item in work)
            self._pool = self._exits.enter_context(cores.started())
        if self._packed is None or self._packed[0] is not function or self._packed[1] is not shared:
            self._packed = function, shared, Parcel.of(function, shared)
        return self._pool.map(self._packed[2], work)
