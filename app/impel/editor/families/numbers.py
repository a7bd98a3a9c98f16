"""The numbers of a brain, written or left at their defaults, and where one of them is in a relative."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from impel.schema.actions import Consideration
from impel.schema.base import Definition, ExpressionText
from impel.schema.brain import BrainDefinition
from impel.schema.curves import FormulaCurve
from impel.schema.sets import Partition
from impel.schema.variables import Quantity
from impel.syntax.patching.values import value_at
from impel.syntax.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, child, node_at, to_plain

# The numbers whose default the models leave as None, with what that means.
_IMPLIED: dict[str, float | None] = {
    **dict.fromkeys(["weight", "cost"], 1.0),
    **dict.fromkeys(["duration", "cooldown", "retry_after", "half_life", "forget_after", "top", "within", "overlap"]),
}
_EXPRESSIONS = ("weight", "cost", "duration", "cooldown", "retry_after")
# What tells an item of a list from the others, in whatever order a relative has them.
_IDENTIFYING = ("input", "use", "to", "then", "reach")
_NO_NUMBERS = ("impel", "extends", "abstract", "description", "scenarios")
_DIGIT = re.compile(r"(?<!\w)\d")


class Number(NamedTuple):
    value: float | str | None
    # Where it is written, or would be.
    place: Path
    takes_expression: bool = False
    # The long form that the mapping above it must take first, such as {formula: logistic} for logistic.
    holder: dict[str, str] | None = None


def numbers_in(root: Mapping) -> Iterator[tuple[Path, Number]]:
    """Expressions that hold a number count. A definition with a mistake has none."""
    for key, section in root.values.items():
        names = section.values if isinstance(section, Mapping) and key != "decide" else ()
        owners: list[Path] = [(key, name) for name in names]
        for owner in owners or [(key,)]:
            for path, number in (numbers_of(root, owner) or {}).items():
                if (not isinstance(number.value, str) or _DIGIT.search(number.value)) and not _is_idle(root, path):
                    yield path, number


def _is_idle(root: Mapping, path: Path) -> bool:
    """A default that means nothing where it stands."""
    match path:
        case ("actions", _, "consider", _, "weight"):
            setting, wanted = node_at(root, (*path[:2], "combine")), ["mean", "sum"]
        case ("considerations", _, "weight"):
            setting, wanted = None, []
        case (*above, "exponent"):
            setting = node_at(root, (*above, "formula")) or node_at(root, tuple(above))
            wanted = ["polynomial", "logistic", "normal"]
        case _:
            return False
    return node_at(root, path) is None and not (isinstance(setting, Scalar) and setting.text in wanted)


def owner_of(path: Path) -> Path:
    """The definition that holds it."""
    return path[: 1 if path[:1] == ("decide",) else 2]


def numbers_of(root: Mapping, owner: Path) -> dict[Path, Number] | None:
    """None if the definition has a mistake. Validating it alone is many times quicker than its whole brain."""
    if (node := node_at(root, owner)) is None or owner[0] in _NO_NUMBERS:
        return {}
    section, written = str(owner[0]), to_plain(node)
    try:
        part = BrainDefinition.of_sections({section: {owner[1]: written} if owner[1:] else written})
    except ValidationError:
        return None
    return dict(_below(root, value_at(getattr(part, section), owner[1:]), owner))


def _below(root: Mapping, value: Any, path: Path) -> Iterator[tuple[Path, Number]]:
    match value, path:
        case str() | None, ("curves", _) | ("actions", _, "consider", _, "curve") | ("considerations", _, "curve"):
            if value is None or (path[0] == "curves" and value == path[1]) or not node_at(root, ("curves", value)):
                yield from _of_formula(root, value or "linear", path)
        case ExpressionText(), _:
            long = (*path, "value") if path[:-1] == ("values",) else path
            is_number = isinstance(node := node_at(root, path), Scalar) and type(node.value) in (int, float)
            yield long, Number(float(value) if is_number else str(value), path, takes_expression=True)
        case int() | float(), _ if not isinstance(value, bool):
            yield path, Number(float(value) if math.isfinite(value) else str(value), path)
        case Consideration(use=str()), _:
            # Its other numbers are those of the one that it uses.
            for key, part in value.overrides.items():
                yield from _below(root, part, (*path, key))
        case Definition(), _:
            for name, field in type(value).__pydantic_fields__.items():
                part, place = getattr(value, name), (*path, field.alias or name)
                if part is None and name in _IMPLIED:
                    yield place, Number(_IMPLIED[name], place, name in _EXPRESSIONS)
                elif name == "partition" and isinstance(value, Quantity) and isinstance(value.sets, list):
                    yield from _below(root, part or Partition(), place)
                else:
                    yield from _below(root, part, place)
        case list(), (*_, "discrete") if isinstance(node_at(root, (*path, 0)), Scalar):
            # The model has pairs, even where one flat list is written.
            for index, each in enumerate(number for pair in value for number in pair):
                yield (*path, index // 2, index % 2), Number(each, (*path, index))
        case dict() | list(), _:
            for step, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from _below(root, part, (*path, step))


def _of_formula(root: Mapping, formula: str, path: Path) -> Iterator[tuple[Path, Number]]:
    holder = {"formula": formula}
    try:
        curve = FormulaCurve.model_validate(holder)
    except ValidationError:
        # Another curve's name.
        return
    yield from ((each, number._replace(holder=holder)) for each, number in _below(root, curve, path))


class Item(NamedTuple):
    """A step into a list: the `rank`th of the items whose `key` is `text`."""

    key: str
    text: str
    rank: int


Route = tuple[str | int | Item, ...]


def route_to(root: Node, path: Path) -> Route:
    """A relative that lists its own considerations may have another one at the same position."""
    route: list[str | int | Item] = []
    for depth, step in enumerate(path):
        held = node_at(root, path[:depth])
        if isinstance(held, Sequence) and isinstance(step, int) and 0 <= step < len(held.items):
            marks = [_mark(item, path[depth + 1 :]) for item in held.items]
            route.append(Item(*mark, marks[:step].count(mark)) if (mark := marks[step]) else step)
        else:
            route.append(step)
    return tuple(route)


def _mark(item: Node, rest: Path) -> tuple[str, str] | None:
    for key in _IDENTIFYING:
        if rest != (key,) and isinstance(node := child(item, key), Scalar):
            return key, node.text
    return None


def followed(root: Node, route: Route) -> Path | None:
    path: Path = ()
    for step in route:
        if isinstance(step, Item):
            held = node_at(root, path)
            steps: list[Any] = (
                [*held.values] if isinstance(held, Mapping) else [*range(len(getattr(held, "items", ())))]
            )
            nodes = {each: node_at(root, (*path, each, step.key)) for each in steps}
            alike = [each for each, node in nodes.items() if isinstance(node, Scalar) and node.text == step.text]
            if step.rank >= len(alike):
                return None
            path = (*path, alike[step.rank])
        else:
            path = (*path, step)
    return path
