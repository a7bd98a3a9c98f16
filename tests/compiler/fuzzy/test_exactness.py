import pytest
from hypothesis import given, settings

from tests.compiler.fuzzy.accuracy import miss, shapes_of
from tests.compiler.fuzzy.formulas import AGGREGATIONS, AND
from tests.compiler.fuzzy.outputs import AREA_METHODS, Output
from tests.compiler.fuzzy.random_outputs import fired_outputs


def assert_matches_dense_integration(load, output, rows):
    shapes = [shapes_of(output, degrees) for degrees in rows]
    for method in AREA_METHODS:
        for degrees, shape, result in zip(rows, shapes, output.results(load, method, rows), strict=True):
            tolerances, answers = miss(output, shape, method, result)
            assert tolerances <= 1, f"{method} at {degrees} is {result}, not {min(answers)} to {max(answers)}"


@given(case=fired_outputs(["min", "product"], ["max", "sum"]))
def test_the_exact_defuzzifiers_match_dense_integration_under_the_usual_operators(load, case):
    assert_matches_dense_integration(load, *case)


@given(case=fired_outputs(list(AND), list(AGGREGATIONS)))
@settings(max_examples=settings().max_examples // 4)
def test_the_exact_defuzzifiers_match_dense_integration_under_any_operators(load, case):
    assert_matches_dense_integration(load, *case)


@pytest.mark.slow
@pytest.mark.parametrize("aggregation", AGGREGATIONS)
@pytest.mark.parametrize("implication", AND)
def test_the_exact_defuzzifiers_match_dense_integration_under_each_pair_of_operators(load, implication, aggregation):
    @settings(max_examples=settings().max_examples // 16)
    @given(case=fired_outputs([implication], [aggregation]))
    def check(case):
        assert_matches_dense_integration(load, *case)

    check()


HARD_CASES = {
    "only the very tops of curves survive": (
        Output(
            [{"gaussian_product": [8, 1, 9, 1]}, {"bell": [2.6, 0.9, 1]}, {"z_shape": [1, 101]}], (0, 10), "nilpotent"
        ),
        [6.8e-5] * 3,
    ),
    "two like curves add up to twin summits": (
        Output([{"gaussian": [3.1, 1]}, {"gaussian": [6.3, 1]}], (0, 10), "product", "sum"),
        [0.7, 0.7],
    ),
    "two sigmoids cross, and notch a faint plateau": (
        Output([{"sigmoid_difference": [8.227, 3.115, 0.9345, 11.437]}, {"rectangle": [0, 1]}], (0, 10)),
        [1e-3, 1e-3],
    ),
    "a bell's top rounds to 1 beside a narrow curve": (
        Output([{"bell": [4, 9, 5]}, {"gaussian": [4.002, 0.01]}], (0, 10), "drastic", options={"default": -1}),
        [0.5, 0.5],
    ),
    "the corners of another set crowd around a peak": (
        Output([{"cosine": [9, 1]}, {"pi_shape": [1, 2, 2, 3]}, {"arc": [2, 2.0001]}], (0, 10), "product", "nilpotent"),
        [0.25, 0.25, 0.1],
    ),
    "the only strong rule's set is so narrow that a faint one outweighs it": (
        Output([{"gaussian": [1, 1e-7]}, {"gaussian": [8, 0.6]}, {"bell": [4, 0.2, 2]}], (0, 10), "hamacher", "sum"),
        [1, 1e-6, 2e-6],
    ),
    "of four rules on each set, the strongest two add up to 1 near its top": (
        Output([{"gaussian": [3, 1]}, {"triangle": [4, 7, 10]}], (0, 10), "product", "nilpotent", [0, 1] * 4),
        [0.2, 0.7, 0.6, 0.1, 0.1, 0.3, 0.55, 0.45],
    ),
    "lines add up to 1 at both ends of a cell, and not between": (
        Output([{"ramp": [10, 0]}, {"ramp": [0, 10]}], (0, 10), "product", "nilpotent", [0, 0, 1, 1]),
        [0.7, 0.6, 0.6, 0.55],
    ),
    "two curves share a flank": (
        Output([{"gaussian_product": [3, 1, 6, 1]}, {"gaussian_product": [5, 1, 6, 1]}], (0, 10), "product"),
        [0.4, 0.45],
    ),
    "two curves nearly coincide, and cross on each flank": (
        Output([{"gaussian": [5, 1]}, {"bell": [5.01, 1.177, 1.45]}], (0, 10), "hamacher", "nilpotent"),
        [0.4, 0.41],
    ),
    "two faint curves end in a span, where their drastic sum falls from 1": (
        Output([{"cosine": [3, 4]}, {"cosine": [4.1, 3]}, {"rectangle": [9, 10]}], (0, 10), "product", "drastic"),
        [1e-13, 1e-13, 1],
    ),
    "a line hides a curve, and they add up to 1 only towards its top": (
        Output([{"ramp": [0, 10]}, {"rectangle": [0, 10]}], (0, 10), "einstein", "nilpotent"),
        [1, 0.3],
    ),
    "a line hides a curve, and they add up to 1 only between the middle and the end": (
        Output([{"points": [[0, 0.6], [10, 0.97]]}, {"ramp": [10, 0]}], (0, 10), "hamacher", "nilpotent"),
        [1, 0.25],
    ),
    "a faint tail tilts a faint plateau": (
        Output([{"rectangle": [0, 2]}, {"gaussian": [8.5, 0.75]}], (0, 10), "min", "sum"),
        [1e-6, 1e-6 / 2],
    ),
    "a faint tail lifts one of two plateaus by about a tie": (
        Output([{"triangle": [0.85, 0.9, 0.95]}, {"spike": [0.1, 0.2]}], (0, 1), "min", "sum"),
        [1 / 9973] * 2,
    ),
}


@pytest.mark.parametrize(("output", "degrees"), HARD_CASES.values(), ids=HARD_CASES)
def test_a_hard_case_matches_dense_integration(load, output, degrees):
    assert_matches_dense_integration(load, output, [degrees])
