"""The area defuzzifiers by brute force: the aggregated shape is sampled until more samples change nothing."""

from functools import cached_property, partial, reduce
from itertools import pairwise

import numpy as np

from tests.compiler.fuzzy.formulas import AGGREGATIONS, AND, BELOW_ONE, membership

TIE = 1e-12
_INF = np.inf
_APPROACH = np.concatenate([-(2.0 ** -np.arange(0, 50, 0.5)), [0], 2.0 ** -np.arange(0, 50, 0.5)])

# Where a formula's parameters say that something happens; for other shapes, each parameter is such a place.
_LANDMARKS = {
    "points": lambda *points: [x for x, _ in points],
    "discrete": lambda *points: [x for x, _ in points],
    "constant": lambda _: [],
    "bell": lambda centre, width, _: [centre - width, centre, centre + width],
    "cosine": lambda centre, width: [centre - width / 2, centre, centre + width / 2],
    "semi_ellipse": lambda a, b: [a, (a + b) / 2, b],
    "gaussian_product": lambda a, _, b, __: [a, b],
    **dict.fromkeys(["binary", "gaussian", "sigmoid", "spike"], lambda x, _: [x]),
    "sigmoid_product": lambda a, _, __, b: [a, b],
    "sigmoid_difference": lambda a, r, f, b: [a, b] if r == f else [a, b, (r * a - f * b) / (r - f)],
}
# The drastic operators ask whether a degree is exactly 1 or 0, and rounding must not answer for a curve.
_EXACTLY_ONE = {
    **dict.fromkeys(["gaussian", "bell", "cosine", "spike"], lambda centre, *_: (centre, centre)),
    **dict.fromkeys(["sigmoid", "sigmoid_difference", "sigmoid_product"], lambda *_: (_INF, -_INF)),
    **dict.fromkeys(["arc", "concave", "s_shape"], lambda a, b: (b, _INF) if a <= b else (-_INF, b)),
    "z_shape": lambda a, _: (-_INF, a),
    "pi_shape": lambda _, b, c, __: (b, c),
    "semi_ellipse": lambda a, b: ((a + b) / 2, (a + b) / 2),
    "gaussian_product": lambda a, _, b, __: (a, b),
}
_NEVER_ZERO = {"gaussian", "gaussian_product", "bell", "spike", "concave"}
_NEVER_ZERO |= {"sigmoid", "sigmoid_difference", "sigmoid_product"}


def _heights(fuzzy_set, x):
    kind, parameters = next(iter(fuzzy_set.items()))
    y = membership(kind, parameters, x)
    if kind in _EXACTLY_ONE:
        start, end = _EXACTLY_ONE[kind](*parameters)
        y = np.where((start <= x) & (x <= end), 1, np.minimum(y, BELOW_ONE))
    return np.maximum(y, 1e-290 * (kind in _NEVER_ZERO)) * fuzzy_set.get("height", 1)


def _summits(shape, xs):
    """The highest local maxima, each closed in on from the samples beside it."""
    ys = np.pad(shape(xs), 1, constant_values=-1)
    at = np.flatnonzero((ys[1:-1] > ys[:-2]) & (ys[1:-1] >= ys[2:]))
    at = at[np.argsort(-ys[at + 1])[:24]]
    left, right = xs[np.maximum(at - 1, 0)], xs[np.minimum(at + 1, len(xs) - 1)]
    for _ in range(8):
        grid = np.linspace(left, right, 129)
        best, each = shape(grid).argmax(axis=0), np.arange(len(at))
        left, right = grid[np.maximum(best - 1, 0), each], grid[np.minimum(best + 1, 128), each]
    return grid[best, each]


def _edges(holds, xs, states):
    """The two neighbouring floats at each place where `holds` changes."""
    at = np.flatnonzero(states[1:] != states[:-1])
    left, right = xs[at], xs[at + 1]
    for _ in range(9 if len(at) else 0):
        grid = np.linspace(left, right, 65)
        change, each = (holds(grid) != states[at]).argmax(axis=0), np.arange(len(at))
        left, right = grid[change - 1, each], grid[change, each]
    return left, right


