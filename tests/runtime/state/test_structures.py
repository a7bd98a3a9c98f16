from collections import Counter

import pytest

from tests.brains import brain_from
from tests.runtime.state.agents import Agent, foes
from tests.syntax.yaml.marked import VARIABLES, assert_reported

INPUTS = {
    **{name: {"type": "bool", "default": False} for name in "pqr"},
    "sky": {"values": ["dry", "wet", "icy"], "default": "dry"},
}
ACTIONS = {"a": {}, "b": {}, "c": {}, "gated": {"when": "q"}, "worthless": {"score": -1}}


def agent_with(decide, **actions):
    return Agent(brain_from({"inputs": INPUTS, "actions": ACTIONS | actions, "decide": decide}))


def layered(layers, **actions):
    document = {"inputs": INPUTS, "targets": {"foe": {"gap": {}}}, "actions": ACTIONS | actions, "layers": layers}
    return Agent(brain_from(document))


def test_a_rule_that_yields_nothing_passes_to_the_next():
    agent = agent_with({"rules": [{"if": "p", "then": "gated"}, {"then": "worthless"}]})
    assert [agent.at(0, p=True).action, agent.at(0, q=True).action] == ["worthless", "gated"]


def test_a_tree_does_not_fall_back_from_the_branch_that_it_took():
    agent = agent_with(
        {"switch": "sky", "cases": {"dry": {"if": "p", "then": "gated", "else": "a"}, "wet": "b"}, "else": "c"}
    )
    assert [agent.at(0, **step).action for step in ({}, {"p": True}, {"sky": "wet"}, {"sky": "icy"})] == [
        "a",
        None,
        "b",
        "c",
    ]


def test_a_machine_takes_one_transition_a_decision_even_its_first():
    states = {
        "one": {"do": "a", "transitions": [{"to": "two"}]},
        "two": {"transitions": [{"to": "three"}]},
        "three": {"do": "c"},
    }
    agent = agent_with({"machine": "m", "states": states})
    assert [agent.at(0).action, agent.at(0).action] == [None, "c"]


def test_any_to_the_current_state_stays_and_an_own_transition_enters_again():
    states = {
        "one": {"do": {"if": "time_in_state >= 5", "then": "b", "else": "a"}, "transitions": [{"if": "q", "to": "one"}]}
    }
    agent = agent_with({"machine": "m", "any": [{"if": "p", "to": "one"}], "states": states})
    agent.at(100)
    assert [agent.at(105, p=True, q=True).action, agent.at(106, p=False).action] == ["b", "a"]


def test_a_nested_machine_restarts_when_its_state_is_entered():
    inner = {
        "machine": "inner",
        "states": {"x": {"do": "a", "transitions": [{"if": "q", "to": "y"}]}, "y": {"do": "b"}},
    }
    states = {
        "in": {"do": inner, "transitions": [{"if": "p", "to": "out"}]},
        "out": {"do": "c", "transitions": [{"to": "in"}]},
    }
    agent = agent_with(
        {
            "machine": "outer",
            "states": {
                name + "side": {**s, "transitions": [{**t, "to": t["to"] + "side"} for t in s["transitions"]]}
                for name, s in states.items()
            },
        }
    )
    steps = [{"q": True}, {"q": False}, {"p": True}, {"p": False}]
    assert [agent.at(0, **step).action for step in steps] == ["b", "b", "c", "a"]


def test_a_machine_below_a_branch_that_is_not_taken_stands_still():
    machine = {"machine": "m", "states": {"x": {"do": "a", "transitions": [{"if": "q", "to": "y"}]}, "y": {"do": "b"}}}
    agent = agent_with({"if": "p", "then": "c", "else": machine})
    assert [agent.at(0, **step).action for step in ({}, {"p": True, "q": True}, {"p": False, "q": False})] == [
        "a",
        "c",
        "a",
    ]


def test_a_random_transition_draws_by_weight():
    states = {"x": {"transitions": [{"to": {"y": 3, "z": 1, "x": 0}}]}, "y": {"do": "a"}, "z": {"do": "b"}}
    batch = agent_with({"machine": "m", "states": states}).brain.decide_batch(id=range(20_000), seed=1)
    shares = Counter(batch.action_index.tolist())
    assert (set(shares), shares[0] / 20_000) == ({0, 1}, pytest.approx(0.75, abs=0.01))


