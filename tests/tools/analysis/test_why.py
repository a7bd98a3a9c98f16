import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.tools.analysis.why.answer import why_not
from tests.brains import CONTENT, brain_from
from tests.processes import impel_command
from tests.runtime.state.histories import ACTIONS, BRAINS, history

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
def test_it_names_the_cause_and_the_smallest_remedy(load, text, reason, remedy):
    brain = load(INPUTS + text)
    answer = why_not(brain, {}, "a")
    assert (reason in answer["reason"], answer["remedy"]) == (True, f"a wins if {remedy}."), answer
    assert brain.decide(**answer["request"]).action == "a"


def test_a_cooldown_is_remedied_by_no_input_but_by_time():
    guard, inputs = impel.load(CONTENT / "guard.yaml"), {"health": 100, "sees_enemy": True}
    answer = why_not(guard, {"inputs": inputs, "time": 2, "state": guard.decide(inputs, time=0).state}, "grenade")
    assert answer["reason"] == "grenade was not chosen: it is cooling down."
    assert (answer["remedy"], answer["request"]["time"]) == ("grenade wins if it is 3 s later.", 5)


def test_a_gate_and_a_cooldown_are_remedied_together(load):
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


EVENTS = """memory: {alarm: {}}
events: {hit: {fields: {damage: {range: [0, 9], default: 1}}, do: [{set: {alarm: alarm + event.damage}}]}, tick: {}}
"""
HIT, TICK = {"type": "hit"}, {"type": "tick"}
DONE, FAILED = ({"action": "b", "status": status} for status in ("done", "failed"))


@pytest.mark.parametrize(
    ("gate", "events_and_reports", "remedy"),
    [
        ("alarm < 1", {"events": [TICK, HIT]}, "there is no event hit"),
        ("alarm < 1", {"events": [HIT, TICK, HIT]}, "there is no event hit"),
        ("alarm < 3", {"events": [HIT, HIT | {"damage": 5}]}, "the event hit is left out (number 2 of 2)"),
        ("alarm < 1 or (armed and x > 50)", {"events": [HIT]}, "there is no event hit"),
        ("alarm < 1 and x > 50", {"events": [HIT, TICK]}, "x is above 50 and there is no event hit"),
        ("not failed(b)", {"ended": [FAILED]}, "there is no report that b has ended"),
        ("done(b)", {"ended": [FAILED]}, "b is reported as done"),
        ("done(b) and armed", {"ended": [FAILED]}, "b is reported as done and armed is true"),
        ("failed(b)", {}, "b is reported as failed"),
        ("alarm > 5", {}, "there is an event hit with damage 9"),
        (
            "alarm < 1 and not done(b)",
            {"events": [HIT], "ended": [DONE]},
            "there is no event hit and there is no report that b has ended",
        ),
    ],
)
def test_events_and_reports_are_left_out_changed_or_added(load, gate, events_and_reports, remedy):
    brain = load(f"{INPUTS}{EVENTS}actions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}")
    state = brain.decide(time=0, events=[HIT] * ("alarm <" in gate)).state | {"memory:alarm": 0.0}
    answer = why_not(brain, {"time": 1, "state": state, **events_and_reports}, "a")
    assert (answer["remedy"], brain.decide(**answer["request"]).action) == (f"a wins if {remedy}.", "a")
    assert (TICK in answer["request"].get("events", ())) == (TICK in events_and_reports.get("events", ()))


@pytest.mark.parametrize(
    ("gate", "remedy", "value"),
    [
        ("not ammo == 0", "ammo is at least 1", 1),
        ("ammo % 7 == 5", "ammo is 5", 5),
        ("ammo == spare", "ammo is 13", 13),
        ("aim == lead", "aim is 0.123", 0),
    ],
)
def test_an_equality_is_met_and_a_counter_stays_whole(load, gate, remedy, value):
    inputs = "ammo: {range: [0, 1000]}, spare: {range: [0, 20]}, aim: {range: [0, 1]}, lead: {range: [0, 0.2]}"
    brain = load(f"inputs: {{{inputs}}}\nactions: {{a: {{when: {gate}}}}}")
    answer = why_not(brain, {"inputs": {"ammo": 0, "spare": 13, "aim": 0.9, "lead": 0.123}}, "a")
    assert (answer["remedy"], answer["request"]["inputs"]["ammo"]) == (f"a wins if {remedy}.", value)


def test_a_brain_that_reads_the_time_may_only_have_to_wait(load):
    answer = why_not(load("actions: {a: {when: time >= 30}}"), {"time": 10}, "a")
    assert (answer["remedy"], answer["request"]["time"]) == ("a wins if it is 20 s later.", 30)


@pytest.mark.parametrize(("more", "states", "limit"), [(", max_steps: 4", 1000, "max_steps"), ("", 5, "5 states")])
def test_a_search_that_was_cut_is_named_with_its_goal_and_limit(load, monkeypatch, more, states, limit):
    monkeypatch.setenv("IMPEL_MAX_SEARCH_STATES", str(states))
    text = "inputs: {wood: {range: [0, 20]}}\nactions: {chop: {effects: {wood: wood + 1}}, idle: {}}\n"
    brain = load(text + f"decide: {{plan: [chop], goals: [{{reach: wood >= 13}}], else: idle{more}}}")
    reason = why_not(brain, {"inputs": {"wood": 0}}, "chop")["reason"]
    assert 'yielded nothing. The search for the goal "wood >= 13" reached ' in reason and limit in reason


def test_where_nothing_would_do_it_says_how_long_it_looked(load):
    answer = why_not(load(INPUTS + "actions: {a: {weight: 0.1}, b: {}}"), {}, "a")
    assert answer["request"] is None and "No change that makes it win" in answer["remedy"]


def test_the_command_changes_the_one_member_that_is_asked_for(tmp_path):
    request = {"targets": {"ally": [{"id": "rogue", "health": 36}, {"id": "tank", "health": 280}]}}
    (file := tmp_path / "request.json").write_text(json.dumps(request, indent=2), "utf-16")
    asked = ("why", CONTENT / "healer.yaml", file, "--not")
    answer = json.loads(impel_command(*asked, "heal", "--target", "tank", "--json").stdout)
    assert answer["reason"].startswith("heal on tank was not chosen: heal on rogue scores higher")
    assert answer["request"] is None or impel.load(CONTENT / "healer.yaml").decide(**answer["request"]).target == "tank"
    assert answer["request"] and answer["remedy"].startswith("heal on tank wins if ")
    assert impel_command(*asked, "heal").stdout == "heal was chosen.\n"
    assert 'Did you mean "heal"' in impel_command(*asked, "hael").stderr


@pytest.mark.slow
@given(BRAINS, st.sampled_from(ACTIONS), st.integers(0, 999))
@settings(max_examples=settings().max_examples // 12)
def test_the_changed_request_always_wins(document, action, seed):
    brain, state = brain_from(document), None
    for (request,) in history(Random(seed), ["me"], 3):
        request |= {"state": state, "seed": seed}
        state = brain.decide(**request).state
    if changed := why_not(brain, request, action)["request"]:
        reply = brain.decide(**changed)
        assert action in [each["action"] for each in (reply.layers or {"": reply.to_dict()}).values()]
