"""What ten times the states, actions or rules costs `impel check`."""

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import impel
from benchmarks.answers import require_equal
from benchmarks.large_brains import SERIES, Series
from benchmarks.report import Row, duration
from benchmarks.timing import Effort, progress
from benchmarks.workloads import brain_file
from impel.limits import GC_THRESHOLD
from impel.syntax.expressions.parser import canonical, parse_as
from impel.tools.analysis.checks.checking import warnings_of


def measure(effort: Effort) -> Iterator[Row]:
    for series in SERIES:
        with ExitStack() as stack:
            # As in the command itself, whose start would only flatter the ratios.
            stack.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(GC_THRESHOLD)
            files = [stack.enter_context(brain_file({"impel": 1, **series.document(each)})) for each in series.sizes]
            # A round of the largest brains takes seconds.
            turns = progress(series.what, max(effort.rounds // 5, 1))
            rounds = [[cpu_seconds(series, file) for file in files] for _ in turns]
        best = map(min, zip(*rounds, strict=True))
        for (few, before), (many, after) in pairwise(zip(series.sizes, best, strict=True)):
            work, ratio = f"checking {few:,} to {many:,} {series.what}", after / before
            other = f"the smaller: {duration(before)}"
            yield Row(work, f"{ratio:.1f}×", duration(after), other)


def cpu_seconds(series: Series, file: Path) -> float:
    # Or the smaller brains' expressions would all be parsed already, and only theirs.
    canonical.cache_clear()
    parse_as.cache_clear()
    start = time.process_time()
    warnings = warnings_of(impel.load(file))
    seconds = time.process_time() - start
    require_equal("the warnings and the planted fault", [each.code for each in warnings], [series.fault])
    return seconds
