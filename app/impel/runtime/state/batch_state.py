"""The states of a batch's agents, as columns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

import numpy as np
import orjson

from impel.errors import refusal
from impel.ir.keys import key_text
from impel.ir.program import NOTHING
from impel.runtime.requests.fields import as_list
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.agent_ids import (
    NO_KEY,
    NO_KEYS,
    Attendance,
    is_awaited,
    matched,
    owners_of,
    repeated_id,
    within_limit,
)
from impel.runtime.state.plain_columns import gaps_as_none, key_json, listed, name_json, plain_columns, plain_keys
from impel.runtime.state.records import NO_RECORDS, Records, entries_of, joined, merged, records_of, taken_records
from impel.runtime.state.stored import VERSION, StateFormat, is_given, read_key
from impel.wording import counted

_SHARED_KEYS = ("version", "brain", "agents", "keys", "absent")


class BatchState(Sequence[dict[str, Any]]):
    """The states of a batch's agents. Pass it to the next `decide_batch`.

    `state[i]` is the state of agent i, as `decide` takes and gives it. Agents that the batch left out are kept too, and
    are in `to_dict()` but not in `list(state)`.
    """

    __slots__ = ("_absent", "_agents", "_forgotten", "_form", "_keys", "_records", "_slots", "_times")

    def __init__(
        self,
        form: StateFormat,
        agents: int,
        times: Array,
        slots: Sequence[Array],
        records: Records,
        keys: Array | None,
        absent: "BatchState | None" = None,
        forgotten: Array = NO_KEYS,
    ) -> None:
        """An agent with no last time has NOTHING. `keys` stand for the agents' ids, if they have any.

        `absent` holds the agents that the batch left out, and `forgotten` the keys that it was told to forget.
        """
        self._absent, self._forgotten = absent, forgotten
        self._form, self._agents, self._keys = form, agents, keys
        self._times, self._slots, self._records = times, slots, records

    def __len__(self) -> int:
        return self._agents

    def __repr__(self) -> str:
        return f"<BatchState of {counted(self._agents, 'agent')}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.to_dict(),)

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[agent] for agent in range(self._agents)[index]]
        agent = range(self._agents)[index]
        time = self._times.item(agent if self._times.ndim else 0)
        slots = {
            slot.position: each.item(agent) for slot, each in zip(self._form.layout.slots, self._slots, strict=True)
        }
        key = NO_KEY if self._keys is None else self._keys.item(agent)
        target_memories = entries_of(self._records, agent, len(self._form.layout.target_memories))
        return self._form.write(None if key == NO_KEY else key_text(key), time, slots, target_memories)

    def to_dict(self) -> dict[str, Any]:
        """The states as plain JSON data, which `decide_batch` also takes: one agent's keys, each with a list."""
        return self._written(orjson.loads)

    def _written(self, from_json: Callable[[bytes], Any]) -> dict[str, Any]:
        layout = self._form.layout
        state: dict[str, Any] = {"version": VERSION, "brain": self._form.brain, "agents": self._agents}
        if self._keys is not None:
            state["keys"] = from_json(key_json(self._keys))
        if layout.is_timed:
            state["time"] = np.broadcast_to(self._times, self._agents).tolist()
        elif self._keys is not None:
            # Only to know how long an agent has been left out, so one time for all stays one.
            state["time"] = self._times.tolist()
        for slot, column in zip(layout.slots, self._slots, strict=True):
            if not (column > slot.absent).any():
                continue
            if slot.form == "member":
                state[slot.key] = from_json(key_json(column))
            else:
                state[slot.key] = from_json(name_json(slot, column)) if slot.form == "name" else listed(slot, column)
        for position, memory in enumerate(layout.target_memories):
            if len(records := self._records[self._records["memory"] == position]):
                state[memory.key] = _written_records(records, self._agents)
        if self._absent:
            state["absent"] = self._absent._written(from_json)
        return state


