"""The C# runtime, beside the life-sim brain written directly in C#."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial

from benchmarks.answers import DisagreementError
from benchmarks.report import Row, duration
from benchmarks.timing import Effort, best_seconds
from impel.cli.exporting import Export
from scripts.bootstrap.dotnet import BUILT, core_library, ensure_sdk, sources_in
from scripts.bootstrap.environment import ROOT
from scripts.bootstrap.programs import MONO

AGENTS, OBJECTS, PEOPLE = 500, 12, 4
# Enough for the JIT to have compiled its final code.
_WARM_TICKS = 1500


def measure(effort: Effort) -> Iterator[Row]:
    sdk, folder = ensure_sdk(), BUILT / "crowd"
    Export([ROOT / "content" / "resident.yaml"], folder, "Impel.Brains", False).run()
    sources = sources_in(ROOT / "benchmarks" / "csharp", folder)
    dotnet, program = sdk.executable(folder / "Crowd.dll", sources, [core_library(sdk)], is_standard=True)
    for name, runtime in ((".NET", dotnet), ("Mono", MONO.find() or shutil.which("mono"))):
        if runtime:
            command = [runtime, program, str(folder / "Resident.impel"), *map(str, (AGENTS, OBJECTS, PEOPLE))]
            with subprocess.Popen(
                command, env=sdk.variables(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            ) as crowd:
                yield _row(name, crowd, effort)


def _row(runtime: str, crowd: "subprocess.Popen[str]", effort: Effort) -> Row:
    def run(side: str, ticks: int) -> list[float]:
        assert crowd.stdin and crowd.stdout
        print(side, ticks, file=crowd.stdin, flush=True)
        return [float(word) for word in crowd.stdout.readline().split()]

    def seconds_each(side: str, ticks: int) -> float:
        return run(side, ticks)[0]

    run("hand", _WARM_TICKS)
    if differing := run("impel", _WARM_TICKS)[2]:
        raise DisagreementError(f"{differing:g} of {AGENTS} agents chose otherwise.")
    ours, theirs = best_seconds(runtime, effort, partial(seconds_each, "impel"), partial(seconds_each, "hand"))
    allocated = run("impel", 100)[1]
    return Row(
        f"{AGENTS} residents in C#, on {runtime}",
        f"{ours / theirs:.1f}×, {allocated:g} bytes",
        duration(ours),
        f"written directly: {duration(theirs)}",
    )
