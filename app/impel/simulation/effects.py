"""Applies effects as though things took turns, so that two blows both land and one loaf is eaten once."""

from collections.abc import Iterator

import numpy as np

from impel.runtime.columns import Array
from impel.simulation.events import Post
from impel.simulation.kernels.walls import FARTHEST
from impel.simulation.population import KIND, STEERED
from impel.simulation.stage import ONCE, Stage
from impel.simulation.world import Effects, Holder


class Applier:
    def __init__(self, stage: Stage, post: Post) -> None:
        self._stage, self._post = stage, post
        kinds = stage.world.kinds.values()
        # For each column that has a range in some kind: the lows and the highs, by kind.
        self._ranges = {
            key: np.outer([-FARTHEST, FARTHEST], np.ones(len(kinds))) for key in ("position.x", "position.y")
        }
        for kind in kinds:
            for name, quantity in kind.quantities.items():
                if quantity.range:
                    unbounded = np.outer([-np.inf, np.inf], np.ones(len(kinds)))
                    self._ranges.setdefault(name, unbounded)[:, kind.index] = quantity.range

    def apply(
        self, effects: Effects, kind: str | None = None, rows: Array = ONCE, partners: Array | None = None
    ) -> Array:
        """Tells for which rows they applied."""
        holders = {source.holder for source in effects.writes}
        if len(rows) < 2 or not holders or (holders == {Holder.OWN} and partners is None):
            return self._at_once(effects, kind, rows, partners)
        # Only those for which they hold now need a turn.
        waiting = np.flatnonzero(self._stage.evaluate(effects.formula, kind, rows, partners)[0] >= 0.5)
        applied = np.zeros(len(rows), bool)
        for turn in _turns(holders, rows[waiting], None if partners is None else partners[waiting]):
            places = waiting[turn]
            applied[places] = self._at_once(effects, kind, rows[places], None if partners is None else partners[places])
        return applied

    def _at_once(self, effects: Effects, kind: str | None, rows: Array, partners: Array | None) -> Array:
        stage = self._stage
        condition, *values = stage.evaluate(effects.formula, kind, rows, partners)
        holds = condition >= 0.5
        if not (count := np.count_nonzero(holds)):
            return holds
        if count < len(rows):
            rows, values = rows[holds], [column[holds] for column in values]
            partners = None if partners is None else partners[holds]
        for (holder, key, _), column in zip(effects.writes, values, strict=False):
            if holder is Holder.WORLD:
                self._set_own(key, column.item(-1))
                continue
            written = rows if holder is Holder.OWN else partners
            if key in self._ranges:
                lows, highs = self._ranges[key][:, stage.things[KIND][written]]
                column = np.minimum(np.maximum(column, lows), highs)
            stage.things[key][written] = column
            if key.startswith("velocity."):
                stage.things[STEERED][written] = stage.ticks + 1
        if effects.emission and kind is not None:
            self._post.emit(effects.emission, kind, rows, partners, values[len(effects.writes) :])
        return holds

    def _set_own(self, key: str, value: float) -> None:
        quantity = self._stage.world.quantities.get(key)
        low, high = quantity.range if quantity and quantity.range else (value, value)
        self._stage.own[key] = min(max(value, low), high)


def _turns(holders: set[Holder], rows: Array, partners: Array | None) -> Iterator[list[int]]:
    """Groups of places that can go at once. Two that touch one thing go in their order."""
    turns: list[list[int]] = []
    free_from: dict[int, int] = {}
    others = rows if partners is None else partners
    for place, (row, other) in enumerate(zip(rows.tolist(), others.tolist(), strict=True)):
        turn = place if Holder.WORLD in holders else max(free_from.get(row, 0), free_from.get(other, 0))
        free_from[row] = free_from[other] = turn + 1
        if turn == len(turns):
            turns.append([])
        turns[turn].append(place)
    return iter(turns)
