"""The curved set shapes: each one's formula, and what the defuzzifiers need to know of it."""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from typing import NamedTuple

from impel.compiler.membership.operators import extremely, seldom
from impel.ir.graph import UNIT, Graph, Node
from impel.ir.program import Op

_INF = math.inf
# Far enough out for any shape to have reached its limit, and near enough for a square to be finite.
_FAR = (-1e150, 1e150)


class Smooth(NamedTuple):
    """Each function takes the shape's parameters last."""

    membership: Callable[..., Node]
    # (x, size) of each place where the shape bends, so that sampling cannot step over it.
    features: Callable[..., list[tuple[float, float]]]
    # The ends of its highest stretch, where a formula gives them.
    top: Callable[..., tuple[float, float]] | None = None
    # The x at which it reaches a degree, for a monotonic shape.
    inverse: Callable[..., Node] | None = None


def rise(graph: Graph, x: Node, start: float, end: float) -> Node:
    return graph.rescale(x, start, end) if start < end else graph.at_least(x, start)


def fall(graph: Graph, x: Node, start: float, end: float) -> Node:
    return graph.rescale(x, end, start) if start < end else graph.at_most(x, end)


def _offset(graph: Graph, x: Node, centre: float, size: float, within: tuple[float, float] = _FAR) -> Node:
    return graph.line(x, x_shift=centre, slope=min(1 / size, 1e300), within=within)


def _gaussian(graph: Graph, x: Node, mean: float, sd: float, side: tuple[float, float] = _FAR) -> Node:
    z = _offset(graph, x, mean, sd, side)
    return graph.apply(Op.EXP, graph.line(graph.multiply(z, z), slope=-0.5))


def _gaussian_product(graph: Graph, x: Node, left: float, left_sd: float, right: float, right_sd: float) -> Node:
    rising = _gaussian(graph, x, left, left_sd, (_FAR[0], 0.0))
    return graph.multiply(rising, _gaussian(graph, x, right, right_sd, (0.0, _FAR[1])))


def _gaussian_product_top(left: float, left_sd: float, right: float, right_sd: float) -> tuple[float, float]:
    ratio = right_sd / left_sd
    peak = left + (right - left) / (1 + ratio * ratio)
    return (left, right) if left <= right else (peak, peak)


def _bell(graph: Graph, x: Node, centre: float, width: float, slope: float) -> Node:
    # In decimal, since the last digit of a float's power depends on the platform.
    reach = float(Context(prec=20, traps=[]).power(10, Decimal.from_float(min(150.0, 150 / slope))))
    z = graph.apply(Op.ABS, _offset(graph, x, centre, width, (-reach, reach)))
    return graph.divide(graph.constant(1.0), graph.line(graph.power(z, graph.constant(2 * slope)), y_shift=1.0))


def _sigmoid_feature(centre: float, slope: float) -> tuple[float, float]:
    return centre, 1 / abs(slope) if slope else _INF


def _sigmoid_inverse(graph: Graph, y: Node, centre: float, slope: float) -> Node:
    log_odds = graph.apply(Op.LOG, graph.divide(y, graph.complement(y)))
    return graph.line(graph.divide(log_odds, graph.constant(slope)), y_shift=centre)


def _sigmoid_difference(graph: Graph, x: Node, left: float, rising: float, falling: float, right: float) -> Node:
    def difference(sign: float) -> Node:
        first, second = graph.logistic(x, left, sign * rising), graph.logistic(x, right, sign * falling)
        return graph.apply(Op.ABS, graph.subtract(first, second))

    # Where both are near 1 their difference is mostly rounding, but that of their complements is not.
    return graph.where(graph.logistic(x, left, rising), difference(-1.0), difference(1.0))


def _sigmoid_product(graph: Graph, x: Node, left: float, rising: float, falling: float, right: float) -> Node:
    return graph.multiply(graph.logistic(x, left, rising), graph.logistic(x, right, falling))


def _sigmoid_pair(left: float, rising: float, falling: float, right: float) -> list[tuple[float, float]]:
    return [_sigmoid_feature(left, rising), _sigmoid_feature(right, falling)]


def _quarter_circle(graph: Graph, u: Node) -> Node:
    return graph.apply(Op.SQRT, graph.multiply(u, graph.line(u, slope=-1.0, y_shift=2.0)))


def _arc_inverse(graph: Graph, y: Node, start: float, end: float) -> Node:
    return graph.line(_quarter_circle(graph, graph.complement(y)), slope=start - end, y_shift=end)


