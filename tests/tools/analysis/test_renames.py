import re
from itertools import permutations

import pytest

import impel
from impel.runtime.brain import blueprint_of
from impel.tools.analysis.comparing import wording
from impel.tools.analysis.comparing.diff import diff
from impel.tools.analysis.comparing.renames.outline import Outline
from impel.tools.analysis.comparing.report import report
from tests.brains import CONTENT

HUNTER = """inputs:
  health: {range: [0, 100], sets: [weak, fit]}
  stamina: {range: [0, 100]}
  armed: {type: bool, default: true}
  sky: {values: [dry, wet, foggy], default: dry}
  home: {type: vector, default: [0, 0]}
targets: {prey: {gap: {range: [0, 20]}, mood: {values: [tame, wild], default: tame}}}
memory: {alarm: {range: [0, 1], half_life: 9}, prey.grudge: {range: [0, 1]}}
events:
  bitten:
    fields: {depth: {range: [0, 1]}}
    do: [{if: event.at_me, set: {alarm: event.depth, source.grudge: source.prey.grudge + event.depth}}]
curves: {urge: logistic}
functions: {share: {parameters: [amount], value: amount / 100}}
lookups: {grip: {default: 1, cells: {wet: 0.8}}}
values: {nerve: share(stamina) * grip(sky) + random() / 10}
fuzzy: {judging: {outputs: {stance: {values: [bold, shy]}}, rules: [if health is weak then stance is shy]}}
actions:
  flee: {when: health < 20, priority: 1, outputs: {goal: home}}
  stab: {for: prey, when: armed and prey.mood is wild, consider: {near: {input: prey.gap, curve: urge}}, cooldown: 2}
  chase: {for: prey, score: nerve * prey.grudge + home.x / 1000, duration: until_done}
  rest: {weight: 0.2}
  shelter: {}
  look: {}
outputs: {pace: stamina / 10, manner: stance}
layers:
  body:
    every: 0.2
    decide:
      machine: phase
      states:
        calm:
          do: {switch: sky, cases: {wet: shelter}, else: {utility: [flee, stab, rest], select: weighted}}
          transitions: [{if: alarm > 0.5, to: {angry: 3, calm: 1}}]
        angry: {do: {utility: [chase, flee]}, transitions: [{if: done(chase), to: calm}]}
  head: {decide: look}
"""
KINDS = {
    "input": "health armed sky home",
    "group": "prey",
    "variable": "gap",
    "enum value": "wet foggy wild shy",
    "set": "weak",
    "memory": "alarm grudge",
    "event": "bitten",
    "field": "depth",
    "curve": "urge",
    "value": "nerve",
    "rule set": "judging",
    "fuzzy output": "stance",
    "action": "stab chase look",
    "consideration": "near",
    "output": "pace goal",
    "layer": "body",
    "machine": "phase",
    "state": "angry",
}
NAMES = {name: kind for kind, names in KINDS.items() for name in names.split()}
SCOUT = """inputs: {health: {range: [0, 100]}, mana: {range: [0, 100]}, hurt: {type: bool, default: false}}
actions: {flee: {when: health < 20}, cast: {weight: 0.8, when: mana > 50}, limp: {when: hurt}, wait: {weight: 0.1}}
"""


def renamed(text, *names, **others):
    """The new names have nothing in common with the old."""
    others |= {name: f"z{name[::-1]}" for name in names}
    return re.sub(r"\w+", lambda word: others.get(word[0], word[0]), text)


def pairs(found):
    return {(each["old"], each["new"]) for each in found["renames"]}


def recording(brain):
    state = None
    for tick in range(120):
        request = {"id": "me", "time": tick * 0.15, "seed": 1, "state": state}
        request["inputs"] = {"health": tick * 37 % 100, "stamina": tick % 90, "sky": ["dry", "wet", "foggy"][tick % 3]}
        request["targets"] = {"prey": [{"id": 7, "gap": tick % 20, "mood": "wild"}]}
        request["events"] = [{"type": "bitten", "depth": 0.9, "source": 7, "target": "me"}] * (tick % 40 == 20)
        request["ended"] = [{"action": "chase", "status": "done"}] * (tick % 11 == 0)
        state = brain.decide(**request).state
        yield request


