"""Fires rules, and gathers their degrees into the activations of the outputs' sets."""

from functools import partial

from impel.compiler.compiled import Fallback
from impel.compiler.definitions.sets import DeclaredSet, declared_sets
from impel.compiler.expressions.expressions import ExpressionLowering
from impel.compiler.expressions.unknown_names import unknown_set
from impel.compiler.fuzzy.defuzzifiers import Activated, Defuzzification
from impel.compiler.fuzzy.rules import Clause, ClauseLowering, Rule, rules_of
from impel.compiler.membership.operators import NORMS, Logic, concluded_degree, join
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.symbols.terms import Symbol, Term, number, truth
from impel.compiler.variables import Kind
from impel.ir.graph import UNIT
from impel.ir.program import Norm, Op
from impel.schema.base import ends_of
from impel.schema.fuzzy import WEIGHTED_METHODS, RuleSet
from impel.syntax.expressions.ast import Syntax
from impel.syntax.expressions.parser import canonical
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list


class Inference:
    """Declares every rule set. `axes` holds the groups that each output is known to vary over, and learns more."""

    def __init__(self, context: Context, axes: dict[str, set[int]]) -> None:
        self._context = context
        self._outputs: dict[str, _Output] = {}
        for name, rule_set in context.brain.fuzzy.items():
            for output in rule_set.outputs:
                if context.claim(output, ("fuzzy", name, "outputs", output)):
                    self._outputs[output] = _Output(context, name, rule_set, output, axes)
        for name, rule_set in context.brain.fuzzy.items():
            for rule in rules_of(context, name, rule_set):
                self._declare_rule(name, rule_set, rule)

    def has_stale_reads(self) -> bool:
        return any(output.is_stale for output in self._outputs.values())

    def fallbacks(self) -> tuple[Fallback, ...]:
        return tuple(output.fallback for output in self._outputs.values() if output.fallback)

    def _declare_rule(self, name: str, rule_set: RuleSet, rule: Rule) -> None:
        concluded = [(output, clause) for clause in rule.conclusions if (output := self._concluded(name, rule, clause))]
        lower = partial(self._fire, name, rule_set, rule, [output for output, _ in concluded])
        degree = self._context.defer("", rule.path, lower)
        wording = canonical(rule.text) if isinstance(rule.condition, Syntax) else rule.text
        for output, clause in concluded:
            output.rules[clause.term.text].append((wording, degree, clause.hedges))

    def _concluded(self, rule_set: str, rule: Rule, clause: Clause) -> "_Output | None":
        context, (name, span, place), term = self._context, clause.variable, clause.term
        output = self._outputs.get(name)
        if output is None or output.rule_set != rule_set:
            own = context.brain.fuzzy[rule_set].outputs
            if output:
                context.problems.append(
                    span.problem(f"{name} is an output of {output.rule_set}, so move this rule there.")
                )
            elif name not in own and not context.may_be_lost(name):
                context.problems.append(
                    span.problem(f"{rule_set} has no output {quoted(name)}.{suggest_or_list(name, own)}")
                )
            return None
        if term.text not in output.rules:
            if message := unknown_set(context, context.symbols[name], term.text):
                context.problems.append(term.span.problem(message))
            return None
        symbol = context.symbols[name]
        context.refer(place, symbol.path)
        context.refer(term.place, symbol.term_paths[term.text])
        context.references.conclusions.setdefault(symbol.term_paths[term.text], []).append(rule.path)
        return output

    def _fire(self, name: str, rule_set: RuleSet, rule: Rule, outputs: list["_Output"]) -> Term | None:
        context, logic = self._context, Logic(NORMS[rule_set.and_], NORMS[rule_set.or_])
        if isinstance(rule.condition, Syntax):
            parts = [ExpressionLowering(context, rule.text, rule.path, logic).whole(rule.condition, Kind.TRUTH)]
        else:
            clauses = [ClauseLowering(context, clause, rule.path) for clause in rule.condition]
            parts = [clause.whole(clause.tree, Kind.TRUTH) for clause in clauses]
        terms = [part for part in parts if part]
        # A null cell is no rule, and is lowered only so that the names of its row and column are checked.
        if len(terms) < len(parts) or context.ordering.is_waiting or not rule.conclusions:
            return None
        for output in outputs:
            for term in terms:
                output.widen(term.domain, rule.path)
        node = context.graph.scale(logic.join(context.graph, "and", [term.node for term in terms]), rule.weight)
        domain = context.domain_of(*(term.domain for term in terms))
        return context.site("rule", rule.text, rule.path, truth(node, domain), name)


