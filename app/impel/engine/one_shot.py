"""Runs a whole Program once, for one agent, where assembling it well would cost far more than it saved.

Each instruction keeps a register of its own, so every value can be read afterwards and nothing is stored. It
takes no Program with products, since only the assembler makes their loops.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impel.engine.lists import Lists
from impel.engine.vm import Column, ColumnError, Frame
from impel.ir.assembler import LINE_WIDTH, LISTED_OPERANDS, handler_routines, step_routines
from impel.ir.domains import products_of, used_domains
from impel.ir.program import Instruction, Program
from impel.ir.routine import Routine


class Listing(NamedTuple):
    """Code for the first instructions of a Program."""

    code: NDArray[np.uint32]
    operand_lists: list[int]
    constants: NDArray[np.float64]


# The operand lists open with the loads to fetch ahead, and one block needs none.
EMPTY = Listing(np.zeros((0, LINE_WIDTH), np.uint32), [0], np.zeros(0))


def listing_of(instructions: Sequence[Instruction], earlier: Listing = EMPTY) -> Listing:
    """`earlier` covers instructions that these begin with."""
    code: list[int] = []
    constants: list[float] = []
    operand_lists, known = earlier.operand_lists.copy(), len(earlier.code)
    for position, instruction in enumerate(instructions[known:], known):
        op, domain, operands, numbers = instruction
        if op in LISTED_OPERANDS:
            operand_lists += operands
            operands = (len(operand_lists) - len(operands), len(operands))
        first = len(earlier.constants) + len(constants)
        code += (op, domain, position, *(*operands, 0, 0, 0)[:3], first, len(numbers))
        constants += numbers
    added = np.array(code, np.uint32).reshape(-1, LINE_WIDTH)
    return Listing(np.concatenate([earlier.code, added]), operand_lists, np.append(earlier.constants, constants))


def run_once(
    program: Program, listing: Listing, inputs: Sequence[Column], lists: Lists, rows: int
) -> list[list[float]]:
    """For each row, every instruction's value. Past the rows of its domain, that means nothing."""
    code = listing.code, np.array(listing.operand_lists, np.uint32), listing.constants
    steps = step_routines(program, program.instructions)
    domains = products_of(program, ()), used_domains(program, program.instructions, steps.values())
    routine = Routine(program, (), *code, frozenset(), len(listing.code), 0, *domains, steps, handler_routines(program))
    frame = Frame(routine, rows)
    frame.give(lists)
    if not frame.bind(1, inputs)():
        raise ColumnError
    return list(frame.registers().tolist())
