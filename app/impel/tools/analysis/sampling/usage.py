"""How brains read a number, which tells a counter from a measure, and a status from a gauge."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Input, Kind
from impel.ir.program import Instruction, Op
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension, dimensions_of
from impel.tools.analysis.sampling.space import Space

TESTS: dict[Op, Callable[[Any, Any], Any]] = {
    Op.LESS: operator.lt,
    Op.LESS_OR_EQUAL: operator.le,
    Op.EQUAL: operator.eq,
}
_KEEPING_WHOLE = (Op.ADD, Op.SUBTRACT, Op.ABS, Op.MINIMUM, Op.MAXIMUM, Op.BROADCAST, Op.SUM, Op.GREATEST)


@dataclass
class Usage:
    # Its comparisons with a constant, each with the side on which that stands.
    tests: set[tuple[Op, int, float]] = field(default_factory=set)
    # Whether anything else is computed from it.
    is_graded: bool = False
    # Whether it takes part in an equality, a remainder or a plan's effect, as counters do.
    is_counted: bool = False

    def outcomes(self, values: Array) -> Iterator[Array]:
        for op, side, constant in sorted(self.tests):
            yield TESTS[op](values, constant) if side else TESTS[op](constant, values)


def usages(space: Space, brains: Iterable[CompiledBrain]) -> dict[Dimension, Usage]:
    found: dict[Dimension, Usage] = defaultdict(Usage)
    for compiled in brains:
        numbers = {
            each.column: found[dimension] for dimension, each in variables(space, compiled) if each.kind is Kind.NUMBER
        }
        effects = [node for action in compiled.actions for node in action.effects.values()]
        _note(compiled.program.instructions, numbers, effects)
    return found


def variables(space: Space, compiled: CompiledBrain) -> Iterator[tuple[Dimension, Input]]:
    """Inputs, members' variables and events' fields. One that holds tags comes once for each."""
    owners = [(space.inputs, compiled.inputs), *((space.groups[each.name], each.inputs) for each in compiled.groups)]
    owners += [(space.events[name], each.fields) for name, each in compiled.handlers.items() if name in space.events]
    return ((each, variable) for owned, own in owners for variable in own for each in dimensions_of(owned, variable))


def codes_of(compiled: CompiledBrain, dimension: Dimension, variable: Input) -> list[float]:
    """For each value of a discrete one, what the Program sees. For a reference that is a position, or -1."""
    if dimension.kind is Kind.ENUM:
        return [float(compiled.enum_names.index(each)) for each in dimension.choices]
    if dimension.choices:
        return [-1.0, *(float(variable.choices.index(each)) for each in dimension.choices[1:])]
    return (dimension.corners - dimension.refers_to_member).tolist()  # type: ignore[no-any-return]


def tag_tests(space: Space, compiled: CompiledBrain) -> dict[int, Dimension]:
    """The instructions that tell whether what is sent has one tag."""
    places = {
        (variable.column + word, bit): dimension
        for dimension, variable in variables(space, compiled)
        if dimension.tag
        for word, bit in [variable.tag_bits.place(dimension.tag)]
    }
    instructions, found = compiled.program.instructions, {}
    for node, (op, _, operands, _) in enumerate(instructions if places else ()):
        if op is Op.COMMON_BITS:
            word, bit = (instructions[each] for each in operands)
            if (word.op, bit.op) == (Op.LOAD, Op.CONSTANT):
                found[node] = places.get((int(word.numbers[0]), int(bit.numbers[0])))
    return {node: dimension for node, dimension in found.items() if dimension}


def _note(instructions: Sequence[Instruction], by_column: Mapping[int, Usage], effects: Iterable[int]) -> None:
    loads: dict[int, Usage] = {}
    for node, each in enumerate(instructions):
        if each.op is Op.LOAD and each.numbers[0] in by_column:
            loads[node] = by_column[int(each.numbers[0])]
        elif each.op is Op.BROADCAST and each.operands[0] in loads:
            loads[node] = loads[each.operands[0]]
        else:
            for side, usage in ((side, loads[own]) for side, own in enumerate(each.operands) if own in loads):
                if each.op in TESTS and (other := instructions[each.operands[1 - side]]).op is Op.CONSTANT:
                    usage.tests.add((each.op, 1 - side, other.numbers[0]))
                else:
                    usage.is_graded = True
    counted = set(effects)
    for node, each in reversed(list(enumerate(instructions))):
        if each.op in (Op.EQUAL, Op.MODULO) or (node in counted and each.op in _KEEPING_WHOLE):
            counted.update(each.operands)
        if node in counted and node in loads:
            loads[node].is_counted = True
