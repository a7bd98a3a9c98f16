"""Renames and uses of tables, columns, rows, tags and groups, wherever a reference or a combination names them."""

import re

import pytest
import yaml

import impel
from impel.ir.keys import key_of, key_text

BRAIN = """\
impel: 1
inputs:
  status: {tags: [wet, oiled], default: [wet]}
  favourite: {of: spell, default: spark}
targets:
  foe: {health: {}, weapon: {of: spell}, rival: {of: foe}, marks: {tags: [wet, cursed]}}
tables:
  spell:
    columns: {reach: {}, exploits: {tags: [wet, oiled]}, upgrade: {of: spell}}
    rows: {spark: {reach: 1, exploits: wet oiled, upgrade: bolt}, bolt: {reach: 3, exploits: [wet]}}
memory:
  spell.fondness: {start: 1}
events:
  taught: {fields: {lesson: {of: spell}, signs: {tags: [cursed]}}, do: []}
values:
  weakest: best(-foe.health)
  threat: foe.rival.weapon.reach + bolt.reach + count(other.health > 1 for other in foe) + count(spell)
  soaked: overlap(spell.exploits, foe.marks) + sum(weakest.threat for spell where spell is not bolt)
  pick: favourite.upgrade if status is wet else best(spell.reach * spell.fondness).upgrade
  seen: weakest.marks
actions:
  cast: {for: [spell, foe], score: 1 + soaked + spell.reach, cooldown: 5, cooldown_per: spell}
scenarios:
  casts:
    inputs: {status: [oiled, wet], favourite: spark}
    targets: {foe: [{id: orc, health: 2, weapon: bolt, rival: orc, marks: [wet, cursed]}]}
    events: [{type: taught, lesson: bolt, signs: [cursed]}]
    expect:
      targets: {spell: bolt, foe: orc}
      target: bolt
      values: {soaked: {orc: {bolt: {min: 1}}}, pick: bolt, seen: [wet, cursed]}
"""
PATHS = {
    "spell": ["tables", "spell"],
    "reach": ["tables", "spell", "columns", "reach"],
    "exploits": ["tables", "spell", "columns", "exploits"],
    "upgrade": ["tables", "spell", "columns", "upgrade"],
    "bolt": ["tables", "spell", "rows", "bolt"],
    "spark": ["tables", "spell", "rows", "spark"],
    "foe": ["targets", "foe"],
    "health": ["targets", "foe", "health"],
    "weapon": ["targets", "foe", "weapon"],
    "rival": ["targets", "foe", "rival"],
    "cursed": ["targets", "foe", "marks", "tags", 1],
    "threat": ["values", "threat"],
    "weakest": ["values", "weakest"],
    "fondness": ["memory", "spell.fondness"],
}


def failures(desk, source):
    return [failure for each in desk.ask("scenarios", "new", source)["scenarios"] for failure in each["failures"]]


def renamed(desk, source, path):
    return desk.ask("rename", "new", source, path=path, to="änderung")["sources"]["new"]


def test_every_mention_is_renamed_and_nothing_else(desk):
    assert failures(desk, BRAIN) == []
    for name, path in PATHS.items():
        expected = re.sub(rf"\b{name}\b", "änderung", BRAIN)
        # The event's tags are its own, and are compared with no others.
        for own in ("signs: {tags: [%s]}", "signs: [%s]"):
            expected = expected.replace(own % "änderung", own % "cursed")
        assert renamed(desk, BRAIN, path) == expected, name


def test_a_tag_is_renamed_in_the_sets_that_it_is_compared_with(desk):
    source = renamed(desk, BRAIN, ["targets", "foe", "marks", "tags", 0])
    assert [line.split(":")[0].strip() for line in source.splitlines() if "wet" in line] == ["status", "pick", "inputs"]
    assert failures(desk, source) == []


def test_a_name_that_an_aggregate_binds_cannot_be_taken(desk):
    source = BRAIN.replace("other.health > 1", "other.health > limit").replace("values:\n", "values:\n  limit: 1\n", 1)
    assert "would" in desk.refusal("rename", "new", source, path=["values", "limit"], to="other")


@pytest.mark.parametrize("path", [PATHS["spell"], PATHS["bolt"], PATHS["foe"], ["actions", "cast"]])
def test_a_recorded_state_keeps_its_cooldowns_and_memory(desk, path):
    desk.file("new").write_text(BRAIN, "utf-8")
    targets = {"foe": [{"id": "orc", "health": 2}]}
    state = impel.load(desk.file("new")).decide(targets=targets, time=0).state
    state["memories:spell.fondness"] = {key_text(key_of("bolt")): [7, 0]}
    expect = {"target": "spark", "values": {"spell.fondness": {"bolt": 7}}}
    later = {"later": {"targets": targets, "time": 1, "state": state, "expect": expect}}
    source = BRAIN + "  " + yaml.safe_dump(later, default_flow_style=True, width=1000)[1:-2] + "\n"
    assert failures(desk, source) == failures(desk, renamed(desk, source, path)) == []


def test_uses_are_found_through_references_and_what_only_names_a_part_goes_with_it(desk):
    def uses(path):
        return {use["label"]: use["is_removed"] for use in desk.ask("uses", "new", BRAIN, path=path)["uses"]}

    assert uses(PATHS["reach"]) == {"threat": False, "pick": False, "the score of cast": False}
    assert uses(PATHS["spark"]) == {"favourite": True, 'the scenario "casts"': True}
    assert uses(["inputs", "status", "tags", 0]) == {"status": True, "pick": False, 'the scenario "casts"': True}
    edits = desk.ask("uses", "new", BRAIN, path=PATHS["spell"])["edits"]
    cast = desk.ask("preview", "new", BRAIN, edits=edits)["document"]["actions"]["cast"]
    assert (cast["for"], "cooldown_per" in cast) == (["foe"], False)


def test_what_a_function_reads_of_several_groups_is_wired_used_and_renamed_in_each(desk):
    source = """\
impel: 1
targets: {foe: {health: {}}, friend: {health: {}}}
functions: {hurt: {parameters: [unit], value: 100 - unit.health}}
values: {lead: sum(hurt(foe)) - sum(hurt(friend))}
"""
    edges = desk.ask("preview", "new", source)["graph_view"]["edges"]
    wired = {edge["source"] for edge in edges if edge["target"] == "/functions/hurt"}
    for group in ("foe", "friend"):
        path = ["targets", group, "health"]
        assert f"/targets/{group}/health" in wired
        assert [use["label"] for use in desk.ask("uses", "new", source, path=path)["uses"]] == ["the function hurt"]
        assert renamed(desk, source, path) == source.replace("health", "änderung")
