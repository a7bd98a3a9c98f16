"""What lies too deep or too narrow for chance is not called impossible, and what is impossible there still is."""

import json
from random import Random

import pytest

from impel.tools.analysis.checks.checking import warnings_of
from tests.brains import brain_from
from tests.slow import every_nth_quick

PERCENT = {"range": [0, 100]}
PARTS = {
    "inputs": {
        "x": {**PERCENT, "sets": ["low", "middle", "high"]},
        "y": PERCENT,
        "far": {},
        "flag": {"type": "bool"},
        "mood": {"values": ["calm", "angry", "sad"]},
        "at": {"type": "vector"},
    },
    "targets": {"foe": {"distance": PERCENT}},
    "fuzzy": {
        "f": {
            "outputs": {"zeal": {"range": [0, 1], "sets": ["low", "high"]}},
            "rules": ["if x is low then zeal is high", "if x is not low then zeal is low"],
        }
    },
}
MEMORY = {
    "memory": {"alarm": {"range": [0, 1], "half_life": 30}, "unset": {}, "stage": {}},
    "events": {
        "noise": {"do": [{"set": {"alarm": "alarm + 0.3"}}]},
        "cue": {"fields": {"n": PERCENT}, "do": [{"set": {"stage": "event.n"}}]},
    },
}
DEPTH = 60


def warnings(document):
    brain = brain_from(document)
    found = [each for each in warnings_of(brain) if not each.code.startswith("unused_")]
    for each in found:
        assert each.witness is not None
        brain.decide(**json.loads(json.dumps(each.witness)))
    return found


def codes(document):
    return [each.code for each in warnings(document)]


def chain(conditions, name="m", do=lambda n: f"a{n}"):
    states = {
        f"s{n}": {"do": do(n), "transitions": [{"if": each, "to": f"s{n + 1}"}]} for n, each in enumerate(conditions)
    }
    return {"machine": name, "states": {**states, f"s{len(conditions)}": {"do": do(len(conditions))}}}


def with_actions(decide, count=DEPTH + 1, **parts):
    return {**PARTS, "actions": {f"a{n}": {} for n in range(count)}, "decide": decide, **parts}


def test_a_ring_of_fifty_states_has_no_fault():
    states = {f"s{n}": {"do": "a", "transitions": [{"if": "x > 50", "to": f"s{(n + 1) % 50}"}]} for n in range(50)}
    ring = {"inputs": {"x": PERCENT}, "actions": {"a": {}}, "decide": {"machine": "m", "states": states}}
    assert warnings_of(brain_from(ring)) == []


@pytest.mark.parametrize(
    "condition",
    [
        "x == {n} and y > 99.9 and not flag and mood is sad",
        "{n} < time_in_state < {n}.01",
        "time_in_state > 2 + 8 * random()",
        "random() < 0.00001",
        "done(a{n}) and x < 1",
        "failed(a{n}) and time_in_state > 1000",
        "time_since(a0, 9999) < 5 and y > 99",
        "running(a{n}) and far < -{n}000",
        "x + y > 199 or x - y > 99.5",
        "distance(at, vector({n}, 3)) < 0.1",
        "count(foe.distance < 1) >= 7",
        "50 < lowest(foe.distance, 0) < 50.5",
        "zeal > 0.66 and y < 0.1",
        "sin(y / 10) > 0.99 and x is very high",
        "alarm > 0.5 and x > 99",
        "alarm < 2 and stage == {n}.25",
    ],
)
def test_the_end_of_a_long_chain_is_reached(condition):
    document = with_actions(
        chain([condition.format(n=n) for n in range(DEPTH)]), **MEMORY if "alarm" in condition else {}
    )
    assert codes(document) == []


@pytest.mark.parametrize("condition", ["x > 100", "x > 60 and x < 40", "time_in_state < 0", "unset > 0", "zeal > 0.99"])
@pytest.mark.slow
def test_a_chain_that_is_broken_deep_down_loses_all_that_follows(condition):
    conditions = [condition if n == DEPTH - 2 else "x > 50" for n in range(DEPTH)]
    found = warnings(with_actions(chain(conditions), **MEMORY))
    assert [each.message.split(":")[0] for each in found] == [
        *(f"a{n} never wins" for n in (DEPTH - 1, DEPTH)),
        *(f"s{n} is never reached" for n in (DEPTH - 1, DEPTH)),
    ]
    assert brain_from(with_actions(chain(conditions), **MEMORY)).decide(**found[2].witness).action == f"a{DEPTH - 2}"


