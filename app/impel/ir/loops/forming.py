"""Gathers the sinks into loops, and makes each loop one instruction of a Program that has no other over products."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import NamedTuple

from impel.ir.fusion import fuse
from impel.ir.graph import Node, moved
from impel.ir.loops.bodies import HOLDER, Body, Loop, is_ordered
from impel.ir.loops.idling import with_idle_rows
from impel.ir.loops.rewriting import Rewritten, rewritten
from impel.ir.loops.sinks import Sink, Sinks
from impel.ir.program import AGENT, Instruction, Op, Program, Result


class Looped(NamedTuple):
    """Fused instructions. A LOOP's number is its place in `loops`, and its outputs are REPEATs that read it."""

    program: Program
    # By column, the results that no loop stores.
    results: dict[int, Result]
    # The loops that store the others.
    storing: list[Result]
    loops: list[Loop]


def with_loops(original: Program, wanted: Sequence[Result]) -> Looped:
    source = with_idle_rows(rewritten(original, wanted))
    sinks = Sinks(source.graph, fuse(source.program, source.roots), [root.instruction for root in source.roots])
    return _Forming(sinks, source).looped()


class _Forming:
    def __init__(self, sinks: Sinks, source: Rewritten) -> None:
        self._sinks, self._source, self._instructions = sinks, source, sinks.instructions
        self._loops: list[Loop] = []
        self._inputs: dict[Sink, tuple[Node, ...]] = {}
        # For the loops' own nodes.
        self._first_free = 2**31

    def looped(self) -> Looped:
        sinks, instructions, (graph, program, results) = self._sinks, self._instructions, self._source
        kept = {}
        for column, result in enumerate(results, len(program.columns)):
            if sinks.is_product(result.domain):
                sinks.store(result, column)
            else:
                kept[column] = result
        stages = self._stages()
        storing = self._add_loops(stages)

        order = sorted(stages, key=lambda node: (stages[node], instructions[node].op is not Op.LOOP, node))
        places = {node: place for place, node in enumerate(order)}
        _, program, results = Rewritten(graph, program, [*kept.values()]).moved_to(graph, places)
        code = tuple(moved(_fetching(sinks, instructions[node]), places) for node in order)
        return Looped(
            replace(program, instructions=code),
            dict(zip(kept, results, strict=True)),
            [Result(places[node], AGENT) for node in storing],
            [_renumbered(loop, places) for loop in self._loops],
        )

    def _stages(self) -> dict[Node, int]:
        """For each node that a register or a buffer holds, how many loops must run one after another before it."""
        sinks = self._sinks
        reads = {node: self._instructions[node].operands for node in sinks.gates if not sinks.is_in_chunks(node)}
        self._inputs = {sink: Body(sinks, [sink], self._first_free).loop().inputs for sink in sinks.all}
        outputs = {output: inputs for sink, inputs in self._inputs.items() for output in sink.outputs}
        reads |= outputs
        stages: dict[Node, int] = {}
        for node in TopologicalSorter(reads).static_order():
            # Fusion's own constant comes after its readers.
            least = -1 if self._instructions[node].op is Op.CONSTANT else 0
            stages[node] = max([least, *(max(stages[each], 0) for each in reads[node])]) + (node in outputs)
        return stages

    def _add_loops(self, stages: dict[Node, int]) -> list[Node]:
        """Sinks share a loop if they visit the same rows, and neither needs the other. Gives those that store."""
        sinks, instructions, storing = self._sinks, self._instructions, []
        alike: dict[tuple[int, Hashable], list[Sink]] = {}
        for sink in sinks.all:
            stage = 1 + max([0, *(stages[each] for each in self._inputs[sink])])
            is_alone = sink.op is Op.SHORTLIST or sink.ceiling is not None or is_ordered(sinks, sink)
            rows = sink if is_alone else (frozenset(sinks.graph.axes(sink.product)), sink.gates)
            alike.setdefault((stage, rows), []).append(sink)
        for (stage, _), own in alike.items():
            stages[loop := len(instructions)] = stage
            instructions.append(self._loop_for(own))
            storing += [loop] * any(sink.op is Op.STORE_CHUNK for sink in own)
        for loop in range(len(instructions) - len(alike), len(instructions)):
            for output in self._loops[int(instructions[loop].numbers[0])].outputs:
                stages[output] = stages[loop]
                instructions[output] = Instruction(Op.REPEAT, instructions[output].domain, (loop,))
        return storing

    def _loop_for(self, own: Sequence[Sink]) -> Instruction:
        self._loops.append(loop := Body(self._sinks, own, self._first_free).loop())
        self._first_free += len(loop.steps)
        return Instruction(Op.LOOP, AGENT, loop.inputs, (len(self._loops) - 1,))


def _fetching(sinks: Sinks, instruction: Instruction) -> Instruction:
    op, domain, operands, numbers = instruction
    is_from_buffer = op is Op.GATHER and sinks.is_product(int(numbers[0]))
    return Instruction(Op.FETCH, domain, operands[::-1], (HOLDER, numbers[0], 0)) if is_from_buffer else instruction


def _renumbered(loop: Loop, places: Mapping[Node, Node]) -> Loop:
    nodes = {node: node for node, _ in loop.steps} | {node: places[node] for node in (*loop.inputs, *loop.outputs)}
    inputs, outputs = (tuple(places[node] for node in each) for each in (loop.inputs, loop.outputs))
    return Loop([(node, moved(line, nodes)) for node, line in loop.steps], inputs, outputs, loop.domains)
