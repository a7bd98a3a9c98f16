"""Draws situations as play is likely to bring them: round the defaults, and round the scenarios."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.generation import Sampler, joined, mixed
from impel.tools.analysis.sampling.modes import enter, modes_of
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.prerequisites import NO_CHANGES
from impel.tools.analysis.sampling.priors import is_given, priors_of
from impel.tools.analysis.sampling.samples import Request, Sample, ids_in
from impel.tools.analysis.sampling.space import Space

# One agent's requests, in order.
Script: TypeAlias = Sequence[Request]

_ROUND_A_SCENARIO = 0.5
# That a scenario's truth or enum is kept, and that its number is stayed near.
_KEPT, _KEPT_NEAR = 0.9, 0.6
# Scenarios dwell on exceptions, one for each, far more than play does.
_KEPT_EXCEPTION = 0.3
# The share of situations outside of any mode in which every number that has a default is at it.
_AT_REST = 0.1
_STEPS = (0.1, 0.1, 0.1, 0.25, 0.25, 0.5, 1.0, 1.0, 2.0, 5.0, 15.0)


class Play:
    """What is known of play without a recording."""

    def __init__(self, players: Sequence[Player], scenarios: Iterable[Script], most_tries: int) -> None:
        self.space = space = players[0].space
        steps = [(_as_written(space, request), 1 / len(script)) for script in scenarios for request in script]
        # A value that a step leaves out is NaN.
        self.steps = joined([sample for sample, _ in steps]) if steps else None
        self.weights = np.array([weight for _, weight in steps])
        self.priors = priors_of(space, [each.compiled for each in players], self.steps.columns if self.steps else {})
        # The sampler that tries for modes knows of none yet.
        self.modes, self.of_modes = {NO_CHANGES: 1.0}, set[Dimension]()
        self.modes = modes_of(players, self.priors, TypicalSampler(self, np.random.default_rng(0), True), most_tries)
        self.of_modes = {each.dimension for changes in self.modes for each in changes}

    @property
    def has_defaults(self) -> bool:
        return any(each.has_default for each in self.priors.values())


class TypicalSampler(Sampler):
    """An even sampler gives shares. The others seek the corners of numbers while few flags are off."""

    steps = _STEPS

    def __init__(self, play: Play, random: Generator, is_even: bool) -> None:
        super().__init__(play.space, random, is_even)
        self._play = play
        self._flags = sum(each.is_flag for each in play.priors.values())

    def drawn(self, dimension: Dimension, count: int) -> Array:
        prior, random = self._play.priors[dimension], self.random
        is_even = self.is_even or dimension.is_discrete
        values = prior.unusual(random, count) if is_even else dimension.drawn(random, count, is_even=False)
        if prior.usual is not None:
            chance = prior.chance if self.is_even else max(prior.chance, min(1.5 / max(self._flags, 1), 0.5))
            values[random.random(count) >= chance] = prior.usual
        return values

    def first(self, size: int) -> Sample:
        sample, play, random = super().first(size), self._play, self.random
        is_resting = (self._enter_modes(sample) == 0) & (random.random(size) < _AT_REST)
        for each, column in sample.columns.items():
            if (prior := play.priors[each]).usual is not None and not prior.is_flag:
                column[is_resting[sample.owners(each.owner)] if each.owner else is_resting] = prior.usual
        if play.steps is None:
            return sample
        written = play.steps.taken(random.choice(len(play.weights), size, p=play.weights / play.weights.sum()))
        near = replace(written, columns={key: self.drawn(key, len(each)) for key, each in written.columns.items()})
        self._enter_modes(near)
        keeps_exceptions = random.random(size) < _KEPT_EXCEPTION
        for each, given in written.columns.items():
            prior = play.priors[each]
            chance = np.full(len(given), _KEPT if each.is_discrete or prior.is_flag else _KEPT_NEAR)
            if prior.usual is not None:
                is_usual = (given == prior.usual).reshape(len(given), each.kind.width).all(axis=1)
                if prior.is_exception and each not in play.of_modes:
                    chance = keeps_exceptions[written.owners(each.owner)] if each.owner else keeps_exceptions
                chance = np.where(is_usual, _KEPT * prior.is_flag, chance)
            is_kept = is_given(given) & (random.random(len(given)) < chance)
            near.columns[each][is_kept] = prior.near(random, given[is_kept]) if self.is_even else given[is_kept]
        return replace(mixed(sample, near, random.random(size) < _ROUND_A_SCENARIO), events=sample.events)

    def _enter_modes(self, sample: Sample) -> Array:
        modes = self._play.modes
        picks = self.random.choice(len(modes), len(sample), p=list(modes.values()))
        enter(sample, list(modes), picks, self._play.priors, self.random)
        return np.asarray(picks)

    def mutated(self, sample: Sample, chances: Array) -> Sample:
        """From whole situations, or a history would drift away from the scenarios. A mode's flags stay together."""
        columns, fresh = dict(sample.columns), self.first(len(sample))
        for each, pool in fresh.columns.items():
            if self.is_even and each in self._play.of_modes and self._play.priors[each].is_flag:
                continue
            chance = chances[sample.owners(each.owner)] if each.owner else chances
            is_drawn = self.random.random(len(chance)) < chance * bool(len(pool))
            columns[each] = columns[each].copy()
            columns[each][is_drawn] = pool[np.flatnonzero(is_drawn) % max(len(pool), 1)]
        return replace(sample, columns=columns)


def _as_written(space: Space, request: Mapping[str, Any]) -> Sample:
    """A scenario may be at fault, which is for `impel test` to say."""
    rows = {"": [request["inputs"]], **{group: request["targets"].get(group, []) for group in space.groups}}
    sample = Sample.of(space, {"targets": {group: [{}] * len(rows[group]) for group in space.groups}})
    ids = {group: ids_in(rows[group]) for group in space.groups}
    for each, column in sample.columns.items():
        column[:] = np.nan
        for index, row in enumerate(rows[each.owner]):
            with suppress(KeyError, ValueError, TypeError, AttributeError, OverflowError):
                column[index] = each.encoded(row[each.name], ids)
        if each.kind is Kind.TRUTH:
            column[~np.isin(column, (0, 1))] = np.nan
    return sample
