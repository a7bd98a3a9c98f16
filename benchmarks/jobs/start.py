"""How long a command takes from start to exit, once Python has cached its bytecode."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.answers import require_equal
from benchmarks.report import Row, duration
from benchmarks.timing import Effort, best_seconds, timer
from benchmarks.workloads import HEALER
from scripts.bootstrap.environment import ROOT, Environment

REQUEST = b'{"targets": {"ally": [{"id": "tank", "health": 36}]}}'


def measure(effort: Effort) -> Iterator[Row]:
    impel = Environment(ROOT).program("impel")
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode, which a checkout may be set not to keep.
        variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        run = partial(subprocess.check_output, env=variables)
        decide = partial(run, [impel, "decide", HEALER], input=REQUEST)
        require_equal("the reply", [b'"target":"tank"' in decide()], [True])
        others = [impel, "--help"], [sys.executable, "-c", "import numpy, pydantic"]
        ours, helping, theirs = best_seconds("starts", effort, timer(decide), *(timer(partial(run, c)) for c in others))
    other = f"`import numpy, pydantic`: {duration(theirs)}"
    yield Row("a second start of `impel decide`", f"{ours / theirs:.1f}×", duration(ours), other)
    yield Row("`impel --help`", f"{helping / theirs:.1f}×", duration(helping), other)
