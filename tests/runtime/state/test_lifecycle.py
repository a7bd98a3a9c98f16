import pytest

import impel
from tests.brains import brain_from
from tests.runtime.state.agents import Agent, foes

NUMBERS = {name: {"default": 0} for name in "abc"}
FOE = {"foe": {"gap": {}}}


def agent_with(actions, **more):
    return Agent(brain_from({"inputs": NUMBERS, "targets": FOE, "actions": actions, **more}))


def test_a_pair_starts_once_and_again_after_another_or_nothing():
    agent = agent_with({"walk": {"score": "a"}, "run": {"score": "b"}})
    steps = [{"a": 1}, {}, {"b": 2}, {"b": 0}, {"a": 0}, {"a": 1}]
    assert [agent.does(0, **step) for step in steps] == ["walk!", "walk", "run!", "walk!", "None", "walk!"]


def test_inertia_holds_against_a_little_more_and_stays_out_of_the_score():
    agent = agent_with({"walk": {"score": 0.5}, "run": {"score": "b"}}, decide={"utility": "all", "inertia": 0.25})
    agent.at(0)
    assert (agent.at(1, b=0.6).score, agent.reason("run", 2)) == (0.5, "walk is running, and inertia keeps it ahead")
    assert agent.does(3, b=0.63) == "run!"


def test_a_committed_action_ends_with_its_target_and_takes_no_neighbour():
    agent = agent_with(
        {"bite": {"for": "foe", "when": "a > 0", "score": "1 / foe.gap", "duration": 9}, "idle": {"score": 0.01}}
    )
    assert agent.does(0, a=1, targets=foes(x=1, y=2)) == "bite:x!"
    assert agent.does(1, a=0, targets=foes(y=0.1, x=50)) == "bite:x"
    assert agent.does(2, targets=foes(y=1)) == "idle!"
    assert agent.does(3, targets=foes(x=1, y=1)) == "idle"


def test_commitment_beats_its_own_priority_but_not_a_higher_one():
    agent = agent_with(
        {"cast": {"score": "a", "duration": 5}, "hit": {"score": "b"}, "duck": {"score": "c", "priority": 1}}
    )
    agent.at(0, a=1)
    assert agent.reason("hit", 1, a=0, b=9) == "the agent is committed to cast"
    assert [agent.does(2, c=1), agent.does(3, c=0)] == ["duck!", "hit!"]


def test_a_duration_is_fixed_at_the_start_and_has_some_slack():
    agent = agent_with({"cast": {"score": "a", "duration": "b"}, "idle": {"score": 0.1}})
    agent.at(0.1, a=1, b=0.2)
    assert [agent.does(0.2985, a=0, b=99), agent.does(0.2995)] == ["cast", "idle!"]


def test_a_report_ends_what_waits_for_it_and_holds_until_the_next_start():
    agent = agent_with(
        {"load": {"score": "a", "duration": "until_done"}}, values={"ok": "done(load)", "bad": "failed(load)"}
    )
    agent.at(0, a=1)
    assert [agent.does(1e6, a=0), agent.does(1e6, ended={"load": "done"})] == ["load", "None"]
    assert [agent.value(name, 1e6) for name in ("ok", "bad")] == [1, 0]
    agent.at(1e6, a=1)
    assert agent.value("ok", 1e6) == 0


def test_a_cooldown_happens_once_and_outlasts_its_branch():
    agent = agent_with({"throw": {"cooldown": 5}, "hide": {}}, decide={"if": "a > 0", "then": "throw", "else": "hide"})
    assert [agent.does(0, a=1), agent.does(0), agent.does(1, a=0)] == ["throw!", "None", "hide!"]
    assert [agent.reason("throw", 4.9, a=1), agent.does(5)] == ["it is cooling down", "throw!"]


