"""Warnings about goals that have no plan, and about searches that a limit cuts short."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from impel.compiler.compiled import CompiledBrain, DeciderStep, GoalNotes
from impel.compiler.variables import Kind
from impel.ir.program import Outcome, Result
from impel.runtime.requests.plain_lists import Array
from impel.schema.deciders import Plan
from impel.tools.analysis.checks.findings import Finding
from impel.tools.analysis.coverage.aims import Aim, planned
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.sampling.dimensions import row_of
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Request
from impel.tools.analysis.sampling.survey import Survey, Test, anyone
from impel.wording import quoted

# One search to the game's own limit takes as long as hundreds of tries.
_FULL_TRIES_A_GOAL, _MOST_FULL_TRIES = 4, 16


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    return (result for _, _, goal in _goals(compiled) for result in (goal.is_searched, goal.outcome))


def aims(survey: Survey) -> Iterator[Aim]:
    return (planned(goal) for step, _, goal in _goals(survey.compiled) if step.kind == "plan")


def _goals(compiled: CompiledBrain) -> Iterator[tuple[DeciderStep, int, GoalNotes]]:
    return ((step, position, goal) for step in compiled.deciders for position, goal in enumerate(step.goals))


def include_far_starts(survey: Survey) -> None:
    """A plan is longest from where the agent has nothing, or everything, which chance seldom draws."""
    if not survey.compiled.program.searches:
        return
    scalars = [each for each in survey.player.space.inputs.values() if each.kind is not Kind.VECTOR]
    survey.include([{"inputs": {}}])
    for end in (0, 1):
        ends = {each: each.ends[end] for each in scalars if each.range or each.is_discrete}
        survey.include([{"inputs": row_of(ends, ends.__getitem__)}])


def finish_some(survey: Survey, full: Player) -> None:
    """Of the searches that the survey cut short, a few are made again with the limit that a game has."""
    requests: dict[tuple[Run, int], Request] = {}
    for _, _, goal in _goals(survey.compiled):
        if goal.outcome not in survey.player.doubts:
            continue
        runs = sorted(filter(_is_plausible, survey.runs), key=lambda run: run.source is None)
        is_cut = partial(_ends_in, goal, Outcome.OUT_OF_STATES)
        cut = ((run, agent) for run in runs for agent in np.flatnonzero(is_cut(run)).tolist())
        requests |= {(run, agent): run.request(agent) for run, agent in islice(cut, _FULL_TRIES_A_GOAL)}
    for request in islice(requests.values(), _MOST_FULL_TRIES):
        survey.include([request], full)


def findings(coverage: Coverage) -> Iterator[Finding]:
    survey = coverage.survey
    for step, position, goal in _goals(survey.compiled):
        cuts = {limit: partial(_ends_in, goal, outcome) for outcome, limit in goal.limits.items()}
        cuts = {limit: test for limit, test in cuts.items() if survey.finds(partial(_plausibly, test))}
        if not isinstance(decider := step.definition, Plan):
            path, failure = (*step.path, "lookahead"), "The lookahead yields nothing"
        else:
            path, text = (*step.path, "goals", position, "reach"), quoted(decider.goals[position].reach)
            failure = f"No plan is found for {text}"
            if not coverage.is_met(planned(goal)) and (cuts or not coverage.is_in_doubt(planned(goal))):
                is_searched = partial(_is_searched, goal)
                if cuts:
                    cause = " ".join(f"Its searches reach {limit}" for limit in cuts)
                elif survey.finds(is_searched):
                    cause = "No sequence of its actions reaches it."
                else:
                    cause = "It was never pursued: it did not apply, was reached, or an earlier goal had a plan."
                tests: list[Test] = [*cuts.values(), is_searched, anyone]
                witness = next(filter(None, map(survey.witness, tests)), None)
                yield Finding(
                    "unplannable_goal", path, f"No plan for {text} was found in {coverage.tries_text}. {cause}", witness
                )
                continue
        for limit, test in cuts.items():
            message = f"{failure} in some situations, since the search reaches {limit}"
            yield Finding("search_cut", path, message, survey.witness(partial(_plausibly, test)))


def _is_plausible(run: Run) -> bool:
    """The other runs take an input with no range to sizes from which no plan could be expected."""
    return run.is_even or len(run) == 1


def _plausibly(test: Test, run: Run) -> Array:
    return test(run) & _is_plausible(run)


def _ends_in(goal: GoalNotes, outcome: Outcome, run: Run) -> Array:
    return np.asarray(run[goal.outcome] == outcome)


def _is_searched(goal: GoalNotes, run: Run) -> Array:
    return run[goal.is_searched] >= 0.5
