"""The values at which a brain changes its mind: thresholds of comparisons, and corners of sets and curves."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from impel.compiler.compiled import CompiledBrain
from impel.ir.program import FIRST_GROUP, LOADS, Instruction, Op, Program

COMPARISONS = (Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL)
_PASSING = (Op.MINIMUM, Op.MAXIMUM, Op.BROADCAST, Op.GREATEST, Op.SUM, Op.FLOOR, Op.CEIL, Op.ROUND, Op.LENGTH)
_MOST = 400
# Beyond this a number stands for "nothing" or "endless".
_LARGEST = 1e100


def landmarks_of(compiled: CompiledBrain) -> dict[int, set[float]]:
    """By column, and under its negated domain what a group is summed or counted up to.

    Each threshold is carried back through the arithmetic before it, as far as that can be undone.
    """
    columns, stored = _carried_back(compiled.program, defaultdict(set)), defaultdict[int, set[float]](set)
    # A memory's thresholds are also those of what events store in it.
    for handler in compiled.handlers.values():
        for column, node in handler.changes:
            stored[node].update(columns.get(column, ()))
    return _carried_back(compiled.program, stored) if stored else columns


def _carried_back(program: Program, wanted: defaultdict[int, set[float]]) -> dict[int, set[float]]:
    instructions = program.instructions
    known = {node: each.numbers[0] for node, each in enumerate(instructions) if each.op is Op.CONSTANT}
    columns: dict[int, set[float]] = defaultdict(set)
    for node in reversed(range(len(instructions))):
        instruction = instructions[node]
        values = _thinned(wanted.pop(node, set()))
        if instruction.op is Op.SUM:
            for axis in set(program.axes_of(int(instruction.numbers[0]))) - set(program.axes_of(instruction.domain)):
                # Among the others of its own group, a member may leave itself out.
                counts = [*values, *(each + 1 for each in values if axis >= program.group_count)]
                columns[-FIRST_GROUP - axis % program.group_count].update(_tidied(counts))
        if instruction.op in COMPARISONS:
            for one, other in (instruction.operands, instruction.operands[::-1]):
                wanted[one].update(_cells(instructions, other))
        if instruction.op in LOADS:
            columns[int(instruction.numbers[0])].update(_tidied(values))
        else:
            for operand, before in _carried(instruction, values, [known.get(each) for each in instruction.operands]):
                wanted[instruction.operands[operand]].update(before)
    return columns


def _cells(instructions: Sequence[Instruction], node: int) -> Sequence[float]:
    """Those of the table's column that it reads, if it does."""
    while instructions[node].op is Op.BROADCAST:
        node = instructions[node].operands[0]
    return instructions[node].numbers if instructions[node].op is Op.PICK else ()


def time_spans(compiled: CompiledBrain, columns: dict[int, set[float]]) -> set[float]:
    """The seconds after which something is due."""
    instructions, state = compiled.program.instructions, compiled.state
    spans = {each for name in ("time", "elapsed") for each in columns.get(state.given.get(name, -1), ())}
    for node in (node for action in compiled.actions for node in action.spans if node is not None):
        spans.update(instructions[node].numbers if instructions[node].op is Op.CONSTANT else _cells(instructions, node))
    spans.update(target_memory.lifetime for target_memory in state.target_memories if target_memory.lifetime)
    return {each for each in spans if 1e-3 < each < _LARGEST}


def _thinned(values: set[float]) -> list[float]:
    return sorted(values)[:: math.ceil(len(values) / _MOST) or 1]


def _tidied(values: Iterable[float]) -> Iterator[float]:
    return (float(f"{each:.12g}") for each in values if abs(each) < _LARGEST)


def _carried(
    instruction: Instruction, values: list[float], constants: list[float | None]
) -> Iterator[tuple[int, Iterable[float]]]:
    """For an operand: its own landmarks, and those at which the result would be one of `values`."""
    op, numbers = instruction.op, instruction.numbers
    if op in COMPARISONS:
        yield from ((1 - side, [value]) for side, value in enumerate(constants) if value is not None)
    elif op in _PASSING:
        bounds = [each for each in constants if each is not None]
        yield from ((side, values + bounds) for side in range(len(constants)))
    elif op is Op.GATHER:
        yield 0, values
    elif op is Op.WHERE:
        yield from ((0, [0.5]), (1, values), (2, values))
    elif op is Op.ABS:
        yield 0, [0.0, *values, *(-each for each in values)]
    elif op is Op.SQRT:
        yield 0, [each * each for each in values]
    elif op in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO):
        yield from _undone(op, values, *constants)
    elif op is Op.RESCALE:
        yield 0, [numbers[0] + each * (numbers[1] - numbers[0]) for each in (0, 1, *values) if 0 <= each <= 1]
    elif op is Op.LINE and numbers[1]:
        x_shift, slope, y_shift, *bounds = numbers
        yield 0, [(each - y_shift) / slope + x_shift for each in (*values, *bounds)]
    elif op in (Op.LOGISTIC, Op.GAUSSIAN) and numbers[1]:
        yield 0, [numbers[0] + each / numbers[1] for each in (-3, 0, 3)]
    elif op is Op.POLYLINE:
        yield 0, numbers[: len(numbers) // 2]
    elif op is Op.BEZIER:
        yield 0, numbers[::6]


def _undone(op: Op, values: list[float], a: float | None, b: float | None) -> Iterator[tuple[int, Iterable[float]]]:
    """An operand that is no constant counts as one that changes nothing."""
    if op is Op.ADD:
        yield from ((0, [each - (b or 0) for each in values]), (1, [each - (a or 0) for each in values]))
    elif op is Op.SUBTRACT:
        yield from ((0, [each + (b or 0) for each in values]), (1, [(a or 0) - each for each in values]))
    elif op is Op.MULTIPLY:
        yield from ((0, [each / (b or 1) for each in values]), (1, [each / (a or 1) for each in values]))
    else:
        yield 0, [each * (b or 1) for each in values] if op is Op.DIVIDE else values
        yield 1, [0.0, *((a / each for each in values if each) if a else ())]
