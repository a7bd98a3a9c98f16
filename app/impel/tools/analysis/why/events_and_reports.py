"""Other events and reports than a request's own."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from impel.compiler.state_table import STATUSES, kind_of
from impel.compiler.variables import Kind
from impel.tools.analysis.sampling.dimensions import Dimension, row_of
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.samples import Request
from impel.wording import listed, normalised

_KEYS = ("events", "ended")
_MOST_ITEMS, _MOST_SOURCES = 50, 4
_Place = tuple[str, int]


class Remedy(NamedTuple):
    clauses: list[str]
    request: Request


def one_less_or_other(request: Request) -> Iterator[Remedy]:
    """With one event or report left out, or one report of the other status."""
    for place in _places(request)[:_MOST_ITEMS]:
        yield without(request, [place])
    for index, report in enumerate(reports := list(request.get("ended", ()))[:_MOST_ITEMS]):
        status = STATUSES[1 - STATUSES.index(report["status"])]
        ended = [*reports[:index], {**report, "status": status}, *request["ended"][index + 1 :]]
        yield Remedy([f"{report['action']} is reported as {status}"], {**request, "ended": ended})


def one_more(player: Player, request: Request) -> Iterator[Remedy]:
    """With a report of what is running, or else with an event."""
    reported = {normalised(each["action"]) for each in request.get("ended", ())}
    last = [name for key, name in (request.get("state") or {}).items() if kind_of(key) == "action"]
    for action in (each.name for each in player.compiled.actions if each.name in last and each.name not in reported):
        for status in STATUSES:
            ended = [*request.get("ended", ()), {"action": action, "status": status}]
            yield Remedy([f"{action} is reported as {status}"], {**request, "ended": ended})
    ids = [row["id"] for rows in request.get("targets", {}).values() for row in rows if row.get("id") is not None]
    roles = [{}, *({"source": each} for each in ids[:_MOST_SOURCES])]
    roles += [{**each, "target": request["id"]} for each in roles] if "id" in request else []
    for name, fields in player.space.events.items():
        for end in (None, 1, 0) if fields else (None,):
            for role in roles:
                event = {**role, **row_of(fields.values(), partial(_number, end))}
                details = listed(f"{key} {_shown(each)}" for key, each in event.items())
                events = [*request.get("events", ()), {"type": name, **event}]
                clause = f"there is a further event {name}" if len(events) > 1 else f"there is an event {name}"
                yield Remedy([f"{clause} with {details}" if details else clause], {**request, "events": events})


def without(request: Request, places: list[_Place] | None = None) -> Remedy:
    """Without the events and reports at these places, or without all."""
    places = _places(request) if places is None else places
    kept = {key: [each for n, each in enumerate(request.get(key, ())) if (key, n) not in places] for key in _KEYS}
    clauses = []
    for kind in dict.fromkeys(_kind(request, each) for each in places):
        alike = [each for each in _places(request) if _kind(request, each) == kind]
        gone = [number for number, each in enumerate(alike, 1) if each in places]
        subject = f"event {kind[1]}" if kind[0] == "events" else f"report that {kind[1]} has ended"
        which = f"number {gone[0]}" if len(gone) == 1 else f"numbers {listed(map(str, gone))}"
        clauses.append(
            f"there is no {subject}"
            if gone[len(alike) - 1 :]
            else f"the {subject} is left out ({which} of {len(alike)})"
        )
    others = {key: value for key, value in request.items() if key not in _KEYS}
    return Remedy(clauses, others | {key: each for key, each in kept.items() if each})


def fewest_left_out(request: Request, holds: Callable[[Remedy], bool]) -> Remedy:
    """Of a request in which it wins with no events or reports: puts back each that does no harm."""
    places = _places(request)
    for place in places[:_MOST_ITEMS]:
        fewer = [each for each in places if each != place]
        places = fewer if holds(without(request, fewer)) else places
    return without(request, places)


def given_in(request: Request) -> Request:
    return {key: request[key] for key in _KEYS if request.get(key)}


def _places(request: Request) -> list[_Place]:
    return [(key, index) for key in _KEYS for index in range(len(request.get(key, ())))]


def _kind(request: Request, place: _Place) -> tuple[str, str]:
    key, index = place
    return key, request[key][index]["type" if key == "events" else "action"]


def _number(end: int | None, field: Dimension) -> Any:
    return field.encoded(field.typical) if end is None or field.kind is Kind.VECTOR else field.ends[end]


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
