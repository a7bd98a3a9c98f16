"""Makes a request as small and as round as it can be, while it still shows what it showed."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from itertools import count, islice
from typing import Any

from impel.compiler.variables import Kind
from impel.tools.analysis.sampling.dimensions import Dimension, plain
from impel.tools.analysis.sampling.samples import Request
from impel.tools.analysis.sampling.space import Space

_MOST_TRIES = 400


def shrunk(
    space: Space,
    request: Request,
    holds: Callable[[Request], bool],
    pinned: Mapping[str, Any] | None = None,
    allowance: Iterator[int] | None = None,
) -> Request:
    """Each try takes one from the `allowance`, which several requests may share."""
    request, tries = deepcopy(request), islice(allowance or count(), _MOST_TRIES)
    held = {"inputs": {}, "targets": {}, **(pinned or {})}

    def still_holds() -> bool:
        return next(tries, None) is not None and holds(request)

    def simplify(row: dict[str, Any], owned: Mapping[str, Dimension]) -> None:
        for dimension in [each for each in owned.values() if each.name in row]:
            value = row[name := dimension.name]
            for simpler in _simpler(dimension, value):
                row[name] = simpler
                if simpler == value or still_holds():
                    break
            else:
                row[name] = value

    for key in ("state", "ended", "events"):
        if (part := request.pop(key, None)) is not None and not still_holds():
            request[key] = part
    groups = {group: members for group, members in request.get("targets", {}).items() if group not in held["targets"]}
    for items in (*groups.values(), request.get("events", [])):
        for position in reversed(range(len(items))):
            item = items.pop(position)
            if not still_holds():
                items.insert(position, item)
    simplify(request["inputs"], {key: each for key, each in space.inputs.items() if each.name not in held["inputs"]})
    for group, members in groups.items():
        for member in members:
            simplify(member, space.groups[group])
    for event in request.get("events", ()):
        simplify(event, space.events.get(event["type"], {}))
    return request


def _simpler(dimension: Dimension, value: Any) -> Iterator[Any]:
    if dimension.tag:
        yield [each for each in value if each != dimension.tag]
        return
    yield dimension.decoded(dimension.encoded(dimension.typical))
    for digits in (1, 2, 3, 4, 6, 9):
        if dimension.kind is Kind.VECTOR:
            yield [rounded(each, digits) for each in value]
        elif dimension.kind is Kind.NUMBER:
            low, high = dimension.ends if dimension.range else (-float("inf"), float("inf"))
            yield from [near] if low <= (near := rounded(value, digits)) <= high else []


def rounded(number: float, digits: int) -> float:
    return plain(float(f"{number:.{digits}g}"))
