"""Which domains a routine has rows of, and how much room they take in a frame."""

import math
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from impel.ir.image_layout import Product, Storage
from impel.ir.program import BETWEEN_DOMAINS, FIRST_GROUP, Instruction, Op, Program
from impel.ir.routine import Routine

_STORAGES = len(Storage)


class Extent(NamedTuple):
    """The most rows that one agent has of a domain in registers, of one in buffers, and of any at all."""

    rows: int
    combinations: int
    visited: int


def has_products(program: Program) -> bool:
    """Whether it may need a loop."""
    return any(len(axes) > 1 for axes in program.products)


def products_of(program: Program, buffered: Container[int]) -> tuple[Product, ...]:
    def product(domain: int, axes: tuple[int, ...]) -> Product:
        if len(axes) > 1:
            return Product(axes, Storage.BUFFERS if domain in buffered else Storage.NOWHERE)
        return Product(axes, Storage.REGISTERS) if axes[0] >= 0 else Product((), Storage.SHORTLIST)

    return tuple(product(*each) for each in enumerate(program.products, FIRST_GROUP + program.group_count))


def used_domains(
    program: Program, lines: Iterable[Instruction], steps: Iterable[Routine] = (), viewed: Iterable[int] = ()
) -> tuple[int, ...]:
    """A search's step takes the counts of its groups from the routine."""
    used = set[float](viewed)
    used.update(domain for step in steps for domain in step.domains if domain < FIRST_GROUP + program.group_count)
    for op, domain, _, numbers in lines:
        used.update((domain, *(numbers[:1] if op in BETWEEN_DOMAINS else numbers[1:] if op is Op.DRAW else ())))
    domains = {int(domain) for domain in used if domain >= FIRST_GROUP}
    axes = {axis for domain in domains for axis in program.axes_of(domain) if axis >= 0}
    return tuple(sorted(domains.union(FIRST_GROUP + axis % program.group_count for axis in axes)))


def extent_of(routine: Routine, counts: Sequence[Any]) -> Extent:
    """Each of `counts` is a group's members: a number, or an array with one for each agent."""
    most = [0] * _STORAGES
    for storage, groups in routine.shapes:
        rows = math.prod((counts[group] for group in groups[1:]), start=counts[groups[0]])
        most[storage] = max(most[storage], rows if isinstance(rows, int) else int(rows.max(initial=0)))
    return Extent(most[Storage.REGISTERS], most[Storage.BUFFERS], max(most))
