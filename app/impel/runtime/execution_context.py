"""Reusable buffers for deciding for one agent, so that a call allocates almost nothing."""

import struct
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from impel.engine.vm import Column, Frame
from impel.ir.program import AGENT, FIRST_GROUP, Result
from impel.ir.routine import Routine
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.rows import Id, Row


class ExecutionContext:
    """One routine bound to buffers with room for `capacity` members of each group. Not for two calls at once."""

    __slots__ = ("_groups", "_inputs", "_pack", "_results", "_run", "_unpack", "capacity")

    def __init__(self, routine: Routine, capacity: int, head_size: int | None = None) -> None:
        """The head is the first results, which have one value for the agent. By default it is all of them."""
        program, head_size = routine.program, len(routine.results) if head_size is None else head_size
        domains = range(AGENT, FIRST_GROUP + program.group_count)
        rows = {domain: 1 if domain == AGENT else capacity for domain in domains}
        inputs = {domain: np.zeros((rows[domain], program.columns.count(domain))) for domain in domains}
        unused = {domain: iter(buffer.T) for domain, buffer in inputs.items()}
        head = np.zeros(head_size)
        self._results: dict[Result, Column] = {
            result: np.zeros(rows[result.domain]) for result in routine.results[head_size:]
        }
        columns = [
            *(next(unused[domain]) for domain in program.columns),
            *head[:, None],
            *(self._results[result] for result in routine.results[head_size:]),
        ]
        self._inputs = inputs.pop(AGENT).reshape(-1).data
        self._pack = struct.Struct(f"{len(self._inputs)}d").pack_into
        self._groups = [
            (struct.Struct(f"{buffer.shape[1]}d").pack_into, buffer.reshape(-1).data, buffer.shape[1] * 8)
            for buffer in inputs.values()
        ]
        codes = "".join("q" if result.is_integer else "d" for result in routine.results[:head_size])
        self._unpack = partial(struct.Struct(codes).unpack, head.data)
        self.capacity = capacity
        self._run = Frame(routine, capacity).bind(1, columns)

    def decide(
        self, inputs: Iterable[float], cells: Iterable[float] = (), groups: Sequence[tuple[list[Row], list[Id]]] = ()
    ) -> tuple[Any, ...]:
        """Run the routine, and give the head. The agent's columns are its `inputs` and then the `cells`."""
        if groups:
            counts = []
            for (members, _), (pack, buffer, row_size) in zip(groups, self._groups, strict=True):
                counts.append(len(members))
                offset = 0
                for member in members:
                    pack(buffer, offset, *member.values())
                    offset += row_size
            self._pack(self._inputs, 0, *counts, *inputs, *cells)
        else:
            self._pack(self._inputs, 0, *inputs, *cells)
        if not self._run():
            raise RuntimeError("The engine was given more members than it has room for.")
        return self._unpack()

    def column(self, result: Result) -> Column:
        return self._results[result]

    def trace(self, ids: list[list[Id]]) -> Trace:
        """Of the last run, until the next."""

        def rows(result: Result) -> list[float]:
            count = 1 if result.domain == AGENT else len(ids[result.domain - FIRST_GROUP])
            return list(self._results[result][:count].tolist())

        return Trace(rows, ids)
