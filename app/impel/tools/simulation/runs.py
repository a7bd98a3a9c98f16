"""Whole runs of a world, and their summary."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from impel.compiler.state_table import STATUSES
from impel.tools.simulation.loading import World
from impel.tools.simulation.run_statistics import shares_of
from impel.tools.simulation.simulation import Simulation


class Run(NamedTuple):
    seed: int
    seconds: float
    metrics: dict[str, float]
    # In ticks of one agent, by kind.
    lived: Counter[str]
    spent: dict[str, Counter[str]]
    endings: Counter[tuple[str, str, str]]
    warnings: list[str]


def ticks_of(simulation: Simulation, seconds: float | None = None) -> Iterator[None]:
    """Steps it until it ends or its time is up, pausing after each tick."""
    for _ in range(simulation.world_state.ticks_in(simulation.world.seconds if seconds is None else seconds)):
        if simulation.has_ended:
            return
        simulation.step()
        yield


def outcome_of(simulation: Simulation) -> Run:
    world_state, run_statistics = simulation.world_state, simulation.run_statistics
    return Run(
        world_state.seed,
        world_state.time,
        run_statistics.metrics,
        run_statistics.lived,
        dict(run_statistics.spent),
        simulation.endings,
        list(simulation.warnings),
    )


def run_world(world: World, seed: int, seconds: float | None = None) -> Run:
    simulation = Simulation(world, seed)
    for _ in ticks_of(simulation, seconds):
        pass
    return outcome_of(simulation)


def summary_of(world: World, runs: Sequence[Run]) -> dict[str, Any]:
    figures = {name: [run.metrics[name] for run in runs] for name in world.metrics}
    return {
        "world": world.name,
        "seconds": statistics.mean(run.seconds for run in runs),
        "metrics": {name: statistics.mean(each) for name, each in figures.items()},
        "deviations": {name: statistics.stdev(each) if len(each) > 1 else None for name, each in figures.items()},
        "actions": _shares(world, runs),
        "endings": _endings(world, runs),
        "runs": [{"seed": run.seed, "seconds": run.seconds, "metrics": run.metrics} for run in runs],
        "warnings": list(dict.fromkeys(text for run in runs for text in run.warnings)),
    }


def _shares(world: World, runs: Sequence[Run]) -> dict[str, dict[str, float]]:
    shares = {}
    for kind in world.compiled.definition.agents:
        spent: Counter[str] = Counter()
        for run in runs:
            spent.update(run.spent.get(kind, {}))
        shares[kind] = shares_of(spent, sum(run.lived[kind] for run in runs))
    return shares


def _endings(world: World, runs: Sequence[Run]) -> dict[str, dict[str, dict[str, int]]]:
    """How often each action that can end was done, and failed, in all the runs."""
    total, endings = sum((run.endings for run in runs), Counter[tuple[str, str, str]]()), {}
    for name, kind in world.compiled.kinds.items():
        if kind.binding:
            acts = {
                world.brains[kind.binding.brain].actions[position]: act for position, act in kind.binding.acts.items()
            }
            endings[name] = {
                action: {status: total[name, action, status] for status in STATUSES}
                for action, act in acts.items()
                if act.can_end or total[name, action, "failed"]
            }
    return endings
