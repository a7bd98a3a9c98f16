"""Warns where a file meets a bug of Octave's toolkit, since the brain then gives other values."""

from collections.abc import Collection, Iterator, Sequence

from impel.tools.importers.fis.arithmetic import OPERATORS
from impel.tools.importers.fis.rules import Connective, WrittenRule
from impel.tools.importers.fis.sections import Section
from impel.tools.importers.reading import Remark

_DRASTIC = "gets its drastic operators right only for two operands"


def departures(
    head: Section,
    is_sugeno: bool,
    rules: Sequence[WrittenRule],
    connectives: dict[str, Connective],
    linear_sets: Collection[int],
) -> list[Remark]:
    """`linear_sets` holds the lines of the membership functions that are linear."""
    bugs = [*_of_methods(head, is_sugeno, rules), *_of_rules(rules, connectives, linear_sets)]
    # Each is told once, at its first line.
    lines = {bug: line for line, bug in sorted(bugs, reverse=True)}
    return [
        Remark(line, f"Octave's toolkit {bug}. The brain does not copy this bug, so its values can differ.")
        for bug, line in lines.items()
    ]


def _of_methods(head: Section, is_sugeno: bool, rules: Sequence[WrittenRule]) -> Iterator[Remark]:
    method, aggregation = head.get("DefuzzMethod", ""), head.get("AggMethod", "")
    if method.text == "bisector":
        yield Remark(method.line, "returns an index from bisector")
    if is_sugeno:
        terms = [part.term for rule in rules for _, part in rule.concluded if part.term]
        is_and = aggregation.text in OPERATORS and OPERATORS[aggregation.text].is_and
        if is_and and any(term.shape != "constant" or term.value == 0 for term in terms):
            yield Remark(aggregation.line, "aggregates a singleton at 0 with the rules that do not fire")
    elif len(rules) == 1:
        yield Remark(rules[0].line, "flattens the shape of a Mamdani system that has only one rule")
    elif len(rules) > 2 and aggregation.text.startswith("drastic"):
        yield Remark(aggregation.line, _DRASTIC)


def _of_rules(
    rules: Sequence[WrittenRule], connectives: dict[str, Connective], linear_sets: Collection[int]
) -> Iterator[Remark]:
    for rule in rules:
        if len(rule.tested) != 2 and connectives[rule.connective].word.text.startswith("drastic"):
            yield Remark(rule.line, _DRASTIC)
        for _, part in (*rule.tested, *rule.concluded):
            if part.term and part.term.line in linear_sets and (part.is_negated or part.power != 1):
                yield Remark(rule.line, 'ignores a hedge or "not" on a linear set')
