"""A call of a lookup, which becomes a choice among its cells."""

from collections.abc import Mapping

from impel.compiler.compiled import LookupCall
from impel.compiler.expressions.lowering import NOUNS, Lowering, is_enum_value
from impel.compiler.references import EnumValue, Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Call, Syntax


def call(lowering: Lowering, tree: Call) -> Term | None:
    context, graph, name = lowering.context, lowering.graph, tree.function.text
    lookup, choices = context.brain.lookups[name], context.lookups[name]
    lowering.refer(tree.function, ("lookups", name))
    keys = [key for given in tree.arguments if (key := _key(lowering, given, name))]
    if len(keys) < len(tree.arguments):
        return None
    _note_keys(context, name, keys)
    if lowering.place[0] != "functions":
        results = tuple(graph.result(key.node, max(AGENT, graph.domain(key.node))) for key in keys)
        context.lookup_calls[lowering.place, lowering.offsets_of(tree)] = LookupCall(name, lowering.place, results)

    def constant(cell: float | str) -> Node:
        return graph.constant(context.enum_code(cell) if isinstance(cell, str) else cell)

    default = constant(lookup.default if lookup.default is not None else choices[0] if choices else 0.0)

    def chosen(cells: Mapping[str, float | str | Mapping[str, float | str]], key: Term) -> Node:
        node = default
        # In the enum's order, so that the order of the cells changes nothing.
        for value in (each for each in key.choices if each in cells):
            cell = chosen(held, keys[-1]) if isinstance(held := cells[value], Mapping) else constant(held)
            node = graph.where(graph.equals(key.node, context.enum_code(value)), cell, node)
        return node

    return Term(Kind.ENUM if choices else Kind.NUMBER, (chosen(lookup.cells, keys[0]),), choices)


def _key(lowering: Lowering, given: Syntax, name: str) -> Term | None:
    """With all the values of its enum, though it may be written so as to take only some."""
    context = lowering.context
    if (term := lowering.lower(given)) is None:
        return None
    if term.kind is not Kind.ENUM:
        lowering.report(given, f"{lowering.written(given)} is {NOUNS[term.kind]}, but {name} looks up an enum's value.")
        return None
    return context.in_whole_enum(term, is_enum_value(context, given))


def _note_keys(context: Context, name: str, keys: list[Term]) -> None:
    known = context.lookup_keys.setdefault(name, [])
    known += [{} for _ in keys[len(known) :]]
    enums: list[dict[str, EnumValue]] = [{value: value for value in key.choices} for key in keys]
    for values, enum in zip(known, enums, strict=False):
        values |= dict.fromkeys(map(str, enum))
    for place in context.brain.lookups[name].keys:
        if value := enums[len(place) - 1].get(place[-1]):
            context.refer(Place(("lookups", name, "cells", *place), is_key=True), value.path)
