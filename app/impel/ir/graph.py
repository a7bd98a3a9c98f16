"""Builds a Program's instructions, sharing repeats and folding constants."""

import operator
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import reduce
from typing import TypeAlias

from impel.ir.program import (
    AGENT,
    FIRST_GROUP,
    NOTHING,
    SATURATION,
    SHARED,
    Instruction,
    Op,
    Program,
    Result,
    Search,
    Tick,
)

# The position of the instruction that computes a column.
Node: TypeAlias = int

UNIT = (0.0, 1.0)

# Only operations that IEEE 754 defines to the bit, so folding cannot differ from the engine.
_FOLDS = {Op.ADD: operator.add, Op.SUBTRACT: operator.sub, Op.MULTIPLY: operator.mul}
_IDENTITIES = {Op.ADD: 0.0, Op.MULTIPLY: 1.0}


def moved(instruction: Instruction, nodes: Mapping[Node, Node] | Sequence[Node]) -> Instruction:
    """With each operand at its new position."""
    op, domain, operands, numbers = instruction
    return Instruction(op, domain, tuple([nodes[each] for each in operands]), numbers)


class Graph:
    def __init__(self, group_count: int = 0) -> None:
        self._group_count = group_count
        self._instructions: list[Instruction] = []
        self._positions: dict[Instruction, Node] = {}
        self._columns = [AGENT] * group_count
        self._branches: dict[Node, Node | None] = {}
        self.searches: list[Search] = []
        # Those of each domain.
        self._axes: list[tuple[int, ...]] = [(), (), *((group,) for group in range(group_count))]

    def copy(self) -> "Graph":
        other = Graph(self._group_count)
        other._instructions, other._positions = self._instructions.copy(), self._positions.copy()
        other._columns, other._branches, other.searches = self._columns.copy(), self._branches.copy(), [*self.searches]
        other._axes = self._axes.copy()
        return other

    @staticmethod
    def without_instructions(program: Program) -> "Graph":
        """One that has the Program's columns, domains and searches."""
        graph = Graph(program.group_count)
        graph._columns, graph.searches = list(program.columns), list(program.searches)
        graph._axes += program.products
        return graph

    def program(
        self, routines: Mapping[str, tuple[Result, ...]], writes: Iterable[Instruction] = (), tick: Tick | None = None
    ) -> Program:
        code = self._group_count, tuple(self._columns), tuple(self._instructions), routines, dict(self._branches)
        products = tuple(self._axes[FIRST_GROUP + self._group_count :])
        return Program(*code, tuple(self.searches), products, tuple(writes), tick or Tick())

    def __getitem__(self, node: Node) -> Instruction:
        return self._instructions[node]

    def emit(self, op: Op, domain: int, operands: tuple[Node, ...], numbers: tuple[float, ...] = ()) -> Node:
        instruction = Instruction(op, domain, operands, numbers)
        node = self._positions.setdefault(instruction, len(self._instructions))
        if node == len(self._instructions):
            self._instructions.append(instruction)
        return node

    def domain(self, node: Node) -> int:
        return self._instructions[node].domain

    def axes(self, domain: int) -> tuple[int, ...]:
        return self._axes[domain]

    def domain_with(self, axes: Iterable[int]) -> int:
        return self.domain_in_order(sorted(set(axes)))

    def domain_in_order(self, axes: Iterable[int]) -> int:
        """Its rows are in the order of nested loops, with the first axis outermost."""
        if (ordered := tuple(axes)) not in self._axes:
            self._axes.append(ordered)
        return self._axes.index(ordered, AGENT)

    def _axes_in(self, nodes: Iterable[Node]) -> set[int]:
        return {axis for node in nodes for axis in self._axes[self.domain(node)]}

    def _domain_for(self, axes: set[int], nodes: Iterable[Node]) -> int:
        """That of the first node that has just these axes, which then need not be transposed."""
        own = (domain for domain in map(self.domain, nodes) if domain > AGENT and axes == set(self._axes[domain]))
        return next(own, None) or self.domain_with(axes)

    def domain_of(self, nodes: Sequence[Node]) -> int:
        """That of an element-wise instruction on them."""
        return self._domain_for(self._axes_in(nodes), nodes)

    def constant(self, value: float) -> Node:
        return self.emit(Op.CONSTANT, SHARED, (), (value + 0.0,))

    def known(self, node: Node) -> float | None:
        """The node's value, if it is a constant."""
        instruction = self._instructions[node]
        return instruction.numbers[0] if instruction.op is Op.CONSTANT else None

    def add_column(self, domain: int) -> int:
        self._columns.append(domain)
        return len(self._columns) - 1

    @property
    def column_count(self) -> int:
        return len(self._columns)

    def load(self, column: int) -> Node:
        return self.emit(Op.LOAD, self._columns[column], (), (column,))

    def member_count(self, domain: int) -> Node:
        return self.load(domain - FIRST_GROUP)

    def spread(self, node: Node, domain: int) -> Node:
        """The node with a row for each of `domain`."""
        own = self.domain(node)
        differs = own not in (SHARED, domain) and domain != SHARED and set(self._axes[own]) <= set(self._axes[domain])
        return self.emit(Op.BROADCAST, domain, (node,), (own,)) if differs else node

    def result(self, node: Node, domain: int) -> Result:
        return Result(self.spread(node, domain), domain)

    def apply(self, op: Op, *operands: Node, numbers: Iterable[float] = ()) -> Node:
        """An element-wise instruction."""
        if op in _FOLDS:
            a, b = map(self.known, operands)
            if a is not None and b is not None:
                return self.constant(min(max(_FOLDS[op](a, b), -SATURATION), SATURATION))
            if op in _IDENTITIES and _IDENTITIES[op] in (a, b):
                return operands[1] if a == _IDENTITIES[op] else operands[0]
        domain = max([self._instructions[operand].domain for operand in operands])
        if domain > AGENT:
            domain = self.domain_of(operands)
            operands = tuple([self.spread(operand, domain) for operand in operands])
        return self.emit(op, domain, operands, tuple(numbers))

    def fold(self, op: Op, nodes: Iterable[Node], numbers: tuple[float, ...] = ()) -> Node:
        return reduce(lambda a, b: self.apply(op, a, b, numbers=numbers), nodes)

    def over_members(self, op: Op, node: Node, domain: int, *positions: Node) -> Node:
        """A reduction along the axes of `domain`, in their order. Other axes of the node and positions remain."""
        along = self._axes[domain]
        others = self._axes_in((node, *positions)) - set(along)
        whole, rest = self._domain_for(others.union(along), [node]), self.domain_with(others)
        if tuple(axis for axis in self._axes[whole] if axis in along) != along:
            whole = self.domain_in_order([*self._axes[rest], *along])
        return self.emit(op, rest, (self.spread(node, whole), *(self.spread(p, rest) for p in positions)), (whole,))

    def index(self, axis: int) -> Node:
        """Each member's position."""
        return self.emit(Op.INDEX, self.domain_with([axis]), ())

    def pick(self, position: Node, cells: Sequence[float]) -> Node:
        """The cell at that position, or 0."""
        if (known := self.known(position)) is not None:
            return self.constant(cells[int(known)] if 0 <= known < len(cells) else 0.0)
        return self.apply(Op.PICK, position, numbers=[cell + 0.0 for cell in cells])

    def gather(self, node: Node, axis: int, position: Node) -> Node:
        """The node's value for the member at `position` along `axis`. Where there is none, it means nothing."""
        op, own, operands, numbers = self[node]
        if axis not in self._axes[own] or self._is_index(position, axis):
            return node
        if self._is_index(node, axis):
            return position
        if op is Op.PICK and self._is_index(operands[0], axis):
            return self.pick(position, numbers)
        domain = self._domain_for(self._axes_in([node]) - {axis} | self._axes_in([position]), [position, node])
        return self.emit(Op.GATHER, domain, (node, self.spread(position, domain)), (own, axis))

    def _is_index(self, node: Node, axis: int) -> bool:
        return self[node].op is Op.INDEX and self._axes[self.domain(node)] == (axis,)

    def find(self, keys: Node, key: Node) -> Node:
        """The position of the agent's member that has the key, or -1."""
        return self.emit(Op.FIND, max(self.domain(key), AGENT), (keys, key), (self.domain(keys),))

    def write(self, op: Op, *operands: Node, to: int) -> Instruction:
        """For a Program's `writes`."""
        domain = self.domain_of(operands)
        return Instruction(op, domain, tuple(self.spread(operand, domain) for operand in operands), (to,))

    def add(self, a: Node, b: Node) -> Node:
        return self.apply(Op.ADD, a, b)

    def subtract(self, a: Node, b: Node) -> Node:
        return self.apply(Op.SUBTRACT, a, b)

    def multiply(self, a: Node, b: Node) -> Node:
        return self.apply(Op.MULTIPLY, a, b)

    def divide(self, a: Node, b: Node) -> Node:
        return self.apply(Op.DIVIDE, a, b)

    def scale(self, node: Node, factor: float) -> Node:
        return self.multiply(node, self.constant(factor))

    def power(self, base: Node, exponent: Node) -> Node:
        known = self.known(exponent)
        if known == 0.5:
            return self.apply(Op.SQRT, base)
        if known in (1, 2, 3, 4):
            square = self.multiply(base, base)
            return (
                base if known == 1 else square if known == 2 else self.multiply(square, base if known == 3 else square)
            )
        return self.apply(Op.POWER, base, exponent)

    def above(self, node: Node, bound: float) -> Node:
        return self.apply(Op.LESS, self.constant(bound), node)

    def at_least(self, node: Node, bound: float) -> Node:
        return self.apply(Op.LESS_OR_EQUAL, self.constant(bound), node)

    def at_most(self, node: Node, bound: float) -> Node:
        return self.apply(Op.LESS_OR_EQUAL, node, self.constant(bound))

    def equals(self, node: Node, value: float) -> Node:
        return self.apply(Op.EQUAL, node, self.constant(value))

    def where(self, condition: Node, then: Node, otherwise: Node) -> Node:
        if (known := self.known(condition)) is not None:
            return then if known >= 0.5 else otherwise
        return then if then == otherwise else self.apply(Op.WHERE, condition, then, otherwise)

    def both(self, a: Node, b: Node) -> Node:
        """A truth that holds where both do. Like the next two, it keeps no degree."""
        for known, other in ((a, b), (b, a)):
            if (value := self.known(known)) is not None:
                return other if value >= 0.5 else known
        return self.apply(Op.MINIMUM, a, b)

    def either(self, *truths: Node) -> Node:
        open_ = [node for node in dict.fromkeys(truths) if (value := self.known(node)) is None or value >= 0.5]
        if any(self.known(node) is not None for node in open_):
            return self.constant(1.0)
        return self.fold(Op.MAXIMUM, open_) if open_ else self.constant(0.0)

    def fails(self, truth: Node) -> Node:
        known = self.known(truth)
        return self.apply(Op.LESS, truth, self.constant(0.5)) if known is None else self.constant(known < 0.5)

    def for_any(self, truth: Node, domain: int) -> Node:
        if domain == AGENT or self.known(truth) == 0:
            return truth
        return self.at_least(self.over_members(Op.GREATEST, truth, domain), 0.5)

    def at_member(self, node: Node, position: Node, domain: int | None = None) -> Node:
        """The value for the row at `position` of `domain`, by default the node's own. The node may lack axes."""
        own = self.domain(node)
        return self.over_members(Op.MEMBER_AT, node, domain or own, position) if own > AGENT else node

    def branch(self, mask: Node, condition: Node) -> Node:
        """The mask of a branch that is taken where `mask` and `condition` hold. A `where` on it is lazy."""
        if self.known(condition) is not None or self.known(mask) == 0:
            return self.both(mask, condition)
        inner = self.where(mask, condition, self.constant(0.0))
        self._branches.setdefault(inner, mask if mask in self._branches and inner != mask else None)
        return inner

    def reached(self, roots: Iterable[Node], ends: Container[Node] = ()) -> list[Node]:
        """The roots and all that they are computed from, in order, without looking behind `ends`."""
        seen = set(pending := list(roots))
        while pending:
            node = pending.pop()
            fresh = [] if node in ends else [each for each in self[node].operands if each not in seen]
            seen.update(fresh)
            pending += fresh
        return sorted(seen)

    def substituted(self, roots: Sequence[Node], replacements: Mapping[Node, Node]) -> list[Node]:
        """The roots as they would be if some nodes were others. What does not depend on those is shared."""
        copies = dict(replacements)
        for node in self.reached(roots, replacements):
            op, domain, operands, numbers = self[node]
            if node not in copies and not copies.keys().isdisjoint(operands):
                copies[node] = self.emit(op, domain, tuple(copies.get(each, each) for each in operands), numbers)
        return [copies.get(root, root) for root in roots]

    def extracted(self, name: str, roots: Sequence[Node], given: Sequence[Node], has_groups: bool) -> Program:
        """A Program with one routine, for the roots. After any member counts, its columns hold the given nodes."""
        other = Graph(self._group_count if has_groups else 0)
        if has_groups:
            other._axes = self._axes
        copies = self._copied(other, roots, {node: other.load(other.add_column(self.domain(node))) for node in given})
        return other.program({name: tuple(Result(copies[root], AGENT) for root in roots)})

    def writing(self, writes: Sequence[Instruction]) -> Program:
        """A Program with the same columns, that does nothing but these writes."""
        other = Graph(self._group_count)
        other._columns, other._axes = self._columns, self._axes
        copies = self._copied(other, [operand for each in writes for operand in each.operands], {})
        return other.program({}, (moved(each, copies) for each in writes))

    def _copied(self, other: "Graph", roots: Sequence[Node], copies: dict[Node, Node]) -> dict[Node, Node]:
        for node in self.reached(roots, copies):
            if node not in copies:
                copies[node] = other.emit(*moved(self[node], copies))
        return copies

    def line(
        self,
        node: Node,
        *,
        x_shift: float = 0.0,
        slope: float = 1.0,
        y_shift: float = 0.0,
        within: tuple[float, float] = (NOTHING, -NOTHING),
    ) -> Node:
        """slope * (x - x_shift) + y_shift, clamped."""
        numbers = (x_shift, slope, y_shift, *within)
        return node if numbers == (0, 1, 0, NOTHING, -NOTHING) else self.apply(Op.LINE, node, numbers=numbers)

    def rescale(self, node: Node, zero_at: float, one_at: float) -> Node:
        return self.apply(Op.RESCALE, node, numbers=(zero_at, one_at))

    def complement(self, degree: Node) -> Node:
        return self.line(degree, slope=-1.0, y_shift=1.0, within=UNIT)

    def logistic(self, node: Node, centre: float, slope: float) -> Node:
        return self.apply(Op.LOGISTIC, node, numbers=(centre, slope))
