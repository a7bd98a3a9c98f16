"""The values that each column and instruction can take, in the decision after an agent is placed in a state.

Time counts from the agent's last decision, at which each machine entered its state. The intervals guide a search whose
finds the engine confirms, so they may be too wide or too narrow without making a warning wrong.

After the Program's own columns and the two that settle a draw, each tag counts as a column, and so does the row in hand
of each table. A reference's column counts as the position that it leads to.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from impel.compiler.compiled import CompiledBrain
from impel.compiler.state_table import NONE, STATUSES, kind_of
from impel.ir.asset_layout import BITS_PER_WORD
from impel.ir.program import LOADS, NO_COLUMN, Instruction, Op
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.usage import codes_of, tag_tests, variables

Interval: TypeAlias = tuple[float, float]

HUGE = 1e30
ANY: Interval = (-HUGE, HUGE)
MOST_MEMBERS = 40
_UNRANGED: Interval = (-1e9, 1e9)
_LONGEST_WAIT = 1e7
_DEGREES = (Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL, Op.CONJOIN, Op.DISJOIN, Op.LOGISTIC)
_ROUNDINGS: dict[Op, Callable[[float], int]] = {Op.FLOOR: math.floor, Op.CEIL: math.ceil, Op.ROUND: round}


class Intervals:
    def __init__(self, compiled: CompiledBrain, space: Space, sampled: Mapping[int, Interval]) -> None:
        """`sampled` has what was seen of the instructions that cannot be worked through."""
        self.columns: list[Interval] = [*[_UNRANGED] * len(compiled.program.columns), (0.0, 1.0), (0.0, 1.0)]
        # The values of each column that takes only some.
        self.choices: dict[int, list[float]] = {}
        # The column of each tag, and of each table's row in hand by the table's domain.
        self.tag_columns: dict[Dimension, int] = {}
        self.row_columns: dict[int, int] = {}
        # For each column that holds tags' bits, each bit with its own column.
        self.bits: dict[int, list[tuple[int, int]]] = {}
        self._add_request(compiled, space)
        # The instructions that give just what a column holds.
        self.loaded = self._loads(compiled, space)
        self._add_state(compiled)
        self.columns = [
            (self.choices[column][0], self.choices[column][-1]) if column in self.choices else each
            for column, each in enumerate(self.columns)
        ]
        self.nodes: list[Interval] = []
        # What depends on a machine's state or transition, which placing an agent settles.
        self.settled: set[int] = set()
        # A choice between the cases that a machine moves and that it stays stands for the second.
        self.aliases: dict[int, int] = {}
        machines = {slot.column for slot in compiled.state.slots if kind_of(slot.key) == "machine"}
        for node, instruction in enumerate(compiled.program.instructions):
            op, _, operands, numbers = instruction
            if op is Op.WHERE and operands[0] in self.settled and operands[2] not in self.settled:
                self.aliases[node] = self.aliases.get(operands[2], operands[2])
                self.nodes.append(self.nodes[operands[2]])
                continue
            if (op is Op.LOAD and numbers[0] in machines) or not self.settled.isdisjoint(operands):
                self.settled.add(node)
                low, high = ANY
            elif node in self.loaded:
                low, high = self.columns[self.loaded[node]]
            elif op is Op.RECALL:
                # A wait, which a search cannot give an agent.
                low, high = 0.0, _LONGEST_WAIT
            else:
                low, high = sampled.get(node) or image(instruction, [self.nodes[each] for each in operands])
            self.nodes.append((min(max(low, -HUGE), HUGE), min(max(high, -HUGE), HUGE)))

    def _add_request(self, compiled: CompiledBrain, space: Space) -> None:
        for position in range(len(compiled.groups)):
            self.choices[position] = list(map(float, range(MOST_MEMBERS + 1)))
        for position, table in enumerate(compiled.tables, len(compiled.groups)):
            self.choices[position] = [float(len(table.names))]
            self.row_columns[table.domain] = self._added(len(table.names) or 1)
        sent = set(space.dimensions)
        for dimension, variable in (each for each in variables(space, compiled) if each[0] in sent):
            if dimension.tag:
                word, bit = variable.tag_bits.place(dimension.tag)
                self.tag_columns[dimension] = self._added(2)
                self.bits.setdefault(variable.column + word, []).append((bit, self.tag_columns[dimension]))
                self.columns[variable.column + word] = (0.0, 2.0**BITS_PER_WORD)
            elif dimension.is_discrete:
                self.choices[variable.column] = sorted(codes_of(compiled, dimension, variable))
            elif dimension.range:
                self.columns[variable.column] = dimension.ends

    def _added(self, count: int) -> int:
        """A further column, which holds a whole number below `count`."""
        self.choices[len(self.columns)] = list(map(float, range(count)))
        self.columns.append(ANY)
        return len(self.columns) - 1

    def _loads(self, compiled: CompiledBrain, space: Space) -> dict[int, int]:
        tests = tag_tests(space, compiled).items()
        loaded = {node: self.tag_columns[each] for node, each in tests if each in self.tag_columns}
        for node, (op, domain, operands, numbers) in enumerate(compiled.program.instructions):
            if op in LOADS and numbers[0] != NO_COLUMN:
                loaded[node] = int(numbers[0])
            elif op is Op.INDEX and domain in self.row_columns:
                loaded[node] = self.row_columns[domain]
            elif op is Op.FIND and loaded.get(operands[1]) in self.choices:
                loaded[node] = loaded[operands[1]]
        return loaded

    def _add_state(self, compiled: CompiledBrain) -> None:
        state = compiled.state
        for name, column in state.given.items():
            self.columns[column] = (0.0, _LONGEST_WAIT if name == "time" else 0.0)
        self.choices |= {column: [NONE, *map(float, range(len(STATUSES)))] for column in state.reports.values()}
        self.choices |= {column: [0.0] for column in state.reported.values()}
        for slot in state.slots:
            if slot.form == "name":
                self.choices[slot.column] = [NONE, *map(float, range(len(slot.names)))]
            elif kind_of(slot.key) == "entered":
                self.columns[slot.column] = (0.0, 0.0)
            elif slot.is_timestamp:
                self.columns[slot.column] = (-_LONGEST_WAIT, 0.0 if kind_of(slot.key) == "started" else _LONGEST_WAIT)
        for target_memory in (each for each in state.target_memories if not each.holds_waits):
            self.columns[target_memory.timestamp_column] = (0.0, 0.0)


def image(instruction: Instruction, operands: Sequence[Interval]) -> Interval:
    op, numbers = instruction.op, instruction.numbers
    if op is Op.CONSTANT:
        return numbers[0], numbers[0]
    if op in (Op.POSITION_OF_GREATEST, Op.FIND):
        return -1.0, HUGE
    if op is Op.INDEX:
        return 0.0, HUGE
    if op is Op.GATHER:
        return operands[0]
    if op is Op.COMMON_BITS:
        return 0.0, min(int(low).bit_count() if low == high else BITS_PER_WORD for low, high in operands)
    if op in _DEGREES or (op is Op.GAUSSIAN and numbers[2] < 0):
        return 0.0, 1.0
    if len(operands) == 1:
        return _of_one(op, numbers, *operands[0])
    if op is Op.WHERE:
        (least, most), then, otherwise = operands
        return then if least >= 0.5 else otherwise if most < 0.5 else _hull(*then, *otherwise)
    if op is Op.LENGTH:
        return 0.0, math.hypot(*(max(-low, high) for low, high in operands))
    return _of_two(op, *operands[0], *operands[1]) if len(operands) == 2 else ANY


def _of_one(op: Op, numbers: Sequence[float], low: float, high: float) -> Interval:
    if op in (Op.BROADCAST, Op.GREATEST):
        return low, high
    if op is Op.SUM:
        return _hull(0.0, low * MOST_MEMBERS, high * MOST_MEMBERS)
    if op is Op.PICK:
        cells = numbers[math.ceil(min(max(low, 0), len(numbers))) : math.floor(min(max(high, -1), len(numbers))) + 1]
        return _hull(*cells, *[0.0] * (low < 0 or high >= len(numbers) or not cells))
    if op is Op.ABS:
        return max(low, -high, 0.0), max(-low, high)
    if op is Op.SQRT:
        return math.sqrt(max(low, 0.0)), math.sqrt(max(high, 0.0))
    if op in _ROUNDINGS:
        return _ROUNDINGS[op](low), _ROUNDINGS[op](high)
    if op is Op.RESCALE:
        zero_at, one_at = numbers
        return _hull(*(min(max((x - zero_at) / (one_at - zero_at or 1.0), 0.0), 1.0) for x in (low, high)))
    if op is Op.LINE:
        x_shift, slope, y_shift, lowest, highest = numbers
        return _hull(*(min(max(slope * (x - x_shift) + y_shift, lowest), highest) for x in (low, high)))
    return _hull(*numbers[len(numbers) // 2 :]) if op is Op.POLYLINE else ANY


def _of_two(op: Op, a_low: float, a_high: float, b_low: float, b_high: float) -> Interval:
    if op is Op.ADD:
        return a_low + b_low, a_high + b_high
    if op is Op.SUBTRACT:
        return a_low - b_high, a_high - b_low
    if op is Op.MINIMUM:
        return min(a_low, b_low), min(a_high, b_high)
    if op is Op.MAXIMUM:
        return max(a_low, b_low), max(a_high, b_high)
    if op is Op.MULTIPLY:
        return _hull(a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high)
    if op is Op.DIVIDE and b_low * b_high > 0:
        return _hull(a_low / b_low, a_low / b_high, a_high / b_low, a_high / b_high)
    return ANY


def _hull(*values: float) -> Interval:
    return min(values), max(values)
