"""How far a result lies from what dense integration allows, as a share of the promised tolerance."""

import numpy as np

from tests.compiler.fuzzy.dense import TIE, Aggregate

# Where the answer jumps as the area, a height or a sum changes in its last digits, no arithmetic can pick a side.
# The reference is then taken on both sides of the jump, and whatever lies between is right.
_AREA_DOUBT = 1e-8
# As a share of the largest x, how far rounding can move the edges of a set.
_EDGE_DOUBT = 1e-15
_TIE_DOUBT = (TIE / 2, TIE * 2)
_SUM_DOUBT = (-1e-12, 1e-12)
# Below this height a shape is lost to underflow.
_VANISHING = 1e-250


def tolerance(output):
    is_plain = output.implication in ("min", "product") and output.aggregation in ("max", "sum")
    return (1e-4 if is_plain else 1e-3) * (output.range[1] - output.range[0])


def _means_of_max(shape, starts, ends):
    middles, lengths = (starts + ends) / 2, ends - starts
    # A stretch keeps its length as the tie tightens, and a peak does not. The flat top of a bell is either.
    inner_starts, inner_ends = shape.maxima(TIE / 100)
    is_run = lengths > 64 * np.spacing(np.abs(middles) + np.abs(starts[0]))
    kept = (inner_ends - inner_starts).sum() / lengths.sum() if is_run.any() else 0
    # A run that only just ties is gone at the tighter tie, whichever it is.
    is_lost = len(inner_starts) < len(starts) and is_run.any()
    by_length = [np.average(middles, weights=lengths)] if kept > 0.15 or is_lost else []
    return by_length + ([middles.mean()] if kept < 0.95 else [])


def _answers(shape, method):
    if method == "centroid":
        return [shape.centroid()]
    if method == "bisector":
        doubt = min(_AREA_DOUBT + _EDGE_DOUBT * shape.reach * shape.height / shape.area, 0.25)
        return [shape.quantile(0.5 - doubt), shape.quantile(0.5 + doubt)]
    runs = [shape.maxima(tie) for tie in _TIE_DOUBT]
    if method == "mean_of_max":
        return [mean for starts, ends in runs for mean in _means_of_max(shape, starts, ends)]
    return [starts[0] if method == "smallest_of_max" else ends[-1] for starts, ends in runs]


def shapes_of(output, degrees):
    tests_a_sum = output.implication in ("bounded", "nilpotent") or output.aggregation == "nilpotent"
    return [Aggregate(output, degrees, slack) for slack in (_SUM_DOUBT if tests_a_sum else (0,))]


def miss(output, shapes, method, result):
    """The result's error in tolerances, and the answers that it was held against."""
    default = output.options.get("default", output.range[0])
    solid = [shape for shape in shapes if shape.area > _VANISHING]
    if len(solid) < len(shapes) and (result == default or any(shape.area for shape in shapes)):
        return 0.0, [default]
    answers = [answer for shape in solid for answer in _answers(shape, method)] or [default]
    return max(min(answers) - result, result - max(answers), 0) / tolerance(output), answers
