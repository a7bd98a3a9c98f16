"""Merges each table's rows: for each file in turn, those of its CSV and then those that it writes itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from impel.content.tables.columns import Column, columns_of
from impel.content.tables.layout import Layout
from impel.content.tables.sheets import Sheet, read_sheet
from impel.decoding import find_undecoded, shown
from impel.errors import Problem
from impel.limits import Limits
from impel.syntax.csv.fields import unpadded
from impel.syntax.csv.names import loose_match, matched
from impel.syntax.yaml.nodes import Mapping, Node, Scalar, child, node_at
from impel.syntax.yaml.source import Span
from impel.wording import did_you_mean, listed, quoted


class TableFile(Protocol):
    """What one brain's file writes. `sheets` is by table, with None for a CSV that could not be read."""

    @property
    def own(self) -> Mapping: ...

    @property
    def sheets(self) -> dict[str, Sheet | None]: ...


class _Layer(NamedTuple):
    table: Mapping
    sheet: Sheet | None
    is_sheet_lost: bool


def with_rows(merged: Mapping, files: Sequence[TableFile], limits: Limits, problems: list[Problem]) -> Mapping:
    """`merged` has the columns, which say how to read every CSV. `problems` gains warnings too."""
    if not isinstance(tables := child(merged, "tables"), Mapping):
        return merged
    merged, tables = merged.copy(), tables.copy()
    merged.values["tables"] = tables
    made: dict[str, _Rows] = {}
    for name, table in tables.values.items():
        if isinstance(table, Mapping):
            made[name] = rows = _Rows(table, limits, problems, lacks_ancestor="extends" in merged.lost)
            for layer in _layers(files, name):
                rows.add(layer)
            tables.values[name] = rows.finished()
    for rows in made.values():
        rows.match_references({name: each.names for name, each in made.items()})
    return merged


def _is_null(node: Node | None) -> bool:
    return isinstance(node, Scalar) and node.is_null


def _layers(files: Sequence[TableFile], name: str) -> list[_Layer]:
    layers: list[_Layer] = []
    for file in files:
        table = node_at(file.own, ("tables", name))
        if _is_null(table) or _is_null(child(file.own, "tables")):
            layers = []
        elif isinstance(table, Mapping):
            if _is_null(child(table, "from")):
                layers = [_Layer(each.table, None, False) for each in layers]
            sheet = file.sheets.get(name)
            layers.append(_Layer(table, sheet, name in file.sheets and sheet is None))
    return layers


