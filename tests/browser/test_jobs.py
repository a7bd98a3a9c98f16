"""Whole jobs, checked on the file and on the service's answer."""

import re

import pytest
from playwright.sync_api import expect

GUARD = """\
impel: 1

inputs:
  health: {range: [0, 100]}

actions:
  flee:
    consider:
      - {input: health, curve: {formula: polynomial, exponent: 2, x_shift: 1}}
  fight: {weight: 0.3}

scenarios:
  flees when hurt:
    inputs: {health: 10}
    expect: {action: flee}
"""


def test_a_brain_is_built_from_nothing_by_mouse_and_committed(designer, studio):
    designer.open("commuter").click("New brain")
    designer.name_it("scout", "Create")
    designer.click("Add an input")
    designer.name_it("health", "Add")
    designer.click("Add an action")
    designer.name_it("flee", "Add")
    designer.wire("/inputs/health", "/actions/flee")
    designer.inspector.get_by_title("Fast fall").click()
    designer.add("Action", "fight")
    designer.fill("Weight", "0.3")
    expect(designer.chosen).to_have_text("fight")
    designer.fill("health", "10", designer.what_if)
    expect(designer.chosen).to_have_text("flee")
    designer.click("Keep as scenario")
    designer.name_it("flees when hurt", "Keep")
    expect(designer.page.get_by_text("all pass")).to_be_visible()

    designer.click("Commit (1)")
    designer.dialog.get_by_label("Message").fill("Add a scout")
    designer.button("Commit", designer.dialog).click()
    expect(designer.dialog).to_have_count(0)
    assert studio.git("show", "HEAD:content/scout.yaml") == studio.read("scout") == GUARD
    assert [studio.decide("scout", inputs={"health": health})["action"] for health in (10, 90)] == ["flee", "fight"]


def test_dragging_a_curve_is_one_line_and_one_undo_step(designer, studio):
    request = {"inputs": {"on_stairs": 10, "on_escalator": 10, "stairs_length": 30}}
    designer.open("commuter/actions/stairs/consider/0").drag(designer.handle("End"), 0, 40)
    designer.press("Control+z")
    expect(designer.status).to_have_text("Saved")
    expect(designer.button("Undo")).to_be_disabled()
    designer.press("Control+y")
    _, added = designer.saved_changes("commuter")
    slope = re.fullmatch(
        r"\+elbow_room: {formula: polynomial, exponent: 2, x_shift: 1, slope: (0\.\d\d?)}   # .*", added
    )
    assert studio.decide("commuter", **request)["score"] == pytest.approx(float(slope[1]) * 0.25 / 2)


def test_a_rule_table_is_edited_by_keyboard_and_from_a_spreadsheet(designer, studio):
    designer.open("resident/fuzzy/temper")
    designer.inspector.get_by_label("mild, alone: calm").click()
    designer.press("g", "ArrowDown", "ArrowRight", "Delete")
    assert designer.saved_changes("resident")[1::2] == ["+mild:     [grumpy,   cheerful]", "+pressing: [grumpy, null]"]
    assert studio.decide("resident")["outputs"]["mood"] < -0.5

    # Firefox has no such permissions, and lets a page write after a click.
    if studio.context.browser.browser_type.name == "chromium":
        studio.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for text in ("calm\tjolly", "\tCrowded\tAlone\r\nPressing\tcalm\tcalm\r\nMild\t\tCheerful\r\n"):
        designer.inspector.get_by_label("mild, alone").click()
        designer.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        designer.press("Control+v")
    expect(designer.page.get_by_text('"jolly", for mild and crowded')).to_be_visible()
    assert [line for line in designer.saved_changes("resident") if line[0] == "+"] == [
        "+mild:     [cheerful,   null]",
        "+pressing: [calm, calm]",
    ]


@pytest.mark.slow
def test_a_fuzzy_brain_is_built_with_completion(designer, studio):
    studio.write("turret", "impel: 1\n")
    designer.open("turret").add("Fuzzy number input", "distance")
    designer.add("Fuzzy rule set", "aim")
    designer.click("Add rule")
    designer.field("Rule 1").fill("")
    for typed in ("i", "dis", " i", "lo", " th", "de", "l"):
        designer.page.keyboard.type(typed)
        designer.press("Tab")
    expect(designer.field("Rule 1")).to_have_value("if distance is low then desire is low")
    designer.fill("distance", "0", designer.what_if)
    expect(designer.inspector.get_by_label("Rule 1, now")).to_have_text("1")
    designer.click("Add rule")
    designer.add("Action", "fire")
    designer.wire("/fuzzy/aim/outputs/desire", "/actions/fire")
    designer.save()
    near, far = (studio.decide("turret", inputs={"distance": distance})["score"] for distance in (0, 100))
    assert near == pytest.approx(1 - far) == pytest.approx(0.17, abs=0.01)


