"""Every warning about one brain."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from impel.errors import Problem
from impel.runtime.brain import Blueprint, Brain, blueprint_of
from impel.syntax.yaml.source import Source
from impel.tools.analysis.checks import none_comparisons, redrawn_waits, self_comparisons, stale_endings, tried, unused
from impel.tools.analysis.checks.family import Family, Placed, author, key_of
from impel.tools.analysis.checks.findings import IDLE_CODES, Finding
from impel.tools.analysis.checks.idleness import holds_throughout
from impel.tools.analysis.checks.shared_parts import gathered
from impel.tools.analysis.checks.silences import faulty_silences, silences_of, written_silences
from impel.tools.analysis.idle_keys import idle_keys
from impel.tools.analysis.scenarios import run_scenarios


class Examined(NamedTuple):
    """What shows in one brain, before its relatives have their say. It pickles, so each can be had on its own core."""

    source: Source
    # Those that are always mistakes, and cannot be silenced, each with the brain that wrote its line.
    plain: list[tuple[Problem, str]]
    findings: list[Placed]


def _unheard(_: str) -> None:
    pass


def warnings_of(
    brain: Brain, seed: int = 0, family: Family | None = None, progress: Callable[[str], None] = _unheard
) -> list[Problem]:
    """A family serves one seed, and one state of its files. `progress` is told what is being done, in a few words."""
    family = family or Family()
    found = examined(brain, seed, family, progress)
    return [*(each for each, _ in found.plain), *(each.problem for each in reported(found, seed, family, progress))]


def examined(brain: Brain, seed: int, family: Family, progress: Callable[[str], None] = _unheard) -> Examined:
    blueprint = blueprint_of(brain)
    found = _findings(seed, family, progress, blueprint)
    faults = [fault for each in run_scenarios(brain).outcomes for fault in each.faults]
    plain = [
        *(replace(each, code="no_effect") for each in idle_keys(brain)),
        *(replace(each, code="faulty_scenario") for each in faults),
        *faulty_silences(_own_source(blueprint)),
    ]
    if blueprint.definition.abstract:
        # What it does not use itself is there for descendants that are yet to be written.
        found = [each for each in found if not _is_about_use(each.finding.code)]
    authors = blueprint.document.authors
    return Examined(_own_source(blueprint), [(each, authors.get(each.file, brain.name)) for each in plain], found)


def reported(
    found: Examined,
    seed: int,
    family: Family,
    progress: Callable[[str], None] = _unheard,
    is_wanted: Callable[[str], bool] = lambda _: True,
) -> list[Placed]:
    """The findings that are not silenced, and that no relative contradicts. `is_wanted` is asked of their authors."""
    examine, name = partial(_findings, seed, family, progress), author(found.source)
    standing = [
        each
        for each in found.findings
        if is_wanted(each.author) and not each.finding.is_excused
        if not silences_of(each) and holds_throughout(each, name, family, examine)
    ]
    standing += _unused_silences(found, family, examine) if is_wanted(name) else ()
    return sorted(standing, key=lambda each: (each.place.source.file, each.place.start))


def _is_about_use(code: str) -> bool:
    return code in IDLE_CODES or code.startswith("unused_")


def _findings(seed: int, family: Family, progress: Callable[[str], None], blueprint: Blueprint) -> list[Placed]:
    if (key := key_of(_own_source(blueprint).file)) not in family.findings:
        found = [
            *unused.findings(blueprint, family),
            *self_comparisons.findings(blueprint, family),
            *gathered(blueprint, stale_endings.findings(blueprint)),
            *none_comparisons.findings(blueprint),
            *redrawn_waits.findings(blueprint),
            *gathered(blueprint, tried.findings(blueprint, seed, progress)),
        ]
        family.findings[key] = [Placed.of(each, blueprint.document) for each in found]
    return family.findings[key]


def _unused_silences(found: Examined, family: Family, examine: Callable[[Blueprint], list[Placed]]) -> Iterator[Placed]:
    """A warning that only a descendant gets is silenced in the file that wrote the line."""

    def findings_in(name: str) -> list[Placed] | None:
        known = family.findings_in(name)
        return examine(blueprint) if known is None and (blueprint := family.member(name)) else known

    idle, name = written_silences(found.source), author(found.source)
    if not idle or (family.is_abstract(name) and not any(family.descendant_names(name))):
        return
    for findings in chain([found.findings], map(findings_in, family.descendant_names(name))):
        if findings is None:
            return
        for silence in chain.from_iterable(map(silences_of, findings)):
            idle.pop(silence, None)
        if not idle:
            return
    for silence, span in idle.items():
        message = f"This comment silences nothing, since there is no {silence.code} here."
        message += " Remove it, or put it just above the warning's line."
        problem = replace(span.warning(message), code="unused_silence")
        yield Placed(Finding("unused_silence", None, message, span=span), problem, span, name)


def _own_source(blueprint: Blueprint) -> Source:
    return blueprint.document.span(("impel",)).source
