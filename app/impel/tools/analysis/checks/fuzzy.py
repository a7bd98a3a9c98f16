"""Warnings about fuzzy rules and sets."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from impel.compiler.compiled import CompiledBrain, Site
from impel.compiler.membership.shapes import Curved, Shape, Singleton, membership
from impel.ir.keys import key_of, key_text
from impel.ir.program import Result
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.stored import VERSION
from impel.syntax.yaml.nodes import Sequence, child
from impel.tools.analysis.checks.findings import Finding, how_often
from impel.tools.analysis.checks.twins import twins
from impel.tools.analysis.coverage.aims import Aim
from impel.tools.analysis.coverage.coverage import Coverage
from impel.tools.analysis.coverage.inverses import positive
from impel.tools.analysis.curves import corners_of, evaluated
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.samples import Request
from impel.tools.analysis.sampling.survey import Survey
from impel.wording import listed

# Below this a curved set's tail covers nothing that a designer would count.
_FAINT = 1e-3


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    yield from (each.has_area for each in compiled.fallbacks)
    yield from (
        site.results[0] for site in compiled.sites.values() if site.role == "rule" or site.path in compiled.shapes
    )


def aims(survey: Survey) -> Iterator[Aim]:
    return (positive(site.results[0].instruction) for site in _rule_sites(survey.compiled))


def findings(coverage: Coverage) -> Iterator[Finding]:
    survey, compiled = coverage.survey, coverage.survey.compiled
    paths = {site.name: site.path for site in compiled.sites.values() if site.role == "output"}
    for output, keeps_last, _, has_area in compiled.fallbacks:
        if survey.finds(test := partial(_fails, has_area)):
            message = f"No rule gives {output} a value in {how_often(survey, survey.share(test))}."
            message += f" It then takes its {'last value' if keeps_last else 'default'}."
            yield Finding("no_rule_fires", paths[output], message, survey.witness(test))
    alive = []
    for site in _rule_sites(compiled):
        if coverage.is_met(positive(site.results[0].instruction)):
            alive.append(site)
        else:
            message = f"This rule never fires: its degree was 0 in all {coverage.tries_text}."
            yield Finding("rule_never_fires", site.path, message, survey.witness(partial(_fails, site.results[0])))
    yield from twins(coverage, alive)
    for path, shapes in compiled.shapes.items():
        # One set alone is seldom meant to cover a range.
        if path[0] not in ("fuzzy", "events") and len(shapes) > 1 and path in compiled.sites:
            yield from _gaps(survey, compiled.sites[path], shapes)


def _rule_sites(compiled: CompiledBrain) -> Iterator[Site]:
    return (site for site in compiled.sites.values() if site.role == "rule")


def _fails(result: Result, run: Run) -> Array:
    return run.for_any(run[result] <= 0, result.domain)


def _gaps(survey: Survey, site: Site, named: Mapping[str, Shape | None]) -> Iterator[Finding]:
    shapes = [each for each in named.values() if each]
    written = child(survey.player.blueprint.document.node(site.path), "range")
    if not isinstance(written, Sequence) or all(isinstance(each, Singleton) for each in shapes):
        return
    low, high = sorted(float(each.value) for each in written.items)  # type: ignore[union-attr, arg-type]
    corners = np.unique([low, high, *(x for shape in shapes for x in corners_of(shape) if low < x < high)])
    xs = np.unique([*np.linspace(low, high, 2001), *corners, *(corners[1:] + corners[:-1]) / 2])
    floors = [_FAINT * isinstance(each, Curved) for each in shapes]

    def is_bare(values: Array) -> Array:
        degrees = evaluated(lambda graph, x: [membership(graph, shape, x) for shape in shapes], values)
        return np.asarray(np.all([degree <= floor for degree, floor in zip(degrees, floors, strict=True)], axis=0))

    edges = np.flatnonzero(np.diff([0, *is_bare(xs), 0])).reshape(-1, 2)
    stretches = [f"{xs[a]:.4g}" if b == a + 1 else f"{xs[a]:.4g} to {xs[b - 1]:.4g}" for a, b in edges[:4]]
    if stretches:
        if site.role == "memory":
            survey.include([_remembering(survey, site, float(xs[edges[0].sum() // 2]))])
        witness = survey.witness(lambda run: run.for_any(is_bare(run[site.results[0]]), site.domain))
        yield Finding(
            "uncovered_range", (*site.path, "sets"), f"No set of {site.name} covers {listed(stretches, 'or')}.", witness
        )


def _remembering(survey: Survey, site: Site, value: float) -> Request:
    """Events seldom land a memory on one value, so it is written into a state."""
    group, _, _ = site.name.rpartition(".")
    table = next((each for each in survey.compiled.tables if each.name == group), None)
    key = key_text(key_of(next(iter(table.names), 0) if table else 0))
    entry = {f"memories:{site.name}": {key: [value, 0]}} if group else {f"memory:{site.name}": value}
    state = {"version": VERSION, "brain": survey.player.blueprint.name, "time": 0, **entry}
    return {"targets": {group: [{"id": 0}]} if group and not table else {}, "state": state}
