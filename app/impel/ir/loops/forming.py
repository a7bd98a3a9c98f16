"""Gathers the sinks into loops, and makes each loop one instruction of a Program that has no other over products."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import NamedTuple

from impel.ir.fusion import fuse
from impel.ir.graph import Node, moved
from impel.ir.loops.bodies import HOLDER, Body, Loop, is_ordered
from impel.ir.loops.rewriting import moved_branches, rewritten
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
    graph, program, results = rewritten(original, wanted)
    roots = [*results, *(Result(operand, each.domain) for each in program.writes for operand in each.operands)]
    sinks = Sinks(graph, fuse(program, roots), [root.instruction for root in roots])
    return _Forming(sinks, program).looped(dict(enumerate(results, len(program.columns))))


class _Forming:
    def __init__(self, sinks: Sinks, program: Program) -> None:
        self._sinks, self._program, self._instructions = sinks, program, sinks.instructions
        self._loops: list[Loop] = []
        self._inputs: dict[Sink, tuple[Node, ...]] = {}
        # For the loops' own nodes.
        self._first_free = 2**31

    def looped(self, results: dict[int, Result]) -> Looped:
        sinks, instructions = self._sinks, self._instructions
        stored = {column: result for column, result in results.items() if sinks.is_product(result.domain)}
        for column, result in stored.items():
            sinks.store(result, column)
        late = {write: sinks.written(write) for write in self._program.writes if sinks.is_product(write.domain)}
        stages = self._stages()
        storing = self._add_loops(stages)
        writes = [self._loop_for([late[write]]) if write in late else write for write in self._program.writes]

        order = sorted(stages, key=lambda node: (stages[node], instructions[node].op is not Op.LOOP, node))
        places = {node: place for place, node in enumerate(order)}
        program = replace(
            sinks.graph.program({}, (moved(write, places) for write in writes), self._program.tick),
            instructions=tuple(moved(_fetching(sinks, instructions[node]), places) for node in order),
            branches=moved_branches(self._program, places),
        )
        kept = {column: result for column, result in results.items() if column not in stored}
        return Looped(
            program,
            {column: result._replace(instruction=places[result.instruction]) for column, result in kept.items()},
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
            is_alone = sink.op is Op.SHORTLIST or is_ordered(sinks, sink)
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
