"""State machines: at most one transition, then the decider of the state that it leads to."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from impel.compiler.compiled import MachineNotes
from impel.compiler.deciders.choices import Choice, Options
from impel.compiler.references import Place
from impel.compiler.state import chance
from impel.compiler.state.state_entry import StateEntry
from impel.compiler.state_table import NONE
from impel.ir.graph import Node
from impel.ir.program import AGENT, Op, Result
from impel.schema.deciders import AnyDecider, Machine, Transition, inner_deciders
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list


def _machine_names(decider: AnyDecider) -> list[str]:
    inner = [name for _, each in inner_deciders(decider) for name in _machine_names(each)]
    return [decider.machine, *inner] if isinstance(decider, Machine) else inner


class MachineLowering:
    """Takes the transition as it is made. `restart` holds where the state around the machine has just been entered."""

    def __init__(self, options: Options, machine: Machine, path: Path, mask: Node, restart: Node) -> None:
        self._options, self._context, self._graph = options, options.context, options.graph
        self._machine = machine
        self._path = path
        self._mask = mask
        graph = self._graph
        self._name = self._unique_name()
        stored = self._context.state.slot(f"machine:{self._name}", "name", tuple(machine.states))
        before = graph.where(restart, graph.constant(NONE), stored)
        self._is_new = graph.at_most(before, NONE)
        start = 0 if machine.start is None else self._find(machine.start, (*path, "start"))
        self._current = graph.where(self._is_new, graph.constant(start), before)
        self._taken: dict[Path, Result] = {}

        self._entry = StateEntry(self._context, self._name, path, self._is_new)
        outer, self._context.entry = self._context.entry, self._entry.where(self._is_new)
        self._state, self._moves = self._transition()
        self._context.entry = outer
        # With no state, it starts anew when it is next reached.
        unreached = graph.where(options.due, graph.constant(NONE), before) if machine.on_return == "restart" else before
        after = graph.where(mask, self._state, unreached)
        self._context.state.write(f"machine:{self._name}", after)
        self.notes = MachineNotes(Result(before, AGENT), Result(after, AGENT), self._taken)

    def _unique_name(self) -> str:
        """An anchor can put one machine in several places. Each then keeps its state under its place too."""
        name = self._machine.machine
        namesakes = sum(_machine_names(root.decider).count(name) for root in self._context.brain.roots)
        return name if namesakes == 1 else "/".join(map(str, [*self._path, name]))

    def _find(self, name: str, path: Path, is_key: bool = False) -> int:
        context, states = self._context, list(self._machine.states)
        context.refer(Place(path, is_key=is_key), (*self._path, "states", name))
        if name in states:
            return states.index(name)
        if not context.document.is_lost((*self._path, "states", name)):
            message = f"{self._machine.machine} has no state {quoted(name)}.{suggest_or_list(name, states)}"
            (context.report_at_name if is_key else context.report)(path, message)
        return 0

    def _transition(self) -> tuple[Node, Node]:
        """The state after it, and whether one is entered by it."""
        graph, current, actions = self._graph, self._current, self._options.actions
        to_any, mask = self._first(self._machine.any, (*self._path, "any"), self._mask)
        to_own = graph.constant(NONE)
        for position, (name, state) in enumerate(self._machine.states.items()):
            if state.transitions:
                yielded = () if state.do is None else self._options.positions_in(state.do)
                self._context.entry = self._entry.where(self._is_new, (actions[each].name for each in yielded))
                is_here = graph.branch(mask, graph.equals(current, position))
                target, _ = self._first(state.transitions, (*self._path, "states", name, "transitions"), is_here)
                to_own = graph.where(is_here, target, to_own)
        takes_own = graph.at_least(to_own, 0.0)
        after = graph.where(takes_own, to_own, current)
        if not self._machine.any:
            return after, takes_own
        after = graph.where(graph.at_least(to_any, 0.0), to_any, after)
        return after, graph.either(takes_own, graph.fails(graph.apply(Op.EQUAL, after, current)))

    def _first(self, transitions: Sequence[Transition], path: Path, mask: Node) -> tuple[Node, Node]:
        """Where the first that holds leads, or NONE, and the mask where none holds."""
        graph, target = self._graph, self._graph.constant(NONE)
        for index, transition in enumerate(transitions):
            holds = self._options.condition(transition.if_, (*path, index, "if"))
            is_taken, mask = graph.branch(mask, holds), graph.branch(mask, graph.fails(holds))
            self._taken[*path, index] = Result(is_taken, AGENT)
            target = graph.where(is_taken, self._target(transition.to, (*path, index, "to")), target)
        return target, mask

    def _target(self, to: str | dict[str, float], path: Path) -> Node:
        graph = self._graph
        if isinstance(to, str):
            return graph.constant(self._find(to, path))
        states = {name: graph.constant(self._find(name, (*path, name), is_key=True)) for name in to}
        weights = {name: weight for name, weight in to.items() if weight}
        # Not `sum`, which rounds in another way from Python 3.12 on.
        *borders, total = accumulate(weights.values())
        luck = graph.scale(chance.draw(self._context, path, AGENT), total)
        first, *others = weights
        target = states[first]
        for name, border in zip(others, borders, strict=True):
            target = graph.where(graph.at_least(luck, border), states[name], target)
        return target

    def choice(self, lower: Callable[[AnyDecider, Path, Node, Node], Choice]) -> Choice:
        """`lower` takes a decider, its path, its mask, and where the machines in it restart."""
        graph, context, choice = self._graph, self._context, self._options.nothing
        enters = graph.either(self._is_new, self._moves)
        outer, context.entry = context.entry, self._entry.where(enters)
        for position, (name, state) in enumerate(self._machine.states.items()):
            if state.do is not None:
                mask = graph.branch(self._mask, graph.equals(self._state, position))
                restart = graph.where(mask, enters, graph.constant(0.0))
                choice = self._options.pick(
                    mask, lower(state.do, (*self._path, "states", name, "do"), mask, restart), choice
                )
        context.entry = outer
        self._entry.record(self._mask, enters)
        return choice
