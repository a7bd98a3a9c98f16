"""Runs routines on the C core. The structs mirror those of `engine/core.h`."""

import math
import threading
from collections.abc import Callable, Sequence
from ctypes import Structure, addressof, c_bool, c_char_p, c_int32, c_int64, c_uint64, c_void_p
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from impel.engine.core import fields, function
from impel.engine.lists import NO_LISTS, RECORD, REPORT, Lists, event_size
from impel.errors import SettingError
from impel.ir.domains import extent_of
from impel.ir.image_layout import CHUNK_ROWS
from impel.ir.images import image_of
from impel.ir.routine import Routine

Column: TypeAlias = NDArray[np.float64]

# Longer blocks spread each instruction's set-up over more rows, for as long as the registers stay in the L2 cache.
# A length near a multiple of 512 is slower, since the registers would then lie a whole number of pages apart.
_FEWEST_ROWS, _BLOCK_ROWS = 32, 704
_REGISTER_BYTES = 256 << 10
# Several agents share a block while their rows of a product fit in buffers of this length.
_BLOCK_COMBINATIONS = 4096
# Giving up the GIL for less than this many instruction-rows costs more than it frees.
_LONG_RUN = 20_000
_KEPT_FRAMES, _MOST_KEPT_ROWS = 16, 1 << 13
_NO_ROOM = memoryview(b"")

_is_sound = function("impel_is_sound", c_bool, c_char_p, c_uint64)
_frame_size = function("impel_frame_size", c_uint64, c_char_p, c_int32, c_int32)
_frame_init = function("impel_frame_init", c_void_p, c_void_p, c_char_p, c_int32, c_int32, c_int32)
_read_registers = function("impel_read_registers", None, c_void_p, c_void_p)

# The baseline, AVX2 or AVX-512, counted from 0. All give the same bits.
VECTORS: int = function("impel_widest_vectors", c_int32)()


@cache
def _entry_point(releases_gil: bool) -> Callable[..., bool]:
    # With no parameter declared, ctypes has nothing to convert.
    return function("impel_run", c_bool, releases_gil=releases_gil)


@lru_cache(_KEPT_FRAMES)
def _checked_image(routine: Routine) -> bytes:
    if not _is_sound(image := image_of(routine), len(image)):
        raise RuntimeError("The engine refused the code that it was given.")
    return image


def _memory_for(routine: Routine, size: int) -> NDArray[np.uint8]:
    try:
        return np.empty(size, np.uint8)
    except MemoryError:
        if not routine.searches:
            raise
        cause = f"This brain's search could need {size / 2**30:,.0f} GiB, which this machine does not have."
        raise SettingError(f"{cause} Lower IMPEL_MAX_SEARCH_STATES.") from None


class ColumnError(Exception):
    """A column holds NaN or infinity, or is shorter than its counts say."""


class Cursor(Structure):
    """Deals the agents out to threads that each run the same columns. Only for a Program without groups."""

    _fields_ = fields(c_int64, "next_agent threads")


class _Job(Structure):
    _fields_ = (
        *fields(c_void_p, "frame columns cursor"),
        *fields(c_int32, "agents first_agent"),
        *(("events", c_char_p), ("event_count", c_int64)),
        *(("reports", c_char_p), ("report_count", c_int64)),
        *(("records", c_char_p), ("record_count", c_int64)),
        ("next_records", c_void_p),
        *fields(c_int64, "record_room next_record_count"),
        ("lacks_rows", c_bool),
    )


