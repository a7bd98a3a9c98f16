"""Named considerations and deciders."""

import pytest

import impel
from impel import ContentError
from impel.runtime.brain import blueprint_of
from tests.brains import brain_from

DECLARED = """
inputs:
  vision: {range: [0, 40], default: 20}
  armed: {type: bool, default: true}
targets:
  enemy: {distance: {range: [0, 40]}, health: {range: [0, 100], default: 25}}
"""
NEAR = "considerations:\n  near: {input: enemy.distance, range: [vision, 0]}\n"
ENEMIES = {"enemy": [{"id": "orc", "distance": 5}]}
PLAIN = {"inputs": {"armed": {"type": "bool", "default": True}}, "actions": {"walk": {}, "rest": {}}}
PATROL = {
    "machine": "patrol",
    "states": {
        "out": {"do": "walk", "transitions": [{"if": "time_in_state >= 2", "to": {"home": 1}}]},
        "home": {"do": {"utility": ["walk", "rest"], "select": "weighted"}},
    },
}


def considered(brain):
    (option,) = brain.decide(targets=ENEMIES, explain=True).explain["options"]
    return [(each["name"], each["score"]) for each in option["considerations"]]


@pytest.mark.parametrize(
    ("consider", "expected"),
    [
        ("[near]", [("near", 0.75)]),
        ("[{use: near}]", [("near", 0.75)]),
        ("{closeness: near}", [("closeness", 0.75)]),
        ("[{use: near, invert: true}, near]", [("near", 0.25), ("near", 0.75)]),
        ("[{use: near, input: enemy.health, range: [50, 0]}]", [("enemy.health", 0.5)]),
        ("[{use: near, range: null}]", [("near", 0.75)]),
        ("[far, {use: far, invert: false}]", [("far", 0.25), ("far", 0.75)]),
    ],
)
def test_a_use_is_the_named_consideration_with_its_own_keys_in_place(write, consider, expected):
    far = "  far: {use: near, invert: true}\n"
    brain = impel.load(write(f"{DECLARED}{NEAR}{far}actions: {{stab: {{for: enemy, consider: {consider}}}}}"))
    assert considered(brain) == expected


def test_a_consideration_may_share_its_name_with_a_value(write):
    text = f"{DECLARED}{NEAR}values: {{near: 1}}\nactions: {{stab: {{for: enemy, consider: [near]}}}}"
    assert considered(impel.load(write(text))) == [("near", 0.75)]


def test_each_use_of_a_consideration_has_its_own_draws():
    luck = {"luck": {"input": "random()", "range": [0, 1]}}
    brain = brain_from({"considerations": luck, "actions": {"go": {"consider": ["luck", "luck"]}}})
    first, second = brain.decide(seed=1, explain=True).explain["options"][0]["considerations"]
    assert first["value"] != second["value"]


def test_naming_a_decider_changes_neither_the_program_nor_the_state():
    inline = brain_from(PLAIN | {"decide": {"if": "armed", "then": PATROL}})
    named = brain_from(
        PLAIN | {"deciders": {"beat": PATROL, "same": "beat"}, "decide": {"if": "armed", "then": "same"}}
    )
    assert blueprint_of(named).compiled.program.instructions == blueprint_of(inline).compiled.program.instructions
    state = inline.decide(time=0, seed=1).state
    assert named.decide(time=2, state=state, seed=1).state == inline.decide(time=2, state=state, seed=1).state
    assert named.decide(time=2, state=state).state["machine:patrol"] == "home"


def test_each_use_of_a_decider_has_its_own_machine():
    brain = brain_from(
        PLAIN | {"deciders": {"beat": PATROL}, "decide": {"if": "armed", "then": "beat", "else": "beat"}}
    )
    state = None
    for time, armed in enumerate([True, True, True, False]):
        state = brain.decide({"armed": armed}, time=time, state=state).state
    assert (state["machine:decide/then/patrol"], state["machine:decide/else/patrol"]) == ("home", "out")


def test_a_named_decider_stands_in_a_layer_and_may_be_one_action():
    layers = {"legs": {"decide": "idle"}, "arms": {}}
    decision = brain_from(PLAIN | {"deciders": {"idle": "rest"}, "layers": layers}).decide()
    assert [layer["action"] for layer in decision.to_dict()["layers"].values()] == ["rest", "walk"]


def test_an_unused_part_adds_nothing_to_the_program_or_the_state():
    unused = {"deciders": {"beat": PATROL}, "considerations": {"luck": {"input": "random()"}}}
    plain, other = (blueprint_of(brain_from(each)).compiled for each in (PLAIN, PLAIN | unused))
    assert other.program.instructions == plain.program.instructions
    assert [slot.key for slot in other.state.slots] == [slot.key for slot in plain.state.slots]