@pytest.mark.parametrize(("name", "kind"), NAMES.items())
def test_a_rename_is_no_change_with_a_remark(load, name, kind):
    found = diff(load(HUNTER, "old"), load(renamed(HUNTER, name), "new"))
    ((rename,), remark) = found["renames"], found["remarks"][0]
    assert (rename["kind"], rename["old"].split(".")[-1], rename["new"].split(".")[-1]) == (
        kind,
        name,
        renamed(name, name),
    )
    assert (found["changed_share"], wording.headline(found)) == (0, "No change: only names differ.")
    assert remark.startswith(f"The {kind} {rename['old']} is now called {rename['new']}.")


def test_all_of_them_at_once_and_what_each_means_for_the_game(load):
    found = diff(load(HUNTER, "old"), load(renamed(HUNTER, *NAMES), "new"))
    assert (len(found["renames"]), wording.headline(found)) == (len(NAMES), "No change: only names differ.")
    remarks = "\n".join(found["remarks"])
    assert "prey.gap is now called zyerp.zpag. The game must send the new name." in remarks
    assert "zmrala. Saved states lose" in remarks and "zbats. The game is told" in remarks and "same odds" in remarks


@pytest.mark.parametrize("name", ["guard", "healer", "rival", "villager", "boss", "weapon_choice", "bird", "duellist"])
def test_an_example_with_every_name_changed(load, name):
    old = impel.load(CONTENT / f"{name}.yaml")
    reserved = {"distance", "description", "range", "time", "score", "weight", "cost", "value", "x", "y", "layers"}
    names = {each.text for each in Outline(blueprint_of(old)).definitions} - reserved
    text = (CONTENT / f"{name}.yaml").read_text("utf-8").replace("impel: 1\n", "")
    assert wording.headline(diff(old, load(renamed(text, *names)))) == "No change: only names differ."


@pytest.mark.parametrize(
    "names", [["health"], pytest.param([*NAMES, "flee"], marks=pytest.mark.slow)], ids=["one", "all"]
)
def test_a_change_beside_a_rename_is_reported_as_it_is_alone(load, names):
    old, text = load(HUNTER, "old"), HUNTER.replace("health < 20", "health < 40")
    alone, found = diff(old, load(text, "new")), diff(old, load(renamed(text, *names), "renamed"))
    assert len(found["renames"]) == len(names)
    assert found["changed_share"] == pytest.approx(alone["changed_share"], rel=0.1)
    assert found["transitions"][0]["new"] == renamed("flee", *names)


def test_an_action_that_is_renamed_and_tuned_is_reported_as_tuned(load):
    old, text = load(SCOUT, "old"), SCOUT.replace("weight: 0.1", "weight: 0.9")
    found = diff(old, load(renamed(text, wait="loaf"), "new"))
    assert (pairs(found), [(each["old"], each["new"]) for each in found["transitions"]]) == (
        {("wait", "loaf")},
        [("cast", "loaf")],
    )


def test_a_recording_may_hold_the_old_names_or_the_new(load):
    text = HUNTER.replace(", select: weighted", "").replace(" + random() / 10", "").replace(", calm: 1}", "}")
    old, requests = load(text, "old"), list(recording(load(text, "old")))
    found = diff(old, load(renamed(text, *NAMES), "new"), requests=requests)
    assert (found["tries"], found["changed_share"], found["outputs"]) == (120, 0, [])
    # The states matter: a change that only an angry agent with a grudge shows.
    text = text.replace("nerve * prey.grudge", "nerve * (0.5 - prey.grudge)")
    alone, new = diff(old, load(text, "changed"), requests=requests), load(renamed(text, *NAMES), "both")
    found = diff(old, new, requests=requests)
    assert found["changed_share"] == alone["changed_share"] > 0
    (example, *_) = found["examples"]
    assert new.decide(**example["request"]).action == example["new"]["action"]
    assert diff(old, new, requests=[example["request"]])["changed_share"] == 1


