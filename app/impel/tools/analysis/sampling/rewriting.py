"""A copy of a brain's Program with some instructions changed or added, for an experiment."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from impel.ir.graph import Graph, Node, moved
from impel.ir.program import AGENT, Result
from impel.tools.analysis.sampling.playing import Player


class Rewriting:
    """`altered` takes the new graph, an instruction's old position and its new one, and gives what its readers see.

    It may read two more columns from the position `len(program.columns)` on, which hold -1 unless a play gives them.
    """

    def __init__(self, player: Player, altered: Callable[[Graph, int, Node], Node]) -> None:
        self._player, program = player, player.compiled.program
        self.graph = graph = Graph(program.group_count)
        for axes in program.products:
            graph.domain_in_order(axes)
        for domain in program.columns[program.group_count :]:
            graph.add_column(domain)
        self._added = dict.fromkeys([graph.add_column(AGENT), graph.add_column(AGENT)], -1.0)
        self.nodes: list[Node] = []
        for position, instruction in enumerate(program.instructions):
            self.nodes.append(altered(graph, position, graph.emit(*moved(instruction, self.nodes))))

    def moved(self, result: Result) -> Result:
        return result._replace(instruction=self.nodes[result.instruction])

    def player(self, watched: Iterable[Result]) -> Player:
        """`watched` are results of the new graph."""
        old, compiled = self._player, self._player.compiled
        routines = {"decide": tuple(map(self.moved, compiled.program.routines["decide"]))}
        writes = (moved(each, self.nodes) for each in compiled.program.writes)
        program = self.graph.program(routines, writes, compiled.program.tick)
        program = replace(program, searches=compiled.program.searches)
        state = compiled.state._replace(resting={**compiled.state.resting, **self._added})
        blueprint = old.blueprint._replace(compiled=replace(compiled, program=program, state=state))
        return Player(blueprint, old.space, watched, map(self.moved, old.doubts))
