"""The functions that bring a group's members back to one value for the agent."""

from impel.compiler.compiled import Kind
from impel.compiler.expressions.lowering import Lowering
from impel.compiler.symbols.terms import Term, number, truth
from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, NOTHING, Op
from impel.syntax.expressions.ast import Call, Name

PARAMETERS = {
    "count": ("group or truth",),
    "sum": ("x",),
    "any": ("truth",),
    "all": ("truth",),
    **dict.fromkeys(["lowest", "highest", "mean"], ("x", "if_none")),
}


def aggregate(lowering: Lowering, tree: Call) -> Term | None:
    graph, name = lowering.graph, tree.function.text
    reported = len(lowering.context.problems)
    (term, kept), domain = lowering.scope(tree, lambda: _members(lowering, tree))
    fallback = _if_none(lowering, tree, term) if len(tree.arguments) > 1 else None
    if term is None or kept is None or domain is None or (len(tree.arguments) > 1 and fallback is None):
        return None
    if domain == AGENT:
        if len(lowering.context.problems) == reported and not lowering.has_invalid_part:
            hint = {"lowest": " For two numbers, write min().", "highest": " For two numbers, write max()."}
            message = f"{name}() goes over a group's members, but this mentions no group.{hint.get(name, '')}"
            lowering.report(tree.arguments[0], message)
        return None

    def total(node: Node) -> Node:
        return graph.over_members(Op.SUM, graph.where(kept.node, node, graph.constant(0.0)), domain)

    if name == "count":
        if tree.where is None and graph.known(term.node) == 1:
            return number(graph.member_count(domain))
        return number(total(graph.at_least(term.node, 0.5)))
    if name in ("any", "all"):
        sign, if_none = (1.0, 0.0) if name == "any" else (-1.0, 1.0)
        return truth(_extreme(graph, sign, term.node, kept.node, domain, graph.constant(if_none)))
    kind = term.arithmetic_kind
    if fallback is None:
        return Term(kind, tuple(map(total, term.nodes)))
    if name == "mean":
        count = graph.member_count(domain) if tree.where is None else total(graph.constant(1.0))
        pairs = zip(term.nodes, fallback.nodes, strict=True)
        return Term(kind, tuple(graph.where(count, graph.divide(total(x), count), other) for x, other in pairs))
    return number(_extreme(graph, 1.0 if name == "highest" else -1.0, term.node, kept.node, domain, fallback.node))


def _members(lowering: Lowering, tree: Call) -> tuple[Term | None, Term | None]:
    """Each member's value, and whether the filter keeps it."""
    name, first, groups = tree.function.text, tree.arguments[0], lowering.context.groups
    everyone = truth(lowering.graph.constant(1.0))
    if name == "count" and isinstance(first, Name) and first.text in groups and first.text not in lowering.arguments:
        lowering.refer(first, ("targets", first.text))
        term = lowering.mention(everyone._replace(domain=groups[first.text]), first)
    elif name in ("sum", "mean"):
        term = lowering.number_or_vector(first)
    else:
        term = lowering.checked(first, Kind.NUMBER if name in ("lowest", "highest") else Kind.TRUTH)
    return term, everyone if tree.where is None else lowering.checked(tree.where, Kind.TRUTH)


def _if_none(lowering: Lowering, tree: Call, term: Term | None) -> Term | None:
    kind = term and term.arithmetic_kind
    fallback = lowering.whole(tree.arguments[1], kind)
    if fallback and fallback.domain != AGENT:
        lowering.report(tree.arguments[1], "This is the result when there are no members, so it cannot mention one.")
        return None
    return fallback


def _extreme(graph: Graph, sign: float, node: Node, kept: Node, domain: int, if_none: Node) -> Node:
    # A line does not saturate, so the result is exactly some member's.
    candidates = graph.where(kept, graph.line(node, slope=sign), graph.constant(NOTHING))
    greatest = graph.line(graph.over_members(Op.GREATEST, candidates, domain), slope=sign)
    # Counted rather than read off NOTHING, since a game may send the greatest double to mean "far away".
    is_unfiltered = graph.known(kept) == 1
    has_members = graph.member_count(domain) if is_unfiltered else graph.over_members(Op.GREATEST, kept, domain)
    return graph.where(has_members, greatest, if_none)
