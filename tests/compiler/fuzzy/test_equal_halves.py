"""The least error in area sends a bisector from the middle of a gap to its edge."""

import pytest

from tests.compiler.fuzzy.formulas import AGGREGATIONS, AND
from tests.compiler.fuzzy.outputs import Output

LEFT, RIGHT = 2.13, 7.31
DEGREES = [1, 0.9, 0.5, 0.3, 0.03, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6]
# Each shape's parameters, from its centre and its size.
SHAPES = {
    "triangle": lambda x, size: [x - size, x, x + size],
    "trapezoid": lambda x, size: [x - size, x - size / 4, x + size / 4, x + size],
    "rectangle": lambda x, size: [x - size, x + size],
    "pi_shape": lambda x, size: [x - size, x, x, x + size],
    "cosine": lambda x, size: [x, 2 * size],
    "semi_ellipse": lambda x, size: [x - size, x + size],
    "gaussian": lambda x, size: [x, size / 4],
    "gaussian_product": lambda x, size: [x - size / 4, size / 5, x + size / 4, size / 5],
    "bell": lambda x, size: [x, size / 3, 12],
    "spike": lambda x, size: [x, 0.7 * size],
    "sigmoid_product": lambda x, size: [x - size / 2, 35 / size, -35 / size, x + size / 2],
    "sigmoid_difference": lambda x, size: [x - size / 2, 35 / size, 35 / size, x + size / 2],
}


def assert_bisects_the_gap(load, shape, size, implication, aggregation):
    middle = (LEFT + RIGHT) / 2
    sets = [{shape: SHAPES[shape](x, size)} for x in (LEFT, RIGHT)]
    # An aggregation bends a set only where two rules conclude it. An implication may leave nothing but the default.
    output = Output(sets, (0, 10), implication, aggregation, [0, 0, 1, 1], {"default": -1})
    results = output.results(load, "bisector", [[degree] * 4 for degree in DEGREES])
    if implication == "drastic":
        results = results[results != -1]
    assert results == pytest.approx([middle] * max(len(results), 1), abs=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("size", "implication", "aggregation"),
    [
        (0.007, "bounded", "hamacher"),
        (0.007, "nilpotent", "einstein"),
        (0.7, "min", "max"),
        (0.7, "hamacher", "probabilistic"),
    ],
)
def test_two_copies_of_a_set_are_bisected_midway(load, shape, size, implication, aggregation):
    assert_bisects_the_gap(load, shape, size, implication, aggregation)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [0.7, 0.007])
@pytest.mark.parametrize("implication", AND)
def test_two_copies_of_a_set_are_bisected_midway_under_each_pair_of_operators(load, shape, size, implication):
    # Under the drastic sum, the faintest tail counts in full, so a set that never ends leaves no gap.
    for aggregation in (each for each in AGGREGATIONS if each != "drastic"):
        assert_bisects_the_gap(load, shape, size, implication, aggregation)
