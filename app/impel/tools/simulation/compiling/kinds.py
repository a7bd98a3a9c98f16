"""Lowers a kind of thing: its senses, motion, contacts and upkeep."""

from collections.abc import Iterable, Mapping, Sequence

from impel.ir.program import NOTHING
from impel.schema import world as schema
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.compiling.colours import colour_fault
from impel.tools.simulation.compiling.effects import Changes, lower_starts, lower_upkeep, variables_of
from impel.tools.simulation.compiling.scope import Scope, Shared
from impel.tools.simulation.population import ID
from impel.tools.simulation.world import (
    BODY,
    CELL,
    MOTION,
    NUMBER,
    TRUTH,
    VECTOR,
    BrainBinding,
    Contact,
    Formula,
    Holder,
    Sense,
    ThingKind,
    Variable,
)
from impel.wording import suggest_or_list

BUILT_IN = (*BODY, "speed", "distance", "time", "tick", "target", "other", "output")
_PARTNER_HINTS = {
    "target": 'Only an action with a target has one. Give it "for" in the brain, or "target: SENSE" here.',
    "other": '"other" can only be read in a contact.',
    "chosen": 'An action can read the members that it was chosen for, as in "chosen.GROUP.position".',
}


class KindLowering:
    def __init__(
        self, shared: Shared, name: str, world_values: Mapping[str, Variable], outputs: Mapping[str, Variable]
    ) -> None:
        self.shared, self.name = shared, name
        self.definition = definition = shared.definition.kinds[name]
        self.path: Path = ("agents" if isinstance(definition, schema.AgentKind) else "objects", name)
        self.quantities = variables_of(definition.quantities)
        self._world_values, self._outputs = world_values, outputs
        self.senses = {each: self._sense(each, sense) for each, sense in definition.senses.items()}
        self.own_scope = self.scope()

    def bare_scope(self, senses: Iterable[Sense] = (), has_quantities: bool = True) -> Scope:
        """With none of the kind's values."""
        senses = list(senses)
        scope = Scope(self.shared, [sense.name for sense in senses])
        scope.add(Holder.WORLD, variables_of(self.shared.definition.quantities), is_writable=True)
        scope.add(Holder.WORLD, self._world_values)
        scope.add(Holder.OWN, {name: each for name, each in BODY.items() if name not in MOTION})
        scope.add(Holder.OWN, MOTION | (self.quantities if has_quantities else {}), is_writable=True)
        for sense in senses:
            scope.add(Holder.MEMBERS, sense.variables, sense.name)
        hints = {
            name: f"{name} is a kind. Add a sense for it, or count it in one of the world's values."
            for name in self.shared.definition.kinds
        }
        hints |= dict.fromkeys(
            [*self.definition.senses, *self.definition.values], "Senses and values cannot be read here."
        )
        for name, hint in (hints | _PARTNER_HINTS).items():
            if name not in scope.context.groups:
                scope.context.name_hints |= {name: hint, f"{name}.": hint}
        return scope

    def scope(self, partner: str = "", kinds: Sequence[str] = ()) -> Scope:
        """`partner` is the name of a thing of one of the kinds."""
        scope = self.bare_scope(self.senses.values())
        scope.add(Holder.OWN, self._outputs)
        if partner:
            self.add_partner(scope, partner, kinds)
        for name, text in self.definition.values.items():
            scope.define(name, text, (*self.path, "values", name))
        if self.definition.speed is not None:
            scope.define("speed", self.definition.speed, (*self.path, "speed"), NUMBER)
        else:
            scope.context.name_hints["speed"] = f'{self.name} has no "speed". Give it one.'
        return scope

    def add_partner(self, scope: Scope, name: str, kinds: Sequence[str]) -> None:
        scope.add(Holder.PARTNER, BODY, name)
        scope.add(Holder.PARTNER, MOTION | self._in_common(kinds), name, is_writable=True)
        scope.context.name_hints.pop(f"{name}.", None)
        scope.context.name_hints[name] = f'Name a part of it, as in "{name}.position".'

    def _known(self, kinds: Sequence[str], path: Path) -> tuple[str, ...]:
        return tuple(kind for index, kind in enumerate(kinds) if self.shared.is_kind(kind, (*path, index)))

    def _in_common(self, kinds: Sequence[str]) -> dict[str, Variable]:
        """The quantities that all of the kinds have, with one type."""
        first, *rest = [variables_of(self.shared.definition.kinds[kind].quantities) for kind in kinds] or [{}]
        return {
            name: each for name, each in first.items() if all(name in it and it[name][:2] == each[:2] for it in rest)
        }

    def _sense(self, name: str, definition: schema.Sense) -> Sense:
        path, every = (*self.path, "senses", name), self.shared.definition.kinds
        kinds = (
            self._known(definition.of or (), (*path, "of")) if definition.of is not None else (name,) * (name in every)
        )
        variables = {**BODY, "distance": NUMBER, **self._in_common(kinds)}
        if definition.cells:
            kinds, variables = (), CELL | {"distance": NUMBER}
        elif definition.of is None and not kinds and not definition.events:
            self.shared.report_at_name(path, f'Say what it senses, as in "of: {next(iter(every))}".')
        sense = Sense(name, definition, kinds, variables, None, {ID, "position.x", "position.y"})
        if definition.where is None:
            return sense
        scope = self.bare_scope([sense])
        domain = scope.context.groups[name]
        nodes = scope.nodes(definition.where, (*path, "where"), TRUTH, domain=domain)
        return sense._replace(where=scope.formula(nodes, [domain]))

    def _contact(self, name: str, definition: schema.Contact) -> Contact:
        path = (*self.path, "contacts", name)
        scope = self.scope("other", self._known(definition.with_, (*path, "with")))
        with scope.drawing_once():
            (condition,) = scope.nodes(definition.if_, (*path, "if"), TRUTH, default=1.0)
            return Contact(definition, Changes(scope).add_outcome(definition, path).where(condition))

    def _motion(self) -> Formula | None:
        definition, scope = self.definition, self.own_scope
        if definition.speed is None and definition.velocity is None:
            return None
        speed = scope.fitted(
            scope.term_of("speed") if definition.speed else None, (*self.path, "speed"), NUMBER, -NOTHING
        )
        wanted = scope.nodes(definition.velocity, (*self.path, "velocity"), VECTOR)[:2] if definition.velocity else ()
        return scope.formula([*speed, *wanted])

    def finish(self, binding: BrainBinding | None) -> ThingKind:
        definition, scope, path = self.definition, self.own_scope, self.path
        gauges = [name for name, each in self.quantities.items() if each.range]
        if definition.gauge is not None and definition.gauge not in gauges:
            hint = suggest_or_list(definition.gauge, gauges)
            self.shared.report((*path, "gauge"), f"A gauge shows a quantity of this kind that has a range.{hint}")
        if definition.colour and (fault := colour_fault(definition.colour)):
            self.shared.warn_at_name((*path, "colour"), fault)
        if definition.on_remove and definition.remove_if is None:
            self.shared.report_at_name((*path, "on_remove"), 'Nothing is removed without "remove_if".')
        (is_removed,) = scope.nodes(definition.remove_if, (*path, "remove_if"), TRUTH)
        removal = Changes(scope).add_outcome(definition.on_remove, (*path, "on_remove")).where(is_removed)
        newborn = self.bare_scope(has_quantities=False)
        return ThingKind(
            name=self.name,
            index=list(self.shared.definition.kinds).index(self.name),
            path=path,
            definition=definition,
            quantities=self.quantities,
            start=lower_starts(newborn, Holder.OWN, definition.quantities, (*path, "quantities")),
            senses=self.senses,
            binding=binding,
            motion=self._motion(),
            contacts={name: self._contact(name, each) for name, each in definition.contacts.items()},
            upkeep=lower_upkeep(scope, Holder.OWN, definition, path),
            removal=removal if definition.remove_if else None,
        )
