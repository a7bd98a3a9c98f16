"""All that one of the editor's worker processes keeps between calls. It answers one at a time, so it needs no lock."""

from pathlib import Path
from typing import Any, TypeVar, cast

from impel.content.index import FolderIndex, IndexedFolder
from impel.limits import Limits

Cache = TypeVar("Cache")


class WorkerState:
    def __init__(self, root: Path, limits: Limits) -> None:
        self._index = FolderIndex(root, limits)
        self._caches: dict[type, Any] = {}

    def folder(self) -> IndexedFolder:
        return IndexedFolder(self._index)

    def cache(self, kind: type[Cache]) -> Cache:
        if kind not in self._caches:
            self._caches[kind] = kind()
        return cast(Cache, self._caches[kind])