def test_states_that_lead_only_to_each_other_are_not_reached():
    machine = chain(["x > 50"] * DEPTH, do=lambda _: "a0")
    for name, other in (("p", "q"), ("q", "p")):
        machine["states"][name] = {"do": "a0", "transitions": [{"if": "x > 50", "to": other}]}
    assert [each.message for each in warnings(with_actions(machine, 1))] == [
        f"{name} is never reached: only unreachable states lead to it." for name in "pq"
    ]


def test_deep_faults_of_every_kind_are_found():
    machine = chain(["x > 50"] * DEPTH)
    machine["states"]["s50"]["transitions"].append({"if": "x > 60", "to": "s0"})
    machine["states"]["s52"]["do"] = {
        "rules": [{"if": "y < 50", "then": "a52"}, {"if": "y < 9", "then": "a0"}, {"then": "a0"}]
    }
    machine["states"]["s54"]["transitions"] = [{"to": "s55"}]
    machine["states"]["s54"]["do"] = {"if": "x > 50", "then": "a0", "else": "a54"}
    del machine["states"]["s56"]["do"]
    assert sorted(each.message.split(":")[0][:30] for each in warnings(with_actions(machine))) == [
        "Nothing is chosen in under 0.1",
        "This rule never fires",
        "This transition is never taken",
        "a54 never wins",
        "a56 never wins",
    ]


def test_what_a_state_never_runs_is_not_running_in_it():
    assert codes(with_actions(chain(["x > 50", "running(a0) and running(a1)"], do=lambda n: f"a{min(n, 1)}"), 2)) == [
        "unreachable_state"
    ]
    assert codes(with_actions(chain(["x > 50", "time_since(a1, -1) < 0"], do=lambda n: f"a{min(n, 1)}"), 2)) == [
        "unreachable_state"
    ]


def test_machines_in_machines_are_reached_through_timers_and_draws():
    def inner(n):
        return chain(["time_in_state > 5 and y < 1"] * 12, f"inner{n}", lambda m: f"a{13 * n + m}")

    machine = chain(["time_in_state > 600 and x > 99"] * 9, do=inner)
    machine["states"]["s8"]["transitions"][0]["to"] = {"s0": 1e6, "s9": 1}
    machine["any"] = [{"if": "flag", "to": "s0"}]
    assert codes({**with_actions(None, 130), "decide": None, "layers": {"slow": {"every": 2, "decide": machine}}}) == []


@pytest.mark.parametrize(
    "condition",
    [
        lambda n: f"f{n}" if n % 3 else f"not f{n}",
        lambda n: f"x < {(n + 1) / 2000}",
        lambda n: f"x == {n % 15} and y == {n // 15}",
        lambda n: f"mood is {('calm', 'angry', 'sad')[n % 3]} and far > {10_000 - n}",
    ],
    ids=["flags", "thresholds", "pairs", "enums"],
)
@pytest.mark.parametrize("form", every_nth_quick(["rules", "weights", "priorities"], 2))
def test_each_of_many_rules_or_actions_has_its_turn_but_a_hidden_one(condition, form):
    conditions = [*map(condition, range(150)), condition(140), "true"]
    document = with_actions({"rules": [{"if": each, "then": f"a{n}"} for n, each in enumerate(conditions)]}, 152)
    document["inputs"] = PARTS["inputs"] | {f"f{n}": {"type": "bool"} for n in range(150) if "f1" in conditions}
    if form != "rules":
        key = "weight" if form == "weights" else "priority"
        document["actions"] = {f"a{n}": {"when": each, key: 0.9**n} for n, each in enumerate(conditions)}
        document["decide"] = None
    found = [each.message.split(":")[0] for each in warnings(document)]
    assert found == ["a150 never wins", *["This rule never fires"] * (form == "rules")]