def test_a_failure_bans_only_the_member_that_it_was_started_on():
    agent = agent_with({"sit": {"for": "foe", "score": "1 / foe.gap", "retry_after": 10}})
    agent.at(0, targets=foes(x=1, y=2, z=3))
    assert [agent.does(1, ended={"sit": "failed"}), agent.does(2, ended={"sit": "failed"})] == ["sit:y!", "sit:z!"]
    assert [agent.does(10.9), agent.does(11)] == ["sit:z", "sit:x!"]
    assert list(agent.state["retries:sit"].values()) == [[10, 2]]


def test_abort_if_ends_a_commitment_and_sees_what_was_running():
    agent = agent_with({"cast": {"duration": 9, "abort_if": "running(cast) and a > 0"}})
    assert [agent.does(0, a=1), agent.reason("cast", 1)] == ["cast!", "its abort_if holds: running(cast) and a > 0"]
    assert agent.does(2) == "cast!"


def test_time_since_counts_from_the_last_start():
    agent = agent_with({"wave": {"score": "a"}}, values={"since": "time_since(wave, -1)", "now": "time"})
    assert [agent.value("since", 2, a=1), agent.value("since", 5), agent.value("now", 7)] == [-1, 3, 7]


def test_a_weighted_draw_is_not_made_again_while_its_pair_is_in_the_pool():
    agent = agent_with({"walk": {"score": "a"}, "run": {}}, decide={"utility": "all", "select": "weighted"})
    assert len({agent.at(time, a=1).action for time in range(60)}) == 1


def test_time_that_goes_backwards_has_not_passed():
    agent = agent_with({"throw": {"cooldown": 5}})
    agent.at(1.8e12)
    agent.at(1.8e12 + 3)
    assert agent.at(0).warnings == ["Time went backwards, from 1800000000003 to 0, so none has passed for the agent."]
    assert [agent.does(1.998), agent.does(2)] == ["None", "throw!"]


def test_only_a_brain_that_depends_on_time_needs_it():
    timed, plain = agent_with({"throw": {"cooldown": 5}}).brain, agent_with({"walk": {"duration": "until_done"}}).brain
    assert plain.decide(state=plain.decide().state).started is False
    with pytest.raises(impel.RequestError, match="time: This brain depends on time"):
        timed.decide(state=timed.decide().state)


def test_agents_that_share_a_brain_share_nothing_else():
    first = agent_with({"throw": {"cooldown": 5}})
    assert [first.does(0), Agent(first.brain).does(0), first.does(1)] == ["throw!", "throw!", "None"]


def test_a_report_of_no_action_is_named():
    (warning,) = agent_with({"throw": {}}).at(0, ended={"thorw": "done"}).warnings
    assert warning == '"thorw" was reported as ended, but it is not an action. Did you mean "throw"?'


@pytest.mark.parametrize("action", [{"retry_after": "a"}, {"for": "foe", "retry_after": "a + foe.gap"}])
def test_the_wait_for_a_retry_is_fixed_at_the_start(action):
    agent = agent_with({"sit": action})
    agent.at(0, a=1, targets=foes(x=0))
    assert [agent.at(1, a=50, ended={"sit": "failed"}).started, agent.at(2).started] == [False, True]


def test_a_retry_that_an_edit_adds_applies_to_the_running_pair():
    agent = agent_with({"sit": {"for": "foe"}})
    agent.at(0, targets=foes(x=0, y=0))
    agent.brain = agent_with({"sit": {"for": "foe", "retry_after": 30}}).brain
    assert agent.does(1, ended={"sit": "failed"}) == "sit:y!"


@pytest.mark.parametrize(
    ("pool", "reason"),
    [
        ({"top": 1}, "walk scores higher"),
        ({"within": 0.2}, "it is not within 20% of the best, so it was not in the draw"),
        ({}, "walk is running, so there was no new draw"),
    ],
)
def test_an_option_is_told_whether_it_took_part_in_a_draw(pool, reason):
    agent = agent_with({"walk": {}, "run": {"score": "a"}}, decide={"utility": "all", "select": "weighted", **pool})
    agent.at(0)
    assert agent.reason("run", 1, a=0.5) == reason
