"""References to members, and reading through them."""

from impel.compiler.compiled import Kind
from impel.compiler.expressions import missing
from impel.compiler.references import Row
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, Op


def reference(context: Context, group: str, position: Node, domain: int = AGENT) -> Term:
    return Term(Kind.REFERENCE, (position,), context.rows.get(group, (Row.of(""),)), domain)


def written(context: Context, row: Row) -> Term:
    return reference(context, row.group, context.graph.constant(row.position))


def in_hand(context: Context, axis: int) -> Term:
    """Each member along an axis."""
    return reference(context, context.group_of(axis), context.graph.index(axis), context.graph.domain_with([axis]))


def is_some(graph: Graph, position: Node) -> Node:
    if (known := graph.known(position)) is not None:
        return graph.constant(known >= 0)
    is_in_hand = any(position == graph.index(axis) for axis in graph.axes(graph.domain(position)))
    return graph.constant(1.0) if is_in_hand else graph.at_least(position, 0.0)


def are_same(graph: Graph, first: Term, second: Term) -> Node:
    """None equals nothing, itself included."""
    return graph.both(is_some(graph, first.node), graph.apply(Op.EQUAL, first.node, second.node))


def through(context: Context, member: Term, axis: int, term: Term) -> Term:
    """The term for one member along an axis."""
    graph, position = context.graph, member.node
    domain = graph.domain_with(
        [*(each for each in graph.axes(term.domain) if each != axis), *graph.axes(member.domain)]
    )
    nodes = tuple(graph.gather(node, axis, position) for node in term.nodes)
    if term.kind is Kind.REFERENCE:
        return Term(
            term.kind, (graph.where(is_some(graph, position), nodes[0], graph.constant(NONE)),), term.choices, domain
        )
    own = None if term.present is None else graph.gather(term.present, axis, position)
    return Term(term.kind, nodes, term.choices, domain, missing.all_present(graph, [is_some(graph, position), own]))


def moved(context: Context, old_axis: int, new_axis: int, term: Term) -> Term:
    """What varied along one of a group's axes, along another."""
    is_along = old_axis in context.graph.axes(term.domain)
    return through(context, in_hand(context, new_axis), old_axis, term) if is_along else term
