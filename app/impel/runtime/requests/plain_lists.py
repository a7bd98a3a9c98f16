"""Lists that are plainly right, as arrays, with no Python run for each item.

Each reader gives None for any other list, whose mistakes are then found and worded value by value.
"""

import struct
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from operator import contains, countOf, is_, itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def packed(floats: Sequence[float]) -> NDArray[np.float64]:
    """Twice as quick as NumPy's own conversion."""
    return np.frombuffer(struct.Struct(f"{len(floats)}d").pack(*floats))


def plain_integers(values: list[Any]) -> NDArray[np.int64] | None:
    return _unless_odd(values, "q")


def plain_counts(values: list[Any]) -> NDArray[np.uint8] | None:
    """Only of counts below 256."""
    try:
        return _unless_truths(np.frombuffer(bytearray(values), np.uint8), values)
    except (TypeError, ValueError):
        return None


def plain_floats(values: list[Any]) -> NDArray[np.float64] | None:
    array = _unless_odd(values, "d")
    return array if array is not None and np.isfinite(array).all() else None


def plain_vectors(values: list[Any]) -> NDArray[np.float64] | None:
    """All as [x, y], all as [x, y, z], or all as {x, y, z}. It gives a row of three for each."""
    kinds = set(map(type, values))
    if kinds == {dict} and not any(map(contains, values, repeat("Z"))):
        try:
            values = list(map(itemgetter("x", "y", "z"), values))
        except KeyError:
            return None
    elif not kinds <= {list, tuple}:
        return None
    if set(map(len, values)) not in ({2}, {3}) or (parts := plain_floats(list(chain.from_iterable(values)))) is None:
        return None
    rows = parts.reshape(len(values), -1)
    return rows if rows.shape[1] == 3 else with_zero_z(rows)


def with_zero_z(flat_vectors: Array) -> Array:
    """Ten times as quick as `np.pad` for a few."""
    vectors = np.zeros((len(flat_vectors), 3), flat_vectors.dtype)
    vectors[:, :2] = flat_vectors
    return vectors


def _unless_odd(values: list[Any], code: str) -> NDArray[Any] | None:
    try:
        array = np.frombuffer(struct.Struct(f"{len(values)}{code}").pack(*values), code)
    except (struct.error, TypeError, ValueError, OverflowError):
        return None
    return _unless_truths(array, values)


def _unless_truths(array: Array, values: list[Any]) -> Array | None:
    """True and False have passed as 1 and 0."""
    suspects = ((array == 0) | (array == 1)).nonzero()[0]
    seen = map(values.__getitem__, suspects.tolist()) if 3 * len(suspects) < len(values) else values
    return array if {int, float}.issuperset(map(type, seen)) else None


def plain_numbers(values: Sequence[Any], gap: float, largest: float) -> NDArray[np.float64] | None:
    """`gap` stands for False."""
    kinds = set(map(type, values))
    try:
        array = packed(values)
    except (struct.error, TypeError, ValueError, OverflowError):
        return None
    if not kinds <= {float, int, bool} or not (np.abs(array) <= largest).all():
        return None
    if bool not in kinds:
        return array
    if countOf(map(type, map(values.__getitem__, (array == 1).nonzero()[0].tolist())), bool):
        return None
    return np.where(np.frombuffer(bytes(map(is_, values, repeat(False))), bool), gap, array)


def looked_up(values: Sequence[Any], numbers: Mapping[Any, float]) -> NDArray[np.float64] | None:
    try:
        return packed(list(map(numbers.__getitem__, values)))
    except (KeyError, TypeError):
        return None
