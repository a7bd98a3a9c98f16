"""Shapes a batch's results into the columns of its decision."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, TypeVar, overload

import numpy as np

from impel.compiler.compiled import ACTION, SCORE, STARTED, TARGET, CompiledBrain, CompiledLayer, Output, Site
from impel.compiler.variables import Kind
from impel.ir.program import NOTHING, Result
from impel.runtime.batches import BatchRows
from impel.runtime.decisions import BatchDecision, BatchLayer
from impel.runtime.explaining.explanations import explain, rank
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.members import Members
from impel.runtime.requests.options import Options
from impel.runtime.requests.plain_lists import Array

_Item = TypeVar("_Item")


def typed_column(compiled: CompiledBrain, described: Output | Site, columns: Sequence[Array]) -> Array:
    """A reference to a member that was sent stays its position, or -1."""
    kind = described.kind
    if kind is Kind.TAGS:
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return np.fromiter(
            (compiled.tag_bits.held(words, described.choices) for words in rows), object, len(columns[0])
        )
    if kind is Kind.REFERENCE and described.of not in (group.name for group in compiled.groups):
        return np.array([None, *described.choices], object).take(columns[0].astype(np.intp) + 1, mode="clip")
    if kind is Kind.ENUM:
        return np.array(compiled.enum_names, object)[columns[0].astype(np.intp)]
    return np.stack(columns, axis=1) if kind is Kind.VECTOR else columns[0]


def output_columns(
    compiled: CompiledBrain, layer: CompiledLayer, results: Sequence[Array], members: Sequence[Members] = ()
) -> dict[str, Array]:
    """With the groups' `members`, a reference to one is its id."""
    own, outputs = results[layer.first : layer.end], {}
    groups = {group.name: each for group, each in zip(compiled.groups, members, strict=False)}
    for output in compiled.outputs:
        column = typed_column(compiled, output, own[output.position : output.position + output.width])
        outputs[output.name] = column = groups[output.of].ids_at(column) if output.of in groups else column
        if output.actions is not None:
            column[~np.isin(own[ACTION], list(output.actions))] = None if column.dtype == object else np.nan
    return outputs


def layer_columns(compiled: CompiledBrain, layer: CompiledLayer, results: Sequence[Array], batch: Batch) -> BatchLayer:
    own = results[layer.first : layer.end]
    outputs = output_columns(compiled, layer, results, batch.settled_members()) if compiled.outputs else {}
    held = plan = cost = None
    if layer.name:
        held = np.zeros(len(own[ACTION]), bool) if layer.held is None else results[layer.held] >= 0.5
    if layer.plan:
        cost, *steps = results[layer.plan]
        # As wide as the longest plan, since max_steps is mostly far more.
        steps = [steps[0], *takewhile(lambda step: step.max(initial=-1) >= 0, steps[1:])]
        plan, cost = np.stack(steps, axis=1).astype(np.int64), np.where(cost > NOTHING, cost, np.nan)
    first, indices = own[TARGET], None
    if compiled.combinations and compiled.has_several_targets:
        first, indices = target_indices(compiled, own[ACTION], own[TARGET], batch.member_counts)
    return BatchLayer(own[ACTION], first, own[SCORE], own[STARTED] >= 0.5, outputs, held, plan, cost, indices)


def target_indices(
    compiled: CompiledBrain, actions: Array, rows: Array, counts: Sequence[Array]
) -> tuple[Array, dict[str, Array]]:
    """From each chosen option's row: the position of its first group's member, and of each group's."""
    first, indices, names = rows.copy(), dict[str, Array](), compiled.group_names
    for domain in dict.fromkeys(action.domain for action in compiled.actions):
        # The last stands for no action, which is -1.
        agents = np.array([*(each.domain == domain for each in compiled.actions), False])[actions].nonzero()[0]
        rest = rows[agents]
        for group in reversed(compiled.program.groups_of(domain)):
            rest, first[agents] = np.divmod(rest, counts[group][agents])
            indices.setdefault(names[group], np.full_like(rows, -1))[agents] = first[agents]
    return first, {name: indices[name] for name in names if name in indices}


def add_details(
    decision: BatchDecision, compiled: CompiledBrain, options: Options, columns: dict[Result, Array], batch: Batch
) -> None:
    # These are read later, by when a game will have filled its arrays with the next tick.
    members, rows = [group.copy() for group in batch.settled_members()], BatchRows(compiled.program, batch)
    starts = {domain: rows.starts(domain) for domain in {result.domain for result in columns}}

    def trace(agent: int) -> Trace:
        def own_rows(result: Result) -> list[float]:
            return list(columns[result][slice(*starts[result.domain][agent : agent + 2])].tolist())

        return Trace(compiled, own_rows, [group.ids_of(agent) for group in members])

    if (count := options.ranked) is not None:
        decision.ranked = PerAgent(len(decision), lambda i: rank(compiled, trace(i), count))
    if options.explain:
        decision.explain = PerAgent(len(decision), lambda i: explain(compiled, trace(i)))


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
