"""Runs the engine's tests again on a core that GCC has built with AddressSanitizer and UndefinedBehaviorSanitizer."""

import shutil
import subprocess
import sys

import pytest

from impel.engine.core import FILE
from scripts.bootstrap.core import ARITHMETIC, sources
from scripts.bootstrap.environment import ROOT
from scripts.bootstrap.programs import GCC
from tests.engine.digest import digest
from tests.processes import environment
from tests.programs import path_of

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="It needs LD_PRELOAD.")]

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# Code that uses more registers than its frame has, which is the kind of mistake that the run must notice.
STRAY_WRITE = """
import dataclasses, impel, impel.engine.vm as vm
vm._checked_image = lambda routine: vm.image_of(dataclasses.replace(routine, register_count=0))
impel.load("content/commuter.yaml").decide({"on_stairs": 2, "on_escalator": 8, "stairs_length": 6})
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    gcc, folder = path_of(GCC), tmp_path_factory.mktemp("sanitized")
    shutil.copytree(ROOT / "app", folder / "app", ignore=shutil.ignore_patterns(FILE.name))
    (folder / "content").symlink_to(ROOT / "content")
    library = folder / FILE.relative_to(ROOT)
    options = ["-std=c99", "-O1", "-g", "-shared", "-fPIC", *ARITHMETIC, *SANITIZERS]
    subprocess.run([gcc, *options, *sources(ROOT), "-o", library], check=True)
    runtimes = [
        subprocess.check_output([gcc, f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    variables = environment(
        PYTHONPATH=str(folder / "app"),
        LD_PRELOAD=" ".join(runtimes),
        ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1",
        HYPOTHESIS_PROFILE="quick",
    )

    def python(*words):
        return subprocess.run([sys.executable, *words], cwd=ROOT, env=variables, capture_output=True, text=True)

    return python


def test_a_stray_write_is_noticed(python):
    assert "AddressSanitizer: use-after-poison" in python("-c", STRAY_WRITE).stderr


def test_gcc_gives_the_same_bits(python):
    done = python("-m", "tests.engine.digest")
    assert done.stdout.strip() == digest(), done.stderr


def test_no_test_of_the_engine_reads_out_of_bounds_or_does_what_c_leaves_undefined(python):
    folders = ["runtime", "conformance", "compiler/deciders", "compiler/fuzzy", "tools/simulation"]
    files = [f"engine/test_{each}.py" for each in ("vm", "tick", "products", "assets", "elementary_functions")]
    paths = [f"tests/{each}" for each in (*folders, *files)]
    # A sanitizer ends the process, and its report would be lost with the output that pytest has captured.
    done = python("-m", "pytest", "-q", "-m", "not slow", "--capture=sys", *paths)
    assert done.returncode == 0, done.stdout + done.stderr
