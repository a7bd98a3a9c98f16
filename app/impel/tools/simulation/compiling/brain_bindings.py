"""Joins a kind of agent to its brain: what fills each input, and what each action does."""

from collections.abc import Iterator
from difflib import get_close_matches

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.compiler.expressions.lowering import NOUNS
from impel.compiler.variables import Input, Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.schema import world as schema
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.compiling.effects import Changes
from impel.tools.simulation.compiling.kinds import KindLowering
from impel.tools.simulation.compiling.scope import Scope
from impel.tools.simulation.table_rows import row_variables
from impel.tools.simulation.world import NUMBER, TRUTH, VECTOR, Act, BrainBinding, Holder, Variable
from impel.wording import did_you_mean, listed, quoted, suggest_or_list

_USUAL_REACH = 0.5
# Stricter than for a mistake, since leaving an input to its default is none.
_LIKELY_TYPO = 0.9


def outputs_of(brain: CompiledBrain) -> dict[str, Variable]:
    return {f"output.{each.name}": Variable.of(each) for each in brain.outputs}


def misfit(given: Variable, wanted: Variable) -> str | None:
    """Why the one cannot stand for the other, as the end of a sentence about the one that is wanted."""
    if given.kind is not wanted.kind and (given.kind, wanted.kind) != (Kind.TRUTH, Kind.NUMBER):
        return f"is {NOUNS[wanted.kind]}, but would get {NOUNS[given.kind]}."
    strangers = [value for value in given.choices if value not in wanted.choices]
    return (
        f"has no {'tag' if wanted.kind is Kind.TAGS else 'value'} {listed(map(quoted, strangers), 'or')}."
        if strangers
        else None
    )


