"""References to members, and reading through them."""

from functools import partial

from impel.compiler.expressions import missing
from impel.compiler.references import Row
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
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
    is_one_row = domain == AGENT and context.group_of(axis) in context.brain.tables
    read = partial(_for_row, graph) if is_one_row else graph.gather
    nodes = tuple(read(node, axis, position) for node in term.nodes)
    if term.kind is Kind.REFERENCE:
        return Term(
            term.kind, (graph.where(is_some(graph, position), nodes[0], graph.constant(NONE)),), term.choices, domain
        )
    own = None if term.present is None else read(term.present, axis, position)
    return Term(term.kind, nodes, term.choices, domain, missing.all_present(graph, [is_some(graph, position), own]))


def _for_row(graph: Graph, node: Node, axis: int, position: Node) -> Node:
    """Computed from that row's cells alone where it can be. That is quicker, and an event's handler has no groups."""
    copies = {graph.index(axis): position}
    shared = {each for each in graph.reached([node]) if graph.domain(each) <= AGENT}
    for each in graph.reached([node], shared):
        op, _, operands, numbers = graph[each]
        if each in shared or each in copies:
            copies.setdefault(each, each)
        elif op is Op.BROADCAST and operands[0] in shared:
            copies[each] = operands[0]
        elif Op.ADD <= op < Op.BROADCAST:
            copies[each] = graph.apply(op, *(copies[operand] for operand in operands), numbers=numbers)
        else:
            return graph.gather(node, axis, position)
    return copies[node]


def moved(context: Context, old_axis: int, new_axis: int, term: Term) -> Term:
    """What varied along one of a group's axes, along another."""
    is_along = old_axis in context.graph.axes(term.domain)
    return through(context, in_hand(context, new_axis), old_axis, term) if is_along else term