def _semi_ellipse(graph: Graph, x: Node, start: float, end: float) -> Node:
    squared = graph.multiply(graph.rescale(x, start, end), graph.rescale(x, end, start))
    return graph.line(graph.apply(Op.SQRT, squared), slope=2.0, within=UNIT)


def _concave(graph: Graph, x: Node, inflection: float, end: float) -> Node:
    beyond = graph.line(x, x_shift=end, slope=1 / (inflection - end), y_shift=1.0, within=(1.0, _FAR[1]))
    return graph.divide(graph.constant(1.0), beyond)


def _concave_inverse(graph: Graph, y: Node, inflection: float, end: float) -> Node:
    return graph.line(graph.divide(graph.constant(1.0), y), x_shift=1.0, slope=inflection - end, y_shift=end)


def _cosine(graph: Graph, x: Node, centre: float, width: float) -> Node:
    inside = graph.apply(Op.MINIMUM, *(graph.rescale(x, centre + side * width / 2, centre) for side in (-1, 1)))
    # sin² is the raised cosine, without its loss of digits near the feet.
    sine = graph.apply(Op.SIN, graph.line(inside, slope=math.pi / 2))
    return graph.multiply(sine, sine)


def _spike(graph: Graph, x: Node, centre: float, width: float) -> Node:
    distance = graph.apply(Op.ABS, _offset(graph, x, centre, width / 10))
    return graph.apply(Op.EXP, graph.line(distance, slope=-1.0))


def _pi_shape(graph: Graph, x: Node, a: float, b: float, c: float, d: float) -> Node:
    return extremely(graph, graph.apply(Op.MINIMUM, rise(graph, x, a, b), fall(graph, x, c, d)))


def _ends(start: float, end: float) -> list[tuple[float, float]]:
    size = abs(end - start)
    return [(start, size), ((start + end) / 2, size), (end, size)]


def _beyond(start: float, end: float) -> tuple[float, float]:
    return (end, _INF) if start < end else (-_INF, end)


def _at_centre(centre: float, *_: float) -> tuple[float, float]:
    return centre, centre


SMOOTH_SHAPES = {
    "gaussian": Smooth(_gaussian, lambda mean, sd: [(mean, sd)], _at_centre),
    "gaussian_product": Smooth(
        _gaussian_product,
        lambda *p: [(p[0], p[1]), (p[2], p[3]), (_gaussian_product_top(*p)[0], min(p[1], p[3]))],
        _gaussian_product_top,
    ),
    "bell": Smooth(_bell, lambda c, w, slope: [(c, w), (c - w, w / slope), (c + w, w / slope)], _at_centre),
    "sigmoid": Smooth(Graph.logistic, lambda *p: [_sigmoid_feature(*p)], inverse=_sigmoid_inverse),
    "sigmoid_difference": Smooth(_sigmoid_difference, _sigmoid_pair),
    "sigmoid_product": Smooth(_sigmoid_product, _sigmoid_pair),
    "arc": Smooth(lambda graph, x, *p: _quarter_circle(graph, graph.rescale(x, *p)), _ends, _beyond, _arc_inverse),
    "semi_ellipse": Smooth(_semi_ellipse, _ends, lambda start, end: _at_centre((start + end) / 2)),
    "concave": Smooth(_concave, _ends, _beyond, _concave_inverse),
    "cosine": Smooth(_cosine, lambda c, w: [(c - w / 2, w), (c, w), (c + w / 2, w)], _at_centre),
    "spike": Smooth(_spike, lambda centre, width: [(centre, width / 10)], _at_centre),
    "s_shape": Smooth(
        lambda graph, x, start, end: extremely(graph, rise(graph, x, start, end)),
        _ends,
        lambda start, end: (end, _INF),
        lambda graph, y, start, end: graph.line(seldom(graph, y), slope=end - start, y_shift=start),
    ),
    "z_shape": Smooth(
        lambda graph, x, start, end: extremely(graph, fall(graph, x, start, end)),
        _ends,
        lambda start, end: (-_INF, start),
        lambda graph, y, start, end: graph.line(seldom(graph, y), slope=start - end, y_shift=end),
    ),
    # Its degree is in its own instructions, and nothing is known of where it bends.
    "function": Smooth(lambda graph, x: x, list),
    "pi_shape": Smooth(_pi_shape, lambda a, b, c, d: _ends(a, b) + _ends(c, d), lambda a, b, c, d: (b, c)),
}
# These approach 0 and never reach it.
ENDLESS_SHAPES = frozenset(
    {"gaussian", "gaussian_product", "bell", "sigmoid", "sigmoid_difference", "sigmoid_product", "concave", "spike"}
)
