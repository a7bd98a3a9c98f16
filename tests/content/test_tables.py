"""A table's rows, as they come from its CSV and its ancestors."""

import pytest

from impel.compiler.revision import revision_of
from impel.content.extends.lineage import Lineage
from impel.content.folder import ServedFolder
from impel.limits import Limits
from impel.schema.validation import validate
from impel.syntax.yaml.nodes import to_plain

COLUMNS = """
    columns:
      reach: {range: [0, 12]}
      element: {values: [steel, fire, deep_ice], default: steel}
      loud: {type: bool, default: false}
      marks: {tags: [wet, oiled]}
      offset: {type: vector, default: [0, 0]}
      follow: {of: ability}
"""
BASE = f"tables:\n  ability:\n    from: abilities.csv{COLUMNS}"
HEADER = "name,reach,element,loud,marks,offset,follow,note\n"
CSV = f'{HEADER}slash,1.5,,,,,,Quick\nfireball,6,fire,true,wet|oiled,"(1, 2.5)",slash,"Hot, and wide"\n'
FIREBALL = {
    "reach": 6,
    "element": "fire",
    "loud": True,
    "marks": ["wet", "oiled"],
    "offset": [1, 2.5],
    "follow": "slash",
}
ROWS = {"slash": {"reach": 1.5}, "fireball": FIREBALL}


@pytest.fixture
def merged(write, content):
    """The document of the base, or of a child with this text, and the problems of merging it."""

    def merged(csv=CSV, child=None, base=BASE, through="base"):
        file = write(base, "base")
        (content / "abilities.csv").write_bytes(csv if isinstance(csv, bytes) else csv.encode())
        file = file if child is None else write(f"extends: [{through}]\n{child}", "child")
        problems = []
        document = Lineage(ServedFolder(content, Limits()), problems).document(file, file.read_bytes())
        return document, problems + document.warnings

    return merged


@pytest.fixture
def rows(merged):
    def rows(*arguments, **named):
        document, problems = merged(*arguments, **named)
        assert problems == []
        return to_plain(document.node(("tables", "ability", "rows")))

    return rows


def test_cells_are_typed_by_their_columns_and_lie_in_the_csv(rows, merged):
    assert list(rows().items()) == list(ROWS.items())
    document, _ = merged()
    row = ("tables", "ability", "rows", "fireball")
    spans = [document.key_span(row), document.span((*row, "offset")), document.span((*row, "marks", 1))]
    assert [span.text for span in spans] == ["fireball", '"(1, 2.5)"', "oiled"]
    assert {(span.source.file, span.line) for span in spans} == {("abilities.csv", 3)}


