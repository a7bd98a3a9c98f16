"""Abstract brains, and inherited scenarios."""

import pytest
from playwright.sync_api import expect

from tests.families import COWARD, FAMILY, HERO


@pytest.fixture
def family(studio):
    for name, text in FAMILY.items():
        studio.write(name, text)


def scenario(designer, title):
    return designer.page.get_by_role("region", name="Scenarios").get_by_role("listitem").filter(has_text=title)


def test_an_abstract_brain_is_edited_through_the_descendant_that_was_chosen(designer, studio, family):
    page = designer.open("fighter").page
    banner = page.get_by_role("region", name="Abstract brain")
    expect(page.get_by_role("treeitem").filter(has_text="fighter").get_by_role("img", name="abstract")).to_be_visible()
    expect(designer.button("Tune")).to_be_disabled()
    scenario(designer, "keeps still").get_by_role("button").click()
    expect(designer.chosen).to_contain_text("wait")
    designer.choose("Preview through", "hero", banner)
    expect(designer.chosen).to_contain_text("attack")

    designer.select("/actions/flee/consider/hurt")
    expect(designer.inspector.get_by_role("note")).to_contain_text("hero overrides its range.")
    designer.select("/actions/wait")
    designer.fill("Weight", "0.75")
    expect(designer.chosen).to_contain_text("wait")
    assert designer.saved_changes("fighter") == ["-wait: {weight: 0.1}", "+wait: {weight: 0.75}"]
    assert (studio.read("hero"), studio.decide("hero")["action"]) == (HERO, "wait")

    page.reload()
    expect(banner.get_by_role("combobox")).to_have_value("hero")


def test_a_descendants_own_name_is_locked_there_but_renamed_in_the_whole_family(designer, studio, family):
    designer.open("fighter/values/brave")
    expect(designer.inspector.get_by_role("note")).to_contain_text("coward defines this")
    expect(designer.inspector.locator("fieldset.borrowed")).to_have_attribute("inert", "")
    designer.fill("Name", "bold")
    designer.save()
    assert {name: studio.read(name) for name in FAMILY} == {
        name: text.replace("brave", "bold") for name, text in FAMILY.items()
    }
    designer.click("Define it here too")
    expect(designer.inspector.locator("fieldset.borrowed")).to_have_count(0)
    assert designer.saved_brain("fighter")["values"] == {"bold": False}


def test_a_descendant_replaces_drops_and_restores_what_it_inherits(designer, studio, family):
    designer.open("coward")
    flees, still = scenario(designer, "flees at the end"), scenario(designer, "keeps still")
    expect(flees.get_by_role("img", name="Inherited from fighter")).to_be_visible()
    flees.get_by_role("button").click()
    designer.inspector.get_by_role("switch", name="In descendants").click()
    expect(designer.inspector).to_contain_text("Replaces the one in fighter.")
    still.get_by_role("button").click()
    designer.click("Drop it")
    expect(still.get_by_role("img", name="dropped")).to_be_visible()
    assert designer.saved_brain("coward")["scenarios"] == {
        "flees at the end": {"inputs": {"health": 0}, "expect": {"action": "flee"}, "inherit": True},
        "keeps still unhurt": None,
    }

    designer.click("Inherit keeps still unhurt again")
    flees.get_by_role("button").click()
    designer.click("Inherit it again")
    designer.save()
    assert studio.read("coward") == COWARD


def test_a_brain_is_made_abstract_in_its_form(designer, studio):
    studio.write("plain", "impel: 1\nactions: {rest: {}}\n")
    designer.open("plain").inspector.get_by_role("switch", name="Abstract").click()
    expect(designer.page.get_by_role("region", name="Abstract brain")).to_contain_text("nothing extends it yet")
    assert designer.saved_brain("plain")["abstract"] is True
    assert studio.api.post("/v1/brains/plain/decide", json={}).status_code == 404
