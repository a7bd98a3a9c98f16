"""Cuts an output's range into cells, and writes the tables that the area defuzzifiers read."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from impel.compiler.fuzzy.outlines import Fidelity, Outline, degrees, outline, unrounded, unrounded_outline
from impel.compiler.fuzzy.spans import negligible_areas, no_spans, span_table
from impel.compiler.membership.shapes import Curved, Shape, Singleton, Straight
from impel.engine.vm import Column
from impel.ir.program import Defuzzifier, Norm
from impel.ir.tables import CentroidHeader, Knot, OutlineHeader, OutlineSet, Piece


def centroid_table(shapes: Sequence[Straight | Curved], low: float, high: float) -> list[float]:
    """For CLIPPED_CENTROID, with one term for each shape."""
    outlines = [outline(shape, low, high, Fidelity.AREA) for shape in shapes]
    grid = _grid(outlines, low, high)
    grid = np.union1d(grid, _crossings(grid, *_heights(outlines, grid)))
    left, right = _heights(outlines, grid)
    is_present = left + right > 0
    ranks = np.argsort(-(left + right), axis=0, kind="stable")
    features = np.concatenate([ranks, is_present, np.sign(right - left)])
    is_border = (features[:, 1:] != features[:, :-1]).any(axis=0) | (left[:, 1:] != right[:, :-1]).any(axis=0)
    table = [*CentroidHeader(low, high - low)]
    for first, end in pairwise([0, *(np.flatnonzero(is_border) + 1), len(grid) - 1]):
        for rank, term in enumerate(ranks[: is_present[:, first].sum(), first]):
            heights = np.append(left[term, first], right[term, first:end])
            table += _piece(term, rank == 0, grid[first : end + 1], heights, low)
    return table


def area_and_centroid(shape: Straight | Curved, low: float, high: float) -> tuple[float, float]:
    """Of a whole set, inside the range."""
    xs, ys = outline(shape, low, high, Fidelity.AREA)
    area, moment = _running_totals(xs - low, ys)[:, -1].tolist()
    return area, low + moment / area if area else low


def _running_totals(distances: Column, ys: Column) -> Column:
    """The area, and its moment about distance 0, up to the end of each segment."""
    steps = np.diff(distances)
    areas = steps * (ys[:-1] + ys[1:]) / 2
    return np.cumsum([areas, distances[:-1] * areas + steps * steps * (ys[:-1] + 2 * ys[1:]) / 6], axis=1)


def _piece(term: int, is_highest: bool, xs: Column, ys: Column, low: float) -> list[float]:
    """With its knots."""
    direction = 1 if ys[-1] >= ys[0] else -1
    kept = [0, -1] if ys[-1] == ys[0] else slice(None, None, direction)
    xs, ys = xs[kept], ys[kept]
    knots = np.zeros((len(xs), len(Knot._fields)))
    heights, distances, areas, moments = knots.T
    heights[:], distances[:] = ys, np.abs(xs - xs[0])
    areas[1:], moments[1:] = _running_totals(distances, ys)
    return [*map(float, Piece(term, is_highest, xs[0] - low, direction, len(xs))), *knots.ravel().tolist()]


def _grid(outlines: Sequence[Outline], low: float, high: float) -> Column:
    return np.unique(np.concatenate([[low, high], *(each.xs for each in outlines)]))


def _heights(outlines: Sequence[Outline], grid: Column) -> tuple[Column, Column]:
    """Each outline's height at the left and at the right of each cell."""
    both = np.array([each.over(grid) for each in outlines]).reshape(len(outlines), 2, len(grid) - 1)
    return both[:, 0], both[:, 1]


def _crossings(grid: Column, left: Column, right: Column) -> Column:
    found = []
    for index in range(len(left)):
        cells = np.flatnonzero(left[index] + right[index] > 0)
        before, after = left[:index, cells] - left[index, cells], right[:index, cells] - right[index, cells]
        other, at = np.nonzero(np.sign(before) * np.sign(after) < 0)
        share = before[other, at] / (before[other, at] - after[other, at])
        found.append(grid[cells[at]] + share * np.diff(grid)[cells[at]])
    crossings: Column = np.clip(np.concatenate(found), grid[0], grid[-1])
    return crossings


class Samples(NamedTuple):
    """An output's `resolution` and `sampling`."""

    resolution: int
    sampling: str

    def over(self, low: float, high: float) -> Column:
        if self.sampling == "midpoints":
            return low + (np.arange(self.resolution) + 0.5) * ((high - low) / self.resolution)
        return np.linspace(low, high, self.resolution)


