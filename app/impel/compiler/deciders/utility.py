"""The utility decider: the best option of the highest priority, or one drawn by score."""

from impel.compiler.compiled import DrawNotes
from impel.compiler.deciders.choices import Choice, Options
from impel.compiler.state import chance
from impel.compiler.variables import Kind
from impel.ir.graph import UNIT, Node
from impel.ir.program import AGENT, NOTHING, SATURATION, Op
from impel.schema.deciders import MOST_TOP, Utility
from impel.syntax.yaml.nodes import Path

# Keeps a score that lies on the edge of `within` inside it, whichever way the product rounds.
EDGE_SLACK = 1 - 1e-12
# A chance below 0 wins any draw that it takes part in.
_CERTAIN = -1.0


class UtilityLowering:
    def __init__(self, options: Options, decider: Utility, path: Path) -> None:
        self._options, self._graph = options, options.graph
        self._decider = decider
        self._path = path
        self.listed = options.find_all(decider.utility, (*path, "utility"))
        self._inertia = self._setting("inertia", decider.inertia, (0.0, SATURATION))
        self._within = self._setting("within", 1.0 if decider.within is None else decider.within, UNIT)
        self._top = self._setting("top", decider.top or 0, (1.0, MOST_TOP))
        self.pulls = {position: self._pull(position) for position in self.listed}

    def _setting(self, key: str, written: float | str, bounds: tuple[float, float]) -> Node:
        """A number has been checked against its bounds, and an expression is clamped to them."""
        if not isinstance(written, str):
            return self._graph.constant(written)
        term = self._options.expression(written, (*self._path, key), Kind.NUMBER)
        return self._graph.line(term.node, within=bounds) if term else self._graph.constant(bounds[0])

    @property
    def draw(self) -> DrawNotes | None:
        is_drawn = self._decider.select == "weighted"
        return DrawNotes(*(self._graph.result(each, AGENT) for each in (self._top, self._within))) if is_drawn else None

    def choice(self) -> Choice:
        options = self._options
        buckets: dict[float, list[int]] = {}
        for position in self.listed:
            buckets.setdefault(options.actions[position].priority, []).append(position)
        choice = None
        for _, bucket in sorted(buckets.items()):
            higher = self._best(bucket) if self._decider.select == "best" else self._drawn(bucket)
            higher = options.unless_committed(bucket, higher)
            choice = higher if choice is None else options.pick(options.yields(higher), higher, choice)
        return choice or options.nothing

    def _running(self, position: int) -> Node:
        return self._options.lifecycle(position).running(self._options.layer)

    def _pull(self, position: int) -> Node:
        """The score with which it competes."""
        graph, score = self._graph, self._options.actions[position].score.instruction
        if (known := graph.known(self._inertia)) == 0:
            return score
        if known is not None:
            return graph.where(self._running(position), graph.line(score, slope=1 + known), score)
        return graph.where(self._running(position), graph.multiply(score, graph.line(self._inertia, y_shift=1)), score)

    def _competing(self, position: int) -> Node:
        # A committed action wins whatever happens here, so only where it is open matters.
        graph, action = self._graph, self._options.actions[position]
        # Neither can win, but a loop over combinations passes over only what could not be the greatest.
        closed = NOTHING if len(graph.axes(action.domain)) > 1 else 0.0
        return graph.where(action.is_open, self.pulls[position], graph.constant(closed))

    def _score_on(self, position: int, member: Node) -> Node:
        action = self._options.actions[position]
        return self._graph.at_member(action.score.instruction, member, action.domain)

    def _best(self, bucket: list[int]) -> Choice:
        options, graph = self._options, self._graph
        best, highest = options.nothing, options.nothing.score
        for position in bucket:
            option = options.on_best_member(position, self._competing(position))
            is_better = graph.apply(Op.LESS, highest, option.score)
            highest = graph.apply(Op.MAXIMUM, highest, option.score)
            best = options.pick(is_better, option._replace(score=self._score_on(position, option.member)), best)
        return best if self._decider.inertia else best._replace(score=highest)

    def _drawn(self, bucket: list[int]) -> Choice:
        options, graph = self._options, self._graph
        actions = [options.actions[position] for position in bucket]
        operands = [self._top, graph.scale(graph.subtract(graph.constant(1.0), self._within), EDGE_SLACK)]
        for position, action in zip(bucket, actions, strict=True):
            luck = chance.draw(options.context, (*self._path, action.name), action.domain)
            luck = graph.where(self._running(position), graph.constant(_CERTAIN), luck)
            operands += [graph.spread(self._competing(position), action.domain), graph.spread(luck, action.domain)]
        most_top = MOST_TOP if (known := graph.known(self._top)) is None else known
        numbers = (most_top, *(action.domain for action in actions))
        winner = graph.emit(Op.DRAW, AGENT, tuple(operands), numbers)
        count = graph.constant(len(bucket))
        option, member = graph.apply(Op.MODULO, winner, count), graph.apply(Op.FLOOR, graph.divide(winner, count))
        choice = options.nothing
        for index, (position, action) in enumerate(zip(bucket, actions, strict=True)):
            on = options.nothing.member if action.domain == AGENT else member
            drawn = Choice(graph.constant(position), on, self._score_on(position, member))
            choice = options.pick(graph.equals(option, index), drawn, choice)
        return options.pick(graph.at_least(winner, 0.0), choice, options.nothing)
