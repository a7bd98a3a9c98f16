"""Where in a CSV a table's header, names and columns are."""

from dataclasses import dataclass, replace
from functools import cached_property

from impel.content.tables.columns import Column
from impel.syntax.csv.fields import fields_at, unmarked
from impel.syntax.csv.names import loosely, matched, near_miss
from impel.syntax.csv.rows import Row, Table, read_table, rows_in
from impel.syntax.yaml.source import Source, Span
from impel.wording import normalised

AXES = "xyz"
NAME_TITLES = ("name", "id")


@dataclass(frozen=True)
class Layout:
    csv: Table
    # The position of the rows' names: the first, unless the sheet was begun further to the right.
    first: int
    # The positions of each title. A vector may have one for each axis, as in `offset.x`. Two is a mistake.
    positions: dict[str, list[int]]
    columns: tuple[Column, ...]

    def fields(self, row: Row) -> list[Span]:
        return fields_at(self.csv.source, row.line, self.csv.delimiter)

    def name_of(self, row: Row) -> str:
        return normalised(unmarked(cell_at(row, self.first)))

    def places(self, column: Column) -> list[int]:
        """One position, or one for each axis, or none if the CSV lacks the column."""
        if column.name in self.positions:
            return self.positions[column.name][:1]
        axes = [self.positions.get(f"{column.name}.{axis}", [])[:1] for axis in AXES]
        return [at for each in axes for at in each] if axes[0] and axes[1] else []

    def lookalike(self, column: Column) -> int | None:
        """The position of an undeclared title that is the column's name, mistyped."""
        title = near_miss(column.name, self.undeclared)
        return None if title is None else self.undeclared[title]

    @cached_property
    def undeclared(self) -> dict[str, int]:
        taken = {self.first, *(at for each in self.positions.values() for at in each)}
        return {title: at for at, title in enumerate(self.csv.header.cells) if title and at not in taken}

    @cached_property
    def numeric(self) -> list[int]:
        """The positions that show the decimal mark. A comma in a name, a note or a vector's one cell does not."""
        numeric = (self.places(each) for each in self.columns if each.kind == "number" or len(self.places(each)) > 1)
        return [at for places in numeric for at in places]

    @cached_property
    def has_decimal_commas(self) -> bool:
        marks = self.csv.marks_in(self.numeric)
        return marks == {","} or (not marks and self.csv.delimiter == ";" and len(self.csv.header.cells) > 1)


def cell_at(row: Row, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def layout_of(source: Source, columns: tuple[Column, ...]) -> Layout | None:
    """None if the CSV is empty."""
    titles = tuple(column.name for column in columns)
    titles += tuple(f"{column.name}.{axis}" for column in columns if column.kind == "vector" for axis in AXES)

    def rate(cells: list[str]) -> float:
        return len(matched(cells[1:], titles)) + (loosely(next(filter(None, cells))) in NAME_TITLES) / 2

    if (csv := read_table(source, None, rate)) is None:
        return None
    if not rate(csv.header.cells):
        # With no title to know it by, the header is the first row that is not a heading above it.
        rows = [row for row in rows_in(source, csv.delimiter) if row.cells]
        header = next(row for row in rows if any(row.cells[1:]) or row.line == csv.header.line)
        csv = replace(
            csv, header=header, rows=[row for row in rows_in(source, csv.delimiter) if row.line > header.line]
        )
    first = next(at for at in range(len(csv.header.cells)) if csv.header.cells[at] or any(csv.cells(at)))
    cells = ["" if at <= first else each for at, each in enumerate(csv.header.cells)]
    return Layout(csv, first, matched(cells, titles), columns)
