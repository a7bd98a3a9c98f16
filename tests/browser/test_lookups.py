"""A lookup's grid."""

import pytest
from playwright.sync_api import expect

ENUMS = """impel: 1
inputs:
  element: {values: [steel, fire, ice], default: fire}
  armour: {values: [cloth, plate], default: plate}
"""
MAGE = f"""{ENUMS}lookups:
  against:
    default: 1
    cells:
      fire: {{cloth: 2, plate: 0.5}}  # burns
      ice: {{plate: 1.5}}
actions:
  cast: {{score: "against(element, armour)"}}
"""


def paste(designer, studio, cell, text):
    studio.context.grant_permissions(["clipboard-read", "clipboard-write"])
    designer.field(cell).click()
    designer.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    designer.press("Control+v")


@pytest.mark.slow
def test_a_lookup_is_added_filled_and_called(designer, studio):
    studio.write("mage", ENUMS + "actions: {cast: {score: 0.1}}\n")
    designer.open("mage").add("Lookup", "against")
    designer.choose("Rows for", "element")
    designer.choose("Columns for", "armour")
    designer.fill("fire, plate", "0.25")
    designer.select("/actions/cast")
    designer.fill("Score", "against(element, armour)")
    expect(designer.node("/actions/cast")).to_contain_text("0.25")
    designer.select("/lookups/against")
    expect(designer.inspector.locator("td[data-read] input")).to_have_accessible_name("fire, plate")
    expect(designer.field("ice, cloth")).to_have_attribute("placeholder", "1")
    assert designer.saved_brain("mage")["lookups"] == {"against": {"default": 1, "cells": {"fire": {"plate": 0.25}}}}


@pytest.mark.slow
def test_cells_are_pasted_into_sorted_rows_and_nothing_else_changes(designer, studio):
    studio.write("mage", MAGE)
    designer.open("mage/lookups/against").click("plate", designer.inspector)
    expect(designer.inspector.get_by_role("rowheader")).to_have_text(["ice", "steel", "fire"])
    paste(designer, studio, "steel, plate", "lots\n3")
    expect(designer.page.get_by_text('"lots", for steel and plate, is not a number')).to_be_visible()
    paste(designer, studio, "ice, cloth", "7\t8")
    expect(designer.field("ice, plate")).to_have_value("8")
    designer.press("Control+z")
    expect(designer.field("ice, plate")).to_have_value("1.5")
    designer.fill("ice, cloth", "6")
    designer.press("Control+z")
    expect(designer.field("ice, cloth")).to_have_value("")
    paste(designer, studio, "steel, plate", "0,75\r\n3\r\n")
    paste(designer, studio, "ice, cloth", "Damage\t\n\tIce\nCloth\t4\nPlate\t\n")
    cells = {"fire": {"cloth": 2, "plate": 3}, "ice": {"cloth": 4}, "steel": {"plate": 0.75}}
    assert designer.saved_brain("mage")["lookups"]["against"]["cells"] == cells
    assert "fire: {cloth: 2, plate: 3}  # burns" in studio.read("mage")


@pytest.mark.slow
def test_a_child_overrides_only_the_cells_that_it_changes(designer, studio):
    studio.write("mage", MAGE)
    studio.write("novice", "impel: 1\nextends: mage\n")
    designer.open("novice/lookups/against").fill("fire, cloth", "1.25")
    designer.fill("ice, plate", "")
    assert designer.saved_brain("novice")["lookups"] == {"against": {"cells": {"fire": {"cloth": 1.25}, "ice": None}}}


@pytest.mark.slow
def test_a_lookup_gives_choices(designer, studio):
    studio.write("mage", ENUMS + "lookups: {reach: {default: 1}}\noutputs: {how: reach(element)}\n")
    designer.open("mage/lookups/reach").switch("A choice")
    designer.choose("fire", "second")
    assert designer.saved_brain("mage")["lookups"] == {
        "reach": {"values": ["first", "second"], "cells": {"fire": "second"}}
    }


@pytest.mark.slow
def test_a_new_column_is_a_new_choice_and_a_block_is_filled_and_emptied(designer, studio):
    studio.write("mage", MAGE)
    designer.open("mage/lookups/against").click("Add column", designer.inspector)
    designer.name_it("chain", "Add")
    designer.field("fire, plate").click()
    designer.press("Shift+ArrowDown", "Delete")
    designer.field("steel, chain").click()
    designer.press("Shift+ArrowDown")
    studio.context.grant_permissions(["clipboard-read", "clipboard-write"])
    designer.page.evaluate("navigator.clipboard.writeText('3')")
    designer.press("Control+v")
    brain = designer.saved_brain("mage")
    assert brain["inputs"]["armour"]["values"] == ["cloth", "plate", "chain"]
    assert brain["lookups"]["against"]["cells"] == {"fire": {"cloth": 2, "chain": 3}, "steel": {"chain": 3}}
