"""What a decider yields, and what every kind of decider needs to know of the actions."""

from collections.abc import Sequence
from typing import NamedTuple

from impel.compiler.compiled import ScoredAction
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.references import EnumValue, Place
from impel.compiler.state.lifecycle import Lifecycle
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, NOTHING, Op
from impel.schema.deciders import AnyDecider, action_list, inner_deciders
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list


class Choice(NamedTuple):
    """The positions of an action and of its member or combination, or -1, and the score."""

    action: Node
    member: Node
    score: Node


class Options:
    """The actions as one layer sees them."""

    def __init__(self, context: Context, actions: Sequence[ScoredAction], layer: str) -> None:
        self.context = context
        self.graph = context.graph
        self.actions = actions
        self.layer = layer
        # Where the layer decides, rather than repeats its last result.
        self.due = context.graph.constant(1.0)
        self.nothing = Choice(*map(context.graph.constant, (-1.0, -1.0, 0.0)))

    def find(self, name: str, path: Path) -> int | None:
        context, positions = self.context, self.context.action_positions
        if name not in positions and not context.may_be_lost_action(name):
            is_listed = isinstance(path[-1], int)
            hint = suggest_or_list(name, [*positions, *(() if is_listed else context.brain.deciders)])
            if name == "all":
                hint = ' Write "{utility: all}".'
            elif name in context.brain.deciders:
                hint = f' {name} is a decider, and only actions can be listed. Put it in "rules", or under "else".'
            context.report(path, f"There is no action {quoted(name)}.{hint}")
        context.refer(Place(path), ("actions", name))
        return positions.get(name)

    def find_all(self, names: str | list[str], path: Path) -> tuple[int, ...]:
        if isinstance(names, str):
            return tuple(range(len(self.actions)))
        found = [self.find(name, (*path, index)) for index, name in enumerate(names)]
        return tuple(position for position in found if position is not None)

    def positions_in(self, decider: AnyDecider) -> set[int]:
        """The actions that a decider can yield, at any depth."""
        positions = self.context.action_positions
        names = [decider] if isinstance(decider, str) else (action_list(decider) or ("", []))[1]
        own = positions.values() if isinstance(names, str) else (positions[name] for name in names if name in positions)
        return set(own).union(*(self.positions_in(inner) for _, inner in inner_deciders(decider)))

    def expression(self, text: str, path: Path, kind: Kind | None, choices: tuple[EnumValue, ...] = ()) -> Term | None:
        """One that a decider holds, which has one value for the agent."""
        context = self.context
        term = lower_text(context, text, path, kind, choices=choices)
        if term and term.domain != AGENT:
            message = (
                f"This has one value for each {context.group_name(term.domain)}, but a decider needs a single value."
            )
            context.report(path, f"{message} Wrap it in any(), lowest() or the like.")
            return None
        return term and context.site("condition", text, path, term)

    def condition(self, text: str | None, path: Path) -> Node:
        term = None if text is None else self.expression(text, path, Kind.TRUTH)
        return self.graph.constant(1.0) if term is None else term.node

    def lifecycle(self, position: int) -> Lifecycle:
        return Lifecycle(self.context, self.actions[position].name)

    def committed(self, position: int) -> Node:
        """On each member."""
        return self.lifecycle(position).committed(self.actions[position].aborts.instruction, self.layer)

    def is_committed(self, position: int) -> Node:
        return self.graph.for_any(self.committed(position), self.actions[position].domain)

    def available(self, position: int) -> Node:
        return self.graph.where(self.is_committed(position), self.committed(position), self.actions[position].is_open)

    def gated(self, position: int, scores: Node, otherwise: float) -> Node:
        return self.graph.where(self.available(position), scores, self.graph.constant(otherwise))

    def pick(self, condition: Node, then: Choice, otherwise: Choice) -> Choice:
        return Choice(*(self.graph.where(condition, a, b) for a, b in zip(then, otherwise, strict=True)))

    def yields(self, choice: Choice) -> Node:
        known = self.graph.known(choice.action)
        return self.graph.at_least(choice.action, 0.0) if known is None else self.graph.constant(known >= 0)

    def on_best_member(self, position: int, scores: Node) -> Choice:
        graph, domain = self.graph, self.actions[position].domain
        if domain == AGENT:
            return Choice(graph.constant(position), self.nothing.member, scores)
        member = graph.over_members(Op.POSITION_OF_GREATEST, scores, domain)
        return Choice(graph.constant(position), member, graph.over_members(Op.GREATEST, scores, domain))

    def named(self, position: int) -> Choice:
        """The action wherever it is available, whatever its score."""
        action, score = self.actions[position], self.actions[position].score.instruction
        if action.domain == AGENT:
            return self.pick(self.available(position), self.on_best_member(position, score), self.nothing)
        choice = self.on_best_member(position, self.gated(position, score, NOTHING))
        return self.pick(self.graph.at_least(choice.member, 0.0), choice, self.nothing)

    def unless_committed(self, positions: Sequence[int], choice: Choice) -> Choice:
        for position in positions:
            if self.actions[position].definition.duration is not None:
                action, graph = self.actions[position], self.graph
                committed = self.committed(position)
                if len(graph.axes(action.domain)) > 1:
                    # A loop over combinations passes over only what could not be the greatest.
                    committed = graph.where(committed, graph.constant(1.0), graph.constant(NOTHING))
                member = self.on_best_member(position, committed).member
                kept = Choice(
                    graph.constant(position), member, graph.at_member(action.score.instruction, member, action.domain)
                )
                choice = self.pick(self.is_committed(position), kept, choice)
        return choice
