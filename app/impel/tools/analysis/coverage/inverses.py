"""For an instruction that should give a value in some interval, the ways in which its operands can see to that."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple, TypeAlias

from impel.ir.program import Instruction, Op
from impel.tools.analysis.coverage.intervals import HUGE, Interval


class Need(NamedTuple):
    """That an instruction's value lies in an interval. Of one that has a value for each member, for some member."""

    node: int
    low: float
    high: float


# Any one of the inner lists will do, and they are tried in order.
Ways: TypeAlias = list[list[Need]]

_WIDE, _EVERYDAY = 1e4, 10.0


def holds(node: int) -> Need:
    return Need(node, 0.5, HUGE)


def fails(node: int) -> Need:
    return Need(node, -HUGE, below(0.5))


def above(bound: float) -> float:
    return math.nextafter(bound, math.inf)


def below(bound: float) -> float:
    return math.nextafter(bound, -math.inf)


def positive(node: int) -> Need:
    return Need(node, 1e-300, HUGE)


def outside(node: int, low: float, high: float) -> Ways:
    return [[Need(node, -HUGE, below(low))], [Need(node, above(high), HUGE)]]


class Inverses:
    def __init__(self, random: Random) -> None:
        self._random = random

    def ways(self, instruction: Instruction, operands: Sequence[Interval], low: float, high: float) -> Ways:
        """A bound that the instruction cannot pass is given as HUGE."""
        op, _, nodes, numbers = instruction
        if op in _OF_ONE:
            ways = [[Need(nodes[0], min(ends), max(ends))] for ends in _OF_ONE[op](numbers, low, high)]
        elif op in (Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL):
            ways = self._compared(op, nodes, operands, low > 0) if low <= 0 <= high or low <= 1 <= high else []
        elif op in (Op.MINIMUM, Op.CONJOIN):
            each = [Need(node, math.sqrt(low) if op is Op.CONJOIN and low > 0 else low, HUGE) for node in nodes]
            ways = [[Need(node, low, high), *each] for node in nodes] if high < HUGE else [each]
        elif op in (Op.MAXIMUM, Op.DISJOIN):
            each = [Need(node, -HUGE, high / 2 if op is Op.DISJOIN else high) for node in nodes]
            ways = [[Need(node, low, high), *each] for node in nodes] if low > -HUGE else [each]
        elif op is Op.GATHER:
            ways = [[Need(nodes[0], low, high), Need(nodes[1], 0.0, HUGE)]]
        elif op is Op.WHERE:
            ways = [[Need(nodes[1], low, high), holds(nodes[0])], [Need(nodes[2], low, high), fails(nodes[0])]]
        elif op is Op.LENGTH:
            ways = [[Need(x, *((max(low, 0.0), high) if x == axis else (0.0, 0.0))) for x in nodes] for axis in nodes]
        elif op in (Op.ADD, Op.SUBTRACT):
            ways = self._summed(nodes, operands, 1.0 if op is Op.ADD else -1.0, low, high)
        elif op is Op.MULTIPLY:
            ways = self._multiplied(nodes, operands, low, high)
        else:
            ways = [[Need(nodes[0], *_scaled(low, high, operands[1][0]))]]
        self._random.shuffle(ways)
        return ways

    def _within(self, low: float, high: float) -> float:
        """A value of an everyday size, where the interval is vast."""
        if high - low > _WIDE:
            middle = min(max(0.0, low), high)
            low, high = max(low, middle - _EVERYDAY), min(high, middle + _EVERYDAY)
        return self._random.uniform(low, high)

    def _compared(self, op: Op, nodes: Sequence[int], operands: Sequence[Interval], is_true: bool) -> Ways:
        (a, b), ((a_low, a_high), (b_low, b_high)) = nodes, operands
        if op is Op.EQUAL and not is_true:
            return [way for pair in (1, -1) for way in self._compared(Op.LESS, nodes[::pair], operands[::pair], True)]
        if not is_true:
            return self._compared(Op.LESS if op is Op.LESS_OR_EQUAL else Op.LESS_OR_EQUAL, (b, a), operands[::-1], True)
        low, high = max(a_low, b_low), min(a_high, b_high)
        if low > high:
            return [[]] if op is not Op.EQUAL and a_high < b_low else []
        borders = dict.fromkeys([self._within(low, high), low, high])
        if op is Op.EQUAL:
            return [[Need(a, each, each), Need(b, each, each)] for each in borders]
        if op is Op.LESS_OR_EQUAL:
            return [[Need(a, -HUGE, each), Need(b, each, HUGE)] for each in borders]
        if a_low == a_high:
            return [[Need(b, above(a_low), HUGE)]]
        return [[Need(a, -HUGE, below(each)), Need(b, each, HUGE)] for each in borders]

    def _summed(self, nodes: Sequence[int], operands: Sequence[Interval], sign: float, low: float, high: float) -> Ways:
        (a, b), (a_low, a_high), (b_low, b_high) = nodes, operands[0], _scaled(*operands[1], sign)
        if b_low == b_high:
            return [[Need(a, low - b_low, high - b_low)]]
        if a_low == a_high:
            return [[Need(b, *_scaled(low - a_low, high - a_low, sign))]]
        least, most = max(b_low, low - a_high), min(b_high, high - a_low)
        ways = []
        for part in dict.fromkeys([self._within(least, most), (least + most) / 2]) if least <= most else ():
            rest = _scaled(part if low > -HUGE else -HUGE, part if high < HUGE else HUGE, sign)
            ways.append([Need(a, low - part, high - part), Need(b, *rest)])
        return ways

    def _multiplied(self, nodes: Sequence[int], operands: Sequence[Interval], low: float, high: float) -> Ways:
        (a, b), ((a_low, a_high), (b_low, b_high)) = nodes, operands
        if a == b:
            ends = math.sqrt(max(low, 0.0)), math.sqrt(max(high, 0.0))
            return [[Need(a, *each)] for each in _of_abs((), *ends)] if high >= 0 else []
        for node, (least, most) in ((a, operands[1]), (b, operands[0])):
            if least == most:
                return [[Need(node, *_scaled(low, high, 1 / least))]] if least else []
        if min(a_low, b_low) >= 0 and high >= HUGE:
            share = math.sqrt(low / (a_high * b_high))
            return [[Need(a, share * a_high, HUGE), Need(b, share * b_high, HUGE)]]
        factors = [(a, b, self._within(b_low, b_high)), (a, b, b_high), (b, a, a_high)]
        return [[Need(one, *_scaled(low, high, 1 / x)), Need(other, x, x)] for one, other, x in factors if x]


