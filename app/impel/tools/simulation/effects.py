"""Applies effects as though things took turns, so that two blows both land and one loaf is eaten once."""

from collections.abc import Iterator

import numpy as np

from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.events import EventQueue
from impel.tools.simulation.population import IS_STEERED, KIND, MOVED, POSITION, ROUTE
from impel.tools.simulation.space.routes import FARTHEST
from impel.tools.simulation.world import Effects, Holder
from impel.tools.simulation.world_state import WORLD, Subjects, WorldState


class Applier:
    def __init__(self, world_state: WorldState, event_queue: EventQueue) -> None:
        self._world_state, self._event_queue = world_state, event_queue
        # The kinds of what is to appear at the end of the tick, each with the columns that it is given.
        self.births: list[tuple[str, dict[str, Array]]] = []
        kinds = world_state.world.kinds.values()
        # For each column that has a range in some kind: the lows and the highs, by kind.
        self._ranges = {key: np.outer([-FARTHEST, FARTHEST], np.ones(len(kinds))) for key in POSITION}
        for kind in kinds:
            for name, quantity in kind.quantities.items():
                if quantity.range:
                    unbounded = np.outer([-np.inf, np.inf], np.ones(len(kinds)))
                    self._ranges.setdefault(name, unbounded)[:, kind.index] = quantity.range

    def apply(self, effects: Effects, subjects: Subjects = WORLD) -> Array:
        """Tells for which rows they applied."""
        holders = {source.holder for source in effects.writes}
        if len(subjects.rows) < 2 or not holders or (holders == {Holder.OWN} and subjects.partners is None):
            return self._at_once(effects, subjects)
        # Only those for which they hold now need a turn.
        waiting = np.flatnonzero(self._world_state.evaluate(effects.formula, subjects)[0] >= 0.5)
        applied = np.zeros(len(subjects.rows), bool)
        for turn in _turns(holders, subjects.taken(waiting)):
            applied[waiting[turn]] = self._at_once(effects, subjects.taken(waiting[turn]))
        return applied

    def _at_once(self, effects: Effects, subjects: Subjects) -> Array:
        condition, *values = self._world_state.evaluate(effects.formula, subjects)
        holds = condition >= 0.5
        if not (count := np.count_nonzero(holds)):
            return holds
        if count < len(subjects.rows):
            subjects, values = subjects.taken(holds), [column[holds] for column in values]
        columns = iter(values)
        for (holder, key, _), column in zip(effects.writes, columns, strict=False):
            if holder is Holder.WORLD:
                self._set_own(key, column.item(-1))
            else:
                self.write(
                    key,
                    subjects.rows if holder is Holder.OWN or subjects.partners is None else subjects.partners,
                    column,
                )
        if effects.birth:
            self.births.append((effects.birth.kind, {key: next(columns) for key in effects.birth.keys}))
        if effects.emission and subjects.kind is not None:
            self._event_queue.emit(effects.emission, subjects.kind, subjects.rows, subjects.partners, list(columns))
        return holds

    def write(self, key: str, rows: Array, values: Array) -> None:
        things = self._world_state.things
        if key in self._ranges:
            lows, highs = self._ranges[key][:, things[KIND][rows]]
            values = np.minimum(np.maximum(values, lows), highs)
        if key in POSITION:
            # It has not come that way, and its path no longer starts where it is.
            jumpers = rows[things[key][rows] != values]
            for stale in (*MOVED, *(name for name in things if name.startswith(ROUTE))):
                things[stale][jumpers] = 0
        elif key.startswith("velocity."):
            things[IS_STEERED][rows] = 1
        things[key][rows] = values

    def _set_own(self, key: str, value: float) -> None:
        quantity = self._world_state.world.quantities.get(key)
        low, high = quantity.range if quantity and quantity.range else (value, value)
        self._world_state.own[key] = min(max(value, low), high)


def _turns(holders: set[Holder], subjects: Subjects) -> Iterator[list[int]]:
    """Groups of places that can go at once. Two that touch one thing go in their order."""
    turns: list[list[int]] = []
    free_from: dict[int, int] = {}
    rows, others = subjects.rows, subjects.rows if subjects.partners is None else subjects.partners
    for place, (row, other) in enumerate(zip(rows.tolist(), others.tolist(), strict=True)):
        turn = place if Holder.WORLD in holders else max(free_from.get(row, 0), free_from.get(other, 0))
        free_from[row] = free_from[other] = turn + 1
        if turn == len(turns):
            turns.append([])
        turns[turn].append(place)
    return iter(turns)
