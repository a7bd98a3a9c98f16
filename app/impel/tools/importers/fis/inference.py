"""Writes the inference of Octave's toolkit out as values, for a system that a rule set cannot express."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from impel.tools.importers.fis import terms
from impel.tools.importers.fis.arithmetic import MAX, OPERATORS, PRODUCT, SUM, ZERO, any_of, joined, run_of
from impel.tools.importers.fis.defuzzifiers import FAR, Defuzzifier, Point
from impel.tools.importers.fis.rules import Connective, Part, RuleWriter, WrittenRule
from impel.tools.importers.fis.sections import Section, built_in
from impel.tools.importers.fuzzy.derived import named
from impel.tools.importers.fuzzy.memberships import filled
from impel.tools.importers.fuzzy.sampling import sampled
from impel.tools.importers.fuzzy.systems import Formula, Output, System, Term, Value
from impel.tools.importers.reading import FaultError


class _Fired(NamedTuple):
    """What a rule concludes about one output, and the rule's degree."""

    term: Term
    part: Part
    degree: Formula
    line: int

    @property
    def name(self) -> str:
        return "not_" * self.part.is_negated + self.term.name


class Inference:
    def __init__(self, system: System, head: Section, is_sugeno: bool, method: str) -> None:
        self._system = system
        self._is_sugeno = is_sugeno
        self._implication = PRODUCT if is_sugeno else built_in(OPERATORS, *head.get("ImpMethod", "min"), "ImpMethod")
        self._aggregation = built_in(OPERATORS, *head.get("AggMethod", "sum" if is_sugeno else "max"), "AggMethod")
        self._method = method
        # Whether every degree lies from 0 to 1, which lets much be left out.
        self._is_unit = True

    def write(self, rules: Sequence[WrittenRule], writer: RuleWriter, connectives: dict[str, Connective]) -> None:
        """Each output becomes a value of its name. The rules stay sentences wherever they can."""
        system, outputs = self._system, self._system.outputs[:]
        system.outputs.clear()
        system.values += (results := [Value(output.name, output.line) for output in outputs])
        self._is_unit = all(rule.is_unit(connectives) for rule in rules) and self._implication is not SUM
        self._is_unit &= not any(term.is_unbounded for output in outputs for term in output.terms)
        degrees = [writer.degree(rule, connectives) for rule in rules]
        for output, result in zip(outputs, results, strict=True):
            fired = [
                next((_Fired(p.term, p, degree, rule.line) for o, p in rule.concluded if o is output and p.term), None)
                for rule, degree in zip(rules, degrees, strict=True)
            ]
            defuzzifier = Defuzzifier(system, output, self._method)
            if self._is_sugeno:
                singletons = self._singletons(output, [each for each in fired if each])
                result.formula = defuzzifier.of_singletons(singletons, self._is_unit)
                result.description = f"Octave's {self._method} of the singletons that the rules conclude."
            else:
                result.formula = defuzzifier.of_samples(self._samples(output, fired))
                result.description = (
                    f"Octave's {self._method} of {terms.SAMPLES} samples from end to end of the range. "
                    "The numbers in each sample are the degrees of the output's sets there."
                )

    def _samples(self, output: Output, rules: Sequence[_Fired | None]) -> list[Point]:
        """A rule that concludes nothing here counts as 0, in its turn: outside 0 to 1, the order matters."""
        if output.range is None or not -FAR < output.range[0] < output.range[1] < FAR:
            raise FaultError(output.line, f"{output.name} needs a range of some finite width to be sampled over.")
        xs = terms.samples_over(*output.range)
        degrees = dict(zip(output.terms, sampled(output.terms, xs), strict=True))
        fired = self._activations(output, rules)
        shapes = {each.part: each.part.applied(degrees[each.term]) for each in fired if each}
        points = []
        for index, x in enumerate(xs):
            name = f"{output.name}_sample_{index}"
            parts = [self._implied(each, shapes[each.part][index]) if each else ZERO for each in fired]
            if self._is_unit and ZERO in parts:
                parts = [] if self._aggregation.is_and else [each for each in parts if each != ZERO]
            height = joined(self._system, name, output.line, self._aggregation, parts, self._is_unit) if parts else ZERO
            points.append(Point(name, _short(x), named(self._system, name, output.line, height)))
        return points

    def _activations(self, output: Output, rules: Sequence[_Fired | None]) -> list[_Fired | None]:
        """Where implication distributes over aggregation, the rules for one set act as one."""
        implication, aggregation = self._implication, self._aggregation
        is_distributive = self._is_unit and implication.is_and and aggregation is MAX
        is_distributive |= (implication, aggregation) == (PRODUCT, SUM)
        if not is_distributive:
            return [each and self._activation(output, [each]) for each in rules]
        groups = defaultdict[Part, list[_Fired]](list)
        for each in filter(None, rules):
            groups[each.part].append(each)
        return [self._activation(output, group) for group in groups.values()]

    def _activation(self, output: Output, group: Sequence[_Fired]) -> _Fired:
        first, total = group[0], run_of(self._aggregation, [each.degree for each in group], output.line)
        return first._replace(degree=named(self._system, f"{output.name}_{first.name}", first.line, total))

    def _implied(self, fired: _Fired, height: float) -> Formula:
        is_plain = self._is_unit and self._implication.is_and
        if is_plain and height in (0, 1):
            return fired.degree if height else ZERO
        formula = filled(self._implication.pair, fired.line, a=fired.degree, b=_short(height))
        if is_plain or self._implication is PRODUCT:
            return formula
        return filled("{f} if {d} != 0 else 0", fired.line, f=formula, d=fired.degree)

    def _singletons(self, output: Output, fired: Sequence[_Fired]) -> list[Point]:
        """One for each value. Of those that are equal in a decision, the first takes all their rules."""
        system, line = self._system, output.line
        places: dict[Hashable, Point] = {}
        for term in (each.term for each in fired if each.term.key not in places):
            name = f"{output.name}_{term.name}"
            x = float(term.value) if term.shape == "constant" else named(system, f"{name}_value", term.line, term.value)
            places[term.key] = Point(name, x, [])
        points = sorted(places.values(), key=lambda point: point.x if isinstance(point.x, float) else 0)
        rules = [(each, places[each.term.key], self._height(output, each)) for each in fired]
        # A weighted sum is the same whether equal values are added up first or not.
        merges = self._aggregation is not SUM or self._method not in ("wtaver", "wtsum")

        def equalities(point: Point, other: Point) -> list[Formula]:
            is_settled = other is point or (isinstance(point.x, float) and isinstance(other.x, float))
            return [] if is_settled or not merges else [filled("{a} == {b}", line, a=other.x, b=point.x)]

        merged = []
        for index, point in enumerate(points):
            members = [(rule, height, equalities(point, place), place) for rule, place, height in rules]
            height = self._merged(point.name, [each[:3] for each in members if each[2] or each[3] is point])
            if twins := [each for other in points[:index] for each in equalities(point, other)]:
                height = filled("0 if {c} else {h}", line, c=any_of(twins), h=height)
            merged.append(point._replace(height=named(system, point.name, line, height)))
        return merged

    def _height(self, output: Output, fired: _Fired) -> Formula:
        part, line = fired.part, fired.line
        height = fired.degree if part.power == 1 else filled("{d} ^ (1 / {p})", line, d=fired.degree, p=part.power)
        if part.is_negated:
            height = filled("1 - {h} if {d} != 0 else 0", line, h=height, d=fired.degree)
        return height if height is fired.degree else named(self._system, f"{output.name}_line_{line}", line, height)

    def _merged(self, name: str, members: Sequence[tuple[_Fired, Formula, list[Formula]]]) -> Formula:
        """Aggregates the heights of the rules that fire. Each comes with the condition on which it belongs, if any."""
        system, aggregation, line = self._system, self._aggregation, members[0][0].line
        if len(members) == 1 or aggregation is SUM or (self._is_unit and not aggregation.is_and):
            parts = [filled("{h} * {c}", line, h=h, c=equal[0]) if equal else h for _, h, equal in members]
            return joined(system, name, line, aggregation, parts, is_unit=True)
        total, has_begun = ZERO, list[Formula]()
        for fired, height, equal in members:
            counts = filled("{d} != 0", line, d=fired.degree) + [part for each in equal for part in (" and ", *each)]
            total = named(system, f"{name}_step", line, total)
            step = height
            if has_begun:
                has_begun = [named(system, f"{name}_begun", line, any_of(has_begun))]
                both = aggregation.of(total, height, line)
                step = filled("{both} if {begun} else {h}", line, both=both, begun=has_begun[0], h=height)
            total = filled("{step} if {c} else {total}", line, step=step, c=counts, total=total)
            has_begun.append(counts)
        return total


def _short(number: float) -> float:
    """Without the last digit's noise, as in 0.30000000000000004. What is not 1 stays so, for the drastic operators."""
    short = float(f"{number:.15g}")
    return float(number) if short == 1 else short