@pytest.mark.parametrize(
    "new",
    [
        SCOUT.replace("health < 20", "mana < 20").replace("mana > 50", "health > 50"),
        renamed(SCOUT, flee="cast", cast="flee"),
        renamed(SCOUT, health="mana", mana="focus"),
        renamed(SCOUT, health="damage").replace("damage < 20", "damage > 80"),
        renamed(SCOUT, hurt="well").replace("when: well", "when: not well"),
        renamed(SCOUT, hurt="well").replace("default: false", "default: true"),
        SCOUT.replace("health: {range: [0, 100]}", "life: {range: [0, 1]}").replace("health < 20", "life < 0.2"),
        SCOUT.replace("flee: {when: health < 20}", "dance: {weight: 0.9, when: mana > 90}"),
    ],
    ids=["inputs", "actions", "a chain", "reversed", "negated", "opposite", "another unit", "another action"],
)
def test_another_meaning_is_no_rename(load, new):
    found = diff(load(SCOUT, "old"), load(new, "new"))
    assert found["renames"] == [] and found["changed_share"] > 0.05


@pytest.mark.parametrize("actions", [{}, {"eat": "dine", "drink": "sip"}], ids=["inputs", "actions too"])
@pytest.mark.parametrize("order", list(permutations("abc")), ids="".join)
def test_the_order_of_declarations_plays_no_part(load, order, actions):
    def text(names):
        return f"inputs: {{{', '.join(f'{each}: {{range: [0, 1]}}' for each in names)}}}\n" + (
            "values: {u: a * 2, v: b * 2}\nactions: {eat: {score: u}, drink: {score: v, when: c < 0.5}}"
        )

    names = {"a": "p", "b": "q", "c": "r", "u": "s", "v": "t", **actions}
    new = text(order).replace("u: a * 2, v: b * 2", "v: b * 2, u: a * 2")
    found = diff(load(text("abc"), "old"), load(renamed(new, **names), "new"))
    assert (pairs(found), wording.headline(found)) == (set(names.items()), "No change: only names differ.")


def test_actions_that_are_alike_pair_in_their_order_and_their_inputs_follow(load):
    text = "inputs: {%s: {type: bool}, %s: {type: bool}}\nactions: {eat: {when: a}, drink: {when: b}}"
    names = {"a": "p", "b": "q", "eat": "dine", "drink": "sip"}
    found = diff(load(text % ("a", "b"), "old"), load(renamed(text % ("b", "a"), **names), "new"))
    assert (pairs(found), found["tries"]) == (set(names.items()), 0)


def test_enum_values_pair_by_their_uses(load):
    text = "inputs: {sky: {values: [dry, wet]}}\nactions: {hide: {when: sky is wet}}"
    found = diff(load(text, "a"), load(renamed(text.replace("dry, wet", "wet, dry"), dry="fair", wet="rain"), "b"))
    assert (pairs(found), found["changed_share"]) == ({("sky.dry", "sky.fair"), ("sky.wet", "sky.rain")}, 0)


def test_a_rename_that_moves_is_found_beside_a_change(load):
    moved = SCOUT.replace("{health: {range: [0, 100]}, mana:", "{mana: {range: [0, 100]}, health:").replace("20", "30")
    found = diff(load(SCOUT, "old"), load(renamed(moved, health="hp", mana="mp"), "new"))
    assert pairs(found) == {("health", "hp"), ("mana", "mp")}
    assert found["changed_share"] == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("inputs: {hp: {}}\noutputs: [hp]", ["input", "output"]),
        ("inputs: {hp: {}}\noutputs: {health: hp}", ["input"]),
        ("inputs: {health: {}}\noutputs: {hp: health}", ["output"]),
    ],
)
def test_a_listed_output_is_renamed_with_its_value_or_apart(load, new, wanted):
    found = diff(load("inputs: {health: {}}\noutputs: [health]", "old"), load(new, "new"))
    assert ([each["kind"] for each in found["renames"]], found["tries"]) == (wanted, 0)


def test_inputs_that_are_not_paired_are_named(load):
    new = renamed(SCOUT, health="damage").replace("damage < 20", "damage > 80")
    remarks = diff(load(SCOUT, "old"), load(new, "new"))["remarks"]
    difference = "Only the old version reads health, and only the new damage."
    assert f"{difference} They were compared as different inputs." in remarks


def test_a_report_sets_a_renamed_variant_beside_the_brain_under_its_own_names(load):
    brains = load(SCOUT, "old"), load(renamed(SCOUT, health="hp", flee="run"), "new")
    found = report(brains)
    (first, *_), (other, *_) = (each["wins"] for each in found["brains"])
    assert (found["brains"][1]["differs"], other["action"], other["share"]) == (0, "run", first["share"])
    assert brains[1].decide(**other["witness"]).action == "run"
    assert found["remarks"][0] == "The input hp of new counts as health."
