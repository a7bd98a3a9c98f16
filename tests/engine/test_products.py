"""Domains with several axes, beside nested loops."""

from itertools import permutations, product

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


def members_of(agent):
    return [np.split(each, counts.cumsum()[:-1])[agent] for each, counts in zip(VALUES, COUNTS, strict=True)]


def agrees(build, by_numpy):
    """`build` takes a Graph and each group's column, and `by_numpy` one agent's members."""
    graph = Graph(GROUPS)
    node = build(graph, *(graph.load(graph.add_column(FIRST_GROUP + group)) for group in range(GROUPS)))
    expected = np.concatenate([np.ravel(by_numpy(*members_of(agent))) for agent in range(AGENTS)])
    found = np.empty(len(expected))
    routine = assemble(graph.program({}), [graph.result(node, max(graph.domain(node), AGENT))])
    run(routine, AGENTS, [*COUNTS.astype(float), *VALUES], [found])
    return found.any() and found.tolist() == expected.tolist()


def at(values, position):
    return values[int(position)] if 0 <= position < len(values) else 0


@pytest.mark.parametrize("order", [*permutations(range(GROUPS))], ids=str)
def test_rows_and_ties_follow_the_order_of_the_axes(order):
    def scores(graph, a, b, c):
        return graph.spread(graph.add(graph.multiply(a, c), b), graph.domain_in_order(order))

    def cube(a, b, c):
        return (a[:, None, None] * c + b[:, None]).transpose(order)

    def best(graph, *columns):
        return graph.over_members(Op.POSITION_OF_GREATEST, scores(graph, *columns), graph.domain_in_order(order))

    def at_best(graph, a, b, c):
        return graph.at_member(graph.subtract(c, a), best(graph, a, b, c), graph.domain_in_order(order))

    def by_numpy(a, b, c):
        whole = cube(a, b, c)
        return (c - a[:, None, None] + 0 * b[:, None]).transpose(order).flat[whole.argmax()] if whole.size else 0

    assert agrees(scores, cube)
    assert agrees(best, lambda *members: cube(*members).argmax() if cube(*members).size else -1)
    assert agrees(at_best, by_numpy)


def test_a_gather_reads_the_member_at_each_position():
    assert agrees(lambda graph, a, b, c: graph.gather(a, 0, b), lambda a, b, c: [at(a, each) for each in b])
    assert agrees(lambda graph, a, b, c: graph.gather(a, 0, a), lambda a, b, c: [at(a, each) for each in a])
    assert agrees(lambda graph, a, b, c: graph.gather(a, 0, graph.constant(1)), lambda a, b, c: at(a, 1))
    assert agrees(
        lambda graph, a, b, c: graph.gather(graph.subtract(a, b), 0, graph.add(b, c)),
        lambda a, b, c: [at(a - y, y + z) for y in b for z in c],
    )
    assert agrees(
        lambda graph, a, b, c: graph.subtract(a, graph.gather(a, 0, graph.index(GROUPS))),
        lambda a, b, c: a[:, None] - a,
    )


def test_a_pick_reads_a_constant_and_a_find_gives_a_position():
    cells = [5.0, 6.0, 7.0]
    assert agrees(lambda graph, a, b, c: graph.pick(a, cells), lambda a, b, c: [at(cells, each) for each in a])
    assert agrees(
        lambda graph, a, b, c: graph.find(a, graph.add(b, c)),
        lambda a, b, c: [list(a).index(key) if key >= 0 and key in a else -1 for key in (b[:, None] + c).flat],
    )


def test_common_bits_are_counted():
    assert agrees(
        lambda graph, a, b, c: graph.apply(
            Op.COMMON_BITS, graph.line(a, y_shift=2**52 - 4), graph.line(b, y_shift=2**51 - 2)
        ),
        lambda a, b, c: [(int(x + 2**52 - 4) & int(y + 2**51 - 2)).bit_count() for x in a for y in b],
    )


def test_a_routine_has_rows_only_for_the_domains_that_it_uses():
    graph = Graph(GROUPS)
    a, b, _ = (graph.load(graph.add_column(FIRST_GROUP + group)) for group in range(GROUPS))
    graph.add(a, b)
    assert assemble(graph.program({}), [graph.result(b, FIRST_GROUP + 1)]).domains == (FIRST_GROUP + 1,)
