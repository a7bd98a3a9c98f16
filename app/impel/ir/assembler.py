"""Turns the results that a caller wants into ordered code over a few reused registers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from impel.ir.branches import Guard, guards_of, in_runs
from impel.ir.fusion import fuse
from impel.ir.image_layout import Line
from impel.ir.program import AGENT, ANY, BETWEEN_DOMAINS, FIRST_GROUP, Instruction, Op, Program, Result
from impel.ir.routine import Routine

LINE_WIDTH = len(Line._fields)
LISTED_OPERANDS = frozenset(op for op in Op if op.operand_count == ANY)
_WITHOUT_TARGET = (Op.STORE, Op.STORE_INTEGER, Op.SKIP, Op.REMEMBER, Op.ASSIGN)


def assemble(program: Program, results: Sequence[Result]) -> Routine:
    steps, guards = _steps(program, results)
    last_use = {operand: step for step, (_, reader) in enumerate(steps) for operand in reader.operands}
    register_of: dict[int, int] = {}
    free: list[int] = []
    register_count = 0
    code: list[tuple[int, ...]] = []
    loads = [step for step, (_, instruction) in enumerate(steps) if instruction.op in (Op.LOAD, Op.LOAD_RESCALED)]
    operand_lists = [len(loads), *loads]
    constants: list[float] = []
    for step, (position, (op, domain, operands, numbers)) in enumerate(steps):
        registers = [register_of[operand] for operand in operands]
        target = 0
        if op not in _WITHOUT_TARGET:
            # Taken before the operands are freed: a loop that works in place is not vectorised.
            if not free:
                free.append(register_count)
                register_count += 1
            target = register_of[position] = free.pop()
        free += [register_of[operand] for operand in dict.fromkeys(operands) if last_use[operand] == step]
        if op in LISTED_OPERANDS:
            listed, registers = registers, [len(operand_lists), len(registers)]
            operand_lists += listed
        a, b, c, *_ = *registers, 0, 0, 0
        code.append((op, domain, target, a, b, c, len(constants), len(numbers)))
        constants += numbers
    instructions = [instruction for _, instruction in steps]
    return Routine(
        program,
        tuple(results),
        np.array(code, np.uint32).reshape(-1, LINE_WIDTH),
        np.array(operand_lists, np.uint32),
        np.array(constants, np.float64),
        frozenset(int(steps[step][1].numbers[0]) for step in loads if steps[step][0] not in guards),
        register_count,
        used_domains(program, instructions),
        step_routines(program, instructions),
        handler_routines(program),
    )


def _steps(program: Program, results: Sequence[Result]) -> tuple[list[tuple[int, Instruction]], dict[int, Guard]]:
    """The instructions to run, with their positions. Writes come last, so that nothing reads what they change."""
    roots = [*results, *(Result(operand, each.domain) for each in program.writes for operand in each.operands)]
    instructions = fuse(program, roots)
    guards = guards_of(program, instructions, roots)
    steps = list(_schedule(instructions, guards, roots, _stores(len(program.columns), results)))
    return [*(_with_skips(steps, guards) if guards else steps), *((-1, each) for each in program.writes)], guards


def _stores(first_column: int, results: Sequence[Result]) -> dict[int, list[Instruction]]:
    stores: dict[int, list[Instruction]] = {}
    for column, (position, domain, is_integer) in enumerate(results, first_column):
        op = Op.STORE_INTEGER if is_integer else Op.STORE
        stores.setdefault(position, []).append(Instruction(op, domain, (position,), (column,)))
    return stores


def used_domains(program: Program, instructions: Sequence[Instruction]) -> tuple[int, ...]:
    used = set[float]()
    for op, domain, _, numbers in instructions:
        used.update((domain, *(numbers[:1] if op in BETWEEN_DOMAINS else numbers[1:] if op is Op.DRAW else ())))
        if op is Op.SEARCH:
            step = program.searches[int(numbers[0])].program
            used.update(used_domains(step, step.instructions))
    domains = {int(domain) for domain in used if domain >= FIRST_GROUP}
    return tuple(sorted(domains.union(FIRST_GROUP + group for each in domains for group in program.groups_of(each))))


def handler_routines(program: Program) -> tuple[Routine, ...]:
    return tuple(assemble(handler.program, ()) for handler in program.tick.handlers)


def step_routines(program: Program, instructions: Sequence[Instruction]) -> dict[int, Routine]:
    indices = [int(each.numbers[0]) for each in instructions if each.op is Op.SEARCH] if program.searches else []
    programs = {index: program.searches[index].program for index in indices}
    return {index: assemble(step, step.routines["step"]) for index, step in programs.items()}


def _with_skips(
    steps: Sequence[tuple[int, Instruction]], guards: Mapping[int, Guard]
) -> Iterator[tuple[int, Instruction]]:
    for guard, run in in_runs(steps, guards):
        # One plain instruction costs no more than the skip would.
        if guard and (len(run) > 1 or run[0][1].op in (*LISTED_OPERANDS, Op.LOAD, Op.LOAD_RESCALED)):
            yield -1, Instruction(Op.SKIP, AGENT, tuple(sorted(guard)), (len(run),))
        yield from run


def _schedule(
    instructions: Sequence[Instruction],
    guards: Mapping[int, Guard],
    roots: Sequence[Result],
    stores: Mapping[int, Sequence[Instruction]],
) -> Iterator[tuple[int, Instruction]]:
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
