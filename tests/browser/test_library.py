"""Named considerations and deciders, by mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import middle

pytestmark = pytest.mark.slow

INPUTS = """impel: 1
inputs:
  gap: {range: [0, 40], default: 10}
  health: {range: [0, 100], default: 50}
  armed: {type: bool, default: true}
"""
PASTED = f"""{INPUTS}actions:
  stab: {{consider: [{{input: gap, range: [40, 0]}}]}}
  kick: {{consider: {{close: {{input: gap, range: [40, 0]}}}}}}
  wait: {{weight: 0.1}}
decide:
  if: armed
  then:
    # Whatever is in reach.
    utility: [stab, kick]
  else: wait
"""
NAMED = f"""{INPUTS}considerations:
  near: {{input: gap, range: [40, 0], curve: {{points: [[0, 0], [0.75, 0.75], [1, 1]]}}}}
  hurt: {{input: health, invert: true}}
actions:
  stab: {{consider: [near]}}
  kick: {{consider: {{close: {{use: near, range: [20, 0]}}}}}}
  wait: {{consider: [hurt]}}
deciders:
  melee:
    machine: stance
    states:
      guard: {{do: wait, transitions: [{{if: gap < 20, to: lunge}}]}}
      lunge: {{do: {{utility: [stab, kick]}}, transitions: [{{if: gap > 30, to: guard}}]}}
