"""The values that a memory can take: those that a survey saw, and those beyond that enough events would bring.

Events that moved it are sent again to agents that start further out. Where they still move it at every value on the
way, enough of them would take it there, so no agent has to hear thousands.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from impel.compiler.state_table import kind_of
from impel.ir.keys import key_of
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, add_records, parts_of, taken
from impel.runtime.state.records import Records, new_records, ranges_from
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.survey import Survey

_FARTHEST, _STARTS, _REFINEMENTS, _REPEATED = 1e9, 24, 8, 8
# Made-up events name the members from 0 up to this.
_MEMBERS_NAMED = 3


class Memory:
    """The memory that one column reads: an agent's own, or that of each member of a group."""

    def __init__(self, survey: Survey, position: int, domain: int | None) -> None:
        self._survey, self._position, self.domain = survey, position, domain
        self._reach: dict[int, float] = {}

    def write(self, state: BatchState, agents: Array, values: Array, members: Array) -> None:
        """`members` has the count of each of these agents' members, who all get its value. So do a table's rows."""
        times, slots, _ = parts_of(state)
        if self.domain is None:
            slots[self._position][agents] = values
            return
        if table := next((each for each in self._survey.compiled.tables if each.domain == self.domain), None):
            members, keys = np.full(len(agents), len(table.names)), np.tile(list(map(key_of, table.names)), len(agents))
        else:
            keys = ranges_from(np.zeros_like(members), members)
        owners = agents.repeat(members)
        add_records(state, new_records(owners, self._position, keys, values.repeat(members), times[owners]))

    def attainable(self, low: Array, high: Array, drawn: Array) -> Array:
        """A value in each interval that the memory can take, or NaN. Also NaN where an agent's own memory will do."""
        values, seen = _among(self._seen, low, high), self._seen
        for sign, nearest in ((1, low), (-1, -high)) if len(seen) else ():
            if (is_beyond := nearest > (greatest := (sign * seen).max())).any():
                if sign not in self._reach:
                    self._reach[sign] = self._farthest(sign, greatest)
                is_beyond &= nearest <= self._reach[sign]
                values[is_beyond] = sign * np.minimum(sign * drawn[is_beyond], self._reach[sign])
        # Lending a whole memory keeps what holds between its parts.
        lent = np.unique(self._values(self._survey.latest.after)) if self.domain is None else seen[:0]
        return np.where(np.isnan(_among(lent, low, high)), values, np.nan)

    @cached_property
    def _seen(self) -> Array:
        return np.unique(np.concatenate([self._values(run.after) for run in self._survey.runs]))

    def _records(self, state: BatchState) -> Records:
        records = parts_of(state)[2]
        return records.compress(records["memory"] == self._position)

    def _values(self, state: BatchState) -> Array:
        return parts_of(state)[1][self._position] if self.domain is None else self._records(state)["value"]

    def _greatest(self, state: BatchState, sign: int) -> Array:
        if self.domain is None:
            return sign * self._values(state)
        records, found = self._records(state), np.full(len(state), -np.inf)
        np.maximum.at(found, records["agent"], sign * records["value"])
        return found

    def _movers(self, run: Run, sign: int) -> Array:
        assert run.before and run.sample.events
        has_events = np.array(list(map(bool, run.sample.events)))
        return np.flatnonzero(has_events & (self._greatest(run.after, sign) > self._greatest(run.before, sign)))

    def _farthest(self, sign: int, seen: float) -> float:
        """The greatest that the memory times `sign` can get."""
        moved = {run: self._movers(run, sign) for run in self._survey.runs if run.before and run.sample.events}
        run = max(moved, key=lambda each: len(moved[each]), default=None)
        if run is None or not run.before or not len(movers := moved[run][:_REPEATED]):
            return seen
        agents, farthest = np.tile(movers, _STARTS), seen
        # With no time between, nothing decays.
        sample = replace(run.sample.taken(agents), time=parts_of(taken(run.before, agents))[0])
        starts = seen - 1 + np.geomspace(1, _FARTHEST, _STARTS)
        for _ in range(_REFINEMENTS):
            # A count stays whole, or it could step over its cap.
            starts, state = starts.round() if seen == round(seen) else starts, taken(run.before, agents)
            members = np.full(len(agents), _MEMBERS_NAMED)
            self.write(state, np.arange(len(agents)), sign * starts.repeat(len(movers)), members)
            ends = self._greatest(self._survey.player.play(sample, state).after, sign).reshape(_STARTS, -1).max(axis=1)
            count = int(np.cumprod(ends > starts).sum())
            farthest = ends[:count].max(initial=farthest)
            if count in (0, _STARTS):
                break
            starts = np.linspace(starts[count - 1], starts[count], _STARTS)
        return float(farthest)


def _among(ordered: Array, low: Array, high: Array) -> Array:
    """The middle one of those within each interval, or NaN."""
    first, end = ordered.searchsorted(low), ordered.searchsorted(high, "right")
    return np.where(first < end, np.append(ordered, np.nan)[(first + end) // 2], np.nan)


def memories_of(survey: Survey) -> dict[int, Memory]:
    """By column."""
    slots, target_memories = enumerate(survey.compiled.state.slots), enumerate(survey.compiled.state.target_memories)
    return {
        **{each.column: Memory(survey, n, None) for n, each in slots if kind_of(each.key) == "memory"},
        **{each.value_column: Memory(survey, n, each.domain) for n, each in target_memories if not each.holds_waits},
    }
