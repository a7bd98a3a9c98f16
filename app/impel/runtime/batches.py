"""Runs a routine over a batch, and shapes its columns into a decision."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, repeat, takewhile
from typing import Any, TypeVar, overload

import numpy as np

from impel.compiler.compiled import ACTION, SCORE, STARTED, TARGET, CompiledBrain, CompiledLayer, Kind
from impel.engine.lists import Lists
from impel.engine.vm import Column, Cursor, Runner
from impel.ir.program import AGENT, FIRST_GROUP, NOTHING, Program, Result
from impel.ir.routine import Routine
from impel.runtime.deadline import has_deadline, watched_sizes
from impel.runtime.decisions import BatchDecision, BatchLayer
from impel.runtime.explaining.explanations import explain, rank
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.members import Members
from impel.runtime.requests.options import Options
from impel.runtime.requests.plain_lists import Array
from impel.runtime.threads import run_each

_Item = TypeVar("_Item")

# Columns of other types are converted to float64 for this many agents at a time.
_CHUNK = 32768
# With this many agents for each thread, the engine's blocks are fine enough to deal out.
_LONG_SHARE = 8192


def run_batch(routine: Routine, batch: Batch, lists: Lists, threads: int) -> tuple[list[Array], bytes]:
    """A column for each of the routine's results, and the next records."""
    agents, members = batch.agents, batch.settled_members()
    inputs, lengths = _inputs_and_lengths(batch, members)
    # In one piece, which the C library keeps for the next batch. Several would go back to the system each time.
    starts = list(accumulate((lengths[result.domain] for result in routine.results), initial=0))
    memory = np.empty(starts[-1])
    results: list[Array] = [
        memory[first:end].view(np.int64 if result.is_integer else np.float64)
        for result, (first, end) in zip(routine.results, pairwise(starts), strict=True)
    ]
    is_ready = all(column.dtype == np.float64 and column.flags.c_contiguous for column in inputs.values())
    size = max(1, math.ceil(agents / threads))

    records: dict[int, bytes] = {}

    def run_chunk(chunk: dict[int, slice], runner: Runner | None = None) -> None:
        parts = [_chunk(inputs[column], chunk[domain]) for column, domain in enumerate(routine.program.columns)]
        targets = [column[chunk[result.domain]] for column, result in zip(results, routine.results, strict=True)]
        first, end = chunk[AGENT].start, chunk[AGENT].stop
        records[first] = (runner or Runner(routine, lists)).run(end - first, parts, targets, first)

    if has_deadline() and routine.program.is_open_ended:
        runner, most_members = Runner(routine, lists), sum(group.most for group in members)
        for chunk in _chunks(agents, members, watched_sizes(bool(routine.searches), most_members)):
            run_chunk(chunk, runner)
    elif is_ready and not members and threads > 1 and size >= _LONG_SHARE:
        cursor = Cursor(threads=threads)
        runners = [Runner(routine, lists, cursor) for _ in range(threads)]
        run_each(partial(run_chunk, {AGENT: slice(0, agents)}), runners, threads)
    else:
        run_each(run_chunk, list(_chunks(agents, members, repeat(size if is_ready else min(size, _CHUNK)))), threads)
    return results, b"".join([records[first] for first in sorted(records)])


def _inputs_and_lengths(batch: Batch, members: Sequence[Members]) -> tuple[dict[int, Array], dict[int, int]]:
    """The Program's columns by position, and the rows of each domain."""
    inputs = {**dict(enumerate(group.counts for group in members)), **batch.columns}
    return inputs, {AGENT: batch.agents, **{FIRST_GROUP + g: group.total for g, group in enumerate(members)}}


