"""Tells the gates with which a brain's work begins, as `in_combat and distance < 10`, from the exceptions to it.

An exception, such as `stunned`, overrides what the brain would have chosen. A mode gives it more to choose from.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.prerequisites import NO_CHANGES, Change, Changes, prerequisites
from impel.tools.analysis.sampling.priors import Prior
from impel.tools.analysis.sampling.samples import Sample

_FEWEST_AGENTS, _MOST_AGENTS, _TICKS = 16, 64, 4
# An action is opened up if it wins this many times as often, and is overridden if it wins that much less.
_FACTOR = 5


def modes_of(
    players: Sequence[Player], priors: Mapping[Dimension, Prior], sampler: Sampler, most_tries: int
) -> dict[Changes, float]:
    """Each with its share of play, which grows with the count of its own actions. The first is the defaults."""
    sizes: dict[Changes, int] = {}
    for changes, size in (pair for player in players for pair in _sizes(player, priors, sampler, most_tries)):
        sizes[changes] = max(size, sizes.get(changes, 0))
    usual = sizes.pop(NO_CHANGES)
    # Nothing says whether the game is mostly in a mode or out of it, and an even split is the least wrong for both.
    usual = min(usual, max((size for size in sizes.values() if size > 1), default=usual))
    # Modes of one size divide one weight, so that many small ones do not crowd out a large one.
    peers = Counter(sizes.values())
    weights = {NO_CHANGES: usual**2} | {each: max(size, 2) ** 2 / peers[size] for each, size in sizes.items()}
    total = sum(weights.values())
    return {each: weight / total for each, weight in weights.items()}


def enter(
    sample: Sample, modes: Sequence[Changes], picks: Array, priors: Mapping[Dimension, Prior], random: Generator
) -> None:
    """Puts each agent, with all of its members, in the mode at the position that it has in `picks`."""
    for position, changes in enumerate(modes):
        # A set's order differs from run to run, and a seed must repeat.
        for dimension in sorted({each.dimension for each in changes}, key=lambda each: each.label):
            _, lows, highs = zip(*(each for each in changes if each.dimension is dimension), strict=True)
            rows = (picks[sample.owners(dimension.owner)] if dimension.owner else picks) == position
            sample.columns[dimension][rows] = priors[dimension].between(random, rows.sum(), max(lows), min(highs))


def is_in(sample: Sample, changes: Iterable[Change], priors: Mapping[Dimension, Prior]) -> Array:
    """For each agent. Of a group, any member will do."""
    found = np.ones(len(sample), bool)
    for dimension, low, high in changes:
        column = sample.columns[dimension]
        holds = (low <= column) & (column <= high) & (column != priors[dimension].usual)
        found &= np.bincount(sample.owners(dimension.owner), holds, len(sample)) > 0 if dimension.owner else holds
    return found


def _sizes(
    player: Player, priors: Mapping[Dimension, Prior], sampler: Sampler, most_tries: int
) -> Iterator[tuple[Changes, int]]:
    """Tries the same agents in each would-be mode, and counts the actions that it opens up."""
    flags, ticks = [each for each in player.space.dimensions if priors[each].is_flag], _TICKS if player.has_past else 1
    singles = [Change(each, n, n) for each in flags for n in range(len(each.choices)) if n != priors[each].usual]
    singles += [Change(each) for each in flags if not each.choices]
    guesses = [*prerequisites(player.space, player.compiled, priors), *(frozenset([each]) for each in singles)]
    modes = list(dict.fromkeys([NO_CHANGES, *guesses]))[: max(most_tries // (_FEWEST_AGENTS * ticks), 4)]
    size = min(max(most_tries // (len(modes) * ticks), _FEWEST_AGENTS), _MOST_AGENTS)
    sample = sampler.first(size).taken(np.tile(np.arange(size), len(modes)))
    for each in flags:
        sample.columns[each][:] = priors[each].usual
    enter(sample, modes, np.repeat(np.arange(len(modes)), size), priors, sampler.random)
    layers, actions = range(len(player.compiled.layers)), len(player.compiled.actions) + 1
    # By tick, by layer, by mode and by agent. The last action stands for none.
    chosen, state = np.zeros((ticks, len(layers), len(modes), size), np.intp), None
    for tick in range(ticks):
        run = player.play(replace(sample, time=sample.time + tick), state)
        chosen[tick] = np.reshape([run.actions(layer) % actions for layer in layers], chosen.shape[1:])
        state = run.after

    def wins(mode: int, agents: Array | slice = slice(None)) -> list[Array]:
        picks = (chosen[:, layer, mode, agents].ravel() for layer in layers)
        return [np.bincount(each, minlength=actions) / max(len(each), 1) for each in picks]

    yield NO_CHANGES, int(max(map(np.count_nonzero, wins(0))))
    inside = {changes: is_in(sample, changes, priors).reshape(len(modes), size) for changes in modes}
    for position, changes in enumerate(modes[1:], 1):
        # What takes a further gate belongs to the mode that has that gate too.
        is_own = ~np.any([np.zeros(size, bool), *(inside[each][position] for each in modes if changes < each)], axis=0)
        opened = max(map(_opened, wins(0, ~inside[changes][0]), wins(position, is_own)))
        # Nearly every action has a threshold of its own.
        if opened > (not any(priors[each.dimension].is_flag for each in changes)):
            yield changes, opened


def _opened(usual: Array, found: Array) -> int:
    """One action that merely takes the place of a layer's commonest is an exception."""
    count, commonest = int((found[:-1] > _FACTOR * usual[:-1]).sum()), usual.argmax()
    return count if count > 1 or found[commonest] * _FACTOR > usual[commonest] else 0
