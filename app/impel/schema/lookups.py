"""Lookups, which give a number or a choice for one or two enums."""

from collections import Counter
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
        """That of most rows, or None while it has no cells."""
        counts = Counter(self._key_counts.values())
        return counts.most_common(1)[0][0] if counts else None

    @property
    def _key_counts(self) -> dict[str, int]:
        """By row. One that is left empty suits either count."""
        return {key: 1 + isinstance(row, dict) for key, row in self.cells.items() if row != {}}

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        counts, usual = self._key_counts, self.key_count
        for key, count in counts.items():
            if count != usual:
                other = next(each for each in counts if counts[each] == usual)
                single, double = (key, other) if count == 1 else (other, key)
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
