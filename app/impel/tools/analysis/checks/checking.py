"""Every warning about one brain."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from impel.errors import Problem
from impel.runtime.brain import Blueprint, Brain, blueprint_of
from impel.syntax.yaml.source import Source
from impel.tools.analysis.checks import redrawn_waits, self_comparisons, stale_endings, tried, unused
from impel.tools.analysis.checks.family import Family
from impel.tools.analysis.checks.findings import Finding
from impel.tools.analysis.checks.shared_parts import gathered
from impel.tools.analysis.checks.silences import faulty_silences, silences_of, written_silences
from impel.tools.analysis.idle_keys import idle_keys
from impel.tools.analysis.scenarios import run_scenarios


def _unheard(_: str) -> None:
    pass


def warnings_of(
    brain: Brain, seed: int = 0, family: Family | None = None, progress: Callable[[str], None] = _unheard
) -> list[Problem]:
    """`progress` is told what the check is doing, in a few words."""
    blueprint = blueprint_of(brain)
    found = findings_of(blueprint, seed, family, progress)
    return [*plain_warnings(brain), *(each.problem(blueprint.document) for each in found)]


def plain_warnings(brain: Brain) -> list[Problem]:
    """Those that are always mistakes, and cannot be silenced."""
    faults = [fault for each in run_scenarios(brain).outcomes for fault in each.faults]
    return [
        *(replace(each, code="no_effect") for each in idle_keys(brain)),
        *(replace(each, code="faulty_scenario") for each in faults),
        *faulty_silences(_own_source(blueprint_of(brain))),
    ]


def findings_of(
    blueprint: Blueprint, seed: int, family: Family | None = None, progress: Callable[[str], None] = _unheard
) -> list[Finding]:
    """A family serves one seed, and one state of its files."""
    document, family = blueprint.document, family or Family()
    found = [each for each in _all(blueprint, seed, family, progress) if not silences_of(document, each)]
    found += _unused_silences(blueprint, seed, family, progress)
    return sorted(found, key=lambda each: ((span := each.place(document)).source.file, span.start))


def _all(blueprint: Blueprint, seed: int, family: Family, progress: Callable[[str], None]) -> list[Finding]:
    if (key := (blueprint.name, _own_source(blueprint).file)) not in family.findings:
        family.findings[key] = [
            *unused.findings(blueprint, family),
            *self_comparisons.findings(blueprint, family),
            *gathered(blueprint, stale_endings.findings(blueprint)),
            *redrawn_waits.findings(blueprint),
            *gathered(blueprint, tried.findings(blueprint, seed, progress)),
        ]
    return family.findings[key]


def _unused_silences(
    blueprint: Blueprint, seed: int, family: Family, progress: Callable[[str], None]
) -> Iterator[Finding]:
    """A warning that only a descendant gets is silenced in the file that wrote the line."""
    idle, descendants = written_silences(_own_source(blueprint)), family.descendants(blueprint.name)
    for brain in chain([blueprint], descendants) if idle else ():
        if brain is None:
            return
        for finding in _all(brain, seed, family, progress):
            for silence in silences_of(brain.document, finding):
                idle.pop(silence, None)
        if not idle:
            return
    for silence, span in idle.items():
        message = f"This comment silences nothing, since there is no {silence.code} here."
        yield Finding(
            "unused_silence", None, f"{message} Remove it, or put it just above the warning's line.", span=span
        )


def _own_source(blueprint: Blueprint) -> Source:
    return blueprint.document.span(("impel",)).source
