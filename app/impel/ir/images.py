"""A routine as one run of bytes, which the engine checks and then runs in place. `tables.py` has the layouts."""

from itertools import accumulate
from typing import Any

import numpy as np

from impel.ir.program import FIRST_GROUP, Search
from impel.ir.routine import Routine
from impel.ir.tables import MOST_STATES, Move, RoutineHeader, SearchHeader

_ALIGNMENT = 8
_SEARCH_BYTES = 4 * len(SearchHeader._fields)


def image_of(routine: Routine) -> bytes:
    image, program = _Parts(4 * len(RoutineHeader._fields)), routine.program
    header = RoutineHeader(
        *(routine.register_count, program.group_count, len(routine.results)),
        *image.add(routine.code, "<u4"),
        *image.add(routine.operand_lists, "<u4"),
        *image.add(routine.constants, "<f8"),
        *image.add(program.columns),
        len(program.searches) if routine.searches else 0,
        image.add_bytes(_searches_of(routine) if routine.searches else b""),
    )
    return image.after(header)


def _searches_of(routine: Routine) -> bytes:
    searches = routine.program.searches
    parts, headers = _Parts(_SEARCH_BYTES * len(searches)), np.zeros((len(searches), len(SearchHeader._fields)))
    for index, step in routine.searches.items():
        parts.origin = _SEARCH_BYTES * index
        headers[index] = _search_header(searches[index], step, parts)
    return parts.after(headers)


def _search_header(search: Search, step: Routine, parts: "_Parts") -> SearchHeader:
    sizes = [len(changes) for changes in search.changes]
    firsts = list(accumulate(sizes, initial=0))
    moves = [Move(action, 1 + 2 * i + firsts[i], firsts[i], sizes[i]) for i, action in enumerate(search.actions)]
    return SearchHeader(
        parts.add_bytes(image_of(step)),
        *(search.variable_count, search.depth, min(search.most_states, MOST_STATES), search.is_lookahead),
        *parts.add(moves),
        *parts.add([variable for changes in search.changes for variable in changes]),
        *parts.add(sorted({each.domain for each in search.program.instructions if each.domain >= FIRST_GROUP})),
    )


class _Parts:
    """What follows some headers. Offsets count from `origin`."""

    def __init__(self, header_bytes: int) -> None:
        self._data = bytearray(header_bytes)
        self.origin = 0

    def add(self, items: Any, dtype: str = "<i4") -> tuple[int, int]:
        """Their count and their offset."""
        return len(items), self.add_bytes(np.asarray(items, dtype).tobytes())

    def add_bytes(self, data: bytes) -> int:
        self._data += bytes(-len(self._data) % _ALIGNMENT) + data
        return len(self._data) - len(data) - self.origin

    def after(self, headers: Any) -> bytes:
        start = np.asarray(headers, "<i4").tobytes()
        return start + self._data[len(start) :]