def _chunks(agents: int, members: Sequence[Members], sizes: Iterator[int]) -> Iterator[dict[int, slice]]:
    """The rows of each domain, for so many agents at a time."""
    first, ends = 0, [0] * len(members)
    while first < agents:
        own, starts = slice(first, min(first + next(sizes), agents)), ends
        ends = [
            group.total if own.stop == agents else start + int(group.counts[own].sum())
            for start, group in zip(starts, members, strict=True)
        ]
        yield dict(enumerate([own, *map(slice, starts, ends)], AGENT))
        first = own.stop


def input_columns(program: Program, batch: Batch) -> list[Column]:
    """A small batch's columns, whole."""
    inputs, lengths = _inputs_and_lengths(batch, batch.settled_members())
    return [_chunk(inputs[column], slice(0, lengths[domain])) for column, domain in enumerate(program.columns)]


def _chunk(column: Array, rows: slice) -> Column:
    if column.ndim == 0:
        # As `broadcast_to` would give, without its checks.
        return np.ndarray((rows.stop - rows.start,), np.float64, column.astype(np.float64), strides=(0,))
    part = column[rows]
    return np.ascontiguousarray(part, np.float64) if part.flags.aligned else part.astype(np.float64)


def typed_column(compiled: CompiledBrain, kind: Kind, columns: Sequence[Array]) -> Array:
    if kind is Kind.ENUM:
        return np.array(compiled.enum_names, object)[columns[0].astype(np.intp)]
    return np.stack(columns, axis=1) if kind is Kind.VECTOR else columns[0]


def layer_columns(compiled: CompiledBrain, layer: CompiledLayer, results: Sequence[Array]) -> BatchLayer:
    own, outputs = results[layer.first : layer.end], {}
    for name, kind, position, actions, _ in compiled.outputs:
        outputs[name] = column = typed_column(compiled, kind, own[position : position + kind.width])
        if actions is not None:
            column[~np.isin(own[ACTION], list(actions))] = None if kind is Kind.ENUM else np.nan
    held = plan = cost = None
    if layer.name:
        held = np.zeros(len(own[ACTION]), bool) if layer.held is None else results[layer.held] >= 0.5
    if layer.plan:
        cost, *steps = results[layer.plan]
        # As wide as the longest plan, since max_steps is mostly far more.
        steps = [steps[0], *takewhile(lambda step: step.max(initial=-1) >= 0, steps[1:])]
        plan, cost = np.stack(steps, axis=1).astype(np.int64), np.where(cost > NOTHING, cost, np.nan)
    return BatchLayer(own[ACTION], own[TARGET], own[SCORE], own[STARTED] >= 0.5, outputs, held, plan, cost)


def add_details(
    decision: BatchDecision,
    compiled: CompiledBrain,
    options: Options,
    columns: dict[Result, Array],
    members: list[Members],
) -> None:
    # These are read later, by when a game will have filled its arrays with the next tick.
    members = [group.copy() for group in members]
    trace = partial(_trace_of, columns, members)
    if (count := options.ranked) is not None:
        decision.ranked = PerAgent(len(decision), lambda i: rank(compiled, trace(i), count))
    if options.explain:
        decision.explain = PerAgent(len(decision), lambda i: explain(compiled, trace(i)))


def _trace_of(columns: dict[Result, Array], members: Sequence[Members], agent: int) -> Trace:
    def rows(result: Result) -> list[float]:
        first, end = (
            (agent, agent + 1)
            if result.domain == AGENT
            else members[result.domain - FIRST_GROUP].starts[agent : agent + 2]
        )
        return list(columns[result][first:end].tolist())

    return Trace(rows, [group.ids_of(agent) for group in members])


class PerAgent(Sequence[_Item]):
    """A sequence whose items are made when they are asked for, since most of a large batch's never are."""

    def __init__(self, length: int, make: Callable[[int], _Item]) -> None:
        self._agents = range(length)
        self._make = make

    def __len__(self) -> int:
        return len(self._agents)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return (
            list(map(self._make, self._agents[index])) if isinstance(index, slice) else self._make(self._agents[index])
        )
