"""The whole decision: each layer decides or repeats its last result, and what starts is recorded."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from impel.compiler.compiled import FIRST_OUTPUT, CompiledLayer, DeciderStep, Output, ScoredAction
from impel.compiler.deciders.choices import Choice, Options
from impel.compiler.deciders.deciders import DeciderLowering
from impel.compiler.deciders.held_outputs import HeldOutput
from impel.compiler.deciders.outputs import Outputs
from impel.compiler.deciders.search_limits import cut_warnings
from impel.compiler.state.lifecycle import LastResult, Lifecycle, Start
from impel.compiler.state.slack import slack_of
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.ir.graph import Node
from impel.ir.program import AGENT, NOTHING, Op, Result
from impel.schema.brain import Root


class Decided(NamedTuple):
    results: list[Result]
    layers: tuple[CompiledLayer, ...]
    steps: tuple[DeciderStep, ...]
    give_ups: tuple[tuple[str, int], ...]


def lower_layers(context: Context, actions: Sequence[ScoredAction], outputs: Outputs) -> Decided:
    graph = context.graph
    layers = [
        _Layer(Options(context, actions, root.layer), root, index, outputs)
        for index, root in enumerate(context.brain.roots)
    ]
    results: list[Result] = []
    compiled = tuple(layer.append_results(results) for layer in layers)
    # Last, since any expression may have asked for a slot.
    for layer in layers:
        layer.record()
    for position, action in enumerate(actions):
        starts = [start for layer in layers for start in layer.starts(position)]
        Lifecycle(context, action.name).record(starts, action.spans)
    steps = tuple(step for layer in layers for step in layer.deciders.steps)
    give_ups = []
    for step in steps:
        for warning, is_cut in cut_warnings(graph, step):
            give_ups.append((warning, len(results)))
            results.append(Result(is_cut, AGENT))
    return Decided(results, compiled, steps, tuple(give_ups))


class _Layer:
    def __init__(self, options: Options, root: Root, index: int, outputs: Outputs) -> None:
        self._options, self._context = options, options.context
        self._graph = graph = options.graph
        self._root = root
        self._last = LastResult(options.context, root.layer)
        self._score_key = f"score:{root.layer}"
        self._last_score = options.context.state.slot(self._score_key) if root.every else options.nothing.score
        self._held_outputs = self._outputs_to_hold(outputs) if root.every else {}
        self._held = graph.branch(graph.constant(1.0), self._may_hold()) if root.every else graph.constant(0.0)
        self._due = options.due = graph.branch(graph.constant(1.0), graph.fails(self._held))

        self.deciders = DeciderLowering(options, index)
        self._choice = choice = self.deciders.lower(root.decider, root.path, self._due, graph.constant(0.0))
        self._listed = sorted({position for step in self.deciders.steps for position in step.actions})
        self._outputs = outputs.nodes(self.deciders, choice.member)
        if root.every:
            last = Choice(self._last.action, self._last_member(), self._last_score)
            self._choice = options.pick(self._due, choice, last)
            values = [graph.constant(0.0)] * len(self._outputs)
            for output, held in self._held_outputs.items():
                values[_place_of(output)] = held.repeated()
            self._outputs = [graph.where(self._due, *pair) for pair in zip(self._outputs, values, strict=True)]
        self._key = self._chosen_key()
        self._started = graph.both(
            self._due, graph.both(options.yields(self._choice), graph.fails(self._is_unchanged()))
        )

    def _outputs_to_hold(self, outputs: Outputs) -> dict[Output, HeldOutput]:
        """Those that it can return."""
        own = self._options.positions_in(self._root.decider)
        returned = (each for each in outputs.declared if each.actions is None or not own.isdisjoint(each.actions))
        return {output: HeldOutput(self._context, self._root.layer, output) for output in returned}

    def _may_hold(self) -> Node:
        options, graph, state, layer = self._options, self._graph, self._context.state, self._root.layer
        earliest = graph.add(state.now(), graph.constant(slack_of(self._root.every) - self._root.every))
        is_early = graph.apply(Op.LESS, earliest, state.slot(f"decided:{layer}"))
        # An edit of the brain can leave it with no result to repeat.
        kept = (each for held in self._held_outputs.values() for each in held.is_kept())
        is_early = reduce(graph.both, [is_early, graph.above(self._last_score, NOTHING), *kept])
        is_early = graph.branch(graph.constant(1.0), is_early)
        stands = graph.equals(self._last.action, NONE) if options.actions else graph.constant(1.0)
        for position in sorted(options.positions_in(self._root.decider)):
            action, lifecycle = options.actions[position], options.lifecycle(position)
            is_wanted = graph.either(options.committed(position), action.gate.instruction)
            on_member = graph.both(
                self._last.is_on_member(action.domain), graph.both(is_wanted, graph.fails(action.aborts.instruction))
            )
            still = graph.both(graph.for_any(on_member, action.domain), graph.fails(lifecycle.is_reported(layer)))
            stands = graph.where(graph.branch(is_early, lifecycle.was_yielded(layer)), still, stands)
        return graph.where(is_early, stands, graph.constant(0.0))

    def _by_group(self, action: Node) -> Iterator[tuple[int, Node]]:
        """Each domain that its actions are for, and whether `action` is one of those."""
        actions = self._options.actions
        domains = sorted({actions[position].domain for position in self._listed} - {AGENT})
        if domains:
            numbers = (*range(-1, len(actions)), AGENT, *(each.domain for each in actions))
            domain_of_action = self._graph.apply(Op.POLYLINE, action, numbers=numbers)
            yield from ((domain, self._graph.equals(domain_of_action, domain)) for domain in domains)

    def _last_member(self) -> Node:
        graph, member = self._graph, self._options.nothing.member
        for domain, is_for in self._by_group(self._last.action):
            position = graph.over_members(Op.POSITION_OF_GREATEST, self._last.is_on_member(domain), domain)
            member = graph.where(is_for, position, member)
        return member

    def _chosen_key(self) -> Node:
        graph, key, member = self._graph, self._graph.constant(NONE), self._choice.member
        groups = list(self._by_group(self._choice.action))
        for domain, is_for in groups:
            has_member = is_for if len(groups) > 1 else graph.at_least(member, 0.0)
            key = graph.where(has_member, graph.fold(Op.HASH, self._member_keys(domain).values()), key)
        return key

    def _member_keys(self, domain: int) -> dict[str, Node]:
        """By group, given that the chosen action has this domain."""
        keys = self._context.state.member_keys(domain)
        return {group: self._graph.at_member(key, self._choice.member, domain) for group, key in keys.items()}

    def _record_members(self) -> None:
        graph, state = self._graph, self._context.state
        keys = {group: graph.constant(NONE) for group in self._context.groups if self._last.member_slot(group) in state}
        for domain, is_for in self._by_group(self._choice.action) if keys else ():
            for group, key in self._member_keys(domain).items():
                if group in keys and len(graph.axes(domain)) > 1:
                    keys[group] = graph.where(is_for, key, keys[group])
        for group, key in keys.items():
            state.write(self._last.member_slot(group), key)

    def _is_unchanged(self) -> Node:
        """Whether the chosen pair was running. One that aborts or has lost its member cannot have been chosen."""
        options, graph, layer = self._options, self._graph, self._root.layer
        if not self._listed:
            return graph.constant(0.0)
        goes_on = graph.fails(self._last.is_reported)
        for lifecycle in map(options.lifecycle, self._listed):
            if lifecycle.ends_by_itself or lifecycle.is_reported(layer) != self._last.is_reported:
                goes_on = graph.where(lifecycle.was_yielded(layer), lifecycle.goes_on(layer), goes_on)
        is_same = graph.both(goes_on, graph.apply(Op.EQUAL, self._last.action, self._choice.action))
        if graph.known(self._key) is not None:
            return is_same
        return graph.both(is_same, graph.apply(Op.EQUAL, self._last.target, self._key))

    def starts(self, position: int) -> list[Start]:
        if not self._options.lifecycle(position).keeps_starts:
            return []
        masks = [self._graph.branch(pick, self._started) for pick in self.deciders.picks(position)]
        return [Start(mask, self._choice.member, self._key) for mask in masks]

    def record(self) -> None:
        graph, state, last, choice = self._graph, self._context.state, self._last, self._choice
        state.write(last.action_key, choice.action)
        state.write(last.target_key, self._key)
        self._record_members()
        if last.ends_key in state:
            ends = graph.where(self._started, graph.constant(NOTHING), state.slot(last.ends_key))
            for position in self._listed:
                if (seconds := self._options.actions[position].spans.duration) is not None:
                    for start in self.starts(position):
                        ends = graph.where(start.mask, self._options.lifecycle(position).after(seconds, start), ends)
            state.write(last.ends_key, ends)
        if self._root.every:
            key = f"decided:{self._root.layer}"
            state.write(key, graph.where(self._due, state.now(), state.slot(key)))
            state.write(self._score_key, choice.score)
            for output, held in self._held_outputs.items():
                held.record(self._outputs[_place_of(output)])

    def append_results(self, results: list[Result]) -> CompiledLayer:
        first, choice = len(results), self._choice
        results += [Result(node, AGENT, is_integer=True) for node in (choice.action, choice.member)]
        results += [Result(node, AGENT) for node in (choice.score, self._started, *self._outputs)]
        end, held, plan = len(results), None, None
        if self._root.every:
            held = len(results)
            results.append(Result(self._held, AGENT))
        if self.deciders.plans:
            plan = slice(len(results), len(results) + len(nodes := self._plan()))
            results += [Result(node, AGENT) for node in nodes]
        return CompiledLayer(self._root.layer, first, end, held, plan)

    def _plan(self) -> list[Node]:
        graph, plans = self._graph, self.deciders.plans
        cost = graph.constant(NOTHING)
        steps = [self._options.nothing.action] * max(len(goal.steps) for _, _, goal in plans)
        for mask, decider, goal in plans:
            if decider.kind == "plan":
                cost = graph.where(mask, goal.costs[-1].instruction, cost)
            for index, step in enumerate(goal.steps):
                steps[index] = graph.where(mask, step.instruction, steps[index])
        return [cost, *steps]


def _place_of(output: Output) -> slice:
    """Among the columns of the outputs."""
    return slice(output.position - FIRST_OUTPUT, output.position - FIRST_OUTPUT + output.width)