decide: {{rules: [{{if: armed, then: melee}}, {{if: health > 90, then: melee}}, {{then: wait}}]}}
"""
NEAR = {"input": "gap", "range": [40, 0]}


@pytest.fixture
def library(designer):
    return designer.page.get_by_role("region", name="Library")


def test_a_consideration_is_dragged_into_the_library_and_out_onto_an_action(designer, studio, library):
    studio.write("duelist", PASTED)
    header = designer.open("duelist").node("/actions/kick/consider/close").locator("header")
    places, (x, y), (to_x, to_y) = designer.places(), middle(header), middle(library)
    designer.drag(header, to_x - x, to_y - y)
    expect(designer.dialog.get_by_role("checkbox", name="Also use it in the 1 other place")).to_be_checked()
    designer.name_it("near", "Extract")
    assert designer.places() == places
    expect(library).to_contain_text("2 uses")
    library.get_by_text("near").drag_to(designer.node("/actions/wait"))
    expect(library).to_contain_text("3 uses")
    brain = designer.saved_brain("duelist")
    assert brain["considerations"] == {"near": NEAR}
    assert [each["consider"] for each in brain["actions"].values()] == [["near"], {"close": "near"}, ["near"]]


def test_a_use_overrides_resets_and_is_inlined(designer, studio):
    studio.write("duelist", NAMED)
    designer.open("duelist/actions/wait/consider/0")
    expect(designer.field("Input")).to_have_value("health")
    designer.inspector.get_by_role("switch", name="Turn over").click(force=True)
    designer.settle()
    designer.fill("Input", "gap")
    expect(designer.node("/actions/wait")).to_contain_text("0.25")
    wait = designer.saved_brain("duelist")["actions"]["wait"]
    assert wait["consider"] == [{"use": "hurt", "invert": False, "input": "gap"}]
    designer.click("Reset invert")
    expect(designer.node("/actions/wait")).to_contain_text("0.75")
    designer.click("Reset input")
    assert designer.saved_brain("duelist")["actions"]["wait"]["consider"] == ["hurt"]
    designer.click("Inline")
    assert designer.saved_brain("duelist")["actions"]["wait"]["consider"] == [{"input": "health", "invert": True}]
    designer.choose("Based on", "near")
    designer.click("Change", designer.dialog)
    assert designer.saved_brain("duelist")["actions"]["wait"]["consider"] == ["near"]


def test_a_shared_curve_is_dragged_with_its_uses_in_sight_unless_it_is_overridden(designer, studio, library):
    studio.write("duelist", NAMED)
    designer.open("duelist")
    library.get_by_text("near").click()
    scores = designer.inspector.get_by_role("list", name="Uses of near").locator(".figure")
    expect(scores).to_have_text(["0.75", "0.50"])
    designer.drag(designer.inspector.locator(".plot-handle").nth(1), 0, 60)
    assert all(float(new) < old - 0.1 for new, old in zip(scores.all_inner_texts(), (0.75, 0.5), strict=True))
    designer.select("/actions/stab/consider/0")
    designer.click("Override the curve")
    designer.inspector.get_by_title("Bell", exact=True).click()
    designer.settle()
    brain = designer.saved_brain("duelist")
    assert brain["actions"]["stab"]["consider"][0]["curve"]["formula"] == "normal"
    assert "points" in brain["considerations"]["near"]["curve"]


def test_a_part_shows_its_uses_in_other_brains_and_a_rename_reaches_them(designer, studio):
    studio.write("duelist", NAMED)
    studio.write("rogue", "impel: 1\nextends: duelist\nactions: {hide: {consider: [{use: near, invert: true}]}}\n")
    designer.open("duelist/considerations/near")
    expect(designer.inspector.get_by_role("region", name="Used by")).to_contain_text("kickoverrides range")
    designer.fill("Name", "close_by")
    designer.save()
    assert "use: close_by" in studio.read("rogue")
    designer.inspector.get_by_role("button", name="rogue: hide overrides invert").click()
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("rogue")
    expect(designer.button("Reset invert")).to_be_visible()


def test_a_decider_is_dragged_into_the_library_used_again_and_inlined(designer, studio, library):
    studio.write("duelist", PASTED)
    designer.open("duelist?view=flow").node("/decide/then").locator("header").drag_to(library)
    designer.name_it("melee", "Extract")
    where = designer.page.get_by_role("navigation", name="Where in the decision")
    expect(where).to_have_text("Decisionmelee")
    expect(designer.node("/deciders/melee").locator("[data-lit]").first).to_be_visible()
    designer.click("Decision", where)
    library.get_by_text("melee").drag_to(designer.node("/decide/else"))
    designer.settle()
    brain = designer.saved_brain("duelist")
    assert brain["deciders"] == {"melee": {"utility": ["stab", "kick"]}}
    assert brain["decide"] == {"if": "armed", "then": "melee", "else": "melee"}
    assert studio.read("duelist").index("# Whatever is in reach.") < studio.read("duelist").index("decide:")
    designer.click("Inline")
    assert designer.saved_brain("duelist")["decide"]["else"] == {"utility": ["stab", "kick"]}


def test_the_flow_shows_one_use_of_a_named_machine_at_a_time(designer, studio):
    studio.write("duelist", NAMED)
    designer.open("duelist?view=flow").click("Open melee", designer.node("/decide/rules/0/then"))
    lunge = designer.node("/deciders/melee/states/lunge").locator(".state-card")
    expect(lunge).to_have_attribute("data-lit", "true")
    designer.choose("The use that is shown", "As used by rule 2 of the decision", designer.page)
    expect(lunge).not_to_have_attribute("data-lit", "true")
    designer.select("/deciders/melee/states/guard")
    choices = designer.inspector.locator("option")
    expect(choices.filter(has_text="Just stab")).to_have_count(1)
    expect(choices.filter(has_text="Use melee")).to_have_count(0)
    designer.fill("Name", "ready")
    assert list(designer.saved_brain("duelist")["deciders"]["melee"]["states"]) == ["ready", "lunge"]


def test_the_debugger_lights_the_use_of_a_named_decider_that_the_game_reached(designer, studio):
    studio.write("duelist", NAMED)
    designer.open("duelist?view=flow").click("Open melee", designer.node("/decide/rules/0/then"))
    lunge, page = designer.node("/deciders/melee/states/lunge").locator(".state-card"), designer.page
    with page.expect_response("**/v1/live/watch"):
        designer.click("Live")
    studio.decide("duelist", id="ada", time=1, inputs={"armed": False, "health": 95})
    expect(page.get_by_role("status", name="This frame")).to_contain_text("stab")
    designer.choose("The use that is shown", "As used by rule 2 of the decision", page)
    expect(lunge).to_have_attribute("data-lit", "true")
    designer.choose("The use that is shown", "As used by rule 1 of the decision", page)
    expect(lunge).not_to_have_attribute("data-lit", "true")


def test_extracting_in_an_heir_overrides_only_that_consideration(designer, studio):
    studio.write("duelist", PASTED)
    studio.write("rogue", "impel: 1\nextends: duelist\n")
    designer.open("rogue/actions/kick/consider/close").click("Extract")
    designer.dialog.get_by_role("checkbox").uncheck()
    designer.name_it("near", "Extract")
    brain = designer.saved_brain("rogue")
    assert (brain["considerations"], brain["actions"]) == ({"near": NEAR}, {"kick": {"consider": {"close": "near"}}})
