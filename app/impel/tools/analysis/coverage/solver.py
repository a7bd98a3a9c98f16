"""Works back from what some instructions should give, to intervals for the columns that they read."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, TypeAlias

from impel.ir.program import FIRST_GROUP, Op, Program
from impel.tools.analysis.coverage.draws import draw_key
from impel.tools.analysis.coverage.intervals import HUGE, Interval, Intervals, image
from impel.tools.analysis.coverage.inverses import Inverses, Need, below, has_inverse
from impel.tools.analysis.coverage.lookups import AGGREGATES, Lookups
from impel.tools.analysis.sampling.landmarks import COMPARISONS

# Columns that are left out may hold anything.
Box: TypeAlias = Mapping[int, Interval]
# The needs that remain, as a linked list that the alternatives share.
_Agenda: TypeAlias = tuple[Need, Any] | None
# Comparisons that wait for other needs to settle their columns, each with the width that its sides last shared.
_Waiting: TypeAlias = Mapping[Need, float]

_MOST_STEPS, _MOST_DEAD_ENDS = 4000, 40
_READINGS = (Op.BROADCAST, Op.PICK, Op.GATHER)
_ARITHMETIC = (*COMPARISONS, *_READINGS, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.LINE, Op.ABS)
_MOST_TERMS = 40
# An equality narrows its sides again once they share less than this part of what they did.
_NARROWER = 0.9


class Solver:
    """It chooses among alternatives at random, so asking again may give another box."""

    def __init__(self, program: Program, intervals: Intervals, lookups: Lookups, random: Random) -> None:
        self._instructions, self.intervals, self._lookups = program.instructions, intervals, lookups
        self._program = program
        self._inverses, self.random = Inverses(random), random
        # After the Program's own columns come the key of a draw that is settled, and its value.
        self.key_column = len(program.columns)
        # Of all its work so far.
        self.steps = 0
        self._terms = cache(self._terms_of)

    def solved(self, box: Box, needs: Sequence[Need]) -> Box | None:
        """The columns that must be narrower than in the box, or None if no way was found."""
        pending: list[tuple[Box, _Agenda, _Waiting]] = [({}, _before(needs, None), {})]
        dead_ends = 0
        for _ in range(_MOST_STEPS):
            found, agenda, waiting = pending.pop()
            alternatives: list[tuple[Box, Sequence[Need]]]
            if agenda is not None:
                need, agenda = agenda
                if self._instructions[need.node].op in COMPARISONS and self._freedom(box, found, need) > 1:
                    alternatives, waiting = [(found, ())], {**waiting, need: math.inf}
                else:
                    alternatives = self._alternatives(box, found, need)
            elif waiting:
                alternatives, waiting = self._resumed(box, found, waiting)
            else:
                break
            self.steps += 1
            pending += [(narrower, _before(way, agenda), waiting) for narrower, way in reversed(alternatives)]
            dead_ends += not alternatives
            if not pending or dead_ends > _MOST_DEAD_ENDS + len(found):
                return None
        return found

    def _resumed(self, box: Box, found: Box, waiting: _Waiting) -> tuple[list[tuple[Box, Sequence[Need]]], _Waiting]:
        """A value is picked at random only once nothing more follows from those that are known."""
        equalities = [each for each in waiting if self._instructions[each.node].op is Op.EQUAL and each.low > 0]
        need = min([*equalities, *waiting], key=lambda each: min(self._freedom(box, found, each), 2))
        for each in equalities if self._freedom(box, found, need) > 1 else ():
            sides = self._instructions[each.node].operands
            lows, highs = zip(*(self._interval(box, found, side) for side in sides), strict=True)
            if 0 < (width := min(highs) - max(lows)) < _NARROWER * waiting[each]:
                return [(found, [Need(side, max(lows), min(highs)) for side in sides])], {**waiting, each: width}
        return self._alternatives(box, found, need), {each: width for each, width in waiting.items() if each != need}

    def _terms_of(self, node: int) -> list[int]:
        """The arithmetic that leads to it, in the order of the program."""
        terms = [node]
        for each in terms:
            if self._is_arithmetic(each):
                terms += [operand for operand in self._parts(each) if operand not in terms]
            if len(terms) > _MOST_TERMS:
                return []
        return sorted(set(terms))

    def _parts(self, node: int) -> Sequence[int]:
        """Members are made alike, so which of them is read makes no difference."""
        op, _, operands, _ = self._instructions[node]
        return operands[:1] if op is Op.GATHER else operands

    def _is_arithmetic(self, node: int) -> bool:
        is_opaque = node in self.intervals.settled or node in self._lookups.sources
        return self._instructions[node].op in _ARITHMETIC and not is_opaque

    def _freedom(self, box: Box, found: Box, need: Need) -> int:
        """How many of the columns that it is computed from are still open."""
        loads = (each for each in self._terms(need.node) if each in self.intervals.loaded)
        return sum(low < high for low, high in (self._interval(box, found, each) for each in loads))

    def _interval(self, box: Box, found: Box, node: int) -> Interval:
        instruction, known = self._instructions[node], dict[int, Interval]()
        if (column := self.intervals.loaded.get(node)) is not None:
            return found.get(column) or box.get(column) or self.intervals.nodes[node]
        if instruction.op in COMPARISONS or not self._is_arithmetic(node):
            return self.intervals.nodes[node]
        for each in self._terms(node):
            if self._is_arithmetic(each):
                low, high = image(self._instructions[each], [known[operand] for operand in self._parts(each)])
                known[each] = min(max(low, -HUGE), HUGE), min(max(high, -HUGE), HUGE)
            else:
                known[each] = self._interval(box, found, each)
        return known.get(node) or self.intervals.nodes[node]

    def _alternatives(self, box: Box, found: Box, need: Need) -> list[tuple[Box, Sequence[Need]]]:
        node, low, high = self.intervals.aliases.get(need.node, need.node), need.low, need.high
        instruction, (least, most) = self._instructions[node], self._interval(box, found, node)
        if node in self.intervals.settled or (low <= least and most <= high):
            return [(found, ())]
        if node in self._lookups.sources:
            return [(found, way) for way in self._lookups.ways(node, low, high)]
        if not max(low, least) <= min(high, most):
            return []
        if (column := self.intervals.loaded.get(node)) is not None:
            changes = self._narrowed(column, max(low, least), min(high, most))
            if changes and instruction.op is Op.FIND and (first := changes[column][0]) >= 0:
                group = int(instruction.numbers[0]) - FIRST_GROUP
                fewest, greatest = self._counts(box, found, group)
                changes = {**changes, group: (max(fewest, first + 1), greatest)} if first < greatest else {}
            return [({**found, **changes}, ())] if changes else []
        if (key := draw_key(self._instructions, node)) is not None:
            return self._drawn(box, found, key, max(low, 0.0), min(high, below(1.0)))
        low, high = -HUGE if low <= least else low, HUGE if most <= high else high
        if instruction.op in AGGREGATES:
            return self._aggregated(box, found, node, low, high)
        if not has_inverse(self._instructions, node):
            return [(found, ())]
        operands = [self._interval(box, found, each) for each in instruction.operands]
        return [(found, way) for way in self._inverses.ways(instruction, operands, low, high)]

    def _narrowed(self, column: int, low: float, high: float) -> Box:
        if low == high and column in self.intervals.bits:
            return {
                tag: (held, held) for bit, tag in self.intervals.bits[column] for held in [float(int(low) & bit > 0)]
            }
        if (choices := self.intervals.choices.get(column)) is None:
            return {column: (low, high)}
        first, last = bisect_left(choices, low), bisect_right(choices, high) - 1
        return {column: (choices[first], choices[last])} if first <= last else {}

    def _drawn(self, box: Box, found: Box, key: float, low: float, high: float) -> list[tuple[Box, Sequence[Need]]]:
        if settled := found.get(self.key_column) or box.get(self.key_column):
            least, most = found.get(self.key_column + 1) or box[self.key_column + 1]
            if settled[0] != key:
                return []
            low, high = max(low, least), min(high, most)
        return [({**found, **self.settling(key, low, high)}, ())] if low <= high else []

    def settling(self, key: float, low: float, high: float) -> Box:
        return {self.key_column: (key, key), self.key_column + 1: (low, high)}

    def _counts(self, box: Box, found: Box, group: int) -> Interval:
        return found.get(group) or box.get(group) or self.intervals.columns[group]

    def _aggregated(self, box: Box, found: Box, node: int, low: float, high: float) -> list[tuple[Box, Sequence[Need]]]:
        """All of a group's members are made alike. A table's rows are as they are, and one of them is taken."""
        op, rest, (each,), (domain,) = self._instructions[node]
        program, (least, most) = self._program, self.intervals.nodes[each]
        axes = [axis for axis in program.axes_of(int(domain)) if axis not in program.axes_of(rest)]
        if op is Op.POSITION_OF_GREATEST:
            # Which member is best cannot be told of members that are alike, but only whether any takes part.
            op, low, high = (Op.GREATEST, -HUGE / 2, HUGE) if high >= 0 else (Op.GREATEST, -HUGE, -HUGE)
        sent = [axis for axis in axes if FIRST_GROUP + axis % program.group_count not in self.intervals.row_columns]
        if not sent:
            return [
                (found, [Need(each, min(low, most), high)] if low > 0 or (op is Op.GREATEST and low > -HUGE) else ())
            ]
        *others, column = (axis % program.group_count for axis in sent)
        for other in others:
            fewest, greatest = self._counts(box, found, other)
            found = {**found, other: (min(max(fewest, 1.0), greatest), greatest)}
        fewest, greatest = self._counts(box, found, column)
        # Among the others of its own group, a member may leave itself out.
        spare = float(sent[-1] >= program.group_count)
        ways: list[tuple[Interval, list[Need]]] = []
        if op is Op.GREATEST:
            ways.append(((max(fewest, min(1.0 + spare, greatest), 1.0), greatest), [Need(each, low, high)]))
        else:
            needed = low / most if low > 0 < most else high / least if high < 0 > least else 1.0
            if (count := max(math.ceil(needed), fewest, 1.0)) <= greatest:
                ends = (end if abs(end) >= HUGE else end / count for end in (low, high))
                ways.append(((count, min(count + spare, greatest)), [Need(each, *ends)]))
        if not fewest and (low <= 0 <= high if op is Op.SUM else low <= -HUGE):
            ways.append(((0.0, 0.0), []))
        return [({**found, column: counts}, way) for counts, way in ways if counts[0] <= counts[1]]


def _before(needs: Sequence[Need], agenda: _Agenda) -> _Agenda:
    for need in reversed(needs):
        agenda = need, agenda
    return agenda