def _written_records(records: Records, agents: int) -> list[Any]:
    column: list[Any] = [False] * agents
    for agent, _, key, value, timestamp in records.tolist():
        column[agent] = entries = column[agent] or {}
        entries[key_text(key)] = [value, timestamp]
    return column


def for_orjson(state: BatchState) -> dict[str, Any]:
    """Dumps as `to_dict` does, without making a string for each key or name on the way."""
    return state._written(orjson.Fragment)


def parts_of(state: BatchState) -> tuple[Array, Sequence[Array], Records]:
    return state._times, state._slots, state._records


def add_records(state: BatchState, records: Records) -> None:
    """To a state that `taken` has just made."""
    state._records = merged(state._records, records)


def read_states(
    form: StateFormat, given: Any, agents: int, attendance: Attendance | None, warnings: list[str]
) -> BatchState:
    """The state of each agent of this batch. Where both batches have ids, states follow the ids."""
    state = given if isinstance(given, BatchState) and given._form is form else _converted(form, given, warnings)
    if attendance is not None and isinstance(given, list | tuple):
        state._keys = owners = owners_of(given, attendance.keys)
        if owners is not None and len(owners) == agents and not np.isin(owners, attendance.keys).any():
            warnings.append(
                'Every state was made for another id, so all agents are new. To reuse a state, remove its "agent".'
            )
    if attendance is not None and state._keys is not None:
        return _following_ids(state, state._keys, attendance, warnings)
    if state._keys is not None:
        warnings.append('The last batch had "id" and this one has none, so states are matched to agents by position.')
    if len(state) != agents:
        message = f"This is the state of {counted(len(state), 'agent')}, but the batch has {agents:,}."
        raise refusal("state", f'{message} With "id" in every batch, agents may come, go and change places.')
    if attendance is None or not len(attendance.forgotten):
        return state
    return taken(state, np.where(np.isin(attendance.keys, attendance.forgotten), -1, np.arange(agents)))


def absent_from(state: BatchState) -> BatchState | None:
    return state._absent


def attendance_of(keys: Array | None, times: Array, forgotten: Array) -> Attendance | None:
    return None if keys is None else Attendance(keys, float(times.max(initial=NOTHING)), forgotten)


def states_before(after: BatchState, given: Any, agents: Sequence[int]) -> list[dict[str, Any] | None]:
    """The states with which some agents entered a batch, from what it was given and what it gave."""
    if not is_given(given):
        return [None] * len(agents)
    before = read_states(after._form, given, len(after), attendance_of(after._keys, after._times, after._forgotten), [])
    states = [before[agent] for agent in agents]
    return [None if state.get("time") == NOTHING else state for state in states]


def taken(state: BatchState, agents: Array) -> BatchState:
    """For a batch of these agents, in this order. -1 stands for a new one."""
    form, times = state._form, np.append(_times_of(state), NOTHING)
    slots = [
        np.append(column, slot.start)[agents] for slot, column in zip(form.layout.slots, state._slots, strict=True)
    ]
    return BatchState(form, len(agents), times[agents], slots, taken_records(state._records, agents), None)


def _times_of(state: BatchState) -> Array:
    return np.broadcast_to(state._times, len(state))


def _following_ids(last: BatchState, last_keys: Array, attendance: Attendance, warnings: list[str]) -> BatchState:
    absent, is_same = last._absent, np.array_equal(attendance.keys, last_keys)
    if is_same and not absent and not len(attendance.forgotten):
        return last
    if not is_same and (twice := repeated_id(last_keys[last_keys != NO_KEY])):
        warnings.append(f"In the last batch, {twice} A repeated id keeps the state of its first agent.")
    both = _joined(last, absent) if absent else last
    keys = np.asarray(both._keys, np.float64)
    # A state that does not tell when it decided counts from now.
    times = np.where(_times_of(both) > NOTHING, _times_of(both), attendance.now)
    is_kept = is_awaited(keys, times, attendance)
    # An agent that was not left out is kept, however long ago the last batch was.
    is_kept[: len(last)] |= np.isin(last_keys, np.setdiff1d(attendance.keys, attendance.forgotten))
    positions, left_out = matched(keys, is_kept, attendance.keys)
    left_out = within_limit(left_out, times, last._form.limits, warnings)
    state = taken(both, positions)
    state._absent = absent = taken(both, left_out)
    absent._keys, absent._times = keys[left_out], times[left_out]
    return state


