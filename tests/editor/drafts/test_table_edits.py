import csv
import io
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from impel.syntax.patching import layout
from tests.editor.conftest import Desk
from tests.editor.tables import ACTIONS, COLUMNS, CSV, MAGE, NOVICE, SHEET, at, write_mage

ROWS = "    rows:\n      slash: {reach: 1.50}  # quick\n      fireball: {reach: 6, element: fire, follow: slash}\n"
INLINE = f"impel: 1\ntables:\n  ability:\n{COLUMNS}{ROWS}{ACTIONS}"


@pytest.fixture
def desk(content):
    """Without the examples, which take longer to load than these tests do."""
    write_mage(content)
    return Desk(SimpleNamespace(content=content, root=content.parent, git=None))


def rows_of(reply):
    assert reply["problems"] == []
    rows = reply["document"]["tables"]["ability"].get("rows", {})
    return {name: rows[name] for name in reply["tables"]["ability"]["rows"]}


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (at("rows.fireball.reach", value=7.25), "fireball;6;", "fireball;7,25;"),
        (at("rows.ember.loud", value=True), "ember;4;fire;;", "ember;4;fire;yes;"),
        (at("rows.slash.marks", value=["wet", "oiled"]), "no;;", "no;wet, oiled;"),
        (at("rows.fireball.element", "remove"), "Fire;", ";"),
        (at("rows.ember.follow", value="slash"), "fire;;;;", "fire;;;slash;"),
        (at("rows.kick", value={"reach": 1}), "fire;;;;\r\n", "fire;;;;\r\nkick;1;;;;;\r\n"),
        (at("rows.=HYPERLINK(A1)", value={"reach": 1}), "fire;;;;\r\n", "fire;;;;\r\n'=HYPERLINK(A1);1;;;;;\r\n"),
        (at('rows.a;"b', value={"reach": 1}), "fire;;;;\r\n", 'fire;;;;\r\n"a;""b";1;;;;;\r\n'),
        (at("rows.fireball", "remove"), 'fireball;6;Fire;yes;wet, oiled;Slash;"Hot;\r\nwide"\r\n', ""),
        (at("rows.ember", "rekey", "spark"), "ember", "spark"),
    ],
)
def test_an_edit_of_a_csv_changes_that_cell_alone(desk, edit, old, new):
    reply = desk.ask("preview", "mage", edits=[edit])
    assert (reply["source"], reply["sheets"]) == (MAGE, {SHEET: CSV.replace(old, new)})
    row = edit["value"] if edit["op"] == "rekey" else edit["path"][3]
    assert (row in rows_of(reply)) == (edit["op"] != "remove" or len(edit["path"]) > 4)


def test_rows_move_with_their_other_columns_and_a_new_column_has_its_title(desk):
    edits = [at("rows.ember", "move", 0), at("columns.cost", value={"default": 0}), at("rows.slash.cost", value=2)]
    reply = desk.ask("preview", "mage", edits=edits)
    lines = [line for line in csv.reader(io.StringIO(reply["sheets"][SHEET], newline=""), delimiter=";") if line]
    assert [(line[0], *line[6:]) for line in lines[1:]] == [
        ("ember", "", ""),
        ("slash", "Quick", "2"),
        ("fireball", "Hot;\r\nwide", ""),
    ]
    assert (lines[0][-1], list(rows_of(reply))) == ("cost", ["ember", "slash", "fireball"])


def test_a_total_keeps_up_and_a_number_is_never_written_ambiguously(desk):
    write_mage(desk.content, "name;reach\na;1.5\nb;2\nTotal;3.5")
    reply = desk.ask("preview", "mage", edits=[at("rows.b.reach", value=1.125), at("rows.c", value={"reach": 1})])
    assert reply["sheets"] == {SHEET: "name;reach\na;1.5\nb;1.1250\nc;1\nTotal;3.6250"}
    assert rows_of(reply) == {"a": {"reach": 1.5}, "b": {"reach": 1.125}, "c": {"reach": 1}}


def test_a_cell_that_cannot_be_read_is_shown_and_can_be_mended_or_cleared(desk):
    write_mage(desk.content, "name,reach,loud,Cast Time,tip\nslash,far,perhaps,2,So quick\n")
    view = desk.ask("preview", "mage")["tables"]["ability"]
    assert [(each["column"], each["text"]) for each in view["unread"]] == [("reach", "far"), ("loud", "perhaps")]
    assert view["spare_columns"] == [{"title": "Cast Time", "cells": ["2"]}, {"title": "tip", "cells": ["So quick"]}]
    reply = desk.ask("preview", "mage", edits=[at("rows.slash.reach", value=2), at("rows.slash.loud", "remove")])
    assert rows_of(reply) == {"slash": {"reach": 2}}