class Aggregate:
    """The shape of an output whose rules fire to `degrees`. `slack` moves the 1 that operators test a sum by."""

    def __init__(self, output, degrees, slack=0.0):
        self._low, self._high = low, high = output.range
        self._imply, self._aggregate = AND[output.implication], AGGREGATIONS[output.aggregation]
        if output.implication in ("bounded", "nilpotent"):
            self._imply = partial(self._imply, slack=slack)
        if output.aggregation == "nilpotent":
            self._aggregate = partial(self._aggregate, slack=slack)
        self._rules = [(d, output.sets[i]) for d, i in zip(degrees, output.concluded, strict=True) if d > 0]
        marks = [low, high]
        for _, fuzzy_set in self._rules:
            kind, parameters = next(iter(fuzzy_set.items()))
            marks += _LANDMARKS.get(kind, lambda *corners: corners)(*np.atleast_1d(parameters))
        marks = np.unique(np.clip(marks, low, high))
        xs = self._approach(np.concatenate([np.linspace(*ends, 257) for ends in pairwise(marks)]), marks)
        for _, fuzzy_set in self._rules:
            xs = self._approach(xs, _summits(partial(_heights, fuzzy_set), xs)[:2])
        self._xs = self._refined(xs)
        steps = np.diff(self._xs)
        # Gauss's two points lie inside a cell, so a vertical edge on its border adds nothing.
        nodes = self._xs[:-1] + steps * (0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3))
        weights = self(nodes) * np.where(steps > 4 * np.spacing(max(abs(low), abs(high))), steps / 2, 0)
        self._areas, self._moment = weights.sum(axis=0), (weights * (nodes - low)).sum()
        self.area, self.height, self.reach = self._areas.sum(), self(self._xs).max(), max(-low, high)

    def __call__(self, x):
        implied = (self._imply(degree, _heights(fuzzy_set, x)) for degree, fuzzy_set in self._rules)
        return reduce(self._aggregate, implied, np.zeros_like(x))

    def _approach(self, xs, marks):
        near = marks[:, None] + (self._high - self._low) * _APPROACH
        return np.unique(np.clip(np.append(xs, near), self._low, self._high))

    def _refined(self, xs):
        ys = self(xs)
        found, x0, x1, y0, y1 = [xs], xs[:-1], xs[1:], ys[:-1], ys[1:]
        allowed = 1e-11 * ((x1 - x0) * self((x0 + x1) / 2)).sum()
        while 0 < len(x0) < 50_000:
            x, y = (x0 + x1) / 2, self((x0 + x1) / 2)
            split = (np.abs(y - (y0 + y1) / 2) * (x1 - x0) > allowed) & (x0 < x) & (x < x1) & (allowed > 0)
            found.append(x[split])
            x0, x1, y0, y1 = (np.append(a[split], b[split]) for a, b in [(x0, x), (x, x1), (y0, y), (y, y1)])
        return np.unique(np.concatenate(found))

    def centroid(self):
        return self._low + self._moment / self.area

    def quantile(self, share):
        """The first x that has this share of the area to its left."""
        so_far = np.append(0, np.cumsum(self._areas)) / self.area
        cell = np.searchsorted(so_far, share) - 1
        return np.interp(share, so_far[cell : cell + 2], self._xs[cell : cell + 2])

    @cached_property
    def _with_summits(self):
        xs = np.union1d(self._xs, _summits(self, self._xs))
        return xs, self(xs)

    def maxima(self, tie):
        """The starts and the ends of the runs that tie with the greatest height."""
        xs, ys = self._with_summits
        threshold = ys.max() * (1 - tie)
        left, right = _edges(lambda x: self(x) >= threshold, xs, ys >= threshold)
        is_start = self(right) >= threshold
        first, last = ys[[0, -1]] >= threshold
        return np.append(xs[:1][: int(first)], right[is_start]), np.append(left[~is_start], xs[-1:][: int(last)])
