"""What a brain does on the whole, beside its variants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from impel.errors import refusal
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.state.batch_state import taken
from impel.tools.analysis.comparing.differences import Pair
from impel.tools.analysis.comparing.recorded import Progress, replayed
from impel.tools.analysis.comparing.renames.alignment import Alignment, aligned
from impel.tools.analysis.comparing.situations import Basis, Situations
from impel.tools.analysis.comparing.witnesses import Witnesses
from impel.tools.analysis.sampling.dimensions import by_variable
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.space import Space

# An input's sway is measured on at least so many runs, and on more where they hold fewer agents than this.
_SWAYED_RUNS, _SWAYED_AGENTS = 4, 300


class Wins(TypedDict):
    layer: str
    # None where nothing is chosen.
    action: str | None
    share: float
    # None if no search found it, whatever the share is of.
    witness: dict[str, Any] | None


class RowWins(TypedDict):
    table: str
    row: str
    # Of the decisions, those in which some layer chose an action on it.
    share: float


class Sensitivity(TypedDict):
    input: str
    # Of the decisions, those that change when this alone takes its value from another situation.
    share: float


class Behaviour(TypedDict):
    name: str
    wins: list[Wins]
    # Of the tables that some action is for.
    rows: list[RowWins]
    inputs: list[Sensitivity]
    # Of the decisions, those that differ from the first brain's.
    differs: float


class Report(TypedDict):
    tries: int
    # What the shares are of.
    basis: Basis
    brains: list[Behaviour]
    remarks: list[str]


def report(
    brains: Sequence[Brain],
    seed: int = 0,
    requests: Sequence[Mapping[str, Any]] | None = None,
    with_progress: Progress = iter,
) -> Report:
    """All meet the same situations: these requests, or made-up ones. Raises IncomparableError and RequestError."""
    sides = [aligned(blueprint_of(brain), blueprint_of(brains[0])) for brain in brains]
    space = Space([each.blueprint for each in sides])
    players = [Player(each.blueprint, space) for each in sides]
    situations = Situations(players, sides, seed)
    remarks = [
        f"The {old.kind} {old.label} of {side.original.name} counts as {new.label}."
        for side in sides
        for old, new in side.names.items()
    ]
    if requests is None:
        ticks = list(situations.typical(1 / 3))
    else:
        for side in sides:
            requests = side.forward(requests)
        batches, left_out = replayed(players, requests, seed, with_progress)
        if not batches:
            raise refusal("requests", " ".join(left_out) or "There are none.")
        ticks, remarks = [each.runs for each in batches], remarks + left_out
    tries, behaviours, witnesses = sum(len(runs[0]) for runs in ticks), [], Witnesses(situations, ticks, seed)
    for position, side in enumerate(sides):
        runs = [each[position] for each in ticks]
        wins = list(_wins(side, runs, witnesses, least=0.5 / tries if requests is None else 0.0))
        differs = sum(int(Pair(each[0], each[position]).changed.sum()) for each in ticks) / tries
        rows, inputs = list(_row_wins(runs)), _sways(runs, seed)
        behaviours.append(Behaviour(name=side.original.name, wins=wins, rows=rows, inputs=inputs, differs=differs))
    basis = situations.basis if requests is None else "recording"
    return Report(tries=tries, basis=basis, brains=behaviours, remarks=remarks)


def _wins(side: Alignment, runs: Sequence[Run], witnesses: Witnesses, least: float) -> Iterator[Wins]:
    """`least` is the share of what only a search found."""
    compiled = side.original.compiled
    for index, layer in enumerate(compiled.layers if compiled.actions else ()):
        chosen = np.concatenate([run.actions(index) for run in runs])
        listed = {each for step in compiled.deciders if step.layer == index for each in step.actions}
        for action in (*sorted(listed), *np.unique(chosen[chosen < 0]).tolist()):
            witness = witnesses.of(runs[0].player, index, action)
            yield Wins(
                layer=layer.name,
                action=compiled.actions[action].name if action >= 0 else None,
                share=float((chosen == action).mean()) or least * (witness is not None),
                witness=None if witness is None else side.back(witness),
            )


def _row_wins(runs: Sequence[Run]) -> Iterator[RowWins]:
    compiled = runs[0].player.compiled
    for table in compiled.tables:
        if any(table.name in action.definition.groups for action in compiled.actions):
            layers = range(len(compiled.layers))
            chosen = np.hstack([[run.members(layer)[table.name] for layer in layers] for run in runs])
            for row, name in enumerate(table.names):
                yield RowWins(table=table.name, row=name, share=float((chosen == row).any(axis=0).mean()))


def _sways(runs: Sequence[Run], seed: int) -> list[Sensitivity]:
    random, dimensions = np.random.default_rng([seed, 1]), by_variable(runs[0].player.space.dimensions)
    count = max(_SWAYED_RUNS, _SWAYED_AGENTS * len(runs) // sum(map(len, runs)))
    subsets = []
    for run in runs[:: max(len(runs) // count, 1)]:
        agents = random.permutation(len(run))[: max(len(run) * 4 // (4 + len(dimensions)), min(len(run), 50))]
        subsets.append(run.player.play(run.sample.taken(agents), run.before and taken(run.before, agents)))
    sways = []
    for own in dimensions:
        pools, changed = {each: np.concatenate([run.sample.columns[each] for run in runs]) for each in own}, 0
        for run in (each for each in subsets if len(each.sample.columns[own[0]])):
            picks = random.choice(len(pools[own[0]]), len(run.sample.columns[own[0]]))
            other = replace(run.sample, columns=run.sample.columns | {each: pools[each][picks] for each in own})
            changed += int(Pair(run, run.player.play(other, run.before)).changed.sum())
        sways.append(Sensitivity(input=own[0].variable, share=changed / sum(map(len, subsets))))
    return sways