@pytest.mark.parametrize(
    ("edits", "rows"),
    [
        ([at("rows.fireball.reach", value=7)], {"fireball": {"reach": 7}}),
        ([at("rows.fireball.element", "remove")], {"fireball": {"element": None}}),
        ([at("rows.ember", "remove"), at("rows.kick", value={"reach": 1})], {"ember": None, "kick": {"reach": 1}}),
    ],
)
def test_a_child_overrides_cells_in_its_own_text_and_can_inherit_them_again(desk, edits, rows):
    reply = desk.ask("preview", "novice", edits=edits)
    assert (yaml.safe_load(reply["source"])["tables"], reply["sheets"]) == ({"ability": {"rows": rows}}, {})
    back = desk.ask("preview", "novice", reply["source"], edits=[each | {"op": "inherit"} for each in edits])
    assert back["source"].strip() == NOVICE.strip()


def test_a_child_with_a_csv_of_its_own_writes_there(desk):
    (desk.content / "more.csv").write_text("name,reach\nkick,1\n")
    source = f"{NOVICE}tables: {{ability: {{from: more.csv}}}}\n"
    reply = desk.ask("preview", "novice", source, edits=[at("rows.slash.loud", value=True)])
    assert (reply["source"], reply["sheets"]) == (source, {"/more.csv": "name,reach,loud\nkick,1,\nslash,,TRUE\n"})
    assert reply["tables"]["ability"]["overrides"] == {"slash": ["loud"]}
    assert "keep their order" in desk.refusal("preview", "novice", source, edits=[at("rows.kick", "move", 0)])


def test_rows_go_to_a_csv_and_back_with_the_same_revision(desk):
    revision = desk.ask("preview", "own", INLINE)["graph_view"]["revision"]
    moved = desk.ask("preview", "own", INLINE, edits=[at("", "to_csv", "own.csv")])
    assert moved["sheets"] == {
        "/own.csv": "name,reach,element,loud,marks,follow\nslash,1.5,,,,\nfireball,6,fire,,,slash\n"
    }
    assert "rows" not in moved["source"]
    assert "# quick" in moved["source"]
    back = desk.ask("preview", "own", moved["source"], others=moved["sheets"], edits=[at("", "from_csv")])
    assert yaml.safe_load(back["source"]) == yaml.safe_load(INLINE)
    assert moved["graph_view"]["revision"] == back["graph_view"]["revision"] == revision


@pytest.mark.parametrize(
    ("path", "message"),
    [("Moves.csv", "already"), ("../own.csv", "outside"), ("con.csv", "cannot be"), ("no/own.csv", "no folder")],
)
def test_a_new_csv_replaces_no_file_and_stays_in_the_folder(desk, path, message):
    assert message in desk.refusal("preview", "own", INLINE, edits=[at("", "to_csv", path)])


def test_a_removed_column_leaves_the_text_and_stays_in_the_csv(desk):
    found = desk.ask("uses", "mage", path=["tables", "ability", "columns", "element"])
    assert (found["uses"], desk.ask("preview", "mage", edits=found["edits"])["sheets"]) == ([], {})
    reply = desk.ask("preview", "own", INLINE, edits=[at("columns.element", "remove")])
    assert rows_of(reply)["fireball"] == {"reach": 6, "follow": "slash"}


def test_a_removed_row_leaves_the_cells_that_refer_to_it(desk):
    found = desk.ask("uses", "mage", path=["tables", "ability", "rows", "slash"])
    assert [(use["label"], use["is_removed"]) for use in found["uses"]] == [("the follow of fireball", True)]
    assert "follow" not in rows_of(desk.ask("preview", "mage", edits=found["edits"]))["fireball"]


@pytest.mark.parametrize(
    ("path", "spellings"),
    [
        (["rows", "slash"], ["slash", "Slash"]),
        (["columns", "loud"], ["loud", "Loud"]),
        (["columns", "element", "values", 1], ["fire;", "Fire;", "fire]", "fire,"]),
        (["columns", "marks", "tags", 1], ["oiled"]),
    ],
)
def test_a_rename_reaches_the_csv_the_overrides_and_the_brains_that_share_it(desk, path, spellings):
    overrides = "{slash: {loud: true, element: fire, marks: [oiled]}, ember: {follow: slash}}"
    texts = {"mage": MAGE, "twin": MAGE, "novice": f"{NOVICE}tables: {{ability: {{rows: {overrides}}}}}\n", SHEET: CSV}
    for name in ("twin", "novice"):
        desk.file(name).write_text(texts[name])
    expected = dict(texts)
    for spelling in spellings:
        expected = {
            name: text.replace(spelling, "new" + spelling.lstrip("Ffire") * (not spelling.isalpha()))
            for name, text in expected.items()
        }
    assert texts | desk.ask("rename", "mage", path=["tables", "ability", *path], to="new")["sources"] == expected


