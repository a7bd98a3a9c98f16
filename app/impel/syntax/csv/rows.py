"""The header and rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from impel.decoding import EncodingError, decode, find_undecoded
from impel.errors import ImpelError, printable
from impel.syntax.csv.cells import DecimalMark, decimal_marks, is_number, read_number
from impel.syntax.yaml.source import Source
from impel.wording import counted

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A tie goes to the first. One column shows no delimiter, and ";" then leaves its decimal commas whole.
_DELIMITERS = ";,\t|"
_END = "\x1a"  # DOS's end of file
_ANNOUNCED = re.compile(r'\A"?sep=(.)"?[ ,;\t]*(?=[\r\n])', re.IGNORECASE)
_HEADER_WITHIN = 100
_ROWS_TO_COMPARE = 10
_TOTALS = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


class Row(NamedTuple):
    """One that cannot be split has no cells."""

    line: int
    cells: list[str]


@dataclass
class Table:
    """Its cells may hold bytes that were not decoded, which matters only in those that are read."""

    source: Source
    encoding: str | None
    delimiter: str
    header: Row
    rows: list[Row]

    def cells(self, column: int) -> list[str]:
        return [cells[column] if column < len(cells) else "" for _, cells in self.rows]

    def require_decoded(self, columns: Iterable[int], rows: Iterable[Row] | None = None) -> None:
        """Raises EncodingError, at the first such cell of the header and rows, or of the given rows."""
        if not self._has_undecoded:
            return
        columns = sorted(columns)
        for line, cells in [self.header, *self.rows] if rows is None else rows:
            for cell in (cells[column] for column in columns if column < len(cells)):
                if find_undecoded(cell) is not None:
                    text, start = self.source.text, self.source.index(line, 1)
                    index = find_undecoded(text, max(start, text.find(cell, start)))
                    raise EncodingError(self.source.file, text, index or 0, self.encoding)

    @cached_property
    def _has_undecoded(self) -> bool:
        return find_undecoded(self.source.text) is not None

    def splitting_fault(self, row: Row) -> str | None:
        """Why a row's cells cannot be trusted."""
        width = len(self.header.cells)
        if not row.cells:
            return "A quote in this row is not closed, so the rows after it were read as part of it."
        if len(row.cells) > width and self.delimiter == "|":
            # In Shift-JIS, GBK and Big5, a character's second byte may be that of a bar.
            self.require_decoded(range(len(row.cells)), [row])
        if any(row.cells[width:]):
            message = f"This row has {counted(len(row.cells), 'cell')}, but the header has {width}."
            return f"{message} Did a decimal comma split a number?"
        return None

    def drop_totals(self, is_value: Callable[[int, str], bool] = lambda _column, _cell: False) -> list[str]:
        """Removes the last rows that are labelled as totals, and gives a remark on each."""
        remarks = []
        while len(self.rows) > 1 and (cells := self.rows[-1].cells):
            column, label = next((column, cell) for column, cell in enumerate(cells) if cell)
            # "mean" and "average" are also what a character may be.
            if not _TOTALS.fullmatch(label) or self.cells(column).count(label) > 1 or is_value(column, label):
                break
            remarks.append(f"Line {self.rows.pop().line} is left out: it looks like a total.")
        return remarks

    def number_reader(self, column: int, among: Iterable[int] | None = None) -> Callable[[str], float]:
        """A number that can be read in two ways follows its column, or else those `among`, or else all the file's."""
        marks = self._marks[column] or self.marks_in(range(len(self._marks)) if among is None else among)
        usual: DecimalMark = "," if self.delimiter == ";" and len(self.header.cells) > 1 else "."
        return lambda cell: read_number(cell, marks, usual)

    def marks_in(self, columns: Iterable[int]) -> set[DecimalMark]:
        return {mark for column in columns for mark in self._marks[column]}

    @cached_property
    def _marks(self) -> list[set[DecimalMark]]:
        return [decimal_marks(set(self.cells(column))) for column in range(len(self.header.cells))]


def is_workbook(start: bytes) -> bool:
    return start.startswith(_WORKBOOKS)


def is_csv(file: PurePath, start: bytes, encoding: str | None = None) -> bool:
    """Rather than JSON, by the file's name or else its first bytes. A workbook is refused."""
    if is_workbook(start):
        raise ImpelError(printable(f"{file} is a workbook. Save it as CSV."))
    opening = decode(start, encoding).lstrip()[:1]
    suffix = file.suffix.lower()
    return suffix in (".csv", ".tsv") or (not suffix.startswith((".json", ".ndjson")) and opening not in "{[")


def read_table(source: Source, encoding: str | None, rate: Callable[[list[str]], float]) -> Table | None:
    """The header is the row that rates highest, under any delimiter. None for a file with no rows.

    Of rows that rate alike, it is one as wide as those below it, and then the one with the most words of its own.
    """
    candidates = []
    for delimiter in announced[1] if (announced := _ANNOUNCED.match(source.text)) else _DELIMITERS:
        rows = list(islice(rows_in(source, delimiter), _HEADER_WITHIN))
        uses = Counter(cell for cells in {tuple(row.cells) for row in rows} for cell in enumerate(cells))
        for position, row in enumerate(rows):
            below = [each.cells for each in rows[position + 1 : position + 1 + _ROWS_TO_COMPARE]]
            # Some programs leave out the empty cells at a row's end.
            fits = 2 * sum(1 < len(cells) <= len(row.cells) for cells in below) > len(below)
            words = sum(bool(cell) and not is_number(cell) and uses[at, cell] == 1 for at, cell in enumerate(row.cells))
            candidates += [((rate(row.cells), fits, words), delimiter, row)] if row.cells else []
    if not candidates:
        return None
    _, delimiter, header = max(candidates, key=lambda candidate: candidate[0])
    rows = [row for row in rows_in(source, delimiter) if row.line > header.line and row.cells != header.cells]
    return Table(source, encoding, delimiter, header, rows)


def rows_in(source: Source, delimiter: str) -> Iterator[Row]:
    """Each row that is not blank, with the line that it starts on."""
    text, held = _ANNOUNCED.sub("", source.text), list[str]()

    def lines() -> Iterator[str]:
        # Only a quote that is never closed takes this last line into a cell.
        for line in io.StringIO(f"{text.rstrip(_END)}\n{_END}", newline=""):
            held.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        held.clear()
        try:
            cells = [cell.strip().strip("\ufeff\u200b") for cell in next(reader)]
            if len(held) > 1:
                # A stray quote runs on to the one that opens a later cell, which strict reading refuses.
                next(csv.reader(held, delimiter=delimiter, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            yield Row(line, [])
        else:
            if any(cells) and held != [_END]:
                yield Row(line, cells)
