"""Functions, and expressions in place of numbers, by mouse."""

import pytest
from playwright.sync_api import expect

SENTRY = """impel: 1
inputs:
  vision: {range: [0, 40], default: 20}
  distance: {range: [0, 40], default: 5}
actions:
  shoot: {consider: {near: {input: distance, range: [40, 0]}}}
  hide: {score: 0.1}
decide: {utility: all, inertia: 0.25}
"""


@pytest.mark.slow
def test_a_function_is_added_called_and_renamed(designer, studio):
    studio.write("sentry", SENTRY)
    designer.open("sentry").add("Function", "falloff")
    expect(designer.inspector).to_contain_text("write falloff(gap, reach)")
    designer.select("/actions/hide")
    designer.fill("Score", "falloff(distance, vision)")
    expect(designer.node("/actions/hide")).to_contain_text("0.75")
    designer.select("/functions/falloff")
    expect(designer.inspector.get_by_role("region", name="Called by")).to_contain_text("hide")
    designer.fill("Name of parameter 2", "limit")
    expect(designer.node("/functions/falloff")).to_contain_text("(gap, limit)")
    designer.fill("Name", "fade")
    brain = designer.saved_brain("sentry")
    assert brain["functions"] == {"fade": {"parameters": ["gap", "limit"], "value": "clamp(1 - gap / limit, 0, 1)"}}
    assert brain["actions"]["hide"] == {"score": "fade(distance, vision)"}


@pytest.mark.slow
def test_a_new_parameter_hides_nothing(designer, studio):
    studio.write("sentry", SENTRY + "values: {x: 2}\nfunctions: {twice: {value: 2 * x}}\n")
    designer.open("sentry/functions/twice").click("Add parameter")
    assert designer.saved_brain("sentry")["functions"]["twice"]["parameters"] == ["x_2"]


@pytest.mark.slow
def test_a_range_and_a_setting_become_expressions_and_numbers_again(designer, studio):
    studio.write("sentry", SENTRY)
    designer.open("sentry/actions/shoot/consider/near").click("Write input range as an expression")
    designer.fill("Zero at", "vision")
    expect(designer.node("/actions/shoot")).to_contain_text("0.75")
    expect(designer.inspector).to_contain_text("scaled to its range")
    designer.select("/decide")
    designer.click("Write inertia as an expression")
    designer.fill("Inertia", "vision / 100")
    brain = designer.saved_brain("sentry")
    assert (brain["actions"]["shoot"]["consider"]["near"]["range"], brain["decide"]["inertia"]) == (
        ["vision", 0],
        "vision / 100",
    )

    designer.click("Write inertia as an expression")
    designer.select("/actions/shoot/consider/near")
    designer.click("Write input range as an expression")
    brain = designer.saved_brain("sentry")
    assert (brain["actions"]["shoot"]["consider"]["near"]["range"], brain["decide"]) == ([100, 0], {"utility": "all"})
