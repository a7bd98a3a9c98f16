"""No asset, image, state or list, however damaged, takes the engine outside its memory."""

import dataclasses
import subprocess

import numpy as np
import pytest
import yaml

import impel
from impel.engine.vm import Frame
from impel.ir.assembler import assemble
from impel.ir.image_layout import Line
from impel.ir.program import Op
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_of
from scripts.bootstrap.core import ARITHMETIC, sources
from scripts.bootstrap.environment import ROOT
from scripts.bootstrap.programs import CLANG
from tests.brains import brain_from
from tests.compiler.fuzzy.outputs import AREA_METHODS, Output
from tests.engine import test_loops, test_products, test_tick
from tests.engine.cases import HOSTS, recorded, written
from tests.engine.digest import assets, replies
from tests.programs import path_of

FUZZER = [HOSTS / name for name in ("case.c", "asset_user.c", "fuzz.c")]
MOST_SEED_BYTES = 30_000
# It is curved, and yet takes few cells.
SHALLOW_ARC = {"gaussian": [3, 300]}
SANITIZERS = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]


@pytest.mark.parametrize("field", Line._fields)
def test_a_line_that_points_outside_its_routine_is_refused(field):
    program = blueprint_of(brain_from({"inputs": {"x": {}}, "outputs": {"y": "sin(x)"}})).compiled.program
    routine = assemble(program, program.routines["decide"])
    Frame(routine, 1)
    code = routine.code.copy()
    code[np.flatnonzero(code[:, 0] == Op.SIN), Line._fields.index(field)] = 1000
    with pytest.raises(RuntimeError, match="refused"):
        Frame(dataclasses.replace(routine, code=code), 1)


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    program, files = tmp_path_factory.mktemp("fuzzer") / "fuzz", [*sources(ROOT), *FUZZER]
    subprocess.run([path_of(CLANG), "-std=c99", "-g", *ARITHMETIC, *SANITIZERS, *files, "-o", program], check=True)
    return program


def seed_ticks():
    """The conformance cases, and what they have only in large routines or not at all."""
    list(replies())
    test_products.test_a_group_can_be_paired_with_itself()
    brain_from({"inputs": {"x": {"tags": ["a", "b"]}}, "outputs": {"y": "overlap(x, x)"}}).decide({"x": ["b"]})
    table = {"columns": {"x": {}}, "rows": {"one": {"x": 1}, "two": {"x": 2}}}
    brain_from({"tables": {"level": table}, "outputs": {"y": "sum(level.x)"}}).decide()
    test_loops.run_small_graphs()
    test_tick.test_records_come_out_in_order_however_they_were_written()
    steps = {name: {"effects": {"x": "x + 1"}} for name in ("walk", "run")}
    plan = {"plan": "all", "goals": [{"reach": "x > 2"}], "max_steps": 4}
    brain_from({"inputs": {"x": {}}, "actions": steps, "decide": plan}, search_states=50).decide_batch({"x": [0, -9]})
    resting = brain_from({"actions": {"rest": {"cooldown": 1}}})
    resting.decide(time=0, state=resting.decide(time=5).state)
    for options in ({}, {"resolution": 9}):
        output = Output([{"gaussian": [-50, 60]}, {"ramp": [9, 10]}], options=options)
        for method in ("centroid", "bisector"):
            brain_from(yaml.safe_load(output.text(method))).decide({"d0": 0.65, "d1": 0.4})
    for method in AREA_METHODS:
        for implication, aggregation in (("min", "max"), ("einstein", "hamacher"), ("product", "probabilistic")):
            output = Output([SHALLOW_ARC, {"triangle": [4, 6, 9]}], implication=implication, aggregation=aggregation)
            brain_from(yaml.safe_load(output.text(method))).decide({"d0": 0.8, "d1": 0.4})


@pytest.mark.parametrize("runs", [10_000, pytest.param(500_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["ticks", "assets"])
def test_fuzzing_finds_no_fault(fuzzer, tmp_path, monkeypatch, kind, runs):
    # So that a search fits in the memory that the fuzzer allows.
    monkeypatch.setenv("IMPEL_MAX_SEARCH_STATES", "200")
    if kind == "assets":
        warlock = asset_of(blueprint_of(impel.load(ROOT / "tests" / "csharp" / "warlock.yaml")))
        seeds = [warlock, *(each for each in assets() if len(each) < MOST_SEED_BYTES)]
    else:
        seeds, ops = recorded(seed_ticks, most_of_a_routine=3, most_bytes=MOST_SEED_BYTES)
        assert ops == set(Op)
    written(seeds, tmp_path / "corpus")
    options = ["-seed=1", f"-runs={runs}", "-timeout=20", f"-artifact_prefix={tmp_path}/"]
    done = subprocess.run([fuzzer, *options, tmp_path / "corpus"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]
