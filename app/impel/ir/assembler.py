"""Turns the results that a caller wants into ordered code over a few reused registers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from impel.ir.branches import Guard, guards_of, in_runs
from impel.ir.domains import has_products, products_of, used_domains
from impel.ir.fusion import fuse
from impel.ir.image_layout import Line
from impel.ir.loops.bodies import CHUNK, HOLDER, Loop
from impel.ir.loops.forming import Looped, with_loops
from impel.ir.program import AGENT, ANY, Instruction, Op, Program, Result
from impel.ir.routine import Routine

_Step: TypeAlias = tuple[int, Instruction]

LINE_WIDTH = len(Line._fields)
LISTED_OPERANDS = frozenset(op for op in Op if op.operand_count == ANY)
_WITHOUT_TARGET = frozenset([Op.STORE, Op.STORE_INTEGER, Op.SKIP, Op.REMEMBER, Op.ASSIGN]).union(
    [Op.LOOP, Op.GATE, Op.REPEAT, Op.STORE_CHUNK, Op.KEEP, Op.ADD_UP, Op.KEEP_GREATEST, Op.SHORTLIST]
)


class _Pool:
    """Of registers, or of buffers."""

    def __init__(self) -> None:
        self.size = 0
        self.free: list[int] = []

    def take(self) -> int:
        if self.free:
            return self.free.pop()
        self.size += 1
        return self.size - 1


def assemble(original: Program, results: Sequence[Result]) -> Routine:
    if has_products(original):
        looped = with_loops(original, results)
        program, instructions = looped.program, looped.program.instructions
    else:
        program, looped = original, Looped(original, dict(enumerate(results, len(original.columns))), [], [])
        instructions = tuple(fuse(program, _roots(looped)))
    steps, guards = _steps(looped, instructions)
    last_use = {operand: step for step, (_, reader) in enumerate(steps) for operand in reader.operands}
    outputs = {output for loop in looped.loops for output in loop.outputs}
    buffered = {output for output in outputs if len(program.axes_of(instructions[output].domain)) > 1}
    registers, buffers, holder_of = _Pool(), _Pool(), dict[int, int]()
    code: list[tuple[int, ...]] = []
    loads = [step for step, (_, instruction) in enumerate(steps) if instruction.op in (Op.LOAD, Op.LOAD_RESCALED)]
    operand_lists = [len(loads), *loads]
    constants: list[float] = []
    for step, (position, (op, domain, operands, numbers)) in enumerate(steps):
        target = 0
        if op is Op.LOOP:
            holder_of |= {output: (buffers if output in buffered else registers).take() for output in operands}
        elif op not in _WITHOUT_TARGET:
            # Taken before the operands are freed: a loop that works in place is not vectorised.
            target = holder_of[position] = registers.take()
        held = [holder_of[operand] for operand in operands]
        for operand in dict.fromkeys(operands):
            if last_use[operand] == step:
                (buffers if operand in buffered else registers).free.append(holder_of[operand])
        if op in LISTED_OPERANDS:
            listed, held = held, [len(operand_lists), len(held)]
            operand_lists += listed
        elif len(held) > op.operand_count:
            held, viewed = held[: op.operand_count], iter(held[op.operand_count :])
            numbers = tuple(next(viewed) if number == HOLDER else number for number in numbers)
        a, b, c, *_ = *held, 0, 0, 0
        code.append(
            (op, program.domains.stop if domain == CHUNK else domain, target, a, b, c, len(constants), len(numbers))
        )
        constants += numbers
    lines = [instruction for _, instruction in steps]
    searches = step_routines(program, lines)
    viewed_domains = [domain for loop in looped.loops for domain in loop.domains]
    return Routine(
        original,
        tuple(results),
        np.array(code, np.uint32).reshape(-1, LINE_WIDTH),
        np.array(operand_lists, np.uint32),
        np.array(constants, np.float64),
        frozenset(int(steps[step][1].numbers[0]) for step in loads if steps[step][0] not in guards),
        registers.size,
        buffers.size,
        products_of(program, {instructions[output].domain for output in buffered}),
        used_domains(program, lines, searches.values(), viewed_domains),
        searches,
        handler_routines(program),
    )


def _roots(looped: Looped) -> list[Result]:
    written = (Result(operand, each.domain) for each in looped.program.writes for operand in each.operands)
    return [*looped.results.values(), *looped.storing, *written]


def _steps(looped: Looped, instructions: Sequence[Instruction]) -> tuple[list[_Step], dict[int, Guard]]:
    """The lines to run, with their positions. Writes come last, so that nothing reads what they change."""
    program, roots = looped.program, _roots(looped)
    guards = guards_of(program, instructions, roots)
    scheduled = list(_schedule(instructions, guards, roots, _stores(looped.results)))
    steps: list[_Step] = []
    for guard, run in in_runs(scheduled, guards) if guards else [(Guard(), scheduled)]:
        lines = list(_unfolded(run, looped.loops)) if looped.loops else run
        # One plain instruction costs no more than the skip would.
        if guard and lines and (len(lines) > 1 or lines[0][1].op in (*LISTED_OPERANDS, Op.LOAD, Op.LOAD_RESCALED)):
            steps.append((-1, Instruction(Op.SKIP, AGENT, tuple(sorted(guard)), (len(lines),))))
        steps += lines
    return [*steps, *((-1, each) for each in program.writes)], guards


def _unfolded(steps: Iterable[_Step], loops: Sequence[Loop]) -> Iterator[_Step]:
    """With each loop's lines, which also give its outputs."""
    for position, instruction in steps:
        if instruction.op is Op.LOOP:
            yield from loops[int(instruction.numbers[0])].steps
        elif instruction.op is not Op.REPEAT:
            yield position, instruction


def _stores(results: Mapping[int, Result]) -> dict[int, list[Instruction]]:
    stores: dict[int, list[Instruction]] = {}
    for column, (position, domain, is_integer) in results.items():
        op = Op.STORE_INTEGER if is_integer else Op.STORE
        stores.setdefault(position, []).append(Instruction(op, domain, (position,), (column,)))
    return stores


def handler_routines(program: Program) -> tuple[Routine, ...]:
    return tuple(assemble(handler.program, ()) for handler in program.tick.handlers)


def step_routines(program: Program, instructions: Sequence[Instruction]) -> dict[int, Routine]:
    indices = [int(each.numbers[0]) for each in instructions if each.op is Op.SEARCH] if program.searches else []
    programs = {index: program.searches[index].program for index in indices}
    return {index: assemble(step, step.routines["step"]) for index, step in programs.items()}


def _schedule(
    instructions: Sequence[Instruction],
    guards: Mapping[int, Guard],
    roots: Sequence[Result],
    stores: Mapping[int, Sequence[Instruction]],
) -> Iterator[_Step]:
    """Only what the roots need. Each deepest operand goes first, which keeps few columns alive at once."""
    depths = [0] * len(instructions)
    for position, instruction in enumerate(instructions):
        if instruction.operands:
            depths[position] = 1 + max(map(depths.__getitem__, instruction.operands))
    seen: set[int] = set()
    pending = [(root.instruction, False) for root in reversed(roots)]
    while pending:
        position, is_ready = pending.pop()
        instruction = instructions[position]
        if is_ready:
            yield position, instruction
            yield from ((position, store) for store in stores.get(position, ()))
        elif position not in seen:
            seen.add(position)
            pending.append((position, True))
            pending += [(operand, False) for operand in sorted(instruction.operands, key=depths.__getitem__)]
            if position in guards:
                pending += [(mask, False) for mask in sorted(guards[position])]
