"""The values that each variable is taken to have in play, going by its default and by how it is read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Kind
from impel.ir.program import Op
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.usage import Usage, usages, variables

# How many flags of an agent and one member, or of an event, are off their usual value at once, on average, and how
# many gauges are so far off theirs that a comparison turns. Fixed chances would leave no sample ordinary.
_FLAGS_OFF, _GAUGES_OFF = 0.2, 0.4
_MOST_CHANCE = 0.9
# A number is a flag in all but name if this share of its values turns a comparison, as with `stunned_for > 0`.
_AS_A_FLAG = 0.8
_EXACT_CHANCE, _MOST_EXACT = 0.04, 0.4
_NEARBY = 0.1


@dataclass
class Prior:
    dimension: Dimension
    # Its default, as its column holds it. A truth or an enum with none takes what most scenarios give.
    usual: Array | None = None
    has_default: bool = False
    # That it is off its usual value.
    chance: float = 1.0
    is_flag: bool = False
    # A flag that most scenarios leave at its usual value.
    is_exception: bool = False
    is_whole: bool = False
    # The values that decide something only when they are met exactly, as 0 does in `ammo == 0` and `ammo <= 0`.
    exact: tuple[float, ...] = ()
    # For a vector: 0 for an axis that the scenarios never leave, as in a flat world.
    axes: Array | None = None

    def unusual(self, random: Generator, count: int) -> Array:
        low, high = self.dimension.ends
        if self.dimension.is_discrete and self.usual is not None and high:
            return np.asarray((self.usual + random.integers(1, int(high) + 1, count)) % (high + 1))
        if self.is_whole:
            values = np.floor(random.uniform(np.ceil(low), np.floor(high) + 1, count))
        else:
            values = self.dimension.drawn(random, count, is_even=True)
        if self.exact:
            is_exact = random.random(count) < min(_EXACT_CHANCE * len(self.exact), _MOST_EXACT)
            values = np.where(is_exact, random.choice(self.exact, count), values)
        return values if self.axes is None else values * self.axes

    def between(self, random: Generator, count: int, low: float, high: float) -> Array:
        values = self.unusual(random, count)
        low, high = max(low, self.dimension.ends[0]), min(high, self.dimension.ends[1])
        others = low + random.random(count) * (high - low)
        others = others.round().clip(np.ceil(low), np.floor(high)) if self.is_whole else others
        return np.where((low <= values) & (values <= high), values, others)

    def near(self, random: Generator, values: Array) -> Array:
        """Scenarios sit on thresholds far more often than play does, so their numbers are seldom taken as they are."""
        if self.dimension.is_discrete:
            return values
        low, high = self.dimension.ends
        steps = random.normal(0, _NEARBY * (high - low), values.shape) * (1 if self.axes is None else self.axes)
        if self.dimension.kind is Kind.VECTOR:
            # What matters of positions is how they lie to each other, and a tenth of the field would part any fight.
            steps *= 10 ** random.uniform(-1.5, 0, (len(values), 1))
        moved = np.where((low <= values + steps) & (values + steps <= high), values + steps, values - steps)
        moved = (moved.round() if self.is_whole else moved).clip(low, high)
        is_fixed = np.isin(values, self.exact) | (self.is_flag and values == self.usual)
        return np.where(is_fixed | (values < low) | (values > high), values, moved)


def priors_of(
    space: Space, brains: Sequence[CompiledBrain], written: Mapping[Dimension, Array]
) -> dict[Dimension, Prior]:
    """`written` holds the scenarios' values, with NaN where they give none.

    Where the brains' defaults differ, the last one's counts.
    """
    priors: dict[Dimension, Prior] = {}
    for dimension, variable in (pair for compiled in brains for pair in variables(space, compiled)):
        prior = priors.setdefault(dimension, Prior(dimension))
        # An enum's default may be a value that another of the brains lacks.
        with suppress(ValueError):
            if variable.default is not None and not dimension.refers_to_member:
                prior.usual, prior.has_default = np.array(dimension.encoded(variable.default)), True
    used, turning = usages(space, brains), defaultdict[tuple[str, bool], list[tuple[Prior, float]]](list)
    for dimension, prior in priors.items():
        column = written.get(dimension, np.zeros(0))
        _shape(prior, used[dimension], shown := column[is_given(column)])
        if prior.usual is not None:
            share = _turning_share(prior, used[dimension])
            prior.is_flag = share >= _AS_A_FLAG
            prior.is_exception = prior.is_flag and 2 * (shown != prior.usual).sum() < len(column)
            share = 0 if used[dimension].is_graded and not prior.is_flag else share
            turning[dimension.owner * (dimension.owner in space.events), prior.is_flag].append((prior, share))
    for (_, is_flag), alike in turning.items():
        allowed = (_FLAGS_OFF if is_flag else _GAUGES_OFF) / max(sum(share > 0 for _, share in alike), 1)
        for prior, share in alike:
            prior.chance = min(allowed / share, _MOST_CHANCE) if share else _MOST_CHANCE
    return priors


def is_given(column: Array) -> Array:
    return np.asarray(np.isfinite(column if column.ndim == 1 else column[:, 0]))


def _shape(prior: Prior, usage: Usage, shown: Array) -> None:
    dimension = prior.dimension
    low, high = dimension.ends
    if dimension.is_discrete:
        if prior.usual is None and len(shown):
            counts = np.bincount(shown.astype(np.intp))
            prior.usual = np.array(float(counts.argmax())) if 2 * counts.max() > len(shown) else None
    elif dimension.kind is Kind.VECTOR:
        if shown.any():
            # Scenarios along one line are still of a plane.
            prior.axes = np.array([True, shown[:, 1].any() or not shown[:, 2].any(), shown[:, 2].any()])
    else:
        marks = (value for op, _, value in usage.tests if op is Op.EQUAL or value in (low, high))
        prior.exact = tuple(sorted({each for each in marks if low <= each <= high}))
        written = [*(dimension.range or ()), *dimension.defaults, *(value for *_, value in usage.tests), *shown]
        prior.is_whole = usage.is_counted and high - low >= 2 and all(each == round(each) for each in written)


def _turning_share(prior: Prior, usage: Usage) -> float:
    """Of its unusual values, those for which some comparison comes out otherwise than for its usual one."""
    assert prior.usual is not None
    if prior.dimension.is_discrete:
        return 1.0
    values = prior.unusual(np.random.default_rng(0), 400)
    turns = [a != b for a, b in zip(usage.outcomes(values), usage.outcomes(prior.usual), strict=True)]
    return float(np.any(turns, axis=0).mean())
