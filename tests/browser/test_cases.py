"""Small things that editors often get wrong."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.editor.drafts.test_renaming import HP


@pytest.mark.slow
def test_looking_at_everything_and_moving_nodes_changes_nothing(designer, studio):
    tidy = designer.open("healer").places()
    for id_ in tidy:
        designer.select(id_)
    designer.drag(designer.node("/decide"), -20, 90)
    moved = designer.places()
    for view in ("Map", "YAML", "Split", "Graph"):
        designer.switch(view)
    expect(designer.status).to_have_text("Saved")
    expect(designer.button("Undo")).to_be_disabled()
    designer.page.reload()
    expect(designer.node("/decide")).to_be_visible()
    assert designer.places() == moved != tidy
    designer.click("Tidy")
    assert (designer.places(), designer.saved_changes("healer"), studio.git("status", "--porcelain")) == (tidy, [], "")


@pytest.mark.slow
def test_edits_and_their_undoing_keep_a_windows_files_bytes(designer, studio):
    original = "\ufeff" + studio.read("forager").replace("\n", "\r\n").rstrip()
    studio.write("forager", original)
    designer.open("forager/actions/wait?view=split").fill("Weight", "0.7")
    designer.yaml.get_by_text("Waits until hungry").click()
    designer.press("Control+Home", "#", "Enter")
    designer.save()
    assert studio.read("forager") == original.replace("0.5}", "0.7}", 1).replace("\ufeff", "\ufeff#\r\n")
    while designer.button("Undo").is_enabled():
        designer.press("Control+z")
    designer.save()
    assert studio.read("forager") == original


def test_undo_after_switching_brains_never_touches_the_other(designer):
    designer.open("forager/actions/wait").fill("Weight", "0.7")
    designer.open_brain("commuter")
    designer.press("Control+z")
    expect(designer.status).to_have_text("Saved")
    designer.open_brain("forager")
    assert designer.saved_changes("forager")[1] == "+wait: {weight: 0.7}"


@pytest.mark.parametrize(
    ("label", "typed", "line"), [("Weight", "0.75", "wait: {weight: 0.75}"), ("Name", "idle", "idle:")]
)
def test_saving_while_a_field_has_the_focus_saves_what_was_typed(designer, studio, label, typed, line):
    designer.open("forager/actions/wait").field(label).select_text()
    designer.page.keyboard.type(typed)
    designer.save()
    assert line in studio.read("forager")


def test_delete_and_undo_while_typing_leave_the_nodes_alone(designer):
    designer.open("forager").add("Action", "sing")
    for label in ("Only when", "Name", "Priority", "Note"):
        designer.field(label).click()
        designer.press("Delete", "Backspace", "Control+z", "Control+z", "Escape")
    expect(designer.node("/actions/sing")).to_be_visible()
    expect(designer.dialog).to_have_count(0)


def test_renaming_hp_beside_hp_max_changes_only_the_references(designer, studio):
    studio.write("knight", HP)
    designer.open("knight/inputs/hp").fill("Name", "life")
    designer.save()
    assert (studio.read("knight").replace("life", "hp"), studio.read("knight").count("life")) == (HP, 5)


@pytest.mark.slow
def test_deleting_what_is_in_use_says_by_what_first(designer, studio):
    designer.open("commuter").select("/curves/elbow_room")
    designer.press("Delete")
    expect(designer.dialog).to_contain_text(re.compile("consideration 1 of stairs.*consideration 1 of escalator"))
    expect(designer.status).to_have_text("Saved")
    designer.click("Delete", designer.dialog)
    designer.save()
    assert "curve" not in studio.read("commuter")


@pytest.mark.slow
def test_pasting_twice_makes_two_independent_copies(designer, studio):
    designer.open("resident").select("/actions/snack")
    designer.press("Control+c", "Control+v", "Control+v")
    expect(designer.field("Name")).to_have_value("snack_3")
    designer.save()
    designer.fill("Weight", "2")
    assert designer.saved_changes("resident") == ["-weight: 0.6", "+weight: 2"]
    assert (studio.read("resident").count("use: appeal"), "  snack_2:" in studio.read("resident")) == (10, True)


def test_a_late_preview_never_hides_a_newer_draft(designer):
    designer.open("forager/actions/wait")
    held = []
    designer.page.route("**/drafts/preview", lambda route: route.continue_() if held else held.append(route))
    with designer.page.expect_request("**/drafts/preview"):
        designer.field("Weight").fill("0.2")
    designer.field("Weight").fill("0.9")
    designer.page.wait_for_timeout(200)
    held[0].continue_()
    designer.settle()
    expect(designer.node("/actions/wait")).to_contain_text("0.90")
    assert designer.saved_changes("forager")[1] == "+wait: {weight: 0.9}"


def test_the_second_of_two_browsers_to_save_is_told_and_keeps_its_draft(designer, studio, browser, request):
    other = browser.new_context(base_url=studio.server.url)
    request.addfinalizer(other.close)
    second = Designer(studio, other.new_page()).open("forager/actions/wait")
    designer.open("forager/actions/wait").fill("Weight", "0.6")
    second.fill("Weight", "0.7")
    designer.save()
    second.press("Control+s")
    expect(second.dialog).to_contain_text(re.compile(r"On disk.*weight: 0\.6.*weight: 0\.7"))
    second.click("Cancel")
    second.page.reload()
    expect(second.field("Weight")).to_have_value("0.7")
    assert "weight: 0.6" in studio.read("forager")
    second.click("Compare")
    second.click("Save my version")
    expect(second.status).to_have_text("Saved")
    assert studio.decide("forager", inputs={"hunger": 0, "food": 0})["score"] == 0.7
    expect(designer.field("Priority")).to_be_visible()


@pytest.mark.emulating(locale="de-DE")
def test_a_decimal_comma_is_written_as_a_point(designer):
    designer.open("commuter/curves/elbow_room").fill("Height", "0,5")
    assert "slope: 0.5}" in designer.saved_changes("commuter")[1]
    designer.select("/actions/stairs")
    designer.fill("Weight", "0,25")
    assert designer.saved_changes("commuter") == ["+weight: 0.25"]


def test_text_is_never_markup(designer, studio):
    markup = "<img src=x onerror=console.error(1)>"
    scenarios = {markup: {"expect": {"action": markup}}}
    studio.write(
        "odd", json.dumps({"impel": 1, "description": markup, "actions": {"constructor": {}}, "scenarios": scenarios})
    )
    designer.open("odd").page.get_by_role("region", name="Scenarios").get_by_text(markup).click()
    expect(designer.field("Name")).to_have_value(markup)
    assert designer.page.locator("img[src=x]").count() == 0


@pytest.mark.slow
def test_a_number_or_expression_that_is_not_taken_leaves_no_part_of_itself(designer):
    designer.open("commuter/inputs/stairs_length").field("To").select_text()
    designer.page.keyboard.type("1,500", delay=30)
    assert designer.saved_changes("commuter") == []
    designer.open("healer/actions/heal").field("Score").select_text()
    designer.press("1", "0", "Backspace", "Backspace")
    assert designer.saved_changes("healer") == []


def test_edits_that_overtake_their_previews_build_on_each_other(designer):
    designer.open("commuter/inputs/stairs_length")
    held = []
    designer.page.route("**/drafts/preview", lambda route: route.continue_() if held else held.append(route))
    with designer.page.expect_request("**/drafts/preview"):
        designer.field("From").fill("5")
    designer.field("To").fill("9")
    held[0].continue_()
    assert designer.saved_changes("commuter")[1] == "+stairs_length: {range: [5, 9]}"


@pytest.mark.slow
def test_a_rename_is_never_half_undone_and_ties_only_until_it_is(designer, studio):
    unsaved = designer.page.get_by_label("unsaved")
    designer.open("resident/curves/nearby").fill("Name", "close")
    designer.brain_menu("resident", "Discard changes")
    expect(unsaved).to_have_count(0)
    designer.click("Undo")
    expect(unsaved).to_have_count(2)
    designer.open("homebody/actions/play").click("Undo")
    expect(designer.page.get_by_text("came from resident")).to_be_visible()
    designer.fill("Weight", "99")
    designer.open("resident").click("Undo")
    expect(designer.page.get_by_text("also changed homebody")).to_be_visible()
    designer.open("homebody").click("Undo")
    designer.open("resident").click("Undo")
    expect(unsaved).to_have_count(0)

    designer.open("homebody/actions/play").fill("Weight", "99")
    designer.open("resident/actions/potter").fill("Weight", "0.2")
    designer.save()
    assert studio.git("status", "--porcelain") == " M content/resident.yaml\n"


@pytest.mark.slow
def test_a_change_that_throws_work_away_asks_first_and_a_swap_loses_none(designer):
    designer.open("weapon_choice/inputs/ammo").choose("Type", "Yes or no")
    expect(designer.dialog).to_contain_text("ammo loses its range, sets. It is read by full, linear")
    designer.click("Cancel")
    designer.click("Remove set loads")
    expect(designer.dialog).to_contain_text("loads is in use")
    designer.click("Cancel")
    expect(designer.status).to_have_text("Saved")
    designer.open("resident/fuzzy/temper").choose("Rows", "company")
    assert {"+alone: [calm, grumpy]", "+crowded: [cheerful, grumpy]"} <= set(designer.saved_changes("resident"))


@pytest.mark.slow
def test_a_childs_draft_follows_its_renamed_ancestor(designer):
    # The draft's scenarios run after a pause, and so may still name the old parent. They then run again.
    designer.studio.allow_failure(422, "/v1/drafts/scenarios")
    designer.open("homebody/actions/play").fill("Weight", "2")
    designer.brain_menu("resident", "Rename")
    designer.name_it("citizen", "Rename")
    assert designer.saved_changes("homebody") == ["-play: {weight: 1}", "+play: {weight: 2}"]


@pytest.mark.slow
def test_the_what_if_follows_a_link_a_rename_and_its_undoing(designer):
    designer.open("commuter/scenarios/more than capacity counts as full")
    expect(designer.field("stairs_length", designer.what_if)).to_have_value("45")
    designer.fill("on_stairs", "15", designer.what_if)
    designer.select("/inputs/on_stairs")
    designer.fill("Name", "crowd")
    expect(designer.field("crowd", designer.what_if)).to_have_value("15")
    designer.click("Undo")
    expect(designer.field("on_stairs", designer.what_if)).to_have_value("15")
