"""Random Graphs over products. No brain is compiled to them, so their code is put into another's asset."""

import numpy as np
import pytest

from impel.engine.vm import run
from impel.ir import asset_layout
from impel.ir.assembler import assemble
from impel.ir.images import header_of
from impel.ir.packing import packed
from impel.ir.program import AGENT, Op
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_header, sealed
from tests.brains import brain_from
from tests.engine.test_loops import SHAPES
from tests.engine.whole_products import RandomGraph

GROUPS = "abc"
BRAIN = brain_from(
    {"inputs": {"x": {}, "y": {}}, "targets": {name: {"x": {}} for name in GROUPS}, "outputs": {"sum": "0"}}
)


def with_random_code(seed):
    """The brain's asset, with an output that depends on each row of each result, and the routine for it."""
    header = asset_header(blueprint_of(BRAIN))
    read = [variable.column for variable in (*header.inputs, *(group.variables[0] for group in header.groups))]
    made = RandomGraph(seed, header.routine.input_domains[len(GROUPS) :], read)
    graph, total = made.graph, made.graph.constant(0.0)
    for node, domain, _ in made.results:
        hashed = graph.fold(Op.HASH, [node, *map(graph.index, graph.axes(domain)), total])
        total = graph.over_members(Op.SUM, hashed, domain) if domain > AGENT else hashed
    results = [graph.constant(-1.0)] * header.routine.result_count
    results[header.layers[0].first + header.outputs[0].position] = total
    routine = assemble(graph.program({}), [graph.result(each, AGENT) for each in results])
    tick = header_of(routine).tick._replace(report_columns=header.routine.tick.report_columns)
    header = header._replace(routine=header_of(routine)._replace(tick=tick))
    opening = asset_layout.ASSET_MAGIC + packed(asset_layout.FileHeader(asset_layout.ASSET_VERSION, 0))
    return header, sealed(opening + packed(header)), routine


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(each, marks=pytest.mark.slow) for each in range(12, 80))])
def test_loops_give_what_the_cores_do(csharp, seed):
    header, asset, routine = with_random_code(seed)
    csharp.load(BRAIN, asset)
    random = np.random.default_rng(seed)
    for counts in SHAPES:
        inputs = {name: float(random.integers(-2, 4)) for name in "xy"}
        members = [random.integers(-2, 4, count).astype(float) for count in counts]
        columns = [np.array([float(count)]) for count in counts]
        columns += [np.zeros(max(counts)) for _ in header.resting[len(GROUPS) :]]
        for variable, value in zip(header.inputs, inputs.values(), strict=True):
            columns[variable.column] = np.array([value])
        for group, values in zip(header.groups, members, strict=True):
            columns[group.variables[0].column] = values
        results = np.empty((len(routine.results), 1))
        run(routine, 1, columns, list(results))
        targets = {name: [{"x": x} for x in values.tolist()] for name, values in zip(GROUPS, members, strict=True)}
        found = csharp.decide(BRAIN, {"inputs": inputs, "targets": targets})["outputs"]["sum"]
        assert float(found) == results[header.layers[0].first + header.outputs[0].position, 0]
