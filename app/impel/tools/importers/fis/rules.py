"""The rules of a .fis file. A term is given by its number: negative for "not", and with a hedge as its fraction."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from impel.tools.importers.fis.arithmetic import OPERATORS, joined
from impel.tools.importers.fis.sections import built_in, numbers_in
from impel.tools.importers.fuzzy import derived
from impel.tools.importers.fuzzy.dialects import FUZZYLITE, OCTAVE
from impel.tools.importers.fuzzy.memberships import at, filled
from impel.tools.importers.fuzzy.systems import (
    Block,
    Conclusion,
    Formula,
    Joined,
    Output,
    Rule,
    System,
    Term,
    Test,
    Variable,
)
from impel.tools.importers.reading import FaultError, Token
from impel.wording import counted

_Kind = TypeVar("_Kind", bound=Variable)

RULE = re.compile(r"([^,()]*),([^,()]*)\((.*)\)\s*:\s*([12])(?:\.0*)?")
# FuzzyLite adds up its hedges' hundredths. These sums have one reading.
_SUMS = {
    0: "",
    1: "seldom",
    5: "somewhat",
    10: "somewhat somewhat",
    20: "very",
    25: "",
    30: "extremely",
    40: "very very",
}
_ANY = 99
# In Octave the hundredths are ten times a power.
_POWERS = {0.25: "somewhat somewhat", 0.5: "somewhat", 1: "", 2: "very", 4: "very very"}


class Connective(NamedTuple):
    """What a rule's 1 or 2 stands for: "and", "or" or "sum", the file's word for it, and the block for its rules."""

    operator: str
    word: Token
    block: Block


class Part(NamedTuple):
    term: Term | None
    is_negated: bool
    hundredths: int

    @property
    def power(self) -> float:
        return self.hundredths / 10 or 1

    def hedges(self, words: str) -> tuple[str, ...]:
        return ("not",) * self.is_negated + tuple(words.split())

    def applied(self, degrees: NDArray[np.float64]) -> NDArray[np.float64]:
        # As in an expression, a root of a negative number is 0.
        with np.errstate(invalid="ignore"):
            raised = np.nan_to_num(degrees**self.power)
        return 1 - raised if self.is_negated else raised


class WrittenRule(NamedTuple):
    line: int
    tested: list[tuple[Variable, Part]]
    concluded: list[tuple[Output, Part]]
    weight: float
    connective: str

    @property
    def has_bounded_tests(self) -> bool:
        return not any(part.term and part.term.is_unbounded for _, part in self.tested)

    def is_unit(self, connectives: dict[str, Connective]) -> bool:
        """Whether its degree always lies from 0 to 1."""
        is_sum = connectives[self.connective].operator == "sum" and len(self.tested) > 1
        return 0 <= self.weight <= 1 and self.has_bounded_tests and not is_sum


def parsed_rule(token: Token, system: System, tool: str | None) -> WrittenRule:
    line = token.line
    if not (match := RULE.fullmatch(token.text)):
        message = 'A rule reads "1 2, 3 (1) : 1": the terms of the inputs, of the outputs, a weight, and 1 or 2.'
        raise FaultError(line, message)
    tested = _parts(match[1], line, system.inputs, "input", tool)
    if tool == FUZZYLITE and not tested:
        message = "This rule has no condition: FuzzyLite leaves out one that reads an output. Import the .fll or .fcl."
        raise FaultError(line, message)
    if len(weights := numbers_in(match[3], line)) != 1:
        raise FaultError(line, "A rule has one weight. Write a decimal point, not a comma.")
    if tool != OCTAVE and not 0 <= weights[0] <= 1:
        raise FaultError(line, f"A weight lies between 0 and 1, so {weights[0]:g} cannot be carried over.")
    return WrittenRule(line, tested, _parts(match[2], line, system.outputs, "output", tool), weights[0], match[4])


def _parts(text: str, line: int, variables: Sequence[_Kind], noun: str, tool: str | None) -> list[tuple[_Kind, Part]]:
    numbers, parts = numbers_in(text, line), []
    if len(numbers) != len(variables):
        raise FaultError(line, f"This rule has {counted(len(numbers), noun)}, and the system {len(variables)}.")
    for variable, number in zip(variables, numbers, strict=True):
        if tool == FUZZYLITE and noun == "input" and abs(number) == _ANY / 100:
            parts.append((variable, Part(None, number < 0, 0)))
        elif 1 <= abs(number) < len(variable.terms) + 1:
            hundredths = math.floor(abs(number) % 1 * 100 + 0.5)
            parts.append((variable, Part(variable.terms[int(abs(number)) - 1], number < 0, hundredths)))
        elif number and (tool, noun, abs(number) < 1) != (OCTAVE, "output", True):
            raise FaultError(line, f"{variable.name} has no term number {abs(number):g}.")
    return parts


class RuleWriter:
    """`aggregation` is that of a rule set."""

    def __init__(self, system: System, tool: str | None, is_sugeno: bool, aggregation: str) -> None:
        self._system = system
        self._tool = tool
        self._is_sugeno = is_sugeno
        self._aggregation = aggregation

    def fits(self, rule: WrittenRule, connectives: dict[str, Connective]) -> bool:
        """Whether a rule set can express it."""
        block = connectives[rule.connective].block
        return rule.is_unit(connectives) or self._can_cap(rule, block) or self._can_split(rule, block)

    def _can_cap(self, rule: WrittenRule, block: Block) -> bool:
        """No set is higher than 1, so a greater degree cuts it as 1 does."""
        return not self._is_sugeno and block.implication == "min" and rule.weight >= 0 and rule.has_bounded_tests

    def _can_split(self, rule: WrittenRule, block: Block) -> bool:
        """Where all is linear, a sum of tests is a rule for each."""
        is_plain = all(part[1:] == (False, 0) for _, part in rule.concluded)
        is_linear = self._aggregation == "sum" and (is_plain if self._is_sugeno else block.implication == "product")
        return is_linear and 0 <= rule.weight <= 1 and rule.has_bounded_tests

    def write(self, rule: WrittenRule, connectives: dict[str, Connective]) -> None:
        line, block = rule.line, connectives[rule.connective].block
        if rule.is_unit(connectives):
            self._conclude(block, self._sentence(rule, connectives), rule.concluded)
        elif self._can_cap(rule, block):
            test = derived.degree(self._system, f"rule_at_line_{line}", line, self._formula(rule, connectives))
            self._conclude(block, Rule(line, test, ()), rule.concluded)
        elif self._can_split(rule, block):
            for each in rule.tested:
                self._conclude(block, Rule(line, self._test(*each, line), (), rule.weight), rule.concluded)
        else:
            raise FaultError(line, "A sum can take this rule's degree above 1, which cannot be carried over here.")

    def degree(self, rule: WrittenRule, connectives: dict[str, Connective]) -> Formula:
        """Writes the rule without its conclusions, and gives what reads its degree."""
        system, block = self._system, connectives[rule.connective].block
        if rule.is_unit(connectives):
            return [derived.strength(system, block, self._sentence(rule, connectives))]
        return derived.named(system, f"{system.name}_line_{rule.line}", rule.line, self._formula(rule, connectives))

    def _sentence(self, rule: WrittenRule, connectives: dict[str, Connective]) -> Rule:
        operator = "and" if connectives[rule.connective].operator == "and" else "or"
        tests = tuple(self._test(*each, rule.line) for each in rule.tested)
        return Rule(rule.line, Joined(operator, tests), (), rule.weight)

    def _formula(self, rule: WrittenRule, connectives: dict[str, Connective]) -> Formula:
        line, degrees = rule.line, list[Formula]()
        for variable, part in rule.tested:
            if part.term and part.term.is_unbounded:
                degree = at(part.term.value, [variable])
                degree = degree if part.power == 1 else filled("{d} ^ {p}", line, d=degree, p=part.power)
                degrees.append(filled("1 - {d}", line, d=degree) if part.is_negated else degree)
            else:
                degrees.append([self._test(variable, part, line)])
        operator = built_in(OPERATORS, *connectives[rule.connective].word, "operator")
        name = f"{self._system.name}_line_{line}"
        total = joined(self._system, name, line, operator, degrees, rule.has_bounded_tests)
        return total if rule.weight == 1 else filled("{w} * {t}", line, w=rule.weight, t=total)

    def _test(self, variable: Variable, part: Part, line: int) -> Test:
        if self._tool == FUZZYLITE or part.term is None:
            return Test(variable, _summed_hedges(part, line), part.term)
        if part.power in _POWERS:
            return Test(variable, part.hedges(_POWERS[part.power]), part.term)
        return Test(variable, part.hedges(""), derived.reshaped(variable, part.term, part.power, is_negated=False))

    def _conclude(self, block: Block, rule: Rule, concluded: list[tuple[Output, Part]]) -> None:
        conclusions = []
        for output, part in concluded:
            term, root = part.term, 1 / part.power
            assert term is not None
            if self._tool == FUZZYLITE:
                conclusions.append(Conclusion(output, _summed_hedges(part, rule.line), term))
            elif not self._is_sugeno:
                # MATLAB and Octave reshape the set, where FuzzyLite bends the rule's degree.
                is_plain = part.power == 1 and not part.is_negated
                shape = term if is_plain else derived.reshaped(output, term, part.power, part.is_negated)
                conclusions.append(Conclusion(output, (), shape))
            elif root in _POWERS:
                conclusions.append(Conclusion(output, part.hedges(_POWERS[root]), term))
            else:
                formula = filled("{w} ^ {p}", rule.line, w=[derived.strength(self._system, block, rule)], p=root)
                test = derived.degree(self._system, f"rule_at_line_{rule.line}", rule.line, formula)
                block.rules.append(Rule(rule.line, test, (Conclusion(output, part.hedges(""), term),)))
        block.rules.append(rule._replace(conclusions=tuple(conclusions)))


def _summed_hedges(part: Part, line: int) -> tuple[str, ...]:
    if part.hundredths not in _SUMS:
        message = (
            f"FuzzyLite saves several hedges as their sum, and .{part.hundredths:02} does not tell which they were."
        )
        raise FaultError(line, f"{message} Import the .fll or .fcl.")
    return part.hedges(_SUMS[part.hundredths])
