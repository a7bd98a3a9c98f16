"""Tells which aims each agent of a play meets. The engine packs them into bits, since there may be thousands."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from impel.ir.program import AGENT, Op, Result
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.coverage.aims import IDLE, Aim, RowWin, Win
from impel.tools.analysis.coverage.intervals import HUGE
from impel.tools.analysis.coverage.inverses import Need
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.rewriting import Rewriting

# As many as a float64 adds exactly.
_BITS = 52


class Flags:
    def __init__(self, rewriting: Rewriting, aims: Iterable[Aim]) -> None:
        self._needs = [each for each in aims if isinstance(each, Need)]
        graph, bits = rewriting.graph, []
        for position, (old, low, high) in enumerate(self._needs):
            node = rewriting.nodes[old]
            sides = [graph.at_least(node, low)] * (low > -HUGE) + [graph.at_most(node, high)] * (high < HUGE)
            is_met = graph.for_any(graph.fold(Op.MINIMUM, sides), max(graph.domain(node), AGENT))
            bits.append(graph.scale(is_met, 2.0 ** (position % _BITS)))
        self.words = [Result(graph.fold(Op.ADD, bits[n : n + _BITS]), AGENT) for n in range(0, len(bits), _BITS)]

    def hits(self, run: Run) -> Iterator[tuple[Aim, Array]]:
        """Each aim that some agents meet, with those agents."""
        yield from wins(run)
        for first, result in zip(range(0, len(self._needs), _BITS), self.words, strict=True):
            agents = np.flatnonzero(run[result])
            words = run[result][agents].astype(np.int64)
            found = int(np.bitwise_or.reduce(words))
            for bit in (each for each in range(found.bit_length()) if found >> each & 1):
                yield self._needs[first + bit], agents[words >> bit & 1 == 1]


def wins(run: Run) -> Iterator[tuple[Aim, Array]]:
    layers = run.player.compiled.layers
    chosen: Sequence[Array] = [run.actions(layer) for layer in range(len(layers))]
    if len(idle := np.flatnonzero(np.all(np.less(chosen, 0), axis=0) & run.is_sure)):
        yield IDLE, idle
    table = np.array([*chosen, *(each for layer in layers if layer.plan for each in run.head[layer.plan][1:])])
    yield from ((Win(action), agents) for action, agents in _agents_by_choice(table))
    members = list(map(run.members, range(len(layers)))) if run.player.compiled.tables else []
    for each in (each for each in run.player.compiled.tables if each.name in members[0]):
        rows = np.array([own[each.name] for own in members])
        yield from ((RowWin(each.domain, row), agents) for row, agents in _agents_by_choice(rows))


def _agents_by_choice(choices: Array) -> Iterator[tuple[int, Array]]:
    """Each agent has a column of positions, and of -1 for none."""
    agents, chosen = np.nonzero(choices >= 0)[1], choices[choices >= 0].astype(np.intp)
    found, firsts = np.unique(chosen[order := chosen.argsort(kind="stable")], return_index=True)
    return zip(found.tolist(), np.split(agents[order], firsts[1:]), strict=False)
