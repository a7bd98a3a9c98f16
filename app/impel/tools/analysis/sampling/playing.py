"""Asks a brain about a sample, and keeps the columns that an analysis wants."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np

from impel.compiler.compiled import ACTION, STARTED, TARGET, CompiledBrain
from impel.compiler.variables import Input, Kind, batch_key
from impel.ir.assembler import assemble
from impel.ir.program import AGENT, Op, Outcome, Result
from impel.runtime.batch_replies import target_indices
from impel.runtime.batch_tick import BatchTick
from impel.runtime.brain import Blueprint, state_format
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, read_states, taken
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.runtime.state.records import ranges_from
from impel.tools.analysis.sampling.dimensions import Dimension, dimensions_of
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.tools.analysis.sampling.space import Space


@dataclass(eq=False)
class Run:
    player: "Player"
    sample: Sample
    before: BatchState | None
    after: BatchState
    # The results of the routine "decide".
    head: list[Array]
    columns: dict[Result, Array]
    is_even: bool = False
    # The request that it replays, as that was written.
    source: Request | None = None

    def __len__(self) -> int:
        return len(self.sample)

    def __getitem__(self, result: Result) -> Array:
        return self.columns[result]

    @cached_property
    def is_sure(self) -> Array:
        """Whether each agent did as it would in a game, where searches may go on for longer."""
        cuts = [self[each] == Outcome.OUT_OF_STATES for each in self.player.doubts]
        return ~np.any(cuts, axis=0) if cuts else np.ones(len(self), bool)

    @cached_property
    def member_counts(self) -> list[Array]:
        """Each agent's, for each group and then each table."""
        compiled = self.player.compiled
        tables = (np.full(len(self), len(table.names)) for table in compiled.tables)
        return [*(self.sample.counts[group.name] for group in compiled.groups), *tables]

    def counts(self, domain: int) -> Array:
        """How many of its rows each agent has."""
        groups = self.player.compiled.program.groups_of(domain)
        return reduce(np.multiply, (self.member_counts[each] for each in groups), np.ones(len(self), np.intp))

    def owners(self, domain: int) -> Array:
        """The agent of each of its rows."""
        return np.repeat(np.arange(len(self)), self.counts(domain))

    def rows_of(self, agents: Array, domain: int) -> Array:
        counts = self.counts(domain)
        return agents if domain == AGENT else ranges_from((np.cumsum(counts) - counts)[agents], counts[agents])

    def positions(self, domain: int, group: int) -> Array:
        """For each of its rows, that of the member of one of its groups among the agent's."""
        counts, owners, groups = (
            self.counts(domain),
            self.owners(domain),
            self.player.compiled.program.groups_of(domain),
        )
        rows = ranges_from(np.zeros_like(counts), counts)
        for inner in groups[groups.index(group) + 1 :]:
            rows //= self.member_counts[inner][owners]
        return np.asarray(rows % self.member_counts[group][owners])

    def actions(self, layer: int) -> Array:
        return self.head[self.player.compiled.layers[layer].first + ACTION]

    def targets(self, layer: int) -> Array:
        """The row of each agent's choice, among its own in the domain of its action."""
        return self.head[self.player.compiled.layers[layer].first + TARGET]

    def members(self, layer: int) -> dict[str, Array]:
        """For each group that some action is for, the position of each agent's chosen member, or -1."""
        return target_indices(self.player.compiled, self.actions(layer), self.targets(layer), self.member_counts)[1]

    def chose(self, action: int) -> Array:
        """In any layer."""
        return np.asarray(
            np.any([self.actions(layer) == action for layer in range(len(self.player.compiled.layers))], axis=0)
        )

    def greatest(self, rows: Array, domain: int, otherwise: float = -np.inf) -> Array:
        """Of each agent's members, or their combinations."""
        if domain == AGENT:
            return rows
        counts, found = self.counts(domain), np.full(len(self), otherwise)
        found[counts > 0] = np.maximum.reduceat(rows, (np.cumsum(counts) - counts)[counts > 0]) if len(rows) else ()
        return found

    def for_any(self, holds: Array, domain: int) -> Array:
        return self.greatest(holds, domain, 0) > 0

    def request(self, agent: int) -> Request:
        """All that decides the same again, and no more."""
        request = self.player.trimmed(self.sample.request(agent))
        return request if self.before is None else {**request, "state": self.before[agent]}


