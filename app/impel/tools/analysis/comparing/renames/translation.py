"""Turns a request for a brain into one for the same brain under other names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Input
from impel.wording import normalised


class _Renamed(NamedTuple):
    name: str
    # The new names of what it holds: an enum's values, tags, a table's rows, or the variables of a group or an event.
    within: Mapping[str, "_Renamed"]


class Translation:
    """Nothing but names may differ between the two, so their parts stand in the same order.

    What already has its new name stays as it is, and so does what is no valid request, for the brain to refuse.
    """

    def __init__(self, source: CompiledBrain, target: CompiledBrain) -> None:
        self._inputs = _variables(source.inputs, target.inputs)
        self._groups = {
            old.name: _Renamed(new.name, _variables(old.inputs, new.inputs))
            for old, new in zip(source.groups, target.groups, strict=True)
        }
        self._events = {
            old: _Renamed(new, _variables(source.handlers[old].fields, target.handlers[new].fields))
            for old, new in zip(source.handlers, target.handlers, strict=True)
        }
        self._actions = _names((each.name for each in source.actions), (each.name for each in target.actions))
        self._state = _names(
            (each.key for each in source.state.target_memories), (each.key for each in target.state.target_memories)
        )
        enum_values: dict[str, _Renamed] = {}
        for before, after in zip(source.outputs, target.outputs, strict=True):
            enum_values |= _names(before.choices, after.choices) if len(before.choices) == len(after.choices) else {}
        for old, new in zip(source.state.slots, target.state.slots, strict=True):
            # A slot for an enum lists the values of all enums, of which two may have shared a name.
            values = _names(old.names, new.names) if len(old.names) == len(new.names) else enum_values
            self._state[old.key] = _Renamed(new.key, values)

    def request(self, request: Mapping[str, Any]) -> dict[str, Any]:
        parts: dict[str, Callable[[Any], Any]] = {
            "inputs": lambda row: _row(row, self._inputs),
            "targets": lambda groups: _row(groups, self._groups),
            "state": lambda state: _row(state, self._state),
            "events": lambda events: [self._event(each) for each in events] if isinstance(events, list) else events,
            "ended": lambda reports: _value(reports, {"action": _Renamed("action", self._actions)}),
        }
        return {key: parts[key](value) if key in parts else value for key, value in request.items()}

    def _event(self, event: Any) -> Any:
        name = event.get("type") if isinstance(event, dict) else None
        found = self._events.get(normalised(name)) if isinstance(name, str) else None
        return _row(event, found.within) | {"type": found.name} if found else event


def _names(old: Iterable[str], new: Iterable[str]) -> dict[str, _Renamed]:
    return {before: _Renamed(after, {}) for before, after in zip(old, new, strict=True)}


def _variables(old: Sequence[Input], new: Sequence[Input]) -> dict[str, _Renamed]:
    return {a.name: _Renamed(b.name, _names(a.choices, b.choices)) for a, b in zip(old, new, strict=True)}


def _row(row: Any, names: Mapping[str, _Renamed]) -> Any:
    if not isinstance(row, dict):
        return row
    known = {each.name: each for each in names.values()} | dict(names)
    renamed: dict[str, Any] = {}
    for key, value in row.items():
        name, within = known.get(normalised(key), (key, {}))
        # A game that sends both names means the new one.
        if name == normalised(key) or name not in row:
            renamed[name] = _value(value, within)
    return renamed


def _value(value: Any, within: Mapping[str, _Renamed]) -> Any:
    if isinstance(value, str) and normalised(value) in within:
        return within[normalised(value)].name
    if not within or not isinstance(value, list):
        return value
    return [_value(each, within) if isinstance(each, str) else _row(each, within) for each in value]
