"""Expressions in place of a range's ends and of a utility decider's numbers, and a machine that starts anew."""

import pytest

from impel import ContentError
from tests.brains import brain_from
from tests.runtime.state.agents import foes


@pytest.mark.parametrize(
    ("ends", "b", "scores"),
    [
        (["b", 0], 4, [1, 1, 0.75, 0]),
        ([0, "2 * b"], 2, [0, 0, 0.25, 1]),
        (["b", 0], 0, [1, 1, 0, 0]),
        ([0, "b"], 0, [0, 0, 1, 1]),
        (["b", "b"], 1, [0, 0, 0, 1]),
    ],
)
def test_a_range_may_end_at_an_expression(agent_of, ends, b, scores):
    agent = agent_of(actions={"hit": {"consider": [{"input": "a", "range": ends}]}}, decide="hit")
    assert [agent.at(0, a=a, b=b).score for a in (-1, 0, 1, 5)] == scores


def test_each_member_may_have_its_own_range(agent_of):
    agent = agent_of(actions={"hit": {"for": "foe", "consider": [{"input": "a", "range": [0, "foe.gap"]}]}})
    decision = agent.at(0, a=1, targets=foes(far=8, near=2))
    assert (decision.target, decision.score) == ("near", 0.5)


SCORED = {"first": {"score": 1}, "second": {"score": 0.9}, "third": {"score": 0.5}, "fourth": {"score": 0.4}}


def drawn(agent_of, a, **settings):
    agent, found = agent_of(actions=SCORED, decide={"utility": "all", "select": "weighted", **settings}), set()
    for time in range(60):
        agent.state = None
        found.add(agent.at(time, a=a).action)
    return [name for name in SCORED if name in found]


@pytest.mark.parametrize(
    ("key", "a", "count"),
    [("top", -3, 1), ("top", 2.9, 2), ("top", 1e300, 4), ("within", -1, 1), ("within", 0.5, 3), ("within", 7, 4)],
)
def test_a_draw_keeps_what_its_expressions_say(agent_of, key, a, count):
    assert drawn(agent_of, a, **{key: "a"}) == list(SCORED)[:count]


def test_each_agent_of_a_batch_has_its_own_top():
    decide = {"utility": "all", "select": "weighted", "top": "a"}
    brain = brain_from({"inputs": {"a": {}}, "actions": SCORED, "decide": decide})
    chosen = brain.decide_batch({"a": [1, 3] * 200}, seed=0).action_index
    assert (set(chosen[::2]), set(chosen[1::2])) == ({0}, {0, 1, 2})


def test_an_explanation_gives_the_settings_as_they_came_out(agent_of):
    agent = agent_of(actions=SCORED, decide={"utility": "all", "select": "weighted", "top": "a + 0.5", "within": "b"})
    assert "not among the best 2," in agent.reason("third", 0, a=2, b=1)
    assert "not within 20% of the best" in agent.reason("third", 0, a=4, b=0.2)


def test_inertia_may_be_an_expression(agent_of):
    agent = agent_of(actions={"stay": {"score": 1}, "go": {"score": "a"}}, decide={"utility": "all", "inertia": "b"})
    steps = [(0, 0), (0.9, -5), (1.4, 0.5), (1.4, 0.3)]
    assert [agent.at(time, a=a, b=b).action for time, (a, b) in enumerate(steps)] == ["stay", "stay", "stay", "go"]


@pytest.mark.parametrize(("key", "text"), [("top", "2.5"), ("top", ""), ("within", "20"), ("inertia", "-1")])
def test_a_number_in_quotes_is_no_expression(agent_of, key, text):
    with pytest.raises(ContentError, match=r"should be a (whole )?number"):
        agent_of(actions=SCORED, decide={"utility": "all", "select": "weighted", key: text})


def test_a_range_in_quotes_is_no_expression(agent_of):
    with pytest.raises(ContentError, match="Remove the quotes"):
        agent_of(actions={"hit": {"consider": [{"input": "a", "range": [0, "0"]}]}})


def test_a_setting_has_one_value_for_the_agent(agent_of):
    with pytest.raises(ContentError, match="a decider needs a single value"):
        agent_of(actions=SCORED, decide={"utility": "all", "inertia": "foe.gap"})


def interrupted(on_return):
    states = {
        "one": {"do": "first", "transitions": [{"if": "time_in_state >= 2", "to": "two"}]},
        "two": {"do": "second"},
    }
    return {"if": "a > 0", "then": "third", "else": {"machine": "m", "on_return": on_return, "states": states}}


@pytest.mark.parametrize(
    ("on_return", "after"), [("resume", ["second"] * 3), ("restart", ["first", "first", "second"])]
)
def test_a_machine_that_is_reached_again(agent_of, on_return, after):
    agent = agent_of(actions=SCORED, decide=interrupted(on_return))
    actions = [agent.at(time, a=int(time == 4)).action for time in range(8)]
    assert actions == ["first", "first", "second", "second", "third", *after]


def test_a_held_layer_restarts_no_machine(agent_of):
    agent = agent_of(actions=SCORED, layers={"slow": {"every": 2, "decide": interrupted("restart")}})
    assert [agent.at(time, a=time % 2).action for time in range(5)] == ["first", "first", "second", "second", "second"]


def test_a_top_of_all_is_left_out(agent_of):
    with pytest.raises(ContentError, match='leave "top" out'):
        agent_of(actions=SCORED, decide={"utility": "all", "select": "weighted", "top": "all"})
