"""The names that a table's CSV writes: its rows, its titles, and the choices, tags and references in its cells."""

from collections.abc import Iterator
from pathlib import Path

from impel.content.tables.columns import columns_of
from impel.content.tables.sheets import Sheet, SheetRows, read_sheet
from impel.editor.drafts.folder import DraftFolder
from impel.editor.search.names import Occurrence, by_name
from impel.syntax.csv.fields import unpadded
from impel.syntax.yaml.nodes import Mapping, Scalar, Sequence, node_at


def names_in_sheet(folder: DraftFolder, brain: str, table: str, file: Path) -> dict[str, list[Occurrence]]:
    """By the name that is meant, which a CSV may spell more loosely. Raises ContentError."""
    sheet = Sheet(folder.label(file), folder.read_sheet(file, folder.file(brain)))
    declared = node_at(folder.merged(brain).root, ("tables", table))
    return by_name(_names(table, read_sheet(sheet, columns_of(declared) if declared else (), folder.limits)))


def _names(table: str, read: SheetRows) -> Iterator[tuple[str, Occurrence]]:
    if read.layout:
        header = read.layout.fields(read.layout.csv.header)
        for column, (at, *_) in read.layout.positions.items():
            yield f"{table}.{column}", Occurrence("use", ("tables", table, "columns", column), unpadded(header[at]))
    for name, cells in read.rows.values.items():
        row = ("tables", table, "rows", name)
        yield name, Occurrence("definition", row, read.rows.keys[name])
        for column, cell in cells.values.items() if isinstance(cells, Mapping) else ():
            for item in cell.items if isinstance(cell, Sequence) else [cell]:
                if isinstance(item, Scalar) and isinstance(item.value, str):
                    yield item.value, Occurrence("use", (*row, column), item.span)
