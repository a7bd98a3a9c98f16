"""Looks for a situation that breaks what a scenario says should always hold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from impel.compiler.brain import Compilation
from impel.errors import Problem, RequestError
from impel.ir.program import Result
from impel.runtime.brain import Blueprint, Brain
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.expectations import Mismatch, mismatches
from impel.tools.analysis.rare import rare_runs
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Request
from impel.tools.analysis.sampling.shrinking import shrunk
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.survey import Survey, Test


def counterexample(blueprint: Blueprint, title: str, seed: int) -> tuple[list[Problem], list[Problem]]:
    """The failures, and the faults of the scenario itself."""
    scenario, document = blueprint.definition.scenarios[title], blueprint.document
    assert scenario.always
    path, expect = ("scenarios", title, "always"), scenario.always.expect
    compiled = Compilation(blueprint.definition, document, blueprint.limits).finish(tests_invariants=True)
    brain = Brain(blueprint := blueprint._replace(compiled=compiled))
    pinned = {"inputs": scenario.inputs, "targets": scenario.targets}
    if fault := _fault_of(brain, blueprint, pinned):
        return [document.key_span(path[:2]).problem(fault)], [document.key_span(path[:2]).warning(fault)]

    condition = site.results if (site := compiled.sites.get((*path, "if"))) else ()
    values = [each for site in compiled.sites.values() if site.name in expect.values for each in site.results]
    player = Player(blueprint, Space([blueprint]), [*condition, *values])
    survey = Survey(player, seed, pinned)
    survey.runs += [run for (run,) in rare_runs([player], seed, pinned, has_past=False)]

    def applies(run: Run) -> Array:
        return run[condition[0]] >= 0.5 if condition else np.ones(len(run), bool)

    def broken(request: Request) -> list[Mismatch]:
        return list(mismatches(expect, brain.decide(**request, explain=True), blueprint.definition.actions))

    if not survey.hunt(applies, condition):
        message = f"This condition never held in {survey.tries_text}, so nothing was tested."
        return [document.span((*path, "if")).problem(message)], []
    for request in _suspects(survey, applies, values):
        if found := broken(request):
            small = shrunk(
                player.space, request, lambda each: applies(player.ask(each))[0] and bool(broken(each)), pinned
            )
            spans = [(document.span((*path, "expect", *each.path)), each) for each in broken(small) or found]
            failures = [replace(span.problem(each.message), witness=small) for span, each in spans]
            return failures, [span.warning(each.message) for span, each in spans if each.is_fault]
    return [], []


def _fault_of(brain: Brain, blueprint: Blueprint, pinned: Request) -> str | None:
    """In what the scenario holds still."""
    compiled = blueprint.compiled
    inputs = {each.name: each.typical for each in compiled.inputs} | pinned["inputs"]
    try:
        brain.decide(inputs, pinned["targets"], time=0.0)
    except RequestError as error:
        return str(error.errors[0])
    return None


def _suspects(survey: Survey, applies: Test, values: list[Result]) -> Iterator[Request]:
    """One situation for each action, and one for each number's highest and lowest value.

    Whatever is expected is a choice of actions, a value or bounds. So if any situation breaks it, one of these does.
    """
    compiled = survey.compiled
    for run in survey.runs:
        if not len(agents := np.flatnonzero(applies(run))):
            continue
        agents = agents[run.sample.sizes[agents].argsort(kind="stable")]
        firsts = [np.unique(run.actions(layer)[agents], return_index=True)[1] for layer in range(len(compiled.layers))]
        last = compiled.layers[-1]
        columns = run.head[: last.plan.stop if last.plan else last.end + (last.held is not None)]
        columns += [run.greatest(sign * run[each], each.domain) for each in values for sign in (1, -1)]
        extremes = [pick(column[agents]) for column in columns for pick in (np.argmin, np.argmax)]
        yield from map(run.request, agents[np.unique([*np.concatenate(firsts), *extremes])].tolist())
