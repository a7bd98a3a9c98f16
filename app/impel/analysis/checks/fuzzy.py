"""Warnings about fuzzy rules and sets."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from impel.analysis.checks.findings import Finding
from impel.analysis.curves import corners_of, evaluated
from impel.analysis.sampling.moments import Request
from impel.analysis.sampling.playing import Run
from impel.analysis.sampling.survey import Survey, share_text
from impel.compiler.compiled import CompiledBrain, Site
from impel.compiler.fuzzy.shapes import Curved, Shape, Singleton, membership
from impel.documents.nodes import Path, Sequence, child
from impel.engine.program import Result
from impel.runtime.plain_lists import Array
from impel.runtime.state.stored import VERSION
from impel.wording import listed

# Below this a curved set's tail covers nothing that a designer would count.
_FAINT = 1e-3
# Each hunt assembles the brain again, so a rule base that is mostly dead gets only a few.
_MOST_HUNTS = 10


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    yield from (result for each in compiled.fallbacks for result in (each.has_fired, each.has_area))
    yield from (
        site.results[0] for site in compiled.sites.values() if site.role == "rule" or site.path in compiled.shapes
    )


def findings(survey: Survey) -> Iterator[Finding]:
    compiled = survey.compiled
    paths = {site.name: site.path for site in compiled.sites.values() if site.role == "output"}
    for output, keeps_last, _, has_area in compiled.fallbacks:
        if survey.finds(test := partial(_fails, has_area)):
            message = f"No rule gives {output} a value in {share_text(survey.share(test))} of the situations,"
            message += f" so it takes its {'last value' if keeps_last else 'default'}."
            yield Finding("no_rule_fires", paths[output], message, survey.witness(test))
    yield from _rules(survey)
    for path, shapes in compiled.shapes.items():
        # One set alone is seldom meant to cover a range.
        if path[0] not in ("fuzzy", "events") and len(shapes) > 1 and path in compiled.sites:
            yield from _gaps(survey, compiled.sites[path], shapes)


def _fails(result: Result, run: Run) -> Array:
    return run.for_any(run[result] <= 0, result.domain)


def _fires(result: Result, run: Run) -> Array:
    return run.for_any(run[result] > 0, result.domain)


def _rules(survey: Survey) -> Iterator[Finding]:
    compiled, hunts = survey.compiled, iter(range(_MOST_HUNTS))
    concluded: dict[Path, list[Path]] = defaultdict(list)
    for term, rules in compiled.references.conclusions.items():
        for rule in rules:
            concluded[rule].append(term)
    alive = []
    for site in (site for site in compiled.sites.values() if site.role == "rule"):
        fires = partial(_fires, site.results[0])
        if survey.finds(fires) or (next(hunts, None) is not None and survey.hunt(fires, site.results)):
            alive.append(site)
        else:
            witness = survey.witness(lambda run, site=site: run.for_any(run[site.results[0]] <= 0, site.domain))  # type: ignore[misc]
            message = f"This rule never fires: a situation for it was {survey.not_found}."
            yield Finding("rule_never_fires", site.path, message, witness)
    # Rules are compared by when they fire, so neither the order of their terms nor their form hides a twin.
    earlier: dict[tuple[bytes, Path], list[tuple[Site, Path]]] = defaultdict(list)
    for site in alive:
        degrees = survey.rows(site.results[0])
        digest = hashlib.sha256((degrees / degrees.max()).astype(np.float32).tobytes()).digest()
        for term in concluded[site.path]:
            twins = earlier[digest, term[:-1]]
            yield from _twin(survey, site, term, twins)
            twins.append((site, term))


def _twin(survey: Survey, site: Site, term: Path, twins: list[tuple[Site, Path]]) -> Iterator[Finding]:
    others = [(other, its_term == term) for other, its_term in twins]
    for other, is_repeat in [each for each in sorted(others, key=lambda each: not each[1]) if each[0] is not site][:1]:
        same = f"fired exactly when the rule at {other.span.seen_from(site.span)} did, in all {survey.tries:,} tries"
        witness = survey.witness(partial(_fires, site.results[0]))
        if is_repeat:
            yield Finding("rule_repeats", site.path, f"This rule {same}, and concludes the same.", witness)
        else:
            message = f"This rule {same}, but concludes otherwise about {term[3]}."
            yield Finding("rules_contradict", site.path, message, witness)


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
    entry = {f"memories:{site.name}": {"0": [value, 0]}} if group else {f"memory:{site.name}": value}
    state = {"version": VERSION, "brain": survey.player.blueprint.name, "time": 0, **entry}
    return {"targets": {group: [{"id": 0}]} if group else {}, "state": state}
