"""Lowers one layer's deciders, each to a choice that counts only where its mask holds."""

from collections import defaultdict

from impel.compiler.compiled import DeciderKind, DeciderStep, GoalNotes
from impel.compiler.deciders.choices import Choice, Options
from impel.compiler.deciders.machines import MachineLowering
from impel.compiler.deciders.planning import SearchLowering
from impel.compiler.deciders.utility import UtilityLowering
from impel.compiler.expressions import missing
from impel.compiler.expressions.is_tests import is_choice
from impel.compiler.expressions.unknown_names import unknown_row
from impel.compiler.references import Place
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, Result
from impel.schema.deciders import AnyDecider, Branch, Lookahead, Machine, Plan, Rules, Switch, Utility
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list

KINDS: dict[type, DeciderKind] = {
    str: "action",
    Utility: "utility",
    Rules: "rules",
    Branch: "if",
    Switch: "switch",
    Machine: "machine",
    Plan: "plan",
    Lookahead: "lookahead",
}


class DeciderLowering:
    def __init__(self, options: Options, layer: int) -> None:
        self._options, self._graph = options, options.graph
        self._layer = layer
        # Outer deciders come before those inside them.
        self.steps: list[DeciderStep] = []
        # Each goal and lookahead, with the mask where it gives the plan.
        self.plans: list[tuple[Node, DeciderStep, GoalNotes]] = []
        self._listings: dict[int, list[DeciderStep]] = defaultdict(list)

    def picks(self, position: int) -> list[Node]:
        """For each decider that lists the action, the mask where it yields it. Nothing above overrules a yield."""
        graph, masks = self._graph, []
        for step in self._listings[position]:
            known = graph.known(step.choice.instruction)
            is_chosen = (
                graph.equals(step.choice.instruction, position) if known is None else graph.constant(known == position)
            )
            masks.append(graph.branch(step.asked.instruction, is_chosen))
        return masks

    def lower(self, decider: AnyDecider, path: Path, mask: Node, restart: Node) -> Choice:
        """`restart` holds where the machines in it begin again."""
        with self._options.context.lowering_part(path):
            return self._lower(decider, path, mask, restart)

    def _lower(self, decider: AnyDecider, path: Path, mask: Node, restart: Node) -> Choice:
        options, graph, index = self._options, self._graph, len(self.steps)
        asked = Result(mask, AGENT)
        document = options.context.document
        use = str(used[1]) if (used := document.uses.get(document.written(path))) else None
        self.steps.append(step := DeciderStep(self._layer, path, KINDS[type(decider)], decider, asked, asked, use=use))
        has_plans: list[Node] = []
        match decider:
            case str():
                position = options.find(decider, document.defined(path))
                choice = options.nothing if position is None else options.named(position)
                step = step._replace(actions=() if position is None else (position,))
            case Utility():
                utility = UtilityLowering(options, decider, path)
                choice = utility.choice()
                pulls = (graph.result(pull, options.actions[each].domain) for each, pull in utility.pulls.items())
                step = step._replace(actions=utility.listed, pulls=tuple(pulls), draw=utility.draw)
            case Plan() | Lookahead():
                search = SearchLowering(options, decider, path)
                choice, has_plans = search.choice(mask), list(map(search.has_plan, search.goals))
                step = step._replace(actions=search.listed, goals=tuple(search.goals))
            case Machine():
                machine = MachineLowering(options, decider, path, mask, restart)
                choice, step = machine.choice(self.lower), step._replace(machine=machine.notes)
            case Rules():
                choice = self._rules(decider, path, mask, restart)
            case Branch():
                choice = self._branch(decider, path, mask, restart)
            case Switch():
                choice = self._switch(decider, path, mask, restart)
        self.steps[index] = step = step._replace(choice=Result(choice.action, AGENT))
        self.plans += [(has_plan, step, goal) for has_plan, goal in zip(has_plans, step.goals, strict=True)]
        for position in step.actions:
            self._listings[position].append(step)
        if isinstance(decider, Utility | Plan) and decider.else_ is not None:
            rest = graph.branch(mask, graph.fails(options.yields(choice)))
            return options.pick(rest, self.lower(decider.else_, (*path, "else"), rest, restart), choice)
        return choice

    def _rules(self, decider: Rules, path: Path, mask: Node, restart: Node) -> Choice:
        options, graph, choice = self._options, self._graph, self._options.nothing
        for index, rule in enumerate(decider.rules):
            holds = graph.branch(mask, options.condition(rule.if_, (*path, "rules", index, "if")))
            then = self.lower(rule.then, (*path, "rules", index, "then"), holds, restart)
            wins = graph.branch(holds, options.yields(then))
            choice, mask = options.pick(wins, then, choice), graph.branch(mask, graph.fails(wins))
        return choice

    def _branch(self, decider: Branch, path: Path, mask: Node, restart: Node) -> Choice:
        holds = self._options.condition(decider.if_, (*path, "if"))
        branches = [(holds, decider.then, (*path, "then"))]
        if decider.else_ is not None:
            branches.append((self._graph.fails(holds), decider.else_, (*path, "else")))
        return self._one_of(branches, mask, restart)

    def _switch(self, decider: Switch, path: Path, mask: Node, restart: Node) -> Choice:
        graph, context = self._graph, self._options.context
        subject = self._subject(decider.switch, (*path, "switch"))
        branches: list[tuple[Node, AnyDecider, Path]] = []
        for value, case in decider.cases.items():
            place, matches = (*path, "cases", value), graph.constant(0.0)
            if subject and value in subject.choices:
                choice = subject.choices[subject.choices.index(value)]
                context.refer(Place(place, is_key=True), choice.path)
                matches = missing.or_zero(graph, subject.present, is_choice(context, subject, choice))
            elif subject and subject.kind is Kind.ENUM:
                message = f"{quoted(value)} is not a value of this enum.{suggest_or_list(value, subject.choices)}"
                context.report_at_name(place, message)
            elif subject and not context.may_lack_rows(subject.group):
                context.report_at_name(place, unknown_row(context, subject.group, value))
            branches.append((matches, case, place))
        if decider.else_ is not None:
            has_case = graph.either(*(matches for matches, _, _ in branches))
            branches.append((graph.fails(has_case), decider.else_, (*path, "else")))
        return self._one_of(branches, mask, restart)

    def _subject(self, text: str, path: Path) -> Term | None:
        """An enum, or a reference to a table's row."""
        options = self._options
        term = options.expression(text, path, None)
        if term is None or term.kind is Kind.ENUM or term.group in options.context.brain.tables:
            return term
        # For its message.
        return options.expression(text, path, Kind.ENUM)

    def _one_of(self, branches: list[tuple[Node, AnyDecider, Path]], mask: Node, restart: Node) -> Choice:
        choice = self._options.nothing
        for condition, decider, path in branches:
            inner = self._graph.branch(mask, condition)
            choice = self._options.pick(inner, self.lower(decider, path, inner, restart), choice)
        return choice
