"""`impel simulate`."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from impel.cli.shared import load_world_file, note
from impel.errors import ImpelError, printable
from impel.formats.recordings import entry_text
from impel.tools.simulation.loading import World
from impel.tools.simulation.runs import Run, outcome_of, run_world, summary_of, ticks_of
from impel.tools.simulation.simulation import Simulation
from impel.tools.workers import Workers
from impel.wording import counted

_BAR_WIDTH = 24


def simulate(
    file: Path, seconds: float | None, seed: int, runs: int, as_json: bool, cluster: str | None, recording: Path | None
) -> None:
    world = load_world_file(file)
    for warning in world.compiled.warnings:
        note(str(warning))
    if runs == 1 and cluster is None:
        with ExitStack() as stack:
            results = [_run_here(world, seed, seconds, stack.enter_context(_opened(recording)) if recording else None)]
    else:
        with Workers(cluster) as workers, _progress(runs) as advance:
            results = []
            for run in workers.map(_run_elsewhere, (world, seconds), range(seed, seed + runs)):
                results.append(run)
                advance()
    summary = summary_of(world, results)
    for text in summary["warnings"]:
        note(printable(f"warning: {text}"))
    print(json.dumps(summary, indent=2, ensure_ascii=False) if as_json else "\n".join(map(printable, _lines(summary))))


def _opened(recording: Path) -> BinaryIO:
    if recording.exists():
        raise ImpelError(printable(f"{recording} is there already. Remove it, or record to another file."))
    return recording.open("xb")


def _run_elsewhere(job: tuple[World, float | None], seed: int) -> Run:
    return run_world(job[0], seed, job[1])


def _run_here(world: World, seed: int, seconds: float | None, recording: BinaryIO | None) -> Run:
    simulation = Simulation(world, seed)
    with _progress(simulation.world_state.ticks_in(seconds or world.seconds)) as advance:
        for _ in ticks_of(simulation, seconds):
            advance()
            for name, decided in simulation.decided_batches.items() if recording else ():
                for request, reply in decided.decisions_of():
                    assert recording
                    recording.write(entry_text(name, request["time"], request, reply))
    return outcome_of(simulation)


@contextmanager
def _progress(total: int) -> Iterator[Any]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Simulating", total=total)
        yield lambda: progress.advance(task)


def _lines(summary: Mapping[str, Any]) -> Iterator[str]:
    runs = summary["runs"]
    seeds = f"seed {runs[0]['seed']}" if len(runs) == 1 else f"the mean of {counted(len(runs), 'run')}"
    yield f"{summary['world']}: {summary['seconds']:g} s, {seeds}"
    names = [*summary["metrics"], *(action for shares in summary["actions"].values() for action in shares)]
    width = max(map(len, names), default=0)
    for name, value in summary["metrics"].items():
        deviation = summary["deviations"][name]
        yield f"  {name:{width}}  {value:,.6g}" + ("" if deviation is None else f" ± {deviation:,.2g}")
    for kind, shares in summary["actions"].items():
        yield f"{kind}{'' if shares else ': none appeared'}"
        for action, share in shares.items():
            ended = summary["endings"][kind].get(action, {})
            counts = ", ".join(f"{count:,} {status}" for status, count in ended.items() if count or status == "done")
            yield f"  {action:{width}}  {share:6.1%} {'█' * round(share * _BAR_WIDTH):{_BAR_WIDTH}} {counts}".rstrip()
