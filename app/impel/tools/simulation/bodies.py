"""Things move, and touch."""

import numpy as np

from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.effects import Applier
from impel.tools.simulation.population import ID, IS_STEERED, MOVED, POSITION, places_in
from impel.tools.simulation.sightings import pairs_of
from impel.tools.simulation.world import Contact, ThingKind
from impel.tools.simulation.world_state import Subjects, WorldState

_CENTRE = [[0.0, 0.0, 0.0, 0.0]]
_NO_TOUCHES = np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool)


class Bodies:
    def __init__(self, world_state: WorldState, applier: Applier) -> None:
        self._world_state, self._applier = world_state, applier
        # By kind and contact: the pairs that touch, in order, since when, and whether their contact has happened.
        self._touches: dict[tuple[str, str], tuple[Array, Array, Array]] = {}

    def move(self, kinds: list[ThingKind]) -> None:
        world_state, things = self._world_state, self._world_state.things
        before = [things[key].copy() for key in POSITION]
        for kind in kinds:
            rows, written = things.rows[kind.name], kind.definition
            if written.speed is not None and not written.keeps_velocity:
                idle = rows[things[IS_STEERED][rows] == 0]
                things["velocity.x"][idle] = things["velocity.y"][idle] = 0
            speeds, *wanted = (
                world_state.evaluate(kind.motion, Subjects(kind.name, rows))
                if kind.motion
                else [np.full(len(rows), np.inf)]
            )
            if wanted:
                things["velocity.x"][rows], things["velocity.y"][rows] = wanted
            world_state.geometry.move(things, rows, speeds, world_state.tick, written.passes_walls)
        things[IS_STEERED][:] = 0
        for moved, key, earlier in zip(MOVED, POSITION, before, strict=True):
            things[moved] = things[key] - earlier

    def touch(self, kind: ThingKind) -> None:
        world_state, ids = self._world_state, self._world_state.things[ID]
        for name, contact in kind.contacts.items():
            known, known_since, had_happened = self._touches.pop((kind.name, name), _NO_TOUCHES)
            found = [
                self._touching(kind, name, contact, world_state.world.kinds[other])
                for other in contact.definition.with_
            ]
            if not any(len(rows) for rows, _ in found):
                continue
            rows, others = map(np.concatenate, zip(*found, strict=True))
            pairs = pairs_of(ids[rows], ids[others])
            earlier = places_in(known, pairs)
            since, has_happened = (
                np.append(known_since, world_state.time)[earlier],
                np.append(had_happened, False)[earlier],
            )
            if len(fresh := np.flatnonzero(~has_happened)):
                has_happened[fresh] = self._applier.apply(
                    contact.effects, Subjects(kind.name, rows, others, since).taken(fresh)
                )
            order = np.argsort(pairs)
            self._touches[kind.name, name] = pairs[order], since[order], has_happened[order]

    def _touching(self, kind: ThingKind, name: str, contact: Contact, other: ThingKind) -> tuple[Array, Array]:
        """The rows of the pairs that touched at any moment of this tick."""
        world_state, things, within = self._world_state, self._world_state.things, contact.definition.within
        boxes = _CENTRE
        if within is None and other.definition.boxes:
            within = kind.definition.radius
            boxes = [
                [min(x, x + w), min(y, y + h), max(x, x + w), max(y, y + h)] for x, y, w, h in other.definition.boxes
            ]
        elif within is None:
            within = kind.definition.radius + other.definition.radius
        own, others = things.rows[kind.name], things.rows[other.name]
        moved = np.hypot(*(things[key] for key in MOVED))
        extent = 2**0.5 * max(abs(side) for box in boxes for side in box)
        reach = within + extent + moved[own].max(initial=0) + moved[others].max(initial=0)
        counts, places = world_state.near((*kind.path, "contacts", name), own, others, reach)
        rows, partners = np.repeat(own, counts), others[places]
        gaps = world_state.geometry.least_gaps(things, rows, partners, np.array(boxes, np.float64))
        return rows[gaps <= within], partners[gaps <= within]
