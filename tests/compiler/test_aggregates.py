import sys

import pytest

from tests.syntax.expressions.evaluation import assert_refused, evaluate

GROUPS = """
inputs: {floor: {default: 3}}
targets:
  ally:
    hp: {sets: {full: {ramp: [0, 10]}}}
    seen: {type: bool, default: true}
    at: {type: vector, default: [0, 0]}
    role: {values: [tank, mage], default: mage}
  enemy: {hp: {}}
values: {doubled: ally.hp * 2}
"""
MEMBERS = {
    "ally": [{"hp": 2, "seen": False, "role": "tank"}, {"hp": 5, "at": [3, 6]}, {"hp": 8}],
    "enemy": [{"hp": 4}],
}
WITH_AND_WITHOUT_MEMBERS = [
    ("count(ally)", 3, 0),
    ("count(ally.seen)", 2, 0),
    ("count(ally.hp is full)", 2, 0),
    ("count(ally where ally.hp > floor)", 2, 0),
    ("count(ally.role is mage where ally.hp < 8)", 1, 0),
    ("sum(ally.hp)", 15, 0),
    ("sum(doubled where ally.seen)", 26, 0),
    ("sum(ally.hp is full)", 1.5, 0),
    ("sum(1 where ally.seen)", 2, 0),
    ("sum(ally.hp * 0 + 1)", 3, 0),
    ("sum(ally.at)", [3, 6, 0], [0, 0, 0]),
    ("any(ally.hp is full)", 0.8, 0),
    ("all(ally.hp is full)", 0.2, 1),
    ("all(ally.hp is full where ally.seen)", 0.5, 1),
    ("any(ally.seen where false)", 0, 0),
    ("all(ally.seen where ally.hp > 99)", 1, 1),
    ("ANY(ally.role == tank)", 1, 0),
    ("lowest(ally.hp, 100)", 2, 100),
    ("lowest(ally.hp where ally.seen, 100)", 5, 100),
    ("lowest(ally.hp where ally.hp is full, 100)", 5, 100),
    ("lowest(ally.hp where ally.hp > 99, floor)", 3, 3),
    ("highest(-ally.hp, 100)", -2, 100),
    ("highest(ally.hp where floor > 5, -1)", -1, -1),
    ("mean(ally.hp, -1)", 5, -1),
    ("mean(ally.hp where ally.seen, -1)", 6.5, -1),
    ("mean(ally.hp where ally.hp > 99, -1)", -1, -1),
    ("count(ally.hp > mean(ally.hp, 0))", 1, 0),
    ("sum(ally.hp - lowest(enemy.hp, 0))", 3, 0),
    ("lowest(ally.hp where false, highest(enemy.hp, 7))", 4, 7),
    ("count(ally) - count(enemy)", 2, 0),
]


@pytest.mark.parametrize(("expression", "with_members", "without"), WITH_AND_WITHOUT_MEMBERS)
def test_an_aggregate_gives_one_value_with_members_and_without(load, expression, with_members, without):
    assert evaluate(load, expression, targets=MEMBERS, declared=GROUPS) == pytest.approx(with_members)
    assert evaluate(load, expression, declared=GROUPS) == pytest.approx(without)


def test_the_greatest_double_is_a_value_like_any_other(load):
    far = {"enemy": [{"hp": sys.float_info.max}]}
    assert evaluate(load, "lowest(enemy.hp, 1)", targets=far, declared=GROUPS) == sys.float_info.max


def test_a_member_can_be_compared_with_its_whole_group(load):
    brain = load(GROUPS + "actions: {help: {for: ally, score: ally.hp / sum(ally.hp) * count(enemy)}}")
    decision = brain.decide(targets=MEMBERS)
    assert (decision.target, decision.score) == (2, pytest.approx(8 / 15))


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("sum(▶ally.hp where enemy.range > 1)", '"sum(ally.hp for ally where enemy.range > 1)"'),
        ("2 * (lowest(▶ally.hp + enemy.range, 0))", '"lowest(ally.hp + enemy.range for ally, 0)"'),
        ("sum(sum(▶other.hp * enemy.range) for other in ally)", "mentions enemy and ally"),
        ("sum(highest(▶other.hp, 0) for other in ally)", "mentions no group"),
        ("sum(x for ▶allies)", 'Did you mean "ally"?'),
        ("sum(sum(x for ▶other) for other in ally)", "other is one member here"),
        ("lowest(x for other in ally, ▶other.hp)", 'Nothing is named "other.hp"'),
        ("sum(x for ally ▶for enemy)", 'has one "for"'),
        ("sum(x where armed ▶for ally)", 'before any "where"'),
        ("abs(x for ▶ally)", "abs() does not go over"),
        ("sum(▶x)", "mentions no group"),
        ("lowest(▶x, 2)", "For two numbers, write min()"),
        ("▶lowest(ally.hp)", "the result when there are no members"),
        ("count(▶ally.hp)", '"ally.hp > 0"'),
        ("sum(ally.hp where ▶ally.hp)", "a truth is needed"),
        ("sum(▶ally)", 'Write "ally.hp" or "count(ally)"'),
        ("count(▶allies)", 'Did you mean "ally"?'),
        ("▶ally.Count", '"count(ally)"'),
        ("sum(▶ally.hpp)", 'Did you mean "hp"?'),
        ("sum(▶hp)", 'Did you mean "ally.hp"?'),
    ],
)
def test_a_misused_group_is_explained(write, marked, phrase):
    assert_refused(write, marked, phrase)
