"""Turns approaches into agents: a request within each one's box, and a state with its machines where it wants them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from impel.compiler.state_table import STATUSES, kind_of
from impel.compiler.variables import Input, Kind
from impel.ir.keys import key_of
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, add_records, parts_of, taken
from impel.runtime.state.records import new_records
from impel.tools.analysis.coverage.approach import Approach
from impel.tools.analysis.coverage.intervals import Intervals
from impel.tools.analysis.coverage.memories import Memory
from impel.tools.analysis.coverage.rows import by_row, tables_of
from impel.tools.analysis.sampling.dimensions import Dimension, dimensions_of
from impel.tools.analysis.sampling.generation import COUNTS
from impel.tools.analysis.sampling.samples import EventsOrReports, Sample
from impel.tools.analysis.sampling.survey import Survey
from impel.tools.analysis.sampling.usage import codes_of

# Members are numbered from 0, and an agent must not be mistaken for one of them.
_FIRST_AGENT = 1001
_HAIR, _VAST = 1e-5, 1e6


@dataclass(eq=False)
class Trial:
    sample: Sample
    before: BatchState | None
    # The columns that settle a draw.
    settled: dict[int, Array]


class Placing:
    """Each approach gets so many agents in a row. Their memory and past come from agents that the survey has played."""

    def __init__(
        self, survey: Survey, intervals: Intervals, random: Generator, approaches: Sequence[Approach], copies: int
    ) -> None:
        self._survey, self._compiled, self._intervals, self._random = survey, survey.compiled, intervals, random
        self._approaches, self._copies, self._size = approaches, copies, len(approaches) * copies
        # Just inside its own bounds, an agent is outside those of most other rules.
        self._is_at_edge = random.random(self._size) < (0.8 if copies == 1 else 0.4)
        self._bounds: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
        for position, approach in enumerate(approaches):
            for column, (low, high) in approach.box.items():
                self._bounds[column].append((position, low, high))

    def trial(self, memories: Mapping[int, Memory]) -> Trial:
        space, compiled, random, size = self._survey.player.space, self._compiled, self._random, self._size
        sample = Sample.of(space, {}, size)
        sample.ids, sample.has_ids, sample.seed = np.arange(size) + _FIRST_AGENT, True, int(random.integers(1000))
        for variable in compiled.inputs:
            for dimension in dimensions_of(space.inputs, variable):
                self._fill(sample, dimension, variable, np.arange(size))
        groups = enumerate(compiled.groups)
        sample.give_members({g.name: self._within(n, random.choice(COUNTS, size)).astype(np.int64) for n, g in groups})
        for group in compiled.groups:
            for variable in group.inputs:
                for dimension in dimensions_of(space.groups[group.name], variable):
                    self._fill(sample, dimension, variable, sample.owners(group.name))
        before = self._states() if self._survey.player.has_past else None
        for column in sorted(memories.keys() & self._bounds.keys()):
            assert before
            self._remember(before, sample, column, memories[column])
        waits = self._within(compiled.state.given.get("time", -1), (10 ** random.uniform(-2, 2, size)).round(2))
        sample.time = waits if before is None else parts_of(before)[0] + waits
        if before:
            self._cool_other_rows(before, sample)
        sample.ended = self._reports()
        key = len(compiled.program.columns)
        return Trial(sample, before, {each: self._within(each, np.full(size, -1.0)) for each in (key, key + 1)})

    def _fill(self, sample: Sample, dimension: Dimension, variable: Input, agents: Array) -> None:
        values = dimension.drawn(self._random, len(agents), False)
        if variable.kind is Kind.VECTOR:
            values = np.stack([self._within(variable.column + n, values[:, n], agents) for n in range(3)], axis=1)
        elif dimension.tag:
            values = self._within(self._intervals.tag_columns[dimension], values, agents)
        elif variable.kind in (Kind.ENUM, Kind.REFERENCE):
            codes = np.array(codes_of(self._compiled, dimension, variable))
            chosen = self._within(variable.column, codes[values.astype(np.intp)], agents)
            values = codes.argsort()[np.sort(codes).searchsorted(chosen)].astype(float)
        else:
            values = self._within(variable.column, values, agents)
        sample.columns[dimension] = values

    def _limits(self, column: int) -> tuple[Array, Array]:
        """NaN for an agent whose box leaves the column free."""
        table, limits = np.array(self._bounds[column]), np.full((2, len(self._approaches)), np.nan)
        limits[:, table[:, 0].astype(np.intp)] = table[:, 1:].T
        return limits[0].repeat(self._copies), limits[1].repeat(self._copies)

    def _within(self, column: int, drawn: Array, agents: Array | slice = slice(None)) -> Array:
        """The drawn values, moved into their agents' boxes."""
        if column not in self._bounds:
            return drawn
        low, high = (each[agents] for each in self._limits(column))
        values, rows = drawn.astype(float), np.flatnonzero(~np.isnan(low))
        low, high, drawn, luck = low[rows], high[rows], values[rows], self._random.random(len(rows))
        least, most = self._intervals.columns[column]
        is_from_low = (low > least) & ((high >= most) | (self._random.random(len(rows)) < 0.5))
        if choices := self._intervals.choices.get(column):
            first, last = np.searchsorted(choices, low), np.searchsorted(choices, high)
            inside = np.array(choices)[first + (luck * (last - first + 1)).astype(np.intp)]
            edge = np.where(is_from_low, low, high)
        else:
            start, way, width = np.where(is_from_low, low, high), np.where(is_from_low, 1, -1), high - low
            inside = start + way * np.where(width > _VAST, 10 ** (5 * luck - 2), luck * width)
            edge = start + way * np.minimum(width / 2, _HAIR + 1e-9 * np.abs(start))
        inside = np.where((low <= drawn) & (drawn <= high), drawn, inside)
        values[rows] = np.where(self._is_at_edge[agents][rows], edge, inside)
        return values

    def _remember(self, state: BatchState, sample: Sample, column: int, memory: Memory) -> None:
        """Gives the memory a value within each agent's box, where no agent of the survey can lend one."""
        values = memory.attainable(*self._limits(column), self._within(column, np.full(self._size, np.nan)))
        group = next((each.name for each in self._compiled.groups if each.domain == memory.domain), None)
        agents = np.flatnonzero(~np.isnan(values))
        memory.write(state, agents, values[agents], sample.counts[group][agents] if group else 0 * agents)

    def _cool_other_rows(self, state: BatchState, sample: Sample) -> None:
        """A weak row or a fallback may win only while the better rows cool down, which short histories seldom see."""
        compiled = self._compiled
        memories = {each.key: position for position, each in enumerate(compiled.state.target_memories)}
        for action, table in ((each, own) for each in compiled.actions for own in tables_of(compiled, each)):
            column, cooldown = self._intervals.row_columns[table.domain], action.spans.cooldown
            if action.definition.cooldown_per != table.name or cooldown is None:
                continue
            seconds = np.array([min(high, _VAST) for _, high in by_row(compiled, table, cooldown)])
            needed = np.repeat([each.required.get(column, (-1, -1)) for each in self._approaches], self._copies, axis=0)
            rows = np.arange(len(seconds))
            is_cooling = (seconds > 0) & ((rows < needed[:, :1]) | (rows > needed[:, 1:]))
            agents, rows = np.nonzero(is_cooling & (self._random.random((self._size, 1)) < 0.5))
            keys, memory = np.array(list(map(key_of, table.names))), memories[f"cooldowns:{action.name}"]
            add_records(state, new_records(agents, memory, keys[rows], seconds[rows], sample.time[agents]))

    def _reports(self) -> EventsOrReports | None:
        reports = [list[dict[str, Any]]() for _ in range(self._size)]
        for action, column in self._compiled.state.reports.items():
            for position, low, _ in self._bounds.get(column, ()):
                for agent in range(position * self._copies, (position + 1) * self._copies) if low >= 0 else ():
                    reports[agent].append({"action": action, "status": STATUSES[int(low)]})
        return reports if any(reports) else None

    def _states(self) -> BatchState:
        """Where no agent of the survey was in its states, one is given the past that its conditions ask for."""
        slots, random, played = self._compiled.state.slots, self._random, self._survey.latest.after
        donors, has_peer = self._donors(played)
        is_placed = np.repeat([any(state >= 0 for _, state in each.states) for each in self._approaches], self._copies)
        is_invented, is_new = is_placed & ~has_peer, ~is_placed & (random.random(self._size) < 0.5)
        state = taken(played, donors)
        times, columns, _ = parts_of(state)
        for slot, column in zip(slots, columns, strict=True):
            if kind_of(slot.key) in ("machine", "entered", "memory"):
                continue
            column[is_invented | is_new] = slot.start
            if slot.column in self._bounds:
                values = self._within(slot.column, np.full(self._size, np.nan)) + times * slot.is_timestamp
                np.copyto(column, values, where=is_invented & ~np.isnan(values))
        positions = {slot.key: position for position, slot in enumerate(slots)}
        for first, approach in zip(range(0, self._size, self._copies), self._approaches, strict=True):
            agents = slice(first, first + self._copies)
            for machine, position in approach.states:
                columns[machine][agents] = position
                if (entered := positions.get(slots[machine].key.replace("machine", "entered", 1))) is not None:
                    columns[entered][agents] = times[agents]
        return state

    def _donors(self, played: BatchState) -> tuple[Array, Array]:
        """Among those in the same states, if there are any, those whose memory is nearest to what is needed."""
        slots, columns, everyone = self._compiled.state.slots, parts_of(played)[1], np.arange(len(played))
        memories = {slot.column: columns[n] for n, slot in enumerate(slots) if kind_of(slot.key) == "memory"}
        donors, has_peer = self._random.integers(len(played), size=self._size), np.zeros(self._size, bool)
        for first, approach in zip(range(0, self._size, self._copies), self._approaches, strict=True):
            pool, agents = everyone, slice(first, first + self._copies)
            for machine, position in approach.states:
                pool = pool[columns[machine][pool] == position] if position >= 0 else pool
            has_peer[agents], pool = len(pool) > 0, pool if len(pool) else everyone
            for column in memories.keys() & approach.box.keys():
                gaps = np.abs(memories[column][pool] - memories[column][pool].clip(*approach.box[column]))
                pool = pool[gaps == gaps.min()]
            if len(pool) < len(everyone):
                donors[agents] = pool[donors[agents] % len(pool)]
        return donors, has_peer
