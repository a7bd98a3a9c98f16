"""A set as a polyline over an output's range. Curved sets are sampled by the engine itself."""

import math
from enum import Flag, auto
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from impel.compiler.membership.shapes import Curved, Shape, Straight, membership
from impel.compiler.membership.smooth import ENDLESS_SHAPES, SMOOTH_SHAPES
from impel.engine.vm import Column, run
from impel.ir.assembler import assemble
from impel.ir.graph import Graph
from impel.ir.program import AGENT, Op
from impel.ir.routine import Routine

# The weakest activation for which every method is accurate. Clipping there exposes a set's far tail.
_WEAKEST = 1e-6
# As shares of the range: how far sideways a chord may stray, and the grid on which summed sets are searched.
_SIDEWAYS = 2e-5
_SUMMIT_GRID = 16384
# How far sideways one may stray in a far tail, for a centroid.
_TAIL = 1e-4
# The area that a chord may add to a far tail for a bisector, as a share of the least that the set can have.
_LOST_AREA = 1e-11
# Seeds within this share of a set's narrowest feature are one.
_TWINS = 1e-6
_MOST_HALVINGS = 60
_BLIND_SEEDS, _MOST_CORNERS = 1024, 200_000
# Far enough from 0 and 1 to stay apart from them when scaled or interpolated.
_NEARLY_ZERO, _NEARLY_ONE = 1e-290, 1 - 1e-14


class Fidelity(Flag):
    """What a polyline must get right."""

    AREA = auto()
    # The bisector magnifies an error in area wherever it falls in a valley.
    RUNNING_AREA = auto()
    HEIGHTS = auto()
    # Sets that add up peak where none of them does alone.
    SUMMED_HEIGHTS = auto()
    # An operator that cuts a set off at some level may leave its very top, or turn a height's error into an edge's.
    CUTS = auto()


class Outline(NamedTuple):
    """Corners from the range's low end to its high end. A repeated x is a vertical edge."""

    xs: Column
    ys: Column

    def over(self, grid: Column) -> tuple[Column, Column]:
        """The heights just inside both ends of each cell of a grid that includes every corner."""
        segment = np.searchsorted(self.xs, grid[:-1], side="right") - 1
        x0, x1, y0, y1 = self.xs[segment], self.xs[segment + 1], self.ys[segment], self.ys[segment + 1]
        left, right = (np.where(x >= x1, y1, y0 + (x - x0) / (x1 - x0) * (y1 - y0)) for x in (grid[:-1], grid[1:]))
        return left, right


def degrees(shape: Shape, xs: Column) -> Column:
    ys = np.empty(len(xs))
    run(_membership_routine(shape), len(xs), [xs], [ys])
    return ys


def unrounded(shape: Straight | Curved, xs: Column, ys: Column) -> Column:
    """Heights that are 0 or 1 only where the formula is. The drastic operators ask exactly that."""
    if isinstance(shape, Straight):
        return ys
    start, end = _top(shape)
    ys = np.where((start <= xs) & (xs <= end), ys, np.minimum(ys, _NEARLY_ONE))
    return np.maximum(ys, _NEARLY_ZERO) if shape.kind in ENDLESS_SHAPES else ys


def unrounded_outline(shape: Straight | Curved, rounded: Outline) -> Outline:
    """It leaves 1 within one float of the set's top, so that no point between corners can round up to it."""
    if isinstance(shape, Straight):
        return rounded
    beside_top = np.nextafter(_top(shape), [-np.inf, np.inf])
    added = np.setdiff1d(np.clip(beside_top, rounded.xs[0], rounded.xs[-1]), rounded.xs)
    at = np.searchsorted(rounded.xs, added)
    # NumPy's interp may fuse its multiplication and addition, on some processors and not on others.
    x0, x1, y0, y1 = rounded.xs[at - 1], rounded.xs[at], rounded.ys[at - 1], rounded.ys[at]
    xs, ys = np.insert(rounded.xs, at, added), np.insert(rounded.ys, at, y0 + (added - x0) / (x1 - x0) * (y1 - y0))
    return Outline(xs, unrounded(shape, xs, ys))


