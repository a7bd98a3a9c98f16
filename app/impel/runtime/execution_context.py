"""Reusable buffers for deciding for one agent, so that a call allocates almost nothing."""

import math
import struct
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from impel.compiler.compiled import CompiledBrain
from impel.compiler.state_table import Given
from impel.compiler.variables import Input
from impel.engine.lists import Lists
from impel.engine.vm import Column, Frame, room_for
from impel.ir.keys import key_of
from impel.ir.program import Result
from impel.ir.routine import Routine
from impel.runtime.combinations import Combinations
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.member_columns import Columns
from impel.runtime.requests.rows import Id

_LEAST_ROOM, _MOST_SPARE = 4, 8
_GIVEN: tuple[Given, ...] = ("time", "last_time", "seed", "agent_key")


class ExecutionContext:
    """One routine bound to buffers with room for at least `counts` members of the groups. Not for two calls at once.

    Its `calls` are `pack`, `cells`, `run` and `read_head`. `pack` fills `cells` with the agent's time, last time, seed
    and key, then its inputs, then its slots. After a `run`, `read_head` gives the results of the routine "decide".
    """

    __slots__ = ("_compiled", "_counts", "_groups", "_most_members", "_results", "_written_rows", "calls", "frame")

    def __init__(self, compiled: CompiledBrain, routine: Routine, counts: Sequence[int]) -> None:
        program, layout, head_size = routine.program, compiled.state, len(compiled.program.routines["decide"])
        self._compiled, self._most_members = compiled, counts
        # Spare room in each group would multiply in their combinations.
        rooms = [
            max(1, count + count // 8) if compiled.combinations else max(_LEAST_ROOM, 1 << count.bit_length())
            for count in counts
        ]
        rooms += [len(table.names) for table in compiled.tables]
        rows = {each: math.prod(rooms[group] for group in program.groups_of(each)) for each in program.domains}
        resting = np.array([layout.resting.get(column, 0.0) for column in range(len(program.columns))])
        columns = list(np.broadcast_to(resting[:, None], (len(resting), max([1, *rooms]))))

        def buffer_for(some: Sequence[int | None], count: int) -> memoryview:
            """A row at a time. A place that is None is filled too, but no column reads it."""
            buffer = np.zeros((count, len(some)))
            for column, values in zip(some, buffer.T, strict=True):
                if column is not None:
                    columns[column] = values
            return buffer.reshape(-1).data

        own = [*map(layout.given.get, _GIVEN), *_columns_of(compiled.inputs), *(slot.column for slot in layout.slots)]
        pack, cells = struct.Struct(f"{len(own)}d").pack_into, buffer_for(own, 1)
        self._counts = buffer_for(range(len(counts)), 1)
        self._groups = []
        for group, room in zip(compiled.groups, rooms, strict=False):
            has_keys = group.domain in layout.member_keys
            own = [*_columns_of(group.inputs), *([layout.member_keys[group.domain]] if has_keys else [])]
            self._groups.append((struct.Struct(f"{len(own)}d"), buffer_for(own, room), has_keys, room))
        head = np.zeros(head_size)
        codes = "".join("q" if result.is_integer else "d" for result in routine.results[:head_size])
        read_head = partial(struct.Struct(codes).unpack, head.data)
        self._results: dict[Result, Column] = {
            each: np.zeros(rows[each.domain]) for each in routine.results[head_size:]
        }
        self._written_rows = sum(rows[each.domain] for each in program.writes)
        self.frame = Frame(routine, *room_for(routine, 1, rooms))
        run = self.frame.bind(
            1, [*columns, *head[:, None], *map(self._results.__getitem__, routine.results[head_size:])]
        )
        self.calls = pack, cells, run, read_head

    def enlarged(self, counts: Sequence[int]) -> "ExecutionContext":
        """One with room for these members, and for those that this has room for unless they multiply to far more."""
        most = [max(count, had) for count, had in zip(counts, self._most_members, strict=True)]
        needed, spare = (math.prod(max(1, count) for count in each) for each in (counts, most))
        if not self._compiled.combinations or spare <= _MOST_SPARE * needed:
            counts = most
        return ExecutionContext(self._compiled, self.frame.routine, counts)

    def put_members(self, groups: Sequence[tuple[list[Any], list[Id]]]) -> bool:
        """Each group is rows or columns, and ids. Tells whether there is room for them."""
        for group, (members, ids) in enumerate(groups):
            row, buffer, has_keys, room = self._groups[group]
            if len(ids) > room:
                return False
            self._counts[group] = len(ids)
            if ids and (not members or type(members[0]) is not dict):
                _put_columns(buffer, [*members, list(map(key_of, ids))] if has_keys else members, len(ids))
                continue
            pack, size, offset = row.pack_into, row.size, 0
            if has_keys:
                for member, member_id in zip(members, ids):  # noqa: B905
                    member["id"] = key_of(member_id)
            for member in members:
                pack(buffer, offset, *member.values())
                offset += size
        return True

    def put_lists(self, lists: Lists) -> None:
        self.frame.give(lists, self._written_rows)

    def trace(self, ids: list[list[Id]]) -> Trace:
        """Of the last run, until the next."""
        count = Combinations(self._compiled, ids).count
        return Trace(self._compiled, lambda result: self._results[result][: count(result.domain)].data, ids)


def _put_columns(buffer: memoryview, columns: Columns, count: int) -> None:
    rows = np.frombuffer(buffer)[: count * len(columns)].reshape(count, len(columns))
    pack = struct.Struct(f"{count}d").pack
    rows.T[:] = np.frombuffer(b"".join(starmap(pack, columns))).reshape(len(columns), count)


def _columns_of(variables: Iterable[Input]) -> list[int]:
    return [each.column + axis for each in variables for axis in range(each.width)]
