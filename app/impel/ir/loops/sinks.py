"""Finds where the rows of products end up: in a reduction, a buffer or a result. Each takes a loop."""

from collections.abc import Sequence
from typing import NamedTuple

from impel.ir.graph import Graph, Node
from impel.ir.loops.draws import POSITIONS
from impel.ir.loops.gates import NO_GATES, Gates, conjuncts, gates_of
from impel.ir.loops.gathers import ALL_AXES
from impel.ir.program import AGENT, NOTHING, Instruction, Op, Result

_SINK_OF = {
    Op.SUM: Op.ADD_UP,
    Op.GREATEST: Op.KEEP_GREATEST,
    Op.POSITION_OF_GREATEST: Op.KEEP_GREATEST,
    Op.SHORTLIST: Op.SHORTLIST,
}


class Source(NamedTuple):
    """A node, with the names that its reader has for its axes."""

    node: Node
    axes: tuple[int, ...]


class Sink(NamedTuple):
    """It takes its operands for each row of `product` where the gates hold, and gives a row for each of `domain`."""

    op: Op
    product: int
    operands: tuple[Node, ...]
    domain: int
    # The nodes that stand for its values, and then for their positions.
    outputs: tuple[Node, ...] = ()
    gates: Gates = NO_GATES
    # A row for which this fails changes nothing.
    condition: Node | None = None
    # No row is greater than this, which has fewer axes.
    ceiling: Node | None = None
    # A result's.
    column: int = -1


class Sinks:
    """Of fused instructions, to which it adds a node for each output that nothing reads."""

    def __init__(self, graph: Graph, instructions: list[Instruction], roots: Sequence[Node]) -> None:
        self.graph, self.instructions = graph, instructions
        self.gates = gates_of(instructions, graph.axes, roots)
        self.all: list[Sink] = []
        # Those that a sink gives.
        self.outputs: set[Node] = set()
        alike: dict[Instruction, dict[bool, Node]] = {}
        for node in sorted(self.gates):
            op, domain, operands, numbers = instructions[node]
            if op in _SINK_OF and self.is_product(int(numbers[0])):
                is_position = op is Op.POSITION_OF_GREATEST or numbers[1:] == (POSITIONS,)
                alike.setdefault(Instruction(_SINK_OF[op], domain, operands, numbers[:1]), {})[is_position] = node
                self.outputs.add(node)
        for reduction, outputs in alike.items():
            self._reduce(reduction, outputs)
        for node in sorted(self.gates):
            op, _, operands, numbers = instructions[node]
            source = self.source_of(node)
            if op is Op.GATHER and numbers[1] == ALL_AXES:
                self.keep(operands[0])
            elif source.axes != self.axes(source.node) or len(source.axes) < len(self.axes(node)):
                self.keep(source.node)

    def axes(self, node: Node) -> tuple[int, ...]:
        return self.graph.axes(self.instructions[node].domain)

    def is_product(self, domain: int) -> bool:
        return len(self.graph.axes(domain)) > 1

    def is_in_chunks(self, node: Node) -> bool:
        """Whether each loop that reads it computes it anew."""
        return len(self.axes(node)) > 1 and node not in self.outputs

    def source_of(self, node: Node) -> Source:
        """What a node only spreads, transposes or reads under another axis's name."""
        op, domain, operands, numbers = self.instructions[node]
        if op is Op.BROADCAST and self.is_product(domain):
            return self.source_of(operands[0])
        if op is Op.GATHER and numbers[1] != ALL_AXES and self.is_product(int(numbers[0])):
            (source, axes), (name,) = self.source_of(operands[0]), self.source_of(operands[1]).axes
            return Source(source, tuple(name if axis == numbers[1] else axis for axis in axes))
        return Source(node, self.axes(node))

    def keep(self, node: Node) -> None:
        """In a buffer, unless a register holds it."""
        if self.is_in_chunks(node):
            self.outputs.add(node)
            domain = self.instructions[node].domain
            self._add(Sink(Op.KEEP, domain, (node,), domain, (node,), self.gates[node]))

    def store(self, result: Result, column: int) -> None:
        self._add(Sink(Op.STORE_CHUNK, result.domain, (result.instruction,), result.domain, column=column))

    def _unspread(self, node: Node) -> Node:
        while self.instructions[node].op is Op.BROADCAST:
            node = self.instructions[node].operands[0]
        return node

    def _reduce(self, reduction: Instruction, outputs: dict[bool, Node]) -> None:
        op, domain, operands, (product,) = reduction
        gates, condition = frozenset.intersection(*(self.gates[node] for node in outputs.values())), None
        choice, ceiling = self.instructions[value := self._unspread(operands[0])], None
        if choice.op is Op.WHERE and _changes_nothing(op, self.instructions[choice.operands[2]]):
            condition, value = choice.operands[0], self._unspread(choice.operands[1])
            gates |= conjuncts(self.instructions, condition)
        if (
            op is not Op.ADD_UP
            and (domain == AGENT or op is Op.SHORTLIST)
            and self.instructions[value].op is Op.MINIMUM
        ):
            source = self.source_of(self.instructions[value].operands[1])
            if 0 < len(source.axes) < len(self.graph.axes(int(product))):
                self.keep(source.node)
                ceiling = self.instructions[value].operands[1]
        for is_position in (False,) if op is Op.ADD_UP else (False, True):
            if is_position not in outputs:
                outputs[is_position] = len(self.instructions)
                self.instructions.append(reduction)
        nodes = tuple(outputs[is_position] for is_position in sorted(outputs))
        self._add(Sink(op, int(product), operands, domain, nodes, gates, condition, ceiling))

    def _add(self, sink: Sink) -> None:
        """A gate with all the loop's axes would cost as much to keep as the rows that it gates."""
        axes = set(self.graph.axes(sink.product))
        gates = frozenset(gate for gate in sink.gates if set(self.axes(gate)) < axes)
        self.all.append(sink._replace(gates=gates))
        for gate in sorted(gates):
            self.keep(self.source_of(gate).node)


def _changes_nothing(sink: Op, value: Instruction) -> bool:
    if value.op is not Op.CONSTANT:
        return False
    return value.numbers[0] <= 0 if sink is Op.SHORTLIST else value.numbers[0] == (0 if sink is Op.ADD_UP else NOTHING)