@pytest.mark.parametrize(
    "csv",
    [
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r"),
        CSV.encode("utf-16"),
        CSV.replace("Quick", "Épée").encode("cp1252"),
        f"Abilities of the first act\n\n{CSV},,,\n\n,,,,,,,Ask about these\n",
        f"sep=,\n{CSV}",
        "".join(f",{line}\n" for line in CSV.splitlines()),
        f"{CSV}Total,7.5,,,,,,\n",
        "Name;Reach;Element;Loud;Marks;Offset;Follow\nslash;1,5\nfireball;6;Fire;WAHR;Wet, oiled;(1 2,5);Slash\n",
        "\tfollow\toffset.x\toffset.y\tmarks\tloud\telement\treach\nslash\t\t\t\t\t\t\t1.5\n"
        " fireball \tslash\t1\t2.5\twet oiled\tTRUE\tFIRE\t6.0",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(rows, csv):
    assert rows(csv) == ROWS


def test_none_is_no_tags_and_no_row_and_a_marked_formula_is_text(rows):
    assert rows("name,reach,marks,follow,element\n'=a,1,none,None,Deep Ice\nb,2,,'=a") == {
        "=a": {"reach": 1, "marks": [], "follow": None, "element": "deep_ice"},
        "b": {"reach": 2, "follow": "=a"},
    }


def test_only_numbers_tell_the_decimal_mark(rows):
    assert rows('name,reach,offset,note\na,1.125,"1,2","3,4"') == {"a": {"reach": 1.125, "offset": [1, 2]}}


def test_a_table_with_no_columns_has_the_rows_under_its_header(rows):
    base = "tables: {ability: {from: abilities.csv}}"
    assert rows(",tip,cost\nslash,Quick,low\nstab,Deep,high\n", base=base) == {"slash": {}, "stab": {}}
    assert rows("move\nslash\nstab\n", base=base) == {"slash": {}, "stab": {}}


@pytest.mark.parametrize(
    ("csv", "line", "column", "message"),
    [
        ("name,reach\nslash,far", 2, 7, '"far" is not a number.'),
        ("name,reach,loud\nslash,1,-", 2, 9, "To take the default, leave the cell empty."),
        ("name,reach,offset\nslash,1,up", 2, 9, '"up" is not a vector.'),
        ('name,reach\nslash,"1,500"', 2, 7, "could be 1.5 or 1500"),
        ("name,reach\nslash,1,5", 2, 1, "Did a decimal comma split a number?"),
        ("name,reach\nslash,1\n\nslash,2", 4, 1, '"slash" is written twice: here and on line 2.'),
        ("name,reach\n,1", 2, 1, "This row has no name."),
        ("name,reach,reach\nslash,1,2", 1, 12, 'Columns 2 and 3 are both "reach".'),
        ("name,raech\nslash,1\nstab,2", 1, 6, 'no column "raech", so this one is ignored. Did you mean "reach"?'),
        ("name,reach,elemnt\nslash,1,fire", 1, 12, 'Did you mean "element"?'),
        ("name,element\nslash,fire\nstab,fire", 1, 1, 'The header has no column "reach". Add it here'),
        ("reach,element\n1,fire", 1, 1, "put a column of names before this one"),
        ("slash,1\nstab,2", 1, 1, "A CSV starts with a line of titles"),
        ('name,reach\n"slash,1\nstab,2', 2, 1, "A quote in this row is not closed"),
        ("tip,reach,name\nSo quick,1,slash", 1, 11, "Move it to the front."),
        ("name,reach\na,1\nb,2\ntotal,9", 4, 1, "looks like a total"),
        ("name,reach\népée,1\nété,2".encode("cp1252"), 2, 1, "This line is not UTF-8 text."),
        ("name,reach\n<<<<<<< HEAD\na,1\n=======\na,2\n>>>>>>> main\n", 2, 1, "unresolved merge conflict"),
        (b"PK\x03\x04", 1, 1, "This is a workbook"),
        ("\n", 1, 1, "This CSV is empty."),
    ],
)
def test_a_mistake_is_told_once_at_its_place_in_the_csv(merged, csv, line, column, message):
    [problem] = merged(csv)[1]
    assert (problem.file, problem.line, problem.column) == ("abilities.csv", line, column)
    assert message in problem.message


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("../abilities.csv", "is outside the content folder"),
        ("link.csv", "leads out of the content folder"),
        ("/abilities.csv", "relative to this file"),
        ("Abilities2.csv", 'There is no such file. Did you mean "abilities.csv"?'),
        ("abilities.xlsx", "is a workbook"),
        ("base.yaml", "ends in .csv or .tsv"),
    ],
)
def test_a_csv_that_cannot_be_read_is_told_where_it_is_named(merged, content, path, message):
    (content.parent / "abilities.csv").write_text(CSV)
    (content / "link.csv").symlink_to(content.parent / "abilities.csv")
    [problem] = merged(base=BASE.replace("abilities.csv", path))[1]
    assert problem.file == "base.yaml"
    assert problem.source_line.strip() == f"from: {path}"
    assert message in problem.message


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "rows: {slash: {loud: true}, kick: {reach: 1}}",
            ROWS | {"slash": {"reach": 1.5, "loud": True}, "kick": {"reach": 1}},
        ),
        ("rows: {fireball: null}", {"slash": ROWS["slash"]}),
        (
            "rows: {fireball: {follow: null, marks: null, offset: null, loud: null}}",
            ROWS | {"fireball": {"reach": 6, "element": "fire", "follow": None}},
        ),
        (
            "columns: {reach: null, marks: null, offset: null, follow: null, loud: null}",
            {"slash": {}, "fireball": {"element": "fire"}},
        ),
        ("from: data/more.csv", ROWS | {"slash": {"reach": 1.5, "loud": True}, "kick": {"reach": 2}}),
        ("from: data/more.csv, rows: {kick: {reach: 3}, slash: null}", {"fireball": FIREBALL, "kick": {"reach": 3}}),
        ("from: null, rows: {kick: {reach: 3}}", {"kick": {"reach": 3}}),
        ("rows: null", {}),
    ],
)
def test_a_child_merges_over_the_inherited_rows(rows, content, table, expected):
    (content / "data").mkdir()
    (content / "data/more.csv").write_text("name,reach,loud\nkick,2,\nslash,,yes\n")
    assert list(rows(child=f"tables: {{ability: {{{table}}}}}").items()) == list(expected.items())


def test_a_child_reads_a_column_that_its_parent_ignores(rows):
    child = "tables: {ability: {columns: {cost: {}, reach: {default: 0}}}}"
    assert rows("name,reach,cost\nslash,,4", child) == {"slash": {"cost": 4}}


def test_a_column_that_is_declared_anew_has_lost_its_cells(rows, write):
    write("extends: [base]\ntables: {ability: {columns: {loud: null}}}", "middle")
    child = "tables: {ability: {columns: {loud: {type: bool, default: false}}}}"
    assert "loud" not in rows(child=child, through="middle")["fireball"]


def test_null_for_a_row_that_is_not_there_is_a_mistake(merged):
    [problem] = merged(child="tables: {ability: {rows: {firebal: null}}}")[1]
    assert problem.file == "child.yaml"
    assert 'Did you mean "fireball"?' in problem.message


def test_the_revision_follows_the_rows_and_their_order_but_not_where_they_are_written(merged):
    def revision(*arguments, **named):
        return revision_of(validate(merged(*arguments, **named)[0], [])[0])

    inline = f"tables:\n  ability:\n    rows: {{a: {{reach: 1}}, b: {{reach: 2}}}}{COLUMNS}"
    assert revision("name,reach\na,1\nb,2") == revision("Name;Reach;note\na;1,0;x\nb;2;y") == revision(base=inline)
    assert len({revision(f"name,reach\n{rows}") for rows in ("a,1\nb,2", "b,2\na,1", "a,1\nb,3")}) == 3
