"""Summarises runs of an outline's cells, so that the engine can measure or skip many of them at once."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impel.engine.vm import Column
from impel.ir.program import Defuzzifier, Norm
from impel.ir.tables import SPAN_PARTS, Cell, Summary

# So few cells or spans are quicker to take one by one than to summarise.
_FEW = 16
# As shares of the distance to an operator's pole: how far a set's parabola may bend, and the set stray from it.
# An area's error goes as the cube of the first and the square of the second. Only a bisector magnifies it.
# engine/fuzzy/quadrature.c relies on no stray being above 5e-4, to tell that one set stays over another.
_MOST_BEND = 2e-3
_MOST_STRAY = {Defuzzifier.CENTROID: 5e-4, Defuzzifier.BISECTOR: 1e-4}
# The error that a span's area may have, as a share of the whole area.
_NEGLIGIBLE = {Defuzzifier.CENTROID: 1e-10, Defuzzifier.BISECTOR: 1e-11}
_GAUSS_POINTS = (-math.sqrt(0.6), 0.0, math.sqrt(0.6))

Indices = NDArray[np.intp]


class SpanTable(NamedTuple):
    """The spans of all levels, lowest first, have the layout of cells."""

    level_count: int
    spans: Column
    summaries: Column


class _Segments(NamedTuple):
    """The entries of each set in turn, from left to right."""

    set: Column
    cell: Indices
    x0: Column
    x1: Column
    y0: Column
    y1: Column


class _Runs(NamedTuple):
    """The segments that one set has in one span make a run. `start` and `end` place each in its span, from 0 to 1."""

    firsts: Indices
    lengths: Indices
    start: Column
    end: Column

    def for_segments(self, values: Column) -> Column:
        return np.repeat(values, self.lengths)


def no_spans() -> SpanTable:
    return SpanTable(0, np.empty((0, len(Cell._fields))), np.empty((0, len(Summary._fields))))


def span_table(cells: Column, entries: Column, method: Defuzzifier) -> SpanTable:
    segments, size = _segments(cells, entries), 1
    level_count, spans, summaries = no_spans()
    while len(cells) > _FEW * size:
        size *= SPAN_PARTS
        new_spans, new_summaries = _level(cells, segments, size, method)
        new_spans[:, 2] += len(summaries)
        spans, summaries = np.concatenate([spans, new_spans]), np.concatenate([summaries, new_summaries])
        level_count += 1
    return SpanTable(level_count, spans, summaries)


def negligible_areas(cells: Column, entries: Column, set_count: int, method: Defuzzifier, implication: Norm) -> Column:
    """For each set at a degree of 1.

    An implication that cuts nothing away leaves at least half of what the plain product does, so the whole area is
    at least half of a set's times its degree.
    """
    if implication in (Norm.BOUNDED, Norm.NILPOTENT, Norm.DRASTIC) or method not in _NEGLIGIBLE:
        return np.zeros(set_count)
    sets, _, x0, x1, y0, y1 = _segments(cells, entries)
    return _NEGLIGIBLE[method] * _totals(sets.astype(np.intp), (x1 - x0) * (y0 + y1) / 2, set_count)


def _totals(owners: Indices, amounts: Column, owner_count: int) -> Column:
    """Unlike a reduction, bincount adds in order, so its last digit is the same everywhere."""
    return np.bincount(owners, amounts, owner_count).astype(np.float64)


def _segments(cells: Column, entries: Column) -> _Segments:
    counts = np.diff(cells[:, 2], append=len(entries)).astype(np.intp)
    order = np.argsort(entries[:, 0], kind="stable")
    cell = np.repeat(np.arange(len(cells)), counts)[order]
    return _Segments(entries[order, 0], cell, cells[cell, 0], cells[cell, 1], entries[order, 1], entries[order, 2])


def _level(cells: Column, segments: _Segments, size: int, method: Defuzzifier) -> tuple[Column, Column]:
    """The spans of `size` cells, and their summaries."""
    first_cells = np.arange(0, len(cells), size)
    last_cells = np.minimum(first_cells + size, len(cells)) - 1
    lefts, rights = cells[first_cells, 0], cells[last_cells, 1]
    runs = _runs(segments, size, lefts, rights)
    span, lasts = segments.cell[runs.firsts] // size, runs.firsts + runs.lengths - 1
    # No set is present in a gap between cells.
    gaps_so_far = np.cumsum(np.append(False, cells[1:, 0] > cells[:-1, 1]))
    is_gapless = gaps_so_far[first_cells] == gaps_so_far[last_cells]
    is_whole = is_gapless[span] & (runs.lengths == (last_cells - first_cells + 1)[span])
    least = np.where(is_whole, np.minimum.reduceat(np.minimum(segments.y0, segments.y1), runs.firsts), 0.0)
    greatest = np.maximum.reduceat(np.maximum(segments.y0, segments.y1), runs.firsts)
    if method in _MOST_STRAY:
        heights, bend, stray = _parabolas(segments, runs)
        stray = np.where(is_whole, stray, greatest)
        roughness = np.maximum(bend / _MOST_BEND, stray / _MOST_STRAY[method])
    else:
        left = np.where(segments.cell[runs.firsts] == first_cells[span], segments.y0[runs.firsts], 0.0)
        right = np.where(segments.cell[lasts] == last_cells[span], segments.y1[lasts], 0.0)
        heights, stray = [left, (left + right) / 2, right], _stray_from_chords(segments, runs, left, right)
        roughness = np.divide(stray, greatest - least, out=np.ones_like(stray), where=is_whole & (greatest > least))
    summaries = np.column_stack([segments.set[runs.firsts], least, greatest, *heights, roughness])
    counts = np.bincount(span, minlength=len(lefts))
    return np.column_stack([lefts, rights, np.cumsum(counts) - counts]), summaries[np.argsort(span, kind="stable")]


def _runs(segments: _Segments, size: int, lefts: Column, rights: Column) -> _Runs:
    span = segments.cell // size
    firsts = np.flatnonzero(np.append(True, (span[1:] != span[:-1]) | (segments.set[1:] != segments.set[:-1])))
    left, width = lefts[span], np.where(rights > lefts, rights - lefts, 1.0)[span]
    return _Runs(firsts, np.diff(firsts, append=len(span)), (segments.x0 - left) / width, (segments.x1 - left) / width)


def _parabolas(segments: _Segments, runs: _Runs) -> tuple[list[Column], Column, Column]:
    """Each run's least-squares parabola, which has its area and moment: its heights, its bend, and the run's stray."""
    # In Legendre's polynomials of a t that goes from -1 to 1.
    share, middle = runs.end - runs.start, runs.start + runs.end - 1
    height, tilt = (segments.y0 + segments.y1) / 2, (segments.y1 - segments.y0) * share / 6
    moments = height, height * middle + tilt, height * (middle * middle + share * share / 3) + 2 * tilt * middle
    run = np.repeat(np.arange(len(runs.firsts)), runs.lengths)
    mean, first, second = (_totals(run, share * each, len(runs.firsts)) for each in moments)
    coefficients = mean, 3 * first, 7.5 * second - 2.5 * mean
    own = [runs.for_segments(each) for each in coefficients]
    strays = _parabola(2 * runs.start - 1, *own) - segments.y0, _parabola(2 * runs.end - 1, *own) - segments.y1
    return [_parabola(t, *coefficients) for t in _GAUSS_POINTS], np.abs(coefficients[2]), _largest(runs, *strays)


def _parabola(t: Column | float, mean: Column, slope: Column, bend: Column) -> Column:
    return mean + slope * t + bend * (1.5 * t * t - 0.5)


def _stray_from_chords(segments: _Segments, runs: _Runs, left: Column, right: Column) -> Column:
    base, rise = runs.for_segments(left), runs.for_segments(right - left)
    return _largest(runs, segments.y0 - base - rise * runs.start, segments.y1 - base - rise * runs.end)


def _largest(runs: _Runs, at_starts: Column, at_ends: Column) -> Column:
    largest: Column = np.maximum.reduceat(np.maximum(np.abs(at_starts), np.abs(at_ends)), runs.firsts)
    return largest
