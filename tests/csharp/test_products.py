"""Domains with several axes. A brain reduces along one at a time, so this code is put into another's asset."""

import numpy as np
import pytest

from impel.engine.vm import run
from impel.ir import asset_layout
from impel.ir.assembler import assemble
from impel.ir.graph import Graph
from impel.ir.images import header_of
from impel.ir.packing import packed
from impel.ir.program import AGENT, FIRST_GROUP, Op
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_header, sealed
from tests.brains import brain_from

GROUPS = "abc"
BRAIN = brain_from({"targets": {name: {"x": {}} for name in GROUPS}, "outputs": {"y": "0"}})


def reducing(op, along):
    """The brain's asset, with an output that depends on each row of the reduction, and the routine for it."""
    header, graph = asset_header(blueprint_of(BRAIN)), Graph(len(GROUPS))
    for domain in header.routine.input_domains[len(GROUPS) :]:
        graph.add_column(domain)
    a, b, c = values = [graph.load(group.variables[0].column) for group in header.groups]
    positions = [graph.constant(2.0)] * (op is Op.MEMBER_AT)
    node = graph.over_members(op, graph.add(graph.multiply(a, c), b), graph.domain_with(along), *positions)
    for axis in sorted({0, 1, 2} - set(along)):
        weighted = graph.apply(Op.ATAN2, node, values[axis])
        node = graph.over_members(Op.SUM, weighted, FIRST_GROUP + axis)
    results = [graph.constant(-1.0)] * header.routine.result_count
    results[header.layers[0].first + header.outputs[0].position] = node
    routine = assemble(graph.program({}), [graph.result(each, AGENT) for each in results])
    tick = header_of(routine).tick._replace(report_columns=header.routine.tick.report_columns)
    header = header._replace(routine=header_of(routine)._replace(tick=tick))
    opening = asset_layout.ASSET_MAGIC + packed(asset_layout.FileHeader(asset_layout.ASSET_VERSION, 0))
    return header, sealed(opening + packed(header)), routine


@pytest.mark.parametrize("along", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2), (0, 1, 2)], ids=str)
@pytest.mark.parametrize("op", [Op.SUM, Op.GREATEST, Op.POSITION_OF_GREATEST, Op.MEMBER_AT], ids=lambda op: op.name)
def test_a_reduction_along_some_axes_gives_what_the_core_does(csharp, op, along):
    header, asset, routine = reducing(op, along)
    csharp.load(BRAIN, asset)
    random, seen = np.random.default_rng(0), set()
    for counts in random.integers(0, 6, (12, len(GROUPS))):
        members = [random.integers(-3, 4, count).astype(float) for count in counts]
        columns = [np.array([float(count)]) for count in counts]
        columns += [np.zeros(5) for _ in header.resting[len(GROUPS) :]]
        for group, values in zip(header.groups, members, strict=True):
            columns[group.variables[0].column] = values
        results = np.empty((len(routine.results), 1))
        run(routine, 1, columns, list(results))
        targets = {name: [{"x": x} for x in values.tolist()] for name, values in zip(GROUPS, members, strict=True)}
        found = csharp.decide(BRAIN, {"targets": targets})["outputs"]["y"]
        assert found == results[header.layers[0].first + header.outputs[0].position, 0]
        seen.add(found)
    assert len(seen) > 2
