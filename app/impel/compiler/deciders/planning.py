"""Plans and lookaheads. Each becomes a SEARCH, with a Program of its own that takes one step from many states."""

from collections.abc import Mapping, Sequence

from impel.compiler.compiled import GoalNotes
from impel.compiler.deciders.choices import Choice, Options
from impel.compiler.deciders.effects import lower_effects
from impel.compiler.deciders.search_limits import search_limits
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, SHARED, Op, Outcome, Result, Search
from impel.schema.deciders import Lookahead, Plan
from impel.syntax.yaml.nodes import Path


class SearchLowering:
    def __init__(self, options: Options, decider: Plan | Lookahead, path: Path) -> None:
        self._options, self._graph = options, options.graph
        self._decider = decider
        self._path = path
        key, names = ("plan", decider.plan) if isinstance(decider, Plan) else ("lookahead", decider.lookahead)
        found = options.find_all(names, (*path, key))
        self.listed = tuple(position for position in found if options.actions[position].domain == AGENT)
        for action in (options.actions[position] for position in found if position not in self.listed):
            place = (*path, key) if isinstance(names, str) else (*path, key, names.index(action.name))
            message = (
                f'{action.name} is "for" a target, which a step of a {key} cannot be. List only actions without one.'
            )
            options.context.report(place, message)
        self.goals: list[GoalNotes] = []

    def choice(self, mask: Node) -> Choice:
        options, graph, decider = self._options, self._graph, self._decider
        mask = graph.branch(mask, graph.fails(graph.either(*map(options.is_committed, self.listed))))
        if isinstance(decider, Plan):
            for index, goal in enumerate(decider.goals):
                applies = options.condition(goal.when, (*self._path, "goals", index, "when"))
                reach = options.condition(goal.reach, (*self._path, "goals", index, "reach"))
                effects = _relevant(options, reach, self.listed)
                notes = self._search(mask, applies, reach, reach, effects, decider.max_steps)
                mask = graph.branch(mask, graph.at_most(notes.outcome.instruction, Outcome.NO_PLAN))
        else:
            worth = options.expression(decider.maximize, (*self._path, "maximize"), Kind.NUMBER)
            world = lower_effects(
                options.context, decider.each_step, (*self._path, "each_step"), (), options.expression
            )
            effects = {position: self._then(options.actions[position].effects, world) for position in self.listed}
            never, always = graph.constant(0.0), graph.constant(1.0)
            self._search(mask, always, never, worth.node if worth else never, effects, decider.depth)
        action = options.nothing.action
        for notes in self.goals:
            action = graph.where(self.has_plan(notes), notes.steps[0].instruction, action)
        score = options.nothing.score
        for position in self.listed:
            is_first = graph.branch(graph.constant(1.0), graph.equals(action, position))
            score = graph.where(is_first, options.actions[position].score.instruction, score)
        return options.unless_committed(self.listed, Choice(action, options.nothing.member, score))

    def has_plan(self, notes: GoalNotes) -> Node:
        graph = self._graph
        return graph.branch(notes.is_searched.instruction, graph.above(notes.outcome.instruction, 0.0))

    def _then(self, first: Mapping[Node, Node], second: Mapping[Node, Node]) -> dict[Node, Node]:
        return {**first, **dict(zip(second, self._graph.substituted(list(second.values()), first), strict=True))}

    def _search(
        self,
        mask: Node,
        applies: Node,
        is_reached: Node,
        goal: Node,
        effects: Mapping[int, Mapping[Node, Node]],
        depth: int,
    ) -> GoalNotes:
        options, graph = self._options, self._graph
        is_lookahead = isinstance(self._decider, Lookahead)
        variables = list(dict.fromkeys(variable for changes in effects.values() for variable in changes))
        roots, favourite = [goal], options.nothing.action
        for position, changes in effects.items():
            action = options.actions[position]
            roots += [action.is_open, graph.constant(0.0) if is_lookahead else action.cost, *changes.values()]
            if not is_lookahead:
                favourite = graph.where(
                    options.lifecycle(position).running(options.layer), graph.constant(position), favourite
                )
        given = self._given(roots, variables)
        index = len(graph.searches)
        graph.searches.append(
            Search(
                program=graph.extracted("step", roots, [*variables, *given], has_groups=True),
                variable_count=len(variables),
                actions=tuple(effects),
                changes=tuple(tuple(map(variables.index, changes)) for changes in effects.values()),
                depth=depth,
                is_lookahead=is_lookahead,
                most_states=options.context.limits.search_states,
            )
        )
        mask = graph.branch(graph.branch(mask, applies), graph.fails(is_reached))
        search = graph.emit(Op.SEARCH, AGENT, (mask, favourite, *variables, *given), (index,))
        outcome = graph.where(mask, search, graph.constant(Outcome.NO_PLAN))
        found = [Result(graph.emit(Op.FOUND, AGENT, (search,), (index, field)), AGENT) for field in range(2 * depth)]
        applying, reached, searched, result = (Result(node, AGENT) for node in (applies, is_reached, mask, outcome))
        steps, costs = tuple(found[:depth]), tuple(found[depth:])
        limits = search_limits(self._decider, options.context.limits)
        self.goals.append(GoalNotes(applying, reached, searched, result, steps, costs, limits))
        return self.goals[-1]

    def _given(self, roots: Sequence[Node], variables: Sequence[Node]) -> list[Node]:
        """What steps read and cannot change. It is computed once, outside the search, unless it is a product's."""
        graph, changing, read = self._graph, set(variables), set(roots)
        for node in graph.reached(roots, changing):
            if not changing.isdisjoint(graph[node].operands):
                changing.add(node)
                read.update(graph[node].operands)
        for node in reversed(graph.reached(roots, variables)):
            if node in read and len(graph.axes(graph.domain(node))) > 1:
                changing.add(node)
                read.update(graph[node].operands)
        return sorted(node for node in read - changing if graph.domain(node) != SHARED)


def _relevant(options: Options, goal: Node, listed: Sequence[int]) -> dict[int, dict[Node, Node]]:
    """The effects that can bear on the goal, however indirectly. No cheapest plan has a step with none of them."""
    graph, kept = options.graph, dict[int, dict[Node, Node]]()
    read, fresh = set[Node](), [goal]
    while fresh:
        read.update(graph.reached(fresh, read))
        fresh = []
        for position in listed:
            action = options.actions[position]
            changes = {variable: value for variable, value in action.effects.items() if variable in read}
            if changes != kept.get(position, {}):
                kept[position] = changes
                fresh += [action.is_open, action.cost, *changes.values()]
    return {position: kept[position] for position in listed if position in kept}
