"""The tables that some instructions have as their numbers. The engine's structs are generated from them."""

from typing import NamedTuple

# Heights within this share of the maximum tie with it.
TIE = 1e-12
# An outline's span joins this many cells, or this many spans of the level below.
SPAN_PARTS = 4
# Three heights give a bent operator's area if the set changes by no more than this share of the distance to a pole.
STEEPEST = 0.1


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
    """A DEFUZZIFY's numbers are this, then its sets, cells, spans, summaries and entries."""

    method: float
    implication: float
    aggregation: float
    is_sampled: float
    low: float
    high: float
    set_count: float
    cell_count: float
    singleton_count: float
    # Spans cover the cells of the areas once on each level. They are laid out as cells, with summaries for entries.
    level_count: float
    span_count: float
    summary_count: float


class OutlineSet(NamedTuple):
    """A set of the output. One more follows them, which only closes the last one's terms."""

    first_term: float
    # Times a degree that fires on the set, an error that a span's area may have.
    negligible_area: float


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


class Summary(NamedTuple):
    """A set that is present in a span, where it may have any shape."""

    set: float
    least: float
    greatest: float
    # For an area, the heights at Gauss's three points of the parabola that fits it best. For maxima, its chord's.
    first: float
    middle: float
    last: float
    # For an area, the least distance to an operator's pole at which the parabola may stand for the set.
    # For maxima, how far the set strays from its chord, as a share of its greatest height less its least.
    roughness: float


class LoopHeader(NamedTuple):
    """A LOOP's numbers. Its gates are the lines that follow it."""

    product: float
    gate_count: float
    # Whether the last gate is no truth, but a bound on what the last line before the REPEAT ranks for the agent.
    has_ceiling: float
    # The engine makes one of the product's axes innermost, from this one on.
    first_inner: float
    # What a run of rows along that axis costs besides its rows, in rows.
    run_cost: float


class View(NamedTuple):
    """How a loop's rows fall among those of a register, or of a buffer if the domain is kept in those.

    For a COMBINE, the domain SHARED stands for a register that has the chunk's rows already.
    """

    holder: float
    domain: float
    # For each of the domain's axes, from the lowest bits up, 1 more than its place among the loop's.
    slots: float


class Ranking(NamedTuple):
    """A View of some of the greatest values, and where their positions go."""

    holder: float
    domain: float
    slots: float
    # The slots of the axes that a position counts along.
    order: float
    positions: float