class Player:
    def __init__(
        self, blueprint: Blueprint, space: Space, watched: Iterable[Result] = (), doubts: Iterable[Result] = ()
    ) -> None:
        """`doubts` are the outcomes of the searches that have a lower limit than in a game."""
        self.doubts = list(doubts)
        self.blueprint, self.compiled, self.space = blueprint, blueprint.compiled, space
        self.watched = list(dict.fromkeys([*watched, *self.doubts]))
        self._head = self.compiled.program.routines["decide"]
        # Agents that are drawn apart take every branch, so finding what could be skipped would be time lost.
        self.routine = assemble(replace(self.compiled.program, branches={}), [*self._head, *self.watched])
        self._form, self._events_and_reports = state_format(blueprint), EventsAndReports(self.compiled)
        self.has_past = _has_past(self.compiled, self.watched)
        self.left_out: Sequence[Dimension] = ()
        # None until budget.py has measured it.
        self.search_work: float | None = None

    def leaving_out(self, dimensions: Sequence[Dimension]) -> Self:
        """It takes its own defaults for these, whatever a sample holds."""
        other = copy(self)
        other.left_out = dimensions
        return other

    def limited(self, most_states: Sequence[int]) -> Self:
        """With a lower limit for each search. It must watch their outcomes."""
        other, program = copy(self), self.compiled.program
        searches = [
            replace(each, most_states=min(most, each.most_states))
            for each, most in zip(program.searches, most_states, strict=True)
        ]
        other.compiled = replace(self.compiled, program=replace(program, searches=tuple(searches)))
        other.blueprint = self.blueprint._replace(compiled=other.compiled)
        other.routine, other.search_work = replace(self.routine, program=other.compiled.program), None
        goals = (goal for step in self.compiled.deciders for goal in step.goals)
        pairs = zip(goals, program.searches, searches, strict=True)
        other.doubts = [goal.outcome for goal, old, new in pairs if new.most_states < old.most_states]
        return other

    def play(self, sample: Sample, before: BatchState | None = None, given: Mapping[int, Array] | None = None) -> Run:
        """`given` has columns of the Program that no request fills."""
        compiled, space = self.compiled, self.space
        inputs = {each.name: self._column(sample, space.inputs, each) for each in compiled.inputs}
        targets = {}
        for group in compiled.groups:
            columns = {
                batch_key(each.name, group.name): self._column(sample, space.groups[group.name], each)
                for each in group.inputs
            }
            targets[group.name] = {**columns, "counts": sample.counts[group.name], "id": sample.member_ids[group.name]}
        batch = Batch(compiled, self.blueprint.limits, inputs, targets, sample.ids)
        tick = BatchTick(compiled, self._form, batch, sample.time, sample.seed, sample.has_ids)
        # By position, whatever the ids.
        tick.recall(before and taken(before, np.arange(len(sample))))
        if sample.events or sample.ended:
            events = [self._sent_events(each) for each in sample.events] if sample.events and self.left_out else None
            tick.receive(self._events_and_reports, events or sample.events, sample.ended)
        batch.columns.update(given or {})
        results, count = tick.run(self.routine), len(self._head)
        watched = dict(zip(self.watched, results[count:], strict=True))
        return Run(self, sample, before, tick.next_state(results), results[:count], watched)

    def _column(self, sample: Sample, owned: Mapping[str, Dimension], variable: Input) -> Any:
        """As a batch takes it."""
        dimensions = dimensions_of(owned, variable)
        if not dimensions or dimensions[0] in self.left_out:
            is_each = dimensions and not dimensions[0].owner
            return [variable.typical] * len(sample) if is_each else variable.typical
        column = sample.columns[dimension := dimensions[0]]
        if variable.kind is Kind.TAGS:
            mask = np.zeros((len(column), len(variable.choices)), bool)
            for each in dimensions:
                mask[:, variable.choices.index(each.tag)] = sample.columns[each]
            return mask
        if dimension.refers_to_member:
            return _ids_at(sample.member_ids[dimension.of], sample.referred_rows(dimension))
        if not dimension.choices:
            return column
        positions = {name: position for position, name in enumerate(variable.choices)}
        return np.array([positions.get(each, -1) for each in dimension.choices])[column.astype(np.intp)]

    def _sent(self, row: Mapping[str, Any], owned: Mapping[str, Dimension]) -> dict[str, Any]:
        omitted = {each.name for each in owned.values() if each in self.left_out}
        return {name: value for name, value in row.items() if name not in omitted}

    def _sent_events(self, events: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        return [self._sent(each, self.space.events[each["type"]]) for each in events]

    def states(self, state: Any, size: int) -> BatchState | None:
        """One agent's state, for so many."""
        return taken(read_states(self._form, [state], 1, None, []), np.zeros(size, np.intp)) if state else None

    def ask(self, request: Mapping[str, Any]) -> Run:
        return self.play(Sample.of(self.space, request), self.states(request.get("state"), 1))

    def trimmed(self, request: Request, *others: "Player") -> Request:
        """Without the keys that cannot matter to these brains."""
        layouts = [each.compiled.state for each in (self, *others)]
        is_random = any(layout.is_random for layout in layouts)
        needed = {"seed": is_random, "id": is_random or "events" in request, "targets": bool(self.space.groups)}
        needed["time"] = is_random or any(layout.is_timed for layout in layouts)
        if self.left_out:
            groups = request["targets"].items()
            targets = {name: [self._sent(row, self.space.groups[name]) for row in rows] for name, rows in groups}
            request = request | {"inputs": self._sent(request["inputs"], self.space.inputs), "targets": targets}
            request |= {"events": self._sent_events(request["events"])} if "events" in request else {}
        return {key: value for key, value in request.items() if needed.get(key, True)}


def _ids_at(ids: Array, rows: Array) -> Any:
    """Whole numbers are far quicker to hand over, and among those an id that no member has stands for none."""
    if ids.dtype == object:
        return np.append(ids, [None])[rows].tolist()
    return np.append(ids, ids.max(initial=0) + 1)[rows]


def _has_past(compiled: CompiledBrain, watched: Iterable[Result]) -> bool:
    """Whether what it chooses or returns, or what is watched, can depend on earlier decisions."""
    instructions, results = compiled.program.instructions, compiled.program.routines["decide"]
    if compiled.state.is_timed or compiled.handlers or any(layer.plan for layer in compiled.layers):
        return True
    started = {layer.first + STARTED for layer in compiled.layers}
    reached = {results[each].instruction for each in range(compiled.layers[-1].end) if each not in started}
    reached.update(each.instruction for each in watched)
    for node in reversed(range(len(instructions))):
        reached.update(instructions[node].operands if node in reached else ())
    loaded = {int(instructions[node].numbers[0]) for node in reached if instructions[node].op is Op.LOAD}
    return any(slot.column in loaded for slot in compiled.state.slots)
