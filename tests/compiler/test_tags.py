import numpy as np
import pytest

from impel import RequestError
from tests.brains import brain_from
from tests.syntax.yaml.marked import assert_reported

INPUTS = """
inputs:
  status: {tags: [wet, oiled, frozen]}
  fears: {tags: [fire, frozen, wet], default: [fire]}
  element: {values: [fire, ice], default: fire}
  mood: {values: [calm, cross], default: calm}
"""


def test_tags_are_returned_in_their_declared_order_and_default_to_none(load):
    brain = load(INPUTS + "outputs: [status, fears]")
    assert brain.decide().outputs == {"status": [], "fears": ["fire"]}
    sent = {"status": ["frozen", "wet", "wet"], "fears": {}}
    assert brain.decide(sent).outputs == {"status": ["wet", "frozen"], "fears": []}


def test_tags_are_tested_and_compared_by_name(load):
    tests = {
        "a": "status is wet",
        "b": "status is not oiled",
        "c": "overlap(status, fears)",
        "d": "overlap(element, fears)",
    }
    brain = load(f"{INPUTS}outputs: {tests}")
    sent = {"status": ["wet", "frozen"], "fears": ["fire", "frozen", "wet"]}
    assert brain.decide(sent).outputs == {"a": 1, "b": 1, "c": 2, "d": 1}
    assert brain.decide({"status": ["oiled"], "element": "ice"}).outputs == {"a": 0, "b": 0, "c": 0, "d": 0}


def test_a_set_can_have_256_tags():
    names = [f"t{number}" for number in range(300)]
    inputs = {"a": {"tags": names[:256]}, "b": {"tags": names[:43:-1]}}
    brain = brain_from({"inputs": inputs, "outputs": {"both": "overlap(a, b)", "last": "a is t255", "b": "b"}})
    sent = {"a": names[:256], "b": names[44::3]}
    expected = {"both": 71, "last": 1, "b": sent["b"][::-1]}
    assert brain.decide(sent).outputs == expected
    batch = brain.decide_batch({name: [[], tags] for name, tags in sent.items()})
    assert {name: column[1] for name, column in batch.outputs.items()} == expected


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([["oiled"], []], [["oiled"], []]),
        (["oiled", "wet"], [["wet", "oiled"]] * 2),
        ([], [[], []]),
        (np.array([[True, False, True], [False, True, False]]), [["wet", "frozen"], ["oiled"]]),
    ],
)
def test_a_batch_takes_a_list_for_each_agent_or_one_for_all_or_a_mask(load, column, expected):
    brain = load(INPUTS + "outputs: [status]")
    assert brain.decide_batch({"status": column}, id=[1, 2]).outputs["status"].tolist() == expected


@pytest.mark.parametrize(
    ("sent", "phrase"),
    [
        (["wet", "oild"], 'Did you mean "oiled"'),
        ("wet", "should be a list of tags"),
        ([1], "not one of these tags"),
        (None, "list"),
    ],
)
def test_what_is_no_list_of_its_tags_is_refused(load, sent, phrase):
    with pytest.raises(RequestError, match=f"inputs.status: .*{phrase}"):
        load(INPUTS + "outputs: [status]").decide({"status": sent})


@pytest.mark.parametrize("mask", [np.ones((2, 3), int), np.ones((2, 2), bool), np.ones(2, bool)])
def test_an_array_that_is_no_mask_of_its_tags_is_refused(load, mask):
    with pytest.raises(RequestError, match="booleans with a column for each of its 3 tags"):
        load(INPUTS).decide_batch({"status": mask})


def test_a_held_layer_repeats_tags_by_name_after_an_edit(load):
    text = INPUTS + "actions: {wait: }\noutputs: [status]\nlayers: {main: {every: 10}}"
    state = load(text).decide({"status": ["wet"]}, time=0).state
    decision = load(text.replace("[wet, oiled, frozen]", "[frozen, oiled, wet]")).decide(time=1, state=state)
    assert (decision.held, decision.outputs) == (True, {"status": ["wet"]})


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("status is ▶wett", 'status has no tag "wett". Did you mean "wet"?'),
        ("status == ▶wet", 'Test a set of tags for it, with "is wet"'),
        ("▶status == fears", '"status is wet"'),
        ("▶status + 1", "is a set of tags"),
        ("overlap(status, ▶1)", "takes tags or enums"),
        ("overlap(status, ▶mood)", "no name in common"),
    ],
)
def test_misused_tags_are_explained(write, marked, phrase):
    assert_reported(write, f"values:\n  v: {marked}", phrase, variables=INPUTS)
