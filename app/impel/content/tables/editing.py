"""Changes a table's CSV. What a change does not reach keeps its very characters, line ends included."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from impel.content.tables.columns import Column
from impel.content.tables.layout import AXES, cell_at
from impel.content.tables.sheets import Sheet, read_sheet
from impel.content.texts import has_stray_bytes, sheet_bytes
from impel.errors import one_line
from impel.limits import Limits
from impel.schema.tables import NONE
from impel.syntax.csv.cells import is_truth, read_truth
from impel.syntax.csv.fields import as_text, field_text
from impel.syntax.patching.lines import Lines
from impel.syntax.patching.text_editor import BOM
from impel.syntax.patching.values import MISSING, PatchError
from impel.syntax.yaml.nodes import to_plain
from impel.wording import described, quoted, tidy

_OPPOSITES = [("true", "false"), ("True", "False"), ("1", "0"), ("yes", "no"), ("Yes", "No"), ("YES", "NO")]
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(eq=False)
class _Line:
    """`before` is all that lies between the last row and this: a line end, and any blank lines."""

    before: str
    fields: list[str]


class SheetEditor:
    def __init__(self, label: str, source: str, columns: tuple[Column, ...], limits: Limits) -> None:
        read = read_sheet(Sheet(label, sheet_bytes(source, None)), columns, limits)
        if read.layout is None or not all(row.cells for row in read.layout.csv.rows):
            raise PatchError(f"Fix the CSV first. {one_line(read.problems[0])}")
        self._label, self._layout, self._csv = label, read.layout, read.layout.csv
        self._columns = {column.name: column for column in columns}
        self._places = {column.name: read.layout.places(column) for column in columns}
        self._is_unicode = not has_stray_bytes(source)
        text = source.lstrip(BOM)
        self._bom, self._newline = source[: len(source) - len(text)], Lines(text).newline(0)
        self._lines: list[_Line] = []
        self._named: dict[str, _Line] = {}
        self._total: _Line | None = None
        end = 0
        for row in (self._csv.header, *self._csv.rows):
            fields, name = read.layout.fields(row), read.layout.name_of(row)
            self._lines.append(line := _Line(text[end : fields[0].start], [text[f.start : f.end] for f in fields]))
            end = fields[-1].end
            if name in read.rows.keys and read.rows.keys[name].line == row.line:
                self._named[name] = line
            elif name == read.total:
                self._total = line
        self._rest = text[end:]
        self._styles: dict[str, list[str]] = {}
        self._summed: set[str] = set()
        self.rows: dict[str, dict[str, Any]] = {
            name: cells for name, row in read.rows.values.items() if isinstance(cells := to_plain(row), dict)
        }

    @property
    def source(self) -> str:
        self._update_total()
        lines = (line.before + self._csv.delimiter.join(line.fields) for line in self._lines)
        return "".join([self._bom, *lines, self._rest])

    def set(self, row: str, name: str, value: Any) -> None:
        """MISSING empties the cell. A row or a column that the CSV lacks is added."""
        if (column := self._columns.get(name)) is None:
            raise PatchError(f"The table has no column {quoted(name)}.")
        if value is MISSING and (row not in self._named or not self._places[name]):
            return
        self.add_row(row)
        self.add_column(name)
        places = self._places[name]
        if len(places) > 1 and value is not MISSING:
            parts = [self._number(part) for part in _parts(value)]
            if len(places) == 2 and parts[2:] not in ([], ["0"]):
                places.append(self._add_title(f"{name}.z"))
            texts = [*parts, ""]
        else:
            texts = ["" if value is MISSING else self._text(column, value)] * len(places)
        for at, text in zip(places, texts, strict=False):
            self._write(self._named[row], at, text)
        self.rows[row].pop(name, None)
        self.rows[row] |= {} if value is MISSING else {name: value}
        self._summed.add(name)

    def add_row(self, name: str) -> None:
        """After the last, and so above any total or note."""
        if name not in self._named:
            last = next(reversed(self._named.values()), self._lines[0])
            line = _Line(self._newline, [""] * len(self._lines[0].fields))
            self._write(line, self._layout.first, as_text(name))
            self._lines.insert(len(self._lines) if last is self._lines[-1] else self._lines.index(last) + 1, line)
            self._named[name], self.rows[name] = line, {}

    def remove_row(self, name: str) -> None:
        if line := self._named.pop(name, None):
            at = self._lines.index(line)
            if at + 1 < len(self._lines):
                # Blank lines that part the rows stay.
                self._lines[at + 1].before = max(line.before, self._lines[at + 1].before, key=len)
            del self._lines[at]
            self._summed.update(self.rows.pop(name))

    def rename_row(self, old: str, new: str) -> None:
        if old in self._named:
            self._write(self._named[old], self._layout.first, as_text(new))
            self._named = {new if name == old else name: line for name, line in self._named.items()}
            self.rows = {new if name == old else name: row for name, row in self.rows.items()}

    def arrange(self, names: Iterable[str]) -> None:
        """These rows take, in this order, the lines that they have between them."""
        moved = [name for name in names if name in self._named]
        held, wanted = {name: self._named[name].fields for name in moved}, iter(moved)
        self._named = {next(wanted) if name in held else name: line for name, line in self._named.items()}
        for name, fields in held.items():
            self._named[name].fields = fields
        self.rows = {name: self.rows[name] for name in self._named}

    def has_column(self, name: str) -> bool:
        return bool(self._places[name])

    def add_column(self, name: str) -> None:
        if not self._places[name]:
            self._places[name] = [self._add_title(name)]

    def rename_column(self, old: str, new: str) -> None:
        places = self._places.get(old, [])
        for at, axis in zip(places, AXES, strict=False):
            self._write(self._lines[0], at, f"{new}.{axis}" if len(places) > 1 else new)

    def _add_title(self, title: str) -> int:
        """Rows that were as wide as the header stay so."""
        width = len(self._lines[0].fields)
        for line in self._lines:
            line.fields += [""] * (len(line.fields) == width)
        self._write(self._lines[0], width, title)
        return width

    def _write(self, line: _Line, at: int, text: str) -> None:
        if not (text.isascii() or self._is_unicode):
            raise PatchError(f"{self._label} is not UTF-8, so it cannot hold {quoted(text)}. Convert it first.")
        if text or at < len(line.fields):
            line.fields += [""] * (at + 1 - len(line.fields))
            line.fields[at] = field_text(text, self._csv.delimiter, line.fields[at])

    def _update_total(self) -> None:
        """It would be read as a row if it no longer added up."""
        for name in self._summed if self._total else ():
            at = self._places[name][0]
            if (
                self._total
                and self._columns[name].kind == "number"
                and "".join(self._total.fields[at : at + 1]).strip()
            ):
                self._write(
                    self._total, at, self._number(round(sum(row.get(name, 0) for row in self.rows.values()), 9))
                )

    def _text(self, column: Column, value: Any) -> str:
        if column.kind == "number":
            return self._number(value)
        if column.kind == "vector":
            return f"({(' ' if self._layout.has_decimal_commas else ', ').join(map(self._number, _parts(value)))})"
        if column.kind == "bool" and isinstance(value, bool):
            return self._truth(column, value)
        if column.kind == "tags" and isinstance(value, list):
            joints = (joint[0] for cell in self._style(column) if (joint := re.search(r"[\s,|]+", cell)))
            return as_text(next(joints, " " if self._csv.delimiter == "|" else "|").join(map(str, value))) or NONE
        if column.kind in ("enum", "reference") and not isinstance(value, list | dict):
            return NONE if value is None else as_text(str(value))
        raise PatchError(f"The column {quoted(column.name)} cannot hold {described(value)}.")

    def _number(self, value: Any) -> str:
        if type(value) not in (int, float) or not abs(value) < float("inf"):
            raise PatchError(f"This should be a finite number, not {described(value)}.")
        text, has_commas = repr(tidy(value)), self._layout.has_decimal_commas
        # Where the mark does not go with the separator, 1.125 could be taken for a thousand and more.
        text += "0" * bool(_LIKE_THOUSANDS.fullmatch(text) and has_commas != (self._csv.delimiter == ";"))
        return text.replace(".", ",") if has_commas else text

    def _truth(self, column: Column, value: bool) -> str:
        """In the words that the column has already."""
        words = list(filter(is_truth, self._style(column)))
        opposites = (pair[not value] for pair in _OPPOSITES if words and words[0] in pair)
        return next((word for word in words if read_truth(word) == value), next(opposites, str(value).upper()))

    def _style(self, column: Column) -> list[str]:
        if column.name not in self._styles:
            cells = (cell_at(row, at) for at in self._layout.places(column) for row in self._csv.rows)
            self._styles[column.name] = list(dict.fromkeys(cells))
        return self._styles[column.name]


def _parts(vector: Any) -> list[Any]:
    parts = [vector[axis] for axis in AXES if axis in vector] if isinstance(vector, dict) else vector
    if not isinstance(parts, list) or len(parts) not in (2, 3):
        raise PatchError(f"This should be a vector of 2 or 3 numbers, not {described(vector)}.")
    return parts
