"""Runs a routine over a batch."""

import math
from collections.abc import Iterator
from functools import partial, reduce
from itertools import accumulate, pairwise, repeat

import numpy as np

from impel.engine.lists import Lists
from impel.engine.vm import Column, Cursor, Runner
from impel.ir.program import AGENT, FIRST_GROUP, Program
from impel.ir.routine import Routine
from impel.runtime.deadline import has_deadline, watched_sizes
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.members import Members
from impel.runtime.requests.plain_lists import Array
from impel.runtime.threads import run_each

# Columns of other types are converted to float64 for this many agents at a time.
_CHUNK = 32768
# With this many agents for each thread, the engine's blocks are fine enough to deal out.
_LONG_SHARE = 8192


def run_batch(routine: Routine, batch: Batch, lists: Lists, threads: int) -> tuple[list[Array], bytes]:
    """A column for each of the routine's results, and the next records."""
    agents, members = batch.agents, batch.settled_members()
    inputs, rows = _inputs(batch), BatchRows(routine.program, batch)
    # In one piece, which the C library keeps for the next batch. Several would go back to the system each time.
    starts = list(accumulate((rows.total(result.domain) for result in routine.results), initial=0))
    memory = np.empty(starts[-1])
    results: list[Array] = [
        memory[first:end].view(np.int64 if result.is_integer else np.float64)
        for result, (first, end) in zip(routine.results, pairwise(starts), strict=True)
    ]
    is_ready = all(column.dtype == np.float64 and column.flags.c_contiguous for column in inputs.values())
    size = max(1, math.ceil(agents / threads))

    chunks = partial(rows.chunks, {*routine.program.columns, *(result.domain for result in routine.results)})
    records: dict[int, bytes] = {}

    def run_chunk(chunk: dict[int, slice], runner: Runner | None = None) -> None:
        parts = [_chunk(inputs[column], chunk[domain]) for column, domain in enumerate(routine.program.columns)]
        targets = [column[chunk[result.domain]] for column, result in zip(results, routine.results, strict=True)]
        first, end = chunk[AGENT].start, chunk[AGENT].stop
        records[first] = (runner or Runner(routine, lists)).run(end - first, parts, targets, first)

    if has_deadline() and routine.program.is_open_ended:
        runner, most_members = Runner(routine, lists), sum(group.most for group in members)
        for chunk in chunks(watched_sizes(bool(routine.searches or routine.program.products), most_members)):
            run_chunk(chunk, runner)
    elif is_ready and not routine.program.group_count and threads > 1 and size >= _LONG_SHARE:
        cursor = Cursor(threads=threads)
        runners = [Runner(routine, lists, cursor) for _ in range(threads)]
        run_each(partial(run_chunk, {AGENT: slice(0, agents)}), runners, threads)
    else:
        run_each(run_chunk, list(chunks(repeat(size if is_ready else min(size, _CHUNK)))), threads)
    return results, b"".join([records[first] for first in sorted(records)])


def _inputs(batch: Batch) -> dict[int, Array]:
    """The Program's columns by position."""
    return {**dict(enumerate(group.counts for group in batch.settled_members())), **batch.columns}


class BatchRows:
    """How each domain's rows divide among a batch's agents."""

    def __init__(self, program: Program, batch: Batch) -> None:
        self._program, self._agents = program, batch.agents
        self._counts = batch.member_counts
        self._totals = {AGENT: batch.agents} | dict(
            enumerate((each.total for each in batch.settled_members()), FIRST_GROUP)
        )

    def counts(self, domain: int) -> Array:
        return reduce(np.multiply, (self._counts[group] for group in self._program.groups_of(domain)))

    def total(self, domain: int) -> int:
        if domain not in self._totals:
            self._totals[domain] = int(self.counts(domain).sum())
        return self._totals[domain]

    def starts(self, domain: int) -> Array:
        """Of each agent's rows, and the end of the last."""
        return np.arange(self._agents + 1) if domain == AGENT else Members(self.counts(domain)).starts

    def chunks(self, domains: set[int], sizes: Iterator[int]) -> Iterator[dict[int, slice]]:
        """The rows of each domain, for so many agents at a time."""
        first, counts = 0, {domain: self.counts(domain) for domain in domains - {AGENT}}
        chunk = dict.fromkeys(counts, slice(0, 0))
        while first < self._agents:
            own = slice(first, first := min(first + next(sizes), self._agents))
            ends = {
                d: self.total(d) if first == self._agents else chunk[d].stop + int(each[own].sum())
                for d, each in counts.items()
            }
            chunk = {AGENT: own} | {domain: slice(chunk[domain].stop, end) for domain, end in ends.items()}
            yield chunk


def input_columns(program: Program, batch: Batch) -> list[Column]:
    """A small batch's columns, whole."""
    inputs, rows = _inputs(batch), BatchRows(program, batch)
    return [_chunk(inputs[column], slice(0, rows.total(domain))) for column, domain in enumerate(program.columns)]


def _chunk(column: Array, rows: slice) -> Column:
    if column.ndim == 0:
        # As `broadcast_to` would give, without its checks.
        return np.ndarray((rows.stop - rows.start,), np.float64, column.astype(np.float64), strides=(0,))
    part = column[rows]
    return np.ascontiguousarray(part, np.float64) if part.flags.aligned else part.astype(np.float64)
