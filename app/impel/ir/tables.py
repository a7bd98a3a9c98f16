"""The tables that some instructions have as their numbers. The engine's structs are generated from them."""

from typing import NamedTuple

# Heights within this share of the maximum tie with it.
TIE = 1e-12


class Key(NamedTuple):
    """A BEZIER's numbers are these."""

    time: float
    value: float
    in_slope: float
    out_slope: float
    in_weight: float
    out_weight: float


class CentroidHeader(NamedTuple):
    """A CLIPPED_CENTROID's numbers are this, then pieces, each followed by its knots."""

    low: float
    width: float


class Piece(NamedTuple):
    """Over it, one set is monotonic and keeps its rank by height. Its knots run from its low end, at `origin`."""

    term: float
    is_highest: float
    origin: float
    direction: float
    knot_count: float


class Knot(NamedTuple):
    """A corner of a piece."""

    height: float
    distance: float
    area_so_far: float
    moment_so_far: float


class OutlineHeader(NamedTuple):
    """A DEFUZZIFY's numbers are this; each set's first term, and the term count; the cells; and their entries."""

    method: float
    implication: float
    aggregation: float
    is_sampled: float
    low: float
    high: float
    set_count: float
    cell_count: float
    singleton_count: float


class Cell(NamedTuple):
    """Those of the areas come first, then the singletons' own, then one that only closes the last one's entries."""

    left: float
    right: float
    first_entry: float


class Entry(NamedTuple):
    """A set that is present in a cell, where it is straight."""

    set: float
    left_height: float
    right_height: float
