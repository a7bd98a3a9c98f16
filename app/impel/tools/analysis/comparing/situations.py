"""The made-up situations that brains are compared in: those that give shares, and those that find what is rare."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, TypeAlias

import numpy as np

from impel.tools.analysis.comparing.renames.alignment import Alignment
from impel.tools.analysis.sampling.budget import budget_for
from impel.tools.analysis.sampling.dimensions import Dimension, by_variable
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.survey import histories
from impel.tools.analysis.sampling.typical import Play, Script, TypicalSampler
from impel.tools.analysis.sampling.usage import variables
from impel.tools.analysis.steps import requests_of

Basis: TypeAlias = Literal["recording", "defaults and scenarios", "defaults", "scenarios", "ranges"]

_MOST_LEFT_OUT_ALONE = 8


class Situations:
    def __init__(self, players: Sequence[Player], brains: Sequence[Alignment], seed: int) -> None:
        self._players, self._random = players, np.random.default_rng(seed)
        self.budget = budget_for(*players)
        self.scenarios = list({repr(script): script for each in brains for script in _scripts(each)}.values())
        self.play = Play(players, self.scenarios, self.budget.agents * self.budget.ticks)
        # Leaving out any other variable is the same as sending its default.
        differing = _with_other_defaults(players)
        omissions = dict.fromkeys([*differing[:_MOST_LEFT_OUT_ALONE], tuple(chain(*differing))])
        self.omitting = [[player.leaving_out(each) for player in players] for each in omissions if each]

    @property
    def basis(self) -> Basis:
        if self.play.has_defaults:
            return "defaults and scenarios" if self.scenarios else "defaults"
        return "scenarios" if self.scenarios else "ranges"

    def typical(self, part: float = 1) -> Iterator[list[Run]]:
        """Each tick's runs, for this part of the budget."""
        return self._histories(TypicalSampler(self.play, self._random, is_even=True), part)

    def corners(self) -> Iterator[list[Run]]:
        """Round what is typical, and then anywhere."""
        yield from self._histories(TypicalSampler(self.play, self._random, is_even=False), 1 / 2)
        yield from self._histories(Sampler(self.play.space, self._random, is_even=False), 1 / 2)

    def _histories(self, sampler: Sampler, part: float) -> Iterator[list[Run]]:
        """Where defaults differ, half of the agents are not sent those variables: one of them, or any."""
        agents = self.budget.agents * part / (2 if self.omitting else 1)
        for players, size in [
            (self._players, agents),
            *((each, agents / len(self.omitting)) for each in self.omitting),
        ]:
            yield from histories(players, sampler, self.budget._replace(agents=max(int(size), 8)))


def _with_other_defaults(players: Sequence[Player]) -> list[tuple[Dimension, ...]]:
    """Of the variables that none of the brains requires, each one's dimensions."""
    found = defaultdict(list)
    for dimension, variable in (pair for each in players for pair in variables(each.space, each.compiled)):
        found[dimension].append(variable)
    differing = [
        dimension
        for dimension, own in found.items()
        if not any(each.is_required for each in own) and any(each.default != own[0].default for each in own)
    ]
    return by_variable(differing)


def _scripts(brain: Alignment) -> Iterator[Script]:
    for title, scenario in brain.original.definition.scenarios.items():
        if not scenario.always:
            yield brain.forward([request for *_, request in requests_of(scenario, ("scenarios", title))])
