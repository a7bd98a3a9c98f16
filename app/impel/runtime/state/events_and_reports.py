"""What a request tells of the time since the last decision: events, and actions that ended.

Single calls and batches both come here, one agent at a time.
"""

from collections.abc import Mapping, MutableMapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from pydantic_core import SchemaValidator, ValidationError

from impel.compiler.compiled import CompiledBrain, EventHandler
from impel.compiler.state_table import STATUSES, StateLayout
from impel.errors import FieldError, RequestError
from impel.ir.assembler import assemble
from impel.ir.keys import key_of
from impel.ir.program import NOTHING
from impel.ir.routine import Routine
from impel.runtime.execution_context import ExecutionContext
from impel.runtime.requests import fields
from impel.runtime.requests.rows import row_schema
from impel.wording import did_you_mean, normalised, quoted

_ROLES = ("source", "target")


class Entries(Protocol):
    def get(self, key: float, default: tuple[float, float], /) -> tuple[float, float]: ...
    def __setitem__(self, key: float, entry: tuple[float, float], /) -> None: ...


class Event(NamedTuple):
    handler: "_Handler"
    values: list[float]
    # The keys of its source and its target.
    roles: Mapping[str, float | None]


class EventsAndReports:
    """Reads a request's events and its reports of ended actions, and applies them to an agent's state."""

    def __init__(self, compiled: CompiledBrain) -> None:
        self._layout = compiled.state
        self._handlers = {name: _Handler(each, compiled) for name, each in compiled.handlers.items()}
        self._actions = {action.name: position for position, action in enumerate(compiled.actions)}

    def read_events(self, events: Sequence[Mapping[str, Any]], warnings: list[str], path: str) -> list[Event]:
        read, errors, notes = [], list[FieldError](), list[str]()
        for index, event in enumerate(events):
            name = event["type"]
            if (handler := self._handlers.get(name) or self._handlers.get(normalised(name))) is None:
                if len(notes) < fields.MOST_ERRORS:
                    hint = did_you_mean(name, self._handlers)
                    notes.append(f"The event {quoted(name)} has no handler, so it was ignored.{hint}")
                continue
            try:
                read.append(handler.read(event, notes))
            except ValidationError as failure:
                errors += fields.field_errors(failure, f"{path}[{index}]")
                if len(errors) >= fields.MOST_ERRORS:
                    break
        if errors:
            raise RequestError(errors[: fields.MOST_ERRORS])
        warnings += list(dict.fromkeys(notes))[: fields.MOST_ERRORS]
        return read

    def apply_events(
        self,
        events: Sequence[Event],
        agent: float | None,
        time: float,
        cells: MutableMapping[int, float],
        target_memories: Sequence[Entries],
        warnings: list[str],
    ) -> None:
        """`cells` holds the agent's columns. Its memory changes there, and in `target_memories`."""
        for position, event in enumerate(events):
            if "event" in self._layout.given:
                cells[self._layout.given["event"]] = position
            event.handler.apply(event, agent, time, cells, target_memories)
        if agent is None and any(each.handler.asks_at_me and each.roles["target"] is not None for each in events):
            warnings.append('The request has no "id", so event.at_me did not hold.')

    def apply_reports(
        self, reports: Sequence[Mapping[str, str]], cells: MutableMapping[int, float], warnings: list[str]
    ) -> None:
        layout, strays = self._layout, dict[str, None]()
        for report in reports:
            name = normalised(report["action"])
            if (position := self._actions.get(name)) is None:
                strays[name] = None
                continue
            if name in layout.reports:
                cells[layout.reports[name]] = float(STATUSES.index(report["status"]))
            for last_action, column in layout.reported.items():
                if cells[last_action] == position:
                    cells[column] = 1.0
        warnings += [
            f"{quoted(name)} was reported as ended, but it is not an action.{did_you_mean(name, self._actions)}"
            for name in list(strays)[: fields.MOST_ERRORS]
        ]


class _Handler:
    def __init__(self, handler: EventHandler, compiled: CompiledBrain) -> None:
        self._handler = handler
        self._layout: StateLayout = compiled.state
        variables = handler.fields
        self._declared = ("type", *_ROLES, *(each.name for each in variables))
        self._knows = frozenset(self._declared).issuperset
        self._schema = row_schema(variables, compiled.enum_names, _ROLES)
        self._field_columns = [each.column + axis for each in variables for axis in range(each.kind.width)]
        self.asks_at_me = handler.flags[-1] in handler.reads
        self._idle: list[ExecutionContext] = []

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self._schema)

    @cached_property
    def _routine(self) -> Routine:
        return assemble(self._handler.program, self._handler.program.routines["apply"])

    def read(self, event: Mapping[str, Any], warnings: list[str]) -> Event:
        if not self._knows(event):
            event = fields.with_normalised_keys(event)
            warnings += fields.unknown_warnings(f"events.{event['type']}", event, self._declared)
        row = self._validator.validate_python(event)
        # Unity's JsonUtility and Unreal's structs cannot leave a field out, and write a text that is not set as "".
        roles = {role: None if (member := row.pop(role)) in (None, "") else key_of(member) for role in _ROLES}
        return Event(self, list(row.values()), roles)

    def apply(
        self,
        event: Event,
        agent: float | None,
        time: float,
        cells: MutableMapping[int, float],
        target_memories: Sequence[Entries],
    ) -> None:
        handler, layout = self._handler, self._layout
        if not handler.memories and not handler.recalls:
            return
        source, target = event.roles.values()
        has_target = target is not None
        flags = (source is not None, has_target, has_target and source == target, has_target and target == agent)
        own = dict(zip((*handler.flags, *self._field_columns), (*flags, *event.values), strict=True))
        for role, memory, value_column, timestamp_column in handler.recalls:
            key, unknown = event.roles[role], (layout.target_memories[memory].start, NOTHING)
            own[value_column], own[timestamp_column] = (
                unknown if key is None else target_memories[memory].get(key, unknown)
            )
        try:
            context = self._idle.pop()
        except IndexError:
            context = ExecutionContext(self._routine, 1)
        results = context.decide([own[column] if column in own else cells[column] for column in handler.reads])
        self._idle.append(context)

        cells.update(zip(handler.memories, results, strict=False))
        if "elapsed" in layout.given:
            # The handler has decayed all of the agent's memory.
            cells[layout.given["elapsed"]] = 0.0
        writes = results[len(handler.memories) :]
        for recall, is_written, value in zip(handler.recalls, writes[::2], writes[1::2], strict=True):
            if is_written >= 0.5 and (key := event.roles[recall.role]) is not None:
                target_memories[recall.target_memory][key] = (value, time)
