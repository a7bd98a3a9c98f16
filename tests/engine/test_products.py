"""Domains with several axes, beside nested loops."""

from itertools import product

import numpy as np
import pytest

from impel.engine.vm import run
from impel.ir.assembler import assemble
from impel.ir.graph import Graph
from impel.ir.program import AGENT, FIRST_GROUP, NOTHING, Op

GROUPS, AGENTS = 3, 120
RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.integers(0, 5, (GROUPS, AGENTS))
# Few values, so that there are ties.
VALUES = [RANDOM.integers(-3, 4, counts.sum()).astype(float) for counts in COUNTS]
REDUCTIONS = {
    Op.SUM: sum,
    Op.GREATEST: lambda values: max(values, default=NOTHING),
    Op.POSITION_OF_GREATEST: lambda values: values.index(max(values)) if values else -1,
    Op.MEMBER_AT: lambda values: values[2] if len(values) > 2 else 0,
}


def by_loops(op, along):
    kept = [axis for axis in range(GROUPS) if axis not in along]
    groups = [np.split(each, counts.cumsum()[:-1]) for each, counts in zip(VALUES, COUNTS, strict=True)]
    for members in zip(*groups, strict=True):
        for outer in product(*(members[axis] for axis in kept)):
            inners = product(*(members[axis] for axis in along))
            rows = (dict(zip([*kept, *along], outer + inner, strict=True)) for inner in inners)
            yield REDUCTIONS[op]([row[0] * row[2] + row[1] for row in rows])


@pytest.mark.parametrize("along", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2), (0, 1, 2)], ids=str)
@pytest.mark.parametrize("op", REDUCTIONS, ids=lambda op: op.name)
def test_a_reduction_runs_along_some_axes_and_keeps_the_others(op, along):
    graph = Graph(GROUPS)
    a, b, c = (graph.load(graph.add_column(FIRST_GROUP + group)) for group in range(GROUPS))
    positions = [graph.constant(2.0)] * (op is Op.MEMBER_AT)
    node = graph.over_members(op, graph.add(graph.multiply(a, c), b), graph.domain_with(along), *positions)
    expected = list(by_loops(op, along))
    found = np.empty(len(expected))
    routine = assemble(graph.program({}), [graph.result(node, graph.domain(node))])
    run(routine, AGENTS, [*COUNTS.astype(float), *VALUES], [found])
    assert found.tolist() == expected


def test_a_group_can_be_paired_with_itself():
    graph = Graph(1)
    own, other = (graph.load(graph.add_column(graph.domain_with([axis]))) for axis in (0, 1))
    rank = graph.over_members(Op.SUM, graph.apply(Op.LESS, own, other), graph.domain(other))
    lowest = graph.over_members(Op.GREATEST, rank, FIRST_GROUP)
    routine = assemble(graph.program({}), [graph.result(rank, FIRST_GROUP), graph.result(lowest, AGENT)])
    values, found = np.array([5.0, 9, 1, 2, 2]), [np.empty(5), np.empty(3)]
    run(routine, 3, [np.array([3.0, 0, 2]), values, values], found)
    assert [each.tolist() for each in found] == [[1, 0, 2, 0, 0], [2, NOTHING, 0]]
