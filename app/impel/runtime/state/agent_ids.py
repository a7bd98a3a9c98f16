"""Which earlier state belongs to which agent of a batch, and which states are kept for agents that it leaves out.

Agents stand as the keys of their ids.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.state.slack import slack_of
from impel.errors import refusal
from impel.limits import Limits
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.stored import read_key

# The game's seconds for which the state of an agent that is left out is kept, from its last decision.
KEPT_SECONDS = 600.0
NO_KEY = -1.0
NO_KEYS: Array = np.zeros(0)


class Attendance(NamedTuple):
    """Who is in a batch, its latest time, and who is to be forgotten."""

    keys: Array
    now: float
    forgotten: Array


def repeated_id(keys: Array) -> str | None:
    """Says where the first one is."""
    ordered = np.sort(keys)
    if not (ordered[1:] == ordered[:-1]).any():
        return None
    seen: dict[float, int] = {}
    first, again = next((seen[key], row) for row, key in enumerate(keys.tolist()) if seen.setdefault(key, row) != row)
    return f"id[{again}] is the same as id[{first}]."


def is_awaited(keys: Array, times: Array, attendance: Attendance) -> Array:
    """Whether each of some agents that were left out is still kept."""
    has_time_left = KEPT_SECONDS - (attendance.now - times) > slack_of(KEPT_SECONDS)
    return np.asarray(has_time_left & ~np.isin(keys, attendance.forgotten))


def matched(earlier: Array, is_kept: Array, keys: Array) -> tuple[Array, Array]:
    """For each key, the first row of `earlier` that has it and is kept, or -1. Then the other such rows, by key."""
    if repeat := repeated_id(keys):
        raise refusal("id", f"{repeat} The ids differ from the last batch's, so states cannot be matched to agents.")
    rows = np.flatnonzero(is_kept & (earlier != NO_KEY))
    # The rows that were left out before are in order already, which a stable sort is quick on.
    rows = rows[np.argsort(earlier[rows], stable=True)]
    rows = rows[np.diff(earlier[rows], prepend=NO_KEY) != 0]
    places = np.minimum(earlier[rows].searchsorted(keys), len(rows) - 1)
    if not len(rows):
        return places, rows
    is_found = earlier[rows[places]] == keys
    return np.where(is_found, rows[places], -1), np.delete(rows, places[is_found])


def within_limit(rows: Array, times: Array, limits: Limits, warnings: list[str]) -> Array:
    """The rows to keep, of agents that are left out. A game that sends no time would otherwise never lose any."""
    if len(rows) <= limits.agents:
        return rows
    limit = limits.exceeded("agents", "agents")
    warnings.append(
        f'The agents left out for longest have been forgotten. Send "time" or "forget" to keep within {limit}'
    )
    return np.delete(rows, np.argsort(times[rows], stable=True)[: -limits.agents])


def owners_of(states: Sequence[Mapping[str, Any] | None], keys: Array) -> Array | None:
    """The key that each state of a list follows. None if they all go by position.

    A state that was made for no id belongs to the agent at its position, as do copies of one state.
    """
    owners = np.array([_owner(state, place) for place, state in enumerate(states)], np.float64)
    _, places, counts = np.unique(owners, return_inverse=True, return_counts=True)
    owners[counts[places] > 1] = NO_KEY
    if (owners == NO_KEY).all():
        return None
    claimed = set(owners.tolist())
    for place in (place for place in np.flatnonzero(owners == NO_KEY).tolist() if states[place]):
        if len(states) != len(keys) or keys[place] in claimed:
            message = "The other states are matched to agents by id, but this one has no id or repeats one."
            raise refusal(f"state[{place}]", message)
        owners[place] = keys[place]
    return owners


def _owner(state: Mapping[str, Any] | None, place: int) -> float:
    try:
        return NO_KEY if not state or state.get("agent") is None else read_key(state["agent"])
    except ValueError:
        raise refusal(f"state[{place}].agent", "This is not a key that Impel wrote. Send it back as it came.") from None
