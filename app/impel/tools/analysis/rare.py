"""Situations that chance seldom draws: those that a search finds for a brain's hard-to-reach parts, and their like."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from impel.compiler.state_table import kind_of
from impel.ir.program import AGENT, Result
from impel.runtime.brain import Blueprint
from impel.tools.analysis.coverage.aims import aims_of
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.inverses import Need
from impel.tools.analysis.coverage.lookups import Sources
from impel.tools.analysis.sampling.budget import FEWEST_TICKS, Budget, budget_for, with_affordable_searches
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.survey import Survey

# A part that so many tries do not reach is searched for.
_FIRST_TRIES = 1_000
_MOST_COPIES = 2_000


def rare_requests(blueprint: Blueprint, seed: int, with_events: bool) -> list[Request]:
    """For each rare action, branch, transition and goal: one that reaches it, or else comes near.

    Trying events takes most of the time, up to seconds for a part that cannot be reached.
    """
    compiled, sources, space = blueprint.compiled, Sources(blueprint.compiled), Space([blueprint])
    space.events = space.events if with_events else {}
    aims = [aim for step in compiled.deciders for aim in aims_of(compiled, step)]
    nodes = (aim.node for aim in aims if isinstance(aim, Need))
    watched = [Result(node, max(compiled.program.instructions[node].domain, AGENT)) for node in nodes]
    player = with_affordable_searches(Player(blueprint, space, [*watched, *sources.watched]))
    agents, ticks = budget_for(player, most_ticks=FEWEST_TICKS)
    survey = Survey(player, seed, budget=Budget(min(agents, _FIRST_TRIES // ticks), ticks))
    drawn = len(survey.runs)
    Coverage(survey, sources, seed).pursue(aims, aims, lambda _: None)
    return [run.request(agent) for run in survey.runs[drawn:] for agent in range(len(run))]


def rare_runs(
    players: Sequence[Player], seed: int, pinned: Mapping[str, Any] | None = None, has_past: bool = True
) -> Iterator[list[Run]]:
    """For each rare request, each brain's run round it. The inputs and groups of `pinned` stay as it gives them.

    A past is put together by the search, and no history may lead to just that one.
    """
    requests = [each for player in players for each in rare_requests(player.blueprint, seed, with_events=False)]
    space, (agents, ticks) = players[0].space, budget_for(*players, given=pinned)
    sampler = Sampler(space, np.random.default_rng([seed, 2]), False, pinned)
    copies = min(max(agents * ticks // (4 * len(requests) or 1), 1), _MOST_COPIES)
    # The first copy stays as it is, and the others have a value or two drawn anew.
    chances = (np.arange(copies) > 0) * min(1.5 / max(len(space.dimensions), 1), 0.5)
    for request in requests:
        held = {key: {**request.get(key, {}), **value} for key, value in (pinned or {}).items()}
        try:
            sample = sampler.mutated(Sample.of(space, {"id": 0, **request, **held}, copies), chances)
        except ValueError:
            # It holds an enum's value that another of the brains lacks.
            continue
        state = _shared(request.get("state") or {}, players) if has_past else {}
        yield [
            each.play(sample, each.states(state and state | {"brain": each.blueprint.name}, copies)) for each in players
        ]


def _shared(state: dict[str, Any], players: Sequence[Player]) -> dict[str, Any]:
    """What means the same to all of the brains, so that a difference is theirs and not the state's."""
    for slots in ({slot.key: slot.names for slot in player.compiled.state.slots} for player in players):
        if any(kind_of(key) == "machine" and name not in slots.get(key, ()) for key, name in state.items()):
            return {}
    first, *others = ((each.blueprint.definition.memory, each.blueprint.definition.events) for each in players)
    is_alike = all(each == first for each in others)
    return {key: value for key, value in state.items() if is_alike or kind_of(key) not in ("memory", "memories")}
