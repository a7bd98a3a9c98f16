"""A spreadsheet's CSV as requests: a column an input, and a row an agent."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from impel.compiler.compiled import Input, Kind
from impel.errors import FieldError, RequestError, refusal
from impel.formats.csv_rows import loose_match, loosely, read_table, splitting_fault
from impel.formats.json_requests import Entry, parse_json
from impel.formats.spreadsheet_cells import DecimalMark, decimal_marks, read_number, read_truth
from impel.wording import listed, nearest, quoted

_REQUEST_COLUMNS = ("id", "time", "seed")


class _Column(NamedTuple):
    """Where a column's cells go: to an input, a vector's axis, or (with no variable) a key of the request."""

    name: str
    variable: Input | None = None
    axis: str = ""


def read_csv(data: bytes, inputs: Sequence[Input]) -> Iterator[Entry]:
    known = _known_columns(inputs)
    names = set(map(loosely, known))
    if (table := read_table(data, lambda cells: len(names.intersection(map(loosely, cells))))) is None:
        wanted = listed(each.name for each in inputs) or "it has none"
        yield Entry(1, refusal("", f"No row is a header that names the brain's inputs ({wanted})."))
        return
    (header_line, header), rows, usual_mark = table
    columns = [_column_titled(title, known) for title in header]
    if errors := _header_errors(header, columns, inputs):
        yield Entry(header_line, RequestError(errors))
        return
    sheet = _Sheet(header, columns, [cells for _, cells in rows], usual_mark)
    for line, cells in rows:
        try:
            yield Entry(line, sheet.request(cells))
        except RequestError as error:
            yield Entry(line, error)


def _known_columns(inputs: Sequence[Input]) -> dict[str, _Column]:
    known = {name: _Column(name) for name in _REQUEST_COLUMNS}
    for variable in inputs:
        for axis in "xyz" if variable.kind is Kind.VECTOR else ():
            known[f"{variable.name}.{axis}"] = _Column(variable.name, variable, axis)
    return known | {variable.name: _Column(variable.name, variable) for variable in inputs}


def _column_titled(title: str, known: dict[str, _Column]) -> _Column | None:
    inputs = [name for name, column in known.items() if column.variable]
    return known.get(loose_match(title, inputs) or loose_match(title, _REQUEST_COLUMNS) or "")


def _header_errors(header: list[str], columns: list[_Column | None], inputs: Sequence[Input]) -> list[FieldError]:
    errors = [
        FieldError(header[index], f"Columns {columns.index(column) + 1} and {index + 1} both stand for this.")
        for index, column in enumerate(columns)
        if column and columns.index(column) < index
    ]
    unknown = [title for title, column in zip(header, columns, strict=True) if not column]
    present = {column.name for column in columns if column and column.variable}
    for variable in inputs:
        if variable.default is None and variable.name not in present:
            near = nearest(variable.name, unknown)
            hint = f" Is {quoted(near)} meant to be it?" if near else ""
            errors.append(FieldError(f"inputs.{variable.name}", f"The header has no such column.{hint}"))
    return errors


class _Sheet:
    def __init__(
        self, header: list[str], columns: list[_Column | None], rows: list[list[str]], usual: DecimalMark
    ) -> None:
        self._header = header
        self._columns = columns
        self._usual = usual
        numeric = [index for index, column in enumerate(columns) if column and column.name != "id"]
        self._marks = decimal_marks(cells[index] for cells in rows for index in numeric if index < len(cells))

    def request(self, cells: list[str]) -> dict[str, Any]:
        if fault := splitting_fault(cells, self._header, [column is not None for column in self._columns]):
            raise refusal("", fault)
        inputs: dict[str, Any] = {}
        request: dict[str, Any] = {"inputs": inputs}
        errors = []
        for title, column, cell in zip(self._header, self._columns, cells, strict=False):
            if not cell:
                continue
            try:
                if column is None:
                    # Passed on so that the reply warns of it, as it does for any input that the brain lacks.
                    inputs[title or "(a column with no title)"] = cell
                elif column.axis:
                    inputs.setdefault(column.name, {})[column.axis] = read_number(cell, self._marks, self._usual)
                else:
                    (inputs if column.variable else request)[column.name] = self._value(column, cell)
            except (ValueError, TypeError) as error:
                errors.append(FieldError(f"inputs.{column.name}" if column and column.variable else title, str(error)))
        if errors:
            raise RequestError(errors)
        return request

    def _value(self, column: _Column, cell: str) -> Any:
        variable = column.variable
        if variable is None and column.name == "id":
            return cell
        if variable is None or variable.kind is Kind.NUMBER:
            number = read_number(cell, self._marks, self._usual)
            return int(number) if variable is None and number.is_integer() else number
        if variable.kind is Kind.TRUTH:
            return read_truth(cell)
        if variable.kind is Kind.ENUM:
            return loose_match(cell, variable.choices) or cell
        try:
            return parse_json(cell)
        except RequestError:
            raise ValueError(f"Write a vector as [x, y, z], or in the columns {column.name}.x, .y and .z.") from None
