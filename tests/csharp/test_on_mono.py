"""Unity's editor runs Mono, which has a compiler and a library of its own. It must give the same bits."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.brains import brain_from
from tests.csharp import test_data as data
from tests.csharp import test_parity as parity
from tests.csharp.parity import same_reply
from tests.runtime.state.histories import BRAINS, history

pytestmark = pytest.mark.slow


def test_generated_brains(mono):
    parity.test_generated_brains_decide_and_draw_the_same(mono, range(200))


def test_tables_tags_references_and_several_groups(mono):
    data.test_generated_brains_decide_and_draw_the_same(mono, range(100))
    data.test_a_state_survives_edits_in_the_same_way(mono)
    data.test_the_most_tags_and_the_most_groups(mono)
    data.test_too_many_combinations_are_refused_in_the_same_words(mono, 2)


@given(BRAINS, st.integers(0, 999))
@settings(max_examples=settings().max_examples // 2)
def test_generated_histories(mono, document, seed):
    brain, states = brain_from(document), dict.fromkeys(["kept", "restored"])
    for requests in history(Random(seed), list(states), 12):
        for request in requests:
            agent = request["id"]
            request |= {"seed": seed, "state": states[agent]}
            states[agent] = same_reply(mono, brain, request, agent == "kept")["state"]


@pytest.mark.parametrize("file", parity.WITH_SCENARIOS, ids=lambda file: file.stem)
def test_scenarios(mono, file):
    parity.test_every_scenario_goes_the_same_way(mono, file)


@pytest.mark.parametrize(
    "check",
    [
        parity.test_steering_goes_the_same_way,
        parity.test_a_search_grows_to_thousands_of_states_and_reads_members,
        parity.test_formulas_keys_and_functions_agree_at_their_edges,
        parity.test_the_elementary_functions_agree_at_every_size,
        parity.test_any_number_in_a_state_comes_back_the_same,
        parity.test_a_full_state_forgets_the_same_members,
    ],
    ids=lambda check: check.__name__.removeprefix("test_"),
)
def test_as_on_dotnet(mono, check):
    check(mono)
