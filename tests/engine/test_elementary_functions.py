"""The core's own exp, log, pow and trigonometry, against the C library's, which is within a last place too."""

import math
from fractions import Fraction

import numpy as np
import pytest

from impel.engine.vm import run
from impel.ir.assembler import assemble
from impel.ir.graph import Graph
from impel.ir.program import AGENT, SATURATION, Op

RANDOM = np.random.default_rng(0)
COUNT = 4000
NEAR = RANDOM.uniform(-10, 10, COUNT)
ANY_SIZE = RANDOM.choice([-1, 1], COUNT) * 2.0 ** RANDOM.uniform(-1074, 1023.9, COUNT)
NEAR_ONE = 1 + NEAR * 2.0 ** RANDOM.uniform(-56, -4, COUNT)
EDGES = np.array([0, 5e-324, 2.3e-308, 0.5, 0.49999999999999994, 1, 1.5, 2, 2.5, 3, 2.0**52 + 1, 2.0**53, 1.7e308])
EDGES = np.concatenate([EDGES, -EDGES])
# The last is the double that lies nearest to a whole number of quarter turns.
ANGLES = np.append(np.arange(1, 400) * (math.pi / 4), math.ldexp(6381956970095103, 797))


def computed(op, *columns):
    graph, columns = Graph(), [np.array(column, float) for column in columns]
    node = graph.apply(op, *(graph.load(graph.add_column(AGENT)) for _ in columns))
    results = np.empty(len(columns[0]))
    run(assemble(graph.program({}), [graph.result(node, AGENT)]), len(results), columns, [results])
    return results


def last_places_off(op, reference, *columns):
    with np.errstate(all="ignore"):
        expected = np.clip(np.nan_to_num(reference(*(each + 0.0 for each in columns))), -SATURATION, SATURATION)
    return np.abs(computed(op, *columns) - expected) / np.spacing(np.abs(expected))


def of_each(function):
    """NumPy's own vectorised functions can be several places off."""
    return np.vectorize(function, otypes=[float])


def exp(x):
    return math.exp(min(x, 700))


def log(x):
    return math.log(x) if x > 0 else math.nan if x else -math.inf


def power(base, exponent):
    return np.float64(base) ** np.float64(exponent)


def round_half_away(x):
    return math.copysign(math.floor(abs(Fraction(x)) + Fraction(1, 2)), x)


def all_pairs(values):
    return np.repeat(values, len(values)), np.tile(values, len(values))


SINGLES = np.concatenate([NEAR, 75 * NEAR, ANY_SIZE, NEAR_ONE, EDGES, ANGLES])
PAIRS = np.hstack(
    [
        (NEAR, NEAR[::-1]),
        (NEAR, NEAR[::-1].round()),
        (ANY_SIZE, ANY_SIZE[::-1]),
        (ANY_SIZE, NEAR / 10),
        (ANY_SIZE, ANY_SIZE * (NEAR / 10)),
        (NEAR_ONE, 60 * NEAR[::-1] / np.maximum(np.abs(NEAR_ONE - 1), 1e-16)),
        all_pairs(EDGES),
    ]
)


@pytest.mark.parametrize(
    ("op", "reference", "columns"),
    [
        (Op.EXP, exp, [SINGLES]),
        (Op.LOG, log, [SINGLES]),
        (Op.SIN, math.sin, [SINGLES]),
        (Op.COS, math.cos, [SINGLES[:-1]]),
        (Op.TAN, math.tan, [SINGLES[:-1]]),
        (Op.POWER, power, PAIRS),
        (Op.ATAN2, math.atan2, PAIRS),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_it_is_within_a_last_place_and_nearly_always_the_same(op, reference, columns):
    off = last_places_off(op, of_each(reference), *columns)
    assert off.max() <= 1, [column[off.argmax()] for column in columns]
    assert np.mean(off > 0) < 0.03


def test_the_hardest_angle_is_reduced_exactly():
    assert computed(Op.COS, ANGLES[-1:]).tolist() == [-4.687165924254628e-19]


@pytest.mark.parametrize(
    ("op", "reference", "columns"),
    [
        (Op.FLOOR, math.floor, [SINGLES]),
        (Op.CEIL, math.ceil, [SINGLES]),
        (Op.ROUND, round_half_away, [SINGLES]),
        (Op.MODULO, lambda a, b: a % b if b else 0, PAIRS),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_it_is_exact(op, reference, columns):
    assert last_places_off(op, of_each(reference), *columns).max() == 0


def test_a_power_that_a_double_can_hold_is_exact():
    cases = [(base, n, base**n) for base in range(-30, 31) for n in range(54) if abs(base**n) < 2**53]
    cases += [(2, n, 2.0**n) for n in range(-1074, 990)] + [(n**4, 0.25, n) for n in range(200)]
    bases, exponents, expected = zip(*cases, strict=True)
    assert computed(Op.POWER, bases, exponents).tolist() == list(expected)
