"""The built-in functions, and calls of the brain's own curves, functions and lookups, which hide them."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from impel.compiler.compiled import CurveCall
from impel.compiler.expressions import (
    aggregates,
    lookups,
    members,
    missing,
    own_functions,
    steering,
    tags,
    timing,
    vectors,
)
from impel.compiler.expressions.curves import curve_at
from impel.compiler.expressions.lowering import Lowering
from impel.compiler.expressions.scopes import over_group
from impel.compiler.expressions.vectors import Vector
from impel.compiler.state import chance
from impel.compiler.symbols.terms import Term, number, truth
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, Op
from impel.syntax.expressions.ast import Call, Syntax
from impel.syntax.yaml.nodes import Path
from impel.wording import counted, did_you_mean, quoted


class _Function(NamedTuple):
    parameters: tuple[str, ...]
    lower: Callable[[Lowering, Call], Term | None]
    # How many of the last parameters may be left out.
    optional: int = 0


def call(lowering: Lowering, tree: Call) -> Term | None:
    context, name = lowering.context, tree.function.text
    function = _Function(("x",), _curve) if name in context.curves else _FUNCTIONS.get(name)
    if name in context.functions:
        if context.ordering.need(context.functions[name]) is None:
            return None
        function = _Function(tuple(context.brain.functions[name].parameters), own_functions.call)
    if name in context.lookups:
        # What is wrong with it has been reported, and may hide how many keys it has.
        if any(map(context.document.is_damaged, [("lookups", name), ("lookups", name, "cells")])):
            return None
        count = context.brain.lookups[name].key_count
        function = _Function(("row", "column")[:count], lookups.call, optional=int(count is None))
    if function is None:
        is_declared = name in context.brain.functions or name in context.brain.lookups
        if is_declared and (advice := context.name_hints.get("")):
            lowering.report(tree.function, advice)
        elif not context.may_be_lost(name):
            # C# writes Mathf.Abs and Vector3.Distance.
            bare = name.rpartition(".")[2]
            known = [*context.curves, *context.functions, *context.lookups, *_FUNCTIONS]
            hint = _FOREIGN.get(bare.lower()) or did_you_mean(bare, known)
            if name in context.symbols and name not in _FOREIGN:
                hint = f' {name} is a variable; to multiply it, write "*".'
            lowering.report(tree.function, f"There is no function or curve {quoted(name)}.{hint}")
        return None
    parameters, given = function.parameters, len(tree.arguments)
    is_open = parameters[-1:] == ("...",)
    fewest = len(parameters) - is_open - function.optional
    if given < fewest or (given > len(parameters) and not is_open):
        wanted = counted(fewest, "argument") + (" or more" if is_open else f" or {fewest + 1}" * function.optional)
        message = f"{name}({', '.join(parameters)}) takes {wanted}, not {given}."
        is_own = name in context.functions or name in context.lookups
        lowering.report(tree, message + ("" if is_own else _ARITY_HINTS.get((name, given), "")))
        return None
    if (clause := tree.group or tree.where) and function.lower is not aggregates.aggregate:
        cause = '"for" names a group' if tree.group else '"where" filters the members of a group'
        lowering.report(clause, f"{cause}, which {name}() does not go over.")
        return None
    return function.lower(lowering, tree)


def signatures() -> dict[str, tuple[str, ...]]:
    """The parameters of each built-in function."""
    return {name: function.parameters for name, function in _FUNCTIONS.items()}


def _curve(lowering: Lowering, tree: Call) -> Term:
    context, graph, name = lowering.context, lowering.graph, tree.function
    curve, x = context.curves[name.text], lowering.node(tree.arguments[0])
    lowering.refer(name, ("curves", name.text))
    if lowering.place[0] != "functions":
        argument = graph.result(x, max(AGENT, graph.domain(x)))
        context.curve_calls[lowering.place, lowering.offsets_of(tree)] = CurveCall(name.text, lowering.place, argument)
    return number(x if curve is None else curve_at(graph, curve, x))


def _plain(op: Op, lowering: Lowering, tree: Call) -> Term:
    return number(lowering.graph.apply(op, *map(lowering.node, tree.arguments)))


def _extreme(op: Op, lowering: Lowering, tree: Call) -> Term | None:
    terms = [term for argument in tree.arguments if (term := lowering.checked(argument, Kind.NUMBER))]
    if len(terms) < len(tree.arguments):
        return None
    kind = Kind.TRUTH if all(term.kind is Kind.TRUTH for term in terms) else Kind.NUMBER
    return Term(kind, (lowering.graph.fold(op, [term.node for term in terms]),))


def _clamp(lowering: Lowering, tree: Call) -> Term:
    x, low, high = map(lowering.node, tree.arguments)
    return number(lowering.graph.apply(Op.MINIMUM, lowering.graph.apply(Op.MAXIMUM, x, low), high))


def _lerp(lowering: Lowering, tree: Call) -> Term | None:
    graph = lowering.graph
    start = lowering.number_or_vector(tree.arguments[0])
    end, share = lowering.checked(tree.arguments[1], start and start.arithmetic_kind), lowering.node(tree.arguments[2])
    if start is None or end is None:
        return None
    pairs = zip(start.nodes, end.nodes, strict=True)
    return Term(
        start.arithmetic_kind, tuple(graph.add(a, graph.multiply(graph.subtract(b, a), share)) for a, b in pairs)
    )


def _of_vectors(measure: Callable[..., Node], lowering: Lowering, tree: Call) -> Term:
    return number(measure(lowering.graph, *(_vector(lowering, argument) for argument in tree.arguments)))


def _vector(lowering: Lowering, tree: Syntax) -> Vector:
    """An invalid one counts as zero, so that checking goes on."""
    term = lowering.checked(tree, Kind.VECTOR)
    return term.nodes if term else vectors.constant(lowering.graph, 0, 0, 0)


def _from_parts(lowering: Lowering, tree: Call) -> Term:
    return Term(Kind.VECTOR, (*map(lowering.node, tree.arguments), lowering.graph.constant(0.0))[:3])


def _arguments(lowering: Lowering, tree: Call) -> list[Callable[[], Any]]:
    """For each parameter of a steering function, what lowers its argument. `up` is the z axis if left out."""
    lower: list[Callable[[], Any]] = []
    for name, given in zip_longest(_FUNCTIONS[tree.function.text].parameters, tree.arguments):
        if given is not None:
            is_number = name in _STEERING_NUMBERS
            lower.append(partial(lowering.node, given) if is_number else partial(_vector, lowering, given))
        elif name == "up":
            lower.append(partial(vectors.constant, lowering.graph, 0, 0, 1))
    return lower


def _steer(behaviour: Callable[..., Vector], lowering: Lowering, tree: Call) -> Term:
    arguments = [lower() for lower in _arguments(lowering, tree)]
    draws = [_random(lowering).node] if behaviour is steering.wander else []
    return Term(Kind.VECTOR, behaviour(lowering.graph, *arguments, *draws))


def _follow(lowering: Lowering, tree: Call) -> Term:
    graph, state = lowering.graph, lowering.context.state
    position, speed, look_ahead, *waypoints = (lower() for lower in _arguments(lowering, tree))
    for at in range(2, 0 if lowering.has_invalid_part else len(waypoints)):
        if waypoints[at] == waypoints[at - 2]:
            message = "This path doubles back on itself, so follow() cannot tell which way the agent is going."
            lowering.report(tree.arguments[3 + at], f"{message} Go round a loop, or arrive() at each end in turn.")
    parts = [node for waypoint in waypoints for node in waypoint]
    is_per_agent = all(graph.domain(node) <= AGENT for node in (*position, look_ahead, *parts))
    if not is_per_agent or lowering.place[0] in ("events", "scenarios", "functions"):
        return Term(Kind.VECTOR, steering.follow(graph, position, speed, look_ahead, waypoints, graph.constant(0.0))[0])
    place = ":".join(["/".join(map(str, _place(lowering))), *map(str, lowering.offsets_of(tree))])
    path = graph.fold(Op.HASH, parts)
    is_same_path = graph.apply(Op.EQUAL, state.slot(f"path:{place}", "member"), path)
    last_progress = graph.where(is_same_path, state.slot(f"progress:{place}"), graph.constant(0.0))
    velocity, progress = steering.follow(graph, position, speed, look_ahead, waypoints, last_progress)
    state.write(f"path:{place}", path)
    state.write(f"progress:{place}", progress)
    return Term(Kind.VECTOR, velocity)


def _avoid(lowering: Lowering, tree: Call) -> Term | None:
    position, velocity, centre, radius, look_ahead, up = _arguments(lowering, tree)
    obstacle, each = over_group(lowering, tree, tree.arguments[2], lambda: (centre(), radius()))
    own, scope = lowering.scope(tree, lambda: (position(), velocity(), look_ahead(), up()))
    if obstacle is None or each is None or scope is None:
        return None
    context, graph = lowering.context, lowering.graph
    if set(graph.axes(each.domain)) & set(graph.axes(scope.domain)):
        lowering.report(
            tree, "avoid() goes over the obstacles, so only their centre and radius can mention their group."
        )
        return None
    # One that is missing has no size.
    size = missing.or_zero(graph, each.present, obstacle[1])
    turned = Term(Kind.VECTOR, steering.avoid(graph, *own[:2], obstacle[0], size, *own[2:], each.domain))
    turned = each.result(context, turned)
    return turned._replace(domain=context.domain_of(turned.domain, scope.domain), present=scope.present)


def _exists(lowering: Lowering, tree: Call) -> Term | None:
    term, graph = lowering.lower(tree.arguments[0]), lowering.graph
    lowering.allow_missing()
    return term and truth(
        members.is_some(graph, term.node) if term.kind is Kind.REFERENCE else missing.presence(graph, term)
    )


def _random(lowering: Lowering, timers: Iterable[Callable[[], Node]] = ()) -> Term:
    lowering.draw_count += 1
    kept = [key() for key in timers]
    return number(chance.draw(lowering.context, (*_place(lowering), lowering.draw_count), lowering.draw_domain, kept))


def _place(lowering: Lowering) -> Path:
    """A value is the same place in its short form and its long one."""
    return lowering.place[:2] if lowering.place[0] == "values" else lowering.place


_STEERING_NUMBERS = ("speed", "slowing_distance", "turn", "look_ahead", "radius")
_OF_ONE_NUMBER = (Op.ABS, Op.SQRT, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.TAN, Op.FLOOR, Op.CEIL, Op.ROUND)
_FUNCTIONS = {
    **{op.name.lower(): _Function(("x",), partial(_plain, op)) for op in _OF_ONE_NUMBER},
    "atan2": _Function(("y", "x"), partial(_plain, Op.ATAN2)),
    "min": _Function(("a", "b", "..."), partial(_extreme, Op.MINIMUM)),
    "max": _Function(("a", "b", "..."), partial(_extreme, Op.MAXIMUM)),
    "clamp": _Function(("x", "low", "high"), _clamp),
    "lerp": _Function(("a", "b", "t"), _lerp),
    "distance": _Function(("a", "b"), partial(_of_vectors, vectors.distance)),
    "length": _Function(("vector",), partial(_of_vectors, vectors.length)),
    "dot": _Function(("a", "b"), partial(_of_vectors, vectors.dot)),
    "vector": _Function(("x", "y", "z"), _from_parts, optional=1),
    "seek": _Function(("position", "goal", "speed"), partial(_steer, steering.seek)),
    "flee": _Function(("position", "threat", "speed"), partial(_steer, steering.flee)),
    "arrive": _Function(("position", "goal", "speed", "slowing_distance"), partial(_steer, steering.arrive)),
    "pursue": _Function(("position", "target", "target_velocity", "speed"), partial(_steer, steering.pursue)),
    "intercept": _Function(("position", "target", "target_velocity", "speed"), partial(_steer, steering.intercept)),
    "evade": _Function(("position", "threat", "threat_velocity", "speed"), partial(_steer, steering.evade)),
    "wander": _Function(("velocity", "speed", "turn", "up"), partial(_steer, steering.wander), optional=1),
    "follow": _Function(("position", "speed", "look_ahead", "a", "b", "..."), _follow),
    "avoid": _Function(("position", "velocity", "centre", "radius", "look_ahead", "up"), _avoid, optional=1),
    "exists": _Function(("reference",), _exists),
    "overlap": _Function(("a", "b"), tags.overlap),
    "random": _Function((), lambda lowering, _: _random(lowering, lowering.timers)),
    **{name: _Function(parameters, timing.call) for name, parameters in timing.PARAMETERS.items()},
    **{name: _Function(parameters, aggregates.aggregate) for name, parameters in aggregates.PARAMETERS.items()},
}
_ARITY_HINTS = {
    ("min", 1): " For the least over a group, write lowest(x, if_none).",
    ("max", 1): " For the greatest over a group, write highest(x, if_none).",
    ("clamp", 1): " To keep it within 0 and 1, write clamp(x, 0, 1).",
    ("time_since", 1): " The second argument is the result if the action has never started.",
    ("random", 2): " For a number from a to b, write lerp(a, b, random()).",
    **{
        (name, 1): " The second argument is the result when there are no members."
        for name in ("lowest", "highest", "mean")
    },
}
_FOREIGN = {
    **dict.fromkeys(["pow", "power"], ' Write "a ^ b".'),
    **dict.fromkeys(["range", "randbetween"], ' Write "lerp(a, b, random())".'),
    **dict.fromkeys(["clamp01", "saturate"], ' Write "clamp(x, 0, 1)".'),
    **{name: f' Write "{name}" with no brackets.' for name in timing.NAMES},
    "mod": ' Write "a % b".',
    # Each of these resembles another function.
    **{f"log{base}": f' Write "log(x) / log({base})".' for base in (2, 10)},
    "asin": ' Write "atan2(x, sqrt(1 - x ^ 2))".',
    "acos": ' Write "atan2(sqrt(1 - x ^ 2), x)".',
    "atan": ' Write "atan2(x, 1)".',
    **dict.fromkeys(["sinh", "cosh", "tanh"], ' Write it with "exp".'),
    "countif": ' Write "count(condition)".',
    **{name: f' Did you mean "{ours}"?' for name, ours in {"avg": "mean", "average": "mean", "ln": "log"}.items()},
}