def test_only_an_override_changes_the_revision():
    named = {"considerations": {"calm": {"input": "armed", "invert": True}}}
    forms = ["calm", {"use": "calm"}, {"use": "calm", "invert": False}]
    bare, long, other = (brain_from(PLAIN | named | {"actions": {"go": {"consider": [each]}}}) for each in forms)
    assert bare.revision == long.revision != other.revision


TWO_USERS = "actions:\n  stab: {for: enemy, consider: [near]}\n  chase: {for: enemy, consider: [near]}\n"
WAIT = "actions: {wait: {}}\n"


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        (NEAR.replace("vision", "visoin") + TWO_USERS, "visoin", 'Did you mean "vision"?'),
        (NEAR.replace("vision", "visoin"), "visoin", 'Did you mean "vision"?'),
        (
            NEAR.replace("vision", "visoin") + "actions: {stab: {for: enemy, consider: [{use: near, range: [9, 0]}]}}",
            "visoin",
            'Did you mean "vision"?',
        ),
        (NEAR.replace("range", "rnage") + TWO_USERS, "rnage", 'Did you mean "range"?'),
        ("considerations: {near: {range: [0, 1]}}\n" + TWO_USERS, "near", "the name of a consideration."),
        ("considerations: {near: {input: vision, curve: logistc}}", "logistc", 'Did you mean "logistic"?'),
        (NEAR + TWO_USERS + "  wait: {consider: [near]}", "enemy.distance", "where it is used by wait (line 11)."),
        (
            "considerations:\n  near: {input: vision / 2}\n" + TWO_USERS,
            "{input: vision / 2}",
            "where it is used by stab (line 9) and chase (line 10).",
        ),
        (NEAR + "actions: {wait: {consider: [{use: near, input: visoin}]}}", "visoin", 'Did you mean "vision"?'),
        (NEAR + "actions: {wait: {consider: [naer]}}", "naer", 'Did you mean "near"?'),
        (NEAR + "actions: {wait: {consider: [{use: naer}]}}", "naer", 'Did you mean "near"?'),
        (NEAR + "actions: {wait: {consider: [vision]}}", "vision", 'write "{input: vision}".'),
        (NEAR + "actions: {wait: {consider: {use: near, invert: true}}}", None, "round the braces."),
        ("considerations: {near: {use: far}, far: near}\n" + TWO_USERS, "near", "cycle: near -> far -> near."),
        (WAIT + "deciders: {idle: {rules: [{then: idle}]}}\ndecide: idle", "idle", "cycle: idle -> idle."),
        (WAIT + "deciders: {a: b, b: a}\ndecide: a", "a", "cycle: a -> b -> a."),
        (WAIT + "deciders: {idle: wiat}\ndecide: {if: armed, then: idle, else: idle}", "wiat", 'mean "wait"?'),
        (WAIT + "deciders: {idle: {if: amred, then: wait}}", "amred", 'Did you mean "armed"?'),
        (WAIT + "deciders: {idle: wait}\ndecide: idel", "idel", 'Did you mean "idle"?'),
        (WAIT + "deciders: {idle: wait}\ndecide: {utility: [idle]}", "idle", 'or under "else".'),
        (WAIT + "deciders: {wait: {utility: all}}\ndecide: wait", "wait", "(line 6). Rename one of them."),
        (WAIT + "deciders: {all: wait}", "all", "no decider can have that name."),
        (WAIT + "deciders: {idle: {if: armed}}\ndecide: idle", "idle", 'This needs "then".'),
        (
            WAIT + "deciders: {idle: {if: time_in_state > 1, then: wait}}\n"
            "layers:\n  a: {decide: {machine: m, states: {s: {do: idle}}}}\n  b: {decide: idle}",
            "time_in_state",
            "where it is used by b (line 10).",
        ),
    ],
)
def test_a_mistake_is_reported_once_where_it_is_written(problems, text, marked, message):
    (problem,) = problems(DECLARED + text)
    assert problem.message.endswith(message)
    assert marked in (None, problem.source_line[problem.column - 1 :][: problem.length])


@pytest.mark.parametrize(
    ("count", "keys", "message"), [(30, ["then", "else"], "over 5,000 deciders"), (2000, ["then"], "nested deeper")]
)
def test_deciders_that_would_be_endless_when_written_out_are_refused(count, keys, message):
    deciders = {f"d{n + 1}": {"if": "armed", **dict.fromkeys(keys, f"d{n}")} for n in range(count)}
    with pytest.raises(ContentError, match=message):
        brain_from(PLAIN | {"deciders": {"d0": "walk", **deciders}, "decide": f"d{count}"})
