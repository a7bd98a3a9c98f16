"""The cells of the floor, as a sense offers them."""

from functools import cached_property

import numpy as np

from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.population import ID, POSITION, Population
from impel.tools.simulation.space.terrain import Terrain

_HEADING = ("heading.x", "heading.y")


class Cells:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain

    @cached_property
    def _columns(self) -> dict[str, Array]:
        walls = np.pad(self._terrain.walls, 1, constant_values=True).astype(np.float64)
        beside = walls[:-2, 1:-1] + walls[2:, 1:-1] + walls[1:-1, :-2] + walls[1:-1, 2:]
        is_floor, (x, y) = ~self._terrain.walls, self._terrain.centres(None).T
        return {ID: np.flatnonzero(is_floor) + 1, "walls": beside[is_floor], "position.x": x, "position.y": y}

    def with_observers(self, things: Population, observers: Array) -> tuple[Population, Array, Array]:
        """The cells as things that stand still, and then the observers. It gives the rows of each."""
        bodies, count = Population(()), len(self._columns[ID])
        bodies.size = count + len(observers)
        for key in (ID, "walls", *POSITION, *_HEADING):
            own = self._columns[key] if key in self._columns else np.zeros(count)
            bodies[key] = np.concatenate([own, things[key][observers] if key != "walls" else np.zeros(len(observers))])
        return bodies, np.arange(count), np.arange(count, bodies.size)

    def are_taken(self, ids: Array, things: Population, agents: Array, observers: Array) -> Array:
        """Whether an agent stands in each cell, other than the one that observes it."""
        height, width = self._terrain.walls.shape
        x, y = (np.floor(things[key]) for key in POSITION)
        standing = np.where((x >= 0) & (x < width) & (y >= 0) & (y < height), y * width + x + 1, 0).astype(np.int64)
        crowds = np.bincount(standing[agents], minlength=height * width + 1)
        return np.asarray(crowds[ids] - ((standing[observers] == ids) & np.isin(observers, agents)) > 0, np.float64)
