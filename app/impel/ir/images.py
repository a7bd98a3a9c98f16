"""A routine as one run of bytes, which the engine checks and then runs in place."""

from itertools import accumulate
from typing import Any

from impel.ir.image_layout import (
    MOST_STATES,
    HandlerHeader,
    Move,
    Reported,
    RoutineHeader,
    SearchHeader,
    TickHeader,
)
from impel.ir.packing import packed
from impel.ir.program import Search
from impel.ir.routine import Routine

_UNUSED_SEARCH = SearchHeader((), 0, 0, 0, 0, (), ())


def image_of(routine: Routine) -> bytes:
    return packed(header_of(routine))


def header_of(routine: Routine) -> RoutineHeader:
    program = routine.program
    searches = [
        _search_header(search, routine.searches[index]) if index in routine.searches else _UNUSED_SEARCH
        for index, search in enumerate(program.searches if routine.searches else ())
    ]
    counts = routine.register_count, routine.buffer_count, program.group_count, len(routine.results)
    arrays: tuple[Any, Any, Any] = routine.code, routine.operand_lists, routine.constants
    return RoutineHeader(
        *counts, program.columns, routine.products, routine.domains, *arrays, searches, _tick_header(routine)
    )


def _tick_header(routine: Routine) -> TickHeader:
    tick = routine.program.tick
    handlers = zip(routine.handlers, tick.handlers, strict=True)
    return TickHeader(
        *(tick.time, tick.last_time, tick.elapsed, tick.event, len(tick.changed_columns), tick.event_width),
        *(tick.timestamps, tick.lifetimes, tick.reports),
        [Reported(*pair) for pair in tick.reported],
        [HandlerHeader(header_of(code), handler.columns) for code, handler in handlers],
    )


def _search_header(search: Search, step: Routine) -> SearchHeader:
    sizes = [len(changes) for changes in search.changes]
    firsts = list(accumulate(sizes, initial=0))
    return SearchHeader(
        [header_of(step)],
        *(search.variable_count, search.depth, min(search.most_states, MOST_STATES), search.is_lookahead),
        [Move(action, 1 + 2 * i + firsts[i], firsts[i], sizes[i]) for i, action in enumerate(search.actions)],
        [variable for changes in search.changes for variable in changes],
    )
