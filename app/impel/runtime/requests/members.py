"""The ids of a batch's agents and members, and how a group's members divide among the agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import orjson

from impel.engine.text_keys import text_keys
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.runtime.requests.plain_lists import Array, packed, plain_integers
from impel.runtime.requests.rows import Id

# Up to this many members, comparing each with its neighbours is quicker than sorting them.
_FEW_MEMBERS = 8
# 2^64 divided by the golden ratio, whose multiples lie far apart.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Ids(NamedTuple):
    """A column of ids as it was given, and the number that stands for each."""

    given: list[Id] | Array
    keys: Array

    @classmethod
    def of_integers(cls, ids: Array) -> "Ids":
        if ids.min(initial=0) >= 0 and int(ids.max(initial=0)) < WHOLE_LIMIT:
            return cls(ids, ids)
        digits = orjson.dumps(ids.tolist())[1:-1].replace(b",", b"\0")
        keys = text_keys(digits, len(ids))
        assert keys is not None
        return cls(ids, keys)

    @classmethod
    def of_valid(cls, ids: list[Id]) -> "Ids":
        return cls(ids, packed(list(map(key_of, ids))))

    @classmethod
    def if_plain(cls, ids: list[Any]) -> "Ids | None":
        """None unless they are all text or all integers."""
        try:
            keys = text_keys("\0".join(ids).encode(), len(ids))
        except (TypeError, UnicodeError):
            integers = plain_integers(ids)
            return None if integers is None else cls.of_integers(integers)
        return None if keys is None else cls(ids, keys)

    def between(self, first: int, end: int) -> list[Id]:
        some = self.given[first:end]
        return some if isinstance(some, list) else list(some.tolist())


@dataclass
class Members:
    counts: Array
    ids: Ids | None = None

    @cached_property
    def starts(self) -> Array:
        starts = np.zeros(len(self.counts) + 1, np.int64)
        self.counts.cumsum(out=starts[1:])
        return starts

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def most(self) -> int:
        return int(self.counts.max(initial=0))

    def keys(self) -> Array:
        """The number that stands for each row's id, which defaults to its place among its agent's members."""
        if self.ids is not None:
            return self.ids.keys
        return np.arange(self.total) - np.repeat(self.starts[:-1], self.counts).astype(np.int64)

    def copy(self) -> "Members":
        return Members(self.counts.copy(), self.ids and Ids(self.ids.given.copy(), self.ids.keys.copy()))

    def ids_of(self, agent: int) -> Sequence[Id]:
        first, end = self.starts[agent : agent + 2].tolist()
        return range(end - first) if self.ids is None else self.ids.between(first, end)

    def ids_at(self, positions: Array) -> Array:
        """For each agent, the id of its member at that position, or None where it has no such member."""
        agents = np.flatnonzero((positions >= 0) & (positions < self.counts))
        own, ids = positions[agents].astype(np.int64), np.full(len(positions), None)
        ids[agents] = own if self.ids is None else np.array(self.ids.given, object)[self.starts[agents] + own]
        return ids

    def first_repeat(self) -> int | None:
        """The first row whose id an earlier member of its agent has."""
        for agent in self._agents_with_equal_keys():
            # Different ids may share a key.
            seen: dict[str, int] = {}
            for place, text in enumerate(map(str, self.ids_of(agent))):
                if seen.setdefault(text, place) != place:
                    return int(self.starts[agent]) + place
        return None

    def _agents_with_equal_keys(self) -> list[int]:
        keys = self.keys()
        if self.most <= _FEW_MEMBERS:
            alike = [(gap, (keys[gap:] == keys[:-gap]).nonzero()[0]) for gap in range(1, self.most)]
            if not any(len(rows) for _, rows in alike):
                return []
        owners = np.repeat(np.arange(len(self.counts)), self.counts)
        if self.most <= _FEW_MEMBERS:
            agents = np.concatenate([owners[rows][owners[rows] == owners[rows + gap]] for gap, rows in alike])
        else:
            # One number for each agent and key sorts many times as fast as the pairs do. A chance match does no harm.
            pairs = keys.astype(np.uint64) + owners.astype(np.uint64) * _SPREAD
            ordered = np.sort(pairs)
            agents = owners[np.isin(pairs, ordered[1:][ordered[1:] == ordered[:-1]])]
        return sorted(set(agents.tolist()))
