"""What the editor's spreadsheet shows of a table, beyond its merged rows."""

import re
from contextlib import suppress
from typing import Any

from impel.content.tables.files import sheet_name
from impel.content.tables.layout import Layout
from impel.content.tables.sheets import Sheet, SheetRows, read_sheet
from impel.decoding import find_undecoded, shown
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.layers import TableLayers, entries
from impel.editor.schemas.tables import SpareColumn, TableView, UnreadCell
from impel.errors import ContentError
from impel.syntax.csv.cells import is_number, is_truth
from impel.syntax.expressions.names import legal
from impel.syntax.yaml.nodes import Document, Mapping, child, to_plain

_MOST_CHOICES = 64


def table_views(folder: DraftFolder, brain: str, document: Document) -> dict[str, TableView]:
    if not isinstance(tables := child(document.root, "tables"), Mapping):
        return {}
    own = to_plain(folder.own_tree(brain))
    return {name: _view(folder, brain, TableLayers(folder, brain, own, document, name)) for name in tables.values}


def _view(folder: DraftFolder, brain: str, layers: TableLayers) -> TableView:
    read: SheetRows | None = None
    is_unicode = True
    with suppress(ContentError):
        if layers.sheet:
            data = folder.read_sheet(layers.sheet, folder.file(brain))
            read = read_sheet(Sheet(folder.label(layers.sheet), data), layers.columns, folder.limits)
            is_unicode = find_undecoded(read.rows.span.source.text) is None
    in_sheet = entries(to_plain(read.rows)) if read else {}
    overrides = {
        name: sorted(columns)
        for name in {**in_sheet, **layers.written}
        if (columns := entries(in_sheet, name).keys() | entries(layers.written, name).keys())
        and name in layers.inherited
    }
    return TableView(
        rows=list(layers.merged),
        sheet=sheet_name(folder.root, layers.sheet) if layers.sheet else None,
        is_unicode=is_unicode,
        inherited_rows=list(layers.inherited),
        overrides=overrides,
        unread=[
            UnreadCell(row=row, column=column, text=shown(text), message=message)
            for (row, column), (text, message) in (read.unread if read else {}).items()
        ],
        spare_columns=_spare_columns(read.layout) if read and read.layout else [],
    )


def _spare_columns(layout: Layout) -> list[SpareColumn]:
    return [
        SpareColumn(title=shown(title), name=name.lower(), declaration=_declaration(layout.csv.cells(at)))
        for title, at in layout.undeclared.items()
        if (name := legal(shown(title)))
    ]


def _declaration(cells: list[str]) -> dict[str, Any] | None:
    """What would read these cells. None for prose."""
    filled = list(dict.fromkeys(filter(None, cells)))
    is_optional = not all(cells)
    if all(map(is_number, filled)):
        return {"default": 0} if is_optional else {}
    if all(map(is_truth, filled)):
        return {"type": "bool"} | ({"default": False} if is_optional else {})
    if all(re.fullmatch(r"[(\[][-\d\s.,;]+[)\]]", cell) for cell in filled):
        return {"type": "vector"} | ({"default": [0, 0, 0]} if is_optional else {})
    words = list(dict.fromkeys(word.lower() for cell in filled for word in re.split(r"\s*[,|]\s*", cell) if word))
    if len(words) > _MOST_CHOICES or not all(word.isidentifier() for word in words):
        return None
    return {"tags": words} if is_optional or any(re.search("[,|]", cell) for cell in filled) else {"values": words}
