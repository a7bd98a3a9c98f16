"""Warnings about divisions by zero that give what a designer would not expect.

`1 / distance` saturates at 0, which as a score or in a comparison does what any tiny distance does: no fault.
Nor is a result that does not reach the reply, so every way of guarding one counts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from impel.compiler.compiled import SCORE, CompiledBrain, Division
from impel.ir.graph import Graph, Node
from impel.ir.program import AGENT, Op, Result
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import taken
from impel.tools.analysis.checks.findings import Finding, how_often
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.inverses import Need
from impel.tools.analysis.sampling.budget import aimed_tries
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.rewriting import Rewriting
from impel.tools.analysis.sampling.survey import Survey

# What a division by zero is made to give instead, to see whether anything depends on it.
_STAND_INS = (1e6, -0.37)
_TINY = 1e-100
# In each run, for each division.
_FEWEST_AGENTS = 4
_SATURATES = (
    "Dividing by it gives 1e300 or -1e300 (0 / 0 gives 0), which distorts an output, a memory or the "
    'choice. Keep the divisor away from 0, as in "max(x, 0.01)".'
)
_UNDEFINED = 'The numerator is 0 too, and 0 / 0 gives 0. Give the result you want, as in "a / b if b != 0 else 1".'


class _Suspect(NamedTuple):
    # It warns only where a tiny divisor, of this sign, gives something else. With 0, it warns wherever it matters.
    side: float
    outcome: str


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    for division, own in _own_results(compiled).items():
        yield from (*_operands(compiled, division.node), *own)


def aims(survey: Survey) -> Iterator[Need]:
    return (Need(_operands(survey.compiled, each.node)[1].instruction, 0.0, 0.0) for each in survey.compiled.divisions)


def findings(coverage: Coverage) -> Iterator[Finding]:
    survey, compiled = coverage.survey, coverage.survey.compiled
    suspects = {each: suspect for each in compiled.divisions if (suspect := _suspect(survey, each.node))}
    if not suspects:
        return
    experiment = _Experiment(survey, suspects)
    for division, suspect in suspects.items():
        if witness := survey.witness(matters := partial(experiment.matters, division)):
            message = f"This is 0 in {how_often(survey, survey.share(matters))}. {suspect.outcome}"
            yield Finding("division_by_zero", division.path, message, witness, division.span)


def _suspect(survey: Survey, node: int) -> _Suspect | None:
    above, below = map(survey.rows, _operands(survey.compiled, node))
    if below.all():
        return None
    if survey.compiled.program.instructions[node].op is Op.MODULO:
        return _Suspect(0.0, "The remainder is then 0.")
    signs = np.sign(above) * np.sign(below)
    # The mean of no healths is not 0. But 0 suits what lies to either side of it, as a direction does.
    if not above[below == 0].any() and (signs > 0).any() != (signs < 0).any():
        return _Suspect(0.0, _UNDEFINED)
    return _Suspect(-1.0 if below.min() < 0 == below.max() else 1.0, _SATURATES)


def _operands(compiled: CompiledBrain, node: int) -> list[Result]:
    instruction = compiled.program.instructions[node]
    return [Result(each, max(instruction.domain, AGENT)) for each in instruction.operands]


def _own_results(compiled: CompiledBrain) -> dict[Division, Sequence[Result]]:
    """What no decision is computed from is judged by what an event stores of it, or else by its own value."""
    if not compiled.divisions:
        return {}
    roots = [result.instruction for result in compiled.program.routines["decide"]]
    decided = _behind(compiled, [*roots, *(operand for each in compiled.program.writes for operand in each.operands)])
    stored_by_event = [[node for _, node in each.changes] for each in compiled.handlers.values()]
    handled = [(_behind(compiled, changes), changes) for changes in stored_by_event]
    own: dict[Division, Sequence[Result]] = {}
    for division in compiled.divisions:
        node, path = division.node, division.caller
        stored = [Result(each, AGENT) for behind, changes in handled if node in behind for each in changes]
        # An endless cost makes a step the last resort, as a huge one does.
        if stored or node in decided or path[0] == "events" or path[::2] == ("actions", "cost"):
            own[division] = stored
        else:
            site = compiled.sites.get(path)
            own[division] = site.results if site else [_operands(compiled, node)[1]._replace(instruction=node)]
    return own


def _behind(compiled: CompiledBrain, roots: Iterable[int]) -> set[int]:
    found = set(pending := list(roots))
    for node in pending:
        pending += (fresh := set(compiled.program.instructions[node].operands) - found)
        found |= fresh
    return found


class _Experiment:
    """Plays agents again, each with another result for one division by zero, or with a tiny divisor."""

    def __init__(self, survey: Survey, suspects: Mapping[Division, _Suspect]) -> None:
        self._compiled, self._suspects = survey.compiled, suspects
        self._own, self._column = _own_results(self._compiled), len(self._compiled.program.columns)
        self._nodes = {each.node for each in suspects}
        self._divisor_keys = set(map(self._divisor_key, self._nodes))
        self._rewriting = Rewriting(survey.player, self._altered)
        self._player = self._rewriting.player(
            self._rewriting.moved(own) for each in suspects for own in self._own[each]
        )
        self._most = max(aimed_tries(survey.player) // len(suspects), _FEWEST_AGENTS)
        self._known = {run: self._tried(run, list(suspects)) for run in survey.runs}

    def _divisor_key(self, node: int) -> int:
        """All that divide by one thing get the tiny divisor together, so that their order is kept."""
        instructions = self._compiled.program.instructions
        return len(instructions) + instructions[node].operands[1]

    def _altered(self, graph: Graph, old: int, node: Node) -> Node:
        op, _, operands, _ = graph[node]
        if op not in (Op.DIVIDE, Op.MODULO) or self._divisor_key(old) not in self._divisor_keys:
            return node
        key, value, is_zero = graph.load(self._column), graph.load(self._column + 1), graph.equals(operands[1], 0.0)
        is_tiny = graph.both(graph.equals(key, self._divisor_key(old)), is_zero)
        node = graph.where(is_tiny, graph.divide(operands[0], value), node) if op is Op.DIVIDE else node
        return graph.where(graph.both(graph.equals(key, old), is_zero), value, node) if old in self._nodes else node

    def matters(self, division: Division, run: Run) -> Array:
        """For each agent whose reply changed, how many of those with a divisor of 0 it stands for."""
        agents, weight = (self._known[run] if run in self._known else self._tried(run, [division]))[division]
        return np.bincount(agents, minlength=len(run)) * weight

    def _tried(self, run: Run, divisions: Sequence[Division]) -> dict[Division, tuple[Array, float]]:
        zeros = {each: self._zeros(run, each) for each in divisions}
        picks = {each: found[:: -(-len(found) // self._most) or 1] for each, found in zeros.items()}
        sizes = list(map(len, picks.values()))
        differs = np.zeros(sum(sizes), bool)
        for value in _STAND_INS if len(differs) else ():
            differs |= self._differs(run, picks, np.repeat([each.node for each in divisions], sizes), np.array(value))
        if differs.any():
            sides = np.repeat([self._suspects[each].side for each in divisions], sizes)
            keys = np.repeat([self._divisor_key(each.node) for each in divisions], sizes)
            differs &= (sides == 0) | self._differs(run, picks, keys, sides * _TINY, counts_scores=False)
        parts = zip(picks.items(), np.split(differs, np.cumsum(sizes)[:-1]), strict=True)
        return {each: (picked[changed], len(zeros[each]) / max(len(picked), 1)) for (each, picked), changed in parts}

    def _differs(
        self, run: Run, picks: Mapping[Division, Array], keys: Array, values: Array, counts_scores: bool = True
    ) -> Array:
        agents, given = np.concatenate(list(picks.values())), {self._column: 1.0 * keys, self._column + 1: values}
        other = self._player.play(run.sample.taken(agents), run.before and taken(run.before, agents), given)
        differs, first = np.zeros(len(agents), bool), 0
        for layer in self._compiled.layers:
            for position in range(layer.first, layer.end):
                if counts_scores or position != layer.first + SCORE:
                    differs |= _apart(run.head[position][agents], other.head[position]) & other.is_sure
        for division, picked in picks.items():
            own = slice(first, first := first + len(picked))
            for result in self._own[division] if len(picked) else ():
                both = run[result][run.rows_of(agents, result.domain)], other[self._rewriting.moved(result)]
                differs[own] |= other.for_any(_apart(*both), result.domain)[own]
        return differs

    def _zeros(self, run: Run, division: Division) -> Array:
        divisor, path = _operands(self._compiled, division.node)[1], division.path
        is_zero = run.for_any(run[divisor] == 0, divisor.domain)
        if divisor.domain > AGENT and self._suspects[division].side:
            # Members that saturate together tie, as those at one distance may.
            op, _, _, numbers = self._compiled.program.instructions[divisor.instruction]
            own = int(numbers[0]) if op is Op.BROADCAST and numbers[0] > AGENT else divisor.domain
            zeros = np.bincount(run.owners(divisor.domain), run[divisor] == 0, len(run))
            is_zero &= zeros * run.counts(own) == run.counts(divisor.domain)
        if path[0] == "events":
            is_zero &= [any(each["type"] == path[1] for each in own) for own in run.sample.events or [[]]]
        return np.flatnonzero(is_zero)


def _apart(some: Array, others: Array) -> Array:
    return ~np.isclose(some, others, rtol=1e-9, atol=1e-12)