def test_the_explanation_follows_the_path_through_a_machine():
    states = {"x": {"transitions": [{"if": "p", "to": "y"}]}, "y": {"do": {"utility": ["gated"], "else": "b"}}}
    agent = agent_with({"machine": "m", "states": states})
    agent.at(0)
    machine, utility, action = agent.at(0, p=True, explain=True).explain["path"]
    assert (machine["was"], machine["state"], machine["transition"]) == ("x", "y", "decide.states.x.transitions[0]")
    assert [(step["decider"], step["action"]) for step in (utility, action)] == [("utility", None), ("action", "b")]


def test_a_layer_decides_on_every_third_tick_for_an_hour():
    brain, time, state = layered({"slow": {"every": 0.3, "decide": "a"}}).brain, 0.0, None
    for tick in range(36_000):
        decision = brain.decide(time=time, state=state)
        assert decision.held is (tick % 3 != 0), tick
        time, state = time + 0.1, decision.state


@pytest.mark.parametrize(
    ("change", "is_held"),
    [
        ({}, True),
        ({"targets": foes(y=0.1, x=1)}, True),
        ({"targets": foes(y=2)}, False),
        ({"ended": {"bite": "done"}}, False),
        ({"p": True}, False),
        ({"q": True}, False),
    ],
)
def test_a_layer_decides_early_only_when_its_result_no_longer_stands(change, is_held):
    bite = {
        "for": "foe",
        "when": "not p",
        "abort_if": "q",
        "score": "1 / foe.gap",
        "outputs": {"gap": "foe.gap + time"},
    }
    agent = layered({"jaw": {"every": 10, "decide": "bite"}}, bite=bite)
    first = agent.at(0, targets=foes(x=1, y=2)).layers["jaw"]
    later = agent.at(1, **change).layers["jaw"]
    assert (later == {**first, "started": False, "held": True}, later["held"]) == (is_held, is_held)


def test_a_layer_stores_only_the_outputs_that_it_can_return():
    actions = {f"act_{n}": {"outputs": {f"out_{n}": f"time + {n}"}} for n in range(100)}
    layers = {f"layer_{n}": {"every": 1, "decide": f"act_{n}"} for n in range(100)}
    brain = brain_from({"actions": actions, "layers": layers})
    state = brain.decide(time=0).state
    assert [key for key in state if key.startswith("output:")] == [f"output:layer_{n}:out_{n}" for n in range(100)]
    # An earlier release stored every output for every layer.
    held = brain.decide(time=0.5, state=state | {"output:layer_7:out_8": 0.0})
    assert (held.layers["layer_7"]["held"], held.layers["layer_7"]["outputs"], held.warnings) == (
        True,
        {"out_7": 7},
        [],
    )


def test_layers_share_cooldowns_but_not_what_they_start_together():
    layers = {"left": {"decide": "throw"}, "right": {"decide": {"if": "running(a) or p", "then": "throw"}}}
    agent = layered(layers, throw={"cooldown": 5})
    actions = [[layer["action"] for layer in agent.at(time, p=True).layers.values()] for time in (0, 1)]
    assert actions == [["throw", "throw"], [None, None]]


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("decide: {if: ▶ally.hp > 1, then: a}", "one value for each ally"),
        ("decide: {switch: weather, cases: {▶snow: a}}", '"snow"'),
        ("decide: {machine: m, start: ▶clam, states: {calm: {}}}", 'Did you mean "calm"?'),
        ("decide: {machine: m, states: {calm: {transitions: [{to: {▶wild: 1}}]}}}", 'no state "wild"'),
        ("decide: {plan: [a, ▶heal], goals: []}", "cannot be"),
        ("decide: {lookahead: [a], depth: ▶0, maximize: x}", "1"),
    ],
)
def test_a_mistake_is_placed_and_explained(write, marked, phrase):
    assert_reported(write, marked, phrase, variables=VARIABLES + "actions: {a: {}, heal: {for: ally}}\n")


def test_machines_of_one_name_keep_their_own_states_when_the_file_is_reordered():
    def layer(test):
        states = {"calm": {"do": "a", "transitions": [{"if": test, "to": "mad"}]}, "mad": {"do": "b"}}
        return {"decide": {"machine": "m", "states": states}}

    agent = layered({"arms": layer("p"), "legs": layer("q")})
    agent.at(0, p=True)
    agent.brain = layered({"legs": layer("q"), "arms": layer("p")}).brain
    assert {name: each["action"] for name, each in agent.at(1, p=False).layers.items()} == {"arms": "b", "legs": "a"}
