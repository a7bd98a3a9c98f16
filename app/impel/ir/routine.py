"""What the assembler makes of a Program."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from impel.ir.program import Program, Result


@dataclass(frozen=True, slots=True, eq=False)
class Routine:
    """Code for the VM. Its results are stored in the columns after the Program's own."""

    program: Program
    results: tuple[Result, ...]
    # A row for each `Line`.
    code: NDArray[np.uint32]
    operand_lists: NDArray[np.uint32]
    constants: NDArray[np.float64]
    # Those that are read whichever branches are taken.
    loaded_columns: frozenset[int]
    register_count: int
    # The groups and products that it has rows for, ascending. No other takes any room in a block.
    domains: tuple[int, ...]
    # The "step" routine of each search that the code runs.
    searches: Mapping[int, "Routine"]
    handlers: tuple["Routine", ...]
