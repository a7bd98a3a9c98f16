"""Looks for a situation that breaks what a scenario says should always hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.brain import Compilation
from impel.compiler.compiled import CompiledBrain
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


class _Expected(NamedTuple):
    result: Result
    # Of the members that it is expected for, outermost first.
    ids: tuple[str, ...]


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
    values = list(_expected_values(compiled, expect.values))
    player = Player(blueprint, Space([blueprint]), [*condition, *(each.result for each in values)])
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


def _expected_values(compiled: CompiledBrain, expected: Mapping[str, Any]) -> Iterator[_Expected]:
    for site in (each for each in compiled.sites.values() if each.name in expected):
        named: list[tuple[tuple[str, ...], Any]] = [((), expected[site.name])]
        for _ in compiled.program.groups_of(site.domain):
            named = [
                ((*ids, str(key)), part)
                for ids, by_id in named
                if isinstance(by_id, dict)
                for key, part in by_id.items()
            ]
        yield from (_Expected(result, ids) for ids, _ in named for result in site.results)


def _named_rows(run: Run, domain: int, ids: Sequence[str]) -> Array:
    compiled, owners = run.player.compiled, run.owners(domain)
    is_named = np.ones(len(owners), bool)
    for group, member in zip(compiled.program.groups_of(domain), ids, strict=True):
        name, positions = compiled.group_names[group], run.positions(domain, group)
        if group < len(compiled.groups):
            is_named &= (run.sample.member_ids[name].astype(str) == member)[run.sample.starts[name][owners] + positions]
        else:
            is_named &= (np.array(compiled.tables[group - len(compiled.groups)].names) == member)[positions]
    return is_named


def _suspects(survey: Survey, applies: Test, values: Sequence[_Expected]) -> Iterator[Request]:
    """One situation for each action, and one for each number's highest and lowest value.

    Whatever is expected is a choice of actions, a member, a value or bounds. So if any situation breaks it, so does
    one of these.
    """
    compiled = survey.compiled
    for run in survey.runs:
        if not len(agents := np.flatnonzero(applies(run))):
            continue
        agents = agents[run.sample.sizes[agents].argsort(kind="stable")]
        firsts = [np.unique(run.actions(layer)[agents], return_index=True)[1] for layer in range(len(compiled.layers))]
        last = compiled.layers[-1]
        columns = run.head[: last.plan.stop if last.plan else last.end + (last.held is not None)]
        columns += [each for layer in range(len(compiled.layers)) for each in run.members(layer).values()]
        for result, ids in values:
            is_named = _named_rows(run, result.domain, ids)
            columns += [run.greatest(np.where(is_named, s * run[result], -np.inf), result.domain) for s in (1, -1)]
        extremes = [pick(column[agents]) for column in columns for pick in (np.argmin, np.argmax)]
        yield from map(run.request, agents[np.unique([*np.concatenate(firsts), *extremes])].tolist())