def test_sets_are_reshaped_by_their_corners_and_borders(designer, studio):
    designer.open("weapon_choice/inputs/distance").drag(designer.handle("close: right foot"), 30, 0)
    assert re.fullmatch(r"\+close: {trapezoid: \[0, 0, 25, 2\d\d\]}", designer.saved_changes("weapon_choice")[1])
    designer.open("healer/targets/ally/health").drag(designer.handle("Border of low and medium"), 30, 0)
    assert "partition: {weights: [1.3" in designer.saved_changes("healer")[1]
    request = {"targets": {"ally": [{"health": 130}]}}
    before = studio.decide("healer", **request)["score"]
    designer.switch("Draw each")
    designer.save()
    assert "medium: {trapezoid:" in studio.read("healer")
    assert studio.decide("healer", **request)["score"] == pytest.approx(before)


def test_points_and_keys_are_added_dragged_and_removed(designer):
    designer.open("resident/curves/bedtime").drag(designer.handle("Point 3"), 0, -20)
    assert re.fullmatch(r"\+points: .*\[6, 1\], \[8, 0\.4\d?\], \[20.*", designer.saved_changes("resident")[1])
    designer.press("Delete")
    assert designer.saved_changes("resident")[1] == "+points: [[0, 1], [6, 1], [20, 0.3], [23, 1]]"
    designer.open("commuter/curves/elbow_room").switch("Keys")
    designer.save()
    designer.handle("Key 2").click()
    designer.drag(designer.handle("Leaving tangent"), 0, -40)
    assert re.fullmatch(
        r"\+- {time: 0.5, value: 0.25, in_slope: (0\.\d+), out_slope: \1}", designer.saved_changes("commuter")[1]
    )


def test_wires_change_an_input_and_gate_an_action_and_move_no_other_node(designer):
    before = designer.open("commuter").places()
    designer.wire("/inputs/on_escalator", "/actions/stairs/consider/1")
    designer.wire("/inputs/stairs_length", "/actions/escalator", ".gate")
    designer.wire("/inputs/on_stairs", "/actions/escalator")
    assert designer.places().items() > before.items()
    assert [line for line in designer.saved_changes("commuter") if line[0] == "+"] == [
        "+- {input: on_escalator, invert: true}",
        "+- {input: on_stairs}",
        "+when: stairs_length > 15",
    ]


def test_a_rename_reaches_the_children_and_is_saved_and_undone_with_them(designer, studio):
    designer.open("resident/actions/chat").fill("Name", "talk")
    expect(designer.page.get_by_text('The game\'s code carries out the action "chat"')).to_be_visible()
    expect(designer.page.get_by_label("unsaved")).to_have_count(3)
    designer.click("Undo")
    expect(designer.page.get_by_label("unsaved")).to_have_count(0)
    designer.click("Redo")
    designer.save()
    assert all("  talk:" in studio.read(name) for name in ("resident", "homebody", "socialite"))
    assert studio.decide("socialite", targets={"person": [{"distance": 1}]})["action"] == "talk"


def test_an_edit_of_an_inherited_action_is_an_override(designer):
    designer.open("homebody/actions/potter").fill("Weight", "0.2")
    expect(designer.page.get_by_text("now overrides the weight of potter")).to_be_visible()
    assert designer.saved_changes("homebody") == ["+potter: {weight: 0.2}"]


def test_the_map_and_the_what_if_set_the_inputs(designer):
    designer.open("commuter?view=map")
    cells, first = (
        designer.page.get_by_label("Map cells"),
        designer.page.get_by_label("Ranked scores").locator("li").first,
    )
    box = cells.bounding_box()
    cells.click(position={"x": box["width"] - 1, "y": box["height"] - 1})
    expect(first).to_contain_text("escalator")
    expect(designer.field("on_stairs", designer.what_if)).to_have_value("20")
    designer.click("Paste a request")
    designer.name_it('{"inputs": {"on_stairs": 0, "on_escalator": 9, "stairs_length": 0, "mood": 1}}', "Load")
    expect(first).to_contain_text("stairs 1.00")
    expect(designer.page.get_by_text("inputs.mood is not declared")).to_be_visible()
    expect(designer.status).to_have_text("Saved")


