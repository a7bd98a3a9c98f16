"""Nothing covers or cuts off anything else, in a small window and with long names."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.designer import middle

SMALL = {"width": 1024, "height": 768}
LONG = "the_castle_guard_who_walks_the_northern_wall"
AWKWARD = """\
impel: 1
inputs:
  distance_to_the_nearest_visible_enemy: {range: [0, 500]}
  ammo: {range: [0, 10]}
values:
  per_round: distance_to_the_nearest_visible_enemy / ammo
actions:
  retreat_to_the_nearest_fortified_position_and_wait:
    weight: 0.00001234
    consider: [{input: distance_to_the_nearest_visible_enemy}]
  shoot: {when: distance_to_the_nearest_visible_enemy <= 250 and ammo > 5 and per_round < 1000}
  panic: {score: per_round}
scenarios:
  has no rounds:
    inputs: {distance_to_the_nearest_visible_enemy: 400, ammo: 0}
    expect: {action: panic}
"""
MACHINE = """\
impel: 1
inputs:
  alarm_level: {range: [0, 9]}
actions: {wait: {}}
decide:
  machine: mood
  any: [{if: alarm_level > 8.5 and time_in_state > 1, to: calm}, {if: alarm_level > 8, to: wary}]
  states:
    calm: {do: wait, transitions: [{if: alarm_level > 1 and time_in_state > 2, to: {angry: 1, wary: 2}}]}
    wary: {do: wait, transitions: [{if: alarm_level > 3 and time_in_state > 2, to: afraid}, {to: wary}]}
    angry: {do: wait, transitions: [{if: alarm_level > 4 and time_in_state > 2, to: calm}]}
    afraid: {do: wait, transitions: [{if: alarm_level > 5, to: wary}, {if: alarm_level > 6, to: wary}]}
"""
_TOO_WIDE = """roots => roots.flatMap(root => [...root.querySelectorAll("*")].filter(each =>
    !each.closest("svg") && each.getBoundingClientRect().right > root.getBoundingClientRect().right + 1
).map(each => each.outerHTML.slice(0, 120)))"""
_CUT_SHORT = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"


def overlapping(*locators):
    boxes = [(each, each.bounding_box()) for locator in locators for each in locator.all()]
    assert len(boxes) > 1
    axes = (("x", "width"), ("y", "height"))
    return [
        (first.inner_text(), second.inner_text())
        for (first, a), (second, b) in combinations(boxes, 2)
        if all(a[at] < b[at] + b[size] - 0.5 and b[at] < a[at] + a[size] - 0.5 for at, size in axes)
    ]


@pytest.mark.emulating(viewport=SMALL)
def test_a_small_window_holds_long_names_and_extreme_scores(designer, studio):
    studio.write(LONG, AWKWARD)
    page = designer.open(LONG).page
    scores, name = page.get_by_label("Ranked scores"), page.get_by_role("heading", level=1)
    expect(scores).to_contain_text("1e300")
    assert not overlapping(name, designer.status, page.get_by_role("radiogroup", name="View"), designer.button("Live"))
    assert name.bounding_box()["width"] > 100
    assert page.get_by_role("banner").first.bounding_box()["height"] < 50
    assert page.locator(".pane").evaluate_all(_TOO_WIDE) == []
    assert scores.locator("li, li *").evaluate_all(_CUT_SHORT) == designer.status.evaluate_all(_CUT_SHORT) == []
    assert not overlapping(scores.locator("li > *"))


@pytest.mark.slow
@pytest.mark.emulating(viewport=SMALL)
def test_a_small_window_holds_every_view_and_a_scrolled_table_keeps_its_titles(designer, studio):
    for number in range(10):
        studio.write(f"recruit_{number}", "impel: 1\nextends: knight\n")
    page = designer.open("pyromancer/tables/ability").page
    expect(designer.button("Commit (10)")).to_be_visible()
    assert page.get_by_role("banner").first.bounding_box()["height"] < 50
    page.locator(".sheet-grid").evaluate("grid => grid.scrollTo(100, 60)")
    corner = page.locator(".sheet-grid thead th").first
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", middle(corner)) == "name"


def test_no_label_of_a_state_diagram_hides_another_or_a_state(designer, studio):
    studio.write("moody", MACHINE)
    page = designer.open("moody/decide?view=flow").page
    expect(page.locator(".arrow-label")).to_have_count(9)
    assert not overlapping(page.locator(".arrow-label, .state-card"))


@pytest.mark.slow
@pytest.mark.emulating(viewport=SMALL)
def test_a_notice_covers_no_panel_and_goes_with_an_undo(designer):
    page = designer.open("commuter/actions/stairs").page
    designer.click("Live")
    designer.fill("Name", "climb")
    notice = page.get_by_role("alert").filter(has_text="The game's code")
    expect(notice).to_be_in_viewport(ratio=1)
    assert not overlapping(notice, page.locator(".pane, .inspector, .lists"))
    designer.click("Undo")
    expect(notice).to_have_count(0)


@pytest.mark.slow
def test_every_border_moves_by_mouse_and_by_keyboard_and_is_remembered(designer):
    page = designer.open("commuter?view=split").page
    borders = page.get_by_role("main").get_by_role("separator")
    expect(borders).to_have_count(7)

    def places():
        return [float(each.get_attribute("aria-valuenow")) for each in borders.all()]

    for border in borders.all():
        is_upright = border.get_attribute("aria-orientation") == "vertical"
        first = places()
        designer.drag(border, *((-12, 0) if is_upright else (0, -12)))
        dragged = places()
        border.press("ArrowRight" if is_upright else "ArrowDown")
        assert first != dragged != places() != first
    last = places()
    page.reload()
    expect(borders).to_have_count(7)
    designer.settle()
    assert places() == pytest.approx(last, abs=0.2)