def outline_table(
    shapes: Sequence[Shape],
    term_counts: Sequence[int],
    ends: tuple[float, float],
    operators: tuple[Defuzzifier, Norm, Norm],
    samples: Samples | None,
) -> list[float]:
    """For DEFUZZIFY. `operators` are the method, the implication and the aggregation."""
    low, high = ends
    singletons = {i: shape for i, shape in enumerate(shapes) if isinstance(shape, Singleton) and low <= shape.x <= high}
    spikes = np.reshape([(each.x, each.x, i, each.height, each.height) for i, each in singletons.items()], (-1, 5))
    areas = {index: shape for index, shape in enumerate(shapes) if not isinstance(shape, Singleton)}
    is_sampled, lone = samples is not None, [spikes]
    if samples is None:
        cells, entries = _gathered(_exact_pieces(areas, spikes, ends, operators), 0)
    elif operators[0] is Defuzzifier.BISECTOR and samples.sampling != "midpoints" and not singletons:
        # MATLAB takes the first sample that completes half of the area, which is how singletons are split.
        (cells, entries), lone, is_sampled = _gathered([], 0), _sampled_pieces(areas, samples.over(*ends)), False
    else:
        xs = samples.over(*ends)
        # An empty sample is a cell too, since the bisector may fall on it.
        cells, entries = _gathered([_points(-1, xs, np.ones(len(xs))), *_sampled_pieces(areas, xs)], 0)
        if operators[0] is Defuzzifier.CENTROID and samples.sampling == "trapezoids":
            # Each inner sample belongs to two trapezoids.
            again, more = _gathered(_sampled_pieces(areas, xs[1:-1]), len(entries))
            cells, entries = np.concatenate([cells, again]), np.concatenate([entries, more])
    spike_cells, spike_entries = _gathered(lone, len(entries))
    # Samples count by their heights, which a span does not add up.
    level_count, spans, summaries = no_spans() if samples else span_table(cells, entries, operators[0])
    counts = len(shapes), len(cells), len(spike_cells), level_count, len(spans), len(summaries)
    header = OutlineHeader(*operators, is_sampled, low, high, *counts)
    closing_cell, closing_span = [high, high, len(entries) + len(spike_entries)], [high, high, len(summaries)]
    negligible = negligible_areas(cells, entries, len(shapes), *operators[:2])
    sets = list(map(OutlineSet, accumulate(term_counts, initial=0), [*negligible, 0.0]))
    parts = header, sets, cells, spike_cells, closing_cell, spans, closing_span, summaries, entries, spike_entries
    table: list[float] = np.concatenate(parts, axis=None).tolist()
    return table


def _sampled_pieces(shapes: dict[int, Straight | Curved], xs: Column) -> list[Column]:
    return [_points(index, xs, degrees(shape, xs)) for index, shape in shapes.items() if len(xs)]


def _pieces(index: int, x0: Column, x1: Column, y0: Column, y1: Column) -> Column:
    """A row for each cell in which the set is present: the cell's ends, then its entry."""
    return np.column_stack([x0, x1, np.full(len(x0), index), y0, y1])[y0 + y1 > 0]


def _points(index: int, xs: Column, ys: Column) -> Column:
    return _pieces(index, xs, xs, ys, ys)


def _gathered(pieces: list[Column], first_entry: int) -> tuple[Column, Column]:
    """The cells from left to right, and their entries. A piece of set -1 makes a cell without an entry."""
    rows = np.concatenate([np.empty((0, 5)), *pieces])
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    is_first = np.diff(rows[:, :2], axis=0, prepend=np.nan).any(axis=1)
    is_entry = rows[:, 2] >= 0
    positions = first_entry + np.cumsum(is_entry) - is_entry
    return np.column_stack([rows[is_first, :2], positions[is_first]]), rows[is_entry, 2:]


def _fidelity(method: Defuzzifier, implication: Norm, aggregation: Norm) -> Fidelity:
    fidelity = {Defuzzifier.CENTROID: Fidelity.AREA, Defuzzifier.BISECTOR: Fidelity.RUNNING_AREA}.get(
        method, Fidelity.HEIGHTS if aggregation is Norm.MINIMUM else Fidelity.SUMMED_HEIGHTS
    )
    cuts = implication in (Norm.BOUNDED, Norm.NILPOTENT) or aggregation is Norm.NILPOTENT
    return fidelity | Fidelity.CUTS if cuts else fidelity


def _exact_pieces(
    shapes: dict[int, Straight | Curved],
    spikes: Column,
    ends: tuple[float, float],
    operators: tuple[Defuzzifier, Norm, Norm],
) -> list[Column]:
    method, implication, aggregation = operators
    is_drastic = Norm.DRASTIC in (implication, aggregation)
    outlines = {index: outline(shape, *ends, _fidelity(*operators)) for index, shape in shapes.items()}
    if is_drastic:
        outlines = {index: unrounded_outline(shapes[index], each) for index, each in outlines.items()}
    points, pieces = np.empty(0), []
    if method >= Defuzzifier.MEAN_OF_MAX:
        # One point can be the maximum: a singleton, the top of a vertical edge, or a peak that drastic keeps.
        edges = [xs[1:][(np.diff(xs) == 0) & (np.diff(ys) != 0)] for xs, ys in outlines.values()]
        peaks = [xs[ys == 1] for xs, ys in outlines.values() if implication is Norm.DRASTIC]
        points = np.unique(np.concatenate([spikes[:, 0], *edges, *peaks]))
        for index, shape in shapes.items() if len(points) else ():
            heights = degrees(shape, points)
            pieces.append(_points(index, points, unrounded(shape, points, heights) if is_drastic else heights))
        pieces.append(spikes)
    grid = np.union1d(_grid(list(outlines.values()), *ends), points)
    return pieces + [_pieces(index, grid[:-1], grid[1:], *each.over(grid)) for index, each in outlines.items()]
