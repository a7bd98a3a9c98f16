"""The operators of Octave's toolkit as expressions, which hold for degrees outside 0 to 1 as well."""

from collections.abc import Sequence
from typing import NamedTuple

from impel.tools.importers.fuzzy.derived import named
from impel.tools.importers.fuzzy.memberships import filled
from impel.tools.importers.fuzzy.systems import Formula, System


class Operator(NamedTuple):
    """`pair` joins a and b. `run` is the function or the sign that joins any number at once, if there is one."""

    is_and: bool
    pair: str
    run: str = ""

    def of(self, a: Formula, b: Formula, line: int) -> Formula:
        return filled(self.pair, line, a=a, b=b)


ZERO: Formula = ["0"]
MIN, MAX = Operator(True, "min({a}, {b})", "min"), Operator(False, "max({a}, {b})", "max")
PRODUCT, SUM = Operator(True, "{a} * {b}", "*"), Operator(False, "{a} + {b}", "+")
# In this form it is exactly 1 if an operand is, which a drastic product tests for.
_PROBABILISTIC = Operator(False, "{a} + {b} * (1 - {a})")
_BOUNDED = Operator(True, "max(0, {a} + {b} - 1)"), Operator(False, "min(1, {a} + {b})")
OPERATORS = {
    "min": MIN,
    "max": MAX,
    "prod": PRODUCT,
    "sum": SUM,
    "probor": _PROBABILISTIC,
    "algebraic_product": PRODUCT,
    "algebraic_sum": _PROBABILISTIC,
    "bounded_difference": _BOUNDED[0],
    "bounded_sum": _BOUNDED[1],
    "einstein_product": Operator(True, "{a} * {b} / (2 - ({a} + {b} - {a} * {b}))"),
    "einstein_sum": Operator(False, "({a} + {b}) / (1 + {a} * {b})"),
    "hamacher_product": Operator(True, "{a} * {b} / ({a} + {b} - {a} * {b})"),
    # Multiplied out, it would lose all its digits near 1.
    "hamacher_sum": Operator(
        False, "({a} * (1 - {b}) + {b} * (1 - {a})) / ({a} * (1 - {b}) + (1 - {a})) if {a} * {b} != 1 else 1"
    ),
    "drastic_product": Operator(True, "min({a}, {b}) if max({a}, {b}) == 1 else 0"),
    "drastic_sum": Operator(False, "max({a}, {b}) if min({a}, {b}) == 0 else 1"),
}


def run_of(operator: Operator, operands: Sequence[Formula], line: int) -> Formula:
    """For an operator that has a `run`."""
    if len(operands) < 2:
        return operands[0] if operands else [str(int(operator.is_and))]
    is_call = operator.run.isalpha()
    formula: Formula = []
    for operand in operands:
        text = "".join(part for part in operand if isinstance(part, str))
        is_bare = is_call or (operator is SUM and not any(word in text for word in (" if ", "=", "<", ">")))
        formula += [", " if is_call else f" {operator.run} ", *(operand if is_bare else filled("{a}", line, a=operand))]
    return [f"{operator.run}(", *formula[1:], ")"] if is_call else formula[1:]


def any_of(conditions: Sequence[Formula]) -> Formula:
    return [part for each in conditions for part in (" or ", *each)][1:]


def joined(
    system: System, name: str, line: int, operator: Operator, operands: Sequence[Formula], is_unit: bool
) -> Formula:
    """Where a pair repeats its operands, each step is a value, or the text would double with every operand.

    `is_unit` tells that every operand lies from 0 to 1.
    """
    if operator.run or not operands:
        return run_of(operator, operands, line)
    if operator in _BOUNDED and not is_unit:
        # They bound even a lone operand.
        operands = [[str(int(operator.is_and))], *operands]
    total = operands[0]
    for operand in operands[1:]:
        a, b = (named(system, f"{name}_step", line, each) for each in (total, operand))
        total = operator.of(a, b, line)
    return total
