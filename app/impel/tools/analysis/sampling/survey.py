"""A brain, played through many made-up situations and short histories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import length_hint
from typing import Any, TypeAlias

import numpy as np

from impel.compiler.state_table import STATUSES
from impel.errors import RequestError
from impel.ir.program import Result
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, parts_of, taken
from impel.tools.analysis.sampling.breeding import Clues, Population, generations
from impel.tools.analysis.sampling.budget import Budget, budget_for, single_plays
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import EventsOrReports, Request
from impel.tools.analysis.sampling.shrinking import shrunk
from impel.tools.analysis.sampling.typical import Play, TypicalSampler

# For each agent of a run: whether something holds, or how near it comes.
Test: TypeAlias = Callable[[Run], Array]

_REPORT_CHANCE = 0.3
_MOST_TYPICAL = 3000


def histories(
    players: Sequence[Player], sampler: Sampler, budget: Budget, explores: bool = False
) -> Iterator[list[Run]]:
    """Each tick's runs. The brains keep their own states in one world, which answers the first one's actions.

    Where it explores, agents that have come somewhere rare are copied, so a history may have more than one future.
    """
    sample, runs = sampler.first(budget.agents), list[Run]()
    for tick in range(budget.ticks):
        states: Sequence[BatchState | None] = [None] * len(players)
        if tick:
            agents = _rarer(runs[0], sampler) if explores else np.arange(len(sample))
            states = [taken(run.after, agents) for run in runs]
            sample = sampler.following(sample.taken(agents))
            sample.ended = _reports(runs[0], agents, sampler)
        runs = [player.play(sample, state) for player, state in zip(players, states, strict=True)]
        for run in runs:
            run.is_even = sampler.is_even
        yield runs


def _reports(run: Run, agents: Array, sampler: Sampler) -> EventsOrReports:
    compiled, reports = run.player.compiled, [list[dict[str, Any]]() for _ in agents]
    for layer in range(len(compiled.layers)):
        actions, luck = run.actions(layer)[agents], sampler.random.random(len(agents)) / _REPORT_CHANCE
        told = np.flatnonzero((actions >= 0) & (luck < 1))
        failures = (luck[told] < 0.25).tolist()
        for agent, action, has_failed in zip(told.tolist(), actions[told].tolist(), failures, strict=True):
            reports[agent].append({"action": compiled.actions[action].name, "status": STATUSES[has_failed]})
    return reports


def _rarer(run: Run, sampler: Sampler) -> Array:
    """A third of the agents give way to copies, of which each kind of state gets as many."""
    layout, agents = run.player.compiled.state, np.arange(len(run))
    names = [column for slot, column in zip(layout.slots, parts_of(run.after)[1], strict=True) if slot.form == "name"]
    if not names:
        return agents
    _, kinds, sizes = np.unique(np.stack(names, axis=1), axis=0, return_inverse=True, return_counts=True)
    weights = 1 / sizes[kinds.reshape(-1)] ** 2
    agents[::3] = sampler.random.choice(len(run), len(agents[::3]), p=weights / weights.sum())
    return agents


class Survey:
    def __init__(
        self,
        player: Player,
        seed: int,
        pinned: Mapping[str, Any] | None = None,
        budget: Budget | None = None,
        play: Play | None = None,
    ) -> None:
        """Shares are of situations like `play`. Without it, every input is even over its range."""
        self.player, self.compiled = player, player.compiled
        random, self._budget = np.random.default_rng(seed), budget or budget_for(player, given=pinned)
        half = self._budget._replace(agents=self._budget.agents // 2)
        self._sampler = Sampler(player.space, random, False, pinned)
        even = TypicalSampler(play, random, True) if play else Sampler(player.space, random, True, pinned)
        # Typical situations are slower to draw, and a few thousand give a share to about 1%.
        fewer = half._replace(agents=min(half.agents, _MOST_TYPICAL // half.ticks)) if play else half
        self.runs = [run for (run,) in histories([player], even, fewer)]
        self.runs += [run for (run,) in histories([player], self._sampler, half, explores=True)]
        # The last tick of the agents that explored.
        self.latest = self.runs[-1]
        self._pinned = pinned or {}
        self._shrinks = iter(range(single_plays(player)))

    @property
    def tries(self) -> int:
        return sum(map(len, self.runs))

    @property
    def tries_text(self) -> str:
        return f"{self.tries:,} tries"

    def include(self, requests: Sequence[Request], player: Player | None = None) -> None:
        """One agent's requests in order, such as a scenario's."""
        state = None
        with suppress(RequestError, ValueError, TypeError, AttributeError):
            for request in requests:
                self.runs.append(run := (player or self.player).ask({"state": state, **request}))
                state, run.source = run.after[0], request

    def rows(self, result: Result) -> Array:
        """Of all runs, end to end."""
        return np.concatenate([run.columns[result] for run in self.runs])

    def finds(self, test: Test) -> bool:
        return any(_surely(test, run).any() for run in self.runs)

    def share(self, test: Test) -> float:
        """Of the situations that do not seek corners."""
        even = [run for run in self.runs if run.is_even]
        return sum(float(_surely(test, run).sum()) for run in even) / max(sum(run.is_sure.sum() for run in even), 1)

    def witness(self, test: Test) -> Request | None:
        """A small request for which the test holds."""
        found = [(run, np.flatnonzero(_surely(test, run))) for run in self.runs]
        if not (found := [(run, agents) for run, agents in found if len(agents)]):
            return None
        run, agents = min(found, key=lambda each: (each[0].before is not None, each[0].sample.sizes[each[1]].min()))
        return self.shrunk(run.request(agents[run.sample.sizes[agents].argmin()]), test)

    def shrunk(self, request: Request, test: Test) -> Request:
        """Once a large brain's many witnesses have used up the plays, the rest stay as they were found."""
        if not length_hint(self._shrinks):
            return request
        return shrunk(
            self.player.space,
            request,
            lambda each: bool(_surely(test, self.player.ask(each))[0]),
            self._pinned,
            self._shrinks,
        )

    def hunt(self, test: Test, results: Sequence[Result]) -> bool:
        """Breeds situations for a test that depends on these results. What it finds joins the runs."""
        if self.finds(test):
            return True
        if not (clues := Clues(self.compiled).of(each.instruction for each in results)):
            return False
        player = Player(self.player.blueprint, self.player.space, [*self.player.watched, *clues])
        size, last = max(self._budget.agents * self._budget.ticks // 40, 8), self.latest
        agents = np.arange(size) % len(last)
        sample, states = last.sample.taken(agents), last.before and taken(last.before, agents)
        for run in generations(player, self._sampler, sample, states, [Population(slice(0, size), clues)]):
            if test(run).any():
                self.runs.append(run)
                return True
        return False


def anyone(run: Run) -> Array:
    return np.ones(len(run), bool)


def _surely(test: Test, run: Run) -> Array:
    return test(run) * run.is_sure if run.player.doubts else test(run)


def share_text(share: float) -> str:
    return "under 0.01%" if share < 1e-4 else f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"
