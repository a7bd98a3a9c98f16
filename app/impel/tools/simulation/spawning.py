"""Things come into the world, and leave it."""

import numpy as np

from impel.ir.program import LEAST_SLACK
from impel.runtime.requests.plain_lists import Array
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.effects import Applier
from impel.tools.simulation.population import BORN, POSITION
from impel.tools.simulation.space.routes import FARTHEST
from impel.tools.simulation.world import Placement, ThingKind
from impel.tools.simulation.world_state import Subjects, WorldState

# How far from its cell's centre a thing that is placed by chance may be, so that two in one cell can be told apart.
_SCATTER = 0.25


class Spawning:
    def __init__(self, world_state: WorldState, applier: Applier) -> None:
        self._world_state, self._applier = world_state, applier
        placements, terrain = world_state.world.placements, world_state.world.terrain
        self._due = [0.0] * len(placements)
        self._made = [0] * len(placements)
        self._leaving: list[Array] = []
        self._spots = [
            np.array([each.at]) if isinstance(each.at, list) else terrain.centres(each.at) for each in placements
        ]
        # One each, so that what happens in a run does not change where the others place things.
        self._generators = [np.random.default_rng([world_state.seed, 1, index]) for index in range(len(placements))]

    def spawn(self) -> None:
        world_state = self._world_state
        births, self._applier.births = self._applier.births, []
        for kind, columns in births:
            rows = self._add(world_state.world.kinds[kind], np.stack([columns[key] for key in POSITION], axis=1))
            for key, column in columns.items():
                self._applier.write(key, rows, column)
        for index, placement in enumerate(world_state.world.placements):
            if self._due[index] > world_state.time + LEAST_SLACK:
                continue
            may, count, every = (column.item() for column in world_state.evaluate(placement.orders))
            if may < 0.5:
                self._due[index] = world_state.time + world_state.tick
                continue
            # One that is due several times in a tick spawns for each. With no wait at all, it spawns once a tick.
            wait = every if every > LEAST_SLACK else world_state.tick
            times = int((world_state.time + LEAST_SLACK - self._due[index]) // wait) + 1 if placement.repeats else 1
            self._due[index] = self._due[index] + times * wait if placement.repeats else np.inf
            wanted = len(self._spots[index]) if placement.is_one_on_each else max(0, int(count + 0.5)) * times
            if placement.most is not None:
                wanted = min(wanted, placement.most - self._made[index])
            if wanted:
                self._made[index] += wanted
                self._place(index, placement, wanted)

    def _place(self, index: int, placement: Placement, count: int) -> None:
        world_state, kind = self._world_state, self._world_state.world.kinds[placement.kind]
        self._require_room(placement.path, count)
        spots, generator = self._spots[index], self._generators[index]
        if not placement.is_one_on_each and not isinstance(placement.at, list):
            spots = spots[generator.integers(len(spots), size=count)] + generator.uniform(
                -_SCATTER, _SCATTER, (count, 2)
            )
        rows = self._add(kind, np.broadcast_to(spots, (count, 2)))
        if placement.effects:
            self._applier.apply(placement.effects, Subjects(kind.name, rows))
        # At the start there has been no tick to bring the values up to date for those who come next.
        if world_state.world.values and not world_state.ticks:
            self._applier.apply(world_state.world.values)

    def _require_room(self, path: Path, count: int) -> None:
        if self._world_state.things.size + count > self._world_state.world.limits.agents:
            raise self._world_state.over_limit(path, "the count of things in the world", "agents", "things")

    def _add(self, kind: ThingKind, spots: Array) -> Array:
        self._require_room(kind.path, len(spots))
        things = self._world_state.things
        rows = things.add(kind.name, len(spots))
        things["position.x"][rows], things["position.y"][rows] = spots.clip(-FARTHEST, FARTHEST).T
        things["heading.x"][rows], things["radius"][rows] = 1, kind.definition.radius
        things[BORN][rows] = self._world_state.time
        if kind.start:
            self._applier.apply(kind.start, Subjects(kind.name, rows))
        return rows

    def staying(self, kind: ThingKind, rows: Array) -> Array:
        """Those of the rows that `remove_if` leaves. The others go at the next `sweep`."""
        if kind.removal is None or not len(rows):
            return rows
        if not (leaves := self._applier.apply(kind.removal, Subjects(kind.name, rows))).any():
            return rows
        self._leaving.append(rows[leaves])
        return np.asarray(rows[~leaves])

    def sweep(self) -> None:
        if self._leaving:
            self._world_state.things.remove(np.concatenate(self._leaving))
            self._leaving = []
