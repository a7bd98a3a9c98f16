"""The smallest change that makes an action win: of the fewest inputs, then by the least share of their ranges."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.budget import budget_for, rows_by_domain
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.priors import priors_of
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.tools.analysis.sampling.shrinking import rounded

_MOST_MEMBERS, _MOST_ROWS = 12, 400_000
# Each try costs as much as its combinations, so with more than these, fewer members are changed.
_MANY_COMBINATIONS, _FEWEST_MEMBERS = 500, 2
_GRID, _SPLIT, _SPLITS = 257, 33, 4
_STARTS = 4
# For the sake of a round number, a change may overshoot by these shares of its range and of itself.
_LEEWAY_OF_RANGE, _LEEWAY_OF_CHANGE = 0.002, 0.02


class Knob(NamedTuple):
    """One number of a request: of the agent's, or of the member at a position."""

    dimension: Dimension
    member: int
    axis: int | None


class Change(NamedTuple):
    knob: Knob
    value: float
    # For a number that changes alone, in words: where the action wins.
    stretch: str = ""


class Search:
    def __init__(
        self,
        player: Player,
        request: Request,
        wins: Callable[[Run], Array],
        first: Mapping[str, Sequence[int]],
        seed: int,
    ) -> None:
        """Of a large group, the members at the positions `first` are changed before others."""
        self._player, self._request, self._test = player, request, wins
        self._random, self._sample = np.random.default_rng(seed), Sample.of(player.space, request)
        self._knobs = list(self._knobs_of(first))
        self._start = np.array([self._cells(self._sample, knob)[0] for knob in self._knobs])
        self._ends = np.array(
            [_ends(knob.dimension, now) for knob, now in zip(self._knobs, self._start, strict=True)]
        ).reshape(-1, 2)
        self._widths = np.maximum(self._ends[:, 1] - self._ends[:, 0], 1e-300)
        priors = priors_of(player.space, [player.compiled], {})
        self._is_whole = (self._start == self._start.round()) & np.array(
            [priors[knob.dimension].is_whole for knob in self._knobs], bool
        )
        budget = budget_for(player, given=request)
        self._most = max(min(budget.agents * budget.ticks, _MOST_ROWS // (1 + int(self._sample.sizes[0]))), 64)
        self.tries = 0

    def smallest(self) -> tuple[list[Change], Request] | None:
        if not self._knobs:
            return None
        alone = [found for place in range(len(self._knobs)) if (found := self._nearest(self._start, place)) is not None]
        if not (candidates := alone or [self._reduced(each) for each in self._far_winners()]):
            return None
        best = self._tidied(min(candidates, key=self._size))
        places = np.flatnonzero(best != self._start).tolist()
        stretch = self._stretch(best, places[0]) if len(places) == 1 else ""
        return [Change(self._knobs[each], best[each], stretch) for each in places], self._changed(best[None]).request(0)

    def _knobs_of(self, first: Mapping[str, Sequence[int]]) -> Iterator[Knob]:
        compiled = self._player.compiled
        combinations = max(rows_by_domain(compiled, self._request)) if compiled.combinations else 1
        most = min(max(_MOST_MEMBERS * _MANY_COMBINATIONS // max(combinations, 1), _FEWEST_MEMBERS), _MOST_MEMBERS)
        for dimension in self._player.space.dimensions:
            count = int(self._sample.counts[dimension.owner][0]) if dimension.owner else 1
            ordered = dict.fromkeys([*first.get(dimension.owner, ()), *range(most)])
            members = [each for each in ordered if each < count][:most]
            axes = (0, 1, 2) if dimension.kind is Kind.VECTOR else (None,)
            yield from (Knob(dimension, member, axis) for member in members for axis in axes)

    def _cells(self, sample: Sample, knob: Knob) -> Array:
        column = sample.columns[knob.dimension]
        return (column if knob.axis is None else column[:, knob.axis])[knob.member :: len(column) // len(sample)]

    def _changed(self, points: Array) -> Sample:
        sample = self._sample.taken(np.zeros(len(points), np.intp))
        for place, knob in enumerate(self._knobs):
            self._cells(sample, knob)[:] = points[:, place]
        return sample

    def _wins(self, points: Array) -> Array:
        self.tries += len(points)
        return self._test(
            self._player.play(self._changed(points), self._player.states(self._request.get("state"), len(points)))
        )

    def _wins_at(self, point: Array, place: int, values: Array) -> Array:
        points = np.tile(point, (len(values), 1))
        points[:, place] = values
        return self._wins(points)

    def _size(self, point: Array) -> tuple[int, float]:
        is_discrete = [knob.dimension.is_discrete for knob in self._knobs]
        shares = np.where(is_discrete, point != self._start, abs(point - self._start) / self._widths)
        return int((point != self._start).sum()), float(shares.sum())

    def _grid(self, place: int) -> Array:
        dimension, count = self._knobs[place].dimension, min(max(self._most // len(self._knobs), 9), _GRID)
        if dimension.refers_to_member:
            return np.arange(self._sample.counts[dimension.of][0] + 1.0)
        if dimension.is_discrete:
            return dimension.corners
        corners = dimension.corners[:: 1 + len(dimension.corners) // (4 * count)]
        (low, high), now = self._ends[place], self._start[place]
        # For equalities: the whole numbers beside it, and the values that the others have.
        exact = np.array([*(np.round(now) + np.arange(-(count // 4), count // 4 + 1)), *self._start[:count]])
        grid = np.array([*np.linspace(low, high, count), *corners, *exact[(low <= exact) & (exact <= high)], now])
        return np.unique(grid.round() if self._is_whole[place] else grid)

    def _nearest(self, point: Array, place: int) -> Array | None:
        """The winning point that differs from this one only here, and there least from the start."""
        grid, now = self._grid(place), self._start[place]
        grid = np.unique([*grid, point[place]])
        winning = np.flatnonzero(self._wins_at(point, place, grid))
        if not len(winning):
            return None
        index, found = winning[abs(grid[winning] - now).argmin()], point.copy()
        found[place] = grid[index]
        if found[place] != now and not self._knobs[place].dimension.is_discrete:
            found[place] = self._edge(point, place, grid[index + (1 if found[place] < now else -1)], found[place])
        return found

    def _edge(self, point: Array, place: int, losing: float, winning: float) -> float:
        for _ in range(_SPLITS):
            values = np.linspace(losing, winning, _SPLIT)
            values = values.round() if self._is_whole[place] else values
            first = max(int(self._wins_at(point, place, values).argmax()), 1)
            losing, winning = values[first - 1], values[first]
        return winning

    def _far_winners(self) -> list[Array]:
        """Many inputs change at once."""
        count, knobs = self._most, self._knobs
        drawn = np.stack([self._random.choice(self._grid(place), count) for place in range(len(knobs))], axis=1)
        corners = np.stack([self._random.choice(knob.dimension.corners, count) for knob in knobs], axis=1)
        chances = self._random.choice([2 / len(knobs), 4 / len(knobs), 0.5, 1], (count, 1))
        luck = self._random.random((2, *drawn.shape))
        points = np.where(luck[0] < chances, np.where(luck[1] < 0.5, drawn, corners), self._start)
        points = np.where(self._is_whole, points.round(), points)
        return sorted(points[self._wins(points)][:1000], key=self._size)[:_STARTS]

    def _reduced(self, point: Array) -> Array:
        """Takes back each change that is not needed, then draws the rest in: together, and one by one."""
        while len(places := np.flatnonzero(point != self._start)) > 1:
            points = np.tile(point, (len(places), 1))
            points[np.arange(len(places)), places] = self._start[places]
            if not len(winners := points[self._wins(points)]):
                break
            point = min(winners, key=self._size)
        is_discrete = [knob.dimension.is_discrete for knob in self._knobs]
        line = np.where(is_discrete, point, self._start + np.linspace(0, 1, _GRID)[:-1, None] * (point - self._start))
        line = np.where(self._is_whole, line.round(), line)
        point = next(iter(line[self._wins(line)]), point)
        for place in np.flatnonzero(point != self._start).tolist():
            point = point if (nearer := self._nearest(point, place)) is None else nearer
        return point

    def _tidied(self, point: Array) -> Array:
        point = point.copy()
        for place in np.flatnonzero(point != self._start).tolist():
            edge = point[place]
            if edge in self._knobs[place].dimension.landmarks or self._is_whole[place]:
                continue
            leeway = _LEEWAY_OF_CHANGE * abs(edge - self._start[place]) + _LEEWAY_OF_RANGE**2 * self._widths[place]
            leeway = min(leeway, _LEEWAY_OF_RANGE * self._widths[place])
            onward = np.sign(edge - self._start[place])
            values = np.array(
                [rounded(edge + onward * leeway * share, digits) for digits in range(1, 10) for share in (0, 0.5, 1)],
                float,
            )
            values = values[(abs(values - edge) <= leeway) & (values == values.clip(*self._ends[place]))]
            if len(values) and not self._knobs[place].dimension.is_discrete:
                point[place] = next(iter(values[self._wins_at(point, place, values)]), edge)
        return point

    def _stretch(self, point: Array, place: int) -> str:
        if self._knobs[place].dimension.is_discrete:
            return ""
        value, grid = point[place], np.unique([*self._grid(place), point[place]])
        losing = grid[~self._wins_at(point, place, grid)]
        below, above = losing[losing < value], losing[losing > value]
        bounds = []
        if len(below):
            bounds.append(self._bound(point, place, below[-1], grid[grid > below[-1]][0], "at least", "above"))
        if len(above):
            bounds.append(self._bound(point, place, above[0], grid[grid < above[0]][-1], "at most", "below"))
        is_one_value = len(bounds) == 2 and bounds[0].split()[-1] == bounds[1].split()[-1]
        return "" if is_one_value else " and ".join(bounds)

    def _bound(self, point: Array, place: int, losing: float, winning: float, inclusive: str, exclusive: str) -> str:
        """Rounded towards the side that wins, so that it is true as it is written."""
        edge = self._edge(point, place, losing, winning)
        if self._is_whole[place]:
            return f"{inclusive} {edge + 0.0:.0f}"
        near = rounded(round(edge, 6 - int(np.log10(self._widths[place]))), 4)
        # A threshold that the brain wrote keeps its digits.
        marks = [each for each in self._knobs[place].dimension.landmarks if rounded(each, 9) == each]
        near = next((rounded(each, 9) for each in marks if abs(each - edge) <= 1e-8 * self._widths[place]), near)
        wins = bool(self._wins_at(point, place, np.array([near], float))[0])
        if abs(near - edge) <= 1e-8 * self._widths[place] or wins:
            return f"{inclusive if wins else exclusive} {near}"
        return f"{inclusive} {rounded(near + np.sign(winning - losing) * 10 ** (np.floor(np.log10(abs(edge))) - 3), 4)}"


def _ends(dimension: Dimension, now: float) -> tuple[float, float]:
    low, high = dimension.ends
    if dimension.range is None and not dimension.is_discrete:
        reach = min(4 * abs(now), 1e300)
        low, high = min(low, -reach) if min(low, now) < 0 else low, max(high, reach)
    return min(low, now), max(high, now)
