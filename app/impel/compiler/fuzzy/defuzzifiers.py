"""Turns the activations of an output's sets into its value."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from impel.compiler.definitions.sets import DeclaredSet
from impel.compiler.definitions.variables import checked_default
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.fuzzy import weighted
from impel.compiler.fuzzy.cells import Samples, area_and_centroid, centroid_table, outline_table
from impel.compiler.membership.operators import NORMS, join
from impel.compiler.membership.shapes import Singleton
from impel.compiler.references import EnumValue
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, NOTHING, Defuzzifier, Norm, Op
from impel.schema.base import ends_of
from impel.schema.fuzzy import WEIGHTED_METHODS, FuzzyOutput, RuleSet
from impel.syntax.yaml.nodes import Path


class Activated(NamedTuple):
    """A set with its activation, and the degrees of the rules that conclude it."""

    declared: DeclaredSet
    activation: Node
    degrees: list[Node]


class Defuzzification:
    """`widen` is told the domain of each Takagi-Sugeno expression."""

    def __init__(
        self, context: Context, path: Path, output: FuzzyOutput, rule_set: RuleSet, widen: Callable[[int, Path], None]
    ) -> None:
        self._context = context
        self._graph = context.graph
        self._path = path
        self._output = output
        self._rule_set = rule_set
        self._widen = widen
        self._range = ends_of(output.range)

    def lower(self, sets: list[Activated], choices: tuple[EnumValue, ...]) -> tuple[Term, Node, Node] | None:
        """The value, whether any rule fires, and whether the value is better than the default."""
        graph, output = self._graph, self._output
        if choices:
            return self._most_activated(sets, choices)
        default = checked_default(self._context, output.default, Term(Kind.NUMBER, ()), self._path)
        low, high = self._range or (0.0, 0.0)
        fallback = graph.constant(min(max(0.0, low), high) if default is None else default)
        total = graph.fold(Op.ADD, [each.activation for each in sets])
        has_fired = graph.above(total, 0.0)
        if output.defuzzify in WEIGHTED_METHODS:
            value, has_value = self._weighted(sets, total), has_fired
        else:
            value = self._by_area(sets)
            has_value = has_fired if value is None else graph.above(value, NOTHING)
        return None if value is None else (number(self._settled(value, has_value, fallback)), has_fired, has_value)

    def _settled(self, value: Node, has_value: Node, fallback: Node) -> Node:
        context, graph, output, key = self._context, self._graph, self._output, f"last:{self._path[-1]}"
        if output.keep_last and graph.domain(value) > AGENT:
            context.report(
                (*self._path, "keep_last"), "This output has one value for each member, so it cannot be kept."
            )
        elif output.keep_last:
            last = context.state.slot(key)
            context.state.write(key, graph.where(has_value, value, last))
            fallback = graph.where(graph.above(last, NOTHING), last, fallback)
        value = graph.where(has_value, value, fallback)
        return graph.line(value, within=self._range) if output.clamp and self._range else value

    def _most_activated(self, sets: list[Activated], choices: tuple[EnumValue, ...]) -> tuple[Term, Node, Node]:
        context, graph = self._context, self._graph
        default = checked_default(context, self._output.default, Term(Kind.ENUM, (), choices), self._path)
        winner, best = graph.constant(context.enum_code(default or choices[0])), graph.constant(0.0)
        for declared, activation, _ in sets:
            code = graph.constant(context.enum_code(declared.name))
            winner = graph.where(graph.apply(Op.LESS, best, activation), code, winner)
            best = graph.apply(Op.MAXIMUM, best, activation)
        return Term(Kind.ENUM, (winner,), choices), graph.above(best, 0.0), graph.above(best, 0.0)

    def _needs_range(self) -> None:
        if not self._context.document.is_damaged(self._path):
            message = f'{self._path[-1]} needs a range to be defuzzified over, as in "range: [0, 100]".'
            self._context.report_at_name(self._path, message)

    def _weighted(self, sets: list[Activated], total: Node) -> Node | None:
        graph = self._graph
        pairs = [(each.activation, value) for each in sets if (value := self._stand_in(each)) is not None]
        if len(pairs) < len(sets):
            return None
        if self._output.merge_equal:
            pairs = self._merged(pairs)
            total = graph.fold(Op.ADD, [activation for activation, _ in pairs])
        numerator = graph.fold(Op.ADD, [graph.multiply(activation, value) for activation, value in pairs])
        if self._output.defuzzify == "weighted_sum":
            return numerator
        average = graph.divide(numerator, total)
        bounds = [self._bounds(each.declared, value) for each, (_, value) in zip(sets, pairs, strict=True)]
        ends = [end for each in bounds for end in each or ()]
        # An average lies among its terms, but rounding can carry it a hair beyond them, and so out of the range.
        return graph.line(average, within=(min(ends), max(ends))) if all(bounds) else average

    def _merged(self, pairs: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
        """Of sets whose values are equal, the first takes the aggregation of their activations, and the others 0."""
        graph, aggregation, zero = self._graph, NORMS[self._rule_set.aggregation], self._graph.constant(0.0)
        activations = [activation for activation, _ in pairs]
        for (first, (_, a)), (second, (_, b)) in combinations(enumerate(pairs), 2):
            is_settled = a == b or None not in (graph.known(a), graph.known(b))
            if is_settled and a != b and graph.known(a) != graph.known(b):
                continue
            are_equal = graph.constant(1.0) if is_settled else graph.apply(Op.EQUAL, a, b)
            both = join(graph, Op.DISJOIN, aggregation, [activations[first], activations[second]])
            activations[first] = graph.where(are_equal, both, activations[first])
            activations[second] = graph.where(are_equal, zero, activations[second])
        return [(activation, value) for activation, (_, value) in zip(activations, pairs, strict=True)]

    def _bounds(self, declared: DeclaredSet, stand_in: Node) -> tuple[float, float] | None:
        known = self._graph.known(stand_in)
        return weighted.reach(declared.shape) if known is None else (known, known)

    def _stand_in(self, activated: Activated) -> Node | None:
        context, graph = self._context, self._graph
        name, path, shape, expression = activated.declared
        if expression is not None:
            term = lower_text(context, expression, (*path, "expression"), Kind.NUMBER)
            if term:
                self._widen(term.domain, path)
                term = context.site("expression", expression, (*path, "expression"), term)
            return term.node if term else None
        if shape is None or isinstance(shape, Singleton):
            return graph.constant(shape.x) if shape else None
        if self._range is None:
            self._needs_range()
            return None
        if self._output.defuzzify == "tsukamoto":
            x = weighted.inverse(graph, shape, activated.activation, *self._range)
            if x is None:
                context.report(
                    path, f"tsukamoto needs sets that only rise or only fall, as a ramp does, and {name} does not."
                )
            return x
        if (centre := weighted.centre(shape, *self._range)) is None:
            context.report(path, f"{name} lies wholly outside the range, so it has no centre to average.")
            return None
        return graph.constant(centre)

    def _by_area(self, sets: list[Activated]) -> Node | None:
        context, graph, output = self._context, self._graph, self._output
        for declared in (each.declared for each in sets if each.declared.expression is not None):
            if not context.document.is_damaged(self._path):
                message = f'An expression has no shape for {output.defuzzify}. Add "defuzzify: weighted_average".'
                context.report(declared.path, message)
        if self._range is None:
            self._needs_range()
        if self._range is None or any(each.declared.shape is None for each in sets):
            return None
        sets = [each for each in sets if each.degrees]
        if not sets:
            return graph.constant(NOTHING)
        shapes = [each.declared.shape for each in sets if each.declared.shape]
        implication, aggregation = NORMS[self._rule_set.implication], NORMS[self._rule_set.aggregation]
        operators = (Defuzzifier[output.defuzzify.upper()], implication, aggregation)
        areas = [shape for shape in shapes if not isinstance(shape, Singleton)]
        if len(areas) == len(shapes) and not output.resolution:
            activations = [each.activation for each in sets]
            if operators == (Defuzzifier.CENTROID, Norm.MINIMUM, Norm.MINIMUM):
                return graph.apply(Op.CLIPPED_CENTROID, *activations, numbers=centroid_table(areas, *self._range))
            if operators == (Defuzzifier.CENTROID, Norm.PRODUCT, Norm.SUM):
                return self._scaled_centroid(activations, [area_and_centroid(shape, *self._range) for shape in areas])
        # Where implication distributes over aggregation, a set's rules act as one, of its activation.
        is_distributive = aggregation is Norm.MINIMUM or (implication, aggregation) == (Norm.PRODUCT, Norm.SUM)
        terms = [[each.activation] if is_distributive else each.degrees for each in sets]
        samples = Samples(output.resolution, output.sampling) if output.resolution else None
        table = outline_table(shapes, [len(each) for each in terms], self._range, operators, samples)
        return graph.apply(Op.DEFUZZIFY, *(degree for each in terms for degree in each), numbers=table)

    def _scaled_centroid(self, activations: list[Node], measures: list[tuple[float, float]]) -> Node:
        """Scaled sets that add up keep their own centroids, so theirs is an average by area."""
        graph = self._graph
        areas = [graph.scale(activation, area) for activation, (area, _) in zip(activations, measures, strict=True)]
        centroids = [centroid for _, centroid in measures]
        total = graph.fold(Op.ADD, areas)
        average = graph.divide(graph.fold(Op.ADD, map(graph.scale, areas, centroids)), total)
        held = graph.line(average, within=(min(centroids), max(centroids)))
        return graph.where(graph.above(total, 0.0), held, graph.constant(NOTHING))
