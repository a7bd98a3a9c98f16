"""Things move, and touch."""

import numpy as np

from impel.runtime.columns import Array
from impel.simulation.effects import Applier
from impel.simulation.population import ID, KIND, STEERED
from impel.simulation.sightings import pairs_of
from impel.simulation.stage import Stage
from impel.simulation.world import Contact, ThingKind

_MOTION = ("position.x", "position.y", "velocity.x", "velocity.y", "heading.x", "heading.y", "is_blocked")


class Bodies:
    def __init__(self, stage: Stage, applier: Applier) -> None:
        self._stage, self._applier = stage, applier
        # The pairs whose contact has happened and that touch still, by kind and contact.
        self._touching: dict[tuple[str, str], Array] = {}

    def move(self, kinds: list[ThingKind]) -> None:
        stage, things = self._stage, self._stage.things
        for kind in kinds:
            rows = things.rows[kind.name]
            # A kind with a speed moves only while something steers it.
            if kind.definition.speed is not None:
                idle = rows[things[STEERED][rows] != stage.ticks + 1]
                things["velocity.x"][idle] = things["velocity.y"][idle] = 0
            speeds, *wanted = (
                stage.evaluate(kind.motion, kind.name, rows) if kind.motion else [np.full(len(rows), np.inf)]
            )
            if wanted:
                things["velocity.x"][rows], things["velocity.y"][rows] = wanted
            columns = [things[key] for key in _MOTION]
            stage.kernels.move(
                stage.world.terrain.walls, rows, *columns, speeds, stage.tick, kind.definition.passes_walls
            )

    def touch(self, kind: ThingKind) -> None:
        things = self._stage.things
        for name, contact in kind.contacts.items():
            rows, others = self._overlapping(kind, name, contact)
            before = self._touching.pop((kind.name, name), None)
            if not len(rows):
                continue
            pairs = pairs_of(things[ID][rows], things[ID][others])
            has_happened = np.zeros(len(rows), bool) if before is None else np.isin(pairs, before)
            if len(fresh := np.flatnonzero(~has_happened)):
                has_happened[fresh] = self._applier.apply(contact.effects, kind.name, rows[fresh], others[fresh])
            self._touching[kind.name, name] = pairs[has_happened]

    def _overlapping(self, kind: ThingKind, name: str, contact: Contact) -> tuple[Array, Array]:
        stage, things, written = self._stage, self._stage.things, contact.definition
        others = [stage.world.kinds[each] for each in written.with_]
        reach = (
            kind.definition.radius + max(map(_extent, others), default=0) if written.within is None else written.within
        )
        subjects = things.rows_of(written.with_)
        counts, places = stage.near((*kind.path, "contacts", name), things.rows[kind.name], subjects, reach)
        rows, partners = np.repeat(things.rows[kind.name], counts), subjects[places]
        if written.within is not None or not len(rows):
            return rows, partners
        x, y = (things[key][rows] - things[key][partners] for key in _MOTION[:2])
        touches = np.zeros(len(rows), bool)
        for other in others:
            gaps = [] if other.definition.boxes else [np.hypot(x, y) - other.definition.radius]
            for left, top, width, height in other.definition.boxes:
                across, down = (
                    np.abs(x - left - width / 2) - abs(width) / 2,
                    np.abs(y - top - height / 2) - abs(height) / 2,
                )
                gaps.append(np.hypot(np.maximum(across, 0), np.maximum(down, 0)))
            touches |= (things[KIND][partners] == other.index) & (np.minimum.reduce(gaps) <= kind.definition.radius)
        return rows[touches], partners[touches]


def _extent(kind: ThingKind) -> float:
    """How far its body reaches from its position."""
    corners = (
        (max(abs(left), abs(left + width)), max(abs(top), abs(top + height)))
        for left, top, width, height in kind.definition.boxes
    )
    return max((abs(complex(*corner)) for corner in corners), default=kind.definition.radius)