def test_a_request_from_lua_can_be_pasted(designer):
    designer.open("healer").click("Paste a request")
    designer.name_it('{"inputs": {}, "targets": {"ally": {}, "enemy": {}}, "events": {}}', "Load")
    expect(designer.button("Remove tank")).to_have_count(0)
    designer.click("Add ally")
    designer.what_if.get_by_role("slider", name="ally.health").fill("10")
    expect(designer.chosen).to_have_text("heal ally-1")
    expect(designer.page.get_by_text("would refuse")).to_have_count(0)


def test_targets_come_and_go_in_the_what_if(designer):
    designer.open("healer").click("Remove tank")
    expect(designer.chosen).to_have_text("attack golem")
    designer.click("Add ally")
    designer.what_if.get_by_role("slider", name="ally.health").fill("10")
    expect(designer.chosen).to_have_text("heal ally-1")


def test_scenarios_turn_red_and_green_and_load_with_a_click(designer):
    designer.open("commuter/actions/escalator").fill("Weight", "0.1")
    expect(designer.page.get_by_text("1 failing")).to_be_visible()
    designer.page.get_by_text("rides when the stairs are long").click()
    expect(designer.field("stairs_length", designer.what_if)).to_have_value("30")
    designer.choose("Expects", "stairs")
    designer.click("Remove with score")
    expect(designer.page.get_by_text("all pass")).to_be_visible()


def test_a_large_brain_opens_on_its_actions_and_search_goes_inside(designer):
    assert len(designer.open("resident").places()) == 14
    designer.press("/")
    designer.page.keyboard.type("night")
    designer.press("Enter")
    expect(designer.node("/curves/bedtime")).to_be_in_viewport()
    expect(designer.node("/actions/eat")).to_have_count(0)
    assert designer.page.url.endswith("#/resident/actions/sleep/consider/night")


def test_brains_are_duplicated_renamed_and_deleted(designer, studio):
    designer.open("forager").brain_menu("forager", "Duplicate")
    designer.name_it("copy", "Duplicate")
    designer.brain_menu("copy", "Rename")
    designer.name_it("gatherer", "Rename")
    assert (studio.read("gatherer"), studio.file("copy").exists()) == (studio.read("forager"), False)
    expect(designer.page.get_by_label("not committed yet")).to_be_visible()
    designer.brain_menu("gatherer", "Delete")
    designer.click("Delete", designer.dialog)
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("bird")
    assert studio.git("status", "--porcelain") == ""


def test_only_the_ticked_brains_are_committed_and_history_restores(designer, studio):
    first = studio.read("forager")
    studio.write("healer", studio.read("healer") + "# not yet\n")
    studio.write("dog", studio.read("dog") + "# nor this\n")
    designer.open("forager/actions/wait").fill("Weight", "0.7")
    designer.click("Commit (2)")
    expect(designer.dialog.get_by_role("region", name="forager", exact=True)).to_contain_text("wait: {weight: 0.7}")
    designer.dialog.get_by_role("checkbox", name="All", exact=True).uncheck()
    designer.dialog.get_by_role("checkbox", name="forager").check()
    designer.dialog.get_by_label("Message").fill("Wait longer")
    designer.press("Control+Enter")
    expect(designer.button("Commit (2)")).to_be_visible()
    assert studio.git("show", "--name-only", "--format=%s").split("\n\n") == ["Wait longer", "content/forager.yaml\n"]

    designer.click("History")
    designer.dialog.get_by_text("Add the examples").click()
    designer.click("Restore this version")
    expect(designer.dialog).to_have_count(0)
    designer.save()
    assert studio.read("forager") == first


@pytest.mark.slow
def test_a_draft_outlasts_a_reload_and_is_then_saved(designer, studio):
    designer.open("forager/actions/wait").fill("Weight", "0.7")
    designer.page.reload()
    expect(designer.field("Weight")).to_have_value("0.7")
    expect(designer.status).to_have_text("Unsaved")
    designer.save()
    assert "wait: {weight: 0.7}" in studio.read("forager")
