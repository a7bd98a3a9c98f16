"""The kinds of value, and the variables that a request sends or a table holds."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any

from impel.compiler.state_table import NONE
from impel.compiler.tag_bits import NO_TAGS, TagBits
from impel.ir.keys import key_of
from impel.wording import described


class Kind(StrEnum):
    NUMBER = "number"
    TRUTH = "bool"
    ENUM = "enum"
    VECTOR = "vector"
    # Bits of whole numbers. `tag_bits.py` has their layout.
    TAGS = "tags"
    # A member's position in its group, or NONE.
    REFERENCE = "reference"

    @property
    def width(self) -> int:
        """How many columns one value takes, but for tags."""
        return 3 if self is Kind.VECTOR else 1


@dataclass(frozen=True, slots=True)
class Input:
    """A variable of the agent or of a group's members, or a table's column. `default` is as a request would send it.

    `choices` are an enum's values, the tags, or the rows of the table that it refers to. A reference's column holds a
    row's position, or else a member's key.
    """

    name: str
    kind: Kind
    column: int
    default: Any
    range: tuple[float, float] | None
    choices: tuple[str, ...]
    description: str
    # The group that it refers to.
    of: str = ""
    of_table: bool = False
    tag_bits: TagBits = NO_TAGS

    @property
    def width(self) -> int:
        return self.tag_bits.width if self.kind is Kind.TAGS else self.kind.width

    @property
    def is_required(self) -> bool:
        return self.default is None and self.kind is not Kind.REFERENCE

    @property
    def typical(self) -> Any:
        """A value to show where a request gives none."""
        if not self.is_required:
            return self.default
        if self.kind is Kind.NUMBER:
            return sum(self.range or ()) / 2
        return self.choices[0] if self.choices else [0, 0, 0] if self.kind is Kind.VECTOR else False

    def numbers(self, value: Any, enum_codes: Mapping[str, int]) -> list[float]:
        """A valid value, as its columns hold it."""
        if self.kind is Kind.TAGS:
            return list(self.tag_bits.words(value))
        if self.kind is Kind.REFERENCE:
            return [NONE if value is None else float(self.choices.index(value)) if self.of_table else key_of(value)]
        return list(map(float, [enum_codes[value]] if self.choices else value if self.kind is Kind.VECTOR else [value]))

    def resting(self, enum_codes: Mapping[str, int]) -> list[float]:
        return self.numbers(self.typical, enum_codes)


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    domain: int
    inputs: tuple[Input, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Its cells are constants of the Program, so its `columns` have none there. `rows` has each row's cells."""

    name: str
    domain: int
    columns: tuple[Input, ...]
    names: tuple[str, ...]
    rows: tuple[Mapping[str, Any], ...]


def batch_key(variable: str, group: str) -> str:
    """The key of a variable's column in a batch. A group has "counts" already, so a namesake goes by its full name."""
    return f"{group}.counts" if group and variable == "counts" else variable


def is_number(value: Any) -> bool:
    try:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    except OverflowError:
        return False


_PART = r"(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"
# Both commas are spaced alike, or the first of "(1,5, 2)" might be a decimal comma.
_VECTOR_TEXT = re.compile(rf"(?:Vector[23]i?)?\( ?{_PART}(, ?){_PART}(?:\2{_PART})? ?\)", re.ASCII)


def read_vector(value: Any) -> tuple[float, float, float]:
    """A vector as requests and defaults write it. Godot's JSON has it as text, and Unreal's may have capitals."""
    if isinstance(value, dict):
        # Unity's JSON adds properties such as magnitude, which do no harm.
        x, y, z, other_z = "xyzZ" if "x" in value else "XYZz"
        parts = [value.get(x), value.get(y), value.get(z, 0.0)] if other_z not in value else []
    elif isinstance(value, str):
        parts = [float(part) for part in text.group(1, 3, 4) if part] if (text := _VECTOR_TEXT.fullmatch(value)) else []
    else:
        parts = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(parts, list | tuple) or len(parts) not in (2, 3) or not all(map(is_number, parts)):
        found = "" if isinstance(value, list | tuple | dict) else f", not {described(value)}"
        forms = '[x, y, z], {x, y, z} or "(x, y, z)"'
        raise ValueError(f"This should be a vector of 2 or 3 finite numbers, as {forms}{found}.")
    return float(parts[0]), float(parts[1]), float(parts[2]) if len(parts) == 3 else 0.0
