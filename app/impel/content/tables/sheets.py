"""Reads a table's CSV as the nodes that its rows would be in YAML, with their places in the CSV."""

import math
import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from impel.content.tables.columns import Column
from impel.content.tables.layout import NAME_TITLES, Layout, cell_at, layout_of
from impel.decoding import EncodingError, decode, find_undecoded
from impel.errors import Problem
from impel.limits import Limits
from impel.schema.tables import NONE, TAG
from impel.syntax.csv.cells import is_gap, read_number, read_truth
from impel.syntax.csv.fields import unmarked, unpadded
from impel.syntax.csv.names import loose_match, loosely, matched
from impel.syntax.csv.rows import Row, is_workbook
from impel.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, Unreadable, to_plain
from impel.syntax.yaml.source import Source, Span
from impel.syntax.yaml.syntax_errors import merge_markers
from impel.wording import normalised, quoted, tidy

_SAVE_AS_UTF8 = 'Save it as UTF-8, which Excel calls "CSV UTF-8", or open its table in the editor to convert it.'
_BRACKETS = re.compile(r"(?:Vector[23]i?)?\((.*)\)|\[(.*)\]", re.DOTALL)
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class Sheet(NamedTuple):
    """A CSV as a brain names it. `label` is how messages name the file."""

    label: str
    data: bytes


class SheetRows(NamedTuple):
    """Shared between loads, so it must not be changed. With no layout, none of the file could be read."""

    rows: Mapping
    layout: Layout | None
    problems: list[Problem]
    # By row and column, the text of each cell that was left out for a mistake, with its message.
    unread: dict[tuple[str, str], tuple[str, str]]
    # The name of the last row, if that was left out as the total of the others.
    total: str | None = None


# Every descendant of a brain, and every preview of an edit, reads the same CSV again.
@lru_cache(maxsize=16)
def read_sheet(sheet: Sheet, columns: tuple[Column, ...], limits: Limits) -> SheetRows:
    source = Source(sheet.label, decode(sheet.data))
    start = Span(source, 0, 0)
    if is_workbook(sheet.data):
        problems = [Problem(sheet.label, 1, 1, "This is a workbook with the name of a CSV. Save it as CSV.")]
    elif "\0" in source.text:
        problems = EncodingError(sheet.label, source.text, source.text.index("\0"), hint=_SAVE_AS_UTF8).problems
    elif conflicts := merge_markers(source):
        problems = list(conflicts)
    elif (layout := layout_of(source, columns)) is None:
        problems = [start.problem("This CSV is empty. Its first line should be a header that names the columns.")]
    elif len(layout.csv.rows) * (1 + len(layout.positions)) > limits.nodes:
        problems = [start.problem(f"This table is over {limits.exceeded('nodes', 'cells')}")]
    else:
        reader = _Reader(layout, columns)
        return SheetRows(reader.rows(), layout, reader.problems, reader.unread, reader.total)
    return SheetRows(Mapping(start, lost=frozenset({"from"})), None, problems, {})


