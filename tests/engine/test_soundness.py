"""No asset, image, state or list, however damaged, takes the engine outside its memory."""

import dataclasses
import subprocess

import numpy as np
import pytest

from impel.engine.vm import Frame
from impel.ir.assembler import assemble
from impel.ir.image_layout import Line
from impel.ir.program import Op
from impel.runtime.brain import blueprint_of
from scripts.bootstrap.core import ARITHMETIC, sources
from scripts.bootstrap.environment import ROOT
from scripts.bootstrap.programs import CLANG
from tests.brains import brain_from
from tests.engine.cases import HOSTS, recorded, written
from tests.engine.digest import assets, replies
from tests.programs import path_of

FUZZER = [HOSTS / name for name in ("case.c", "asset_user.c", "fuzz.c")]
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


@pytest.mark.parametrize("runs", [10_000, pytest.param(500_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["ticks", "assets"])
def test_fuzzing_finds_no_fault(fuzzer, tmp_path, monkeypatch, kind, runs):
    # So that a search fits in the memory that the fuzzer allows.
    monkeypatch.setenv("IMPEL_MAX_SEARCH_STATES", "200")
    seeds = assets() if kind == "assets" else recorded(lambda: list(replies()), most_of_a_routine=3)[0]
    written([each for each in seeds if len(each) < 30_000], tmp_path / "corpus")
    options = ["-seed=1", f"-runs={runs}", "-timeout=20", f"-artifact_prefix={tmp_path}/"]
    done = subprocess.run([fuzzer, *options, tmp_path / "corpus"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]
