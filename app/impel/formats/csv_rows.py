"""The header and rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from impel.errors import ImpelError, printable
from impel.formats.json_requests import text_encoding
from impel.formats.spreadsheet_cells import DecimalMark
from impel.wording import counted, normalised

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A tie goes to the first. One column shows no delimiter, and ";" then leaves its decimal commas whole.
_DELIMITERS = ";,\t|"
_END = "\x1a"  # DOS's end of file
_HEADER_WITHIN = 100


class Row(NamedTuple):
    """One that cannot be split has no cells."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    header: Row
    rows: list[Row]
    # The one that goes with the delimiter.
    usual_mark: DecimalMark


def is_csv(file: PurePath, start: bytes) -> bool:
    """Rather than JSON, by the file's name or else its first bytes. A workbook is refused."""
    if start.startswith(_WORKBOOKS):
        raise ImpelError(printable(f"{file} is a workbook. Save it as CSV."))
    opening = start.decode(text_encoding(start), "ignore").lstrip()[:1]
    suffix = file.suffix.lower()
    return suffix in (".csv", ".tsv") or (not suffix.startswith((".json", ".ndjson")) and opening not in "{[")


def read_table(data: bytes, rate_header: Callable[[list[str]], float]) -> Table | None:
    """Under the delimiter, and from the line, whose cells rate highest as a header. None if none rates above 0."""
    text, delimiters = _decoded(data), _DELIMITERS
    if announced := re.match(r'"?sep=(.)"?[ ,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        text, delimiters = text[announced.end() :], announced[1]
    candidates = [(each, row) for each in delimiters for row in islice(_rows(text, each), _HEADER_WITHIN)]
    rated = [(rating, each, row) for each, row in candidates if (rating := rate_header(row.cells)) > 0]
    if not rated:
        return None
    _, delimiter, header = max(rated, key=lambda candidate: candidate[0])
    rows = [row for row in _rows(text, delimiter) if row.line > header.line and row.cells != header.cells]
    return Table(header, rows, "," if delimiter == ";" and len(header.cells) > 1 else ".")


def splitting_fault(cells: list[str], header: list[str], is_read: Sequence[bool]) -> str | None:
    """Why a row's cells cannot be trusted. Only a column that is not read may hold a line break."""
    if not cells or any("\n" in cell for cell, matters in zip(cells, is_read, strict=False) if matters):
        return "A quote in this row is not closed, so the rows after it were read as part of it."
    if any(cells[len(header) :]):
        message = f"This row has {counted(len(cells), 'cell')}, but the header has {len(header)}."
        return f"{message} Did a decimal comma split a number?"
    return None


def loosely(name: str) -> str:
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", name).casefold())


def loose_match(written: str, names: Sequence[str]) -> str | None:
    """The name as written, else the only one that differs just in case, letter width and word breaks."""
    if normalised(written) in names:
        return normalised(written)
    matches = [name for name in names if loosely(name) == loosely(written)]
    return matches[0] if len(matches) == 1 else None


def _decoded(data: bytes) -> str:
    try:
        return data.decode(text_encoding(data))
    except UnicodeDecodeError:
        # Excel's plain "CSV" is in the system's code page. A wrong guess garbles a name, which is then refused.
        return data.decode("cp1252", "replace")


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Each row that is not blank, with the line that it starts on."""
    # Only a quote that is never closed takes this last line into a cell.
    lines = io.StringIO(f"{text.rstrip(_END)}\n{_END}", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = [cell.strip().strip("\ufeff\u200b") for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield Row(line, [])
        else:
            if cells and cells[-1].endswith(_END):
                yield from [] if cells == [_END] and line == reader.line_num else [Row(line, [])]
            elif any(cells):
                yield Row(line, cells)
