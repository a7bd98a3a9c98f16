"""Edits that need a browser to show that they take no more than was asked."""

import pytest
from playwright.sync_api import expect

SCOUT = """\
impel: 1
inputs:
  near: {range: [0, 10], sets: [low, medium, high]}
  ammo: {range: [0, 10], sets: [low, medium, high]}
  armed: {type: bool}
targets:
  foe: {threat: {range: [0, 1]}}
actions:
  flee:
    when: near > 5 OR ammo < 1
    consider:
      - {input: ammo}
      - input: near
        curve:
          points:
            - [0, 0]  # calm
            - [0.2, 1]
            - [0.4, 0]
            - [1, 1]
  hide: {consider: [{input: ammo, curve: logistic}]}
"""


def test_delete_takes_a_new_point_and_nothing_after_a_click_elsewhere(designer, studio):
    studio.write("scout", SCOUT)
    designer.open("scout").select("/actions/flee/consider/1")
    designer.inspector.get_by_role("group", name="Curve").first.dblclick(position={"x": 200, "y": 30})
    expect(designer.handle("Point 4")).to_be_focused()
    expect(designer.status).to_have_text("Unsaved")
    designer.press("Delete")
    expect(designer.status).to_have_text("Saved")
    designer.select("/actions/flee")
    designer.what_if.locator(".chip").first.click()
    designer.press("Delete", "Backspace")
    expect(designer.status).to_have_text("Saved")
    designer.select("/actions/flee")
    designer.press("Delete")
    expect(designer.node("/actions/flee")).to_have_count(0)


def test_a_curve_is_not_rewritten_unasked(designer, studio):
    studio.write("scout", SCOUT)
    designer.open("scout/actions/hide/consider/0").drag(designer.handle("Middle"), 0, 25)
    designer.click("S-curve")
    expect(designer.status).to_have_text("Saved")
    designer.select("/actions/flee/consider/1")
    designer.switch("Formula")
    expect(designer.dialog).to_contain_text("No formula has this shape")
    expect(designer.status).to_have_text("Saved")
    designer.click("Change", designer.dialog)
    changes = designer.saved_changes("scout")
    assert "# calm" in studio.read("scout")
    assert any(line.startswith("+formula: ") for line in changes)


@pytest.mark.slow
def test_a_gate_a_forbidden_name_and_an_only_input(designer, studio):
    studio.write("scout", SCOUT)
    designer.open("scout").wire("/inputs/armed", "/actions/flee", '[data-handleid="gate"]')
    assert designer.saved_changes("scout")[1] == "+when: (near > 5 OR ammo < 1) and armed"
    designer.press("a")
    designer.dialog.get_by_role("option").filter(has=designer.page.get_by_text("Action", exact=True)).click()
    designer.dialog.get_by_role("textbox").fill("all")
    designer.click("Add", designer.dialog)
    expect(designer.dialog).to_contain_text("means every action")
    designer.click("Cancel", designer.dialog)
    designer.select("/actions/hide/consider/0")
    designer.press("Delete")
    expect(designer.dialog).to_contain_text("Nothing else scores hide, so it will always score 1.")


@pytest.mark.slow
def test_a_new_table_holds_the_only_rules_and_a_doubtful_paste_is_asked_about(designer, studio):
    studio.write("scout", SCOUT)
    designer.open("scout").add("Fuzzy rule set", "aim")
    designer.click("Add table")
    studio.context.grant_permissions(["clipboard-read", "clipboard-write"])
    designer.inspector.get_by_label("low, low").click()
    designer.page.evaluate("text => navigator.clipboard.writeText(text)", "\tmedium\thigh\nlow\thigh\thigh")
    designer.press("Control+v")
    designer.dialog.get_by_label("turned: its rows are ammo").check()
    designer.click("Paste", designer.dialog)
    designer.save()
    assert "low: [null, null, null]\n          medium: [high, null, null]" in studio.read("scout")
    assert "rules" not in studio.read("scout")


@pytest.mark.slow
def test_a_rename_is_kept_undone_and_saved_with_the_world_that_it_reaches(designer, studio):
    designer.open("burglar/actions/steal").fill("Name", "rob")
    designer.page.reload()
    expect(designer.node("/actions/rob")).to_be_visible()
    designer.fill("Name", "loot")
    designer.click("Undo")
    expect(designer.node("/actions/rob")).to_be_visible()
    expect(designer.page.get_by_role("navigation").get_by_text("stealth.world", exact=True)).to_have_count(0)
    assert designer.saved_changes("stealth.world")[1].startswith("+rob: {target: treasure")


@pytest.mark.slow
def test_delete_tells_beforehand_what_needs_the_brain_and_escape_keeps_the_selection(designer):
    designer.open("forager").select("/actions/wait")
    designer.brain_menu("burglar", "Delete")
    expect(designer.dialog).to_contain_text("The world stealth cannot be played without it", timeout=30000)
    designer.press("Escape")
    expect(designer.dialog).to_have_count(0)
    expect(designer.field("Weight")).to_be_visible()
    designer.brain_menu("resident", "Delete")
    expect(designer.dialog).to_contain_text("It is extended by homebody and socialite")
    expect(designer.button("Delete", designer.dialog)).to_be_disabled()


@pytest.mark.slow
def test_delete_names_the_children_that_do_not_parse_or_are_only_drafts(designer, studio):
    studio.write("pup", "impel: 1\nextends: [dog]\nactions: [\n")
    designer.open("trooper?view=yaml").yaml.fill("impel: 1\nextends: dog\n")
    expect(designer.button("More for pup")).to_be_attached()
    designer.brain_menu("dog", "Delete")
    expect(designer.dialog).to_contain_text("It is extended by pup and trooper")
    expect(designer.button("Delete", designer.dialog)).to_be_disabled()


@pytest.mark.slow
def test_discarding_a_rename_asks_first_where_a_tied_draft_does_not_parse(designer, studio):
    studio.allow_failure(422, "/v1/drafts/rename")
    designer.open("resident/inputs/hunger").fill("Name", "appetite")
    designer.open("homebody?view=yaml").yaml.press("Control+End")
    designer.page.keyboard.insert_text("oops: [a")
    designer.brain_menu("resident", "Discard changes")
    expect(designer.dialog).to_contain_text("all unsaved changes to homebody would go too")
    designer.click("Cancel", designer.dialog)
    expect(designer.yaml).to_contain_text("oops: [a")
    designer.brain_menu("resident", "Discard changes")
    designer.click("Discard all", designer.dialog)
    expect(designer.status).to_have_text("Saved")
