"""Bounds a score by a column over fewer groups, so that a loop can pass over the runs that cannot beat its best.

Rounding never reverses an order, so the same sums and products of greater magnitudes give a bound that is exact.
"""

from collections.abc import Sequence

from impel.ir.graph import UNIT, Graph, Node
from impel.ir.loops.gathers import unspread
from impel.ir.program import NOTHING, Op

_WITHIN_UNIT = (Op.RESCALE, Op.LOGISTIC, Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL)
# How each joins the ceilings of its operands.
_JOINS = {
    **dict.fromkeys([Op.ADD, Op.SUBTRACT], Op.ADD),
    **dict.fromkeys([Op.MINIMUM, Op.MAXIMUM, Op.WHERE], Op.MAXIMUM),
    Op.MULTIPLY: Op.MULTIPLY,
}


def with_ceiling(graph: Graph, score: Node, gates: Sequence[Node]) -> Node:
    """The same values where `gates` hold, as the lesser of the score and its ceiling if it has one."""
    axes, score = graph.axes(graph.domain(score)), unspread(graph, score)
    terms = _terms(graph, score)
    parts = [graph.axes(graph.domain(node)) for node, operands in terms.items() if not operands]
    narrower = [set(own) for own in parts if 0 < len(own) < len(axes)]
    if not narrower or not terms[score]:
        return score
    # Those of a part that is kept anyway, and if there is a choice, not the axis that is likely to be the inner one.
    kept = max(narrower, key=lambda own: (len(own), axes[-1] not in own))
    ceilings: dict[Node, Node | None] = {}
    for node in sorted(terms):
        if set(graph.axes(graph.domain(node))) <= kept:
            ceilings[node] = graph.apply(Op.ABS, node)
        elif not terms[node]:
            ceilings[node] = _greatest_magnitude(graph, node, gates, len(axes))
        else:
            ceilings[node] = _joined(graph, node, [ceilings[each] for each in terms[node]])
    return score if (ceiling := ceilings[score]) is None else graph.apply(Op.MINIMUM, score, ceiling)


def ceiling_in(graph: Graph, score: Node) -> Node:
    """Of what `with_ceiling` gave. A score is its own, if it has no other."""
    op, _, operands, _ = graph[score := unspread(graph, score)]
    return unspread(graph, operands[1]) if op is Op.MINIMUM else score


def _terms(graph: Graph, score: Node) -> dict[Node, list[Node]]:
    """The nodes that it is made of over all its axes, with their operands, and those over fewer with none."""
    terms, pending, width = dict[Node, list[Node]](), [score], len(graph.axes(graph.domain(score)))
    while pending:
        if (node := pending.pop()) not in terms:
            op, domain, operands, _ = graph[node]
            bounding = operands[op is Op.WHERE :] if op in _JOINS else operands[: _grows_with_first(graph, node)]
            terms[node] = [unspread(graph, each) for each in bounding] if len(graph.axes(domain)) == width else []
            pending += terms[node]
    return terms


def _grows_with_first(graph: Graph, node: Node) -> bool:
    """Whether its magnitude grows with that of its first operand, and depends on no other column."""
    op, _, operands, numbers = graph[node]
    if op in (Op.DIVIDE, Op.POWER):
        return (graph.known(operands[1]) or 0) > 0
    return op is Op.SQRT or (op is Op.LINE and numbers[0] == numbers[2] == 0 and numbers[3:] == (NOTHING, -NOTHING))


def _joined(graph: Graph, node: Node, operands: Sequence[Node | None]) -> Node | None:
    op, _, own, numbers = graph[node]
    if len(known := [each for each in operands if each is not None]) < len(operands):
        return None
    if op in _JOINS:
        return graph.fold(_JOINS[op], known)
    ceiling = graph.apply(Op.ABS, graph.apply(op, *known, *own[1:], numbers=numbers))
    # A power is not rounded exactly, so that of a greater number may be a little less.
    return graph.line(ceiling, slope=1 + 1e-12, y_shift=1e-300) if op is Op.POWER else ceiling


def _greatest_magnitude(graph: Graph, node: Node, gates: Sequence[Node], width: int) -> Node | None:
    """None if finding it would take a pass over all the score's rows."""
    axes = graph.axes(domain := graph.domain(node))
    if len(axes) > 1 and _is_within_unit(graph, node):
        return graph.constant(1.0)
    if len(axes) == width:
        return None
    own = [gate for gate in gates if set(graph.axes(graph.domain(gate))) <= set(axes)]
    is_open = graph.fold(Op.MINIMUM, own) if own else graph.constant(1.0)
    return graph.over_members(Op.GREATEST, graph.where(is_open, graph.apply(Op.ABS, node), graph.constant(0.0)), domain)


def _is_within_unit(graph: Graph, node: Node) -> bool:
    op, _, operands, numbers = graph[node]
    # A consideration of something that may be missing.
    if op is Op.WHERE and graph.known(operands[2]) == 0:
        op, _, _, numbers = graph[unspread(graph, operands[1])]
    return op in _WITHIN_UNIT or (op is Op.LINE and numbers[3:] == UNIT)
