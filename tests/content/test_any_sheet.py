"""Any bytes in a table's CSV are read or refused, and an edit of any that are read changes one cell."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from impel.content.tables.columns import Column
from impel.content.tables.editing import SheetEditor
from impel.content.tables.sheets import Sheet, read_sheet
from impel.content.texts import sheet_bytes, sheet_source
from impel.limits import Limits
from impel.syntax.yaml.nodes import to_plain

COLUMNS = (
    Column("reach", "number"),
    Column("kind", "enum", ("a", "b")),
    Column("marks", "tags", ("a", "b")),
    Column("at", "vector"),
)
PIECES = [
    *(
        each.encode()
        for each in ["name", "reach", "kind", "marks", "at", "at.x", "at.y", "a", "b", "total", "é", "sep=;"]
    ),
    *(
        each.encode()
        for each in ["1", "2,5", "1.125", "1e999", "(1 2)", "'=", " ", '"', '""', "\ufeff", "\x1a", "\x0b", "\0"]
    ),
    *[b",", b";", b"\n"] * 4,
    *(b"\t", b"|", b"\r\n", b"\r", b"\xe9"),
]
HEADERS = [b"", b"name,reach,kind,marks\n", b'"name";"reach";tip\r\n', b"\treach\tat.x\tat.y\n"]


@given(st.sampled_from(HEADERS), st.lists(st.sampled_from(PIECES), max_size=25))
@settings(max_examples=10 * settings().max_examples)
@example(HEADERS[1], [b"a,1,b"])
def test_any_csv_is_read_or_refused_and_keeps_its_other_cells_when_it_is_edited(header, pieces):
    def read(data):
        return read_sheet(Sheet("any.csv", data), COLUMNS, Limits())

    before = read(data := header + b"".join(pieces))
    assert all(str(problem).encode() for problem in before.problems)
    # With no title to know it by, a change can make another line look more like the header.
    if before.problems or not header:
        return
    editor = SheetEditor("any.csv", sheet_source(data), COLUMNS, Limits())
    assert sheet_bytes(editor.source, data) == data or data.startswith("\ufeff\ufeff".encode())
    rows = to_plain(before.rows)
    for name in [*list(rows)[:1], "fresh"]:
        editor.set(name, "reach", 3.125)
        rows[name] = rows.get(name, {}) | {"reach": 3.125}
    after = read(sheet_bytes(editor.source, data))
    assert (after.problems, to_plain(after.rows)) == ([], rows)
