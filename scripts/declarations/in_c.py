"""Declarations as a C header."""

import re
from collections.abc import Iterator
from enum import IntEnum
from types import ModuleType
from typing import Any

from impel.ir import program
from impel.ir.packing import Unsigned, fields_of, item_of, size_of

_C_TYPES = {int: "int32_t", Unsigned: "uint32_t", float: "double", bytes: "char"}
SPAN = """/* Its items start `offset` bytes after the span itself. Text has a zero byte after its `count` bytes. */
typedef struct impel_span {
    int32_t count;
    int32_t offset;
} impel_span;"""


def header(guard: str, sources: dict[ModuleType, list[str]], *preamble: str) -> str:
    origins = ", ".join(module.__name__ for module in sources)
    lines = ["/* clang-format off */", f"/* Generated from {origins} by scripts/generate_headers.py. */"]
    lines += [f"#ifndef {guard}", f"#define {guard}", "", "#include <stdint.h>", *(f"\n{each}" for each in preamble)]
    for module, names in sources.items():
        for name in names:
            lines += ["", *_declaration(_snake_case(name), getattr(module, name))]
    return "\n".join([*lines, "", "#endif", ""])


def _declaration(name: str, value: Any) -> Iterator[str]:
    constant = f"IMPEL_{name.upper()}"
    if isinstance(value, float):
        yield f"#define {constant} ({value!r})"
    elif isinstance(value, bytes):
        yield f"#define {constant} {{{', '.join(map(str, value))}}}"
    elif isinstance(value, int):
        yield f"enum {{ {constant} = {value} }};"
    elif issubclass(value, IntEnum):
        yield from ("enum {", *(f"    {constant}_{each.name} = {each.value}," for each in value), "};")
        yield f"enum {{ {constant}_END = {max(value) + 1} }};"
        if value is program.Op:
            yield "/* For each op in turn, its counts of operands and of numbers. */"
            yield "#define IMPEL_OP_COUNTS \\"
            yield ", \\\n".join(f"    {{{op.operand_count}, {op.number_count}}} /* {op.name} */" for op in value)
    else:
        yield f"/* {value.__doc__} */"
        yield f"typedef struct impel_{name} {{"
        yield from (f"    {_field(field, kind)}" for field, kind in fields_of(value).items())
        yield f"}} impel_{name};"
        if set(fields_of(value).values()) == {float}:
            yield f"enum {{ {constant}_WIDTH = {size_of(value) // size_of(float)} }};"


def _field(name: str, kind: Any) -> str:
    if item := item_of(kind):
        return f"impel_span {name}; /* of {_type(item)} */"
    return f"{_type(kind)} {name};"


def _type(kind: Any) -> str:
    return "impel_span" if item_of(kind) else _C_TYPES.get(kind) or f"impel_{_snake_case(kind.__name__)}"


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
