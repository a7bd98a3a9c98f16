"""The what-if, the map and kept scenarios say what is so."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_layout import AWKWARD

SENTRY = """\
impel: 1
inputs:
  distance: {range: [0, 500]}
actions:
  shoot: {when: distance <= 254.18}
  wait: {weight: 0.5}
"""
CONTROLLER = """\
impel: 1
inputs:
  gap: {range: [0, 100], default: 30, sets: [near, far]}
values:
  endless: 1 / (gap - 30)
fuzzy:
  driving:
    outputs:
      speed: {range: [0, 10], sets: [slow, fast]}
    rules:
      - if gap is near then speed is slow
      - if gap is far then speed is fast
"""


@pytest.mark.slow
def test_a_click_on_the_map_gives_the_winner_that_the_cell_names(designer, studio):
    studio.write("sentry", SENTRY)
    page = designer.open("sentry?view=map").page
    cells, winner = page.get_by_label("Map cells"), page.get_by_label("Ranked scores").locator("li").first
    width, named = cells.bounding_box()["width"], []
    for cell in (60, 61, 62):
        cells.click(position={"x": width * (cell + 0.5) / 121, "y": 20})
        designer.settle()
        named.append(page.locator(".map-legend output b").inner_text())
        expect(winner).to_contain_text(named[-1])
    assert set(named) == {"shoot", "wait"}


@pytest.mark.slow
def test_a_scenario_kept_of_a_controller_with_no_outputs_can_fail(designer, studio):
    studio.write("car", CONTROLLER)
    page = designer.open("car").page
    designer.click("Keep as scenario")
    designer.name_it("creeps", "Keep")
    expect(page.get_by_text("all pass")).to_be_visible()
    designer.save()
    studio.write("car", studio.read("car").replace("[0, 10]", "[0, 20]"))
    expect(page.get_by_text("1 failing")).to_be_visible()


@pytest.mark.slow
def test_a_typed_value_stays_while_the_brain_has_a_mistake_and_counts_once_it_is_fixed(designer, studio):
    studio.write("guard", AWKWARD)
    designer.open("guard/actions/shoot").fill("Only when", "ammo >")
    designer.fill("ammo", "8", designer.what_if)
    designer.click("Tune")
    expect(designer.dialog).to_contain_text("guard cannot be tuned until its problems are fixed")
    designer.press("Escape")
    expect(designer.field("ammo", designer.what_if)).to_have_value("8")
    designer.click("Undo")
    expect(designer.page.get_by_label("Ranked scores")).to_contain_text("panic 50.00")


@pytest.mark.slow
def test_a_value_follows_its_input_as_that_is_retyped_in_the_yaml(designer, studio):
    studio.write("sentry", SENTRY)
    designer.open("sentry?view=yaml").fill("distance", "400", designer.what_if)
    for line, column in ((2, len("  distance")), (4, len("  shoot: {when: distance"))):
        designer.yaml.click()
        designer.press("Control+Home", *["ArrowDown"] * line, *["ArrowRight"] * column)
        for key in "_m":
            designer.press(key)
        expect(designer.field("distance_m", designer.what_if)).to_have_value("400")
    expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()
    expect(designer.page.get_by_label("Ranked scores").locator("li").first).to_contain_text("wait")
