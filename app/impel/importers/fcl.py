"""The Fuzzy Control Language of IEC 61131-7, and jFuzzyLogic's dialect of it."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from impel.importers import shapes
from impel.importers.formulas import FUNCTIONS, rewritten
from impel.importers.reading import NUMBER, Cursor, FaultError, Remark, Token, chosen, number_of
from impel.importers.sentences import RuleReader
from impel.importers.systems import Block, Output, System, Term, Variable, find, lookup
from impel.wording import quoted

_TOKEN = re.compile(
    rf"(?P<skipped>\s+|\(\*.*?\*\)|/\*.*?\*/|//[^\n]*)|(?P<unclosed>\(\*|/\*)|:=|\.\.|[-+]?{NUMBER}(?!\w)|[-+]?\w+(?:-\w+)*|\S",
    re.DOTALL,
)
# Each AND with the OR that is its dual.
_PAIRS = (
    (("MIN",), "min", ("MAX",), "max"),
    (("PROD",), "product", ("ASUM", "PROBOR"), "probabilistic"),
    (("BDIF",), "bounded", ("BSUM",), "bounded"),
    (("DMIN", "DPROD"), "drastic", ("DMAX", "DSUM"), "drastic"),
    (("EPROD",), "einstein", ("EINSTEIN", "ESUM"), "einstein"),
    (("HAMACHER", "HPROD"), "hamacher", ("HSUM",), "hamacher"),
    (("NIPMIN", "NMIN"), "nilpotent", ("NIPMAX", "NMAX"), "nilpotent"),
)
_AND = {word: (and_, or_) for words, and_, _, or_ in _PAIRS for word in words}
_OR = {word: (and_, or_) for _, and_, words, or_ in _PAIRS for word in words}
_ACCUMULATIONS = {**{word: or_ for word, (_, or_) in _OR.items()}, "SUM": "sum", "NSUM": "bounded"}
_METHODS = {
    "COG": "centroid",
    "COGS": "weighted_average",
    "COGF": "weighted_average",
    "COA": "bisector",
    "MM": "mean_of_max",
    "LM": "smallest_of_max",
    "RM": "largest_of_max",
}
# Our shape, and where each of its parameters stands in the file.
_SHAPES = {
    "TRIAN": ("triangle", (0, 1, 2)),
    "TRAPE": ("trapezoid", (0, 1, 2, 3)),
    "GAUSS": ("gaussian", (0, 1)),
    "GAUSS2": ("gaussian_product", (0, 1, 2, 3)),
    "GBELL": ("bell", (2, 0, 1)),
    "SIGM": ("sigmoid", (1, 0)),
    "COSINE": ("cosine", (1, 0)),
    "DSIGM": ("sigmoid_difference", (1, 0, 2, 3)),
}
_FUNCTIONS = {**FUNCTIONS, "log": FUNCTIONS["log10"]}
_STATEMENTS = ("term", "method", "default", "range", "accu", "end_fuzzify", "end_defuzzify")
_IS_NUMBER = re.compile(rf"[-+]?({NUMBER}|inf)", re.IGNORECASE).fullmatch


def read_fcl(text: str) -> list[System]:
    cursor, systems = Cursor(_tokens(text), text.rstrip().count("\n") + 1), list[System]()
    while cursor.peek().text or not systems:
        systems.append(_FunctionBlock(cursor).read())
    return systems


def _tokens(text: str) -> Iterator[Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        if match["unclosed"]:
            raise FaultError(line, "This comment is never closed.")
        if not match["skipped"]:
            yield Token(match[0], line)
        line += match[0].count("\n")


class _FunctionBlock:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._system = System()
        self._described: set[Variable] = set()

    def read(self) -> System:
        cursor, system = self._cursor, self._system
        parts: dict[str, Callable[[], None]] = {
            "var_input": partial(self._declare, Variable, system.inputs),
            "var_output": partial(self._declare, Output, system.outputs),
            "var": partial(self._skip_to, "end_var"),
            "option": partial(self._skip_to, "end_option"),
            "options": partial(self._skip_to, "end_options"),
            "fuzzify": self._fuzzify,
            "defuzzify": self._defuzzify,
            "ruleblock": self._rule_block,
        }
        cursor.expect("function_block")
        system.name = "" if cursor.is_at(*parts, "end_function_block") else cursor.take("a name").text
        while not cursor.accept("end_function_block"):
            if not cursor.is_at(*parts):
                cursor.fail("a part such as FUZZIFY or RULEBLOCK, or END_FUNCTION_BLOCK")
            parts[cursor.take().text.lower()]()
        for output in [each for each in system.outputs if not each.terms]:
            system.remarks.append(Remark(output.line, f"{output.name} has no terms, so it is always its default."))
            output.terms, output.defuzzify = [Term("none", output.line, "singleton", 0)], "weighted_average"
        for variable in system.variables:
            variable.range = variable.range or _span_of(variable)
        for output in system.outputs:
            output.aggregation, output.default = output.aggregation or "sum", output.default or 0.0
        return system

    def _skip_to(self, end: str) -> None:
        while not self._cursor.accept(end):
            self._cursor.take(end.upper())

    def _number(self) -> float:
        cursor = self._cursor
        sign = -1 if cursor.accept("-") else 1
        text, line = cursor.take("a number")
        if not _IS_NUMBER(text) and lookup(text, self._system.variables):
            raise FaultError(line, f"A term that moves with the variable {quoted(text)} cannot be carried over.")
        return sign * number_of(text, line)

    def _declare(self, kind: type[Variable], declared: list[Any]) -> None:
        cursor = self._cursor
        while not cursor.accept("end_var"):
            if cursor.peek(1).text in (":=", "(") and declared and cursor.accept("range"):
                declared[-1].range = self._range()
                continue
            names = [cursor.take("END_VAR")]
            while cursor.accept(","):
                names.append(cursor.take())
            cursor.expect(":")
            cursor.take("a type")
            start = self._number() if cursor.accept(":=") else None
            cursor.accept(";")
            declared += [kind(name.text, name.line, default=start) for name in names]

    def _range(self) -> tuple[float, float] | None:
        cursor = self._cursor
        cursor.accept(":=", "=")
        cursor.expect("(")
        low = self._number()
        cursor.expect("..")
        high = self._number()
        cursor.expect(")")
        cursor.accept(";")
        return (low, high) if math.isfinite(high - low) else None

    def _subject(self, variable: Variable, line: int) -> None:
        if variable in self._described:
            raise FaultError(line, f"{variable.name} has been given its terms already.")
        self._described.add(variable)

    def _fuzzify(self) -> None:
        cursor = self._cursor
        variable = find(name := cursor.take("a variable"), self._system.inputs, "input")
        self._subject(variable, name.line)
        while not cursor.accept("end_fuzzify"):
            if not self._term_or_range(variable):
                cursor.fail("TERM, RANGE or END_FUZZIFY")

    def _term_or_range(self, variable: Variable) -> bool:
        if self._cursor.accept("term"):
            variable.terms.append(self._term(variable))
        elif self._cursor.accept("range"):
            variable.range = self._range()
        else:
            return self._cursor.accept(";")
        return True

    def _defuzzify(self) -> None:
        cursor = self._cursor
        output = find(name := cursor.take("an output"), self._system.outputs, "output")
        self._subject(output, name.line)
        while not cursor.accept("end_defuzzify"):
            if cursor.accept("method"):
                output.defuzzify = chosen(_METHODS, *self._setting(), "method")
            elif cursor.accept("accu"):
                output.aggregation = self._accumulation()
            elif cursor.accept("default"):
                cursor.accept(":=", "=", ":")
                if not cursor.is_at("nc"):
                    output.default = None if math.isnan(number := self._number()) else number
                cursor.accept("|")
                output.keeps_last = cursor.accept("nc")
            elif not self._term_or_range(output):
                cursor.fail("TERM, METHOD, DEFAULT, RANGE or END_DEFUZZIFY")
        firsts: dict[str, Term] = {}
        for term in output.terms if output.defuzzify == "weighted_average" else ():
            if term.shape == "singleton" and (twin := firsts.setdefault(repr(term.value), term)) is not term:
                message = f"{term.name} lies where {twin.name} does. Each counts by itself, as in the standard."
                self._system.remarks.append(Remark(term.line, f"{message} jFuzzyLogic accumulates them as one."))
            if term.shape not in ("singleton", "expression"):
                raise FaultError(term.line, f"This method averages singletons, and {quoted(term.name)} is none.")

    def _setting(self) -> tuple[str, int]:
        self._cursor.accept(":", ":=")
        return self._cursor.take("a method")

    def _accumulation(self) -> str:
        word, line = self._setting()
        if word.upper() == "NSUM":
            message = "NSUM was read as a sum that stops at 1, as jFuzzyLogic does. For the standard's, write SUM."
            self._system.remarks.append(Remark(line, message))
        return chosen(_ACCUMULATIONS, word, line, "accumulation")

    def _term(self, variable: Variable) -> Term:
        cursor = self._cursor
        name, line = cursor.take("a term's name")
        cursor.expect(":=", "=")
        if cursor.is_at("("):
            return shapes.points(name, line, self._pairs())
        if cursor.accept("singletons"):
            return _spikes(name, line, self._pairs(), isinstance(variable, Output))
        if cursor.accept("function"):
            return self._function(name, line, variable)
        if cursor.is_at("-") or _IS_NUMBER(cursor.peek().text) or lookup(cursor.peek().text, self._system.variables):
            return shapes.shaped(name, line, "singleton", [self._number()])
        shape, order = chosen(_SHAPES, cursor.take("a shape").text, line, "shape")
        numbers = []
        while not cursor.is_at(";", "", *_STATEMENTS):
            numbers.append(self._number())
        shapes.require_count(name, line, numbers, len(order))
        if shape == "sigmoid_difference":
            return shapes.clipped_difference(name, line, numbers)
        if shape == "cosine":
            # The file gives half of its width.
            numbers[0] *= 2
        return shapes.shaped(name, line, shape, [numbers[place] for place in order])

    def _pairs(self) -> list[float]:
        cursor, numbers = self._cursor, list[float]()
        while cursor.is_at("(") or not numbers:
            cursor.expect("(")
            numbers.append(self._number())
            cursor.expect(",")
            numbers.append(self._number())
            cursor.expect(")")
            cursor.accept(",")
        return numbers

    def _function(self, name: str, line: int, variable: Variable) -> Term:
        words = []
        while not self._cursor.is_at(";", "", *_STATEMENTS):
            words.append(self._cursor.take().text)
        is_value = isinstance(variable, Output)

        def resolve(word: str) -> str | Variable | None:
            found = lookup(word, self._system.variables)
            return found if is_value else "x" if found is variable else None

        formula = rewritten(" ".join(words), line, resolve, _FUNCTIONS)
        return Term(name, line, "expression" if is_value else "function", formula)

    def _rule_block(self) -> None:
        cursor, accumulation, keywords = self._cursor, None, ("and", "or", "act", "accu", "rule", "end_ruleblock")
        line, written = cursor.peek().line, None
        block = Block("" if cursor.is_at(*keywords) else cursor.take("a name").text, line, "", "min", "max", "min")
        while not cursor.accept("end_ruleblock"):
            if cursor.is_at("and", "or"):
                block.and_, block.or_ = written = self._operators(written)
            elif cursor.accept("act"):
                block.implication = chosen(_AND, *self._setting(), "activation")[0]
            elif cursor.accept("accu"):
                accumulation = self._accumulation()
            elif cursor.accept("rule"):
                if not cursor.is_at(":", "if"):
                    cursor.take("the rule's number")
                cursor.accept(":")
                block.rules += (rules := RuleReader(cursor, self._system, binds_equally=True).rules())
                if any(each.hedges for rule in rules for each in rule.conclusions):
                    raise FaultError(rules[0].line, "FCL gives no meaning to NOT or a hedge in a conclusion.")
            elif not cursor.accept(";"):
                cursor.fail("RULE, AND, OR, ACT, ACCU or END_RULEBLOCK")
        for output in dict.fromkeys(each.output for rule in block.rules for each in rule.conclusions):
            if accumulation and output.aggregation not in (None, accumulation):
                message = f"{output.name} is accumulated in another way elsewhere. Give its rule blocks the same ACCU."
                raise FaultError(line, message)
            output.aggregation = accumulation or output.aggregation or "sum"
        self._system.blocks.append(block)

    def _operators(self, earlier: tuple[str, str] | None) -> tuple[str, str]:
        """Either line sets both, as duals, and the later one wins."""
        is_and = self._cursor.take().text.lower() == "and"
        word, line = self._setting()
        pair = chosen(_AND if is_and else _OR, word, line, "operator")
        if earlier not in (pair, None):
            self._system.remarks.append(Remark(line, "AND and OR are not duals here. This later line sets both."))
        return pair


def _spikes(name: str, line: int, numbers: list[float], is_output: bool) -> Term:
    pairs = sorted(zip(numbers[::2], numbers[1::2], strict=True))
    if len(pairs) == 1:
        return shapes.shaped(name, line, "singleton", numbers[:1], numbers[1])
    if is_output:
        raise FaultError(line, "An output's term of several singletons cannot be carried over. Make each a term.")
    return shapes.points(name, line, [number for x, y in pairs for number in (x, 0, x, y, x, 0)])


def _span_of(variable: Variable) -> tuple[float, float] | None:
    """Without a RANGE, a variable spans its terms."""
    ends = [end for term in variable.terms for end in _ends_of(term) if math.isfinite(end)]
    if not ends:
        return None
    return (min(ends), max(ends)) if min(ends) < max(ends) else (ends[0] - 1, ends[0] + 1)


def _ends_of(term: Term) -> list[float]:
    def around(centre: float, reach: float) -> list[float]:
        return [centre - reach, centre + reach]

    def of_sigmoid(centre: float, slope: float) -> list[float]:
        return around(centre, 9 / abs(slope)) if slope else []

    match term.shape, term.value:
        case "gaussian", [mean, sd]:
            return around(mean, 4 * sd)
        case "gaussian_product", [left, left_sd, right, right_sd]:
            return [left - 4 * left_sd, right + 4 * right_sd]
        case "bell", [centre, width, slope] if slope > 0.01:
            # Out to a degree of 0.001.
            return around(centre, width * 999 ** (1 / (2 * slope)))
        case "sigmoid", [centre, slope]:
            return of_sigmoid(centre, slope)
        case "sigmoid_difference", [left, rising, falling, right]:
            return of_sigmoid(left, rising) + of_sigmoid(right, falling)
        case "cosine", [centre, width]:
            return around(centre, width / 2)
        case "points", pairs:
            return [x for x, _ in pairs]
        case "singleton", x:
            return [x]
    return list(term.value) if term.shape in ("triangle", "trapezoid", "ramp") else []
