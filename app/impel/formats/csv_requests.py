"""A spreadsheet's CSV as requests: a column an input, and a row an agent."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Input, Kind, read_vector
from impel.decoding import require_decoded, shown
from impel.errors import FieldError, RequestError, refusal
from impel.formats.json_requests import Entry, parse_json
from impel.schema.tables import NONE, TAG
from impel.syntax.csv.cells import is_gap, read_truth
from impel.syntax.csv.names import matched, near_miss, titled
from impel.syntax.csv.rows import Row, Table, read_table
from impel.syntax.expressions.names import legal
from impel.syntax.yaml.source import Source
from impel.wording import counted, listed, nearest, quoted

_REQUEST_KEYS = ("id", "time", "seed")


class _Column(NamedTuple):
    """Where a column's cells go: to an input, a vector's axis, or (with no variable) a key of the request."""

    name: str
    variable: Input | None = None
    axis: str = ""


def read_csv(
    source: Source, brain: CompiledBrain, encoding: str | None = None, note: Callable[[str], object] = lambda _: None
) -> Iterator[Entry]:
    """Raises EncodingError before the first entry. `note` is told of what is left out or filled in."""
    known = _known_columns(brain.inputs)
    names = tuple(known)

    def rate(cells: list[str]) -> float:
        return len(matched(titled(cells), names)) + len(matched(cells, _REQUEST_KEYS)) / 4

    table = read_table(source, encoding, rate)
    if table is None or (brain.inputs and not rate(table.header.cells)):
        require_decoded(source.file, source.text, encoding)
        wanted = listed(each.name for each in brain.inputs) or "it has none"
        yield Entry(1, refusal("", f"No row is a header that names the brain's inputs ({wanted})."))
        return
    sheet = _Sheet(table, brain, known)
    if errors := sheet.header_errors():
        yield Entry(table.header.line, RequestError(errors))
        return
    for remark in sheet.prepare():
        note(remark)
    for row, fault in [(row, table.splitting_fault(row)) for row in table.rows]:
        try:
            yield Entry(row.line, refusal("", fault) if fault else sheet.request(row))
        except RequestError as error:
            yield Entry(row.line, error)


def _known_columns(inputs: Sequence[Input]) -> dict[str, _Column]:
    known = {}
    for variable in inputs:
        for axis in "xyz" if variable.kind is Kind.VECTOR else ():
            known[f"{variable.name}.{axis}"] = _Column(variable.name, variable, axis)
    return known | {variable.name: _Column(variable.name, variable) for variable in inputs}


class _Sheet:
    def __init__(self, table: Table, brain: CompiledBrain, known: dict[str, _Column]) -> None:
        self._table, self._inputs, self._known = table, brain.inputs, known
        self._header = table.header.cells
        self._found = matched(titled(self._header), tuple(known))
        self._columns = {at: known[name] for name, positions in self._found.items() for at in positions}
        self._keys = matched(
            ["" if at in self._columns else each for at, each in enumerate(self._header)], _REQUEST_KEYS
        )
        self._unknown = {
            at: shown(title)
            for at, title in enumerate(self._header)
            if at not in self._columns and not any(at in positions for positions in self._keys.values())
        }
        # To a brain with no use for it, "time" may as well hold 9:10, and "seed" wheat.
        needed = _REQUEST_KEYS if brain.state.is_random else ("time",) if brain.state.is_timed else ()
        self._needed_keys = {key: positions for key, positions in self._keys.items() if key in needed}
        self._columns |= {positions[0]: _Column(key) for key, positions in self._needed_keys.items()}
        self._readers: dict[int, Callable[[str], Any]] = {}

    def header_errors(self) -> list[FieldError]:
        errors = [
            FieldError(shown(self._header[other]), f"Columns {first + 1} and {other + 1} both match this name.")
            for first, *others in [*self._found.values(), *self._needed_keys.values()]
            for other in others
        ]
        for variable in self._inputs:
            names = [name for name, column in self._known.items() if column.variable is variable]
            is_absent = not any(name in self._found for name in names)
            lacking = [] if variable.name in self._found else [name for name in names if name not in self._found]
            near = next(filter(None, (near_miss(name, self._unknown.values()) for name in lacking)), None)
            is_refused = near or (is_absent and variable.is_required)
            if is_refused or (lacking and not variable.name.isascii()):
                # A title that could not be decoded may be this one.
                self._table.require_decoded(self._unknown, [self._table.header])
            if is_refused:
                near = near or nearest(variable.name, self._unknown.values())
                hint = f" Is {quoted(near)} meant to be it?" if near else ""
                if not variable.is_required:
                    hint += " Correct that, or add an empty column to take the default."
                errors.append(FieldError(f"inputs.{variable.name}", f"The header has no such column.{hint}"))
        return errors

    def prepare(self) -> list[str]:
        """Remarks on the totals that are left out, and on the gaps that take a default."""
        table = self._table
        self._readers = {at: cache(self._reader(at, column)) for at, column in self._columns.items()}
        remarks = table.drop_totals(self._is_choice)
        table.require_decoded(self._columns)
        for at, (_, variable, _) in self._columns.items():
            cells = table.cells(at)
            gaps = {cell for cell in set(cells) if cell and _takes_default(variable, cell)}
            if rows := [(row.line, cell) for row, cell in zip(table.rows, cells, strict=True) if cell in gaps]:
                first = f"such as {quoted(rows[0][1])} on line {rows[0][0]}"
                remarks.append(
                    f"{quoted(self._header[at])} has {counted(len(rows), 'gap')}, {first}, read as its default."
                )
        return remarks

    def _is_choice(self, at: int, cell: str) -> bool:
        variable = self._columns[at].variable if at in self._columns else None
        return variable is not None and bool(matched([cell], variable.choices))

    def request(self, row: Row) -> dict[str, Any]:
        inputs: dict[str, Any] = {}
        request: dict[str, Any] = {"inputs": inputs}
        errors = []
        for at, cell in enumerate(row.cells):
            if not cell:
                continue
            if at in self._unknown:
                # Passed on so that the reply warns of it, as it does for any input that the brain lacks.
                inputs[self._unknown[at] or "(a column with no title)"] = shown(cell)
            elif column := self._columns.get(at):
                try:
                    if (value := self._readers[at](cell)) is None:
                        continue
                    owner = (
                        inputs.setdefault(column.name, {}) if column.axis else inputs if column.variable else request
                    )
                    is_none = column.variable and column.variable.of_table and _says_none(cell, column.variable)
                    owner[column.axis or column.name] = None if is_none else value
                except (ValueError, TypeError) as error:
                    path = filter(None, ["inputs" if column.variable else "", column.name, column.axis])
                    errors.append(FieldError(".".join(path), str(error)))
        if errors:
            raise RequestError(errors)
        return request

    def _reader(self, at: int, column: _Column) -> Callable[[str], Any]:
        """It gives None for a gap."""
        variable, number_of = column.variable, self._table.number_reader(at)

        def read(cell: str) -> Any:
            if variable is None:
                if column.name == "id":
                    return cell
                return int(number) if (number := number_of(cell)).is_integer() else number
            if _takes_default(variable, cell):
                return None
            if column.axis or variable.kind is Kind.NUMBER:
                return number_of(cell)
            if variable.kind is Kind.TRUTH:
                return read_truth(cell)
            if variable.kind is Kind.TAGS:
                return [] if _says_none(cell, variable) else [_choice(name, variable) for name in TAG.findall(cell)]
            if variable.kind in (Kind.ENUM, Kind.REFERENCE):
                return _choice(cell, variable)
            return _vector(cell, column.name)

        return read


def _choice(cell: str, variable: Input) -> str:
    return next(iter(matched([cell], variable.choices)), cell)


def _says_none(cell: str, variable: Input) -> bool:
    """For no row or no tags, unless one has that name."""
    return cell.casefold() == NONE and not matched([cell], variable.choices)


def _takes_default(variable: Input | None, cell: str) -> bool:
    if variable is None or variable.is_required or variable.kind is Kind.VECTOR:
        return False
    is_named = variable.kind in (Kind.ENUM, Kind.TAGS, Kind.REFERENCE)
    return is_gap(cell, is_named) and legal(cell).casefold() not in map(str.casefold, variable.choices)


def _vector(cell: str, name: str) -> Any:
    try:
        return read_vector(cell if cell.startswith("(") else parse_json(cell))
    except (RequestError, ValueError):
        raise ValueError(f"Write a vector as [x, y, z], or in the columns {name}.x, .y and .z.") from None
