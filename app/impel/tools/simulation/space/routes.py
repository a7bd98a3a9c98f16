"""What walkers keep of their paths. The constants of `engine/world/` are generated from this."""

from enum import IntEnum
from typing import NamedTuple

# How far from the walls a taut path stays, along each axis.
CLEARANCE = 0.4
# Positions stay within this, so that they always make whole numbers.
FARTHEST = 1e9
MOST_BENDS = 12


class Walk(IntEnum):
    WALKING = 0
    ARRIVED = 1
    NO_WAY = 2


class RouteHeader(NamedTuple):
    """A route is this, then the x and y of each bend. Cells count from 1 here, so that a row of zeros is no route."""

    goal_cell: float
    goal_x: float
    goal_y: float
    next_bend: float
    bend_count: float


FIRST_BEND = len(RouteHeader._fields)
ROUTE_WIDTH = FIRST_BEND + 2 * MOST_BENDS