class _Output:
    def __init__(self, context: Context, rule_set: str, owner: RuleSet, name: str, axes: dict[str, set[int]]) -> None:
        self.rule_set = rule_set
        self.fallback: Fallback | None = None
        self.is_stale = False
        self._context = context
        self._name = name
        self._owner = owner
        self._axes = axes.setdefault(name, set())
        self._is_domain_read = False
        self._path = path = ("fuzzy", rule_set, "outputs", name)
        self._definition = definition = owner.outputs[name]
        self._sets = declared_sets(context, definition, path, definition.defuzzify in WEIGHTED_METHODS)
        self._choices = context.declare_enum(path, definition.values or ())
        self._sets += [DeclaredSet(str(choice), choice.path) for choice in self._choices]
        if not self._sets:
            context.report((*path, "sets"), "An output needs at least one set.")
        self.rules: dict[str, list[tuple[str, Deferred[Term], tuple[str, ...]]]] = {
            declared.name: [] for declared in self._sets
        }
        self._activated: dict[str, Activated] = {}
        activations = {
            declared.name: context.defer(f"{name} is {declared.name}", declared.path, partial(self._activate, declared))
            for declared in self._sets
        }
        value = context.defer(name, path, self._defuzzify)
        paths = {declared.name: declared.path for declared in self._sets}
        context.symbols[name] = Symbol(name, path, value, ends_of(definition.range), activations, self._domain, paths)

    def _domain(self) -> int:
        self._is_domain_read |= not self._context.ordering.is_waiting
        return self._context.graph.domain_with(self._axes)

    def widen(self, domain: int, path: Path) -> None:
        if fresh := set(self._context.graph.axes(domain)) - self._axes:
            self.is_stale |= self._is_domain_read
            self._axes |= fresh
        self._context.note_combinations(self._context.graph.domain_with(self._axes), path)

    def _activate(self, declared: DeclaredSet) -> Term | None:
        context, graph, aggregation = self._context, self._context.graph, NORMS[self._owner.aggregation]
        # Sorted, so that reordering rules cannot change even the rounding of a sum.
        rules = sorted(self.rules[declared.name], key=lambda rule: rule[0])
        degrees = [
            concluded_degree(graph, term.node, hedges)
            for _, degree, hedges in rules
            if (term := context.ordering.need(degree))
        ]
        if context.ordering.is_waiting:
            return None
        total = join(graph, Op.DISJOIN, aggregation, degrees) if degrees else graph.constant(0.0)
        seen = context.site("activation", declared.name, declared.path, number(total, self._domain()), self._name).node
        self._activated[declared.name] = Activated(declared, seen, degrees if seen == total else [seen])
        return truth(graph.line(seen, within=UNIT) if aggregation is Norm.SUM else seen)

    def _defuzzify(self) -> Term | None:
        context = self._context
        for activation in context.symbols[self._name].sets.values():
            context.ordering.need(activation)
        if len(self._activated) < len(self._sets) or not self._sets:
            return None
        activated = [self._activated[declared.name] for declared in self._sets]
        defuzzification = Defuzzification(context, self._path, self._definition, self._owner, self.widen)
        lowered = defuzzification.lower(activated, self._choices)
        if lowered is None:
            return None
        term, *conditions = lowered
        domain = self._domain()
        self.fallback = Fallback(
            self._name, self._definition.keep_last, *(context.graph.result(node, domain) for node in conditions)
        )
        return context.site("output", self._name, self._path, term._replace(domain=domain))
