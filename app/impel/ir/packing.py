"""Writes a layout as bytes that the engine reads in place. The C and C# structs are generated from the same classes.

A layout is a NamedTuple, and its annotations say how each field is stored. An int has 32 bits and a float 64, and
another layout stands in place. A Sequence is a span: a count, then the bytes from the span to its first item. Text is a
span of UTF-8, with a zero byte after it.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, NewType, get_args, get_origin, get_type_hints

import numpy as np

Unsigned = NewType("Unsigned", int)

ALIGNMENT = 8
_CODES: dict[Any, str] = {int: "i", Unsigned: "I", float: "d"}
_SPAN = struct.Struct("<ii")


def packed(value: Any) -> bytes:
    layout: Any = type(value)
    data = bytearray(size_of(layout))
    _put(data, layout, value, 0)
    return bytes(data + bytes(-len(data) % ALIGNMENT))


def format_of(layout: Any) -> str:
    """For `struct`, of a layout that has only numbers."""
    return "<" + "".join(_CODES[kind] for kind in fields_of(layout).values())


@cache
def fields_of(layout: Any) -> dict[str, Any]:
    return get_type_hints(layout)


def item_of(kind: Any) -> Any:
    """What a span holds, or None if the kind is no span."""
    return bytes if kind is str else get_args(kind)[0] if get_origin(kind) is Sequence else None


@cache
def size_of(kind: Any) -> int:
    if kind in _CODES:
        return struct.calcsize(_CODES[kind])
    return _SPAN.size if item_of(kind) else sum(map(size_of, fields_of(kind).values()))


def _put(data: bytearray, kind: Any, value: Any, at: int) -> None:
    if kind in _CODES:
        struct.pack_into(f"<{_CODES[kind]}", data, at, value)
    elif (item := item_of(kind)) is None:
        for field, part in zip(fields_of(kind).values(), value, strict=True):
            _put(data, field, part, at)
            at += size_of(field)
    elif item is bytes:
        _append(data, at, len(text := value.encode("utf-8", "replace")), text + b"\0")
    elif item in _CODES or isinstance(value, np.ndarray):
        _append(data, at, len(value), np.asarray(value, f"<{_CODES.get(item, 'I')}").tobytes())
    else:
        first = _append(data, at, len(value), bytes(len(value) * size_of(item)))
        for index, each in enumerate(value):
            _put(data, item, each, first + index * size_of(item))


def _append(data: bytearray, span: int, count: int, items: bytes) -> int:
    data += bytes(-len(data) % ALIGNMENT)
    _SPAN.pack_into(data, span, count, (first := len(data)) - span)
    data += items
    return first