class _Reader:
    def __init__(self, layout: Layout, columns: tuple[Column, ...]) -> None:
        self._layout, self._csv = layout, layout.csv
        self._columns = [(column, places) for column in columns if (places := layout.places(column))]
        self._number_at = cache(lambda position: cache(layout.csv.number_reader(position, layout.numeric)))
        self._has_reported_encoding = False
        self.problems: list[Problem] = []
        self.unread: dict[tuple[str, str], tuple[str, str]] = {}
        self.total: str | None = None

    def rows(self) -> Mapping:
        header = self._layout.fields(self._csv.header)
        for name, (first, *others) in self._layout.positions.items():
            for other in others:
                self._report(header[other], f"Columns {first + 1} and {other + 1} are both {quoted(name)}. Rename one.")
        rows = Mapping(Span(self._csv.source, header[0].start, header[-1].end))
        for row in self._csv.rows:
            self._add(rows, row)
        self._drop_total(rows)
        self._warn_of_misplaced_names(header)
        return rows

    def _report(self, span: Span, message: str) -> None:
        self.problems.append(span.problem(message))

    def _is_decoded(self, span: Span) -> bool:
        """One message is enough for a file in another encoding."""
        source = span.source
        if (index := find_undecoded(source.text, span.start, span.end)) is not None and not self._has_reported_encoding:
            self.problems += EncodingError(source.file, source.text, index, hint=_SAVE_AS_UTF8).problems
            self._has_reported_encoding = True
        return index is None

    def _add(self, rows: Mapping, row: Row) -> None:
        fields = [unpadded(field) for field in self._layout.fields(row)]
        fields += [Span(self._csv.source, fields[-1].end, fields[-1].end)] * (len(self._csv.header.cells) - len(fields))
        whole, key = Span(self._csv.source, fields[0].start, fields[-1].end), fields[self._layout.first]
        name = self._layout.name_of(row)
        try:
            fault = self._csv.splitting_fault(row)
        except EncodingError:
            self._is_decoded(whole)
            rows.lost |= {"from"}
            return
        filled = [(column, places) for column, places in self._columns if any(cell_at(row, at) for at in places)]
        if fault:
            self._report(whole, fault)
            rows.lost |= {name or "from"}
        elif not self._is_decoded(key):
            rows.lost |= {"from"}
        elif not name:
            # With nothing in a declared column either, it is a note.
            if filled:
                self._report(key, "This row has no name. The first column holds the rows' names.")
        elif name in rows.values:
            self._report(key, f"{quoted(name)} is written twice: here and on line {rows.keys[name].line}. Rename one.")
        else:
            rows.put(name, key, cells := Mapping(whole))
            for column, places in filled:
                span = Span(
                    self._csv.source, min(fields[at].start for at in places), max(fields[at].end for at in places)
                )
                if isinstance(node := self._cell(column, row, places, span), Unreadable):
                    cells.lost |= {column.name}
                    if column.kind != "unknown":
                        message = self.problems[-1].message if find_undecoded(span.text) is None else _SAVE_AS_UTF8
                        self.unread[name, column.name] = " ".join(cell_at(row, at) for at in places), message
                else:
                    cells.put(column.name, span, node)

    def _cell(self, column: Column, row: Row, places: list[int], span: Span) -> Node:
        if column.kind == "unknown" or not self._is_decoded(span):
            return Unreadable(span)
        cell = cell_at(row, places[0])
        try:
            if column.kind == "vector":
                return Sequence(span, [_number(span, each) for each in self._vector(row, places)])
            if column.kind == "tags":
                return _tags(span, cell, column.names)
            if column.kind == "number":
                return _number(span, self._number_at(places[0])(cell))
            if column.kind == "bool":
                return Scalar(span, read_truth(cell), cell)
        except ValueError as error:
            is_optional_gap = is_gap(cell) and not column.is_required
            self._report(span, f"{error}{' To take the default, leave the cell empty.' * is_optional_gap}")
            return Unreadable(span)
        if column.kind == "enum":
            return _named(span, cell, column.names)
        return Scalar(span, None if cell.casefold() == NONE else normalised(unmarked(cell)), cell)

    def _vector(self, row: Row, places: list[int]) -> list[float]:
        if len(places) > 1:
            if not all(cell_at(row, at) for at in places[:2]):
                raise ValueError("A vector needs both its x and its y.")
            return [self._number_at(at)(cell_at(row, at)) for at in places if cell_at(row, at)]
        cell = cell_at(row, places[0])
        inside = (match[1] or match[2] or "").strip() if (match := _BRACKETS.fullmatch(cell)) else cell
        breaks = [r",?\s*[\s;|]\s*"] * self._layout.has_decimal_commas + [r"[\s,;|]+"]
        for pattern in breaks:
            if len(parts := re.split(pattern, inside)) in (2, 3):
                with suppress(ValueError):
                    # Either mark is a decimal here, since no one groups the thousands in a vector.
                    return [read_number(part, {"," if "," in part else "."}, ".") for part in parts]
        raise ValueError(f'{quoted(cell)} is not a vector. Write 2 or 3 numbers, as in "(1, 0, 2)".')

    def _warn_of_misplaced_names(self, header: list[Span]) -> None:
        def holds_names(position: int) -> bool:
            return all(cell.isidentifier() for cell in self._csv.cells(position) if cell)

        first = self._layout.first
        if loosely(self._csv.header.cells[first]) not in NAME_TITLES and not holds_names(first):
            for title, at in self._layout.undeclared.items():
                if loosely(title) in NAME_TITLES and holds_names(at):
                    message = "The rows' names are read from the first column, and not from this. Move it to the front."
                    self.problems.append(header[at].warning(message))

    def _drop_total(self, rows: Mapping) -> None:
        """A last row called "total" is left out only if it does add up those above it."""
        if len(rows.values) < 3 or not _TOTAL.fullmatch(name := next(reversed(rows.values))):
            return
        cells: list[Any] = list(map(to_plain, rows.values.values()))
        *above, last = cells
        numbers = [column.name for column, _ in self._columns if column.kind == "number" and column.name in last]
        if numbers and all(
            math.isclose(last[each], sum(row.get(each) or 0 for row in above), rel_tol=1e-3) for each in numbers
        ):
            line = rows.keys[name].line
            self.problems = [problem for problem in self.problems if problem.line != line]
            rows.remove(name)
            self.unread = {cell: each for cell, each in self.unread.items() if cell[0] != name}
            self.total = name
        else:
            message = f"{quoted(name)} looks like a total, but is read as a row. Remove it, or rename it."
            self.problems.append(rows.keys[name].warning(message))


def _number(span: Span, number: float) -> Scalar:
    value = tidy(number) if math.isfinite(number) else number
    return Scalar(span, value, str(value))


def _named(span: Span, text: str, names: tuple[str, ...]) -> Scalar:
    """One that is none of the names is left for the compiler to report."""
    return Scalar(span, text if text in names else next(iter(matched([text], names)), normalised(text)), text)


def _tags(span: Span, cell: str, names: tuple[str, ...]) -> Sequence:
    """The word "none" is how a cell says that it has no tags, where its column has a default."""
    if loosely(cell) == NONE and loose_match(cell, names) is None:
        return Sequence(span)
    whole = Scalar(span, cell, cell)
    return Sequence(span, [_named(whole.part(*word.span()), word[0], names) for word in TAG.finditer(cell)])
