"""Fuses common runs of instructions into one pass over the rows. Each gives exactly the bits of its parts."""

import math
from collections import Counter
from collections.abc import Sequence

from impel.ir.program import SATURATION, SHARED, Instruction, Op, Program, Result

_COMPLEMENT = (0, -1, 1, 0, 1)
_UNCHANGED = (0, 1, 0)
_RESPONSES = (Op.RESPONSE, Op.UNIT_RESPONSE, Op.ROOT_RESPONSE, Op.PRODUCT_RESPONSE, Op.STEP_RESPONSE)
_SATURATING = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.POWER, *_RESPONSES)
_GIVE_UNIT = (Op.RESCALE, Op.LOGISTIC, Op.LESS, Op.LESS_OR_EQUAL, Op.EQUAL)
_KEEP_UNIT = (Op.MULTIPLY, Op.SQRT, Op.MINIMUM, Op.MAXIMUM, Op.BROADCAST)


def fuse(program: Program, results: Sequence[Result]) -> list[Instruction]:
    """The instructions at their old positions. Those that were absorbed stay, and nothing reads them."""
    return _Fusion(program, results).fused()


class _Fusion:
    def __init__(self, program: Program, results: Sequence[Result]) -> None:
        self._instructions = [*program.instructions, Instruction(Op.CONSTANT, SHARED, (), (1.0,))]
        self._one, self._axes_of = len(program.instructions), program.axes_of
        self._readers = Counter(result.instruction for result in results)
        for position in reversed(range(self._one)):
            if position in self._readers:
                for operand in self._instructions[position].operands:
                    self._readers[operand] += 1
        # The columns that are known to lie in [0, 1].
        self._units: set[int] = set()

    def fused(self) -> list[Instruction]:
        rules = {
            Op.RESCALE: self._rescale,
            Op.LINE: self._line,
            Op.MULTIPLY: self._product,
            Op.ADD: self._sum,
            Op.MINIMUM: self._plateau,
            Op.WHERE: self._choice,
        }
        for position in sorted(self._readers):
            instruction = self._instructions[position]
            if self._is_unit(instruction):
                self._units.add(position)
            if instruction.op in rules:
                self._instructions[position] = rules[instruction.op](instruction) or instruction
        return self._instructions

    def _is_unit(self, instruction: Instruction) -> bool:
        op, _, operands, numbers = instruction
        if op in _KEEP_UNIT:
            return self._units.issuperset(operands)
        return op in _GIVE_UNIT or (op is Op.GAUSSIAN and numbers[2] < 0) or (op is Op.LINE and numbers[3:] == (0, 1))

    def _is_saturated(self, position: int) -> bool:
        """Whether a factor in [0, 1] leaves it within the bounds of arithmetic, which an input may lie beyond."""
        op, _, _, numbers = self._instructions[position]
        return position in self._units or op in _SATURATING or (op is Op.CONSTANT and abs(numbers[0]) <= SATURATION)

    def _absorbable(self, position: int, *ops: Op) -> Instruction | None:
        instruction = self._instructions[position]
        return instruction if instruction.op in ops and self._readers[position] == 1 else None

    def _bare_response(self, position: int) -> Instruction | None:
        response = self._absorbable(position, *_RESPONSES)
        return response if response and response.operands[1] == self._one else None

    def _constant(self, position: int) -> tuple[float, ...] | None:
        instruction = self._instructions[position]
        return instruction.numbers if instruction.op is Op.CONSTANT else None

    def _rescale(self, rescale: Instruction) -> Instruction | None:
        # The division then hides the wait for memory.
        load = self._absorbable(rescale.operands[0], Op.LOAD)
        if not load or len(self._axes_of(load.domain)) > 1:
            return None
        return Instruction(Op.LOAD_RESCALED, load.domain, (), load.numbers + rescale.numbers)

    def _line(self, line: Instruction) -> Instruction | None:
        (x,), (x_shift, slope, y_shift, *bounds) = line.operands, line.numbers
        inner = self._bare_response(x)
        if line.numbers == _COMPLEMENT and inner and not inner.numbers[2]:
            return inner._replace(numbers=(*inner.numbers[:2], 1.0, *inner.numbers[3:]))
        if x_shift != 0 or bounds != [0, 1]:
            return None
        op, operands = Op.RESPONSE, [x]
        if x in self._units and 0 <= y_shift <= 1 and 0 <= slope + y_shift <= 1:
            op = Op.UNIT_RESPONSE
            step = self._absorbable(x, Op.LESS_OR_EQUAL)
            if step and (edge := self._constant(step.operands[0])):
                numbers = (slope, y_shift, 0.0, *edge)
                return Instruction(Op.STEP_RESPONSE, line.domain, (step.operands[1], self._one), numbers)
            if core := self._absorbable(x, Op.SQRT, Op.MULTIPLY):
                op, operands = Op.ROOT_RESPONSE if core.op is Op.SQRT else Op.PRODUCT_RESPONSE, list(core.operands)
        return Instruction(op, line.domain, (operands[0], self._one, *operands[1:]), (slope, y_shift, 0.0))

    def _product(self, product: Instruction) -> Instruction | None:
        for other, factor in (product.operands, product.operands[::-1]):
            if self._is_saturated(other) and (response := self._bare_response(factor)):
                first, _, *rest = response.operands
                return response._replace(domain=product.domain, operands=(first, other, *rest))
        return None

    def _plateau(self, minimum: Instruction) -> Instruction | None:
        rise, fall = (self._absorbable(operand, Op.RESCALE) for operand in minimum.operands)
        if not rise or not fall or rise.operands != fall.operands:
            return None
        corners = (*rise.numbers, *reversed(fall.numbers))
        is_ordered = corners[0] < corners[1] <= corners[2] < corners[3] and math.isfinite(corners[3] - corners[0])
        return Instruction(Op.PLATEAU, minimum.domain, rise.operands, corners) if is_ordered else None

    def _scaled(self, position: int) -> tuple[int, float] | None:
        product = self._absorbable(position, Op.MULTIPLY)
        factor = product and self._constant(product.operands[1])
        return (product.operands[0], factor[0]) if product and factor else None

    def _sum(self, total: Instruction) -> Instruction | None:
        a, b = total.operands
        first, second = self._scaled(a), self._scaled(b)
        if first and second and self._units >= {first[0], second[0]} and abs(first[1]) + abs(second[1]) < SATURATION:
            return Instruction(Op.ADD_BOTH_SCALED, total.domain, (first[0], second[0]), (first[1], second[1]))
        for other, term in ((a, second), (b, first)):
            if term:
                return Instruction(Op.ADD_SCALED, total.domain, (term[0], other), term[1:])
        inner = self._absorbable(a, Op.ADD)
        if inner and self._units >= {*inner.operands, b}:
            return Instruction(Op.ADD_THREE, total.domain, (*inner.operands, b))
        return None

    def _choice(self, where: Instruction) -> Instruction | None:
        condition, then, otherwise = where.operands
        # Comparing again costs no more than reading the comparison, so it need not be the only reader.
        less = self._instructions[condition]
        if less.op is not Op.LESS:
            return None
        if mark := self._constant(then):
            return Instruction(Op.MARK_IF_LESS, where.domain, (*less.operands, otherwise), mark)
        clamp = self._absorbable(then, Op.LINE)
        quotient = clamp and clamp.numbers[:3] == _UNCHANGED and self._absorbable(clamp.operands[0], Op.DIVIDE)
        if clamp and quotient and self._constant(less.operands[0]) == (0,) and less.operands[1] == quotient.operands[1]:
            return Instruction(Op.AVERAGE, where.domain, (*quotient.operands, otherwise), clamp.numbers[3:])
        return None
