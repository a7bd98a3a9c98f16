"""The value that stands for a set under the weighted defuzzifiers: its centre, or its inverse."""

import math
from itertools import groupby

from impel.compiler.fuzzy.outlines import Fidelity, outline
from impel.compiler.membership.shapes import Curved, Shape, Straight
from impel.compiler.membership.smooth import ENDLESS_SHAPES, SMOOTH_SHAPES
from impel.ir.graph import UNIT, Graph, Node
from impel.ir.program import Op
from impel.ir.tables import TIE


def centre(shape: Straight | Curved, low: float, high: float) -> float | None:
    """The middle of the highest stretch inside the range, or None if the set has nothing there."""
    if isinstance(shape, Curved) and (top := SMOOTH_SHAPES[shape.kind].top):
        start, end = (min(max(x, low), high) for x in top(*shape.parameters))
        is_outside = start == end and start in (low, high) and not outline(shape, low, high, Fidelity.AREA).ys.any()
        return None if is_outside else (start + end) / 2
    xs, ys = (column.tolist() for column in outline(shape, low, high, Fidelity.HEIGHTS))
    threshold = max(ys) * (1 - TIE)
    if threshold == 0:
        return None
    runs = []
    for is_top, group in groupby(range(len(xs)), lambda corner: ys[corner] >= threshold):
        corners = list(group)
        if is_top:
            first, last = corners[0], corners[-1]
            runs.append((_tie_ends(xs, ys, first, first - 1, threshold), _tie_ends(xs, ys, last, last + 1, threshold)))
    lengths = [end - start for start, end in runs]
    middles = [(start + end) / 2 for start, end in runs]
    return middles[0] if len(runs) == 1 else _mean(middles, lengths if any(lengths) else [1.0] * len(runs))


def _mean(values: list[float], weights: list[float]) -> float:
    """An exact sum has no order, so its last digit is the same everywhere."""
    return math.fsum(value * weight for value, weight in zip(values, weights, strict=True)) / math.fsum(weights)


def _tie_ends(xs: list[float], ys: list[float], inside: int, outside: int, threshold: float) -> float:
    """Where a run of highest corners ends: between two corners, if the set only creeps away from its height."""
    if not 0 <= outside < len(xs) or ys[outside] < threshold * (1 - 1000 * TIE):
        return xs[inside]
    return xs[inside] + (xs[outside] - xs[inside]) * (ys[inside] - threshold) / (ys[inside] - ys[outside])


def inverse(graph: Graph, shape: Straight | Curved, activation: Node, low: float, high: float) -> Node | None:
    """The x at which the set reaches the activation, or None if it is not monotonic."""
    degree = graph.line(graph.divide(activation, graph.constant(shape.height)), within=UNIT)
    if isinstance(shape, Straight):
        whole = list(zip(shape.xs, shape.ys, strict=True))
        corners = _ascending(whole) or _ascending(_inside(shape, low, high))
        return (
            graph.apply(Op.POLYLINE, degree, numbers=[y for _, y in corners] + [x for x, _ in corners])
            if corners
            else None
        )
    lower = SMOOTH_SHAPES[shape.kind].inverse
    if lower is None or (shape.kind == "sigmoid" and shape.parameters[1] == 0):
        return None
    x = lower(graph, degree, *shape.parameters)
    if shape.kind == "sigmoid":
        # A sigmoid never reaches 1, so the range's end stands in.
        x = graph.where(graph.at_least(degree, 1.0), graph.constant(high if shape.parameters[1] > 0 else low), x)
    return x


def reach(shape: Shape | None) -> tuple[float, float] | None:
    """The least and the greatest x that `inverse` can give, if it is bounded."""
    if isinstance(shape, Straight):
        return shape.xs[0], shape.xs[-1]
    if isinstance(shape, Curved) and shape.kind not in ENDLESS_SHAPES:
        return min(shape.parameters), max(shape.parameters)
    return None


def _inside(shape: Straight, low: float, high: float) -> list[tuple[float, float]]:
    """The corners in the range, less the outer foot of a vertical edge that stands on its end."""
    xs, ys = outline(Straight(shape.xs, shape.ys), low, high, Fidelity.HEIGHTS)
    inner = [(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True) if low < x < high]
    return [(low, float(ys[xs == low].max())), *inner, (high, float(ys[xs == high].max()))]


def _ascending(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The sloping part from its foot to its top, or nothing if the corners go both up and down."""
    corners = corners if corners[0][1] < corners[-1][1] else corners[::-1]
    ys = [y for _, y in corners]
    if ys != sorted(ys) or ys[0] == ys[-1]:
        return []
    return corners[ys.count(ys[0]) - 1 : ys.index(ys[-1]) + 1]
