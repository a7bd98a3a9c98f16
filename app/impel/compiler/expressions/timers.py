"""Finds the timers that a random wait is compared with, through any functions, so that it is drawn once for each."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from impel.compiler.expressions.lowering import Lowering
from impel.compiler.state.lifecycle import Lifecycle
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Body, Timer
from impel.ir.graph import Node
from impel.syntax.expressions.ast import Call, Chain, Name, Syntax, walk

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_IN_STATE = Timer("state")


def keys_in(lowering: Lowering, comparison: Syntax) -> Iterator[Callable[[], Node]]:
    """For each timer that a comparison is written with, a key to draw from that lasts until the timer restarts."""
    return _keys(lowering, written_in(lowering.context, comparison, tuple(lowering.arguments)))


def keys_beside(lowering: Lowering, call: Call, position: int) -> Iterator[Callable[[], Node]]:
    """Those of the timers that the function compares one argument with."""
    return _keys(lowering, _beside(lowering.context, call, position, tuple(lowering.arguments)))


def written_in(context: Context, tree: Syntax, parameters: Sequence[str]) -> Iterator[Timer]:
    for part, _ in walk(tree):
        match part:
            case Name(text=name) if name in parameters:
                yield Timer("parameter", name)
            case Name(text="time_in_state" as name) if name not in context.own_symbols:
                yield _IN_STATE
            case Call() if body := _body_of(context, part):
                yield from body.timers
            case Call(function=Name(text="time_since"), arguments=(Name(text=action), *_)):
                yield Timer("action", action)


def compared_in(context: Context, body: Syntax, parameters: Sequence[str]) -> dict[str, tuple[Timer, ...]]:
    """For each parameter, the timers of the comparisons that it stands in."""
    found: dict[str, dict[Timer, None]] = {name: {} for name in parameters}
    for part, timers in _comparisons(context, body, parameters):
        for each in written_in(context, part, parameters):
            if each.kind == "parameter":
                found[each.name] |= dict.fromkeys(timers)
    return {name: tuple(timers) for name, timers in found.items()}


def _comparisons(context: Context, body: Syntax, parameters: Sequence[str]) -> Iterator[tuple[Syntax, list[Timer]]]:
    for part, _ in walk(body):
        if isinstance(part, Chain) and part.operators[0] in _COMPARISONS:
            yield part, list(written_in(context, part, parameters))
        elif isinstance(part, Call):
            for position, given in enumerate(part.arguments):
                yield given, list(_beside(context, part, position, parameters))


def _beside(context: Context, call: Call, position: int, parameters: Sequence[str]) -> Iterator[Timer]:
    if (body := _body_of(context, call)) is None or len(call.arguments) != len(body.compared):
        return
    given = dict(zip(body.compared, call.arguments, strict=True))
    for timer in body.compared[list(given)[position]]:
        yield from written_in(context, given[timer.name], parameters) if timer.kind == "parameter" else [timer]


def _body_of(context: Context, call: Call) -> Body | None:
    function = context.functions.get(call.function.text)
    return function.result if function else None


def _keys(lowering: Lowering, timers: Iterable[Timer]) -> Iterator[Callable[[], Node]]:
    context = lowering.context
    for kind, name in timers:
        if kind == "parameter":
            yield from lowering.arguments[name].timers
        elif kind == "state" and context.entry:
            yield context.entry.draw
        elif kind == "action" and name in context.brain.actions:
            yield Lifecycle(context, name).start_draw
