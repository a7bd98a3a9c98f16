"""Paths and sight, against SciPy's Dijkstra and plain geometry."""

import itertools
import math
from collections import defaultdict
from ctypes import POINTER, byref, c_bool, c_double, c_int32, c_void_p

import numpy as np
import pytest
from scipy.sparse import lil_array
from scipy.sparse.csgraph import connected_components, dijkstra

from impel.engine.core import function
from impel.tools.simulation.space.geometry import Geometry
from impel.tools.simulation.space.routes import CLEARANCE, ROUTE_WIDTH, Walk
from impel.tools.simulation.space.terrain import Terrain

SEEDS = [range(12), pytest.param(range(12, 150), marks=pytest.mark.slow)]


def shortest_path(geometry, start, goal):
    find, cells = function("impel_shortest_path", c_int32, c_void_p, c_int32, c_int32, c_void_p), POINTER(c_int32)()
    count = find(geometry.pathfinder, start, goal, byref(cells))
    return cells[:count]


def taut(terrain, start, goal):
    find, points = function("impel_taut_path", c_int32, *[c_void_p] * 4), POINTER(c_double)()
    geometry, width = Geometry(terrain), terrain.walls.shape[1]
    ends = [(c_double * 2)(cell % width + 0.5, cell // width + 0.5) for cell in (start, goal)]
    count = find(geometry.pathfinder, *ends, byref(points))
    return np.array(points[: 2 * count], float).view(complex).tolist()


def is_in_sight(terrain, *line):
    sees, geometry = function("impel_is_in_sight", c_bool, c_void_p, *[c_double] * 4), Geometry(terrain)
    return sees(byref(geometry.core_terrain), *line)


def things_at(x, y):
    return defaultdict(lambda: np.zeros(len(x)), {"position.x": x.copy(), "position.y": y.copy()})


def random_terrain(seed, has_diagonals=True, most=24):
    random = np.random.default_rng(seed)
    is_wall = random.random(random.integers(2, most, 2)) < random.choice([0.1, 0.25, 0.4])
    is_wall[0, 0] = False
    return Terrain(np.where(is_wall, "#", "."), has_diagonals), random


def drawn(*rows):
    return Terrain(np.array([list(row) for row in rows]), True)


def moves_of(is_wall, has_diagonals):
    height, width = is_wall.shape
    graph = lil_array((is_wall.size, is_wall.size))
    for y, x, down, across in itertools.product(range(height), range(width), (-1, 0, 1), (-1, 0, 1)):
        is_step = 0 <= y + down < height and 0 <= x + across < width and (has_diagonals or not (down and across))
        if is_step and not is_wall[[y, y + down, y, y + down], [x, x, x + across, x + across]].any():
            graph[y * width + x, (y + down) * width + x + across] = math.hypot(down, across)
    return graph.tocsr()


@pytest.mark.parametrize("seeds", SEEDS, ids=["quick", "long"])
@pytest.mark.parametrize("has_diagonals", [False, True], ids=["four", "eight"])
def test_a_star_finds_the_lengths_that_dijkstra_does(has_diagonals, seeds):
    unreachable = 0
    for seed in seeds:
        terrain, random = random_terrain(seed, has_diagonals)
        graph, floor = moves_of(terrain.walls, has_diagonals), np.flatnonzero(~terrain.walls)
        geometry = Geometry(terrain)
        for start in random.choice(floor, 3).tolist():
            for goal, length in zip(floor.tolist(), dijkstra(graph, indices=start)[floor], strict=True):
                cells = shortest_path(geometry, start, goal)
                assert bool(len(cells)) == math.isfinite(length)
                if len(cells) > 1:
                    steps = graph[cells[:-1], cells[1:]]
                    assert (cells[0], cells[-1]) == (start, goal)
                    assert steps.all(), "A step goes through a wall, or cuts a corner."
                    assert steps.sum() == pytest.approx(length, abs=1e-9)
                unreachable += not len(cells)
    assert unreachable > 100


def depth_in_walls(is_wall, a, b, clearance):
    """Whether the segment enters any wall that is grown by `clearance` along each axis."""
    for y, x in np.argwhere(is_wall):
        first, last = 0.0, 1.0
        for start, end, low in ((a.real, b.real, x), (a.imag, b.imag, y)):
            sides = np.array([low - clearance - start, low + 1 + clearance - start])
            if end != start:
                first, last = max(first, min(sides / (end - start))), min(last, max(sides / (end - start)))
            elif not sides[0] < 0 < sides[1]:
                last = -1
        if first < last:
            return True
    return False


def test_a_path_is_pulled_straight_and_bends_only_at_corners():
    field = drawn(*["." * 9] * 4)
    assert taut(field, 0, 35) == [0.5 + 0.5j, 8.5 + 3.5j]
    pier = drawn("...#...", "...#...", "...#...", ".......")
    assert taut(pier, 0, 6) == pytest.approx([0.5 + 0.5j, 2.6 + 3.4j, 4.4 + 3.4j, 6.5 + 0.5j])


@pytest.mark.parametrize("seeds", SEEDS, ids=["quick", "long"])
def test_a_taut_path_clears_the_walls_and_no_bend_of_it_can_be_eased(seeds):
    bends = 0
    for seed in seeds:
        terrain, random = random_terrain(seed, bool(seed % 2), most=16)
        for start, goal in random.choice(np.flatnonzero(~terrain.walls), (6, 2)).tolist():
            points = taut(terrain, start, goal)
            assert not any(depth_in_walls(terrain.walls, *leg, CLEARANCE - 1e-5) for leg in itertools.pairwise(points))
            for before, bend, after in zip(points, points[1:], points[2:], strict=False):
                cut = (bend + 0.05 * (each - bend) / abs(each - bend) for each in (before, after))
                assert depth_in_walls(terrain.walls, *cut, CLEARANCE), (seed, points)
                bends += 1
    assert bends > 40


@pytest.mark.parametrize("seeds", SEEDS, ids=["quick", "long"])
def test_a_walker_reaches_every_goal_that_can_be_reached_and_never_meets_a_wall(seeds):
    for seed in seeds:
        terrain, random = random_terrain(seed, bool(seed % 2), most=40)
        floor, count = terrain.centres(None), 20
        starts, goals = (
            floor[random.integers(len(floor), size=count)] + random.uniform(-0.29, 0.29, (count, 2)) for _ in "ab"
        )
        things, geometry, speeds = things_at(*starts.T), Geometry(terrain), random.uniform(3, 30, count)
        x, y, orders = things["position.x"], things["position.y"], np.column_stack([goals, np.zeros(count), speeds])
        rows, routes = np.arange(count), np.zeros((count, ROUTE_WIDTH))
        for _ in range(2000):
            outcomes = geometry.walk(things, rows, routes, orders, 0.1, False, True)
            if not (outcomes == Walk.WALKING).any():
                break
            geometry.move(things, rows, speeds, 0.1, False)
            assert not terrain.walls[y.astype(int), x.astype(int)].any()
        regions = connected_components(moves_of(terrain.walls, False))[1].reshape(terrain.walls.shape)
        is_joined = regions[*starts.astype(int).T[::-1]] == regions[*goals.astype(int).T[::-1]]
        assert outcomes.tolist() == np.where(is_joined, Walk.ARRIVED, Walk.NO_WAY).tolist(), seed
        assert np.hypot(x - goals[:, 0], y - goals[:, 1])[is_joined].max(initial=0) < 0.3


def test_sight_is_blocked_exactly_where_the_line_enters_a_wall():
    seen = []
    for seed in range(10):
        terrain, random = random_terrain(seed, most=12)
        for a, b in (random.random((40, 2, 2)) * terrain.walls.shape[::-1]).tolist():
            seen.append(is_in_sight(terrain, *a, *b))
            assert seen[-1] != depth_in_walls(terrain.walls, complex(*a), complex(*b), 0)
    assert 50 < sum(seen) < 350
    assert not is_in_sight(drawn(".#", "#."), 0.5, 0.5, 1.5, 1.5)
    assert is_in_sight(drawn(".#", ".."), 0.5, 0.5, 1.5, 1.5)


@pytest.mark.parametrize(("reach", "view"), [(0.7, 360), (3, 90), (math.inf, 200)])
def test_the_grid_finds_the_neighbours_that_comparing_every_pair_does(reach, view):
    random = np.random.default_rng(1)
    places, headings = random.uniform(0, 20, 200) + 1j * random.uniform(0, 10, 200), np.exp(7j * random.random(200))
    observers, subjects = np.arange(120), np.arange(80, 200)
    things = things_at(places.real, places.imag) | {
        "heading.x": headings.real.copy(),
        "heading.y": headings.imag.copy(),
    }
    field = Geometry(drawn(*["." * 20] * 10))
    counts, found = field.neighbours(things, observers, subjects, reach, math.radians(view / 2), False, 0, 10**6)
    for observer, members in zip(observers, np.split(subjects[found], np.cumsum(counts)[:-1]), strict=True):
        offsets = {
            each: (places[each] - places[observer]) / headings[observer] for each in subjects if each != observer
        }
        sensed = [
            each for each, offset in offsets.items() if abs(offset) <= reach and abs(np.angle(offset, True)) <= view / 2
        ]
        assert members.tolist() == sorted(sensed, key=lambda each: abs(offsets[each]))
    assert len(found) > 50


def test_follow_keeps_to_a_path_that_crosses_itself(play):
    corners = [(4, 4), (16, 16), (16, 4), (4, 16)]
    path = ", ".join(f"vector{corner}" for corner in [*corners, corners[0]])
    run = play(
        f"""
        agents:
          guard: {{brain: walker, at: [4, 4], speed: 1, actions: {{walk: {{steer: "follow(position, 1, 3, {path})"}}}}}}
        """,
        walker="actions: {walk: }",
    )
    passed = []
    for _ in range(120):
        (position,) = run.run(1).positions("guard")
        passed += [corner for corner in corners if math.dist(corner, position) < 3]
    assert [corner for corner, _ in itertools.groupby(passed)][:8] == corners * 2
