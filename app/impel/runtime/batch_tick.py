"""A batch's state, from a request into the engine's columns and lists, and from its results into the reply."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Input, Kind
from impel.engine.lists import NO_LISTS
from impel.errors import refusal
from impel.ir.program import AGENT, FIRST_GROUP, LEAST_SLACK
from impel.ir.routine import Routine
from impel.runtime.batches import run_batch
from impel.runtime.requests import fields
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.options import read_events_or_reports, read_forgotten
from impel.runtime.requests.plain_lists import Array
from impel.runtime.requests.rows import followed_id_message
from impel.runtime.state.agent_ids import NO_KEYS, repeated_id
from impel.runtime.state.batch_state import BatchState, absent_from, attendance_of, parts_of, read_states
from impel.runtime.state.clock import backwards_warning, check_time
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.runtime.state.eviction import fitted
from impel.runtime.state.records import Records, entries_of, merged, records_in, records_of
from impel.runtime.state.stored import StateFormat, is_given

_TIME = Input("time", Kind.NUMBER, -1, None, None, (), "")


class BatchTick:
    """Gives the engine what a batch's state, time, seed, events and reports tell, and runs it."""

    def __init__(
        self,
        compiled: CompiledBrain,
        form: StateFormat,
        batch: Batch,
        time: Any,
        seed: int | None,
        has_ids: bool = True,
    ) -> None:
        """Agents that do not have ids are each like the agent of a single request with no "id"."""
        self._compiled, self._layout = compiled, compiled.state
        self._form = form
        self._batch = batch
        self._has_time, self._has_ids = time is not None, has_ids
        self._absent: BatchState | None = None
        self._forgotten = NO_KEYS
        self._time = np.array(0.0) if time is None else self._read_time(time)
        self._next_records = b""
        self.lists = NO_LISTS
        self._give(time=self._time, seed=np.array(seed or 0, np.float64))
        if self._layout.is_random:
            self._give_keys()
        for domain, column in self._layout.member_keys.items():
            batch.columns[column] = batch.settled_members()[domain - FIRST_GROUP].keys()

    def _give_keys(self) -> None:
        if self._has_ids:
            batch = self._batch
            self._give(agent_key=np.arange(batch.agents, dtype=np.float64) if batch.keys is None else batch.keys)

    def _give(self, **columns: Array) -> None:
        self._batch.columns.update({c: columns[name] for name, c in self._layout.given.items() if name in columns})

    def _read_time(self, given: Any) -> Array:
        # A copy, since the state keeps it.
        time = self._batch.read_values("time", given, _TIME, AGENT).astype(np.float64)
        check_time(self._layout, float(np.abs(time).max(initial=0)), False)
        return time

    def check_needs(self, state: Any) -> None:
        """Refuses a request without the time, or the members' ids, that the brain needs of it."""
        has_state = any(map(fields.has_past, state)) if isinstance(state, list | tuple) else is_given(state)
        if not self._has_time:
            check_time(self._layout, None, has_state)
        for domain in self._compiled.followed_domains if has_state else ():
            name, members = self._compiled.groups[domain - FIRST_GROUP].name, self._batch.members[domain - FIRST_GROUP]
            if members and members.total and members.ids is None:
                raise refusal(f"targets.{name}.id", followed_id_message(name))

    def recall(self, state: Any, forget: Any = None) -> None:
        batch, layout = self._batch, self._layout
        self._forgotten = NO_KEYS if forget is None else read_forgotten(forget)
        if len(self._forgotten) and batch.keys is None:
            raise refusal("forget", 'Agents are forgotten by their ids, so the batch needs "id".')
        if not is_given(state):
            if batch.keys is not None and (repeat := repeated_id(batch.keys)):
                batch.warnings.append(f"{repeat} Ids must be unique when agents join or leave the batch.")
            return
        attendance = attendance_of(batch.keys, self._time, self._forgotten)
        before = read_states(self._form, state, batch.agents, attendance, batch.warnings)
        (last, slots, records), self._absent = parts_of(before), attendance and absent_from(before)
        batch.columns.update({slot.column: column for slot, column in zip(layout.slots, slots, strict=True)})
        self.lists = self.lists._replace(records=records.tobytes())
        if not layout.is_timed:
            return
        self._give(last_time=last)
        if (passed := self._time - last).min(initial=0) < -LEAST_SLACK:
            times = (np.broadcast_to(each, batch.agents).item(passed.argmin()) for each in (last, self._time))
            batch.warnings.append(backwards_warning(*times))

    def receive(self, reader: EventsAndReports, events: Any, ended: Any) -> None:
        """Each of the two is None, or has a list or None for each agent."""
        notes = list[str]()
        packed_events = [
            reader.packed_events(given, agent, self._has_ids, notes, f"events[{agent}]")
            for agent, given in self._by_agent("events", events)
        ]
        reports = [reader.packed_reports(given, agent, notes) for agent, given in self._by_agent("ended", ended)]
        self._batch.warnings += list(dict.fromkeys(notes))[: fields.MOST_ERRORS]
        self.lists = self.lists._replace(events=b"".join(packed_events), reports=b"".join(reports))
        if packed_events:
            self._give_keys()

    def _by_agent(self, key: str, lists: Any) -> list[tuple[int, Any]]:
        if lists is None or (isinstance(lists, list | tuple | dict) and not lists):
            return []
        self._batch.check_length(key, lists, AGENT)
        told = [(agent, each) for agent, each in enumerate(lists) if is_given(each)]
        return [
            (agent, read_events_or_reports(key, each, self._form.limits, f"{key}[{agent}]")) for agent, each in told
        ]

    def run(self, routine: Routine, threads: int = 1) -> list[Array]:
        """A column for each of the routine's results."""
        results, self._next_records = run_batch(routine, self._batch, self.lists, threads)
        return results

    def next_state(self, results: Sequence[Array]) -> BatchState:
        batch, records = self._batch, records_in(self._next_records)
        slots = [results[slot.position] for slot in self._layout.slots]
        keys = None if batch.keys is None else batch.keys.copy()
        made = partial(BatchState, self._form, batch.agents, self._time, slots)
        if len(records) > self._form.safe_entries:
            records = self._fitted(made(records, keys), records)
        return made(records, keys, self._absent, self._forgotten)

    def _fitted(self, state: BatchState, records: Records) -> Records:
        """Without the members that an agent has to forget, to keep its state within the limit."""
        is_large = np.bincount(records["agent"], minlength=len(state)) > self._form.safe_entries
        count = len(self._layout.target_memories)
        kept = {agent: entries_of(records, agent, count) for agent in np.flatnonzero(is_large).tolist()}
        for agent, target_memories in kept.items():
            fitted(self._form, state[agent], target_memories, self._batch.warnings, f"state[{agent}]")
        return merged(records[~is_large[records["agent"]]], records_of(kept)) if kept else records
