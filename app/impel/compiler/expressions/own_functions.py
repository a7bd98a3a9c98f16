"""A call of one of the brain's own functions. Its body is lowered afresh, with the arguments as its parameters."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace

from impel.compiler.expressions import timers
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.symbols.terms import Argument, Symbol, Term
from impel.ir.program import AGENT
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
        term, inner.arguments[parameter] = _evaluated(lowering, given)
        lowering.timers = outer
        symbols[parameter] = symbol = parameter_symbol(context, ("functions", name, "parameters", index), term)
        if isinstance(given, Name) and (plain := context.symbols.get(given.text)):
            symbols[parameter] = replace(plain, name=parameter, path=symbol.path, value=symbol.value)
    if body is None or any(each.value.result is None for each in symbols.values()):
        return lowering.mention(None, tree)
    # The body's draws count on from the caller's, so each call has its own.
    inner.caller, inner.timers = (lowering, tree), lowering.timers
    inner.draw_domain, inner.draw_count = lowering.draw_domain, lowering.draw_count
    term = lower_body(inner, body.tree, symbols)
    lowering.draw_count = inner.draw_count
    for domain in inner.mentions:
        lowering.mentions.setdefault(domain, tree)
    return lowering.mention(None if inner.has_invalid_part else term, tree)


def parameter_symbol(context: Context, path: Path, term: Term | None) -> Symbol:
    name = context.brain.functions[str(path[1])].parameters[int(path[-1])]
    return Symbol(name, path, Deferred(name, context.document.span(path), lambda: term, term, is_done=True))


def lower_body(lowering: Lowering, tree: Syntax, parameters: Mapping[str, Symbol]) -> Term | None:
    """It reads its parameters and the brain's own names, and nothing that only its caller knows."""
    context, own = lowering.context, lowering.context.own_symbols
    if not context.groups.keys().isdisjoint(parameters):
        own = {name: symbol for name, symbol in own.items() if name.partition(".")[0] not in parameters}
    outer, context.symbols = context.symbols, ChainMap(dict(parameters), own)
    term = lowering.lower(tree)
    context.symbols = outer
    return term


def _evaluated(lowering: Lowering, given: Syntax) -> tuple[Term | None, Argument]:
    """Where the call stands, so it is the caller that mentions its groups."""
    outer, lowering.mentions = lowering.mentions, {}
    term, mentions = lowering.lower(given), lowering.mentions
    lowering.mentions = outer
    for domain, at in mentions.items():
        outer.setdefault(domain, at)
    if term is None:
        return None, Argument()
    if is_enum_value(lowering.context, given):
        term = _in_its_enum(lowering.context, term)
    varies = bool(mentions) or any(lowering.graph.domain(node) > AGENT for node in term.nodes)
    return term._replace(domain=AGENT), Argument(varies, tuple(timers.keys_in(lowering, given)))


def _in_its_enum(context: Context, term: Term) -> Term:
    """The body may test a bare value for any other of an enum that has it."""
    others = context.whole_enums(context.enum_values[term.choices[0]])
    return term._replace(choices=tuple(dict.fromkeys([*term.choices, *others])))
