"""The functions that bring a group's members back to one value."""

import math

from impel.compiler.expressions import members, missing
from impel.compiler.expressions.lowering import Lowering
from impel.compiler.expressions.scopes import over_group
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number, truth
from impel.compiler.variables import Kind
from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, NOTHING, Op
from impel.syntax.expressions.ast import Call, Name

PARAMETERS = {
    "count": ("group or truth",),
    "sum": ("x",),
    "any": ("truth",),
    "all": ("truth",),
    **dict.fromkeys(["lowest", "highest", "mean"], ("x", "if_none")),
    "best": ("score",),
}
_ABOVE_NOTHING = math.nextafter(NOTHING, 0.0), -NOTHING


def aggregate(lowering: Lowering, tree: Call) -> Term | None:
    context, graph, name = lowering.context, lowering.graph, tree.function.text
    reported = len(context.problems)
    lowered, each = over_group(lowering, tree, tree.arguments[0], lambda: _members(lowering, tree))
    term, kept = lowered or (None, None)
    fallback = lowering.checked(tree.arguments[1], term and term.arithmetic_kind) if len(tree.arguments) > 1 else None
    lowering.allow_missing()
    if term is None or kept is None or each is None or (len(tree.arguments) > 1 and fallback is None):
        return None
    if each.domain == AGENT:
        if len(context.problems) == reported and not lowering.has_invalid_part:
            hint = {"lowest": " For two numbers, write min().", "highest": " For two numbers, write max()."}.get(name)
            if each.rest != AGENT:
                hint = " A parameter, or a member with a name of its own, is one value here."
            message = f"{name}() goes over a group's members, but this mentions no group.{hint or ''}"
            lowering.report(tree.arguments[0], message)
        return None
    included = graph.both(kept.node, missing.presence(graph, term))
    result = each.result(context, _reduced(context, name, term, included, each.domain))
    if fallback is None:
        return result
    has_members = each.result(context, truth(_has_members(context, name, included, each.domain))).node
    nodes = tuple(graph.where(has_members, *pair) for pair in zip(result.nodes, fallback.nodes, strict=True))
    present = None if fallback.present is None else graph.either(graph.at_least(has_members, 0.5), fallback.present)
    return result._replace(nodes=nodes, present=present)


def _members(lowering: Lowering, tree: Call) -> tuple[Term | None, Term | None]:
    """Each member's value, and whether the filter keeps it."""
    name, first = tree.function.text, tree.arguments[0]
    everyone = truth(lowering.graph.constant(1.0))
    if name == "count" and isinstance(first, Name) and _is_member_in_hand(lowering, tree, first.text):
        term = lowering.lower(first) and everyone
    elif name in ("sum", "mean"):
        term = lowering.number_or_vector(first)
    else:
        wanted = Kind.NUMBER if name in ("lowest", "highest", "best") else Kind.TRUTH
        term = lowering.require(lowering.lower(first), first, wanted)
    return term, everyone if tree.where is None else lowering.checked(tree.where, Kind.TRUTH)


def _is_member_in_hand(lowering: Lowering, tree: Call, name: str) -> bool:
    if tree.member and tree.member.text == name:
        return True
    return name in lowering.context.groups and name not in lowering.arguments


def _count(context: Context, included: Node, domain: int) -> Node:
    graph = context.graph
    if graph.known(included) == 1:
        return graph.member_count(context.groups[context.group_of(*graph.axes(domain))])
    return _total(graph, graph.constant(1.0), included, domain)


def _total(graph: Graph, node: Node, included: Node, domain: int) -> Node:
    return graph.over_members(Op.SUM, graph.where(included, node, graph.constant(0.0)), domain)


def _has_members(context: Context, name: str, included: Node, domain: int) -> Node:
    """Counted rather than read off NOTHING, since a game may send the greatest double to mean "far away"."""
    if name == "mean" or context.graph.known(included) == 1:
        return _count(context, included, domain)
    return context.graph.over_members(Op.GREATEST, included, domain)


def _reduced(context: Context, name: str, term: Term, included: Node, domain: int) -> Term:
    """For one that has an `if_none`, it means nothing where there are no members."""
    graph = context.graph
    if name == "count":
        is_everyone = graph.known(term.node) == graph.known(included) == 1
        holds = graph.at_least(term.node, 0.5)
        return number(_count(context, included, domain) if is_everyone else _total(graph, holds, included, domain))
    if name in ("sum", "mean"):
        totals = [_total(graph, node, included, domain) for node in term.nodes]
        if name == "mean":
            totals = [graph.divide(total, _count(context, included, domain)) for total in totals]
        return Term(term.arithmetic_kind, tuple(totals))
    if name == "best":
        scores = graph.where(included, graph.line(term.node, within=_ABOVE_NOTHING), graph.constant(NOTHING))
        position = graph.over_members(Op.POSITION_OF_GREATEST, scores, domain)
        return members.reference(context, context.group_of(*graph.axes(domain)), position)
    extreme = _extreme(graph, 1.0 if name in ("any", "highest") else -1.0, term.node, included, domain)
    if name in ("any", "all"):
        has_members = _has_members(context, name, included, domain)
        return truth(graph.where(has_members, extreme, graph.constant(name == "all")))
    return number(extreme)


def _extreme(graph: Graph, sign: float, node: Node, included: Node, domain: int) -> Node:
    # A line does not saturate, so the result is exactly some member's.
    candidates = graph.where(included, graph.line(node, slope=sign), graph.constant(NOTHING))
    return graph.line(graph.over_members(Op.GREATEST, candidates, domain), slope=sign)
