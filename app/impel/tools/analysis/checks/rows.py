"""Warnings about a table's row that an action could be taken on, and never is."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.compiler.variables import Table
from impel.ir.program import FIRST_GROUP, Result
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.checks import deciding
from impel.tools.analysis.checks.findings import Finding
from impel.tools.analysis.coverage.aims import Aim, RowWin, Win, row_aims
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.rows import open_rows
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.survey import Survey, anyone
from impel.wording import listed


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    return deciding.watched(compiled)


def aims(survey: Survey) -> Iterator[Aim]:
    compiled = survey.compiled
    listed_actions = sorted({each for step in compiled.deciders for each in step.actions})
    return (aim for each in listed_actions for aim in row_aims(compiled, each))


def findings(coverage: Coverage) -> Iterator[Finding]:
    compiled = coverage.survey.compiled
    for table in compiled.tables:
        positions = [at for at, each in enumerate(compiled.actions) if table.name in each.definition.groups]
        actions = [compiled.actions[each] for each in positions]
        possible = {row for action in actions for row in open_rows(compiled, action, table)}
        # Where no action for the table wins at all, that is what is reported. And any row of a table that something
        # refers to may be there for that, as an enemy's weapon is, if the brain plainly never means to choose it.
        is_in_play, is_referred_to = (
            any(coverage.is_met(Win(each)) for each in positions),
            _is_referred_to(compiled, table),
        )
        for row, name in enumerate(table.names):
            if coverage.is_met(aim := RowWin(table.domain, row)) or coverage.is_in_doubt(aim):
                continue
            path = ("tables", table.name, "rows", name)
            if not is_in_play or (is_referred_to and row not in possible):
                yield Finding("never_wins", path, f"{name} is no option here.", is_excused=True)
            elif row in possible:
                yield Finding("never_wins", path, *_outdone(coverage, table, row, actions))
            else:
                cause = f"its cells never pass the when of {listed([each.name for each in actions], 'or')}"
                yield Finding("never_wins", path, f"The {table.name} {name} never wins: {cause}.")


def _is_referred_to(compiled: CompiledBrain, table: Table) -> bool:
    return any(site.of == table.name and site.role in ("input", "column") for site in compiled.sites.values())


def _outdone(
    coverage: Coverage, table: Table, row: int, actions: Sequence[ScoredAction]
) -> tuple[str, dict[str, object] | None]:
    """With a witness."""
    survey, score = coverage.survey, partial(_best_score, table, row, actions)
    scores = [score(run) for run in survey.runs]
    best = max(each.max() for each in scores)
    message = f"The {table.name} {table.names[row]} never wins: it won none of {coverage.tries_text}."
    if best == -np.inf:
        return f"{message} It was never available.", survey.witness(anyone)
    message += f" It scored {best:.3g} at best."
    winners = [
        run.members(layer).get(table.name, np.full(len(run), -1))[each > -np.inf]
        for run, each in zip(survey.runs, scores, strict=True)
        for layer in range(len(survey.compiled.layers))
    ]
    counts = np.bincount(np.concatenate(winners) + 1, minlength=2)
    if counts[1:].any():
        message += f" Where it was available, it lost most often to {table.names[counts[1:].argmax()]}."
    return message, survey.witness(lambda run: score(run) >= best - abs(best) / 100) or survey.witness(anyone)


def _best_score(table: Table, row: int, actions: Sequence[ScoredAction], run: Run) -> Array:
    """Among the options with that row that are available, or minus infinity."""

    def best(action: ScoredAction) -> Array:
        counts = (run[action.available] >= 0.5) & (run.positions(action.domain, table.domain - FIRST_GROUP) == row)
        return run.greatest(np.where(counts, run[action.score], -np.inf), action.domain)

    return np.asarray(reduce(np.maximum, map(best, actions)))
