"""Writes the core's enums, constants and layouts from Python's. Run it in the checkout's environment after a change."""

import inspect
import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from types import ModuleType
from typing import Any

from impel.ir import program, tables
from impel.tools.simulation import routes

ROOT = Path(__file__).resolve().parents[1]
_C_TYPES = {int: "int32_t", tables.Unsigned: "uint32_t", float: "double"}


def generated_files() -> dict[Path, str]:
    from_program = "SHARED AGENT FIRST_GROUP NOTHING SATURATION ANY Op Norm Defuzzifier Outcome"
    from_tables = (
        "TIE MOST_STATES RoutineHeader Line SearchHeader Move Key CentroidHeader Piece Knot OutlineHeader Cell Entry"
    )
    from_routes = "CLEARANCE FARTHEST MOST_BENDS Walk RouteHeader"
    return {
        ROOT / "engine" / "ir.h": _header("IMPEL_IR_H", {program: from_program, tables: from_tables}),
        ROOT / "engine" / "world" / "routes.h": _header("IMPEL_ROUTES_H", {routes: from_routes}),
    }


def _header(guard: str, sources: dict[ModuleType, str]) -> str:
    origins = " and ".join(module.__name__ for module in sources)
    lines = [f"/* Generated from {origins} by scripts/generate_headers.py. */", "/* clang-format off */"]
    lines += [f"#ifndef {guard}", f"#define {guard}", "", "#include <stdint.h>"]
    for module, names in sources.items():
        for name in names.split():
            lines += ["", *_declaration(_snake_case(name), getattr(module, name))]
    return "\n".join([*lines, "", "#endif", ""])


def _declaration(name: str, value: Any) -> Iterator[str]:
    constant = f"IMPEL_{name.upper()}"
    if isinstance(value, float):
        yield f"#define {constant} ({value!r})"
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
        types = inspect.get_annotations(value)
        yield f"/* {value.__doc__} */"
        yield f"typedef struct impel_{name} {{"
        yield from (f"    {_C_TYPES[kind]} {field};" for field, kind in types.items())
        yield f"}} impel_{name};"
        yield f"enum {{ {constant}_WIDTH = {len(types)} }};"


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


if __name__ == "__main__":
    for file, text in generated_files().items():
        file.write_text(text, encoding="utf-8", newline="\n")
        print(file.relative_to(ROOT))
