"""The defuzzifiers of Octave's toolkit as expressions, over the samples of a shape or over singletons."""

from collections.abc import Sequence
from typing import NamedTuple

from impel.ir.tables import TIE
from impel.tools.importers.fis.arithmetic import MAX, MIN, SUM, ZERO, Operator, any_of, run_of
from impel.tools.importers.fuzzy.derived import named
from impel.tools.importers.fuzzy.memberships import filled
from impel.tools.importers.fuzzy.systems import Formula, Output, System

MAXIMA = ("mom", "som", "lom")
METHODS = ("centroid", "centroid_integral", "bisector", *MAXIMA, "wtaver", "wtsum")
# Beyond every other number in a brain.
FAR = 1e300


class Point(NamedTuple):
    """`x` is a number, unless it follows the inputs."""

    name: str
    x: "float | Formula"
    height: Formula


class Defuzzifier:
    def __init__(self, system: System, output: Output, method: str) -> None:
        self._system = system
        self._name, self._line = output.name, output.line
        self._method = "centroid" if method == "centroid_integral" else method
        self._middle = sum(output.range or ()) / 2

    def of_samples(self, points: Sequence[Point]) -> Formula:
        """They are evenly spaced, from left to right."""
        if self._method in MAXIMA:
            return self._maximum(points)
        if self._method == "centroid":
            first, *inner, last = points
            points = [self._halved(first), *inner, self._halved(last)]
        return self._weighed([each for each in points if each.height != ZERO])

    def _halved(self, point: Point) -> Point:
        return point if point.height == ZERO else point._replace(height=self._filled("{h} / 2", h=point.height))

    def of_singletons(self, points: Sequence[Point], is_unit: bool) -> Formula:
        """One of height 0 is not there at all. Those that are there lie apart, and constants come in order."""
        if not points:
            return self._filled("{m}", m=self._middle)
        if self._method == "wtaver":
            return self._weighed(points)
        is_there = [self._filled("{h} != 0", h=each.height) for each in points]
        if self._method in MAXIMA:
            ranked = [
                each._replace(height=self._filled("{h} if {c} else {far}", h=each.height, c=there, far=-FAR))
                for each, there in zip(points, is_there, strict=True)
            ]
            result = self._maximum(points if is_unit else ranked)
        elif self._method == "wtsum":
            result = self._weighed(points)
        else:
            result = self._of_polygon(points)
        return self._filled("{r} if {c} else {m}", r=result, c=any_of(is_there), m=self._middle)

    def _of_polygon(self, points: Sequence[Point]) -> Formula:
        """Octave joins the singletons' tops by lines, so each stands for the area halfway to its neighbours."""
        there = [(each, self._filled("{h} != 0", h=each.height)) for each in points]
        first, last = self._named("first", self._end(MIN, there)), self._named("last", self._end(MAX, there))
        areas = []
        for point in points:
            below = [self._nearby(each, "<", point, first) for each in points if _may_precede(each, point)]
            above = [self._nearby(each, ">", point, last) for each in points if _may_precede(point, each)]
            left, right = run_of(MAX, below or [first], self._line), run_of(MIN, above or [last], self._line)
            area = self._filled("{h} * ({r} - {l}) / 2", h=point.height, r=right, l=left)
            areas.append(point._replace(height=named(self._system, f"{point.name}_area", self._line, area)))
        return self._filled("{a} if {a} == {b} else {r}", a=first, b=last, r=self._weighed(areas))

    def _nearby(self, other: Point, side: str, point: Point, otherwise: Formula) -> Formula:
        is_known = isinstance(other.x, float) and isinstance(point.x, float)
        template = "{x} if {h} != 0" + ("" if is_known else f" and {{x}} {side} {{own}}") + " else {end}"
        return self._filled(template, x=other.x, h=other.height, own=point.x, end=otherwise)

    def _weighed(self, points: Sequence[Point]) -> Formula:
        moment = self._sum([self._filled("{x} * {h}", x=each.x, h=each.height) for each in points])
        if self._method == "wtsum":
            return moment
        if not points:
            return self._filled("{m}", m=self._middle)
        total = self._named("total", self._sum([each.height for each in points]))
        if self._method == "bisector":
            result = self._bisector(points, total)
        else:
            result = self._filled("{moment} / {total}", moment=moment, total=total)
        return self._filled("{r} if {total} != 0 else {m}", r=result, total=total, m=self._middle)

    def _bisector(self, points: Sequence[Point], total: Formula) -> Formula:
        """The first point that completes half of the total."""
        is_ordered = all(isinstance(each.x, float) for each in points)
        reached, so_far = [], list[Formula]()
        for point in points:
            if is_ordered:
                parts = [*so_far, point.height]
            else:
                parts = [self._filled("{h} * ({x} <= {own})", h=each.height, x=each.x, own=point.x) for each in points]
            so_far = [named(self._system, f"{point.name}_so_far", self._line, self._sum(parts))]
            reached.append((point, self._filled("{part} / {total} >= 0.5", part=so_far[0], total=total)))
        return self._end(MIN, reached)

    def _maximum(self, points: Sequence[Point]) -> Formula:
        peak = self._named("peak", run_of(MAX, [each.height for each in points], self._line))
        # As in a rule set, heights that differ only by rounding tie.
        tie = self._named("tie", self._filled("{p} - abs({p}) * {t}", p=peak, t=TIE))
        tops = [(each, self._filled("{h} >= {tie}", h=each.height, tie=tie)) for each in points]
        if self._method != "mom":
            return self._end(MIN if self._method == "som" else MAX, tops)
        moment = self._sum([self._filled("{x} * {c}", x=each.x, c=is_top) for each, is_top in tops])
        return self._filled("{moment} / {count}", moment=moment, count=self._sum([is_top for _, is_top in tops]))

    def _end(self, extreme: Operator, candidates: Sequence[tuple[Point, Formula]]) -> Formula:
        """The least or the greatest x whose condition holds. The others stand in as the opposite end."""
        bounds = [x for each, _ in candidates for x in ([each.x] if isinstance(each.x, float) else [-FAR, FAR])]
        far = max(bounds) if extreme is MIN else min(bounds)
        xs = [self._filled("{x} if {c} else {far}", x=each.x, c=holds, far=far) for each, holds in candidates]
        return run_of(extreme, xs, self._line)

    def _sum(self, operands: Sequence[Formula]) -> Formula:
        return run_of(SUM, operands, self._line)

    def _named(self, suffix: str, formula: Formula) -> Formula:
        return named(self._system, f"{self._name}_{suffix}", self._line, formula)

    def _filled(self, template: str, **fields: "float | Formula") -> Formula:
        return filled(template, self._line, **fields)


def _may_precede(first: Point, second: Point) -> bool:
    return first.x < second.x if isinstance(first.x, float) and isinstance(second.x, float) else first is not second
