"""A what-if: a request that is repaired to fit the draft, and the run of the engine on it."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import SchemaValidator, ValidationError

from impel.compiler.tag_bits import TagBits
from impel.compiler.variables import Group, Input, Kind, batch_key, read_vector
from impel.errors import RequestError
from impel.formats.engine_json import in_usual_shapes
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.runtime.batch_tick import BatchTick
from impel.runtime.brain import Blueprint, state_format
from impel.runtime.combinations import Combinations
from impel.runtime.requests import fields
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.options import options_reader, read_events_or_reports
from impel.runtime.state.batch_state import read_states, taken
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.runtime.state.stored import LATEST_TIME
from impel.tools.analysis.steps import requests_of
from impel.wording import normalised, quoted

_CHANCE_KEYS = ("id", "time", "seed")
_MOST_MEMBERS = 1000
MAY_DIFFER = "so it may decide otherwise."


class WhatIf(NamedTuple):
    request: dict[str, Any]
    remarks: list[str]


def scenario_requests(blueprint: Blueprint, title: str) -> list[dict[str, Any]]:
    """Each names every group, since one that a what-if leaves out is given a member."""
    nobody: dict[str, Any] = {group.name: [] for group in blueprint.compiled.groups}
    steps = requests_of(blueprint.definition.scenarios[title], ())
    return [repaired(blueprint, {**request, "targets": nobody | request["targets"]}).request for _, _, request in steps]


def repaired(blueprint: Blueprint, given: Mapping[str, Any] | None) -> WhatIf:
    if given is None:
        first = next(iter(blueprint.definition.scenarios), None)
        given = {} if first is None else scenario_requests(blueprint, first)[0]
    given, compiled, remarks = in_usual_shapes(given), blueprint.compiled, list[str]()
    groups = _mapping(given.get("targets"), "targets", [group.name for group in compiled.groups], remarks)
    request: dict[str, Any] = {
        "inputs": _row(compiled.inputs, given.get("inputs"), "inputs", remarks),
        "targets": {group.name: _members(group, groups.get(group.name), remarks) for group in compiled.groups},
    }
    _keep_within_limit(blueprint, request["targets"], remarks)
    try:
        id_, time, seed = (given.get(key) for key in _CHANCE_KEYS)
        options = options_reader(blueprint.limits)((id_, time, None, None, None, seed, None, None))._asdict()
        request |= {key: options[key] for key in _CHANCE_KEYS if options[key] is not None}
    except RequestError as error:
        remarks.append(str(error))
    if compiled.state.is_timed:
        request["time"] = min(max(request.get("time", 0.0), -LATEST_TIME), LATEST_TIME)
    lists = {
        "events": _events(blueprint, given.get("events"), remarks),
        "ended": _reports(blueprint, given.get("ended"), remarks),
    }
    request |= {key: each for key, each in lists.items() if each}
    try:
        if given.get("state") is not None:
            state_format(blueprint).read(given["state"], remarks)
            request["state"] = given["state"]
    except RequestError as error:
        remarks.append(str(error))
    return WhatIf(request, remarks[: fields.MOST_ERRORS])


def _keep_within_limit(blueprint: Blueprint, targets: dict[str, list[Any]], remarks: list[str]) -> None:
    """Shortens the largest group of each product that has too many combinations."""
    compiled, limit = blueprint.compiled, blueprint.limits.combinations
    names, rows = compiled.group_names, {table.name: table.names for table in compiled.tables}
    for positions, owner in compiled.combinations.items():
        groups = [names[position] for position in positions]
        while (total := math.prod(len({**targets, **rows}[name]) or 1 for name in groups)) > limit:
            sent = [name for name in groups if len(targets.get(name, ())) > 1]
            if not sent:
                break
            largest = max(sent, key=lambda name: len(targets[name]))
            kept = max(1, int(len(targets[largest]) * (limit / total) ** (1 / groups.count(largest))))
            del targets[largest][kept:]
            cause = f"{owner} has {total:,} combinations, and the limit is {limit:,}"
            remarks.append(f"{cause}. A what-if keeps the first {kept:,} of {largest}, {MAY_DIFFER}")


def _readable(key: str, blueprint: Blueprint, given: Any, remarks: list[str]) -> list[dict[str, Any]]:
    try:
        return read_events_or_reports(key, given or [], blueprint.limits, key)
    except RequestError as error:
        remarks.append(str(error))
        return []


def _events(blueprint: Blueprint, given: Any, remarks: list[str]) -> list[dict[str, Any]]:
    compiled, events = blueprint.compiled, []
    for index, event in enumerate(_readable("events", blueprint, given, remarks)):
        if (handler := compiled.handlers.get(normalised(event["type"]))) is None:
            remarks.append(f"The event {quoted(event['type'])} has no handler, so it was ignored.")
            continue
        roles = {role: event[role] for role in ("source", "target") if _is_id(event.get(role))}
        own = {key: value for key, value in event.items() if key != "type" and key not in roles and value is not None}
        events.append({"type": event["type"], **roles, **_row(handler.fields, own, f"events[{index}]", remarks)})
    return events


def _reports(blueprint: Blueprint, given: Any, remarks: list[str]) -> list[dict[str, Any]]:
    reports = []
    for report in _readable("ended", blueprint, given, remarks):
        if normalised(report["action"]) in blueprint.definition.actions:
            reports.append(report)
        else:
            remarks.append(f"{quoted(report['action'])} was reported as ended, but it is not an action.")
    return reports


def _is_id(given: Any) -> bool:
    return isinstance(given, str) or (type(given) is int and abs(given) < WHOLE_LIMIT)


def _mapping(given: Any, path: str, names: Sequence[str], remarks: list[str]) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        remarks += [] if given is None else [f"{path} should be an object of names and values, so it was ignored."]
        return {}
    known: Mapping[str, Any] = fields.with_normalised_keys(given)
    remarks += fields.unknown_warnings(path, known, tuple(names))
    return known


def _row(variables: Sequence[Input], given: Any, path: str, remarks: list[str]) -> dict[str, Any]:
    names = [variable.name for variable in variables]
    known, row = _mapping(given, path, ["id", *names] if path.startswith("targets") else names, remarks), {}
    for variable in variables:
        value = known.get(variable.name, variable.typical)
        try:
            _validator(variable.kind, variable.choices, variable.of, variable.of_table).validate_python(value)
        except ValidationError as failure:
            remarks += map(str, fields.field_errors(failure, path, variable.name))
            value = variable.typical
        row[variable.name] = _in_usual_form(variable, value)
    return row


def _in_usual_form(variable: Input, value: Any) -> Any:
    if variable.kind is Kind.TAGS:
        held = set(map(normalised, value))
        return [name for name in variable.choices if name in held]
    if variable.kind is Kind.REFERENCE:
        return int(value) if isinstance(value, float) else value
    if variable.kind is Kind.VECTOR:
        return list(read_vector(value))
    return bool(value) if variable.kind is Kind.TRUTH else value


@lru_cache(maxsize=256)
def _validator(kind: Kind, choices: tuple[str, ...], of: str, of_table: bool) -> SchemaValidator:
    variable = Input("", kind, 0, None, None, choices, "", of, of_table, TagBits(choices))
    return SchemaValidator(fields.value_schema(variable, choices))


def _members(group: Group, given: Any, remarks: list[str]) -> list[dict[str, Any]]:
    path = f"targets.{group.name}"
    if not isinstance(given, list):
        remarks += [] if given is None else [f"{path} should be a list of members, so it was ignored."]
        given = [{"id": f"{group.name}-1"}]
    if len(given) > _MOST_MEMBERS:
        kept = f"A what-if keeps the first {_MOST_MEMBERS:,}"
        remarks.append(f"{path} has {len(given):,} members. {kept}, {MAY_DIFFER}")
    members: dict[str, dict[str, Any]] = {}
    for position, member in enumerate(given[:_MOST_MEMBERS]):
        id_ = member.get("id", position) if isinstance(member, Mapping) else position
        if not _is_id(id_) or str(id_) in members:
            remarks.append(f"{path}[{position}].id should be text or a whole number that no other member has.")
            id_ = next(name for n in range(len(given) + 1) if (name := f"{group.name}-{n + 1}") not in members)
        members[str(id_)] = {"id": id_, **_row(group.inputs, member, f"{path}[{position}]", remarks)}
    return list(members.values())


def batch_of(blueprint: Blueprint, request: Mapping[str, Any], agents: int = 1) -> Batch:
    """The same inputs and members for every agent. Its columns are the caller's to change."""
    compiled = blueprint.compiled
    inputs = {each.name: _column(each, [request["inputs"][each.name]], agents) for each in compiled.inputs}
    targets = {}
    for group in compiled.groups:
        members = request["targets"][group.name]
        columns = {
            batch_key(each.name, group.name): _column(each, [member[each.name] for member in members], agents)
            for each in group.inputs
        }
        ids = [member["id"] for member in members] * agents if group.domain in compiled.state.member_keys else None
        targets[group.name] = {**columns, "counts": np.full(agents, len(members)), "id": ids}
    agent = request.get("id", 0)
    return Batch(compiled, blueprint.limits, inputs, targets, np.full(agents, int(key_of(agent))))


