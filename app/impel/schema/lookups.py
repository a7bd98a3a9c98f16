"""Lookups, which give a number or a choice for one or two enums."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

from pydantic import Field, Tag, model_validator

from impel.schema.base import Definition, Name, Names, Number, Reference, by_form, mistake
from impel.wording import quoted, suggest_or_list

Cell = Annotated[
    Annotated[Number, Tag("<number>")] | Annotated[Reference, Tag("<choice>")],
    by_form(lambda value: "choice" if isinstance(value, str) else "number"),
]
Row = Annotated[
    Annotated[Cell, Tag("<cell>")] | Annotated[dict[Name, Cell], Tag("<cells>")],
    by_form(lambda value: "cells" if isinstance(value, dict) else "cell"),
]


class Lookup(Definition):
    """A number or a choice for each value of an enum, or each pair of values of two. It is called like a function."""

    foreign_keys: ClassVar = dict.fromkeys(["rows", "table", "map", "entries"], 'Write "cells".')

    values: Names | None = Field(None, description="The choices that it gives. Without them it gives numbers.")
    default: Cell | None = Field(None, description="What a missing cell gives; 0 or the first choice if left out.")
    cells: dict[Name, Row] = Field({}, description="By the first argument's value, and then by the second's if any.")

    @property
    def written(self) -> Iterator[tuple[tuple[str, ...], float | str]]:
        """The default and the cells, each with the way to it."""
        if self.default is not None:
            yield ("default",), self.default
        for key, row in self.cells.items():
            if isinstance(row, dict):
                yield from ((("cells", key, column), cell) for column, cell in row.items())
            else:
                yield ("cells", key), row

    @property
    def keys(self) -> Iterator[tuple[str, ...]]:
        """The way to each key of a row or of a column."""
        for key, row in self.cells.items():
            yield (key,)
            yield from ((key, column) for column in (row if isinstance(row, dict) else ()))

    @property
    def key_count(self) -> int | None:
        """None while it has no rows."""
        return next((1 + isinstance(row, dict) for row in self.cells.values()), None)

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        first = next(iter(self.cells), "")
        for key, row in self.cells.items():
            if 1 + isinstance(row, dict) != self.key_count:
                single, double = (first, key) if isinstance(row, dict) else (key, first)
                cause = f"{single} has one cell, but {double} has a cell for each value of a second enum."
                raise mistake(f"{cause} Write all rows alike.", "cells", key)
        for place, cell in self.written:
            if self.values is None and isinstance(cell, str):
                hint = ' To give choices, list them under "values".' if cell.isidentifier() else ""
                raise mistake(f"This should be a number, not {quoted(cell)}.{hint}", *place)
            if self.values is not None and cell not in self.values:
                text = cell if isinstance(cell, str) else f"{cell:g}"
                raise mistake(f'{quoted(text)} is not among its "values".{suggest_or_list(text, self.values)}', *place)
        return self