class BrainBindingLowering:
    def __init__(self, kind: KindLowering, definition: schema.AgentKind, brain: CompiledBrain) -> None:
        self._kind, self._definition, self._brain = kind, definition, brain
        self._shared, self._path = kind.shared, kind.path

    def finish(self) -> BrainBinding:
        definition, actions = self._definition, [action.name for action in self._brain.actions]
        variables = [name for name, _, _ in self._variables()]
        variables += [
            f"{name}.{tag}" for name, each, _ in self._variables() if each.kind is Kind.TAGS for tag in each.choices
        ]
        for section, known, noun in (("inputs", variables, "variable"), ("actions", actions, "action")):
            for name in getattr(definition, section).keys() - set(known):
                message = f"The brain {definition.brain} has no {noun} {quoted(name)}, so this is never used."
                self._shared.warn_at_name((*self._path, section, name), message + did_you_mean(name, known))
        nodes, domains = list[Node](), list[int]()
        for group in self._brain.groups:
            if group.name not in self._kind.senses:
                hint = did_you_mean(group.name, self._kind.senses)
                self._complain(
                    f"has the target group {group.name}, so {self._kind.name} needs a sense of that name.{hint}"
                )
        for name, declared, group_name in self._variables():
            if (domain := self._kind.own_scope.context.groups.get(group_name) if group_name else AGENT) is not None:
                nodes += self._filling(name, declared, domain)
                domains += [domain] * len(Variable.of(declared).keys(name))
        aimed_at = {group for action in self._brain.actions for group in action.definition.groups}
        for name in (table.name for table in self._brain.tables if table.name in aimed_at & self._kind.senses.keys()):
            message = (
                f"In the brain {definition.brain}, {name} is a table, whose rows are not sensed. Rename the sense."
            )
            self._shared.report_at_name((*self._path, "senses", name), message)
        acts = {position: act for position, action in enumerate(self._brain.actions) if (act := self._act(action))}
        return BrainBinding(definition.brain, self._kind.own_scope.formula(nodes, domains), acts)

    def _complain(self, fault: str) -> None:
        self._shared.report((*self._path, "brain"), f"The brain {self._definition.brain} {fault}")

    def _variables(self) -> Iterator[tuple[str, Input, str]]:
        yield from ((each.name, each, "") for each in self._brain.inputs)
        yield from (
            (f"{group.name}.{each.name}", each, group.name) for group in self._brain.groups for each in group.inputs
        )

    def _unread_names(self) -> list[str]:
        read = {name for name, _, _ in self._variables()}
        return [name for name in self._kind.own_scope.context.symbols if name not in read]

    def _filling(self, name: str, declared: Input, domain: int) -> tuple[Node, ...]:
        scope, wanted, path = self._kind.own_scope, Variable.of(declared), (*self._path, "inputs", name)
        if name in self._definition.inputs:
            nodes = scope.nodes(self._definition.inputs[name], path, wanted, domain=domain)
        elif name in scope.context.symbols:
            term = scope.term_of(name)
            if term and (fault := misfit(Variable(term.kind, term.choices), wanted)):
                self._complain(f'reads {name}, which {fault} Convert it under "inputs".')
                term = None
            nodes = scope.fitted(term, (*self._path, "values", name), wanted, domain=domain)
        else:
            if declared.is_required:
                hint = (
                    did_you_mean(name, scope.context.symbols)
                    or ' Add a quantity of that name, or an entry under "inputs".'
                )
                self._complain(f"reads {name}, which {self._kind.name} does not supply.{hint}")
            elif near := get_close_matches(name, self._unread_names(), 1, _LIKELY_TYPO):
                message = f"The brain {self._definition.brain} reads {name}, which takes its default here."
                self._shared.warn_at_name((*self._path, "brain"), f"{message} Is {quoted(near[0])} meant to be it?")
            scope.choices(wanted)
            # No thing's id is text.
            typical = (
                None
                if declared.of and not declared.of_table and isinstance(declared.typical, str)
                else declared.typical
            )
            nodes = tuple(map(scope.graph.constant, wanted.columns([typical], self._shared.enum_names)[:, 0].tolist()))
        if wanted.kind is Kind.TAGS:
            return tuple(self._tag(key, usual, domain) for key, usual in zip(wanted.keys(name), nodes, strict=True))
        if wanted.kind is not Kind.ENUM:
            return nodes
        # A batch takes an enum as its position among the brain's values, and no row as -1.
        graph, position = scope.graph, scope.graph.constant(-1.0 if declared.of else 0.0)
        for place, value in enumerate(declared.choices):
            position = graph.where(
                graph.equals(nodes[0], scope.context.enum_code(value)), graph.constant(place), position
            )
        return (position,)

    def _tag(self, name: str, usual: Node, domain: int) -> Node:
        if (text := self._definition.inputs.get(name)) is None:
            return usual
        return self._kind.own_scope.nodes(text, (*self._path, "inputs", name), TRUTH, domain=domain)[0]

    def _check_target(self, written: str, groups: tuple[str, ...], path: Path) -> None:
        senses = self._kind.senses
        if written not in senses:
            hint = suggest_or_list(written, senses)
            self._shared.report(path, f"{self._kind.name} has no sense {quoted(written)}.{hint}")
        elif (sensed := [group for group in groups if group in senses]) and written not in sensed:
            self._shared.report(path, f"In the brain this action is for {listed(sensed)}, which gives its target.")

    def _act_scope(self, groups: tuple[str, ...], target: str | None) -> Scope:
        senses = self._kind.senses
        is_thing = target is not None and not senses[target].definition.cells
        if not groups and target is None:
            return self._kind.own_scope
        scope = self._kind.scope("target", senses[str(target)].kinds) if is_thing else self._kind.scope()
        members = {group: senses[group].variables for group in groups if group in senses}
        members |= {table.name: row_variables(table) for table in self._brain.tables if table.name in groups}
        for group, variables in members.items():
            scope.add(Holder.CHOSEN, variables, f"chosen.{group}", group=group)
            if group not in senses:
                scope.context.name_hints.setdefault(f"{group}.", f'For the chosen one, write "chosen.{group}".')
        scope.context.name_hints["chosen."] = (
            f"It can read the chosen {listed(members, 'or')}, and what is known of that."
        )
        if target is not None and not is_thing:
            scope.add(Holder.CHOSEN, senses[target].variables, "target", group=target)
            scope.context.name_hints["target."] = f"Its target is a cell, which has {listed(senses[target].variables)}."
        return scope

    def _act(self, action: ScoredAction) -> Act | None:
        definition = self._definition.actions.get(action.name, schema.Act())
        path, groups = (*self._path, "actions", action.name), action.definition.groups
        sense = self._definition.target_sense(action.name, groups)
        if definition.target is not None:
            self._check_target(definition.target, groups, (*path, "target"))
        if action.definition.cooldown and not action.definition.duration and (definition.takes or definition.go):
            message = f"In the brain, {action.name} has a cooldown and no duration, so it is dropped after one tick."
            self._shared.warn_at_name(path, f'{message} Give it "duration: until_done" there.')
        scope, known_formulas = self._act_scope(groups, sense), len(self._shared.formulas)
        (fails,) = scope.nodes(definition.fails_if, (*path, "fails_if"), TRUTH)
        finish = Changes(scope).add_outcome(definition, path)
        if "effects" not in definition.model_fields_set and action.definition.effects:
            self._add_brains_effects(action, sense, scope, finish)
        outcome = finish.if_any(scope.graph.fails(fails))
        if outcome is None and action.name not in self._definition.actions:
            return None
        orders = scope.formula([fails, *self._orders(scope, definition, path, sense is not None)])
        during = Changes(scope).add_effects(definition.during, (*path, "during")).if_any(scope.graph.fails(fails))
        sources = (each for formula in self._shared.formulas[known_formulas:] for each in formula.sources.values())
        return Act(
            definition=definition,
            sense=None if sense is None or self._kind.senses[sense].definition.cells else sense,
            groups=groups,
            chosen={source for source in sources if source.holder is Holder.CHOSEN},
            orders=orders,
            during=during,
            finish=outcome,
            can_end=bool(
                outcome or definition.takes or ((definition.go or definition.within) and not definition.during)
            ),
        )

    def _orders(self, scope: Scope, definition: schema.Act, path: Path, has_target: bool) -> list[Node]:
        if definition.go and not definition.speed and not self._definition.speed:
            self._shared.report_at_name((*path, "go"), f'To go anywhere, {self._kind.name} needs a "speed".')
        if definition.within and not definition.go and not has_target:
            self._shared.report_at_name(
                (*path, "within"), 'This is measured to the goal of "go", or to a target. It has neither.'
            )
        goal = definition.go or ("target.position" if has_target else None)
        speed = definition.speed or ("speed" if self._definition.speed else None)
        with scope.drawing_once():
            orders = [
                *scope.nodes(goal, (*path, "go"), VECTOR)[:2],
                *scope.nodes(definition.within, (*path, "within"), NUMBER, _USUAL_REACH),
                *scope.nodes(speed, (*path, "speed") if definition.speed else (*self._path, "speed"), NUMBER),
                *scope.nodes(definition.takes, (*path, "takes"), NUMBER),
            ]
        return [*orders, *scope.nodes(definition.steer, (*path, "steer"), VECTOR)[:2]]

    def _add_brains_effects(self, action: ScoredAction, target: str | None, scope: Scope, changes: Changes) -> None:
        """Those on variables that a quantity fills as it is. They may read only such variables, and tables."""
        direct = {
            name: f"target.{declared.name}" if group == target else f"chosen.{name}" if group else name
            for name, declared, group in self._variables()
            if group in ("", *action.definition.groups) and name not in self._definition.inputs
        }
        for table in self._brain.tables:
            names = (".".join(filter(None, [table.name, key])) for key in row_variables(table))
            direct |= {name: f"chosen.{name}" for name in names}
        direct = {name: ours for name, ours in direct.items() if ours in scope.context.symbols}
        reported = len(self._shared.problems)
        with scope.renamed(direct):
            for name, text in action.definition.effects.items():
                if direct.get(name) in scope.writable:
                    source, variable = scope.writable[direct[name]]
                    changes.write(
                        source.holder, source.key, variable, scope.nodes(text, (*self._path, "brain"), variable)
                    )
        if self._shared.problems[reported:]:
            del self._shared.problems[reported:]
            self._complain(
                f'gives {action.name} effects that read more than quantities. Write its "effects" under "actions" here.'
            )
