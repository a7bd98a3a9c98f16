"""What one sense tells each of its observers."""

from functools import cached_property

import numpy as np

from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.records import ranges_from
from impel.tools.simulation.population import ID, places_in


class Sighting:
    """`columns` holds all the observers' members end to end, each one's nearest first."""

    def __init__(self, observers: Array, counts: Array, columns: dict[str, Array]) -> None:
        self.observers, self.counts, self.columns = observers, counts, columns

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.counts) - self.counts)

    @cached_property
    def owners(self) -> Array:
        """For each member, its observer's place."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def pairs(self) -> Array:
        return pairs_of(self.observers[self.owners], self.columns[ID])

    def members_of(self, places: Array) -> tuple[Array, Array]:
        """The counts and the members' rows for some observers. -1 stands for one that has none."""
        counts, starts = np.append(self.counts, 0)[places], np.append(self.starts, 0)[places]
        return counts, ranges_from(starts, counts)

    def seen_by(self, observers: Array) -> "Sighting":
        """For the observers as they are now, after some have come and gone."""
        if observers is self.observers:
            return self
        counts, members = self.members_of(places_in(self.observers, observers))
        return Sighting(observers, counts, {key: column[members] for key, column in self.columns.items()})

    def filtered(self, is_kept: Array) -> "Sighting":
        counts = np.bincount(self.owners[is_kept], minlength=len(self.counts))
        return Sighting(self.observers, counts, {key: column[is_kept] for key, column in self.columns.items()})

    def nearest(self, most: int) -> "Sighting":
        return self.filtered(np.arange(len(self.owners)) - self.starts[self.owners] < most)


def pairs_of(ids: Array, other_ids: Array) -> Array:
    """One number for each pair."""
    return np.asarray(ids << 32 | other_ids)
