"""Lowers what changes quantities: effects, first values and drift."""

from collections.abc import Mapping

from impel.compiler.expressions import vectors
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.expressions.unknown_names import unknown_name
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.schema import world as schema
from impel.schema.base import ends_of
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.compiling.scope import Scope
from impel.tools.simulation.world import (
    MOTION,
    NUMBER,
    TRUTH,
    VECTOR,
    Birth,
    Effects,
    Emission,
    Holder,
    Source,
    Variable,
)
from impel.wording import quoted, suggest_or_list


def variables_of(quantities: Mapping[str, schema.Quantity]) -> dict[str, Variable]:
    return {name: _variable(quantity) for name, quantity in quantities.items()}


def _variable(quantity: schema.Quantity) -> Variable:
    if names := quantity.values or quantity.tags:
        return Variable(Kind.ENUM if quantity.values else Kind.TAGS, tuple(names))
    return Variable(Kind(quantity.type or "number"), (), ends_of(quantity.range))


class Changes:
    """Gathers writes, which are all computed from the values before them."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._writes: dict[Source, Node] = {}
        self._fields: list[Node] = []
        self._emission: Emission | None = None
        self._birth: Birth | None = None
        self._inheritance: list[Node] = []

    def write(self, holder: Holder, key: str, variable: Variable, nodes: tuple[Node, ...]) -> None:
        self._writes |= {Source(holder, part): node for part, node in zip(variable.keys(key), nodes, strict=True)}

    def add_effects(
        self, effects: Mapping[str, str], path: Path, writable: Mapping[str, tuple[Source, Variable]] | None = None
    ) -> "Changes":
        scope, known = self._scope, writable or self._scope.writable
        for name, text in effects.items():
            owner, _, part = name.rpartition(".")
            if name in known:
                source, variable = known[name]
                self.write(source.holder, source.key, variable, scope.nodes(text, (*path, name), variable))
            elif owner in known and part in list(known[owner][1].parts):
                source, variable = known[owner][0], TRUTH if known[owner][1].kind is Kind.TAGS else NUMBER
                self.write(source.holder, f"{source.key}.{part}", variable, scope.nodes(text, (*path, name), variable))
            elif owner in known and known[owner][1].kind is Kind.TAGS:
                hint = suggest_or_list(part, known[owner][1].choices)
                scope.shared.report_at_name((*path, name), f"{owner} has no tag {quoted(part)}.{hint}")
            elif writable:
                scope.shared.report_at_name(
                    (*path, name), f"It has no {quoted(name)} to set.{suggest_or_list(name, known)}"
                )
            elif name in scope.context.symbols:
                scope.shared.report_at_name((*path, name), f"An effect changes a quantity, and {name} is not one.")
            else:
                scope.shared.report_at_name((*path, name), unknown_name(scope.context, name))
        return self

    def _add_birth(self, offspring: schema.Offspring, path: Path) -> None:
        if self._scope.shared.is_kind(offspring.kind, (*path, "kind")):
            variables = MOTION | variables_of(self._scope.shared.definition.kinds[offspring.kind].quantities)
            writable = {name: (Source(Holder.OWN, name), each) for name, each in variables.items()}
            given = Changes(self._scope).add_effects(
                {"position": "position", **offspring.set}, (*path, "set"), writable
            )
            self._birth = Birth(offspring.kind, tuple(source.key for source in given._writes))
            self._inheritance = list(given._writes.values())
            self._scope.shared.offspring.add(offspring.kind)

    def add_outcome(self, outcome: schema.Outcome | None, path: Path) -> "Changes":
        if outcome and outcome.spawn:
            self._add_birth(outcome.spawn, (*path, "spawn"))
        if outcome and outcome.emit:
            fields = {}
            for name, text in outcome.emit.fields.items():
                place = (*path, "emit", "fields", name)
                self._scope.resolve()
                term = lower_text(self._scope.context, text, place)
                fields[name] = Variable(term.kind, tuple(map(str, term.choices))) if term else NUMBER
                self._fields += self._scope.fitted(term, place, fields[name])
            self._emission = Emission(outcome.emit.type, fields, outcome.emit.range)
            self._scope.shared.emissions.append(((*path, "emit"), self._emission))
        return self.add_effects(outcome.effects if outcome else {}, (*path, "effects"))

    def where(self, condition: Node) -> Effects:
        formula = self._scope.formula([condition, *self._writes.values(), *self._inheritance, *self._fields])
        return Effects(formula, tuple(self._writes), self._birth, self._emission)

    def if_any(self, condition: Node | None = None) -> Effects | None:
        if not self._writes and not self._emission and not self._birth:
            return None
        return self.where(self._scope.graph.constant(1.0) if condition is None else condition)


def lower_starts(scope: Scope, holder: Holder, quantities: Mapping[str, schema.Quantity], path: Path) -> Effects | None:
    """In this scope a quantity's name means its first value, so that one can start from another."""
    variables, changes = variables_of(quantities), Changes(scope)
    for name, quantity in quantities.items():
        if isinstance(quantity.start, list) or (quantity.tags and quantity.start is None):
            scope.define_tags(name, variables[name], quantity.start or [])
            continue
        usual = {Kind.NUMBER: "0", Kind.TRUTH: "false", Kind.VECTOR: "vector(0, 0)"}.get(variables[name].kind)
        text = quantity.start or usual or variables[name].choices[0]
        scope.define(name, text, (*path, name, "start"), variables[name])
    for name, variable in variables.items():
        changes.write(holder, name, variable, scope.fitted(scope.term_of(name), (*path, name, "start"), variable))
    return changes.if_any()


def lower_upkeep(
    scope: Scope, holder: Holder, owner: schema.ObjectKind | schema.WorldDefinition, path: Path
) -> tuple[Effects, ...]:
    """Drift, then `each_tick`."""
    graph, drifts = scope.graph, Changes(scope)
    for name, quantity in owner.quantities.items():
        if quantity.drift is not None and (now := scope.term_of(name)):
            variable = VECTOR if quantity.type == "vector" else NUMBER
            rate = scope.nodes(quantity.drift, (*path, "quantities", name, "drift"), variable)
            gain = vectors.scaled(graph, rate, graph.constant(scope.shared.definition.tick))
            drifts.write(holder, name, variable, vectors.plus(graph, now.nodes, gain))
    stages = drifts.if_any(), Changes(scope).add_effects(owner.each_tick, (*path, "each_tick")).if_any()
    return tuple(stage for stage in stages if stage)