def situate(blueprint: Blueprint, batch: Batch, request: Mapping[str, Any], state: Any) -> BatchTick:
    """Gives every agent of the batch the state, and what the request tells of time and events."""
    compiled, form, agents = blueprint.compiled, state_format(blueprint), batch.agents
    tick = BatchTick(compiled, form, batch, request.get("time"), request.get("seed", 0), "id" in request)
    if state is not None:
        tick.recall(taken(read_states(form, [state], 1, None, []), np.zeros(agents, np.intp)))
    if "events" in request or "ended" in request:
        events, ended = ([request.get(key)] * agents for key in ("events", "ended"))
        tick.receive(EventsAndReports(compiled), events, ended)
    return tick


def _column(variable: Input, values: list[Any], agents: int) -> Any:
    if variable.kind is Kind.TAGS:
        mask = np.array([[name in each for name in variable.choices] for each in values], bool)
        return np.tile(mask.reshape(-1, len(variable.choices)), (agents, 1))
    if variable.kind is Kind.REFERENCE:
        if not variable.of_table:
            return values * agents
        rows = [-1 if each is None else variable.choices.index(normalised(str(each))) for each in values]
        return np.tile(np.array(rows, np.int64), agents)
    if variable.kind is Kind.ENUM:
        return np.tile(np.array([variable.choices.index(normalised(each)) for each in values], np.int64), agents)
    column = np.array(values * agents if agents == 1 else np.tile(values, (agents, 1)), np.float64)
    return column.reshape(-1, 3) if variable.kind is Kind.VECTOR else column.reshape(-1)


def shown_members(members: Combinations, asked: Mapping[int, int], chosen: Mapping[int, int]) -> dict[int, int]:
    """For each group or table with members: the position that was asked for, else the chosen one, else the first."""
    return {
        group: min(max(asked.get(group, chosen.get(group, 0)), 0), len(ids) - 1)
        for group, ids in enumerate(members.ids)
        if len(ids)
    }
