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
            ceilings[node] = _greatest_magnitude(graph, node, gates)
        else:
            ceilings[node] = _joined(graph, node, [ceilings[each] for each in terms[node]])
    return score if (ceiling := ceilings[score]) is None else graph.apply(Op.MINIMUM, score, ceiling)


def _terms(graph: Graph, score: Node) -> dict[Node, list[Node]]:
    """The nodes that it is made of over all its axes, with their operands, and those over fewer with none."""
    terms, pending, width = dict[Node, list[Node]](), [score], len(graph.axes(graph.domain(score)))
    while pending:
        if (node := pending.pop()) not in terms:
            op, domain, operands, numbers = graph[node]
            is_scaled = op is Op.LINE and numbers[0] == numbers[2] == 0 and numbers[3:] == (NOTHING, -NOTHING)
            is_open = len(graph.axes(domain)) == width > 1 and (op in _JOINS or is_scaled)
            terms[node] = [unspread(graph, each) for each in operands[op is Op.WHERE :]] if is_open else []
            pending += terms[node]
    return terms


def _joined(graph: Graph, node: Node, operands: Sequence[Node | None]) -> Node | None:
    op, _, _, numbers = graph[node]
    if len(known := [each for each in operands if each is not None]) < len(operands):
        return None
    return graph.line(known[0], slope=abs(numbers[1])) if op is Op.LINE else graph.fold(_JOINS[op], known)


def _greatest_magnitude(graph: Graph, node: Node, gates: Sequence[Node]) -> Node | None:
    op, domain, operands, numbers = graph[node]
    if len(graph.axes(domain)) == 1:
        own = [gate for gate in gates if graph.domain(gate) == domain]
        is_open = graph.fold(Op.MINIMUM, own) if own else graph.constant(1.0)
        return graph.over_members(
            Op.GREATEST, graph.where(is_open, graph.apply(Op.ABS, node), graph.constant(0.0)), domain
        )
    # A consideration of something that may be missing.
    if op is Op.WHERE and graph.known(operands[2]) == 0:
        op, _, _, numbers = graph[unspread(graph, operands[1])]
    return graph.constant(1.0) if op in _WITHIN_UNIT or (op is Op.LINE and numbers[3:] == UNIT) else None
