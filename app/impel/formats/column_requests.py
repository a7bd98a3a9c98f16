"""Takes single agents' requests out of a batch of columns, as JSON holds it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from impel.compiler.variables import Input, Kind
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.decisions import BatchDecision
from impel.runtime.requests.columns import is_column, unpacked_vectors
from impel.runtime.requests.fields import with_normalised_keys
from impel.runtime.state.batch_state import states_before


def single_requests(
    brain: Brain, request: Mapping[str, Any], batch: BatchDecision, agents: Sequence[int]
) -> Iterator[dict[str, Any]]:
    """`batch` is the reply to `request`, which is therefore valid."""
    compiled = blueprint_of(brain).compiled
    inputs, targets = (with_normalised_keys(request.get(key) or {}) for key in ("inputs", "targets"))
    groups = [
        (group, with_normalised_keys(targets[group.name])) for group in compiled.groups if targets.get(group.name)
    ]
    starts = [list(accumulate(map(int, columns["counts"]), initial=0)) for _, columns in groups]
    inputs = _unpacked(compiled.inputs, inputs)
    groups = [(group, _unpacked(group.inputs, columns)) for group, columns in groups]
    for agent, state in zip(agents, states_before(batch.state, request.get("state"), agents), strict=True):
        single: dict[str, Any] = {"id": agent, "inputs": _row(compiled.inputs, inputs, agent), "targets": {}}
        for (group, columns), first in zip(groups, starts, strict=True):
            variables = {**columns, "counts": columns.get(f"{group.name}.counts")}
            single["targets"][group.name] = [
                {**({"id": columns["id"][row]} if columns.get("id") else {}), **_row(group.inputs, variables, row)}
                for row in range(first[agent], first[agent + 1])
            ]
        for key in ("id", "time", "events", "ended"):
            if (column := request.get(key)) not in (None, [], {}):
                single[key] = column[agent] if isinstance(column, list) else column
        yield single | {key: value for key, value in (("state", state), ("seed", batch.seed)) if value is not None}


def _unpacked(variables: Iterable[Input], columns: Mapping[str, Any]) -> dict[str, Any]:
    vectors = (each.name for each in variables if each.kind is Kind.VECTOR and each.name in columns)
    return {**columns, **{name: unpacked_vectors(columns[name]) for name in vectors}}


def _row(variables: Iterable[Input], columns: Mapping[str, Any], row: int) -> dict[str, Any]:
    values = {}
    for variable in variables:
        if (column := columns.get(variable.name)) is not None or (variable.of and variable.name in columns):
            values[variable.name] = column[row] if is_column(column, variable.kind) else column
    return values
