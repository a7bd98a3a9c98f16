"""What a request tells of the time since the last decision: events, and actions that ended.

Single calls and batches both come here, one agent at a time.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from pydantic_core import SchemaValidator, ValidationError

from impel.compiler.compiled import CompiledBrain, EventHandler
from impel.compiler.definitions.events import ROLES
from impel.compiler.state_table import NONE, STATUSES
from impel.engine.lists import REPORT, event_struct
from impel.errors import FieldError, RequestError
from impel.ir.keys import key_of
from impel.runtime.requests import fields
from impel.runtime.requests.rows import row_schema
from impel.wording import did_you_mean, normalised, quoted

_WITHOUT_ID = 'The request has no "id", so event.at_me did not hold.'


class EventsAndReports:
    """Checks one agent's events and its reports of ended actions, and packs them for the engine."""

    def __init__(self, compiled: CompiledBrain) -> None:
        handlers = enumerate(compiled.handlers.items())
        self._readers = {name: _EventReader(position, each, compiled) for position, (name, each) in handlers}
        self._actions = {action.name: position for position, action in enumerate(compiled.actions)}

    def packed_events(
        self, events: Sequence[Mapping[str, Any]], agent: int, has_id: bool, warnings: list[str], path: str = "events"
    ) -> bytes:
        packed, errors, notes = [], list[FieldError](), list[str]()
        for index, event in enumerate(events):
            name = event["type"]
            if (reader := self._readers.get(name) or self._readers.get(normalised(name))) is None:
                if len(notes) < fields.MOST_ERRORS:
                    hint = did_you_mean(name, self._readers)
                    notes.append(f"The event {quoted(name)} has no handler, so it was ignored.{hint}")
                continue
            try:
                packed.append(reader.packed(event, agent, has_id, notes))
            except ValidationError as failure:
                errors += fields.field_errors(failure, f"{path}[{index}]")
                if len(errors) >= fields.MOST_ERRORS:
                    break
        if errors:
            raise RequestError(errors[: fields.MOST_ERRORS])
        warnings += list(dict.fromkeys(notes))[: fields.MOST_ERRORS]
        return b"".join(packed)

    def packed_reports(self, reports: Sequence[Mapping[str, str]], agent: int, warnings: list[str]) -> bytes:
        packed, strays = [], dict[str, None]()
        for report in reports:
            if (position := self._actions.get(name := normalised(report["action"]))) is None:
                strays[name] = None
            else:
                packed.append(REPORT.pack(agent, position, STATUSES.index(report["status"])))
        warnings += [
            f"{quoted(name)} was reported as ended, but it is not an action.{did_you_mean(name, self._actions)}"
            for name in list(strays)[: fields.MOST_ERRORS]
        ]
        return b"".join(packed)


class _EventReader:
    def __init__(self, position: int, handler: EventHandler, compiled: CompiledBrain) -> None:
        self._position, self._asks_at_me = position, handler.asks_at_me
        self._declared = ("type", *ROLES, *(each.name for each in handler.fields))
        self._knows = frozenset(self._declared).issuperset
        self._schema = row_schema(handler.fields, compiled.enum_names, ROLES)
        self._pack = event_struct(compiled.program.tick, position).pack

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self._schema)

    def packed(self, event: Mapping[str, Any], agent: int, has_id: bool, warnings: list[str]) -> bytes:
        if not self._knows(event):
            event = fields.with_normalised_keys(event)
            warnings += fields.unknown_warnings(f"events.{event['type']}", event, self._declared)
        row = self._validator.validate_python(event)
        # Unity's JsonUtility and Unreal's structs cannot leave a field out, and write a text that is not set as "".
        source, target = [NONE if (member := row.pop(role)) in (None, "") else key_of(member) for role in ROLES]
        if self._asks_at_me and not has_id and target != NONE:
            warnings.append(_WITHOUT_ID)
        return self._pack(agent, self._position, source, target, *row.values())
