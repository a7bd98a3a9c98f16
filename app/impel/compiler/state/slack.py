"""Compares spans of time with the slack that the engine's clock has."""

from impel.ir.graph import Graph, Node
from impel.ir.program import LEAST_SLACK, MOST_SLACK, SLACK_SHARE, Op


def slack_of(span: float) -> float:
    return min(max(SLACK_SHARE * span, LEAST_SLACK), MOST_SLACK)


def slack(graph: Graph, span: Node) -> Node:
    if (known := graph.known(span)) is not None:
        return graph.constant(slack_of(known))
    return graph.line(span, slope=SLACK_SHARE, within=(LEAST_SLACK, MOST_SLACK))


def compared(graph: Graph, elapsed: Node, operator: str, span: Node) -> Node:
    """A comparison in which a time within the slack of the span counts as equal to it."""
    if operator in ("==", "!="):
        equal = graph.both(compared(graph, elapsed, ">=", span), compared(graph, elapsed, "<=", span))
        return equal if operator == "==" else graph.complement(equal)
    early, late = graph.subtract(span, slack(graph, span)), graph.add(span, slack(graph, span))
    if operator.startswith("<"):
        return graph.apply(Op.LESS, elapsed, late if operator == "<=" else early)
    return graph.apply(Op.LESS_OR_EQUAL, early if operator == ">=" else late, elapsed)
