import math

import pytest

from tests.syntax.expressions.evaluation import assert_refused, evaluate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("min(x, 5, 2)", 2),
        ("max(x, 1)", 3),
        ("abs(-x)", 3),
        ("clamp(x, 0, 1)", 1),
        ("clamp(-x, 0, 1)", 0),
        ("clamp(x, 0, 5)", 3),
        ("lerp(10, 20, x)", 40),
        ("lerp(10, 20, 0.25)", 12.5),
        ("sqrt(x)", math.sqrt(3)),
        ("exp(x)", math.exp(3)),
        ("log(x)", math.log(3)),
        ("sin(x)", math.sin(3)),
        ("cos(x)", math.cos(3)),
        ("tan(x)", math.tan(3)),
        ("atan2(x, -1)", math.atan2(3, -1)),
        ("floor(-x / 2)", -2),
        ("ceil(-x / 2)", -1),
        ("round(x - 0.5)", 3),
        ("round(0.5 - x)", -3),
        ("round(0.49999999999999994)", 0),
        ("length(home)", math.sqrt(14)),
        ("distance(home, -home)", 2 * math.sqrt(14)),
        ("dot(home, home * 2)", 28),
        ("home.x + 10 * home.y + 100 * home.z", 321),
    ],
)
def test_each_function_gives_its_value(load, expression, value):
    assert evaluate(load, expression) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("expression", "vector"),
    [
        ("home + home", [2, 4, 6]),
        ("home - 3 * home", [-2, -4, -6]),
        ("home * x / 2", [1.5, 3, 4.5]),
        ("vector(2, -2) / 0", [1e300, -1e300, 0]),
        ("lerp(home, -home, 0.25)", [0.5, 1, 1.5]),
        ("home if not armed else -home", [-1, -2, -3]),
    ],
)
def test_vectors_add_subtract_and_scale(load, expression, vector):
    assert evaluate(load, expression) == vector


def test_a_vector_with_no_z_has_a_z_of_zero(load):
    assert evaluate(load, "home", {"home": {"x": 4, "y": 5}}) == [4, 5, 0]


def test_a_named_curve_is_a_function(load):
    declared = "curves: {damage: {points: [[0, 0], [10, 200]]}}"
    assert evaluate(load, "damage(2.5)", declared=declared) == 50


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("▶sqr(x)", 'Did you mean "sqrt"?'),
        ("▶MIN(x, 1)", 'Did you mean "min"?'),
        ("▶Mathf.Abs(x)", 'Did you mean "abs"?'),
        ("▶Mathf.Pow(x, 2)", '"a ^ b"'),
        ("▶Mathf.Clamp01(x)", '"clamp(x, 0, 1)"'),
        ("▶Random.Range(1, 5)", '"lerp(a, b, random())"'),
        ("▶AVERAGE(ally.hp, 0)", 'Did you mean "mean"?'),
        ("▶x(2)", "x is a variable"),
        ("▶random", '"random()"'),
        ("▶Mathf.PI", '"pi: 3.14'),
        ("▶clamp(x, 1)", "clamp(x, low, high) takes 3 arguments, not 2."),
        ("▶abs()", "takes 1 argument, not 0."),
        ("▶min(ally.hp)", "lowest(x, if_none)"),
        ("abs(x where ▶armed)", '"where" filters the members of a group'),
        ("abs(▶home)", "Use length(), distance() or dot()"),
        ("length(▶x)", "a vector is needed"),
        ("lerp(home, ▶x, 0.5)", "a vector is needed"),
        ("home + ▶1", '"+" cannot join a vector and a number'),
        ("home * ▶home", '"*" cannot join a vector and a vector'),
        ("1 / ▶home", '"/" cannot join a number and a vector'),
        ("▶home == home", "is a vector"),
        ("home if armed else ▶1", "the other branch is a vector"),
        ("▶home.magnitude", '"length(home)"'),
        ("▶x.y", "Only a vector or a reference has parts"),
        ("▶time_in_state", "belongs to a machine"),
        ("time_since(▶attack, 5)", 'no action "attack"'),
    ],
)
def test_a_misused_function_or_vector_is_explained(write, marked, phrase):
    assert_refused(write, marked, phrase)
