"""A brain, played through many made-up situations and short histories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from impel.analysis.sampling.budget import Budget, budget_for
from impel.analysis.sampling.generation import Dice
from impel.analysis.sampling.landmarks import COMPARISONS
from impel.analysis.sampling.moments import News, Request
from impel.analysis.sampling.playing import Player, Run
from impel.analysis.sampling.shrinking import shrunk
from impel.compiler.state_table import STATUSES
from impel.engine.program import AGENT, Op, Result
from impel.errors import RequestError
from impel.runtime.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, parts_of, taken

# For each agent of a run: whether something holds, or how near it comes.
Test: TypeAlias = Callable[[Run], Array]

_REPORT_CHANCE = 0.3
_GENERATIONS, _MOST_CLUES = 12, 200
_CLUES = (Op.MINIMUM, Op.MULTIPLY, Op.ADD, Op.SUBTRACT, Op.SUM, Op.WHERE, Op.CONJOIN, Op.LENGTH, Op.ABS)


def histories(players: Sequence[Player], dice: Dice, budget: Budget, explores: bool = False) -> Iterator[list[Run]]:
    """Each tick's runs. The brains keep their own states in one world, which answers the first one's actions.

    Where it explores, agents that have come somewhere rare are copied, so a history may have more than one future.
    """
    moment, runs = dice.first(budget.agents), list[Run]()
    for tick in range(budget.ticks):
        states: Sequence[BatchState | None] = [None] * len(players)
        if tick:
            agents = _rarer(runs[0], dice) if explores else np.arange(len(moment))
            states = [taken(run.after, agents) for run in runs]
            moment = dice.following(moment.taken(agents))
            moment.ended = _reports(runs[0], agents, dice)
        runs = [player.play(moment, state) for player, state in zip(players, states, strict=True)]
        for run in runs:
            run.is_even = dice.is_even
        yield runs


def _reports(run: Run, agents: Array, dice: Dice) -> News:
    compiled, news = run.player.compiled, [list[dict[str, Any]]() for _ in agents]
    for layer in range(len(compiled.layers)):
        actions, luck = run.actions(layer)[agents], dice.random.random(len(agents)) / _REPORT_CHANCE
        for agent in np.flatnonzero((actions >= 0) & (luck < 1)).tolist():
            news[agent].append(
                {"action": compiled.actions[actions[agent]].name, "status": STATUSES[int(luck[agent] < 0.25)]}
            )
    return news


def _rarer(run: Run, dice: Dice) -> Array:
    """A third of the agents give way to copies, of which each kind of state gets as many."""
    layout, agents = run.player.compiled.state, np.arange(len(run))
    names = [column for slot, column in zip(layout.slots, parts_of(run.after)[1], strict=True) if slot.form == "name"]
    if not names:
        return agents
    _, kinds, sizes = np.unique(np.stack(names, axis=1), axis=0, return_inverse=True, return_counts=True)
    weights = 1 / sizes[kinds.reshape(-1)] ** 2
    agents[::3] = dice.random.choice(len(run), len(agents[::3]), p=weights / weights.sum())
    return agents


class Survey:
    def __init__(self, player: Player, seed: int, pinned: Mapping[str, Any] | None = None) -> None:
        self.player, self.compiled = player, player.compiled
        random, self._budget = np.random.default_rng(seed), budget_for(player)
        half = self._budget._replace(agents=self._budget.agents // 2)
        self._dice = Dice(player.space, random, False, pinned)
        self.runs = [run for (run,) in histories([player], Dice(player.space, random, True, pinned), half)]
        self.runs += [run for (run,) in histories([player], self._dice, half, explores=True)]
        self._pinned = pinned or {}

    @property
    def tries(self) -> int:
        return sum(map(len, self.runs))

    @property
    def not_found(self) -> str:
        return f"not found in {self.tries:,} tries"

    def include(self, requests: Sequence[Request]) -> None:
        """One agent's requests in order, such as a scenario's."""
        state = None
        with suppress(RequestError, ValueError, TypeError, AttributeError):
            for request in requests:
                self.runs.append(run := self.player.ask({"state": state, **request}))
                state = run.after[0]

    def rows(self, result: Result) -> Array:
        """Of all runs, end to end."""
        return np.concatenate([run[result] for run in self.runs])

    def finds(self, test: Test) -> bool:
        return any(test(run).any() for run in self.runs)

    def share(self, test: Test) -> float:
        """Of the situations that were drawn evenly."""
        even = [run for run in self.runs if run.is_even]
        return sum(int(test(run).sum()) for run in even) / sum(map(len, even))

    def witness(self, test: Test) -> Request | None:
        """A small request for which the test holds."""
        found = [(run, np.flatnonzero(test(run))) for run in self.runs]
        if not (found := [(run, agents) for run, agents in found if len(agents)]):
            return None
        run, agents = min(found, key=lambda each: (each[0].before is not None, each[0].moment.sizes[each[1]].min()))
        return self.shrunk(run.request(agents[run.moment.sizes[agents].argmin()]), test)

    def shrunk(self, request: Request, test: Test) -> Request:
        return shrunk(self.player.space, request, lambda each: bool(test(self.player.ask(each))[0]), self._pinned)

    def hunt(self, test: Test, results: Sequence[Result]) -> bool:
        """Looks harder for where a test holds, which depends on these results. What it finds joins the runs.

        Situations breed from those in which some part of the results is at its highest or lowest. So the terms of a
        long condition are met one after another, which chance alone would seldom do at once. Then, where there are
        events, the best live on through bursts of those, which fills a counter that a short history would not.
        """
        if self.finds(test):
            return True
        clues = self._clues(results)
        player = Player(self.player.blueprint, self.player.space, [*self.player.watched, *clues])
        dice, last = self._dice, self.runs[2 * self._budget.ticks - 1]
        size = max(self._budget.agents * self._budget.ticks // 40, 8)
        agents = np.arange(size) % len(last)
        moment, states = last.moment.taken(agents), last.before and taken(last.before, agents)
        for generation in range(_GENERATIONS * (1 + bool(player.space.events)) if clues else 0):
            run = player.play(moment, states)
            if test(run).any():
                self.runs.append(run)
                return True
            parents = dice.random.choice(_extremes(run, clues), size)
            chances = dice.random.choice([0, 1, 1, 2, 4], size) / max(len(player.space.dimensions), 1)
            moment, states = dice.mutated(moment.taken(parents), chances), states and taken(states, parents)
            if generation >= _GENERATIONS:
                moment, states = dice.pressed(moment), taken(run.after, parents)
        return False

    def _clues(self, results: Sequence[Result]) -> list[Result]:
        """The nearest of what the results are computed from."""
        instructions = self.compiled.program.instructions
        nodes = list(dict.fromkeys(result.instruction for result in results))
        seen = set(nodes)
        for node in nodes:
            if len(nodes) < 8 * _MOST_CLUES:
                nodes += (fresh := [each for each in dict.fromkeys(instructions[node].operands) if each not in seen])
                seen.update(fresh)
        compared = {
            each for node in nodes if instructions[node].op in COMPARISONS for each in instructions[node].operands
        }
        # The ends of inputs are tried as it is, and would only crowd out the rest.
        given = {each.column for each in self.compiled.inputs}
        given |= {each.column for group in self.compiled.groups for each in group.inputs}
        compared -= {
            each for each in compared if instructions[each].op is Op.LOAD and instructions[each].numbers[0] in given
        }
        clues = [
            Result(node, instructions[node].domain)
            for node in nodes
            if instructions[node].op in _CLUES or node in compared
        ]
        return [each for each in clues if each.domain >= AGENT][:_MOST_CLUES]


def _extremes(run: Run, clues: Sequence[Result]) -> Array:
    """For each clue that varies, the agent with its highest value and the one with its lowest."""
    agents = [0]
    for clue in clues:
        rows = run[clue]
        if len(rows) and rows.min() < rows.max():
            agents += [int(run.greatest(sign * rows, clue.domain).argmax()) for sign in (1, -1)]
    return np.unique(agents)


def share_text(share: float) -> str:
    return "under 0.01%" if share < 1e-4 else f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"
