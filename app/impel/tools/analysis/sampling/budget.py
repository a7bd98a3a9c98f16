"""How many situations a brain can be tried on in a second or so. It is counted, not timed, so a seed repeats."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import CompiledBrain
from impel.ir.program import Op, Result, Search
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player

_MOST_TRIES, _FEWEST_TRIES = 60_000, 200
# In numbers kept, and in steps of the engine.
_ROOM, _WORK = 12e6, 4e8
_WITH_EVENTS = 12_000
FEWEST_TICKS, _MOST_TICKS = 12, 40
_ROWS_A_GROUP = 3
_WORK_A_COLUMN = 1_000
_PILOT = 48
_SEARCH_SIZES = (100, 3_000)
_FEWEST_STATES = 300
_FEWEST_AIMED, _MOST_AIMED = 1_000, 6_000


class Budget(NamedTuple):
    agents: int
    ticks: int


def budget_for(*players: Player, most_ticks: int = _MOST_TICKS, given: Mapping[str, Any] | None = None) -> Budget:
    """`given` is a request whose groups the situations keep."""
    tries = max(min(_MOST_TRIES, *(_tries(each, given) for each in players)), _FEWEST_TRIES)
    if not any(player.has_past for player in players):
        return Budget(tries, 1)
    slots = [slot for player in players for slot in player.compiled.state.slots if slot.key.startswith("machine:")]
    ticks = min(max([FEWEST_TICKS, *(2 * len(slot.names) for slot in slots)]), most_ticks)
    return Budget(max(min(tries, _MOST_TRIES // 2) // ticks, 8), ticks)


def with_affordable_searches(player: Player) -> Player:
    """Its searches stop where even the fewest tries would take too long. A lookahead can only be judged whole."""
    searches = player.compiled.program.searches
    most = max(int(_WORK / _FEWEST_TRIES / max(sum(map(_step_work, searches)), 1)), _FEWEST_STATES)
    return player.limited([most * (10 if each.is_lookahead else 1) for each in searches])


def aimed_tries(player: Player) -> int:
    """For one round of a search for what the survey did not find."""
    plain = min(max(_WORK / 8 / _plain_work(player), _FEWEST_AIMED), _MOST_AIMED)
    return int(min(plain, max(_WORK / 8 / max(search_work(player), 1), _PILOT)))


def single_plays(player: Player) -> int:
    """Of one agent each, whose cost lies in handing over the columns."""
    columns = len(player.routine.results) + 4 * len(player.compiled.program.columns) + 40
    return int(_WORK / 2 / (_WORK_A_COLUMN * columns + 10 * _plain_work(player) + search_work(player)))


def most_agents(player: Player, given: Mapping[str, Any] | None = None) -> int:
    """That one play has room for."""
    rows = rows_by_domain(player.compiled, given)
    kept = sum(rows[each.domain] for each in player.routine.results)
    return max(int(_ROOM / (kept + _ROWS_A_GROUP * len(player.space.dimensions))), 1)


def _tries(player: Player, given: Mapping[str, Any] | None) -> int:
    affordable = _WORK / (_plain_work(player, given) + search_work(player))
    return int(min(most_agents(player, given), affordable, _WITH_EVENTS if player.compiled.handlers else _MOST_TRIES))


def rows_by_domain(compiled: CompiledBrain, given: Mapping[str, Any] | None) -> list[int]:
    """About how many one agent has, by domain."""
    program, targets = compiled.program, (given or {}).get("targets") or {}
    sizes = [max(len(targets.get(each.name) or ()), _ROWS_A_GROUP) for each in compiled.groups]
    sizes += [len(each.names) for each in compiled.tables]
    return [math.prod(sizes[each] for each in program.groups_of(domain)) for domain in range(program.domains.stop)]


def _plain_work(player: Player, given: Mapping[str, Any] | None = None) -> float:
    instructions, rows = player.compiled.program.instructions, rows_by_domain(player.compiled, given)
    combined = sum(max(rows[each.domain] - _ROWS_A_GROUP, 0) for each in instructions)
    tables = sum(len(each.numbers) * (30 if each.op is Op.DEFUZZIFY else 0.1) for each in instructions)
    return _ROWS_A_GROUP * len(player.routine.code) + combined + tables


def _step_work(search: Search) -> int:
    return len(search.program.instructions) + 40 * len(search.actions)


def search_work(player: Player) -> float:
    """A few agents try their searches under low limits, which shows how large those get."""
    if not (searches := player.compiled.program.searches):
        return 0
    if player.search_work is None:
        sample = Sampler(player.space, np.random.default_rng(0), is_even=False).first(_PILOT)
        pilot = Player(player.blueprint, player.space, outcomes(player.compiled))
        most = max(each.most_states for each in searches)
        sizes = (size for size in _SEARCH_SIZES if size < most)
        fitting = (size / 2 for size in sizes if pilot.limited([size] * len(searches)).play(sample).is_sure.all())
        player.search_work = next(fitting, most) * sum(map(_step_work, searches))
    return player.search_work


def outcomes(compiled: CompiledBrain) -> list[Result]:
    return [goal.outcome for step in compiled.deciders for goal in step.goals]
