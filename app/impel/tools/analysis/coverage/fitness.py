"""What tells how near an agent comes to an aim, for breeding."""

from collections import defaultdict
from collections.abc import Sequence

from impel.compiler.compiled import SCORE, CompiledBrain, DeciderStep, ScoredAction
from impel.ir.program import AGENT, FIRST_GROUP, Op, Result
from impel.tools.analysis.coverage.aims import Aim, RowWin, Win, row_aims
from impel.tools.analysis.coverage.inverses import Need
from impel.tools.analysis.sampling.breeding import MOST_CLUES, Clues, Population
from impel.tools.analysis.sampling.rewriting import Rewriting

_ALL_CLUES, _MOST_RIVALS = 1000, 20


def populations_for(compiled: CompiledBrain, rewriting: Rewriting, aims: Sequence[Aim], size: int) -> list[Population]:
    clues, most = Clues(compiled), min(max(_ALL_CLUES // len(aims), 1), MOST_CLUES)
    listings: dict[int, list[DeciderStep]] = defaultdict(list)
    for step in compiled.deciders:
        for position in step.actions:
            listings[position].append(step)
    populations, takers = [], {aim: position for position in listings for aim in row_aims(compiled, position)}
    for first, aim in zip(range(0, size * len(aims), size), aims, strict=True):
        fitness = None
        if not isinstance(aim, Need):
            position = aim.action if isinstance(aim, Win) else takers[aim]
            action, steps = compiled.actions[position], listings[position][:_MOST_RIVALS]
            rivals = [compiled.actions[each].score for each in steps[0].actions[:_MOST_RIVALS]]
            results = [action.available, action.score, *(step.asked for step in steps), *rivals]
            roots = [each.instruction for each in results]
            # Rows vie with each other by score under any decider.
            if contest := next((step for step in steps if step.kind == "utility" or isinstance(aim, RowWin)), None):
                fitness = _share_of_winner(compiled, rewriting, action, contest, aim)
        else:
            roots = [aim.node]
        moved = [rewriting.moved(each) for each in clues.of(roots, most)]
        populations.append(Population(slice(first, first + size), moved, fitness))
    return populations


def _share_of_winner(
    compiled: CompiledBrain, rewriting: Rewriting, action: ScoredAction, step: DeciderStep, aim: Aim
) -> Result:
    graph, winner = rewriting.graph, compiled.program.routines["decide"][compiled.layers[step.layer].first + SCORE]
    available, score, is_asked, best = (
        rewriting.nodes[each.instruction] for each in (action.available, action.score, step.asked, winner)
    )
    if isinstance(aim, RowWin):
        available = graph.both(available, graph.equals(graph.index(aim.table - FIRST_GROUP), aim.row))
    own = graph.where(available, score, graph.constant(-1.0))
    own = graph.over_members(Op.GREATEST, own, action.domain) if action.domain > AGENT else own
    share = graph.divide(own, graph.apply(Op.MAXIMUM, best, graph.constant(1e-12)))
    return Result(graph.where(is_asked, graph.line(share, within=(-1.0, 2.0)), graph.constant(-2.0)), AGENT)
