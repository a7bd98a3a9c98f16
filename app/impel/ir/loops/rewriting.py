"""Rewrites the instructions over products into those that a loop runs well. Every result keeps its bits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from impel.ir.graph import Graph, Node, moved
from impel.ir.loops.ceilings import with_ceiling
from impel.ir.loops.draws import lower_draw
from impel.ir.loops.gathers import Gathers, unspread
from impel.ir.program import AGENT, BETWEEN_DOMAINS, NOTHING, Instruction, Op, Program, Result

# Of the agent's choices in one condition. Each that is split into its branches' parts can double their number.
_MOST_SPLITS = 8


class Rewritten(NamedTuple):
    """The Graph can add domains to the Program's."""

    graph: Graph
    program: Program
    results: list[Result]

    @property
    def roots(self) -> list[Result]:
        written = (Result(operand, each.domain) for each in self.program.writes for operand in each.operands)
        return [*self.results, *written]

    def moved_to(self, graph: Graph, copies: Mapping[Node, Node]) -> "Rewritten":
        program = graph.program({}, (moved(write, copies) for write in self.program.writes), self.program.tick)
        masks = [(mask, parent) for mask, parent in self.program.branches.items() if mask in copies]
        branches = {copies[mask]: None if parent is None else copies.get(parent) for mask, parent in masks}
        results = [result._replace(instruction=copies[result.instruction]) for result in self.results]
        return Rewritten(graph, replace(program, branches=branches), results)


def rewritten(program: Program, results: Sequence[Result]) -> Rewritten:
    """With only what the results and the writes need."""
    graph = Graph.without_instructions(program)
    original, rewriter = Rewritten(graph, program, list(results)), _Rewriter(graph, program.group_count)
    needed = {root.instruction for root in original.roots}
    for position in reversed(range(len(program.instructions))):
        if position in needed:
            needed.update(program.instructions[position].operands)
    copies: dict[Node, Node] = {}
    for position in sorted(needed):
        instruction = moved(program.instructions[position], copies)
        copies[position] = graph.spread(rewriter.emit(instruction), instruction.domain)
    return original.moved_to(graph, copies)


class _Rewriter:
    def __init__(self, graph: Graph, group_count: int) -> None:
        self._graph, self._gathers = graph, Gathers(graph, group_count)
        self._new_axes = count(-1, -1)

    def _is_product(self, domain: float) -> bool:
        return len(self._graph.axes(int(domain))) > 1

    def emit(self, instruction: Instruction) -> Node:
        graph = self._graph
        op, domain, operands, numbers = instruction
        if op is Op.MEMBER_AT and self._is_product(numbers[0]):
            along = tuple(axis for axis in graph.axes(int(numbers[0])) if axis not in graph.axes(domain))
            return self._gathers.member_at(operands[0], along, unspread(graph, operands[1]))
        if op is Op.GATHER:
            return self._gathers.gather(operands[0], int(numbers[1]), operands[1])
        if op is Op.DRAW and any(map(self._is_product, numbers[1:])):
            scores = [self._bounded(each) if at > 0 and at % 2 == 0 else each for at, each in enumerate(operands)]
            return lower_draw(graph, self._gathers, instruction._replace(operands=tuple(scores)), self._new_axes)
        if op in (Op.GREATEST, Op.POSITION_OF_GREATEST) and domain == AGENT:
            operands = (self._bounded(operands[0]),)
        if self._is_product(domain) and op not in (*BETWEEN_DOMAINS, Op.LOAD):
            # Whatever it was spread for, it is computed over no more groups than it depends on.
            first, *others = (unspread(graph, each) for each in operands)
            narrow = [self._regrouped(first) if op is Op.WHERE else first, *others]
            domain = graph.domain_of(narrow)
            return graph.emit(op, domain, tuple(graph.spread(each, domain) for each in narrow), numbers)
        if op is Op.LESS_OR_EQUAL and graph.known(operands[0]) == 0.5:
            operands = (operands[0], self._any(operands[1]))
        return graph.emit(op, domain, operands, numbers)

    def _bounded(self, scores: Node) -> Node:
        """Of which only the greatest few matter."""
        graph, domain = self._graph, self._graph.domain(scores)
        if not self._is_product(domain):
            return scores
        op, _, operands, _ = graph[unspread(graph, scores)]
        if op is not Op.WHERE or graph.known(operands[2]) != NOTHING:
            return graph.spread(with_ceiling(graph, scores, ()), domain)
        gate, score = unspread(graph, operands[0]), graph.spread(operands[1], domain)
        if (bounded := with_ceiling(graph, score, list(self._parts(gate)))) == unspread(graph, score):
            return scores
        return graph.spread(graph.where(gate, bounded, operands[2]), domain)

    def _any(self, node: Node) -> Node:
        """Where only its truth matters, the greatest of some truths can pass over those that fail."""
        graph = self._graph
        op, domain, operands, numbers = graph[node]
        if op is not Op.GREATEST or not self._is_product(numbers[0]):
            return node
        holds = graph.where(self._regrouped(operands[0]), graph.constant(1.0), graph.constant(NOTHING))
        return graph.emit(op, domain, (graph.spread(holds, int(numbers[0])),), numbers)

    def _regrouped(self, condition: Node) -> Node:
        """The same conjunction, in which the parts about one group are joined before they are spread."""
        graph, by_axes = self._graph, dict[tuple[int, ...], list[Node]]()
        parts = list(dict.fromkeys(self._parts(condition)))
        for part in parts:
            by_axes.setdefault(graph.axes(graph.domain(part)), []).append(part)
        groups = [axes for axes in by_axes if len(axes) == 1]
        if groups and () in by_axes:
            by_axes[groups[0]] += by_axes.pop(())
        narrow = [graph.fold(Op.MINIMUM, own) for axes, own in by_axes.items() if len(axes) < 2]
        wide = [part for axes, own in by_axes.items() if len(axes) > 1 for part in own]
        domain = graph.domain_of([condition, *parts])
        return graph.fold(Op.MINIMUM, [graph.spread(part, domain) for part in (*narrow, *wide)])

    def _is_agents_choice(self, node: Node) -> bool:
        graph = self._graph
        op, domain, operands, _ = graph[node]
        return self._is_product(domain) and op is Op.WHERE and graph.domain(unspread(graph, operands[0])) == AGENT

    def _parts(self, condition: Node, splits: Iterator[int] | None = None) -> Iterator[Node]:
        """Truths that all hold just where it does. The opposite of an `or` has one for each alternative."""
        graph, pending, seen = self._graph, [condition], set[Node]()
        splits = splits or iter(range(_MOST_SPLITS, 0, -1))
        while pending:
            if (node := unspread(graph, pending.pop())) in seen:
                continue
            seen.add(node)
            op, domain, operands, numbers = graph[node]
            falls = (op is Op.LESS and graph.known(operands[1]) is not None) or (op is Op.LINE and numbers[1] < 0)
            if self._is_product(domain) and op is Op.MINIMUM:
                pending += reversed(operands)
            elif self._is_product(domain) and falls and graph[operands[0]].op is Op.MAXIMUM:
                alternatives = [unspread(graph, each) for each in graph[operands[0]].operands]
                pending += [graph.apply(op, each, *operands[1:], numbers=numbers) for each in alternatives]
            elif self._is_agents_choice(node) and next(splits, 0):
                choice, one = unspread(graph, operands[0]), graph.constant(1.0)
                yield from (graph.where(choice, part, one) for part in self._parts(operands[1], splits))
                yield from (graph.where(choice, one, part) for part in self._parts(operands[2], splits))
            else:
                yield node