@pytest.mark.parametrize("name", ["own", "novice"])
def test_a_large_paste_reads_the_text_a_few_times(desk, name):
    def pasted(source, edits):
        layout.layout_of.cache_clear()
        reply = desk.ask("preview", name, source, edits=edits)
        assert layout.layout_of.cache_info().misses < 8
        return reply

    names = [f"r{number}" for number in range(60)]
    added = pasted(
        INLINE if name == "own" else NOVICE, [at(f"rows.{each}", value={"reach": 1, "loud": True}) for each in names]
    )
    cells = [("reach", "set", 2), ("element", "set", "fire"), ("marks", "set", ["wet"]), ("loud", "remove", None)]
    edits = [at(f"rows.{each}.{column}", op, value) for each in names[:40] for column, op, value in cells]
    edits += [at(f"rows.{each}", "remove") for each in names[40:]] + [at("rows.last", value={"reach": 3})]
    changed = pasted(added["source"], edits + [at(f"rows.{each}", "move", 3) for each in names[3:40]])
    assert list(rows_of(changed).values())[4:-5] == [{"reach": 2, "element": "fire", "marks": ["wet"]}] * (
        len(rows_of(changed)) - 9
    )
    assert list(rows_of(changed))[3:5] == ["r39", "r38"]
    assert name == "novice" or "slash: {reach: 1.50}  # quick" in changed["source"]


CELLS = st.one_of(
    st.tuples(st.just("reach"), st.floats(0, 12) | st.integers(0, 12)),
    st.tuples(st.just("element"), st.sampled_from(["steel", "fire", None])),
    st.tuples(st.just("loud"), st.sampled_from([True, False, None])),
    st.tuples(st.just("marks"), st.sampled_from([[], ["wet"], ["wet", "oiled"], None])),
)


@pytest.mark.parametrize(
    "table", ["", "from: more.csv", "from: more.csv, rows: {slash: {loud: true}, own: {reach: 2}}"]
)
def test_any_edits_give_the_rows_that_they_ask_for(desk, table):
    (desk.content / "more.csv").write_text("name,reach,element\nkick,1,fire\nember,5,\n")
    start = f"{NOVICE}tables: {{ability: {{{table}}}}}\n"

    @given(st.lists(st.tuples(st.sampled_from(["fireball", "ember", "kick", "own"]), st.none() | CELLS), max_size=5))
    def check(changes):
        source, sheets, rows = start, {}, rows_of(desk.ask("preview", "novice", start))
        for name, cell in changes:
            if name not in rows:
                edit, rows[name] = at(f"rows.{name}", value={"reach": 9}), {"reach": 9}
            elif cell is None:
                edit, _ = at(f"rows.{name}", "remove"), rows.pop(name)
            else:
                edit = at(f"rows.{name}.{cell[0]}", "remove" if cell[1] is None else "set", cell[1])
                rows[name] = {key: each for key, each in (rows[name] | dict([cell])).items() if each is not None}
            reply = desk.ask("preview", "novice", source, others=sheets, edits=[edit])
            source, sheets = reply["source"], sheets | reply["sheets"]
            found = {name: {k: v for k, v in row.items() if v is not None} for name, row in rows_of(reply).items()}
            assert found == rows

    check()


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        "ability",
        "level",
        "ability.columns.reach",
        "ability.columns.mana",
        "ability.columns.element.values.2",
        "ability.columns.exploits.tags.1",
        "ability.rows.fireball",
        "ability.rows.arrow",
        "level.rows.veteran",
    ],
)
def test_any_part_of_a_table_is_renamed_through_a_family_and_its_scenarios(desk_for, path):
    desk = desk_for(has_git=False)
    steps = [int(step) if step.isdigit() else step for step in path.split(".")]
    sources = desk.ask("rename", "pyromancer", path=["tables", *steps], to="änderung")["sources"]
    for name in ("knight", "pyromancer"):
        scenarios = desk.ask("scenarios", name, sources.get(name), others=sources)["scenarios"]
        assert [each["failures"] for each in scenarios] == [[]] * 9 + [[]] * (name == "pyromancer")
