"""A whole cast: one table of abilities, one abstract brain with the difficulties, and a file for each archetype."""

import itertools
import json

import pytest
from typer.testing import CliRunner

import impel
from impel.cli.commands import app

# Name, reach, damage and mana: each is the best at some distance, or for a caster with little mana.
FORMS = [("jab", 1.5, 20, 0), ("burst", 3, 40, 30), ("bolt", 6, 16, 10), ("volley", 9, 8, 0)]
SCHOOLS = ["steel", "flame", "frost", "storm", "venom", "stone", "light", "shadow", "thorn", "tide"]
ELEMENTS = ["edge", "fire", "cold"]
DIFFICULTIES = {"easy": 0, "normal": 1, "hard": 2}

UNIT = """\
impel: 1
abstract: true
inputs:
  position: {{type: vector, default: [0, 0]}}
  mana: {{range: [0, 100], default: 0}}
  difficulty: {{of: level, default: normal}}
targets:
  enemy:
    position: {{type: vector}}
    armour: {{values: [cloth, plate], default: cloth}}
  tile:
    position: {{type: vector}}
tables:
  ability:
    from: abilities.csv
    columns:
      school: {{values: [{schools}]}}
      element: {{values: [edge, fire, cold]}}
      reach: {{range: [0, 10]}}
      damage: {{range: [0, 60]}}
      mana: {{range: [0, 100], default: 0}}
  level:
    columns: {{caution: {{range: [0, 2]}}}}
    rows: {levels}
lookups:
  against: {{default: 1, cells: {{edge: {{plate: 0.5}}, fire: {{cloth: 1.25}}, cold: {{plate: 1.25}}}}}}
values:
  gap: distance(tile.position, enemy.position)
  exposure: count(gap < 2 for enemy)
considerations:
  safe: {{input: exposure * difficulty.caution, range: [8, 0]}}
  near: {{input: "distance(tile.position, position)", range: [50, 0]}}
actions:
  strike:
    for: [ability, enemy, tile]
    when: knows and mana >= ability.mana and gap <= ability.reach
    consider: [safe, near, {{input: "ability.damage * against(ability.element, enemy.armour)", range: [0, 75]}}]
  end_turn: {{}}
decide: {{utility: [strike], else: end_turn}}
scenarios:
  ends its turn on an empty field:
    targets: {{tile: [{{position: [0, 0]}}]}}
    expect: {{action: end_turn}}
"""
ARCHETYPE = """\
impel: 1
extends: [unit]
values:
  knows: {knows}
considerations:
  safe: {{range: [{nerve}, 0]}}
"""


def write_cast(folder, schools):
    """Two more archetypes than schools: the last two each mix a pair. Gives the schools that each knows."""
    rows = [
        f"{school}_{form},{school},{ELEMENTS[index % 3]},{reach},{damage + index},{mana}"
        for index, school in enumerate(schools)
        for form, reach, damage, mana in FORMS
    ]
    (folder / "abilities.csv").write_text("\n".join(["name,school,element,reach,damage,mana", *rows, ""]))
    levels = json.dumps({name: {"caution": caution} for name, caution in DIFFICULTIES.items()})
    (folder / "unit.yaml").write_text(UNIT.format(schools=", ".join(schools), levels=levels))
    cast = {f"{school}_adept": [school] for school in schools} | {"rover": schools[:2], "sage": schools[-2:]}
    for index, (name, known) in enumerate(cast.items()):
        knows = " or ".join(f"ability.school is {each}" for each in known)
        (folder / f"{name}.yaml").write_text(ARCHETYPE.format(knows=knows, nerve=6 + index))
    return cast


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("schools", [SCHOOLS[:2], pytest.param(SCHOOLS, marks=pytest.mark.slow)], ids=["few", "forty"])
def test_the_cast_passes_a_strict_check_and_each_archetype_uses_its_own_abilities(content, schools):
    cast = write_cast(content, schools)
    files = list(content.glob("*.yaml"))
    assert len(files) == len(schools) + 3
    assert max(len(each.read_text().splitlines()) for each in files) < 50
    assert len((content / "abilities.csv").read_text().splitlines()) == 4 * len(schools) + 1

    done = run("check", "--strict", content)
    assert (done.exit_code, done.stdout) == (0, "")
    assert run("test", content).stdout.splitlines()[-1] == f"{len(cast)} passed, 0 failed"

    for name, known in cast.items():
        brain, used = impel.load(content / f"{name}.yaml"), set()
        for difficulty, (_, reach, _, mana) in itertools.product(DIFFICULTIES, FORMS):
            targets = {"enemy": [{"position": [reach, 0]}], "tile": [{"position": [0, 0]}]}
            used.add(brain.decide({"mana": mana, "difficulty": difficulty}, targets).target)
        assert {each.split("_")[1] for each in used} == {form for form, *_ in FORMS}
        assert {each.split("_")[0] for each in used} <= set(known)


def test_an_ability_that_no_archetype_would_use_is_named_once_by_its_line_in_the_table(content):
    write_cast(content, SCHOOLS[:2])
    with (content / "abilities.csv").open("a") as table:
        table.write("blunt_knife,steel,edge,1,5,10\n")
    [found] = json.loads(run("check", "--json", content).stdout)["problems"]
    assert (found["file"], found["line"], found["code"]) == (str(content / "abilities.csv"), 10, "never_wins")
    assert "blunt_knife" in found["message"]
