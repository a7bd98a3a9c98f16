"""Target memory as the engine holds it: records in order of agent, then of target memory, then of member key."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from impel.engine.lists import RECORD
from impel.ir.image_layout import MemoryRecord
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.stored import Entries

# It is never changed, so an earlier state stays as it was.
Records: TypeAlias = NDArray[Any]

_DTYPE = np.dtype(list(zip(MemoryRecord._fields, RECORD.format.removeprefix("<"), strict=True)))
NO_RECORDS: Records = np.zeros(0, _DTYPE)


def packed_records(target_memories: Sequence[Entries], agent: int = 0) -> bytes:
    pack = RECORD.pack
    return b"".join(
        [pack(agent, memory, key, *each[key]) for memory, each in enumerate(target_memories) for key in sorted(each)]
    )


def unpacked_records(data: bytes, memory_count: int) -> list[Entries]:
    """Of one agent."""
    target_memories: list[Entries] = [{} for _ in range(memory_count)]
    for _, memory, key, value, timestamp in RECORD.iter_unpack(data):
        target_memories[memory][key] = value, timestamp
    return target_memories


def records_in(data: bytes) -> Records:
    return np.frombuffer(data, _DTYPE) if data else NO_RECORDS


def records_of(agents: Mapping[int, Sequence[Entries]]) -> Records:
    return records_in(b"".join([packed_records(agents[agent], agent) for agent in sorted(agents)]))


def new_records(*fields: Array | int) -> Records:
    """From a column or one value for each field, of which the first is a column."""
    records = np.empty(np.size(fields[0]), _DTYPE)
    for name, column in zip(MemoryRecord._fields, fields, strict=True):
        records[name] = column
    return records


def entries_of(records: Records, agent: int, memory_count: int) -> list[Entries]:
    first, end = records["agent"].searchsorted(np.array([agent, agent + 1], np.int32)) if memory_count else (0, 0)
    return unpacked_records(records[first:end].tobytes(), memory_count)


def merged(older: Records, newer: Records) -> Records:
    both = np.concatenate([newer, older])
    return both[np.unique(both[["agent", "memory", "key"]], return_index=True)[1]]


def joined(first: Records, second: Records, agents: int) -> Records:
    """For the first one's `agents`, and then the second's."""
    both = np.concatenate([first, second])
    both["agent"][len(first) :] += agents
    return both


def taken_records(records: Records, agents: Array) -> Records:
    """For a batch of these agents, in this order. -1 stands for a new one."""
    if not len(records):
        return records
    owners = records["agent"].astype(np.intp)
    first = owners.searchsorted(agents)
    counts = owners.searchsorted(agents, "right") - first
    taken = records[ranges_from(first, counts)]
    taken["agent"] = np.repeat(np.arange(len(agents)), counts)
    return taken


def ranges_from(firsts: Array, counts: Array) -> Array:
    """The numbers from each first on, end to end."""
    ends = np.cumsum(counts)
    return np.asarray(np.arange(counts.sum()) + np.repeat(firsts - (ends - counts), counts))
