"""Runs a brain's scenarios, and notes what none of them reached."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from impel.compiler.compiled import Site
from impel.errors import Problem, RequestError
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.decisions import Decision
from impel.runtime.requests.fields import path_text
from impel.schema.scenarios import Scenario
from impel.syntax.yaml.nodes import Document, Path
from impel.syntax.yaml.source import Span
from impel.tools.analysis.expectations import mismatches
from impel.tools.analysis.invariants import counterexample
from impel.tools.analysis.steps import following, requests_of
from impel.tools.analysis.unknown_names import unknown_names


@dataclass(slots=True)
class Outcome:
    title: str
    failures: list[Problem] = field(default_factory=list)
    # What is wrong with the scenario itself, whatever the brain decides. Most of these are failures too.
    faults: list[Problem] = field(default_factory=list)
    # The ancestor that wrote it, if it is not the brain's own.
    inherited_from: str | None = None


@dataclass(slots=True)
class Report:
    outcomes: list[Outcome]
    unchosen_actions: list[str]
    unfired_rules: list[Site]


def run_scenarios(brain: Brain, seed: int = 0) -> Report:
    blueprint = blueprint_of(brain)
    unchosen = dict.fromkeys(brain.actions)
    unfired = {path_text(path): site for path, site in blueprint.compiled.sites.items() if site.role == "rule"}
    outcomes = []
    for title, scenario in blueprint.definition.scenarios.items():
        outcomes.append(outcome := Outcome(title))
        if unknown := unknown_names(blueprint, title):
            outcome.failures, outcome.faults = unknown, [replace(each, severity="warning") for each in unknown]
            continue
        if scenario.always:
            outcome.failures, outcome.faults = counterexample(blueprint, title, seed)
            continue
        for decision in _play(brain, scenario, outcome):
            assert decision.explain is not None
            for layer in (decision.layers or {"": decision.to_dict()}).values():
                for action in [layer["action"], *layer.get("plan", ())]:
                    unchosen.pop(action, None)
            for rule in decision.explain["rules"]:
                if _fires(rule["degree"]):
                    unfired.pop(rule["path"], None)
    for outcome in outcomes:
        file = blueprint.document.key_span(("scenarios", outcome.title)).source.file
        if (author := blueprint.document.authors.get(file, blueprint.name)) != blueprint.name:
            # The failure's place is the ancestor's line, which does not tell in which descendant it failed.
            named = [replace(each, message=f"In {blueprint.name}: {each.message}") for each in outcome.failures]
            outcome.failures, outcome.inherited_from = named, author
    return Report(outcomes, list(unchosen), list(unfired.values()))


def _fires(degree: Any) -> bool:
    """For any member."""
    return any(map(_fires, degree.values())) if isinstance(degree, dict) else bool(degree)


def scenario_faults(brain: Brain) -> Iterator[Problem]:
    """What is wrong with the scenarios themselves, as far as it shows without sampling for an invariant."""
    blueprint = blueprint_of(brain)
    for title, scenario in blueprint.definition.scenarios.items():
        outcome = Outcome(title, faults=unknown_names(blueprint, title))
        if not outcome.faults and not scenario.always:
            list(_play(brain, scenario, outcome))
        yield from outcome.faults


def _play(brain: Brain, scenario: Scenario, outcome: Outcome) -> Iterator[Decision]:
    document = blueprint_of(brain).document
    state = None
    warned: set[str] = set()
    for step, path, request in requests_of(scenario, ("scenarios", outcome.title)):
        try:
            decision = brain.decide(**following(state, request), explain=True)
        except RequestError as refused:
            for error in refused.errors:
                outcome.failures.append(_place(document, path, error.path).problem(str(error)))
                outcome.faults.append(_place(document, path, error.path).warning(str(error)))
            return
        outcome.faults += [
            _place(document, path, text.split()[0]).warning(text) for text in decision.warnings if text not in warned
        ]
        warned.update(decision.warnings)
        for mismatch in (
            mismatches(step.expect, decision, blueprint_of(brain).definition.actions) if step.expect else ()
        ):
            span = document.span((*path, "expect", *mismatch.path))
            outcome.failures.append(span.problem(mismatch.message))
            outcome.faults += [span.warning(mismatch.message)] if mismatch.is_fault else []
        state = decision.state
        yield decision


def _place(document: Document, step: Path, field_path: str) -> Span:
    """Where a request's field, such as `targets.ally[0].health`, was written, or the nearest place to it."""
    steps = [int(index) if index else name for name, index in re.findall(r"([^.\[\]]+)|\[(\d+)\]", field_path)]
    return document.key_span((*step, *steps))
