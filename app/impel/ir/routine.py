"""What the assembler makes of a Program."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from impel.ir.image_layout import Product, Storage
from impel.ir.program import FIRST_GROUP, Program, Result


@dataclass(frozen=True, eq=False)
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
    buffer_count: int
    # The Program's, and then those that its loops need.
    products: tuple[Product, ...]
    # The groups and products that it has rows for, ascending. No other takes any room in a block.
    domains: tuple[int, ...]
    # The "step" routine of each search that the code runs.
    searches: Mapping[int, "Routine"]
    handlers: tuple["Routine", ...]

    @cached_property
    def shapes(self) -> frozenset[tuple[Storage, tuple[int, ...]]]:
        """What holds each domain that it or a step has rows for, and that domain's groups."""
        count = self.program.group_count
        domains = [*(Product((group,), Storage.REGISTERS) for group in range(count)), *self.products]
        used = (domains[domain - FIRST_GROUP] for domain in self.domains)
        own = frozenset((Storage(storage), tuple(axis % count for axis in axes)) for axes, storage in used if axes)
        return own.union(*(step.shapes for step in self.searches.values()))

    @cached_property
    def has_loops(self) -> bool:
        return any(len(groups) > 1 for _, groups in self.shapes)
