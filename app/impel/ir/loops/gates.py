"""Finds the conditions under which each row is needed, so that a loop can pass over the others."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from impel.ir.graph import Node
from impel.ir.loops.gathers import ALL_AXES
from impel.ir.program import SHARED, Instruction, Op

# Truths that must all hold. Each has only axes of the node that it gates.
Gates: TypeAlias = frozenset[Node]
AxesOf: TypeAlias = Callable[[int], tuple[int, ...]]

NO_GATES: Gates = frozenset()


def conjuncts(instructions: Sequence[Instruction], condition: Node) -> Gates:
    seen, pending, found = {condition}, [condition], set[Node]()
    while pending:
        op, domain, operands, _ = instructions[node := pending.pop()]
        if op in (Op.MINIMUM, Op.BROADCAST):
            pending += [each for each in operands if each not in seen]
            seen.update(operands)
        elif domain != SHARED:
            found.add(node)
    return frozenset(found)


def gates_of(instructions: Sequence[Instruction], axes_of: AxesOf, roots: Iterable[Node]) -> dict[Node, Gates]:
    """For each node that the roots need, the parts of a condition that every way to it takes the first branch of.

    A gate is itself read without that gate, so none depends on what it gates.
    """
    gates = dict.fromkeys(roots, NO_GATES)
    for node in reversed(range(len(instructions))):
        if node not in gates:
            continue
        op, domain, operands, numbers = instructions[node]
        for index, operand in enumerate(operands):
            own = gates[node]
            if op is Op.WHERE and index == 1:
                own |= conjuncts(instructions, operands[0])
            kept = set(axes_of(instructions[operand].domain))
            if op in (Op.GATHER, Op.FIND) and index == 0:
                # Other members are read than those that the gates are about.
                kept = kept - {int(numbers[1])} if op is Op.GATHER and numbers[1] != ALL_AXES else set()
            if not kept.issuperset(axes_of(domain)):
                own = frozenset(gate for gate in own if kept.issuperset(axes_of(instructions[gate].domain)))
            gates[operand] = gates.get(operand, own) & own
    return gates
