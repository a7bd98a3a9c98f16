import re

import pytest
from playwright.sync_api import expect

YARD = """\
impel: 1
description: <img src=x onerror=alert(1)>
map: |
  .........
  .W..#..g.
  .........
objects: {goal: {at: g}}
agents:
  walker:
    brain: commuter
    at: W
    speed: 0.01
    senses: {goal: {range: 9}}
    inputs: {on_stairs: 10, on_escalator: 3, stairs_length: 10}
    actions: {stairs: &go {target: goal, go: target.position}, escalator: *go}
"""


def opened(designer, address):
    playground = designer.open(f"{address}?view=play").page.get_by_role("region", name="Playground")
    expect(playground.get_by_role("timer")).to_contain_text("seed 0")
    return playground


@pytest.mark.slow
def test_a_world_plays_pauses_steps_and_starts_again(designer):
    playground = opened(designer, "commuter")
    clock = playground.get_by_role("timer")
    expect(playground.get_by_role("combobox", name="World")).to_have_value("station")
    designer.choose("Speed", "16×", playground)
    expect(clock).to_have_text(re.compile(r"^\d\d+\.\d s"), timeout=30_000)
    designer.click("Pause")
    designer.click("Start again")
    expect(clock).to_have_text("0.0 s · seed 0")
    designer.click("Step one tick")
    designer.click("Step one tick")
    expect(clock).to_have_text("0.2 s · seed 0")
    designer.choose("World", "stealth", playground)
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("watchman")


def test_a_clicked_agent_shows_its_reasoning_and_a_dragged_curve_changes_it(designer, studio):
    studio.write("a_yard.world", YARD)
    playground = opened(designer, "commuter/curves/elbow_room")
    expect(playground).to_contain_text("<img src=x onerror=alert(1)>")
    box = playground.get_by_role("img", name="The world a_yard").bounding_box()
    cell = min((box["width"] - 12) / 9, (box["height"] - 12) / 3)
    designer.page.mouse.click(box["x"] + box["width"] / 2 - 3 * cell, box["y"] + box["height"] / 2)
    expect(playground.get_by_role("region", name="Selected")).to_contain_text("senses goal × 1")
    expect(designer.page.get_by_role("list", name="Agents")).to_contain_text("escalator")
    expect(designer.page.locator(".options [data-chosen]")).to_contain_text("escalator")

    handle = designer.inspector.locator(".plot-handle").last
    handle.hover()
    designer.page.mouse.down()
    where = handle.bounding_box()
    designer.page.mouse.move(where["x"] + where["width"] / 2, where["y"] + 40, steps=4)
    # While the button is still held.
    expect(playground.get_by_role("list", name="What each walker does")).to_contain_text("stairs 1")
    designer.page.mouse.up()


@pytest.mark.slow
@pytest.mark.emulating(viewport={"width": 1280, "height": 720})
def test_on_a_small_screen_the_world_gets_the_room_and_the_rest_is_a_click_away(designer):
    playground, page = opened(designer, "watchman"), designer.page
    brains, graph = page.get_by_role("navigation", name="Brains"), page.get_by_role("region", name="Graph")
    expect(graph).to_be_visible()
    playground.get_by_title("Select the next guard").click()
    expect(page.get_by_role("slider", name="Frame")).to_be_visible()
    world = playground.get_by_role("img", name="The world stealth").bounding_box()
    assert world["width"] > 720
    assert world["height"] > 340

    page.get_by_role("tab", name="Graph").click()
    expect(graph).to_be_visible()
    designer.click("Brains and scenarios")
    expect(brains.get_by_text("watchman")).to_be_in_viewport()
    designer.click("Brains and scenarios")
    expect(brains).to_have_count(0)
    designer.switch("Map")
    expect(brains).to_be_visible()


@pytest.mark.slow
def test_opening_another_brain_ends_the_following_of_an_agent(designer):
    playground = opened(designer, "watchman")
    playground.get_by_title("Select the next guard").click()
    expect(designer.button("Live")).to_have_attribute("aria-pressed", "true")
    designer.click("Open its brain, burglar")
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("burglar")
    expect(designer.button("Live")).to_have_attribute("aria-pressed", "false")


def test_a_broken_world_says_why_and_its_last_good_version_plays_on(designer, studio):
    studio.write("a_yard.world", YARD)
    playground = opened(designer, "commuter")
    studio.write("a_yard.world", YARD.replace("at: g", "at: h"))
    expect(playground.get_by_role("alert")).to_contain_text('a_yard.world.yaml:7: The map has no mark "h"')
    expect(playground.get_by_role("img")).to_be_visible()
    studio.write("a_yard.world", YARD + "metrics: {walkers: count(walker)}\n")
    expect(playground.get_by_role("list", name="Metrics")).to_have_text("walkers 1")
    expect(playground.get_by_role("alert")).to_have_count(0)
