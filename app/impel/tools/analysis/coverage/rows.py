"""What a table's own cells settle about each of its rows, whatever a request sends."""

from collections.abc import Sequence

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.compiler.variables import Table
from impel.ir.program import FIRST_GROUP, LOADS, Instruction, Op
from impel.tools.analysis.coverage.intervals import ANY, HUGE, Interval, image
from impel.tools.analysis.sampling.landmarks import COMPARISONS


def tables_of(compiled: CompiledBrain, action: ScoredAction) -> list[Table]:
    return [table for table in compiled.tables if table.name in action.definition.groups]


def open_rows(compiled: CompiledBrain, action: ScoredAction, table: Table) -> list[int]:
    """Those that its `when` does not rule out by their cells alone, as `ability.school is arms` rules out spells."""
    return [row for row, (_, high) in enumerate(by_row(compiled, table, action.gate.instruction)) if high >= 0.5]


def by_row(compiled: CompiledBrain, table: Table, root: int) -> list[Interval]:
    """What an instruction can give for each row."""
    program, axis, reached = compiled.program, table.domain - FIRST_GROUP, {root}
    for node in range(root, -1, -1):
        reached.update(program.instructions[node].operands if node in reached else ())
    anywhere, own = dict[int, Interval](), []
    for node in sorted(reached):
        op, domain, operands, numbers = instruction = program.instructions[node]
        anywhere[node] = _image(instruction, [anywhere[each] for each in operands])
        # What is read through a reference to the table is another row's.
        if axis in program.axes_of(domain) and not (op is Op.GATHER and numbers[1] == axis):
            own.append((node, instruction))
    found = []
    for row in range(len(table.names)):
        known = dict(anywhere)
        for node, each in own:
            known[node] = (row, row) if each.op is Op.INDEX else _image(each, [known[n] for n in each.operands])
        found.append(known[root])
    return found


def _image(instruction: Instruction, operands: Sequence[Interval]) -> Interval:
    op = instruction.op
    if op in LOADS:
        return ANY
    if op in COMPARISONS:
        (a_low, a_high), (b_low, b_high) = operands
        if op is Op.EQUAL:
            return float(a_low == a_high == b_low == b_high), float(a_low <= b_high and b_low <= a_high)
        is_strict = op is Op.LESS
        return float(a_high < b_low if is_strict else a_high <= b_low), float(
            a_low < b_high if is_strict else a_low <= b_high
        )
    if op in (Op.CONJOIN, Op.DISJOIN):
        is_zero = (any if op is Op.CONJOIN else all)(high <= 0 for _, high in operands)
        return 0.0, float(not is_zero)
    if op is Op.COMMON_BITS and all(low == high for low, high in operands):
        return (count := (int(operands[0][0]) & int(operands[1][0])).bit_count()), count
    low, high = image(instruction, operands)
    return min(max(low, -HUGE), HUGE), min(max(high, -HUGE), HUGE)