def _top(shape: Curved) -> tuple[float, float]:
    top = SMOOTH_SHAPES[shape.kind].top
    return top(*shape.parameters) if top else (np.inf, -np.inf)


@lru_cache(maxsize=64)
def _membership_routine(shape: Shape) -> Routine:
    graph = Graph()
    result = graph.result(membership(graph, shape, graph.load(graph.add_column(AGENT))), AGENT)
    return assemble(graph.program({}), [result])


def _logarithms(xs: Column) -> Column:
    """The engine's own, since NumPy's last digit depends on the platform."""
    ys = np.empty(len(xs))
    run(_logarithm_routine(), len(xs), [xs], [ys])
    return ys


@cache
def _logarithm_routine() -> Routine:
    graph = Graph()
    result = graph.result(graph.apply(Op.LOG, graph.load(graph.add_column(AGENT))), AGENT)
    return assemble(graph.program({}), [result])


@lru_cache(maxsize=256)
def outline(shape: Straight | Curved, low: float, high: float, fidelity: Fidelity) -> Outline:
    if isinstance(shape, Curved):
        return _sampled(shape, low, high, fidelity)
    corners = [(x, y * shape.height) for x, y in zip(shape.xs, shape.ys, strict=True)]
    inside = [(x, y) for x, y in corners if low <= x <= high]
    for end in (low, high):
        if end not in shape.xs:
            inside.insert(0 if end == low else len(inside), (end, _between_corners(corners, end)))
    xs, ys = np.array(inside).T
    return Outline(xs, ys)


def _between_corners(corners: list[tuple[float, float]], x: float) -> float:
    after = sum(corner_x < x for corner_x, _ in corners)
    (x0, y0), (x1, y1) = corners[max(after - 1, 0)], corners[min(after, len(corners) - 1)]
    return y0 if x1 == x0 else y0 + (x - x0) / (x1 - x0) * (y1 - y0)


