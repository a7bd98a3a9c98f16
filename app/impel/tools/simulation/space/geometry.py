"""Sight, movement and paths on a terrain, by the core. The structs mirror those of `engine/world/world.h`."""

from collections.abc import Mapping
from ctypes import POINTER, Structure, addressof, byref, c_bool, c_char, c_double, c_int32, c_int64, c_uint64, c_void_p
from functools import cached_property, partial
from operator import is_, itemgetter
from typing import Any

import numpy as np

from impel.engine.core import fields, function
from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.population import MOVED, POSITION
from impel.tools.simulation.space.terrain import Terrain

_body_columns = itemgetter(*POSITION, "velocity.x", "velocity.y", "heading.x", "heading.y", "is_blocked")
_NO_BYTES = c_char * 0
# What a first guess allows each observer.
_USUAL_NEIGHBOURS = 16


class _Terrain(Structure):
    _fields_ = (*fields(c_void_p, "walls posts"), *fields(c_int32, "width height post_count has_diagonals"))


class _Bodies(Structure):
    _fields_ = fields(c_void_p, "x y velocity_x velocity_y heading_x heading_y is_blocked")


class _Rows(Structure):
    _fields_ = (("rows", c_void_p), ("count", c_int64))


class _Sense(Structure):
    _fields_ = (*fields(c_double, "reach half_angle"), *fields(c_int32, "needs_sight most"))


_function, _POINTER = partial(function, releases_gil=True), c_void_p
_TERRAIN, _BODIES, _ROWS = POINTER(_Terrain), POINTER(_Bodies), POINTER(_Rows)
_COUNT = POINTER(c_int64)
_move = _function("impel_move_bodies", None, _TERRAIN, _BODIES, _ROWS, _POINTER, c_double, c_bool)
_least_gaps = _function(
    "impel_least_gaps", None, _BODIES, _POINTER, _POINTER, _ROWS, _POINTER, _POINTER, c_int32, _POINTER
)
_neighbours_size = function("impel_neighbours_size", c_uint64, c_int64)
_neighbours = _function(
    "impel_neighbours", c_int64, _POINTER, _TERRAIN, _BODIES, POINTER(_Sense), _ROWS, _ROWS, _POINTER, _POINTER, _COUNT
)
_pathfinder_size = function("impel_pathfinder_size", c_uint64, _TERRAIN)
_pathfinder_init = _function("impel_pathfinder_init", _POINTER, _POINTER, _TERRAIN)
_walk = _function("impel_walk", None, _POINTER, _BODIES, _POINTER, _ROWS, _POINTER, c_double, c_bool, c_bool, _POINTER)


class Geometry:
    """`things` are the columns of all that is in the world, and `rows` some places in them."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        (height, width), posts = terrain.walls.shape, terrain.posts
        walls = _address(terrain.walls, np.bool_)
        self.core_terrain = _Terrain(walls, _address(posts), width, height, len(posts), terrain.has_diagonals)
        self._columns: tuple[Array | None, ...] = (None,)
        self._core_bodies = _Bodies()
        self._grid = np.empty(0, np.uint8)

    @cached_property
    def pathfinder(self) -> int:
        self._memory = np.empty(_pathfinder_size(self.core_terrain), np.uint8)
        return int(_pathfinder_init(_address(self._memory, np.uint8), byref(self.core_terrain)))

    def move(self, things: Mapping[str, Array], rows: Array, speeds: Array, tick: float, passes_walls: bool) -> None:
        """For one tick, at these speeds at most. One that meets a wall slides along it."""
        _move(self.core_terrain, self._bodies(things), _rows(rows), _address(speeds), tick, passes_walls)

    def walk(
        self,
        things: Mapping[str, Array],
        rows: Array,
        routes: Array,
        orders: Array,
        tick: float,
        passes_walls: bool,
        moves: bool,
    ) -> Array:
        """How each row's `Walk` stands. If it `moves`, its velocity is set. An order is x, y, reach and speed."""
        outcomes = np.empty(len(rows), np.int64)
        walkers = self._bodies(things), _address(routes), _rows(rows), _address(orders)
        _walk(self.pathfinder, *walkers, tick, passes_walls, moves, _address(outcomes, np.int64))
        return outcomes

    def neighbours(
        self,
        things: Mapping[str, Array],
        observers: Array,
        subjects: Array,
        reach: float,
        half_angle: float,
        needs_sight: bool,
        most_each: int,
        most_in_all: int,
    ) -> tuple[Array, Array]:
        """How many subjects each observer senses, and their places in `subjects`, end to end and nearest first.

        It stops soon after there are more than `most_in_all`. A `most_each` of 0 is no limit.
        """
        if (size := _neighbours_size(len(subjects))) > len(self._grid):
            self._grid = np.empty(size, np.uint8)
        sense = _Sense(reach, half_angle, needs_sight, min(most_each, len(subjects)))
        search = partial(_neighbours, _address(self._grid, np.uint8), self.core_terrain, self._bodies(things), sense)
        counts, done, total = np.zeros(len(observers), np.int64), 0, 0
        parts: list[Array] = []
        while not parts or (done < len(observers) and total <= most_in_all):
            found = np.empty(len(subjects) + max(total, _USUAL_NEIGHBOURS * len(observers)), np.int64)
            results = _address(counts[done:], np.int64), _address(found, np.int64), (length := c_int64(len(found)))
            done += search(_rows(observers[done:]), _rows(subjects), *results)
            parts.append(found[: length.value])
            total += length.value
        return counts, parts[0] if len(parts) == 1 else np.concatenate(parts)

    def least_gaps(self, things: Mapping[str, Array], rows: Array, others: Array, boxes: Array) -> Array:
        """From each row's centre to the other's boxes, in the last move. A box is left, top, right and bottom."""
        gaps, moved = np.empty(len(rows)), (_address(things[key]) for key in MOVED)
        pairs = _rows(rows), _address(others, np.int64)
        _least_gaps(self._bodies(things), *moved, *pairs, _address(boxes), len(boxes), _address(gaps))
        return gaps

    def _bodies(self, things: Mapping[str, Array]) -> _Bodies:
        """Columns are seldom replaced, and in a small world finding their addresses costs more than the work."""
        if not all(map(is_, columns := _body_columns(things), self._columns)):
            self._columns, self._core_bodies = columns, _Bodies(*map(_address, columns))
        return self._core_bodies


def _address(array: Any, dtype: type = np.float64) -> int:
    """The caller keeps the array alive. `from_buffer` refuses one with gaps, and is quicker than `array.ctypes`."""
    if array.dtype != dtype:
        raise TypeError(f"The core needs {dtype.__name__}, not {array.dtype}.")
    return addressof(_NO_BYTES.from_buffer(array))


def _rows(rows: Array) -> _Rows:
    return _Rows(_address(rows, np.int64), len(rows))
