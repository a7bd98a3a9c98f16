"""What the editor's spreadsheet shows of a table, beyond its merged rows."""

from contextlib import suppress

from impel.content.tables.files import sheet_name
from impel.content.tables.layout import Layout
from impel.content.tables.sheets import Sheet, SheetRows, read_sheet
from impel.decoding import find_undecoded, shown
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.layers import TableLayers, entries
from impel.editor.schemas.tables import SpareColumn, TableView, UnreadCell
from impel.errors import ContentError
from impel.syntax.yaml.nodes import Document, Mapping, child, to_plain

_MOST_CELLS = 100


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
        SpareColumn(title=shown(title), cells=list(map(shown, dict.fromkeys(layout.csv.cells(at))))[:_MOST_CELLS])
        for title, at in layout.undeclared.items()
    ]
