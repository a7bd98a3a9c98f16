"""A routine as the core reads it. The structs mirror those of `engine/core.h`."""

from ctypes import Structure, addressof, c_int32, c_void_p
from itertools import accumulate
from typing import Any

import numpy as np

from impel.engine.core import fields
from impel.ir.assembler import Routine
from impel.ir.program import FIRST_GROUP, Search

# The core counts the ways to them in 32 bits. No machine has the memory for so many.
_MOST_STATES = 2**28


class _Search(Structure):
    _fields_ = (
        *fields(c_void_p, "step moves changes used_groups"),
        *fields(c_int32, "move_count used_group_count variable_count depth most_states is_lookahead"),
    )


class CoreRoutine(Structure):
    _fields_ = (
        *fields(c_void_p, "lines operand_lists numbers input_domains searches"),
        *fields(c_int32, "line_count register_count group_count input_count result_count search_count"),
    )

    def __init__(self, routine: Routine) -> None:
        program = routine.program
        # It holds bare addresses, so whatever they point at is kept here.
        self._kept: list[object] = [routine]
        searches = (_Search * (len(program.searches) if routine.searches else 0))()
        for index, step in routine.searches.items():
            searches[index] = self._search(program.searches[index], CoreRoutine(step))
        super().__init__(
            *(each.ctypes.data for each in (routine.code, routine.operand_lists, routine.constants)),
            self._integers(program.columns),
            self._address(searches),
            *(len(routine.code), routine.register_count, program.group_count),
            *(len(program.columns), len(routine.results), len(searches)),
        )

    def _search(self, search: Search, step: "CoreRoutine") -> _Search:
        sizes = [len(changes) for changes in search.changes]
        firsts = list(accumulate(sizes, initial=0))
        moves = [(action, 1 + 2 * i + firsts[i], firsts[i], sizes[i]) for i, action in enumerate(search.actions)]
        groups = sorted({each.domain for each in search.program.instructions if each.domain >= FIRST_GROUP})
        return _Search(
            self._address(step),
            self._integers(moves),
            self._integers([variable for changes in search.changes for variable in changes]),
            self._integers(groups),
            *(len(moves), len(groups), search.variable_count, search.depth),
            *(min(search.most_states, _MOST_STATES), search.is_lookahead),
        )

    def _address(self, value: Any) -> int:
        self._kept.append(value)
        return addressof(value)

    def _integers(self, values: Any) -> int:
        self._kept.append(array := np.array(values, np.int32))
        return array.ctypes.data
