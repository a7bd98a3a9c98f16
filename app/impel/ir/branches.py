"""Finds what only some branches need, and gathers it into runs that can be skipped.

Nothing is computed twice: an instruction that several branches share runs once, if any of them is taken.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from impel.ir.program import Instruction, Op, Program, Result

# The masks of which one must hold for an instruction to be needed. With none, it always is.
Guard: TypeAlias = frozenset[int]
_Step: TypeAlias = tuple[int, Instruction]

_ALWAYS: Guard = frozenset()
_MOST_MASKS = 16


def guards_of(program: Program, instructions: Sequence[Instruction], results: Sequence[Result]) -> dict[int, Guard]:
    """Of the instructions that have one. `instructions` are the Program's, fused."""
    if not program.branches:
        return {}
    parents, lifting = program.branches, _Lifting(program.branches)
    # Grown in place, since an input may be read under thousands of masks.
    needs = {result.instruction: set[int]() for result in results}
    guards: dict[int, Guard] = {}
    # The first mask that is computed from each instruction. Only an earlier mask can guard it.
    first_fed: dict[int, int] = {}
    masks: set[int] = set()
    for position in reversed(range(len(program.instructions))):
        if position in masks:
            needs[position], first_fed[position] = set(), position
            if (parent := parents[position]) is not None:
                masks.add(parent)
        if position not in needs:
            continue
        op, _, operands, _ = instructions[position]
        bound = first_fed.get(position, sys.maxsize)
        guard = lifting.before(frozenset(needs.pop(position)), bound)
        if guard:
            guards[position] = guard
        for index, operand in enumerate(operands):
            demand = guard
            if index == 1 and op is Op.WHERE and operands[0] in parents:
                demand = frozenset(operands[:1])
                masks.add(operands[0])
            if operand not in needs or not demand:
                needs[operand] = set(demand)
            elif needs[operand]:
                needs[operand] |= demand
            first_fed[operand] = min(bound, first_fed.get(operand, bound))
    return guards


class _Lifting:
    def __init__(self, parents: Mapping[int, int | None]) -> None:
        self._parents = parents
        self._known: dict[tuple[Guard, int], Guard] = {}

    def before(self, guard: Guard, bound: int) -> Guard:
        """A guard that holds wherever this one does, made of a few masks below `bound`."""
        if len(guard) < 2 and all(mask < bound for mask in guard):
            return guard
        if (guard, bound) not in self._known:
            self._known[guard, bound] = self._lifted(guard, bound)
        return self._known[guard, bound]

    def _lifted(self, guard: Guard, bound: int) -> Guard:
        masks, passed = set[int](), set[int]()
        for mask in guard:
            while mask >= bound and mask not in passed:
                passed.add(mask)
                if (parent := self._parents[mask]) is None:
                    return _ALWAYS
                mask = parent
            if mask < bound:
                masks.add(mask)
        while len(masks) > _MOST_MASKS:
            last = max(masks)
            if (parent := self._parents[last]) is None:
                return _ALWAYS
            masks.remove(last)
            masks.add(parent)
        return frozenset(mask for mask in masks if masks.isdisjoint(self._around(mask, min(masks))))

    def _around(self, mask: int, first: int) -> Iterator[int]:
        while (parent := self._parents[mask]) is not None and parent >= first:
            yield (mask := parent)


def in_runs(steps: Sequence[_Step], guards: Mapping[int, Guard]) -> Iterator[tuple[Guard, list[_Step]]]:
    """Moves each guarded step as late as its readers allow, to join others of its guard."""
    runs: list[tuple[Guard, list[_Step]]] = []
    latest: dict[Guard, int] = {}
    # Runs are counted from the end of the code.
    first_read: dict[int, int] = {}
    for step in reversed(steps):
        position, instruction = step
        guard = guards.get(position, _ALWAYS)
        index = latest.get(guard, -1)
        if index < (first_read.get(position, 0) if guard else max(len(runs) - 1, 0)):
            index = latest[guard] = len(runs)
            runs.append((guard, []))
        runs[index][1].append(step)
        for operand in instruction.operands:
            first_read[operand] = max(index, first_read.get(operand, 0))
    return ((guard, run[::-1]) for guard, run in reversed(runs))