def _joined(first: BatchState, second: BatchState) -> BatchState:
    """Both have keys."""
    times = np.concatenate([_times_of(first), _times_of(second)])
    slots = list(map(np.concatenate, zip(first._slots, second._slots, strict=True)))
    records = joined(first._records, second._records, len(first))
    keys = np.concatenate([np.asarray(first._keys), np.asarray(second._keys)])
    return BatchState(first._form, len(times), times, slots, records, keys)


def _converted(form: StateFormat, given: Any, warnings: list[str], path: str = "state") -> BatchState:
    if isinstance(given, list | tuple):
        return _of_rows(form, given, None, warnings, path)
    if isinstance(given, BatchState):
        given = given.to_dict()
    if not isinstance(given, Mapping):
        raise refusal(path, "This should be the last batch's state, or a list with a state or null for each agent.")
    agents, lists, keys = _columns_of(given, form.limits.agents)
    version, brain = given.get("version"), given.get("brain")
    is_own = type(version) in (int, float) and version == VERSION and brain == form.brain
    if is_own and (plain := plain_columns(form, lists, agents)):
        state = BatchState(form, agents, *plain, NO_RECORDS, keys)
    else:
        rows = zip(*map(gaps_as_none, lists.values()), strict=True) if lists else [()] * agents
        states = [dict(zip(("version", "brain", *lists), (version, brain, *row), strict=True)) for row in rows]
        state = _of_rows(form, states, keys, warnings, path)
    if absent := given.get("absent"):
        if keys is None or not isinstance(absent, Mapping) or "keys" not in absent or "absent" in absent:
            raise refusal("state.absent", "This is not what Impel returned. Send the state back as it came.")
        state._absent = _converted(form, absent, [], "state.absent")
    return state


def _of_rows(form: StateFormat, rows: Sequence[Any], keys: Array | None, warnings: list[str], path: str) -> BatchState:
    notes: list[str] = []
    read = [form.read(state, notes, f"{path}[{agent}]") for agent, state in enumerate(rows)]
    warnings += list(dict.fromkeys(notes))
    times = np.array([time for time, _, _ in read], np.float64)
    slots = np.array([slots for _, slots, _ in read], np.float64).reshape(len(read), len(form.layout.slots)).T.copy()
    records = records_of({agent: entries for agent, (_, _, entries) in enumerate(read) if any(entries)})
    return BatchState(form, len(read), times, list(slots), records, keys)


def _columns_of(state: Mapping[str, Any], most_agents: int) -> tuple[int, dict[str, list[Any]], Array | None]:
    """The count of agents, the lists of their states, and their keys."""
    agents = state.get("agents")
    lists = {key: as_list(value) for key, value in state.items() if key == "keys" or key not in _SHARED_KEYS}
    is_whole = isinstance(agents, int | float) and 0 <= agents <= most_agents and agents == int(agents)
    if is_whole and isinstance(lists.get("time"), int | float):
        lists["time"] = [lists["time"]] * int(state["agents"])
    if not is_whole or not all(isinstance(column, list) and len(column) == agents for column in lists.values()):
        raise refusal("state", "This is not a batch's state that Impel returned. Send back the last one, or null.")
    return int(state["agents"]), lists, _read_keys(lists.pop("keys")) if "keys" in lists else None


def _read_keys(texts: list[Any]) -> Array:
    if (keys := plain_keys(texts)) is not None:
        return keys
    try:
        return np.array(list(map(read_key, texts)), np.float64)
    except ValueError:
        raise refusal("state.keys", "These are not keys that Impel wrote. Send the state back as it came.") from None
