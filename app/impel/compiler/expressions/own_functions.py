"""A call of one of the brain's own functions. Its body is lowered afresh, with the arguments as its parameters."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace

from impel.compiler.expressions import names, timers
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Argument, Symbol, Term
from impel.syntax.expressions.ast import Call, Name, Syntax
from impel.syntax.yaml.nodes import Path


def call(lowering: Lowering, tree: Call) -> Term | None:
    context, name = lowering.context, tree.function.text
    function, body = context.brain.functions[name], context.functions[name].result
    lowering.refer(tree.function, ("functions", name))
    inner = lowering.for_text(function.value, ("functions", name, "value"))
    symbols = {}
    for index, (parameter, given) in enumerate(zip(function.parameters, tree.arguments, strict=True)):
        outer, lowering.timers = lowering.timers, [*lowering.timers, *timers.keys_beside(lowering, tree, index)]
        symbols[parameter] = _given(lowering, given, ("functions", name, "parameters", index))
        inner.arguments[parameter] = Argument(timers=tuple(timers.keys_in(lowering, given)))
        lowering.timers = outer
    # The body tells whether the result is missing.
    lowering.allow_missing()
    if body is None or any(each.value.result is None for each in symbols.values()):
        return None
    # The body's draws count on from the caller's, so each call has its own.
    inner.caller, inner.timers = (lowering, tree), lowering.timers
    inner.draw_domain, inner.draw_count = lowering.draw_domain, lowering.draw_count
    term = lower_body(inner, body.tree, symbols)
    lowering.draw_count = inner.draw_count
    return None if inner.has_invalid_part else term


def parameter_symbol(context: Context, path: Path, term: Term | None) -> Symbol:
    name = context.brain.functions[str(path[1])].parameters[int(path[-1])]
    return names.known_symbol(context, name, path, term)


def lower_body(lowering: Lowering, tree: Syntax, parameters: Mapping[str, Symbol]) -> Term | None:
    """It reads its parameters and the brain's own names, and nothing that only its caller knows."""
    context = lowering.context
    outer, context.symbols = context.symbols, ChainMap(dict(parameters), context.own_symbols)
    term = lowering.lower(tree)
    context.symbols = outer
    return term


def _given(lowering: Lowering, argument: Syntax, path: Path) -> Symbol:
    """It is evaluated where the call stands. A plain name keeps its sets."""
    context, draws = lowering.context, lowering.draw_count
    term = lowering.lower(argument)
    if term and lowering.draw_count > draws:
        # It mentions no group, and yet each member in hand has its own draw.
        term = term._replace(domain=context.domain_of(term.domain, lowering.draw_domain))
    if term and is_enum_value(context, argument):
        # The body may test a bare value for any other of an enum that has it.
        return parameter_symbol(context, path, context.in_whole_enum(term, is_bare=True))
    symbol = parameter_symbol(context, path, term)
    plain = names.find(lowering, argument) if term and isinstance(argument, Name) else None
    return replace(plain, name=symbol.name, path=path) if plain else symbol