def _scaled(low: float, high: float, factor: float) -> Interval:
    ends = [math.copysign(HUGE, each * factor) if abs(each) >= HUGE else each * factor for each in (low, high)]
    return min(ends), max(ends)


def _shifted(interval: Interval, offset: float) -> Interval:
    return interval[0] + offset, interval[1] + offset


def _of_abs(_: Sequence[float], low: float, high: float) -> list[Interval]:
    return [(low, high), (-high, -low)] if low > 0 else [(-high, high)]


def _of_line(numbers: Sequence[float], low: float, high: float) -> list[Interval]:
    x_shift, slope, y_shift, *_ = numbers
    return [_shifted(_scaled(low - y_shift, high - y_shift, 1 / slope), x_shift)] if slope else []


def _of_logistic(numbers: Sequence[float], low: float, high: float) -> list[Interval]:
    odds = [-HUGE if each <= 0 else HUGE if each >= 1 else math.log(each / (1 - each)) for each in (low, high)]
    return [_shifted(_scaled(odds[0], odds[1], 1 / numbers[1]), numbers[0])] if numbers[1] else []


def _of_gaussian(numbers: Sequence[float], low: float, high: float) -> list[Interval]:
    centre, scale, sign = numbers
    squares = sorted(sign * (math.log(each) if each > 0 else -HUGE) for each in (low, high))
    spreads = _of_abs((), *(math.sqrt(max(each, 0.0)) for each in squares))
    return [_shifted(_scaled(*each, 1 / scale), centre) for each in spreads] if scale else []


def _of_polyline(numbers: Sequence[float], low: float, high: float) -> list[Interval]:
    xs, ys = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    found: list[Interval] = []
    for (x, y), (next_x, next_y) in pairwise(zip([-HUGE, *xs, HUGE], [ys[0], *ys, ys[-1]], strict=True)):
        least, most = max(low, min(y, next_y)), min(high, max(y, next_y))
        if least > most or x == next_x:
            continue
        if y != next_y:
            shares = sorted((each - y) / (next_y - y) for each in (least, most))
            x, next_x = (x * (1 - share) + next_x * share for share in shares)
        found.append((found.pop()[0] if found and found[-1][1] >= x else x, next_x))
    return found


def _of_pick(cells: Sequence[float], low: float, high: float) -> list[Interval]:
    """Each run of positions whose cells will do. Before the first comes none, which gives 0."""
    runs = groupby(range(-1, len(cells)), lambda position: low <= (cells[position] if position >= 0 else 0) <= high)
    return [(float(run[0]), float(run[-1])) for is_fit, positions in runs if is_fit for run in [list(positions)]]


def _of_rounding(offset: float) -> Callable[[Sequence[float], float, float], list[Interval]]:
    def inverse(_: Sequence[float], low: float, high: float) -> list[Interval]:
        least, most = math.ceil(low), math.floor(high)
        return [(above(least + offset), below(most + offset + 1))] if least <= most else []

    return inverse


_OF_ONE: dict[Op, Callable[[Sequence[float], float, float], list[Interval]]] = {
    Op.BROADCAST: lambda _, low, high: [(low, high)],
    Op.ABS: _of_abs,
    Op.SQRT: lambda _, low, high: [(low * low if low > 0 else -HUGE, min(high * high, HUGE))],
    Op.FLOOR: _of_rounding(0.0),
    Op.ROUND: _of_rounding(-0.5),
    Op.CEIL: _of_rounding(-1.0),
    Op.RESCALE: lambda ends, low, high: [_shifted(_scaled(low, high, ends[1] - ends[0]), ends[0])],
    Op.LINE: _of_line,
    Op.LOGISTIC: _of_logistic,
    Op.GAUSSIAN: _of_gaussian,
    Op.POLYLINE: _of_polyline,
    Op.PICK: _of_pick,
}
_OF_SEVERAL = {Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL, Op.MINIMUM, Op.MAXIMUM, Op.CONJOIN, Op.DISJOIN, Op.WHERE}
_OF_SEVERAL |= {Op.LENGTH, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.GATHER}


def has_inverse(instructions: Sequence[Instruction], node: int) -> bool:
    op, _, operands, _ = instructions[node]
    if op is Op.DIVIDE:
        divisor = instructions[operands[1]]
        return divisor.op is Op.CONSTANT and divisor.numbers[0] != 0
    return op in _OF_ONE or op in _OF_SEVERAL
