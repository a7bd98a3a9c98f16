"""Declares the brain's own functions, and checks what can be checked of each without a call."""

from functools import partial

from impel.compiler.expressions.expressions import ExpressionLowering
from impel.compiler.expressions.own_functions import lower_body, parameter_symbol
from impel.compiler.symbols.context import Context, Entry
from impel.compiler.symbols.terms import Argument, Body
from impel.syntax.expressions.ast import Call, Syntax, walk
from impel.syntax.expressions.parser import parse_expression
from impel.syntax.expressions.tokens import LanguageError

# Each call copies the body, so thirty functions that each call the last one twice would never finish compiling.
_MOST_PARTS = 20_000


def declare_functions(context: Context) -> None:
    for name in context.brain.functions:
        if context.claim(name, path := ("functions", name)):
            context.functions[name] = context.defer(name, path, partial(_checked_body, context, name))


def _checked_body(context: Context, name: str) -> Body | None:
    function, path = context.brain.functions[name], ("functions", name)
    lowering = ExpressionLowering(context, function.value, (*path, "value"))
    try:
        tree = parse_expression(function.value, context.limits)
    except LanguageError as error:
        lowering.report(Syntax(error.start, error.end), error.message)
        return None
    if any(map(context.document.is_damaged, [path, (*path, "parameters")])):
        return None
    if (body := _measured(context, tree)) is None:
        return None
    if body.depth > context.limits.nesting:
        limit = context.limits.exceeded("nesting", "levels")
        lowering.report(tree, f"With the functions that it calls, this is nested deeper than {limit}")
        return None
    if body.size > _MOST_PARTS:
        cause = f"With the functions that it calls written out, this has over {_MOST_PARTS:,} parts."
        lowering.report(tree, f'{cause} Name what it repeats under "values".')
        return None
    # A parameter with no term is taken for an invalid one, about which nothing more is said.
    places = enumerate(function.parameters)
    symbols = {each: parameter_symbol(context, (*path, "parameters", index), None) for index, each in places}
    lowering.arguments = dict.fromkeys(symbols, Argument())
    # It may be called in a machine, and so may read `time_in_state`.
    reported, zero = len(context.problems), partial(context.graph.constant, 0.0)
    outer, context.entry = context.entry, Entry(zero, zero, {})
    lower_body(lowering, tree, symbols)
    context.entry = outer
    return body if len(context.problems) == reported else None


def _measured(context: Context, tree: Syntax) -> Body | None:
    """None if a function that it calls is invalid, or is yet to be checked."""
    depth, size, is_known = 0, 0, True
    for part, level in walk(tree):
        called = context.functions.get(part.function.text) if isinstance(part, Call) else None
        inner = context.ordering.need(called) if called else Body(part, 0, 0)
        is_known &= inner is not None
        if inner:
            depth, size = max(depth, level + 1 + inner.depth), size + 1 + inner.size
    return Body(tree, depth, size) if is_known else None