class _Rows:
    def __init__(self, table: Mapping, limits: Limits, problems: list[Problem], lacks_ancestor: bool) -> None:
        self._table, self._limits, self._problems = table, limits, problems
        self._columns = columns_of(table)
        self._references = {each.name: each.names[0] for each in self._columns if each.kind == "reference"}
        self._rows = Mapping(table.span, lost=frozenset({"extends"} if lacks_ancestor else ()))
        self._key: Span | None = None
        self._invalid: Node | None = None
        self._ever_named: set[str] = set()
        self._layouts: list[Layout] = []

    @property
    def names(self) -> list[str]:
        return list(self._rows.values)

    def _mappings(self) -> Iterator[tuple[str, Mapping]]:
        return ((name, row) for name, row in self._rows.values.items() if isinstance(row, Mapping))

    def add(self, layer: _Layer) -> None:
        own, columns = child(layer.table, "rows"), child(layer.table, "columns")
        if _is_null(own):
            self._rows, self._layouts = Mapping(self._rows.span), []
        self._drop_cells(columns)
        if layer.is_sheet_lost:
            self._rows.lost |= {"from"}
        if layer.sheet or layer.is_sheet_lost:
            self._key = self._key or layer.table.keys["from"]
        if layer.sheet:
            rows, layout, problems, *_ = read_sheet(layer.sheet, self._columns, self._limits)
            self._problems += problems
            self._layouts += [layout] if layout else []
            self._merge(rows)
        if isinstance(own, Mapping):
            self._merge(own)
            self._rows.span = own.span
        elif own is not None and not (isinstance(own, Scalar) and own.value is None):
            self._invalid = own
        self._key = layer.table.keys.get("rows", self._key)

    def _drop_cells(self, columns: Node | None) -> None:
        """A column that is removed takes its cells along, so they do not come back if it is declared anew."""
        removed = (
            [name for name, node in columns.values.items() if _is_null(node)] if isinstance(columns, Mapping) else []
        )
        for _, row in self._mappings() if removed or _is_null(columns) else ():
            for column in removed or list(row.values):
                row.remove(column)

    def _merge(self, own: Mapping) -> None:
        self._rows.lost |= own.lost
        for name, row in own.values.items():
            inherited = self._rows.values.get(name)
            if _is_null(row):
                if name not in self._ever_named and not self._rows.lost:
                    hint = did_you_mean(name, self._ever_named) or ' For a row of defaults, write "{}".'
                    message = f"null removes a row that is inherited or in the CSV, but none is called {quoted(name)}."
                    self._problems.append(own.keys[name].problem(message + hint))
                self._rows.remove(name)
            elif isinstance(row, Mapping):
                self._rows.put(name, own.keys[name], self._merged_row(inherited, row))
            elif inherited is None or not (isinstance(row, Scalar) and row.is_empty):
                self._rows.put(name, own.keys[name], row)
            self._ever_named.add(name)

    def _merged_row(self, inherited: Node | None, own: Mapping) -> Mapping:
        row = inherited if isinstance(inherited, Mapping) else Mapping(own.span)
        row.span, row.lost = own.span, row.lost | own.lost
        if inherited is None and self._rows.lost & {"from", "extends"}:
            # The rest of this row may be in the file that could not be read.
            row.lost |= {column.name for column in self._columns}
        for column, cell in own.values.items():
            if _is_null(cell) and column not in self._references:
                row.remove(column)
            else:
                row.put(column, own.keys[column], cell)
        return row

    def finished(self) -> Mapping:
        for layout in self._layouts:
            self._check_header(layout)
        table = self._table.copy()
        if self._key:
            table.put("rows", self._key, self._invalid or self._rows)
        return table

    def _check_header(self, layout: Layout) -> None:
        """A column that the CSV lacks is one mistake, not one in each row. Other files may have filled it in."""
        own = {layout.name_of(row) for row in layout.csv.rows}
        rows = [row for name, row in self._mappings() if name in own]
        fields, lacking = [unpadded(each) for each in layout.fields(layout.csv.header)], list[Column]()
        for column in (each for each in self._columns if not layout.places(each)):
            if not (without := [row for row in rows if column.name not in row.values and column.name not in row.lost]):
                continue
            if (at := layout.lookalike(column)) is not None:
                title = quoted(shown(layout.csv.header.cells[at]))
                message = (
                    f"The table has no column {title}, so this one is ignored. Did you mean {quoted(column.name)}?"
                )
                self._problems.append((fields[at].problem if column.is_required else fields[at].warning)(message))
            elif column.is_required and len(without) == len(rows):
                lacking.append(column)
            else:
                continue
            for row in without if column.is_required else ():
                row.lost |= {column.name}
        if lacking:
            header = Span(layout.csv.source, fields[0].start, fields[-1].end)
            self._problems.append(header.problem(_lacking_message(layout, [each.name for each in lacking])))

    def match_references(self, rows_by_table: dict[str, list[str]]) -> None:
        """In a CSV, a row's name may be in another letter case, like any other name there."""
        sources = {layout.csv.source for layout in self._layouts}
        for column, table in self._references.items() if sources else ():
            names = rows_by_table.get(table, [])
            known = set(names)
            for _, row in self._mappings():
                cell = row.values.get(column)
                if not isinstance(cell, Scalar) or cell.span.source not in sources or cell.value in known:
                    continue
                if isinstance(cell.value, str) and (name := loose_match(cell.value, names)):
                    row.values[column] = Scalar(cell.span, name, cell.text)


def _lacking_message(layout: Layout, names: list[str]) -> str:
    titles = layout.csv.header.cells
    lacks = f"The header has no column {listed(map(quoted, names), 'or')}."
    if matched([titles[layout.first]], tuple(names)):
        return f"{lacks} The first column holds the rows' names, so put a column of names before this one."
    if find_undecoded("".join(titles)) is not None:
        return f"{lacks} This line is not UTF-8 text, so save the file as UTF-8."
    if not layout.positions:
        return f"{lacks} A CSV starts with a line of titles: one for the rows' names, then the table's columns."
    return f'{lacks} Add {"it" if len(names) == 1 else "them"} here, or give the table\'s column a "default".'
