"""Breeds situations from those that came nearest to something that chance did not find.

Parents are those in which some part of a condition is at its highest or lowest. So the terms of a long condition are
met one after another, which chance alone would seldom do at once. Then, where there are events, the best live on
through bursts of those, which fills a counter that a short history would not.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Kind
from impel.ir.program import AGENT, Op, Result
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import BatchState, taken
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.landmarks import COMPARISONS
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Sample

GENERATIONS, MOST_CLUES = 12, 200
_CLUES = (Op.MINIMUM, Op.MULTIPLY, Op.ADD, Op.SUBTRACT, Op.SUM, Op.WHERE, Op.CONJOIN, Op.LENGTH, Op.ABS)


class Population(NamedTuple):
    """Agents that breed among themselves. Half of the children are of the fittest, where there is such a measure."""

    agents: slice
    clues: Sequence[Result]
    fitness: Result | None = None


class Clues:
    def __init__(self, compiled: CompiledBrain) -> None:
        self._instructions = compiled.program.instructions
        variables = [*compiled.inputs, *(each for group in compiled.groups for each in group.inputs)]
        self._given = {each.column for each in variables}

    def of(self, roots: Iterable[int], most: int = MOST_CLUES) -> list[Result]:
        """The nearest of what the roots are computed from."""
        instructions, nodes = self._instructions, list(dict.fromkeys(roots))
        seen = set(nodes)
        for node in nodes:
            if len(nodes) < 8 * most:
                nodes += (fresh := [each for each in dict.fromkeys(instructions[node].operands) if each not in seen])
                seen.update(fresh)
        # The ends of inputs are tried as it is, and would only crowd out the rest.
        compared = {
            each
            for node in nodes
            if instructions[node].op in COMPARISONS
            for each in instructions[node].operands
            if instructions[each].op is not Op.LOAD or instructions[each].numbers[0] not in self._given
        }
        clues = (node for node in nodes if instructions[node].op in _CLUES or node in compared)
        return [Result(node, instructions[node].domain) for node in clues if instructions[node].domain >= AGENT][:most]


def generations(
    player: Player, sampler: Sampler, sample: Sample, states: BatchState | None, populations: Sequence[Population]
) -> Iterator[Run]:
    for generation in range(GENERATIONS * (1 + bool(player.space.events))):
        yield (run := player.play(sample, states))
        parents = np.concatenate([_parents(run, each, sampler) for each in populations])
        chances = sampler.random.choice([0, 1, 1, 2, 4], len(parents)) / max(len(player.space.dimensions), 1)
        is_nudged = np.zeros(len(parents), bool)
        for each in (each for each in populations if each.fitness):
            chances[each.agents.start] = 0
            is_nudged[each.agents.start + 1 : each.agents.stop : 2] = True
        sample = _nudged(sampler.mutated(sample.taken(parents), chances * ~is_nudged), is_nudged, sampler)
        states = states and taken(states, parents)
        if generation >= GENERATIONS:
            sample, states = sampler.pressed(sample), taken(run.after, parents)


def _parents(run: Run, population: Population, sampler: Sampler) -> Array:
    own, agents = population.agents, {0}
    for clue in population.clues:
        rows = run[clue]
        highs, lows = (run.greatest(sign * rows, clue.domain)[own] for sign in (1, -1))
        if highs.max() > -lows.max():
            agents |= {int(highs.argmax()), int(lows.argmax())}
    parents = np.array(sorted(agents))[sampler.random.integers(len(agents), size=own.stop - own.start)]
    if population.fitness and np.ptp(fitness := run[population.fitness][own]) > 0:
        parents[: -len(parents) // 4 if population.clues else None] = fitness.argmax()
    return np.asarray(parents + own.start)


def _nudged(sample: Sample, is_nudged: Array, sampler: Sampler) -> Sample:
    """A narrow lead over rivals is found by small steps, and not by drawing a value anew."""
    if not is_nudged.any():
        return sample
    columns, reach = dict(sample.columns), is_nudged * 10 ** sampler.random.uniform(-3, -0.5, len(sample))
    for each in (each for each in columns if each.kind is Kind.NUMBER):
        (low, high), own = each.ends, reach[sample.owners(each.owner)] if each.owner else reach
        moved = columns[each] + sampler.random.normal(size=len(own)) * own * (high - low)
        columns[each] = np.where(own > 0, moved.clip(low, high) if each.range else moved, columns[each])
    return replace(sample, columns=columns)
