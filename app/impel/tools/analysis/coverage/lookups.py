"""What cannot be run backwards, such as a defuzzifier, is looked up among the situations already tried."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.random import Generator

from impel.compiler.compiled import CompiledBrain
from impel.compiler.state_table import kind_of
from impel.ir.program import AGENT, LOADS, Instruction, Op, Result
from impel.tools.analysis.coverage.draws import draw_key
from impel.tools.analysis.coverage.intervals import Interval
from impel.tools.analysis.coverage.inverses import Need, Ways, has_inverse
from impel.tools.analysis.sampling.survey import Survey

AGGREGATES = (Op.SUM, Op.GREATEST, Op.POSITION_OF_GREATEST)
# What the solver takes for a column, or leaves to chance.
_LEAVES = (Op.CONSTANT, *LOADS, Op.INDEX, Op.FIND)
_ROOTS = ("rule", "gate", "condition", "score")
_MOST_SOURCES = 64
_ROWS_OFFERED = 4


class Sources(dict[int, frozenset[int]]):
    """Each instruction with no inverse on which a decision may hang, with the inputs and aggregates behind it."""

    def __init__(self, compiled: CompiledBrain) -> None:
        self._instructions = instructions = compiled.program.instructions
        # A fuzzy output or a neuron is made of instructions that have inverses, but of too many that read the same.
        whole = {site.results[0].instruction for site in compiled.sites.values() if site.role in ("output", "neuron")}
        roots = [site.results[0].instruction for site in compiled.sites.values() if site.role in _ROOTS]
        roots += [instructions[each.node].operands[1] for each in compiled.divisions]
        found, seen = [], set(pending := list(dict.fromkeys(roots)))
        for node in pending:
            op = instructions[node].op
            if op in _LEAVES or _is_tag_test(instructions, node) or draw_key(instructions, node) is not None:
                continue
            if node in whole or not (op in AGGREGATES or has_inverse(instructions, node)):
                found.append(node)
            else:
                pending += (fresh := [each for each in instructions[node].operands if each not in seen])
                seen.update(fresh)
        sources = _sources(compiled, max(found, default=-1))
        super().__init__({node: sources[node] - {node} for node in found})

    @property
    def watched(self) -> list[Result]:
        nodes = sorted({each for node, sources in self.items() if sources for each in (node, *sources)})
        return [Result(node, self._instructions[node].domain) for node in nodes]


def _is_tag_test(instructions: Sequence[Instruction], node: int) -> bool:
    op, _, operands, _ = instructions[node]
    return op is Op.COMMON_BITS and [instructions[each].op for each in operands] == [Op.LOAD, Op.CONSTANT]


def _sources(compiled: CompiledBrain, last: int) -> list[frozenset[int]]:
    variables = [*compiled.inputs, *(each for group in compiled.groups for each in group.inputs)]
    columns = {each.column + axis for each in variables for axis in range(each.width)}
    columns |= {slot.column for slot in compiled.state.slots if kind_of(slot.key) == "memory"}
    columns |= set(range(len(compiled.groups)))
    instructions, sources = compiled.program.instructions, list[frozenset[int]]()
    for node, (op, domain, operands, numbers) in enumerate(instructions[: last + 1]):
        if op in (*AGGREGATES, Op.BROADCAST, Op.INDEX, Op.FIND, Op.GATHER) or (op is Op.LOAD and numbers[0] in columns):
            sources.append(frozenset([node]))
            continue
        merged = frozenset[int]()
        for part in (sources[each] for each in operands if instructions[each].domain == domain):
            merged = part if len(merged) <= _MOST_SOURCES and merged <= part else _joined(merged, part)
        sources.append(merged)
    return sources


def _joined(some: frozenset[int], others: frozenset[int]) -> frozenset[int]:
    return some if len(some) > _MOST_SOURCES or others <= some else some | others


class Lookups:
    def __init__(self, survey: Survey, sources: Sources, random: Generator) -> None:
        instructions = survey.compiled.program.instructions
        self._rows = cache(lambda node: survey.rows(Result(node, max(instructions[node].domain, AGENT))))
        self.sources, self._random = sources, random
        self.seen: dict[int, Interval] = {}
        for node in (node for node, each in sources.items() if each):
            if len(rows := self._rows(node)) and rows.min() < rows.max():
                self.seen[node] = float(rows.min()), float(rows.max())

    def ways(self, node: int, low: float, high: float) -> Ways:
        """A few rows that met the need, among them those nearest to its ends. With no rows, it is left to chance."""
        if node not in self.seen:
            return [[]]
        values = self._rows(node)
        if not len(rows := np.flatnonzero((low <= values) & (values <= high))):
            return [[]]
        picks = [*self._random.choice(rows, _ROWS_OFFERED), rows[values[rows].argmin()], rows[values[rows].argmax()]]
        return [
            [Need(each, value := self._rows(each).item(row), value) for each in sorted(self.sources[node])]
            for row in self._random.permutation(picks).tolist()
        ]
