"""Draws situations, and lets them drift from tick to tick."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from impel.compiler.definitions.events import ROLES
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension, row_of
from impel.tools.analysis.sampling.samples import EventsOrReports, Sample, id_column
from impel.tools.analysis.sampling.space import Space

COUNTS = (0, 1, 1, 2, 2, 3, 5)
# Members are numbered from 0, and an agent must not be mistaken for one of them.
_FIRST_AGENT = 1001
_DRIFTS = (0.02, 0.1, 0.3, 1.0)
_EVENT_RATES = (0.0, 0.15, 0.15, 0.4, 1.5)
_BURSTS = (1, 1, 5, 30)
_ALIKE = 0.2
_STEPS = (0.1, 0.25, 0.5, 1.0, 1.0, 2.0, 5.0, 15.0)


class Sampler:
    """An even sampler spreads each variable over its range. Others seek out corners."""

    # The seconds from one tick to the next.
    steps: tuple[float, ...] = _STEPS

    def __init__(self, space: Space, random: Generator, is_even: bool, pinned: Mapping[str, Any] | None = None) -> None:
        """The inputs and groups of the `pinned` request stay as it gives them."""
        self.space, self.random, self.is_even = space, random, is_even
        self._pinned = pinned or {}
        self._held = {"inputs": {}, "targets": {}, **self._pinned}

    def drawn(self, dimension: Dimension, count: int) -> Array:
        return dimension.drawn(self.random, count, self.is_even)

    def first(self, size: int) -> Sample:
        space, random = self.space, self.random
        sample = Sample.of(space, self._pinned, size)
        sample.ids, sample.has_ids = np.arange(size) + _FIRST_AGENT, True
        sample.seed = int(random.integers(1000))
        free = [group for group in space.groups if group not in self._held["targets"]]
        sample.give_members({group: random.choice(self._counts_of(group), size) for group in free})
        self._keep_pinned_references(sample, free)
        for each in filter(self._is_free, space.dimensions):
            sample.columns[each] = self.drawn(each, len(sample.member_ids.get(each.owner, sample.ids)))
        if not self.is_even:
            self._make_ties(sample)
            self._make_alike(sample)
        sample.events = self._events(sample)
        return sample

    def following(self, sample: Sample) -> Sample:
        """The same agents a while later. Some live in a calm world, and some in one that changes wholly."""
        random, drift = self.random, np.resize(_DRIFTS, len(sample))
        later = self.mutated(sample, drift)
        later = mixed(later, self.first(len(sample)), random.random(len(sample)) < drift / 4)
        steps = random.choice(self.steps, len(sample))
        if self.is_even:
            # Round steps would land on round timers far more often than a game does.
            steps = (steps * random.uniform(0.8, 1.25, len(sample))).round(4)
        if self.space.spans and not self.is_even:
            spans = np.array(sorted(self.space.spans))
            near = np.concatenate([spans, spans * 1.001, spans * 0.999, (spans[1:] + spans[:-1]) / 2, spans / 2])
            steps = np.where(random.random(len(sample)) < 0.4, random.choice(near, len(sample)), steps)
        if not self.is_even:
            steps = np.where(random.random(len(sample)) < 0.02, 10 ** random.integers(2, 5, len(sample)), steps)
        later = replace(later, ids=sample.ids, time=(sample.time + steps).round(6), seed=sample.seed, ended=None)
        later.events = self._events(later)
        return later

    def pressed(self, sample: Sample) -> Sample:
        """The same agents an instant later, where events come in bursts."""
        later = replace(sample, time=(sample.time + _STEPS[0]).round(6), ended=None)
        bursts = self.random.choice(_BURSTS, len(sample)).tolist()
        later.events = (drawn := self._events(later)) and [each * n for each, n in zip(drawn, bursts, strict=True)]
        return later

    def mutated(self, sample: Sample, chances: Array) -> Sample:
        """Each of an agent's values is drawn anew by its chance."""
        columns = dict(sample.columns)
        for each in filter(self._is_free, columns):
            chance = chances[sample.owners(each.owner)] if each.owner else chances
            columns[each] = column = columns[each].copy()
            is_drawn = self.random.random(len(column)) < chance
            column[is_drawn] = self.drawn(each, int(is_drawn.sum()))
        return replace(sample, columns=columns)

    def _is_free(self, dimension: Dimension) -> bool:
        if dimension.owner:
            return dimension.owner not in self._held["targets"]
        return dimension.name not in self._held["inputs"]

    def _keep_pinned_references(self, sample: Sample, free: Sequence[str]) -> None:
        """The members that are made up take the ids that pinned inputs name, as far as there are members."""
        for group in free:
            pinned = [each for each in self.space.inputs.values() if each.of == group and not self._is_free(each)]
            given = [self._held["inputs"][each.name] for each in pinned]
            if named := list({str(each): each for each in given if each is not None}.values()):
                others = (each for each in range(sample.counts[group].max()) if str(each) not in map(str, named))
                sample.member_ids[group] = id_column([*named, *others])[sample.member_ids[group]]
                for each, value in zip(pinned, given, strict=True):
                    number = each.encoded(value, {group: named})
                    sample.columns[each] = number * (number <= sample.counts[group])

    def _counts_of(self, group: str) -> Array:
        marks = [] if self.is_even else [each for each in self.space.sizes_of(group) if each >= max(COUNTS)]
        return np.array([*COUNTS * 3, *marks[:6]])

    def _make_alike(self, sample: Sample) -> None:
        """Members that are drawn apart would seldom all meet one condition."""
        is_alike = self.random.random(len(sample)) < _ALIKE
        for each in (each for each in self.space.dimensions if each.owner and self._is_free(each)):
            owners, column = sample.owners(each.owner), sample.columns[each]
            column[is_alike[owners]] = column[sample.starts[each.owner][owners[is_alike[owners]]]]

    def _make_ties(self, sample: Sample) -> None:
        """Two inputs that are compared with each other have no landmark but each other."""
        free = [each for each in self.space.inputs.values() if not each.is_discrete and self._is_free(each)]
        for each in free:
            peers = [other for other in free if other is not each and other.kind is each.kind]
            if peers:
                picks = self.random.integers(0, 16 * len(peers), len(sample))
                for position, other in enumerate(peers):
                    values = sample.columns[other][picks == position]
                    sample.columns[each][picks == position] = values if each.range is None else values.clip(*each.ends)

    def _events(self, sample: Sample) -> EventsOrReports | None:
        if not self.space.events:
            return None
        random, events = self.random, [list[dict[str, Any]]() for _ in range(len(sample))]
        rates = np.resize(_EVENT_RATES, len(sample)) / len(self.space.events)
        for name, fields in self.space.events.items():
            agents = np.repeat(np.arange(len(sample)), random.poisson(rates)).tolist()
            values = {each: self.drawn(each, len(agents)) for each in fields.values()}
            sources, targets = (
                random.integers(-1, 3, len(agents)).tolist(),
                random.integers(-4, 3, len(agents)).tolist(),
            )
            for index, agent in enumerate(agents):
                event = {"type": name, **row_of(values, {each: values[each][index] for each in values}.__getitem__)}
                event |= {"source": sources[index]} if sources[index] >= 0 else {}
                event |= (
                    {"target": sample.ids.item(agent) if targets[index] < -1 else targets[index]}
                    if targets[index] != -1
                    else {}
                )
                if rows := self.space.remembered_rows:
                    roles = (role for role in ROLES if role in event and random.random() < 0.5)
                    event |= {role: rows[random.integers(len(rows))] for role in roles}
                events[agent].append(event)
        return events


def joined(samples: Sequence[Sample]) -> Sample:
    """All of their agents, under the first one's seed."""
    first = samples[0]

    def joined_lists(lists: Sequence[EventsOrReports | None]) -> EventsOrReports | None:
        whole = (told or [[]] * len(each) for told, each in zip(lists, samples, strict=True))
        return [own for told in whole for own in told] if any(lists) else None

    return replace(
        first,
        columns={key: np.concatenate([each.columns[key] for each in samples]) for key in first.columns},
        counts={group: np.concatenate([each.counts[group] for each in samples]) for group in first.counts},
        member_ids={group: np.concatenate([each.member_ids[group] for each in samples]) for group in first.counts},
        ids=np.concatenate([each.ids for each in samples]),
        time=np.concatenate([each.time for each in samples]),
        events=joined_lists([each.events for each in samples]),
        ended=joined_lists([each.ended for each in samples]),
    )


def mixed(some: Sample, others: Sample, takes_other: Array) -> Sample:
    """Members come and go only by this, since an agent takes the other's groups whole. Its id and time stay."""
    both = joined([replace(each, ids=some.ids, time=some.time, events=None, ended=None) for each in (some, others)])
    return both.taken(np.arange(len(some)) + len(some) * takes_other)
