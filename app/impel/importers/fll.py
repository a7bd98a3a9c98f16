"""The FuzzyLite Language."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from impel.importers import shapes
from impel.importers.formulas import rewritten
from impel.importers.reading import Cursor, FaultError, Remark, Token, chosen, number_of
from impel.importers.sentences import RuleReader
from impel.importers.systems import (
    Block,
    Condition,
    Joined,
    Output,
    Rule,
    System,
    Term,
    Test,
    Variable,
    lookup,
    tests_in,
    uses,
)
from impel.schema.fuzzy import WEIGHTED_METHODS
from impel.wording import quoted, suggest_or_list

_OF_VARIABLES = ("description", "enabled", "range", "lock-range", "term")
_KEYS = {
    "engine": ("description",),
    "inputvariable": _OF_VARIABLES,
    "outputvariable": (*_OF_VARIABLES, "aggregation", "defuzzifier", "default", "lock-previous"),
    "ruleblock": ("description", "enabled", "conjunction", "disjunction", "implication", "activation", "rule"),
}
# As versions before 6 wrote them.
_OLD_KEYS = {"accumulation": "aggregation", "lock-valid": "lock-previous"}
_T_NORMS = {
    "Minimum": "min",
    "AlgebraicProduct": "product",
    "BoundedDifference": "bounded",
    "DrasticProduct": "drastic",
    "EinsteinProduct": "einstein",
    "HamacherProduct": "hamacher",
    "NilpotentMinimum": "nilpotent",
    "none": None,
}
_S_NORMS = {
    "Maximum": "max",
    "AlgebraicSum": "probabilistic",
    "BoundedSum": "bounded",
    "NormalizedSum": "bounded",
    "DrasticSum": "drastic",
    "EinsteinSum": "einstein",
    "HamacherSum": "hamacher",
    "NilpotentMaximum": "nilpotent",
    "none": None,
}
_METHODS = {
    "Centroid": "centroid",
    "Bisector": "bisector",
    "MeanOfMaximum": "mean_of_max",
    "SmallestOfMaximum": "smallest_of_max",
    "LargestOfMaximum": "largest_of_max",
    "WeightedAverage": "weighted_average",
    "WeightedSum": "weighted_sum",
}
_TERMS = {shape.title().replace("_", ""): shape for shape in [*shapes.COUNTS, "discrete", "linear", "function"]}
_VALUES = ("constant", "expression")
_MONOTONIC = ("arc", "concave", "ramp", "sigmoid", "s_shape", "z_shape")
_SAMPLES = 1000


class _Section(NamedTuple):
    kind: str
    heading: Token
    entries: list[tuple[str, Token]]

    def all(self, key: str) -> list[Token]:
        return [value for each, value in self.entries if each == key]

    def get(self, key: str, otherwise: str) -> Token:
        return next((value for value in reversed(self.all(key)) if value.text), Token(otherwise, self.heading.line))

    def is_on(self, key: str, otherwise: str = "false") -> bool:
        return chosen({"true": True, "false": False}, *self.get(key, otherwise), f"value of {key}")


def read_fll(text: str) -> list[System]:
    sections, system = list(_sections(text)), System()
    declared: list[tuple[_Section, Variable]] = []
    for section in sections:
        if section.kind == "engine":
            system.name, system.description = section.heading.text, section.get("description", "").text
        elif section.kind == "inputvariable":
            system.inputs.append(variable := Variable(*section.heading))
            declared.append((section, variable))
        elif section.kind == "outputvariable":
            system.outputs.append(output := Output(*section.heading))
            declared.append((section, output))
    for section, variable in declared:
        _describe(section, variable, system)
    disabled = [variable for section, variable in declared if not section.is_on("enabled", "true")]
    system.remarks += [Remark(each.line, f"{each.name} is disabled, so no rule uses it.") for each in disabled]
    for section in (each for each in sections if each.kind == "ruleblock"):
        if section.is_on("enabled", "true"):
            system.blocks.append(_block(section, system, disabled))
        else:
            system.remarks.append(Remark(section.heading.line, "This rule block is disabled, so it was left out."))
    _check_order(system)
    if any(re.match(r"\S+\s+function\s", term.text, re.I) for each in sections for term in each.all("term")):
        _default_to_zero(system)
    return [system]


def _sections(text: str) -> Iterator[_Section]:
    section = None
    for line, whole in enumerate(text.split("\n"), 1):
        if not (content := whole.partition("#")[0].strip()):
            continue
        written, colon, value = map(str.strip, content.partition(":"))
        key = _OLD_KEYS.get(written.lower(), written.lower())
        if colon and key in _KEYS:
            if section and key == "engine":
                raise FaultError(line, "A file holds one engine, and it comes first.")
            yield (section := _Section(key, Token(value, line), []))
        elif colon and section and key in _KEYS[section.kind]:
            section.entries.append((key, Token(value, line)))
        else:
            known = _KEYS[section.kind] if section else ("Engine", "InputVariable", "OutputVariable", "RuleBlock")
            cause = f"There is no key {quoted(written)} here.{suggest_or_list(written, known)}"
            raise FaultError(line, cause if colon else 'Each line of FLL reads "key: value".')


def _numbers(words: list[str], line: int) -> list[float]:
    return [number_of(word, line) for word in words]


def _describe(section: _Section, variable: Variable, system: System) -> None:
    text, line = section.get("range", "-inf inf")
    if len(ends := _numbers(text.split(), line)) != 2:
        raise FaultError(line, "A range is two numbers.")
    variable.description, variable.is_clamped = section.get("description", "").text, section.is_on("lock-range")
    if all(map(math.isfinite, ends)):
        variable.range = ends[0], ends[1]
    elif variable.is_clamped and any(map(math.isfinite, ends)):
        raise FaultError(line, "A range that is locked at one end only cannot be carried over. Give it both ends.")
    else:
        variable.is_clamped = False
    method, *detail = section.get("defuzzifier", "Centroid").text.split()
    line = section.get("defuzzifier", "").line
    if isinstance(variable, Output):
        variable.defuzzify = chosen(_METHODS, method, line, "defuzzifier")
    is_weighted = isinstance(variable, Output) and variable.defuzzify in WEIGHTED_METHODS
    variable.terms = [_term(each, system, is_weighted) for each in section.all("term")]
    if not isinstance(variable, Output):
        return
    aggregation = chosen({**_S_NORMS, "UnboundedSum": "sum"}, *section.get("aggregation", "none"), "aggregation")
    variable.aggregation = aggregation or ("sum" if is_weighted else None)
    variable.keeps_last = section.is_on("lock-previous")
    default = number_of(*section.get("default", "nan"))
    variable.default = None if math.isnan(default) else default
    if is_weighted:
        _settle_weighting(variable, detail[0] if detail else "Automatic", line)
    elif (samples := number_of(detail[0], line) if detail else _SAMPLES) >= 1 and math.isfinite(samples):
        variable.resolution = int(samples)
    else:
        raise FaultError(line, "A defuzzifier's resolution is a count of samples.")


def _term(token: Token, system: System, is_weighted: bool) -> Term:
    line, (name, kind, rest) = token.line, [*token.text.split(None, 2), "", "", ""][:3]
    if not kind:
        raise FaultError(line, "A term has a name, a shape and its parameters.")
    shape = chosen(_TERMS, kind, line, "term")
    if shape == "function":
        resolve = partial(lookup, among=system.variables) if is_weighted else {"x": "x"}.get
        return Term(name, line, "expression" if is_weighted else "function", rewritten(rest, line, resolve))
    numbers = _numbers(rest.split(), line)
    if shape == "linear":
        return shapes.linear(name, line, numbers, system.inputs)
    has_height = len(numbers) % 2 if shape == "discrete" else len(numbers) == shapes.COUNTS[shape] + 1
    height = numbers.pop() if has_height else 1.0
    return (
        shapes.points(name, line, numbers, height)
        if shape == "discrete"
        else shapes.shaped(name, line, shape, numbers, height)
    )


def _settle_weighting(output: Output, kind: str, line: int) -> None:
    kinds = {"Automatic": None, "TakagiSugeno": _VALUES, "Tsukamoto": _MONOTONIC}
    allowed = chosen(kinds, kind, line, "kind of weighted defuzzifier")
    allowed = allowed or (_MONOTONIC if output.terms and output.terms[0].shape in _MONOTONIC else _VALUES)
    for term in (each for each in output.terms if each.shape not in allowed):
        wanted = "all monotonic" if allowed is _MONOTONIC else "all Constant, Linear or Function"
        raise FaultError(
            term.line, f"Under this weighted defuzzifier, terms can be carried over only if they are {wanted}."
        )
    if allowed is _MONOTONIC:
        if output.defuzzify == "weighted_sum":
            raise FaultError(line, "A weighted sum of Tsukamoto terms cannot be carried over. Only their average can.")
        output.defuzzify = "tsukamoto"


def _block(section: _Section, system: System, disabled: list[Variable]) -> Block:
    block = Block(*section.heading, section.get("description", "").text)
    activation, implication = section.get("activation", "General"), section.get("implication", "none")
    # Before version 6, the implication was called activation.
    if activation.text.casefold() in map(str.casefold, _T_NORMS):
        implication = implication if section.all("implication") else activation
    else:
        chosen({"General": None}, activation.text.split()[0], activation.line, "activation method")
    block.and_ = chosen(_T_NORMS, *section.get("conjunction", "none"), "conjunction")
    block.or_ = chosen(_S_NORMS, *section.get("disjunction", "none"), "disjunction")
    block.implication = chosen(_T_NORMS, *implication, "implication")
    for text, line in (each for each in section.all("rule") if each.text):
        cursor = Cursor((Token(word, line) for word in re.findall(r"[()]|[^\s()]+", text)), line)
        rules = RuleReader(cursor, system, binds_equally=False).rules()
        if cursor.peek().text:
            cursor.fail("the rule's end")
        for rule in rules:
            _check_operators(rule, block)
            block.rules.append(_as_evaluated(rule, disabled, system))
    return block


def _check_operators(rule: Rule, block: Block) -> None:
    areas = [each.output for each in rule.conclusions if each.output.defuzzify not in WEIGHTED_METHODS]
    lacks = {
        "a conjunction": uses(rule.condition, "and") and not block.and_,
        "a disjunction": uses(rule.condition, "or") and not block.or_,
        "an implication": areas and not block.implication,
        "an aggregation": not all(output.aggregation for output in areas),
    }
    for operator in (each for each, is_lacking in lacks.items() if is_lacking):
        raise FaultError(rule.line, f"This rule needs {operator}, and the file sets none.")


def _as_evaluated(rule: Rule, disabled: list[Variable], system: System) -> Rule:
    def enabled(condition: Condition) -> Condition:
        if isinstance(condition, Test):
            return Joined("or", ()) if condition.variable in disabled else condition
        return condition._replace(parts=tuple(map(enabled, condition.parts)))

    conclusions, hedges = [], tuple[str, ...]()
    for conclusion in (each for each in rule.conclusions if each.output not in disabled):
        if hedges:
            message = (
                "In FuzzyLite a hedge in one conclusion also applies to those after it, so it was written into them."
            )
            system.remarks.append(Remark(rule.line, message))
        conclusions.append(conclusion._replace(hedges=(hedges := conclusion.hedges + hedges)))
    return rule._replace(condition=enabled(rule.condition), conclusions=tuple(conclusions))


def _check_order(system: System) -> None:
    """FuzzyLite works from top to bottom, and we in whichever order the rules need."""
    rules = [rule for block in system.blocks for rule in block.rules]
    last = {each.term: rule.line for rule in rules for each in rule.conclusions}
    for rule in rules:
        for variable, _, term in tests_in(rule.condition):
            if term and last.get(term, 0) >= rule.line:
                message = f"This rule reads {variable.name} is {term.name} before line {last[term]} has concluded it."
                raise FaultError(rule.line, f"{message} Move it below, since that order cannot be carried over.")
    for position, output in enumerate(system.outputs):
        for term in (each for each in output.terms if each.shape == "expression"):
            for later in (part for part in term.value if part in system.outputs[position:]):
                message = (
                    f"This reads the value that {later.name} had in the previous run, which cannot be carried over."
                )
                raise FaultError(term.line, message)


def _default_to_zero(system: System) -> None:
    """Where FuzzyLite gives NaN we give the default, and a function with no finite result gives 0."""
    for output in system.outputs:
        low, high = output.range or (0, 0)
        if output.default is None and output.defuzzify in WEIGHTED_METHODS and low <= 0 <= high:
            output.default = 0.0