def _sampled(shape: Curved, low: float, high: float, fidelity: Fidelity) -> Outline:
    width = high - low
    features = SMOOTH_SHAPES[shape.kind].features(*shape.parameters)
    xs = _seeds(features, low, high) if features else np.linspace(low, high, _BLIND_SEEDS + 1)
    if Fidelity.RUNNING_AREA in fidelity:
        xs = _without_twins(xs, features)
    if Fidelity.SUMMED_HEIGHTS in fidelity:
        # The grid moves with the set, so that the twin summits of two like sets err alike, and still tie.
        step, anchor = width / _SUMMIT_GRID, fmean([x for x, _ in features] or [low])
        grid = low + (anchor - low) % step + step * np.arange(_SUMMIT_GRID)
        xs = np.union1d(xs, np.clip(grid, low, high))
    ys = degrees(shape, xs)
    narrowness = min([1.0, *(size / width for _, size in features if size > 0)])
    tolerance = 1e-5 if fidelity & (Fidelity.RUNNING_AREA | Fidelity.CUTS) else 1e-4
    is_for_area = bool(fidelity & (Fidelity.AREA | Fidelity.RUNNING_AREA))
    for halving in range(_MOST_HALVINGS + 1):
        peak = max(ys.max(), 1e-280)
        floor = max(min(_WEAKEST, peak) * narrowness, 1e-300)
        steps, middles = np.diff(xs), (xs[:-1] + xs[1:]) / 2
        heights = degrees(shape, middles)
        bulges = heights - (ys[:-1] + ys[1:]) / 2
        level = np.maximum(heights, floor)
        # A tail weighs little beside the plateau that clipping leaves above it, so it may be coarser.
        is_coarse = np.abs(bulges) > tolerance * level * (1 + _logarithms(np.maximum(peak / level, 1)))
        if Fidelity.CUTS in fidelity:
            is_coarse |= np.abs(bulges) > 10 * tolerance * np.maximum(peak - heights, _WEAKEST * peak)
        if not is_for_area or Fidelity.CUTS in fidelity:
            strays = np.abs(bulges) * steps > _SIDEWAYS * width * np.abs(np.diff(ys))
            is_coarse |= (
                strays & (np.abs(bulges) > 1e-15 * heights) & (steps > _SIDEWAYS * width) & (heights > floor / 2)
            )
        if Fidelity.AREA in fidelity:
            # A faint activation leaves a plateau as wide as the tail is at that height, so only that width matters.
            is_tail = (heights < floor) & (np.maximum(ys[:-1], ys[1:]) > _NEARLY_ZERO) & (steps > _TAIL * width)
            is_coarse |= is_tail & (np.abs(bulges) * steps > _TAIL * width * np.abs(np.diff(ys)))
        if Fidelity.RUNNING_AREA in fidelity:
            # The range may cut a long chord short in only one copy of a set, so it must have no area to lose.
            is_coarse |= (np.abs(bulges) > 0.1 * heights) & (np.abs(bulges) * steps > _LOST_AREA * floor * width)
        coarse = np.flatnonzero(is_coarse & (xs[:-1] < middles) & (middles < xs[1:]))
        if not len(coarse) or halving == _MOST_HALVINGS or (not features and len(xs) > _MOST_CORNERS):
            break
        xs, ys = np.insert(xs, coarse + 1, middles[coarse]), np.insert(ys, coarse + 1, heights[coarse])
    # A vertical edge is sampled one float wide. Where only that edge touches the range, the sliver is no area.
    if (low, 0) in features and not ys[1:].any():
        return Outline(np.array([low, low, high]), np.array([ys[0], 0, 0]))
    if (high, 0) in features and not ys[:-1].any():
        return Outline(np.array([low, high, high]), np.array([0, 0, ys[-1]]))
    if is_for_area:
        ys = np.where(ys < floor, ys, _restore_area(steps, ys, bulges, shape.height))
    # Added to a plateau, even a faint tail decides where the maximum lies.
    negligible = floor * (1e-15 if Fidelity.SUMMED_HEIGHTS in fidelity else 1e-9)
    return Outline(xs, np.where(ys < (1e-300 if Fidelity.AREA in fidelity else negligible), 0.0, ys))


def _seeds(features: list[tuple[float, float]], low: float, high: float) -> Column:
    """Points at doubling distances from each feature, out to the ends of the range."""
    seeds = [np.array([low, high])]
    for x, size in features:
        if size == 0:
            seeds.append(np.array([np.nextafter(x, -np.inf), x, np.nextafter(x, np.inf)]))
        elif np.isfinite(size):
            distances = np.ldexp(size, np.arange(-4, _doublings(size, max(abs(x - low), abs(x - high))) + 1))
            seeds += [np.array([x]), x - distances, x + distances]
    return np.unique(np.clip(np.concatenate(seeds), low, high))


def _without_twins(xs: Column, features: list[tuple[float, float]]) -> Column:
    """Rounding makes two seeds of one in some copies of a set, and the copies must still have equal areas."""
    hair = _TWINS * min([xs[-1] - xs[0], *(size for _, size in features)])
    is_landmark = np.isin(xs, [xs[0], xs[-1], *(x for x, _ in features)])
    is_close = np.diff(xs) < hair
    is_twin = np.append(False, is_close) | np.append(is_close & is_landmark[1:], False)
    kept: Column = xs[is_landmark | ~is_twin]
    return kept


def _doublings(size: float, limit: float) -> int:
    """How many times a size can double and stay within the limit."""
    (size_digits, size_exponent), (limit_digits, limit_exponent) = math.frexp(size), math.frexp(limit)
    return max(limit_exponent - size_exponent - (limit_digits < size_digits), 0)


def _restore_area(steps: Column, ys: Column, bulges: Column, height: float) -> Column:
    """Move each corner so that the chords enclose the curve's own area, by Simpson's rule."""
    missing = 2 / 3 * bulges * steps
    lift = (np.append(missing, 0) + np.append(0, missing)) / (np.append(steps, 0) + np.append(0, steps))
    return np.where((ys > 0) & (ys < height), np.clip(ys + lift, 0, height), ys)
