"""How brains read a number, which tells a counter from a measure, and a status from a gauge."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from impel.compiler.compiled import CompiledBrain, Input, Kind
from impel.ir.program import Instruction, Op
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.space import Dimension, Space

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
    """Inputs, members' variables and events' fields."""
    yield from ((space.inputs[each.name], each) for each in compiled.inputs)
    yield from ((space.groups[group.name][each.name], each) for group in compiled.groups for each in group.inputs)
    for name, handler in compiled.handlers.items():
        yield from ((space.events[name][each.name], each) for each in handler.fields)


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
