"""Tables, as the editor's spreadsheet shows them."""

from typing_extensions import TypedDict

from impel.server.schemas import FileChoice


class UnreadCell(TypedDict):
    """A cell of the CSV that does not suit its column, and so is not in the document."""

    row: str
    column: str
    text: str
    message: str


class SpareColumn(TypedDict):
    """A column of the CSV that the table does not declare."""

    title: str
    # The first of its different cells, which tell its type.
    cells: list[str]


class TableView(TypedDict):
    # In order, which a JSON object does not keep for names that are numbers.
    rows: list[str]
    # The draft's name of the CSV that this brain itself names, such as `/data/abilities.csv`.
    sheet: str | None
    is_unicode: bool
    # Those that are removed here too.
    inherited_rows: list[str]
    # For an inherited row, the columns in which this brain writes a cell.
    overrides: dict[str, list[str]]
    unread: list[UnreadCell]
    spare_columns: list[SpareColumn]


class SheetText(TypedDict):
    """As a brain's, but a byte that is not Unicode is kept, as a character from U+10FE80 on."""

    source: str
    # Null for a file that is not there yet, whose text is empty.
    etag: str | None
    encodings: list[FileChoice]


class SheetFiles(TypedDict):
    # Every CSV in the content folder, by its path there.
    files: list[str]
