"""Examples from a spreadsheet: a row each, with the kind of every column told from its cells."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from impel.compiler.compiled import Kind
from impel.formats.csv_rows import Row, Table, loosely, read_table, splitting_fault
from impel.formats.spreadsheet_cells import decimal_marks, is_number, is_truth, read_number, read_truth
from impel.learning.columns import LARGEST, Reading
from impel.learning.examples import Column, Examples, Sent
from impel.wording import counted, normalised, quoted

_GAP = re.compile(r"|[?–—-]|#?n/a|nan|null|#[a-z/0]+[!?]", re.IGNORECASE)
# These could be names, so they are gaps only among numbers or truths.
_GAP_WORDS = ("na", "none")
_DECORATED = re.compile(r"[-+(]?[$€£¥]\s?-?[\d.,\s]+\)?|[-+]?[\d.,\s]+[%$€£¥]|\([\d.,\s]+\)")
_TOTALS = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_CLOCKS = ("time", "timestamp", "frame", "tick", "t")
_ALIKE = 0.8
_ROWS_TO_TELL = 100


def examples_from_csv(data: bytes, predicted: str, reading: Reading) -> Examples:
    table = _table(data, predicted, reading)
    titles = [normalised(title) for title in table.header.cells]
    predicted = reading.find(predicted, titles)
    at, chosen = titles.index(predicted), reading.chosen(titles) - {predicted}
    if twice := [
        title for title, count in Counter(titles).items() if count > 1 and title in (chosen | {predicted}) - {""}
    ]:
        raise reading.fault(f"Two columns are called {quoted(twice[0])}. Rename one.", table.header.line)
    sheet = _Sheet(table, at, reading)
    _, answers = sheet.values(at, is_answer=True)
    answer = reading.answer(predicted, reading.name(predicted, "answer"), answers)
    inputs, has_clock = [], False
    for index, title in enumerate(titles):
        if title not in chosen or not any(sheet.cells(index)) or reading.is_bookkeeping(title):
            continue
        kind, values = sheet.values(index)
        if kind is Kind.NUMBER and len(chosen) > 1:
            is_clock = loosely(title) in _CLOCKS and _mostly_rises(values)
            has_clock |= is_clock
            is_count = len(values) > 3 and values[0] in (0, 1) and values == [values[0] + n for n in range(len(values))]
            if (is_clock or is_count) and reading.leaves_out(title, "it only counts up"):
                continue
        if kind is not Kind.ENUM or not reading.is_text(title, values, is_alone=len(chosen) == 1):
            inputs.append(reading.column(title, reading.name(title, f"column_{index + 1}"), kind, values))
    features = reading.telling(inputs)
    is_in_time = has_clock or _drifts(features)
    return Examples(Sent(len(answers), features, {}), features, answer, frozenset(reading.taken), is_in_time)


def _table(data: bytes, predicted: str, reading: Reading) -> Table:
    def rate(cells: list[str]) -> float:
        """The row that names the column, or else the one with the most words, so that a hint can be given."""
        words = sum(bool(cell) and not is_number(cell) for cell in cells)
        return words * (1000 if sum(map(bool, cells)) > 1 and loosely(predicted) in map(loosely, cells) else 1)

    if (table := read_table(data, rate)) is None:
        raise reading.fault("No row is a header. The first should name the columns.")
    return table


def _mostly_rises(values: list[float | None]) -> bool:
    """A log of several games starts its clock again for each."""
    steps = [later >= earlier for earlier, later in pairwise(each for each in values if each is not None)]
    return sum(steps) >= 0.9 * len(steps)


def _drifts(features: list[Column]) -> bool:
    """Whether the numbers move little from row to row, as in a log. One that they are sorted by tells nothing."""
    numbers = [each.values for each in features if each.kind is Kind.NUMBER and len(each.values) >= _ROWS_TO_TELL]
    numbers = [each for each in numbers if np.diff(each).min() < 0 < np.diff(each).max()]
    likeness = [1 - np.diff(each).var() / (2 * each.var()) for each in numbers]
    return 2 * sum(each > _ALIKE for each in likeness) > len(numbers)


class _Sheet:
    """The rows that have an answer."""

    def __init__(self, table: Table, answer_at: int, reading: Reading) -> None:
        self._header, self._usual, self._reading = table.header.cells, table.usual_mark, reading
        width, rows = len(self._header), list(table.rows)
        for line, cells in rows:
            if fault := splitting_fault(cells, self._header, [index == answer_at for index in range(width)]):
                raise reading.fault(fault, line)
        while rows and _TOTALS.fullmatch(next(filter(None, rows[-1].cells))):
            reading.note(f"Line {rows.pop().line} is left out: it looks like a total.")
        self._rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
        gaps = self._gaps(self.cells(answer_at))
        if lines := [row.line for row in self._rows if row.cells[answer_at] in gaps]:
            title = quoted(self._header[answer_at])
            reading.note(f"Left out {counted(len(lines), 'row')} with no {title}, from line {lines[0]} on.")
        self._rows = reading.sampled([row for row in self._rows if row.cells[answer_at] not in gaps])
        self._marks = decimal_marks({cell for row in self._rows for cell in row.cells})

    def cells(self, index: int) -> list[str]:
        return [row.cells[index] for row in self._rows]

    def _gaps(self, cells: list[str]) -> set[str]:
        distinct = set(cells)
        gaps = set(filter(_GAP.fullmatch, distinct))
        words = {cell for cell in distinct if cell.casefold() in _GAP_WORDS}
        rest = distinct - gaps - words
        return gaps | words if words and rest and all(is_number(cell) or is_truth(cell) for cell in rest) else gaps

    def values(self, index: int, is_answer: bool = False) -> tuple[Kind, list[Any]]:
        """With None for a gap. An answer of 0 or 1 is a number, and one of yes or no a name."""
        cells = self.cells(index)
        gaps = self._gaps(cells)
        counts = Counter(cell for cell in cells if cell not in gaps)
        numbers = sum(count for cell, count in counts.items() if is_number(cell) or _DECORATED.fullmatch(cell))
        truths = sum(count for cell, count in counts.items() if is_truth(cell))
        read: Callable[[str], Any]
        is_own_answer = is_answer and (numbers == truths or counts.keys() <= {"Yes", "No"})
        if counts and truths == counts.total() and not is_own_answer:
            kind, read = (Kind.ENUM, _yes_or_no) if is_answer else (Kind.TRUTH, read_truth)
        elif 2 * numbers > counts.total():
            kind, read = Kind.NUMBER, self._number
        else:
            spellings = {loosely(cell): cell for cell, _ in reversed(counts.most_common())}
            kind, read = Kind.ENUM, lambda cell: normalised(spellings[loosely(cell)])
        known = {}
        for cell in counts:
            try:
                known[cell] = read(cell)
            except ValueError as error:
                message = f"In the column {quoted(self._header[index])}, {error}"
                raise self._reading.fault(message, self._rows[cells.index(cell)].line) from None
        return kind, list(map(known.get, cells))

    def _number(self, cell: str) -> float:
        if abs(number := read_number(cell, self._marks, self._usual)) > LARGEST:
            raise ValueError(f"{quoted(cell)} is too large to learn from.")
        return number


def _yes_or_no(cell: str) -> str:
    """No action can be called true or false."""
    return "yes" if read_truth(cell) else "no"
