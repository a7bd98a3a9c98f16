"""Runs a world's formulas on the engine."""

import operator
from collections.abc import Mapping

import numpy as np

from impel.engine.vm import ColumnError, Frame, room_for
from impel.ir.program import AGENT
from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.world import Formula

# For the columns that a formula does not read. As a group's counts, it means no members.
_ZEROS = np.broadcast_to(0.0, 2**40)


class FormulaContext:
    """Buffers that stay bound to the engine, since in a small world binding them costs more than the work."""

    def __init__(self, formula: Formula) -> None:
        self._routine = formula.routine
        self._read = list(formula.sources)
        self._room: dict[int, int] = {}
        self._most_members = [0] * formula.routine.program.group_count

    def run(self, columns: list[Array | float], lengths: Mapping[int, int], most_members: list[int]) -> list[Array]:
        """`columns` are those of the formula's sources, `lengths` by domain, and `most_members` by group."""
        has_more = any(map(operator.gt, most_members, self._most_members))
        if has_more or any(rows > self._room.get(domain, -1) for domain, rows in lengths.items()):
            self._bind(lengths, most_members)
        for (buffer, domain), values in zip(self._inputs, columns, strict=True):
            buffer[: lengths[domain]] = values
        self._frame.job.agents = lengths[AGENT]
        if not self._call():
            raise ColumnError
        return [buffer[: lengths[domain]].copy() for buffer, domain in self._results]

    def _bind(self, lengths: Mapping[int, int], most_members: list[int]) -> None:
        routine, domains = self._routine, self._routine.program.columns
        self._room = room = {domain: max(2 * rows, self._room.get(domain, 8)) for domain, rows in lengths.items()}
        self._most_members = [max(2 * most, had, 4) for most, had in zip(most_members, self._most_members, strict=True)]
        buffers = {column: np.zeros(room[domains[column]]) for column in self._read}
        self._inputs = [(buffer, domains[column]) for column, buffer in buffers.items()]
        self._results = [(np.zeros(room[result.domain]), result.domain) for result in routine.results]
        self._frame = Frame(routine, *room_for(routine, room[AGENT], self._most_members))
        inputs = [buffers.get(column, _ZEROS) for column in range(len(domains))]
        self._call = self._frame.bind(room[AGENT], [*inputs, *(buffer for buffer, _ in self._results)])
