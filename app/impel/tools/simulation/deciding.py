"""The second part of a tick: one batch for each brain."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.variables import Input, Kind, batch_key
from impel.errors import ContentError, RequestError
from impel.formats.column_requests import single_requests
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.decisions import BatchDecision
from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.events import Event, as_sent
from impel.tools.simulation.population import ID
from impel.tools.simulation.world import ThingKind, Variable
from impel.tools.simulation.world_state import Subjects, WorldState


class DecidedBatch(NamedTuple):
    """One batch. Each kind's agents stand together in it."""

    brain: Brain
    request: dict[str, Any]
    decision: BatchDecision
    places: Mapping[str, slice]

    def decisions_of(self, ids: Sequence[int] | None = None) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """The request that a game would have sent for some of its agents, or for each, and the reply."""
        batch = self.request["id"]
        agents = range(len(batch)) if ids is None else np.flatnonzero(np.isin(batch, ids)).tolist()
        if not agents:
            return
        compiled = blueprint_of(self.brain).compiled
        plain = {"id": batch.tolist(), "inputs": _plain(compiled.inputs, self.request["inputs"]), "targets": {}}
        for group in compiled.groups:
            columns = self.request["targets"][group.name]
            listed = _plain(group.inputs, columns, group.name)
            plain["targets"][group.name] = listed | {key: columns[key].tolist() for key in ("id", "counts")}
        for request in single_requests(self.brain, self.request | plain, self.decision, agents):
            request = {key: value for key, value in request.items() if value is not None}
            yield request, self.brain.decide(**request).to_dict()


def decide_batch(
    world_state: WorldState,
    brain: Brain,
    last: DecidedBatch | None,
    events: Mapping[int, list[Event]],
    reports: Mapping[int, list[Event]],
) -> DecidedBatch | None:
    things = world_state.things
    kinds = [each for each in world_state.world.kinds.values() if each.binding and each.binding.brain == brain.name]
    if not (kinds := [kind for kind in kinds if len(things.rows[kind.name])]):
        return None
    places, end = {}, 0
    for kind in kinds:
        places[kind.name] = slice(end, end := end + len(things.rows[kind.name]))
    request = _joined([_columns(world_state, brain, kind) for kind in kinds])
    for key, by_agent in (("events", events), ("ended", reports)):
        if by_agent and any(told := list(map(by_agent.get, request["id"].tolist()))):
            request[key] = told
    request |= {"time": world_state.time, "seed": world_state.seed, "state": last and last.decision.state}
    if last and not np.array_equal(last.request["id"], request["id"]):
        # Every living agent decides in every tick.
        request["forget"] = np.setdiff1d(last.request["id"], request["id"])
    try:
        return DecidedBatch(brain, request, brain.decide_batch(**request), places)
    except RequestError as error:
        message = f"At {world_state.time:g} s, the brain {brain.name} refused what it was sent. {error.errors[0]}"
        raise ContentError([world_state.world.document.span((*kinds[0].path, "brain")).problem(message)]) from None


def _columns(world_state: WorldState, brain: Brain, kind: ThingKind) -> dict[str, Any]:
    assert kind.binding
    compiled = blueprint_of(brain).compiled
    results = iter(world_state.evaluate(kind.binding.inputs, Subjects(kind.name, world_state.things.rows[kind.name])))

    def filled(variables: Sequence[Input], group: str = "") -> dict[str, Array]:
        columns = {}
        for each in variables:
            variable = Variable.of(each)
            column = np.stack([next(results) for _ in variable.parts], axis=1) if variable.parts else next(results)
            is_whole = each.kind in (Kind.ENUM, Kind.REFERENCE)
            columns[batch_key(each.name, group)] = (
                column.astype(np.int64) if is_whole else column >= 0.5 if each.kind is Kind.TAGS else column
            )
        return columns

    request: dict[str, Any] = {
        "id": world_state.things.ids[kind.name],
        "inputs": filled(compiled.inputs),
        "targets": {},
    }
    for group in compiled.groups:
        sighting = world_state.sightings[kind.name][group.name]
        members = {"counts": sighting.counts, "id": sighting.columns[ID]}
        request["targets"][group.name] = filled(group.inputs, group.name) | members
    return request


def _joined(parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    if isinstance(parts[0], dict):
        return {key: _joined([part[key] for part in parts]) for key in parts[0]}
    return np.concatenate(parts)


def _plain(variables: Sequence[Input], columns: Mapping[str, Array], group: str = "") -> dict[str, list[Any]]:
    return {(key := batch_key(each.name, group)): _listed(each, columns[key]) for each in variables}


def _listed(variable: Input, column: Array) -> list[Any]:
    if variable.kind is Kind.TAGS:
        return [list(compress(variable.choices, row)) for row in column.tolist()]
    if variable.kind is Kind.ENUM or variable.of_table:
        return list(np.array([*variable.choices, None], object)[column].tolist())
    return as_sent(variable, (column >= 0.5 if variable.kind is Kind.TRUTH else column).tolist())
