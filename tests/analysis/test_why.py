import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.analysis.why.answer import why_not
from tests.brains import CONTENT, brain_from
from tests.in_time.histories import ACTIONS, BRAINS, history
from tests.processes import impel_command

INPUTS = "inputs: {x: {range: [0, 100], default: 20}, armed: {type: bool, default: false},"
INPUTS += " sky: {values: [dry, wet], default: dry}}\n"
PLAIN = "actions: {a: {}, b: {}}\n"


@pytest.mark.parametrize(
    ("text", "reason", "remedy"),
    [
        ("actions: {a: {when: x >= 30}, b: {weight: 0.5}}", "its when does not hold: x >= 30", "x is at least 30"),
        ("actions: {a: {when: 41 < x <= 41.5}, b: {weight: 0.5}}", "its when", "x is above 41 and at most 41.5"),
        ("actions: {a: {when: x == 77.7}, b: {weight: 0.5}}", "its when", "x is 77.7"),
        ("actions: {a: {}, b: {priority: 1, when: x > 5}}", "b has a higher priority", "x is at most 5"),
        (
            "actions: {b: {weight: 0.25}, a: {consider: {near: {input: x}, fit: {input: not armed}}}}",
            "weakest consideration is near, which scores 0.2 at 20",
            "x is above 25",
        ),
        (
            PLAIN + "decide: {if: armed, then: a, else: b}",
            'branch was not taken, since "armed" does not hold',
            "armed is true",
        ),
        (PLAIN + "decide: {switch: sky, cases: {wet: a}, else: b}", "sky is not wet", "sky is wet"),
        (PLAIN + "decide: {rules: [{if: x > 10, then: b}, {then: a}]}", "an earlier rule chose b", "x is at most 10"),
        (
            PLAIN + "decide: {rules: [{if: armed and x > 60, then: a}, {then: b}]}",
            "does not hold",
            "x is 60.1 and armed is true",
        ),
        (
            PLAIN + "decide: {machine: m, states: {s: {do: b, transitions: [{if: x < 3, to: t}]}, t: {do: a}}}",
            "belongs to the state t, and m is in the state s",
            "x is below 3",
        ),
        (
            "targets: {g: {v: {}}}\nactions: {a: {for: g, when: g.v > 250}, b: {weight: 0.5}}",
            "there is none",
            "there is one g and new_g's v is above 250",
        ),
    ],
)
def test_it_names_the_cause_and_the_smallest_cure(load, text, reason, remedy):
    brain = load(INPUTS + text)
    answer = why_not(brain, {}, "a")
    assert (reason in answer["reason"], answer["remedy"]) == (True, f"a wins if {remedy}."), answer
    assert brain.decide(**answer["request"]).action == "a"


def test_a_cooldown_is_cured_by_no_input_but_by_time():
    guard, inputs = impel.load(CONTENT / "guard.yaml"), {"health": 100, "sees_enemy": True}
    answer = why_not(guard, {"inputs": inputs, "time": 2, "state": guard.decide(inputs, time=0).state}, "grenade")
    assert answer["reason"] == "grenade was not chosen: it is cooling down."
    assert (answer["remedy"], answer["request"]["time"]) == ("grenade wins if it is 3 s later.", 5)


def test_a_gate_and_a_cooldown_are_cured_together(load):
    brain = load(INPUTS + "actions: {a: {cooldown: 5, when: x > 50}, b: {weight: 0.5}}")
    state = brain.decide({"x": 60}, time=0).state
    answer = why_not(brain, {"time": 1, "state": brain.decide(time=0.5, state=state).state}, "a")
    assert answer["remedy"].startswith("a wins if x is above 50 and it is 4")
    assert brain.decide(**answer["request"]).action == "a"


@pytest.mark.parametrize(
    ("gate", "count", "remedy"),
    [
        ("count(e) > 0", 0, "there is one e"),
        ("count(e) >= 7", 2, "e has 7 members"),
        ("count(e) == 0", 3, "there is no e"),
        ("any(e.d > 90)", 0, "there is one e and new_e's d is above 90"),
    ],
)
def test_members_come_and_go_where_no_value_would_do(load, gate, count, remedy):
    brain = load(f"targets: {{e: {{d: {{range: [0, 100]}}}}}}\nactions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}")
    answer = why_not(brain, {"targets": {"e": [{"d": 5}] * count}}, "a")
    assert (answer["remedy"], brain.decide(**answer["request"]).action) == (f"a wins if {remedy}.", "a")


@pytest.mark.parametrize(("sign", "words", "most"), [(">=", "at least", 12345), (">", "above", 12356)])
def test_a_threshold_in_a_wide_range_keeps_its_digits(load, sign, words, most):
    brain = load(f"inputs: {{gold: {{range: [0, 1000000]}}}}\nactions: {{a: {{when: gold {sign} 12345}}}}")
    answer = why_not(brain, {"inputs": {"gold": 12000}}, "a")
    assert answer["remedy"] == f"a wins if gold is {words} 12345."
    assert 12345 <= answer["request"]["inputs"]["gold"] <= most


def test_where_nothing_would_do_it_says_how_long_it_looked(load):
    answer = why_not(load(INPUTS + "actions: {a: {weight: 0.1}, b: {}}"), {}, "a")
    assert answer["request"] is None and "not found in" in answer["remedy"]


def test_the_command_changes_the_one_member_that_is_asked_for(tmp_path):
    request = {"targets": {"ally": [{"id": "rogue", "health": 36}, {"id": "tank", "health": 280}]}}
    (file := tmp_path / "request.json").write_text(json.dumps(request, indent=2), "utf-16")
    asked = ("why", CONTENT / "healer.yaml", file, "--not")
    answer = json.loads(impel_command(*asked, "heal", "--target", "tank", "--json").stdout)
    assert answer["reason"].startswith("heal on tank was not chosen: heal on rogue scores higher")
    assert answer["request"] is None or impel.load(CONTENT / "healer.yaml").decide(**answer["request"]).target == "tank"
    assert answer["request"] and answer["remedy"].startswith("heal wins if ")
    assert impel_command(*asked, "heal").stdout == "heal was chosen.\n"
    assert 'Did you mean "heal"' in impel_command(*asked, "hael").stderr


@given(BRAINS, st.sampled_from(ACTIONS), st.integers(0, 999))
@settings(max_examples=settings().max_examples // 6)
def test_the_changed_request_always_wins(document, action, seed):
    brain, state = brain_from(document), None
    for (request,) in history(Random(seed), ["me"], 3):
        request |= {"state": state, "seed": seed}
        state = brain.decide(**request).state
    if changed := why_not(brain, request, action)["request"]:
        reply = brain.decide(**changed)
        assert action in [each["action"] for each in (reply.layers or {"": reply.to_dict()}).values()]
