"""Plain values: dicts, lists and scalars, addressed by paths. None is ever changed in place."""

import math
from collections.abc import Callable, Iterator
from typing import Any, Final

from impel.errors import ImpelError
from impel.syntax.yaml.nodes import Path

MISSING: Final = object()


class PatchError(ImpelError):
    """A change cannot be made. The text is left as it was."""


def pointer(path: Path) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def value_at(value: Any, path: Path) -> Any:
    for step in path:
        is_item = isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)
        if not (is_item or (isinstance(value, dict) and step in value)):
            return MISSING
        value = value[step]
    return value


def changed_at(value: Any, path: Path, change: Callable[[Any], Any]) -> Any:
    if not path:
        return change(value)
    copy = value.copy()
    copy[path[0]] = changed_at(value[path[0]], path[1:], change)
    return copy


def with_value(held: Any, path: Path, value: Any) -> Any:
    """Makes the mappings that are missing on the way."""
    if not path:
        return value
    copy = {} if held is MISSING else held.copy()
    copy[path[0]] = with_value(value_at(copy, path[:1]), path[1:], value)
    return copy


def with_entry(collection: Any, step: Any, value: Any) -> Any:
    if isinstance(collection, dict):
        return {**collection, step: value}
    return [*collection[:step], value, *collection[step:]]


def without_entry(collection: Any, step: Any) -> Any:
    copy = collection.copy()
    del copy[step]
    return copy


def with_key(mapping: dict[str, Any], old: Any, new: str) -> dict[str, Any]:
    return {new if key == old else key: value for key, value in mapping.items()}


def reordered(collection: Any, step: Any, position: int) -> Any:
    is_mapping = isinstance(collection, dict)
    entries = list(collection.items() if is_mapping else collection)
    entries.insert(position, entries.pop(list(collection).index(step) if is_mapping else step))
    return dict(entries) if is_mapping else entries


def nested(path: Path, value: Any) -> Any:
    """`value`, under the mappings that `path` names."""
    for step in reversed(path):
        value = {step: value}
    return value


def differences(a: Any, b: Any, path: Path = ()) -> Iterator[Path]:
    """Unlike for `==`, true is not 1, and NaN is itself."""
    if a is b:
        return
    if isinstance(a, dict) and isinstance(b, dict):
        for key in {**a, **b}:
            yield from differences(a.get(key, MISSING), b.get(key, MISSING), (*path, key))
    elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        for index, pair in enumerate(zip(a, b, strict=True)):
            yield from differences(*pair, (*path, index))
    elif isinstance(a, bool) or isinstance(b, bool) or (a != b and not (_is_nan(a) and _is_nan(b))):
        yield path


def is_same(a: Any, b: Any) -> bool:
    return next(differences(a, b), None) is None


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)
