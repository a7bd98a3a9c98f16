"""Whole columns are read at once where they are plainly right, which must accept and refuse as the careful way does."""

from decimal import Decimal

import numpy as np
import pytest

import impel
from impel.compiler.variables import read_vector
from impel.runtime.requests.plain_lists import plain_vectors
from tests.brains import CONTENT, brain_from

GUARD, HEALER = (impel.load(CONTENT / f"{name}.yaml") for name in ("guard", "healer"))
TICKS = {
    GUARD: {"id": [4, 5, 6], "inputs": {"health": [100, 10, 50], "sees_enemy": [True, False, False]}},
    HEALER: {"id": [4, 5, 6], "targets": {"ally": {"counts": [2, 0, 1], "id": ["a", "b", "a"], "health": [9, 5, 7]}}},
}
ODD = [
    None,
    True,
    1,
    1.5,
    -1,
    1e101,
    10**400,
    float("nan"),
    "",
    "7",
    "007",
    "-1",
    "1,2",
    "null",
    "9" * 16,
    "shoot",
    [1],
    {},
]


def outcome(brain, **request):
    try:
        batch = brain.decide_batch(**request)
    except impel.RequestError as error:
        return error.errors
    return batch.action_index.tolist(), batch.started.tolist(), list(batch.state), batch.warnings


@pytest.mark.parametrize("brain", TICKS)
def test_a_state_as_columns_is_read_as_the_list_of_its_agents_states_is(brain):
    before = brain.decide_batch(**TICKS[brain], time=0).state
    state = before.to_dict()
    for key in state.keys() - {"version", "brain", "agents", "keys", *(() if "time" in before[0] else ["time"])}:
        gap = "" if isinstance(state[key][0], str) else False
        assert repr(state[key]) == repr([each.get(key, gap) for each in before])
        for value in [*ODD, False, 0]:
            as_list = [before[0] | {key: None if value is False or value == "" else value}, *before[1:]]
            as_columns = state | {key: [value, *state[key][1:]]}
            outcomes = [outcome(brain, **TICKS[brain], time=1, state=each) for each in (as_list, as_columns)]
            assert outcomes[0] == outcomes[1], (key, value)


@pytest.mark.parametrize("key", [None, 4, "", "-4", "4,5", "null", "4.0", "9" * 16, ["4"]])
def test_a_garbled_key_of_an_agent_is_refused(key):
    state = GUARD.decide_batch(**TICKS[GUARD], time=0).state.to_dict() | {"keys": [key, "5", "6"]}
    assert [error.path for error in outcome(GUARD, **TICKS[GUARD], time=1, state=state)] == ["state.keys"]


@pytest.mark.parametrize("column", ["counts", "id", "health"])
def test_a_list_is_read_as_a_tuple_is(column):
    plain = {"counts": [2, 1] * 9, "id": [1, 2, 1] * 9, "health": [9, 5, 7] * 9}
    for ally in (plain, plain | {"id": ["1", "2", "1"] * 9}, plain | {"id": list(map(str, range(27)))}):
        for value in [*ODD, False, 2, "2", 2.0, 2**63, "\ud800", np.True_, np.int8(2), np.float32(2), Decimal(2)]:
            values = [value, *ally[column][1:]]
            outcomes = [outcome(HEALER, targets={"ally": ally | {column: kind(values)}}) for kind in (list, tuple)]
            assert outcomes[0] == outcomes[1], value


def test_the_first_hundred_mistakes_of_a_long_column_are_told_wherever_they_are():
    errors = outcome(brain_from({"inputs": {"x": {}}, "outputs": ["x"]}), inputs={"x": [None, *[1] * 999] * 100})
    assert [error.path for error in errors] == [f"inputs.x[{1000 * each}]" for each in range(100)]


@pytest.mark.parametrize(
    "vectors", [[[1, 2.5], (0, 1)], [[1, 2, 3], [4, 5, 6]], [{"z": 3, "x": 1, "y": 2, "magnitude": 3.7}]]
)
def test_vectors_of_one_form(vectors):
    assert plain_vectors(vectors).tolist() == [list(read_vector(each)) for each in vectors]


@pytest.mark.parametrize(
    "odd", [[1, 2], [1, 2, True], [1, 2, None], [1, 2, "3"], [1, 2, [3]], [1, 2, float("inf")], "abc", 7, {"x": 1}]
)
def test_any_other_vector_is_left_to_the_validator(odd):
    assert plain_vectors([[1, 2, 3], odd]) is None


@pytest.mark.parametrize("vectors", [[], [[1]], [{"x": 1, "y": 2}], [{"x": 1, "y": 2, "z": 3, "Z": 4}]])
def test_so_are_these_lists(vectors):
    assert plain_vectors(vectors) is None
