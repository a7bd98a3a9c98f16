"""Tags, references and actions over several groups, with no YAML typed."""

import pytest
from playwright.sync_api import expect

BRAIN = """\
impel: 1
inputs:
  mood: {range: [0, 100]}
  pick: {range: [0, 100]}
targets:
  foe: {gap: {default: 1}}
tables:
  spell: {columns: {reach: {}}, rows: {spark: {reach: 1}, bolt: {reach: 3}}}
actions:
  cast: {cooldown: 2}
"""


def test_a_brain_gets_tags_a_reference_and_an_action_for_two_groups(designer, studio):
    studio.write("mage", BRAIN)
    designer.open("mage/inputs/mood").choose("Type", "Tags")
    designer.fill("Name of tag 1", "angry")
    designer.click("Set default")
    designer.click("angry", designer.inspector)
    designer.open("mage/inputs/pick").choose("Type", "Reference")
    designer.choose("Refers to", "spell")
    designer.click("Set default")
    designer.choose("If not sent", "bolt")
    designer.open("mage/actions/cast").choose("Target", "Each foe")
    designer.choose("Combine with", "Each spell")
    designer.click("Move spell earlier")
    designer.choose("Kept for", "Each spell")
    designer.field("Only when").press_sequentially("spell.reach == pick.re")
    designer.press("Tab")
    designer.field("Only when").press_sequentially(" and mood is an")
    designer.press("Tab")
    expect(designer.chosen).to_have_text("cast bolt · foe-1")

    designer.choose("pick", "spark", designer.what_if)
    expect(designer.chosen).to_have_text("cast spark · foe-1")
    designer.click("angry", designer.what_if)
    expect(designer.chosen).to_have_text("nothing")
    brain = designer.saved_brain("mage")
    assert brain["inputs"] == {
        "mood": {"tags": ["angry", "second"], "default": ["angry"]},
        "pick": {"of": "spell", "default": "bolt"},
    }
    when = "spell.reach == pick.reach and mood is angry"
    assert brain["actions"]["cast"] == {"cooldown": 2, "for": ["spell", "foe"], "cooldown_per": "spell", "when": when}


@pytest.mark.slow
def test_a_kept_what_if_expects_its_combination_and_nested_values(designer):
    designer.open("pyromancer").click("oiled", designer.what_if.get_by_role("group", name="enemy.status"))
    designer.choose("enemy.weapon", "none", designer.what_if)
    designer.click("Keep as scenario")
    designer.name_it("kept", "Keep")
    designer.choose("Expect more", "harm of captain of fireball")
    designer.choose("Expect more", "nearest")
    designer.choose("Expect more", "gap of captain of here")
    designer.click("Remove gap of captain of here")
    designer.click("Remove the expected tile")
    kept = designer.saved_brain("pyromancer")["scenarios"]["kept"]
    assert [(each.get("status"), each.get("weapon", "usual")) for each in kept["targets"]["enemy"]] == [
        (["oiled"], None),
        (None, "usual"),
    ]
    assert kept["expect"] == {
        "action": "strike",
        "targets": {"ability": "fireball", "enemy": "captain"},
        "values": {"harm": {"captain": {"fireball": 0.72}}, "nearest": "captain"},
    }
    expect(designer.page.get_by_text("all pass")).to_be_visible()


@pytest.mark.slow
def test_the_what_if_follows_a_renamed_tag(designer, studio):
    studio.write("mage", BRAIN.replace("mood: {range: [0, 100]}", "mood: {tags: [calm, angry]}"))
    designer.open("mage/inputs/mood").click("angry", designer.what_if)
    designer.fill("Name of tag 2", "cross")
    expect(designer.button("cross", designer.what_if)).to_have_attribute("aria-pressed", "true")
