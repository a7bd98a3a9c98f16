"""A table's spreadsheet, and its CSV."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.editor.tables import CSV, MAGE, write_mage

pytestmark = pytest.mark.slow


@pytest.fixture
def csv(studio):
    write_mage(studio.file("mage").parent)
    studio.write("mage", MAGE)
    return studio.file("mage").with_name("moves.csv")


def pane(designer):
    return designer.page.locator(".table-pane")


def cell(designer, label):
    return pane(designer).get_by_label(label, exact=True)


def enter(designer, label, text):
    cell(designer, label).fill(text)
    designer.press("Enter")


def paste(designer, studio, text):
    studio.context.grant_permissions(["clipboard-read", "clipboard-write"])
    designer.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    designer.press("Control+v")


def command(designer, subject, item):
    designer.click(f"More for the {subject}", pane(designer))
    designer.page.get_by_role("menuitem", name=item).click()
    designer.settle()


def names(designer):
    return pane(designer).locator("tbody th input").evaluate_all("fields => fields.map(field => field.value)")


def test_typed_cells_change_the_csv_alone_and_are_undone_and_kept_like_any_edit(designer, studio, csv):
    designer.open("mage/tables/ability")
    expect(cell(designer, "slash, element")).to_contain_text("(steel)")
    enter(designer, "ember, reach", "far")
    expect(designer.page.get_by_text('"far" is not a number')).to_be_visible()
    enter(designer, "ember, reach", "11.5")
    expect(designer.node("/decide")).to_contain_text("ember")
    designer.press("Control+z")
    expect(designer.node("/decide")).to_contain_text("fireball")
    designer.press("Control+y")
    cell(designer, "slash, element").select_option("fire")
    cell(designer, "ember, loud").click()
    enter(designer, "ember, follow", "Fireball")
    designer.click("Choose slash, marks", pane(designer))
    designer.page.get_by_role("checkbox", name="oiled").click()
    designer.settle()
    designer.page.reload()
    expect(cell(designer, "slash, marks")).to_have_value("oiled")
    assert csv.read_bytes().decode() == CSV
    designer.save()
    wanted = CSV.replace("1,50;;no;;", "1,50;fire;no;oiled;").replace("4;fire;;;;", "11,5;fire;yes;;fireball;")
    assert (csv.read_bytes().decode(), studio.read("mage"), studio.decide("novice")["target"]) == (
        wanted,
        MAGE,
        "ember",
    )


def test_a_pasted_spreadsheet_becomes_a_table_and_moves_to_a_csv_and_back(designer, studio):
    studio.write("smith", "impel: 1\nactions: {rest: {}}\n")
    designer.open("smith").add("Table", "tool")
    pane(designer).get_by_text("paste a spreadsheet").click()
    paste(designer, studio, "Name\tWeight\tMetal\tTip\r\nhammer\t2,5\tIron\tHits hard\r\ntongs\t1\tbronze\t\r\n")
    designer.click("Paste", designer.dialog)
    designer.click("Add row", pane(designer))
    designer.name_it("file", "Add")
    table = {
        "columns": {"weight": {"range": [0, 2.5]}, "metal": {"values": ["iron", "bronze"]}},
        "rows": {"hammer": {"weight": 2.5, "metal": "iron"}, "tongs": {"weight": 1, "metal": "bronze"}},
    }
    table["rows"]["file"] = {"weight": 0, "metal": "iron"}
    assert designer.saved_brain("smith")["tables"] == {"tool": table}
    designer.click("Move to a CSV", designer.inspector)
    designer.click("Move", designer.dialog)
    assert designer.saved_brain("smith")["tables"] == {"tool": {"columns": table["columns"], "from": "tool.csv"}}
    csv = studio.file("smith").with_name("tool.csv")
    assert csv.read_text() == "name,weight,metal\nhammer,2.5,iron\ntongs,1,bronze\nfile,0,iron\n"
    designer.click("Move into the brain", designer.inspector)
    assert designer.saved_brain("smith")["tables"] == {"tool": table}
    designer.press("Control+z", "Control+z")
    assert (designer.saved_brain("smith")["tables"], csv.exists()) == ({"tool": table}, False)


def test_rows_are_sorted_filtered_renamed_moved_and_cleared_in_blocks(designer, studio, csv):
    designer.open("mage/tables/ability").click("reach", pane(designer))
    assert names(designer) == ["slash", "ember", "fireball"]
    designer.click("Keep this order", pane(designer))
    enter(designer, "Name of slash", "stab")
    expect(cell(designer, "fireball, follow")).to_have_value("stab")
    command(designer, "row stab", "Move down")
    cell(designer, "Filter rows").fill("fire")
    assert names(designer) == ["ember", "fireball"]
    cell(designer, "ember, reach").click()
    designer.press("Shift+ArrowDown")
    paste(designer, studio, "9\r\n")
    cell(designer, "fireball, marks").click()
    cell(designer, "fireball, follow").click(modifiers=["Shift"])
    designer.press("Control+c")
    assert designer.page.evaluate("navigator.clipboard.readText()") == "wet, oiled\tstab"
    designer.press("Delete")
    command(designer, "column reach", "Name, type and default")
    designer.fill("Name", "span")
    expect(cell(designer, "ember, span")).to_have_value("9")
    assert designer.saved_brain("mage")["actions"]["cast"]["score"] == "ability.span / 12"
    assert csv.read_bytes().decode() == (
        "\ufeffName;span;Element;Loud;Marks;Follow;Tip\r\nember;9;fire;;;;\r\nstab;1,50;;no;;;Quick\r\n\r\n"
        'fireball;9;Fire;yes;;;"Hot;\r\nwide"\r\n'
    )


def test_a_child_overrides_cells_and_rows_and_inherits_them_again(designer, studio, csv):
    designer.open("novice/tables/ability")
    enter(designer, "fireball, reach", "2")
    enter(designer, "slash, reach", "3")
    expect(pane(designer).locator("[data-origin=override] input")).to_have_count(2)
    command(designer, "row ember", "Delete")
    enter(designer, "slash, reach", "")
    expect(cell(designer, "slash, reach")).to_have_value("1.5")
    assert designer.saved_brain("novice")["tables"] == {"ability": {"rows": {"fireball": {"reach": 2}, "ember": None}}}
    designer.choose("Bring back", "ember", pane(designer))
    command(designer, "row fireball", "Inherit it again")
    assert ("tables" in designer.saved_brain("novice"), csv.read_bytes().decode()) == (False, CSV)


def test_mistakes_are_marked_on_their_cells_and_mended_there(designer, studio, csv):
    designer.open("mage/tables/ability")
    csv.write_text("name,reach,element\nslash,far,\nember,,lava\n")
    marked = pane(designer).locator("td[data-severity=error]")
    expect(marked).to_have_count(3)
    expect(marked.first).to_have_attribute("title", '"far" is not a number.')
    enter(designer, "slash, reach", "1")
    enter(designer, "ember, reach", "2")
    cell(designer, "ember, element").select_option("fire")
    expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()
    designer.save()
    assert csv.read_text() == "name,reach,element\nslash,1,\nember,2,fire\n"


def test_changes_from_another_tab_and_from_a_spreadsheet_are_all_kept(designer, studio, csv):
    designer.open("mage/tables/ability")
    other = Designer(studio, studio.open_tab()).open("mage/tables/ability")
    enter(other, "slash, reach", "2")
    designer.page.bring_to_front()
    expect(cell(designer, "slash, reach")).to_have_value("2")
    enter(designer, "ember, reach", "5")
    csv.write_bytes(CSV.replace("Quick", "Swift").encode())
    expect(designer.page.get_by_text("moves.csv changed on disk while")).to_be_visible()
    designer.click("Compare")
    expect(designer.dialog.get_by_role("table", name="Changed rows").locator("ins")).to_have_count(3)
    designer.click("Save with both changes", designer.dialog)
    expect(designer.page.get_by_text("changed on disk while")).to_be_hidden()
    designer.save()
    assert csv.read_bytes().decode() == CSV.replace("1,50", "2").replace("Quick", "Swift").replace(";4;", ";5;")


def test_discarding_a_brain_takes_its_csv_along(designer, studio, csv):
    designer.open("mage/tables/ability")
    enter(designer, "ember, reach", "5")
    designer.brain_menu("mage", "Discard changes")
    expect(cell(designer, "ember, reach")).to_have_value("4")
    designer.press("Control+z")
    expect(cell(designer, "ember, reach")).to_have_value("5")


def test_a_commit_shows_the_changed_cells_and_history_brings_them_back(designer, studio, csv):
    studio.git("add", "content")
    studio.git("commit", "-m", "Add the mage")
    designer.open("mage/tables/ability")
    enter(designer, "ember, reach", "11")
    designer.click("Commit")
    changed = designer.dialog.get_by_role("table", name="Changed rows")
    expect(changed.locator("tbody th, del, ins")).to_have_text(["ember", "4", "11"])
    # The two change in the same way, so they share an entry once they have been compared.
    expect(designer.dialog.get_by_text("mage changes because a CSV that it reads")).to_contain_text("novice")
    designer.dialog.get_by_label("Message").fill("Lengthen ember")
    designer.click("Commit", designer.dialog)
    expect(designer.dialog).to_be_hidden()
    assert studio.git("status", "--porcelain") == ""
    designer.brain_menu("mage", "History")
    designer.dialog.get_by_text("Add the mage").click()
    expect(changed).to_be_visible()
    designer.click("Restore this version", designer.dialog)
    expect(designer.dialog).to_be_hidden()
    designer.save()
    assert csv.read_bytes().decode() == CSV


def test_a_long_table_draws_the_rows_in_view(designer, studio, csv):
    csv.write_text("name,reach\n" + "".join(f"r{number},1\n" for number in range(500)))
    designer.open("mage/tables/ability")
    cell(designer, "r0, reach").fill("3")
    pane(designer).locator(".sheet-grid").evaluate("grid => grid.scrollTo(0, 1e6)")
    enter(designer, "r499, reach", "2")
    assert len(names(designer)) < 100
    designer.save()
    assert [line for line in csv.read_text().split() if not line.endswith(",1")] == ["name,reach", "r0,3", "r499,2"]


def test_tuned_cells_are_accepted_into_the_csv(designer, studio, csv):
    studio.write("mage", source := MAGE + "scenarios: {prefers ember: {expect: {target: ember}}}\n")
    designer.open("mage/tables/ability").click("Tune")
    expect(designer.dialog.get_by_role("checkbox", name="tables.ability.rows.*.reach")).to_be_checked()
    designer.click("Start", designer.dialog)
    expect(designer.dialog.get_by_role("table", name="Changed rows")).to_be_visible(timeout=60_000)
    designer.click("Accept", designer.dialog)
    designer.save()
    assert (studio.read("mage"), studio.decide("mage")["target"]) == (source, "ember")


def test_a_csv_in_another_encoding_is_chosen_converted_and_declared(designer, studio):
    csv = studio.file("smith").with_name("tools.csv")
    csv.write_bytes("Name;Weight\r\népée;1,5\r\n".encode("cp1252"))
    studio.write("smith", "impel: 1\ntables: {tool: {}}\n")
    designer.open("smith/tables/tool").click("Use a CSV that is there", designer.inspector)
    designer.dialog.get_by_label("File").first.click()
    designer.page.get_by_role("option", name="tools.csv").click()
    designer.click("Use it", designer.dialog)
    designer.click("Convert to UTF-8", designer.inspector)
    designer.dialog.get_by_role("radio", name="Western European (windows-1252)").check()
    designer.click("Convert", designer.dialog)
    designer.click("Read weight", designer.inspector)
    expect(cell(designer, "épée, weight")).to_have_value("1.5")
    assert designer.saved_brain("smith")["tables"]["tool"]["from"] == "tools.csv"
    assert csv.read_bytes() == "Name;Weight\r\népée;1,5\r\n".encode("utf-8-sig")


def test_a_problem_a_search_and_a_new_row_each_lead_to_their_cell(designer, studio, csv):
    rows = [f"move_{number},{'far' if number == 150 else 1}" for number in range(200)]
    csv.write_text("\n".join(["name,reach", *rows]))

    def expect_at(label):
        expect(cell(designer, label)).to_be_focused()
        expect(cell(designer, label)).to_be_in_viewport()

    designer.open("mage").click("Show the cell")
    expect_at("move_150, reach")
    enter(designer, "move_150, reach", "2")
    cell(designer, "Filter rows").fill("move_19")
    designer.press("Control+Shift+f")
    designer.dialog.get_by_role("combobox").fill("move_42")
    designer.dialog.get_by_role("option").filter(has_text="move_42,1").click()
    expect_at("Name of move_42")
    paste(designer, studio, "name\treach\nkick\t1\n")
    expect_at("Name of kick")
    designer.click("Add row", designer.inspector)
    designer.name_it("bite", "Add")
    expect_at("Name of bite")


def test_an_abstract_brains_table_names_the_cell_that_the_descendant_overrides(designer):
    page = designer.open("tactician/tables/ability").page
    page.get_by_role("combobox").filter(has_text="pyromancer").select_option("pyromancer")
    expect(designer.inspector.get_by_role("note")).to_contain_text("pyromancer overrides its recharge of fireball.")
