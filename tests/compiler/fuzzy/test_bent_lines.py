"""Operators that make curves of straight sets, against adaptive quadrature between the known corners."""

from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq

from tests.compiler.fuzzy.formulas import AGGREGATIONS, AND, membership
from tests.compiler.fuzzy.outputs import Output

TRIANGLES = [(-0.2, 0.1, 0.55), (0.05, 0.48, 0.9), (0.3, 0.85, 1.4)]
# Many rules on one set add up to a steeper curve than any of them makes.
CONCLUDED = [0, 1, 2, 2, 2, 2, 2]
ROWS = [
    [0.9, 0.6, 0.3, 0, 0, 0, 0],
    [0, 0, 0.571, 0.304, 1, 0.893, 0.758],
    [0, 0, 0.108, 0, 0, 0, 0],
    [0.988, 0.97, 0, 0, 0, 0, 0],
    [0.017, 1, 0.2, 0, 0.95, 0, 0],
]


def exact_centroid_and_bisector(implication, aggregation, degrees):
    rules = [(degree, TRIANGLES[index]) for degree, index in zip(degrees, CONCLUDED, strict=True)]
    corners = {
        foot + level * (peak - foot)
        for degree, (left, peak, right) in rules
        for foot in (left, right)
        for level in (0, degree, 1 - degree, 1)
    }

    def height(x):
        terms = [AND[implication](degree, membership("triangle", triangle, x)) for degree, triangle in rules if degree]
        return float(reduce(AGGREGATIONS[aggregation], terms))

    def integral(function, start, end):
        return quad(function, start, end, epsabs=1e-13, epsrel=0)[0]

    pieces = list(pairwise(np.unique(np.clip([0, *corners, 1], 0, 1).round(14))))
    areas = np.cumsum([0, *(integral(height, *piece) for piece in pieces)])
    moment = sum(integral(lambda x: x * height(x), *piece) for piece in pieces)
    half = areas[-1] / 2
    at = np.searchsorted(areas, half) - 1
    start, end = pieces[at]
    return moment / areas[-1], brentq(lambda x: areas[at] + integral(height, start, x) - half, start, end)


@pytest.mark.parametrize(
    ("implication", "aggregation"),
    [
        ("min", "einstein"),
        ("product", "einstein"),
        ("bounded", "einstein"),
        ("einstein", "einstein"),
        ("einstein", "probabilistic"),
        ("product", "probabilistic"),
        ("hamacher", "sum"),
        ("hamacher", "hamacher"),
    ],
)
def test_a_centroid_and_a_bisector_are_within_a_billionth_of_the_range(load, implication, aggregation):
    output = Output([{"triangle": list(each)} for each in TRIANGLES], (0, 1), implication, aggregation, CONCLUDED)
    found = np.column_stack([output.results(load, method, ROWS) for method in ("centroid", "bisector")])
    exact = np.array([exact_centroid_and_bisector(implication, aggregation, degrees) for degrees in ROWS])
    assert found == pytest.approx(exact, abs=1e-9)
