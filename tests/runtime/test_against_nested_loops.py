import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.runtime.nested_loops import Author, as_columns

SEEDS = st.integers(0, 2**32)


def targets_of(author, reply):
    return reply.get("targets") or {author.actions[reply["action"]][0][0]: reply["target"]}


def assert_decides_as_nested_loops(seed):
    author = Author(seed)
    brain = author.brain()
    for request in (author.request() for _ in range(8)):
        options = sorted(author.expected_options(request), key=operator.itemgetter(2), reverse=True)
        explained = brain.decide(**request, explain=True, ranked=5)
        assert explained.explain["values"] == author.expected_values(request)
        ranked = [(each["action"], targets_of(author, each), each["score"]) for each in explained.ranked]
        assert ranked == [option[:3] for option in options[:5]]
        for reply in (explained.to_dict(), brain.decide(**request).to_dict()):
            found = reply["action"] and (reply["action"], targets_of(author, reply), reply["score"], reply["outputs"])
            assert found == (options[0] if options else None)


@given(seed=SEEDS)
def test_generated_brains_decide_as_nested_loops_do(seed):
    assert_decides_as_nested_loops(seed)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 1000, 250))
def test_many_generated_brains_decide_as_nested_loops_do(first):
    for seed in range(first, first + 250):
        assert_decides_as_nested_loops(seed)


@given(seed=SEEDS, agents=st.sampled_from([1, 9, 40]), most_members=st.sampled_from([2, 7]), is_drawn=st.booleans())
def test_a_batch_equals_single_calls(seed, agents, most_members, is_drawn):
    author = Author(seed)
    brain = author.brain(decide={"utility": "all"} | ({"select": "weighted", "top": 3} if is_drawn else {}))
    requests = [author.request(most_members) for _ in range(agents)]
    batch = brain.decide_batch(**as_columns(requests), seed=3)
    explained = brain.decide_batch(**as_columns(requests[:3]), seed=3, explain=True)
    for agent, request in enumerate(requests):
        single = brain.decide(**request, id=agent, seed=3, explain=agent < 3)
        assert agent >= 3 or explained.explain[agent] == single.explain
        assert [*brain.actions, None][batch.action_index[agent]] == single.action
        assert batch.state[agent] == {key: value for key, value in single.state.items() if key != "agent"}
        if single.action is None:
            continue
        groups = author.actions[single.action][0]
        ids = {group: [each["id"] for each in members] for group, members in request["targets"].items()}
        ids["ability"] = author.rows
        indices = batch.target_indices or {groups[0]: batch.target_index}
        chosen = {group: ids[group][column[agent]] for group, column in indices.items() if column[agent] >= 0}
        assert (chosen, batch.score[agent]) == (targets_of(author, single.to_dict()), single.score)
        assert ids[groups[0]][batch.target_index[agent]] == single.target
        assert {name: batch.outputs[name][agent] for name in single.outputs} == single.outputs
        if is_drawn:
            best = sorted(author.expected_options(request), key=operator.itemgetter(2), reverse=True)[:3]
            assert (single.action, chosen) in [option[:2] for option in best]
