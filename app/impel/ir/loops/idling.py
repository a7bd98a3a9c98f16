"""Gives the slow instructions nothing to do in the rows that no result needs.

Each works on one row at a time, and ends at once on its idle operand. So a gate spares it single rows, where a loop
can pass over only whole runs.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter

from impel.ir.graph import Graph, Node, moved
from impel.ir.loops.gates import gates_of
from impel.ir.loops.rewriting import Rewritten
from impel.ir.program import AGENT, SATURATION, Op

_ALL = slice(None)
# Which operands are replaced, and by what.
_IDLE = {
    **dict.fromkeys([Op.SIN, Op.COS, Op.TAN, Op.ATAN2, Op.MODULO], (slice(1), 0.0)),
    Op.BEZIER: (_ALL, -SATURATION),
    Op.FIND: (slice(1, 2), -1.0),
    Op.CLIPPED_CENTROID: (_ALL, 0.0),
    Op.DEFUZZIFY: (_ALL, 0.0),
}


def with_idle_rows(source: Rewritten) -> Rewritten:
    program, instructions = source.program, source.program.instructions
    if _IDLE.keys().isdisjoint(program.op_counts):
        return source
    gates = gates_of(instructions, program.axes_of, [root.instruction for root in source.roots])
    slow = {
        node: sorted(own)
        for node, own in gates.items()
        if instructions[node].op in _IDLE and instructions[node].domain > AGENT
    }
    graph, copies = Graph.without_instructions(program), dict[Node, Node]()
    for node in _in_order({node: (*instructions[node].operands, *slow.get(node, ())) for node in gates}):
        op, domain, operands, numbers = moved(instructions[node], copies)
        if slow.get(node):
            (part, idle), given = _IDLE[op], list(operands)
            is_needed = graph.fold(Op.MINIMUM, [graph.spread(copies[gate], domain) for gate in slow[node]])
            given[part] = [graph.where(is_needed, each, graph.constant(idle)) for each in given[part]]
            operands = tuple(given)
        copies[node] = graph.emit(op, domain, operands, numbers)
    return source.moved_to(graph, copies)


def _in_order(reads: Mapping[Node, Sequence[Node]]) -> Iterator[Node]:
    """Each after what it reads, and otherwise as they were, since only an earlier mask can guard an instruction."""
    sorter, ready = TopologicalSorter(reads), list[Node]()
    sorter.prepare()
    while sorter.is_active():
        for node in sorter.get_ready():
            heapq.heappush(ready, node)
        yield (node := heapq.heappop(ready))
        sorter.done(node)
