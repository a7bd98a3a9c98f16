"""Examples from a spreadsheet: a row each, with the kind of every column told from its cells."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from impel.compiler.variables import Kind
from impel.decoding import decode, require_decoded, shown
from impel.syntax.csv.cells import is_gap, is_number, is_truth, read_truth
from impel.syntax.csv.names import loose_match, loosely, matched, names_for, titled
from impel.syntax.csv.rows import Table, read_table
from impel.syntax.yaml.source import Source
from impel.tools.learning.columns import LARGEST, MOST_NAMES, Reading
from impel.tools.learning.examples import Column, Examples, Sent
from impel.tools.learning.labels import Label
from impel.wording import counted, listed, normalised, quoted

_DECORATED = re.compile(r"[-+(]?[$€£¥]\s?-?[\d.,\s]+\)?|[-+]?[\d.,\s]+[%$€£¥]|\([\d.,\s]+\)")
_CLOCKS = ("time", "timestamp", "frame", "tick", "t")
_UNIT = re.compile(r"[(\[（].+[)\]）]|[%°]|\w/\w+$")
_ALIKE = 0.8
_ROWS_TO_TELL = 100
_MOST_SHOWN = 5


def examples_from_csv(data: bytes, predicted: str, reading: Reading) -> Examples:
    table = _table(Source(reading.file, decode(data, reading.encoding)), predicted, reading)
    titles = [normalised(shown(title)) for title in table.header.cells]
    if not all(loose_match(title, titles) is not None for title in [predicted, *reading.named]):
        table.require_decoded(range(len(titles)), [table.header])
    predicted = reading.find(predicted, titles)
    at, chosen = titles.index(predicted), reading.chosen(titles) - {predicted}
    if titles.count(predicted) > 1:
        raise reading.fault(f"Two columns are called {quoted(predicted)}. Rename one.", table.header.line)
    sheet = _Sheet(table, at, reading)
    table.require_decoded([at])
    _, answers = sheet.values(at, is_answer=True)
    answer = reading.answer(predicted, sheet.name(at, "answer"), answers)
    inputs, has_clock = [], False
    for index, title in enumerate(titles):
        if title not in chosen or not any(table.cells(index)):
            continue
        if label := reading.left_out_label(title, sheet.counts(index)):
            has_clock |= label is not Label.ID and _is_in_order(table.cells(index))
            continue
        kind, values = sheet.values(index)
        if kind is Kind.NUMBER and len(chosen) > 1:
            is_clock = loosely(_UNIT.sub("", title)) in _CLOCKS and _mostly_rises(values)
            has_clock |= is_clock
            # A unit shows a measure that was stepped through.
            is_count = _counts_rows(values) and not _UNIT.search(title)
            if (is_clock or is_count) and reading.leaves_out(title, "it only counts up, like a row number or a clock"):
                continue
        if len(set(values)) == 1:
            reading.note(f"{quoted(title)} is left out: it never changes.")
        elif kind is not Kind.ENUM or not reading.is_text(title, values, is_alone=len(chosen) == 1):
            table.require_decoded([index])
            inputs.append(reading.column(title, sheet.name(index, "input"), kind, values))
    features = reading.telling(inputs)
    is_in_time = has_clock or _drifts(features)
    return Examples(Sent(len(answers), features, {}), features, answer, frozenset(reading.taken), is_in_time)


def _table(source: Source, predicted: str, reading: Reading) -> Table:
    """Under the row that names the column, or else the likeliest header, so that a hint can be given."""

    def names_it(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and loosely(predicted) in map(loosely, cells)

    for rate in (names_it, bool):
        table = read_table(source, reading.encoding, rate)
        if table and "\0" not in "".join(table.header.cells) and not _is_like_its_rows(table, predicted):
            return table
    if "\0" in source.text:
        require_decoded(source.file, source.text, reading.encoding)
    raise reading.fault("No row is a header. Add a first row that names the columns.")


def _is_like_its_rows(table: Table, predicted: str) -> bool:
    """Whether what was taken for the header is only more data."""
    alike = 0
    for index, title in enumerate(table.header.cells):
        cells = [cell for cell in table.cells(index)[:_ROWS_TO_TELL] if cell]
        has_numbers = 2 * sum(map(is_number, cells)) > len(cells)
        if is_number(title) if has_numbers else title in cells:
            alike += 1
        elif not is_gap(title) and (
            has_numbers or 0 < 4 * len(set(cells)) <= len(cells) or loosely(title) == loosely(predicted)
        ):
            return False
    return 2 * alike >= sum(map(bool, table.header.cells))


def _counts_rows(values: list[Any]) -> bool:
    return len(values) > 3 and values[0] in (0, 1) and values == [values[0] + n for n in range(len(values))]


def _mostly_rises(values: list[Any]) -> bool:
    """A log of several games starts its clock again for each."""
    steps = [later >= earlier for earlier, later in pairwise(each for each in values if each is not None)]
    return sum(steps) >= 0.9 * len(steps)


def _is_in_order(cells: list[str]) -> bool:
    """Whether dates or times run on as in a log. Their numbers are compared, in whichever order they are written."""
    timestamps = [[each.zfill(20) for each in re.findall(r"\d+", cell)] for cell in cells if cell]
    return len(timestamps) >= _ROWS_TO_TELL and len(set(cells)) > len(cells) / 2 and _mostly_rises(timestamps)


def _drifts(features: list[Column]) -> bool:
    """Whether the numbers move little from row to row, as in a log. One that they are sorted by tells nothing."""
    numbers = [each.values for each in features if each.kind is Kind.NUMBER and len(each.values) >= _ROWS_TO_TELL]
    numbers = [each for each in numbers if np.diff(each).min() < 0 < np.diff(each).max()]
    likeness = [1 - np.diff(each).var() / (2 * each.var()) for each in numbers]
    return 2 * sum(each > _ALIKE for each in likeness) > len(numbers)


class _Sheet:
    """Leaves the table with the rows that have an answer."""

    def __init__(self, table: Table, answer_at: int, reading: Reading) -> None:
        self._table, self._reading = table, reading
        self._titles = titled(table.header.cells)
        self._names = names_for(self._titles)
        for row in table.rows:
            if fault := table.splitting_fault(row):
                raise reading.fault(fault, row.line)
        for remark in table.drop_totals():
            reading.note(remark)
        answers = self.counts(answer_at)
        rows = list(zip(table.rows, table.cells(answer_at), strict=True))
        if rows and not answers:
            raise reading.fault(f"The column {self._title(answer_at)} has no value in any row.", table.header.line)
        if lines := [row.line for row, cell in rows if cell not in answers]:
            reading.note(
                f"Left out {counted(len(lines), 'row')} with no {self._title(answer_at)}, from line {lines[0]} on."
            )
        table.rows = reading.sampled([row for row, cell in rows if cell in answers])

    def _title(self, index: int) -> str:
        return quoted(shown(self._table.header.cells[index]))

    def name(self, index: int, stand_in: str) -> str:
        """One by which `impel decide` finds this column again."""
        title = self._titles[index]
        name = self._reading.name(title, stand_in, wanted=self._names[title])
        if matched(self._titles, (name,)).get(name) != [index]:
            message = f"Two columns are called {self._title(index)}. Rename one."
            raise self._reading.fault(message, self._table.header.line)
        return name

    def counts(self, index: int) -> Counter[str]:
        """Of the cells that are no gaps."""
        counts = Counter(self._table.cells(index))
        rest = [cell for cell in counts if not is_gap(cell, is_among_names=False)]
        has_names = not rest or not all(is_number(cell) or is_truth(cell) for cell in rest)
        return Counter({cell: count for cell, count in counts.items() if not is_gap(cell, has_names)})

    def values(self, index: int, is_answer: bool = False) -> tuple[Kind, list[Any]]:
        """With None for a gap. An answer of 0 or 1 is a number, and one of yes or no a name."""
        cells, counts = self._table.cells(index), self.counts(index)
        numbers = sum(count for cell, count in counts.items() if _is_meant_as_number(cell))
        truths = sum(count for cell, count in counts.items() if is_truth(cell))
        read: Callable[[str], Any]
        is_own_answer = is_answer and (numbers == truths or counts.keys() <= {"Yes", "No"})
        if counts and truths == counts.total() and not is_own_answer:
            kind, read = (Kind.ENUM, _yes_or_no) if is_answer else (Kind.TRUTH, read_truth)
        elif 2 * numbers > counts.total():
            self._table.require_decoded([index], self._table.rows)
            kind, read = Kind.NUMBER, self._table.number_reader(index)
        else:
            spellings = {loosely(cell): cell for cell, _ in reversed(counts.most_common())}
            if len(spellings) <= MOST_NAMES and (odd := [cell for cell in counts if cell != spellings[loosely(cell)]]):
                merged = listed(f"{quoted(cell)} with {quoted(spellings[loosely(cell)])}" for cell in odd[:_MOST_SHOWN])
                self._reading.note(
                    f"In {self._title(index)}, different spellings of a value were merged, such as {merged}."
                )
            kind, read = Kind.ENUM, lambda cell: normalised(spellings[loosely(cell)])
        known: dict[str, Any] = {}
        for cell in counts:
            try:
                known[cell] = read(cell)
                if kind is Kind.NUMBER and abs(known[cell]) > LARGEST:
                    raise ValueError(f"{quoted(cell)} is too large to learn from.")
            except ValueError as error:
                message = f"In the column {self._title(index)}, {error}"
                raise self._reading.fault(message, self._table.rows[cells.index(cell)].line) from None
        return kind, list(map(known.get, cells))


def _is_meant_as_number(cell: str) -> bool:
    """A byte that was not decoded may be a currency's sign, or the space between thousands."""
    return is_number(shown(cell).replace("\ufffd", "")) or bool(_DECORATED.fullmatch(cell))


def _yes_or_no(cell: str) -> str:
    """No action can be called true or false."""
    return "yes" if read_truth(cell) else "no"
