"""Things come into the world, and leave it."""

import numpy as np

from impel.compiler.state_table import SLACK
from impel.runtime.columns import Array
from impel.simulation.effects import Applier
from impel.simulation.population import BORN
from impel.simulation.stage import Stage
from impel.simulation.world import Placement, ThingKind

# How far from its cell's centre a thing that is placed by chance may be, so that two in one cell can be told apart.
_SCATTER = 0.25


class Spawning:
    def __init__(self, stage: Stage, applier: Applier) -> None:
        self._stage, self._applier = stage, applier
        placements, terrain = stage.world.placements, stage.world.terrain
        self._due = [0.0] * len(placements)
        self._made = [0] * len(placements)
        self._spots = [
            np.array([each.at]) if isinstance(each.at, list) else terrain.centres(each.at) for each in placements
        ]
        # One each, so that what happens in a run does not change where the others place things.
        self._dice = [np.random.default_rng([stage.seed, 1, index]) for index in range(len(placements))]

    def spawn(self) -> None:
        stage = self._stage
        for index, placement in enumerate(stage.world.placements):
            if self._due[index] > stage.time + SLACK:
                continue
            may, count, every = (column.item() for column in stage.evaluate(placement.orders))
            if may < 0.5:
                self._due[index] = stage.time + stage.tick
                continue
            # One that is due several times in a tick spawns for each. With no wait at all, it spawns once a tick.
            wait = every if every > SLACK else stage.tick
            times = int((stage.time + SLACK - self._due[index]) // wait) + 1 if placement.repeats else 1
            self._due[index] = self._due[index] + times * wait if placement.repeats else np.inf
            wanted = len(self._spots[index]) if placement.is_one_on_each else max(0, int(count + 0.5)) * times
            if placement.most is not None:
                wanted = min(wanted, placement.most - self._made[index])
            if wanted:
                self._made[index] += wanted
                self._place(index, placement, wanted)

    def _place(self, index: int, placement: Placement, count: int) -> None:
        stage, things, kind = self._stage, self._stage.things, self._stage.world.kinds[placement.kind]
        if things.size + count > stage.world.limits.agents:
            raise stage.over_limit(placement.path, "the count of things in the world", "agents", "things")
        spots, dice = self._spots[index], self._dice[index]
        if not placement.is_one_on_each and not isinstance(placement.at, list):
            spots = spots[dice.integers(len(spots), size=count)] + dice.uniform(-_SCATTER, _SCATTER, (count, 2))
        rows = things.add(kind.name, count)
        things["position.x"][rows], things["position.y"][rows] = spots.T
        things["heading.x"][rows], things["radius"][rows], things[BORN][rows] = 1, kind.definition.radius, stage.time
        for effects in (kind.start, placement.effects):
            if effects:
                self._applier.apply(effects, kind.name, rows)

    def remove(self, kinds: list[ThingKind]) -> None:
        things, leaving = self._stage.things, list[Array]()
        for kind in kinds:
            if kind.removal:
                rows = things.rows[kind.name]
                leaving.append(rows[self._applier.apply(kind.removal, kind.name, rows)])
        if any(map(len, leaving)):
            things.remove(np.concatenate(leaving))
