"""The warnings that come of trying a brain in many situations."""

from collections.abc import Callable, Iterator

from impel.runtime.brain import Blueprint
from impel.tools.analysis.checks import deciding, divisions, flat_curves, flow, fuzzy, rows, searches
from impel.tools.analysis.checks.findings import Finding
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.lookups import Sources
from impel.tools.analysis.sampling.budget import FEWEST_TICKS, Budget, budget_for, with_affordable_searches
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.survey import Survey
from impel.tools.analysis.sampling.typical import Play
from impel.tools.analysis.steps import requests_of

_PARTS = (fuzzy, flat_curves, divisions, flow, searches, deciding, rows)
_MOST_HISTORIES, _STATES_FOR_MODES = 900, 1000


def findings(blueprint: Blueprint, seed: int, progress: Callable[[str], None]) -> Iterator[Finding]:
    progress("trying situations")
    sources = Sources(blueprint.compiled)
    watched = [result for part in _PARTS for result in part.watched(blueprint.compiled)]
    full = Player(blueprint, Space([blueprint]), [*watched, *sources.watched])
    player = with_affordable_searches(full)
    # Deep states are reached by placing agents in them, so histories need be neither long nor many.
    agents, ticks = budget_for(player, most_ticks=FEWEST_TICKS)
    budget = Budget(min(agents, _MOST_HISTORIES) if ticks > 1 else agents, ticks)
    scenarios = (each for each in blueprint.definition.scenarios.values() if not each.always)
    scripts = [[request for _, _, request in requests_of(each, ())] for each in scenarios]
    hasty = player.limited([_STATES_FOR_MODES] * len(blueprint.compiled.program.searches))
    survey = Survey(player, seed, budget=budget, play=Play([hasty], scripts, budget.agents * ticks))
    searches.include_far_starts(survey)
    for script in scripts:
        survey.include(script, full)
    searches.finish_some(survey, full)
    coverage = Coverage(survey, sources, seed)
    coverage.pursue((aim for part in _PARTS for aim in part.aims(survey)), list(divisions.aims(survey)), progress)
    progress("gathering the warnings")
    for part in _PARTS:
        yield from part.findings(coverage)