class Frame:
    """The working memory of one run at a time. In a block, `rows` bounds a register's and `combinations` a buffer's."""

    def __init__(self, routine: Routine, rows: int, combinations: int = 0) -> None:
        self.routine, self.combinations = routine, combinations
        # The job holds bare addresses, so whatever it points at must live as long as the frame.
        self.image = _checked_image(routine)
        self._table = np.zeros((len(routine.program.columns) + len(routine.results), 3), np.int64)
        self._columns: Sequence[Column] = ()
        self.lists, self._next_records = NO_LISTS, _NO_ROOM
        self._event_size = event_size(routine.program.tick)
        self._handler_writes = max((len(each.program.writes) for each in routine.handlers), default=0)
        self.job = _Job(None, self._table.ctypes.data)
        self._lay_out(rows)

    def _lay_out(self, rows: int) -> None:
        memory = _memory_for(self.routine, _frame_size(self.image, rows, self.combinations))
        self.job.frame = _frame_init(memory.ctypes.data, self.image, rows, self.combinations, VECTORS)
        self.rows, self._memory = rows, memory

    def run_with_more_rows(self, call: Callable[[], bool]) -> bool:
        """After a bound call has failed. How long a draw's shortlist is shows only while it runs."""
        while self.job.lacks_rows:
            self._lay_out(4 * self.rows)
            if call():
                return True
        return False

    def bind(self, agents: int, columns: Sequence[Column]) -> Callable[[], bool]:
        """Point the frame at the input and result columns. The returned call runs it, and tells if that succeeded."""
        self._columns, self.job.agents = columns, agents
        self._table[:] = np.array(
            [(column.ctypes.data, len(column), column.strides[0] // column.itemsize) for column in columns],
            np.int64,
        ).reshape(-1, 3)
        work = max(agents, self.rows, self.combinations) * (len(self.routine.code) + len(self.routine.constants) // 16)
        releases_gil = work > _LONG_RUN or self.routine.program.is_open_ended
        call = partial(_entry_point(releases_gil), c_void_p(addressof(self.job)))
        call.frame = self  # type: ignore[attr-defined]
        return call

    def give(self, lists: Lists, written_rows: int = 0) -> None:
        """For the runs that follow. `written_rows` bounds the rows of the routine's own writes."""
        job = self.job
        job.events, job.reports, job.records = events, reports, records = self.lists = lists
        job.event_count = event_count = len(events) // self._event_size
        job.report_count, job.record_count = len(reports) // REPORT.size, len(records) // RECORD.size
        room = job.record_count + event_count * self._handler_writes + written_rows
        if room > job.record_room:
            memory = np.empty(room * RECORD.size, np.uint8)
            self._next_records, job.next_records, job.record_room = memory.data, memory.ctypes.data, room

    def next_records(self) -> bytes:
        return self._next_records[: self.job.next_record_count * RECORD.size].tobytes()

    def release(self) -> None:
        """Lets go of the columns and the lists. The frame must be bound again before it runs."""
        self._columns = ()
        if self.lists != NO_LISTS or self.job.record_room:
            self._next_records, self.job.record_room = _NO_ROOM, 0
            self.give(NO_LISTS)

    def registers(self) -> Column:
        """For each row of the last block, every register's value."""
        values = np.empty((self.rows, self.routine.register_count))
        _read_registers(self.job.frame, values.ctypes.data)
        return values


class Runner:
    """Runs one routine on one thread, for one part of a batch after another."""

    def __init__(self, routine: Routine, lists: Lists = NO_LISTS, cursor: Cursor | None = None) -> None:
        self._routine, self._lists, self._cursor = routine, lists, cursor
        self._frame: Frame | None = None

    def run(self, agents: int, inputs: Sequence[Column], results: Sequence[Column], first_agent: int = 0) -> bytes:
        """Fills `results`, and gives the agents' next records. An input may be strided, and a step of 0 repeats."""
        program = self._routine.program
        frame = self._frame_for(*room_for(self._routine, agents, inputs))
        frame.job.cursor, frame.job.first_agent = self._cursor and addressof(self._cursor), first_agent
        try:
            if program.writes or self._lists != NO_LISTS:
                written = (_rows_of(program.groups_of(each.domain), agents, inputs) for each in program.writes)
                frame.give(self._lists, sum(written))
            call = frame.bind(agents, [*inputs, *results])
            if not call() and not frame.run_with_more_rows(call):
                raise ColumnError
            return frame.next_records()
        finally:
            frame.release()

    def _frame_for(self, rows: int, combinations: int) -> Frame:
        routine = self._routine
        if routine.has_loops:
            # In powers of two, so that one frame serves while the counts of members vary.
            room = [1 << (each - 1).bit_length() for each in (rows, combinations)]
            is_kept = max(rows, combinations) <= _MOST_KEPT_ROWS
        else:
            room, is_kept = [rows, 0], rows == _full_block(routine)
        if is_kept and not routine.searches:
            return _kept_frame(routine, threading.get_ident(), *room)
        if not self._frame or self._frame.rows < rows or self._frame.combinations < combinations:
            self._frame = Frame(routine, rows, combinations)
        return self._frame


def run(routine: Routine, agents: int, inputs: Sequence[Column], results: Sequence[Column]) -> None:
    Runner(routine).run(agents, inputs, results)


def _rows_of(groups: Sequence[int], agents: int, counts: Sequence[Column]) -> int:
    """Of the domain that has these groups as its axes."""
    return int(np.sum(math.prod(counts[group] for group in groups))) if groups else agents


@lru_cache(_KEPT_FRAMES)
def _kept_frame(routine: Routine, thread: int, rows: int, combinations: int) -> Frame:
    """Laying out a frame takes as long as a thousand decisions, and a game runs the same few routines each tick."""
    return Frame(routine, rows, combinations)


def room_for(routine: Routine, agents: int, counts: Sequence[Any]) -> tuple[int, int]:
    """A frame's rows and combinations. Each of `counts` is a group's members: the most, or each agent's."""
    rows, combinations, visited = extent_of(routine, counts)
    buffered = max(min(_BLOCK_COMBINATIONS, agents * combinations), combinations)
    chunk = min(CHUNK_ROWS, agents * visited) if routine.has_loops else 1
    return max(min(_full_block(routine), agents * max(1, rows)), rows, chunk), buffered


def _full_block(routine: Routine) -> int:
    affordable = _REGISTER_BYTES // (8 * routine.register_count + 1) // _FEWEST_ROWS * _FEWEST_ROWS
    return min(_BLOCK_ROWS, max(_FEWEST_ROWS, affordable))
