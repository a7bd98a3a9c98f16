"""What a table's cells mention, and how a rename reaches those that are in a CSV."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path as File
from typing import Any, NamedTuple

from impel.content.tables.columns import Column, columns_of
from impel.content.tables.editing import SheetEditor
from impel.content.tables.files import from_nodes, sheet_file, sheet_name
from impel.content.texts import sheet_source
from impel.editor.drafts.folder import DraftFolder
from impel.errors import ContentError
from impel.syntax.csv.names import loose_match
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, Scalar, Sequence, child, node_at


class SheetMention(NamedTuple):
    """All those of one kind in one CSV: a row's name, a column's title, or the cells of `column`."""

    file: File
    kind: str
    column: str = ""


def _entries(node: Node | None) -> dict[str, Node]:
    return node.values if isinstance(node, Mapping) else {}


def cell_mentions(merged: Document, written: Node) -> Iterator[tuple[Path, Path, bool]]:
    """For the rows in `written`: what is mentioned, where, and whether by a key."""
    for name, table in _entries(child(merged.root, "tables")).items():
        columns, rows = {each.name: each for each in columns_of(table)}, ("tables", name, "rows")
        for row, cells in _entries(node_at(written, rows)).items():
            for key, cell in _entries(cells).items():
                if column := columns.get(key):
                    path = (*rows, row, key)
                    yield ("tables", name, "columns", key), path, True
                    items = enumerate(cell.items) if isinstance(cell, Sequence) else ()
                    for place, item in [(path, cell), *(((*path, index), item) for index, item in items)]:
                        if isinstance(item, Scalar) and (target := _named(merged, name, column, item.value)):
                            yield target, place, False


def _named(merged: Document, table: str, column: Column, value: Any) -> Path | None:
    if column.kind == "reference":
        row = ("tables", column.names[0], "rows", str(value))
        return row if value is not None and node_at(merged.root, row) else None
    if value not in column.names:
        return None
    return (
        "tables",
        table,
        "columns",
        column.name,
        "tags" if column.kind == "tags" else "values",
        column.names.index(value),
    )


def own_sheets(folder: DraftFolder, brain: str) -> Iterator[tuple[str, File]]:
    """Each table that the brain's own text gives a CSV, with that."""
    with suppress(ContentError):
        for table, written in from_nodes(folder.own_tree(brain)):
            with suppress(ValueError):
                yield table, sheet_file(folder.root, folder.file(brain), written.text)


class SheetRenamer:
    """A CSV may spell a name in another letter case, so its mentions are found by their meaning and not their text."""

    def __init__(self, folder: DraftFolder, brain: str, merged: Document, old: str) -> None:
        self._folder, self._merged, self._old = folder, merged, old
        self._sheets = [
            (table, file)
            for each in (brain, *folder.ancestors_of(brain))
            for table, file in own_sheets(folder, each)
            if node_at(merged.root, ("tables", table))
        ]

    def _columns(self, table: str) -> tuple[Column, ...]:
        return columns_of(self._merged.node(("tables", table)))

    def _editor(self, table: str, file: File, sources: dict[str, str]) -> SheetEditor:
        source = sources.get(sheet_name(self._folder.root, file)) or sheet_source(self._folder.read(file))
        return SheetEditor(self._folder.label(file), source, self._columns(table), self._folder.limits)

    def mentions(self) -> Iterator[tuple[Path, SheetMention]]:
        """Each definition of the old name that a CSV mentions."""
        for table, file in self._sheets:
            editor = self._editor(table, file, {})
            if self._old in editor.rows:
                yield ("tables", table, "rows", self._old), SheetMention(file, "row")
            for column in self._columns(table):
                if column.name == self._old and editor.has_column(column.name):
                    yield ("tables", table, "columns", column.name), SheetMention(file, "title")
                if (target := _named(self._merged, table, column, self._old)) and self._holders(editor, column):
                    yield target, SheetMention(file, "cells", column.name)

    def _holders(self, editor: SheetEditor, column: Column) -> list[str]:
        cells = {name: row[column.name] for name, row in editor.rows.items() if column.name in row}
        if column.kind == "reference":
            names = list(_entries(node_at(self._merged.root, ("tables", column.names[0], "rows"))))
            meant = {cell for cell in set(cells.values()) if cell and loose_match(cell, names) == self._old}
            return [name for name, cell in cells.items() if cell in meant]
        return [name for name, cell in cells.items() if self._old in (cell if isinstance(cell, list) else [cell])]

    def rename(self, mentions: set[SheetMention], new: str, sources: dict[str, str]) -> None:
        """Puts each CSV's new text in `sources`, and takes from `mentions` those that it has changed."""
        for table, file in self._sheets:
            editor, before = self._editor(table, file, sources), len(mentions)
            for column in self._columns(table):
                if SheetMention(file, "cells", column.name) in mentions:
                    mentions.remove(SheetMention(file, "cells", column.name))
                    for row in self._holders(editor, column):
                        cell = editor.rows[row][column.name]
                        tags = [new if each == self._old else each for each in cell] if column.kind == "tags" else None
                        editor.set(row, column.name, tags or new)
            if SheetMention(file, "row") in mentions:
                editor.rename_row(self._old, new)
            if SheetMention(file, "title") in mentions:
                editor.rename_column(self._old, new)
            mentions -= {SheetMention(file, "row"), SheetMention(file, "title")}
            if len(mentions) < before:
                sources[sheet_name(self._folder.root, file)] = editor.source