def test_a_narrow_peak_is_neither_flat_nor_a_loser():
    def peak(at):
        return {
            "consider": [
                {
                    "input": "x * 0.3 + y * 0.7",
                    "range": [0, 100],
                    "curve": {"points": [[at - 1e-7, 0], [at, 1], [at + 1e-7, 0]]},
                }
            ]
        }

    actions = {f"a{n}": peak((n + 0.37) / 50) for n in range(50)}
    assert codes({**PARTS, "actions": {**actions, "rest": {"weight": 0.5}}}) == []


def test_a_faint_chance_is_a_chance():
    actions = {"often": {}, "rare": {"weight": 1e-9}, "never": {"weight": 0}}
    found = warnings({"actions": actions, "decide": {"utility": "all", "select": "weighted"}})
    assert [each.message.split(":")[0] for each in found] == ["never never wins"]


def test_rules_that_part_where_chance_does_not_look_are_no_twins():
    rules = [f"if x + y > {100 + n / 1e6} then zeal is low" for n in range(5)] + ["if true then zeal is high"]
    assert codes({**PARTS, "fuzzy": {"f": {**PARTS["fuzzy"]["f"], "rules": rules}}, "outputs": ["zeal"]}) == []


def test_each_step_of_a_long_plan_is_taken_but_a_dearer_and_a_useless_one():
    steps = {f"a{n}": {"when": f"f{n - 1} and y > 1" if n else "true", "effects": {f"f{n}": True}} for n in range(40)}
    steps |= {"dear": {**steps["a7"], "cost": 2}, "useless": {"effects": {"x": 0}}}
    inputs = {"x": PERCENT, "y": PERCENT, **{f"f{n}": {"type": "bool"} for n in range(40)}}
    decide = {"plan": list(steps), "goals": [{"reach": "f39"}], "else": "rest"}
    dear, useless = warnings({"inputs": inputs, "actions": {**steps, "rest": {}}, "decide": decide})
    assert dear.message.endswith("It was never part of the best plan.")
    assert useless.message == "useless never wins: only plans list it, and nothing that it changes affects their goals."


def test_of_many_divisions_only_the_unguarded_is_told():
    actions = {
        f"a{n}": {
            "when": f"x > {n} and y != {n + (n == 30)}",
            "priority": n,
            "outputs": {"o": f"1 / (y - {n})"},
        }
        for n in range(40)
    }
    (found,) = warnings({**PARTS, "actions": {**actions, "rest": {"weight": 0.1}}})
    assert (found.code, found.witness["inputs"]["y"]) == ("division_by_zero", 30)


def equalities(length, start):
    links = [f"x{n + 1} == x{n} + 5" if n % 3 else f"x{n} - 3 == x{n + 1}" for n in range(length)]
    return [start, *links, f"x{length + 1} == 2 * x{length}"]


@pytest.mark.parametrize("order", ["forwards", "backwards", "shuffled", "nested"])
@pytest.mark.parametrize(
    ("length", "start"), [(1, "x0 == 317"), (40, "x0 == 317"), (6, "x3 == 317"), (6, "317 < x0 < 318")]
)
def test_a_chain_of_equalities_is_solved_in_any_order(length, start, order):
    links = equalities(length, start)[:: 1 if order == "forwards" else -1]
    if order == "shuffled":
        Random(length).shuffle(links)
    cut = len(links) // 2
    decide = {"if": " and ".join(links[cut:] if order == "nested" else links), "then": "open", "else": "wait"}
    if order == "nested":
        decide = {"if": " and ".join(links[:cut]), "then": decide, "else": "wait"}
    inputs = {f"x{n}": {"range": [0, 1000]} for n in range(length + 2)}
    assert codes({"inputs": inputs, "actions": {"open": {}, "wait": {}}, "decide": decide}) == []


def test_a_chain_that_leaves_its_range_is_still_reported():
    inputs = {f"x{n}": {"range": [0, 1000]} for n in range(5)}
    actions = {"open": {"when": " and ".join(equalities(3, "x0 == 600"))}, "wait": {"weight": 0.1}}
    assert "never_wins" in codes({"inputs": inputs, "actions": actions})
