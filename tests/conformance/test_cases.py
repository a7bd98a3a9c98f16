"""The cases in Python and C#. `tests/engine/test_same_bits.py` and the tests of Windows run them elsewhere."""

from itertools import groupby

import pytest

from impel.compiler.variables import batch_key
from impel.ir.program import Op
from impel.runtime.brain import blueprint_of
from tests.conformance.cases import NAMES, brain_of, comparable, exchanges, failures
from tests.csharp.conftest import csharp, mono, sdk  # noqa: F401
from tests.engine.cases import recorded

EACH_CASE = pytest.mark.parametrize("name", NAMES)


def test_single_decisions_are_as_recorded_and_use_every_instruction():
    found = []
    _, ops = recorded(lambda: found.extend(failures()), most_of_a_routine=0)
    # No exported brain has these two, which serve overrides and explanations.
    assert (found, set(Op) - ops) == ([], {Op.LOAD_CHUNK, Op.STORE_CHUNK})


def as_columns(brain, requests):
    compiled = blueprint_of(brain).compiled
    columns = {key: [request.get(key) for request in requests] for key in ("id", "time", "events", "ended", "state")}
    columns["inputs"] = {each.name: [request["inputs"][each.name] for request in requests] for each in compiled.inputs}
    columns["targets"] = {}
    for group in compiled.groups:
        lists = [request["targets"][group.name] for request in requests]
        names = ["id", *(each.name for each in group.inputs)]
        own = {batch_key(name, group.name): [member[name] for members in lists for member in members] for name in names}
        columns["targets"][group.name] = {"counts": list(map(len, lists)), **own}
    return columns


@EACH_CASE
def test_batches_are_as_recorded(name):
    brain = brain_of(name)
    for seed, tick in groupby(exchanges(name), lambda exchange: exchange[0]["seed"]):
        requests, replies = zip(*tick, strict=True)
        batch = brain.decide_batch(**as_columns(brain, requests), seed=seed)
        for agent, reply in enumerate(replies):
            action = [*brain.actions, None][batch.action_index[agent]]
            outputs = {key: batch.outputs[key].tolist()[agent] for key in reply["outputs"]}
            found = action, batch.score[agent], outputs, batch.state[agent]
            assert found == (reply["action"], reply["score"] or 0, reply["outputs"], reply["state"])


@EACH_CASE
@pytest.mark.parametrize("fixture", ["csharp", pytest.param("mono", marks=pytest.mark.slow)])
def test_csharp_decides_as_recorded(request, fixture, name):
    runtime, brain = request.getfixturevalue(fixture), brain_of(name)
    for asked, reply in exchanges(name):
        found = comparable(runtime.decide(brain, asked))
        assert as_floats(found) == as_floats(reply), asked


def as_floats(value):
    """C# writes a large whole number as its shortest digits and then zeros."""
    if isinstance(value, dict):
        return {key: as_floats(each) for key, each in value.items()}
    return list(map(as_floats, value)) if isinstance(value, list) else float(value) if type(value) is int else value
