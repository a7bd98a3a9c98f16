"""Python's end of the conversation with Host.cs.

A game's C# is typed, and JSON is not. So a request is checked here, by the service's rules and in its words. Nothing is
decided here.
"""

import base64
import struct
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, Self

import orjson

from impel.compiler.variables import Input, Kind, read_vector
from impel.errors import ImpelError, RequestError, refusal
from impel.formats.engine_json import in_usual_shapes
from impel.runtime.brain import Brain, blueprint_of, state_format
from impel.runtime.requests.fields import with_normalised_keys
from impel.runtime.requests.options import REQUEST_KEYS, Options, options_reader
from impel.runtime.routines import Routines
from impel.runtime.single import SingleDecider
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.tools.exporting.asset import asset_of
from impel.wording import normalised

_BY_KIND = {Kind.NUMBER: float, Kind.TRUTH: bool, Kind.ENUM: normalised, Kind.VECTOR: read_vector}


class CSharpRuntime:
    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self._host = subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._brain: Brain | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._host.__exit__(None, None, None)

    def decide(self, brain: Brain, request: dict[str, Any], keeps_agent: bool = False) -> dict[str, Any]:
        """If it keeps the agent, that of the last request with this id goes on, whatever `state` says."""
        if brain is not self._brain:
            self.load(brain, asset_of(blueprint_of(brain)))
        blueprint, warnings = blueprint_of(brain), list[str]()
        inputs, targets, *given = map((in_usual_shapes(request) | {"state": request.get("state")}).get, REQUEST_KEYS)
        unknown = {key: value for key, value in request.items() if key not in REQUEST_KEYS}
        if errors := self._checker.check(inputs, targets, tuple(given), unknown, warnings):
            raise RequestError(errors)
        options = options_reader(blueprint.limits)(tuple(given))
        if options.explain or options.ranked is not None:
            warnings.append('The C# runtime does not explain or rank, so "explain" and "ranked" were ignored.')
        reply = self.ask(_typed(brain, inputs or {}, targets or {}, options) | {"keeps_agent": keeps_agent})
        if "refusal" in reply:
            raise refusal("", reply["refusal"])
        warnings += reply.get("warnings", ())
        return reply | ({"warnings": warnings} if warnings else {})

    def ask(self, message: Mapping[str, Any]) -> dict[str, Any]:
        assert self._host.stdin and self._host.stdout
        self._host.stdin.write(_encoded(message))
        self._host.stdin.flush()
        if not (line := self._host.stdout.readline()):
            raise ImpelError("The C# runtime stopped. The reason is printed above.")
        return dict(orjson.loads(line))

    def load(self, brain: Brain, asset: bytes) -> None:
        """Until another brain is asked, this one's requests go to the asset."""
        blueprint = blueprint_of(brain)
        if cause := self.ask({"load": base64.b64encode(asset).decode()}).get("refusal"):
            raise ImpelError(cause)
        compiled, self._brain = blueprint.compiled, brain
        self._checker = SingleDecider(
            compiled, Routines(compiled), state_format(blueprint), EventsAndReports(compiled), ""
        )


def _encoded(value: Any) -> bytes:
    """As Messages.cs reads it."""
    match value:
        case None:
            return b"n"
        case bool():
            return struct.pack("<c?", b"?", value)
        case float():
            return struct.pack("<cd", b"d", value)
        case int() if -(2**63) <= value < 2**63:
            return struct.pack("<cq", b"q", value)
        # A number too large for a long is the same id as its text.
        case str() | int():
            return struct.pack("<ci", b"s", len(text := str(value).encode())) + text
        case Mapping():
            parts = (_encoded(part) for pair in value.items() for part in pair)
            return struct.pack("<ci", b"m", len(value)) + b"".join(parts)
    return struct.pack("<ci", b"l", len(value)) + b"".join(map(_encoded, value))


def _typed(brain: Brain, inputs: Mapping[str, Any], targets: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """Only what the brain declares, with each value in the one type that stands for its kind."""
    compiled, targets = blueprint_of(brain).compiled, with_normalised_keys(targets)
    events = [(normalised(event["type"]), event) for event in options.events or ()]
    return {
        "id": _id(options.id),
        "time": float(options.time or 0),
        "seed": None if options.seed is None else int(options.seed),
        "state": orjson.dumps(options.state).decode(),
        "inputs": _values("", compiled.inputs, inputs),
        "targets": {
            group.name: [
                {"id": _id(member.get("id"), position), "values": _values(f"{group.name}.", group.inputs, member)}
                for position, member in enumerate(targets.get(group.name, ()))
            ]
            for group in compiled.groups
        },
        "events": [
            {
                "type": name,
                "source": _id(event.get("source")),
                "target": _id(event.get("target")),
                "values": _values(f"{name}.", compiled.handlers[name].fields, event),
            }
            for name, event in events
            if name in compiled.handlers
        ],
        "ended": [{**report, "action": normalised(report["action"])} for report in options.ended or ()],
    }


def _values(prefix: str, variables: Sequence[Input], given: Mapping[str, Any]) -> dict[str, Any]:
    given = with_normalised_keys(given)
    return {prefix + each.name: _value(each, given[each.name]) for each in variables if each.name in given}


def _value(variable: Input, given: Any) -> Any:
    if variable.kind is Kind.TAGS:
        return {"tags": list(map(normalised, given))}
    if variable.of_table:
        return {"row": None if given is None else normalised(str(_id(given)))}
    return {"id": _id(given)} if variable.kind is Kind.REFERENCE else _BY_KIND[variable.kind](given)


def _id(given: str | float | None, otherwise: int | None = None) -> str | int | None:
    return otherwise if given is None else given if isinstance(given, str) else int(given)
