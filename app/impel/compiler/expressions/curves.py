"""Response curves."""

import math
from collections.abc import Callable
from typing import get_args

from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.ir.graph import UNIT, Graph, Node
from impel.ir.program import Op
from impel.ir.tables import Key
from impel.schema.curves import Curve, Formula, FormulaCurve, KeysCurve, PointsCurve, Wrap
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list

_FORMULAS: tuple[Formula, ...] = get_args(Formula)


def declare_curves(context: Context) -> None:
    for name, curve in context.brain.curves.items():
        if not context.claim(name, ("curves", name)):
            continue
        context.curves[name] = _formula_named(curve) if isinstance(curve, str) else curve
        if isinstance(curve, str) and context.curves[name] is None:
            context.report(("curves", name), f"There is no formula {quoted(curve)}.{suggest_or_list(curve, _FORMULAS)}")


def find_curve(context: Context, curve: Curve | str, path: Path) -> Curve | None:
    if not isinstance(curve, str):
        return curve
    if curve in context.curves:
        context.refer(Place(path), ("curves", curve))
        return context.curves[curve]
    if curve not in _FORMULAS and not context.may_be_lost(curve):
        hint = suggest_or_list(curve, [*context.curves, *_FORMULAS])
        context.report(path, f"There is no curve {quoted(curve)}.{hint}")
    return _formula_named(curve)


def _formula_named(name: str) -> FormulaCurve | None:
    return next((FormulaCurve(formula=formula) for formula in _FORMULAS if formula == name), None)


def drawn_extent(curve: PointsCurve | KeysCurve) -> tuple[float, float]:
    if isinstance(curve, PointsCurve):
        return curve.points[0][0], curve.points[-1][0]
    return curve.keys[0].time, curve.keys[-1].time


def step_edge(curve: FormulaCurve) -> float:
    # Rounded because 0.5 - 0.2 is not quite the 0.3 that the designer means, and the edge must belong.
    return round(0.5 + curve.x_shift, 15)


def curve_at(graph: Graph, curve: Curve, x: Node) -> Node:
    if isinstance(curve, FormulaCurve):
        return _LOWERINGS[curve.formula](graph, curve, graph.line(x, within=UNIT))
    if isinstance(curve, PointsCurve):
        xs, ys = zip(*curve.points, strict=True)
        return graph.apply(Op.POLYLINE, x, numbers=xs + ys)
    first, last = drawn_extent(curve)
    if last > first:
        after = graph.where(graph.at_most(x, last), x, _wrapped(graph, curve.after, x, first, last))
        x = graph.where(graph.at_least(x, first), after, _wrapped(graph, curve.before, x, first, last))
    numbers = [Key(k.time, k.value, k.in_slope, k.out_slope, k.in_weight, k.out_weight) for k in curve.keys]
    return graph.apply(Op.BEZIER, x, numbers=[number for key in numbers for number in key])


def response(graph: Graph, curve: Curve, unit_x: Node) -> Node:
    """The curve from [0, 1] to [0, 1], as a consideration uses it."""
    if isinstance(curve, FormulaCurve):
        return _LOWERINGS[curve.formula](graph, curve, unit_x)
    return graph.line(curve_at(graph, curve, unit_x), within=UNIT)


def _wrapped(graph: Graph, wrap: Wrap, x: Node, first: float, last: float) -> Node:
    if wrap == "clamp":
        return x
    length = last - first
    period = graph.constant(length if wrap == "loop" else 2 * length)
    phase = graph.apply(Op.MODULO, graph.line(x, x_shift=first), period)
    if wrap == "loop":
        return graph.line(phase, y_shift=first)
    return graph.line(graph.apply(Op.ABS, graph.line(phase, x_shift=length)), slope=-1.0, y_shift=last)


def _finish(graph: Graph, curve: FormulaCurve, y: Node) -> Node:
    return graph.line(y, slope=curve.slope, y_shift=curve.y_shift, within=UNIT)


def _linear(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    return _finish(graph, curve, graph.line(x, x_shift=curve.x_shift))


def _polynomial(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    base, exponent = graph.line(x, x_shift=curve.x_shift), curve.exponent
    y = _finish(graph, curve, graph.power(base, graph.constant(exponent)))
    if not exponent.is_integer() and curve.x_shift > 0:
        y = graph.where(graph.at_least(base, 0.0), y, graph.constant(0.0))
    return y


def _logistic(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    return _finish(graph, curve, graph.logistic(x, 0.5 + curve.x_shift, 10 * curve.exponent))


def _logit(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    log_odds = graph.apply(Op.LOG_ODDS, graph.line(x, x_shift=curve.x_shift))
    return graph.line(log_odds, slope=curve.slope / 5, y_shift=0.5 + curve.y_shift, within=UNIT)


def _normal(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    numbers = (curve.x_shift + 0.5, math.sqrt(30 * abs(curve.exponent)), -math.copysign(1, curve.exponent))
    return _finish(graph, curve, graph.apply(Op.GAUSSIAN, x, numbers=numbers))


def _sine(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    wave = graph.apply(Op.WAVE, x, numbers=(curve.x_shift,))
    return graph.line(wave, slope=0.5 * curve.slope, y_shift=0.5 + curve.y_shift, within=UNIT)


def _step(graph: Graph, curve: FormulaCurve, x: Node) -> Node:
    return _finish(graph, curve, graph.at_least(x, step_edge(curve)))


_LOWERINGS: dict[Formula, Callable[[Graph, FormulaCurve, Node], Node]] = {
    "linear": _linear,
    "polynomial": _polynomial,
    "logistic": _logistic,
    "logit": _logit,
    "normal": _normal,
    "sine": _sine,
    "step": _step,
}
