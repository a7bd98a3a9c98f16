"""A loop gives what computing every row would, and neither computes nor keeps what it need not."""

import numpy as np
import pytest

from impel.engine import vm
from impel.ir.assembler import assemble
from tests.engine.whole_products import RandomGraph, evaluated

# Long enough for several chunks, for a run that a chunk cuts, and for more runs than a chunk has.
SHAPES = [(2, 3, 2), (0, 2, 3), (1, 1, 1), (3, 0, 1), (2, 70, 3), (4, 2, 1), (9, 2, 4), (1, 2, 1100)]


def results_of(made, shapes):
    """Each result's column for a batch: as the engine gives it, and as it should be."""
    agents = [made.columns(counts) for counts in shapes]
    values = [evaluated(made.program, columns) for columns in agents]
    expected = [np.concatenate([np.ravel(own[result.instruction]) for own in values]) for result in made.results]
    found = [np.empty(len(column)) for column in expected]
    inputs = [np.concatenate([np.ravel(own) for own in column]) for column in zip(*agents, strict=True)]
    vm.run(assemble(made.program, made.results), len(agents), inputs, found)
    return [each.tolist() for each in found], [each.tolist() for each in expected]


def agrees(seed):
    made = RandomGraph(seed)
    found, expected = results_of(made, made.random.sample(SHAPES, 4))
    return found == expected


@pytest.mark.parametrize("vectors", range(vm.VECTORS + 1))
@pytest.mark.parametrize("count", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_random_graphs_give_what_computing_every_row_does(monkeypatch, count, vectors):
    monkeypatch.setattr(vm, "VECTORS", vectors)
    assert [seed for seed in range(vectors * count, (vectors + 1) * count) if not agrees(seed)] == []


def run_small_graphs():
    """For the fuzzer and the other builds. Only an override loads a product, and only an explanation stores one."""
    for seed in range(6):
        results_of(RandomGraph(seed), [(2, 3, 2), (1, 0, 2), (3, 2, 1)])
