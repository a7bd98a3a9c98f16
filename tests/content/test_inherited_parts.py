"""Named considerations and deciders under `extends`."""

import pytest

import impel

BASE = """
inputs: {gap: {range: [0, 10], default: 2}}
considerations:
  near: {input: gap, range: [10, 0]}
  far: {input: gap}
actions:
  stab: {consider: {bare: near, changed: {use: near, range: [4, 0]}, own: {input: gap, range: [0, 5]}}}
  wait: {}
deciders:
  melee: {rules: [{then: stab}, {then: wait}]}
  attack: stab
decide: {rules: [{then: attack}, {then: melee}]}
"""


@pytest.fixture
def heir(write):
    write(BASE, "base")
    return lambda text: impel.load(write(f"extends: base\n{text}", "heir"))


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("", [0.8, 0.5, 0.4]),
        ("considerations: {near: {invert: true, range: [5, 0]}}", [0.4, 0.5, 0.4]),
        ("actions: {stab: {consider: {bare: {range: [8, 0]}}}}", [0.75, 0.5, 0.4]),
        ("actions: {stab: {consider: {bare: far, changed: {range: null}}}}", [0.2, 0.8, 0.4]),
        ("actions: {stab: {consider: {own: near}}}", [0.8, 0.5, 0.8]),
        ("actions: {stab: {consider: {own: {use: near, invert: true}}}}", [0.8, 0.5, 0.2]),
    ],
)
def test_considerations_merge_key_by_key(heir, text, scores):
    stab = heir(text).decide(explain=True).explain["options"][0]
    assert [each["score"] for each in stab["considerations"]] == pytest.approx(scores)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("deciders: {attack: {utility: [wait]}}", "wait"),
        ("deciders: {attack: null, melee: {if: gap > 5, then: stab}}", None),
        ("actions: {stab: null}", "wait"),
        ("actions: {stab: null}\ndeciders: {melee: null}", None),
    ],
)
def test_a_decider_is_replaced_whole_and_loses_what_is_removed(heir, text, action):
    assert heir(text).decide().action == action


@pytest.mark.parametrize(
    ("noun", "template"),
    [
        ("consideration", "considerations: {it: {input: gap, range: [0, 1N]}}\nactions: {aN: {consider: [it]}}"),
        ("decider", "deciders: {it: {if: gap > N, then: aN}}\nactions: {aN: {}}\nlayers: {lN: {decide: it}}"),
    ],
)
@pytest.mark.parametrize("declared", ["inputs: {gap: {default: 1}}\n", ""], ids=["whole", "partial"])
def test_two_parents_may_not_each_use_their_own(write, problems, noun, template, declared):
    for number in "12":
        write(declared + template.replace("N", number), f"p{number}")
    child = "extends: [p1, p2]\ninputs: {gap: {default: 1}}\n"
    (problem,) = problems(child, "child")
    assert f'each use a {noun} "it" of their own' in problem.message
    assert impel.load(write(child + template.replace("N", "2"), "child")).actions == ("a1", "a2")


def test_a_parent_that_only_sets_a_consideration_overrides_it(write):
    write(BASE, "base"), write("considerations: {near: {range: [4, 0]}}", "timid")
    stab = impel.load(write("extends: [base, timid]", "child")).decide(explain=True).explain["options"][0]
    assert stab["considerations"][0]["score"] == 0.5
