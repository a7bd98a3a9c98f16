"""Writes the lines of one loop."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from impel.ir.graph import Node
from impel.ir.image_layout import MOST_GATES, SLOT_BITS
from impel.ir.loops.gathers import ALL_AXES
from impel.ir.loops.sinks import Sink, Sinks, Source
from impel.ir.program import AGENT, COMBINED, SHARED, Instruction, Op
from impel.ir.tables import LoopHeader, View

# Stands for the domain that follows the products, until they are all known.
CHUNK = -1
# Among a line's numbers, each stands for the register or the buffer of the next operand beyond the op's own.
HOLDER = math.inf

# Roughly what a row of an instruction costs, and what a run of rows does, where a row of an addition costs 1.
_ROW_COSTS = {
    **dict.fromkeys([Op.DIVIDE, Op.SQRT, Op.RESCALE, Op.PLATEAU, Op.AVERAGE, Op.ROOT_RESPONSE], 4),
    **dict.fromkeys([Op.LENGTH, Op.PICK, Op.GATHER, Op.FETCH, Op.COMMON_BITS, Op.HASH], 8),
    **dict.fromkeys([Op.LOGISTIC, Op.GAUSSIAN, Op.LOG_ODDS, Op.WAVE, Op.EXP, Op.LOG, Op.POWER, Op.POLYLINE], 30),
    **dict.fromkeys([Op.MODULO, Op.SIN, Op.COS, Op.TAN, Op.ATAN2, Op.FIND, Op.RECALL, Op.CLIPPED_CENTROID], 200),
    **dict.fromkeys([Op.BEZIER, Op.DEFUZZIFY], 2000),
}
_RUN_COST, _RUN_COST_OF_A_VIEW = 120, 40
# A SKIP is a pass over the chunk itself.
_LEAST_SKIPPED_COST = 8


class Loop(NamedTuple):
    """Its steps are lines, each with the node that it computes or -1.

    The first is a LOOP, whose operands are the outputs, and the last a REPEAT, which holds on to those and the inputs.
    """

    steps: list[tuple[Node, Instruction]]
    inputs: tuple[Node, ...]
    outputs: tuple[Node, ...]
    # Those of the routine's own that it has rows of.
    domains: frozenset[int]


class Body:
    """For sinks that have the same axes and gates. It numbers its own nodes from `first_node` on."""

    def __init__(self, sinks: Sinks, own: Sequence[Sink], first_node: int) -> None:
        self._sinks, self._own, self._first_node = sinks, own, first_node
        self._graph, self._instructions = sinks.graph, sinks.instructions
        self._outputs = tuple(output for sink in own for output in sink.outputs)
        gates = sorted(own[0].gates, key=lambda gate: (len(sinks.axes(gate)), gate))[: MOST_GATES - 1]
        gates += [] if own[0].ceiling is None else [own[0].ceiling]
        self._gates = [sinks.source_of(gate) for gate in gates]
        self._axes = self._graph.axes(own[0].product)
        if not is_ordered(sinks, own[0]):
            # A gate that fails on an outer axis passes over all the inner ones at once.
            gated = {axis for gate in self._gates for axis in gate.axes}
            self._axes = tuple(sorted(self._axes, key=lambda axis: axis not in gated))
        self._steps: list[tuple[Node, Instruction]] = []
        self._values: dict[Source, Node] = {}
        self._domains = {self._graph.domain_in_order(self._axes)}

    def loop(self) -> Loop:
        gates = [(-1, Instruction(Op.GATE, CHUNK, (gate.node,), self._view_of(gate))) for gate in self._gates]
        conditions = {sink.condition for sink in self._own}
        condition = conditions.pop() if len(conditions) == 1 else None
        mask = None if condition is None else self._value(condition)
        first_skipped = len(self._steps)
        for sink in self._own:
            self._steps.append((-1, self._line_of(sink)))
        is_wide = condition is not None and len(self._sinks.source_of(condition).axes) == len(self._axes)
        if mask is not None and is_wide and _row_cost(skipped := self._steps[first_skipped:]) >= _LEAST_SKIPPED_COST:
            self._steps.insert(first_skipped, (-1, Instruction(Op.SKIP, CHUNK, (mask,), (len(skipped),))))
        steps = [*gates, *self._steps]
        read = {operand for _, line in steps for operand in line.operands if operand < self._first_node}
        inputs = tuple(sorted(read.difference(self._outputs)))
        views = sum(line.numbers.count(HOLDER) for _, line in self._steps)
        run_cost = (_RUN_COST + _RUN_COST_OF_A_VIEW * views) / _row_cost(self._steps)
        first_inner = len(self._axes) - 1 if is_ordered(self._sinks, self._own[0]) else 0
        has_ceiling = self._own[0].ceiling is not None
        header = LoopHeader(self._graph.domain_in_order(self._axes), len(gates), has_ceiling, first_inner, run_cost)
        first, last = (
            Instruction(Op.LOOP, AGENT, self._outputs, header),
            Instruction(Op.REPEAT, CHUNK, (*inputs, *self._outputs)),
        )
        return Loop([(-1, first), *steps, (-1, last)], inputs, self._outputs, frozenset(self._domains))

    def _slots(self, axes: Sequence[int]) -> int:
        return sum((1 + self._axes.index(axis)) << (SLOT_BITS * at) for at, axis in enumerate(axes))

    def _view(self, domain: int, axes: Sequence[int], holder: float = HOLDER) -> View:
        self._domains.add(domain)
        return View(holder, domain, self._slots(axes))

    def _view_of(self, source: Source) -> View:
        return self._view(self._instructions[source.node].domain, source.axes)

    def _line_of(self, sink: Sink) -> Instruction:
        axes = self._graph.axes(sink.domain)
        if sink.op is Op.SHORTLIST:
            values, top = sink.operands
            numbers = (*self._view(sink.domain, ()), self._slots(self._graph.axes(sink.product)), HOLDER)
            return Instruction(sink.op, CHUNK, (self._value(values), top, *sink.outputs), numbers)
        operands = tuple(map(self._value, sink.operands))
        if sink.op is Op.STORE_CHUNK:
            return Instruction(sink.op, CHUNK, operands, self._view(sink.domain, axes, sink.column))
        along = [axis for axis in self._graph.axes(sink.product) if axis not in axes]
        order = [self._slots(along), HOLDER] if sink.op is Op.KEEP_GREATEST else []
        return Instruction(sink.op, CHUNK, (*operands, *sink.outputs), (*self._view(sink.domain, axes), *order))

    def _is_computed(self, node: Node) -> bool:
        return self._sinks.is_in_chunks(node) or node in self._outputs

    def _rowwise(self, node: Node) -> tuple[Node, ...]:
        op, _, operands, _ = self._instructions[node]
        return operands[1:] if op in (Op.GATHER, Op.FIND) else operands

    def _value(self, root: Node) -> Node:
        """The node that holds the chunk's rows of it. A source is spread just before its first reader."""
        for node in self._uncomputed(root):
            op, domain, operands, numbers = self._instructions[node]
            if op in COMBINED and not all(map(self._is_spread, operands)):
                self._add(self._sinks.source_of(node), self._combination(op, operands))
                continue
            values = tuple(map(self._spread, self._rowwise(node)))
            if op is Op.LOAD:
                op, numbers = Op.LOAD_CHUNK, self._view(domain, self._graph.axes(domain), numbers[0])
            elif op is Op.GATHER and numbers[1] == ALL_AXES:
                op, values, numbers = Op.FETCH, (*values, operands[0]), self._view(int(numbers[0]), ())
            elif op in (Op.GATHER, Op.FIND):
                values = (operands[0], *values)
            self._add(self._sinks.source_of(node), Instruction(op, CHUNK, values, numbers))
        return self._spread(root)

    def _uncomputed(self, root: Node) -> Iterator[Node]:
        """Each after its operands."""
        pending = [(root, False)]
        while pending:
            node, is_ready = pending.pop()
            source = self._sinks.source_of(node)
            if is_ready:
                yield source.node
            elif source not in self._values and self._is_computed(source.node):
                pending += [(node, True), *((each, False) for each in reversed(self._rowwise(source.node)))]

    def _is_spread(self, node: Node) -> bool:
        source = self._sinks.source_of(node)
        return source in self._values or self._instructions[source.node].domain == SHARED

    def _combination(self, op: Op, operands: Sequence[Node]) -> Instruction:
        holders, numbers = [], list[float]([op])
        for operand in operands:
            source, is_spread = self._sinks.source_of(operand), self._is_spread(operand)
            holders.append(self._spread(operand) if is_spread else source.node)
            numbers += View(HOLDER, SHARED, 0) if is_spread else self._view_of(source)
        return Instruction(Op.COMBINE, CHUNK, tuple(holders), tuple(numbers))

    def _spread(self, node: Node) -> Node:
        source = self._sinks.source_of(node)
        if self._instructions[source.node].domain == SHARED:
            return source.node
        if source not in self._values:
            self._add(source, Instruction(Op.SPREAD, CHUNK, (source.node,), self._view_of(source)))
        return self._values[source]

    def _add(self, source: Source, line: Instruction) -> None:
        self._values[source] = self._first_node + len(self._values)
        self._steps.append((self._values[source], line))


def _row_cost(steps: Sequence[tuple[Node, Instruction]]) -> int:
    return sum(_ROW_COSTS.get(line.op, 1) for _, line in steps)


def is_ordered(sinks: Sinks, sink: Sink) -> bool:
    """Whether the order of its rows can change its result. Along one axis, a sum has its order in any loop."""
    along = len(sinks.graph.axes(sink.product)) - len(sinks.graph.axes(sink.domain))
    return sink.op is Op.ADD_UP and along > 1
