"""Reads some rows of a product by computing just those, so that the product need not be kept."""

from collections.abc import Mapping

from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, FIRST_GROUP, REDUCTIONS, Op

# In place of a GATHER's axis: its position counts all the agent's rows of the product.
ALL_AXES = -1


def unspread(graph: Graph, node: Node) -> Node:
    while graph[node].op is Op.BROADCAST:
        node = graph[node].operands[0]
    return node


class Gathers:
    def __init__(self, graph: Graph, group_count: int) -> None:
        self._graph, self._group_count = graph, group_count
        self._known: dict[tuple[tuple[int, Node], ...], dict[Node, Node]] = {}

    def _axes(self, node: Node) -> tuple[int, ...]:
        return self._graph.axes(self._graph.domain(node))

    def _length(self, axis: int) -> Node:
        return self._graph.member_count(FIRST_GROUP + axis % self._group_count)

    def _or_zero(self, value: Node, position: Node, count: Node) -> Node:
        graph = self._graph
        is_there = graph.both(graph.at_least(position, 0.0), graph.apply(Op.LESS, position, count))
        return graph.where(is_there, value, graph.constant(0.0))

    def coordinates(self, position: Node, axes: tuple[int, ...]) -> dict[int, Node]:
        """The member along each axis, of the combination at `position`."""
        graph, found = self._graph, {}
        for axis in reversed(axes[1:]):
            outer = graph.apply(Op.FLOOR, graph.divide(position, self._length(axis)))
            found[axis], position = graph.subtract(position, graph.multiply(outer, self._length(axis))), outer
        return {axes[0]: position, **found}

    def member_at(self, node: Node, axes: tuple[int, ...], position: Node) -> Node:
        members = self.coordinates(position, axes)
        value = self._read(node, members) if self._axes(position) else self.at(node, members)
        return self._or_zero(value, position, self._graph.fold(Op.MULTIPLY, map(self._length, axes)))

    def gather(self, node: Node, axis: int, position: Node) -> Node:
        graph = self._graph
        node, position = unspread(graph, node), unspread(graph, position)
        if self._axes(node) == (axis,):
            return graph.emit(
                Op.GATHER, max(graph.domain(position), AGENT), (node, position), (graph.domain(node), axis)
            )
        # A loop reads a column under another axis's name at no cost.
        name = self._axes(position)[0] if graph[position].op is Op.INDEX else None
        if name is not None and name not in self._axes(node) and (name - axis) % self._group_count == 0:
            return graph.gather(node, axis, position)
        members = {axis: graph.apply(Op.FLOOR, position)}
        value = self._read(node, members) if self._axes(position) else self.at(node, members)
        return self._or_zero(value, position, self._length(axis))

    def _read(self, node: Node, members: Mapping[int, Node]) -> Node:
        """From the node as it is kept."""
        graph = self._graph
        axes = self._axes(node := unspread(graph, node))
        if members.keys().isdisjoint(axes):
            return node
        if len(axes) == 1:
            return graph.gather(node, axes[0], members[axes[0]])
        row = graph.constant(0.0)
        for axis in axes:
            member = members[axis] if axis in members else graph.index(axis)
            row = member if axis == axes[0] else graph.add(graph.multiply(row, self._length(axis)), member)
        return graph.emit(Op.GATHER, max(graph.domain(row), AGENT), (node, row), (graph.domain(node), ALL_AXES))

    def at(self, root: Node, members: Mapping[int, Node]) -> Node:
        """For one member along each of some axes, of which an agent has one or a shortlist."""
        graph = self._graph
        members = {axis: members[axis] for axis in sorted(self._axes(root)) if axis in members}
        copies = self._known.setdefault(tuple(members.items()), {})
        # No loop runs over a shortlist and a group together.
        is_single = not any(map(self._axes, members.values()))
        pending = [root]
        while pending:
            op, _, operands, _ = graph[node := pending.pop()]
            if node in copies:
                continue
            own = {axis: members[axis] for axis in self._axes(node) if axis in members}
            is_kept = op is Op.LOAD or (not is_single and op in (*REDUCTIONS, Op.GATHER))
            rowwise = operands[1:] if op in (Op.GATHER, Op.FIND) else () if op in REDUCTIONS else operands
            if not own or len(self._axes(node)) < 2 or is_kept:
                copies[node] = self._read(node, own) if own else node
            elif missing := [each for each in rowwise if each not in copies]:
                pending += [node, *missing]
            else:
                copies[node] = self._rebuilt(node, [copies[each] for each in rowwise], own)
        return copies[root]

    def _rebuilt(self, node: Node, rowwise: list[Node], members: Mapping[int, Node]) -> Node:
        graph = self._graph
        op, domain, operands, numbers = graph[node]
        if op is Op.BROADCAST:
            return rowwise[0]
        if op is Op.FIND:
            return graph.find(operands[0], rowwise[0])
        if op in REDUCTIONS:
            along = graph.domain_in_order(
                axis for axis in graph.axes(int(numbers[0])) if axis not in graph.axes(domain)
            )
            return graph.over_members(op, self.at(operands[0], members), along)
        if op is not Op.GATHER:
            return graph.apply(op, *rowwise, numbers=numbers)
        if (axis := int(numbers[1])) == ALL_AXES:
            return graph.emit(op, max(graph.domain(rowwise[0]), AGENT), (operands[0], rowwise[0]), numbers)
        others = {each: member for each, member in members.items() if each != axis}
        return self.gather(self.at(operands[0], others), axis, rowwise[0])
