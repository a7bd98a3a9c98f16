"""Warnings about curves that do nothing."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from impel.compiler.compiled import CompiledBrain, ScoredConsideration
from impel.compiler.expressions.curves import curve_at
from impel.compiler.references import Place
from impel.ir.program import Result
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.checks.findings import Finding
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.intervals import HUGE
from impel.tools.analysis.coverage.inverses import Need
from impel.tools.analysis.curves import evaluated
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.survey import Survey

_LEVEL = 1e-9
_GRID = 20_001


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    yield from (result for each in _considerations(compiled) for result in each.results)
    yield from compiled.curve_arguments.values()


def aims(survey: Survey) -> Iterator[Need]:
    """A narrow peak may lie between the situations of the survey."""
    for _, _, changes in (*_flat_considerations(survey), *_flat_calls(survey)):
        yield from changes


def findings(coverage: Coverage) -> Iterator[Finding]:
    survey = coverage.survey
    for finding, result, changes in (*_flat_considerations(survey), *_flat_calls(survey)):
        if not any(map(coverage.is_met, changes)):
            yield finding._replace(witness=survey.witness(partial(_has_rows, result)))


def _considerations(compiled: CompiledBrain) -> Iterator[ScoredConsideration]:
    return (each for action in compiled.actions for each in action.considerations)


def _flat_considerations(survey: Survey) -> Iterator[tuple[Finding, Result, list[Need]]]:
    for consideration in _considerations(survey.compiled):
        if _varies(scores := survey.rows(consideration.score)) or not _varies(
            values := survey.rows(consideration.value)
        ):
            continue
        if _varies(survey.rows(consideration.scaled)):
            cause = "Its curve is flat, or wholly clamped, there."
        else:
            ends = " of {:g} to {:g}".format(*consideration.range) if consideration.range else ""
            cause = f"Its input ran from {values.min():.4g} to {values.max():.4g}, outside its range{ends}."
        message = f"This consideration scored {scores[0]:.3g} in all {survey.tries:,} tries. {cause}"
        node, score = consideration.score.instruction, float(scores[0])
        changes = [Need(node, score + 2 * _LEVEL, HUGE), Need(node, -HUGE, score - 2 * _LEVEL)]
        yield Finding("flat_curve", consideration.path, message), consideration.score, changes


def _flat_calls(survey: Survey) -> Iterator[tuple[Finding, Result, list[Need]]]:
    compiled = survey.compiled
    for place, argument in compiled.curve_arguments.items():
        if not _varies(xs := survey.rows(argument)) or _varies(ys := _called(compiled, place, xs)):
            continue
        message = f"{compiled.references.targets[place][1]} gave {ys[0]:.3g} here in all {survey.tries:,} tries, for x"
        message += (
            f" from {xs.min():.4g} to {xs.max():.4g}. The curve is flat there, or its points do not cover that range."
        )
        grid = np.linspace(xs.min(), xs.max(), _GRID)
        edges = np.flatnonzero(np.diff(np.abs(_called(compiled, place, grid) - ys[0]) > _LEVEL, prepend=0, append=0))
        changes = [Need(argument.instruction, grid.item(a), grid.item(b - 1)) for a, b in edges.reshape(-1, 2)[:4]]
        yield Finding("flat_curve", place.path, message), argument, changes


def _called(compiled: CompiledBrain, place: Place, xs: Array) -> Array:
    curve = compiled.curves[str(compiled.references.targets[place][1])]
    return evaluated(lambda graph, x: [curve_at(graph, curve, x)], xs)[0]


def _varies(values: Array) -> bool:
    return bool(len(values) and values.max() > values.min() + _LEVEL)


def _has_rows(result: Result, run: Run) -> Array:
    return run.for_any(np.ones(len(run[result]), bool), result.domain)
