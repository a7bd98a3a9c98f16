"""What is read through a reference to nothing is missing. This is what stands in for it."""

from collections.abc import Iterable
from functools import reduce

from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Graph, Node


def all_present(graph: Graph, conditions: Iterable[Node | None]) -> Node | None:
    """None stands for always."""
    open_ = [each for each in dict.fromkeys(conditions) if each is not None and graph.known(each) != 1]
    return reduce(graph.both, open_) if open_ else None


def presence(graph: Graph, term: Term) -> Node:
    return graph.constant(1.0) if term.present is None else term.present


def or_zero(graph: Graph, present: Node | None, node: Node) -> Node:
    return node if present is None else graph.where(present, node, graph.constant(0.0))


def tested(graph: Graph, truth: Term) -> Term:
    """False where it is missing, and so no longer missing."""
    return truth._replace(nodes=(or_zero(graph, truth.present, truth.node),), present=None)


def settled(context: Context, term: Term) -> Term:
    """0, the first value or no tags where it is missing. It still tells where that is."""
    if term.present is None:
        return term
    graph = context.graph
    stand_in = graph.constant(context.enum_code(term.choices[0]) if term.kind is Kind.ENUM else 0.0)
    return term._replace(nodes=tuple(graph.where(term.present, node, stand_in) for node in term.nodes))
