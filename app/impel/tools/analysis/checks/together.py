"""Checks several brains together, so that what they share is reported once, and abstract ones through descendants."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import NamedTuple

from impel.content.extends.inherited_mistakes import each_once
from impel.errors import ContentError, Problem
from impel.syntax.yaml import nodes
from impel.syntax.yaml.source import read_source
from impel.tools.analysis.checks.checking import Examined, examined, reported
from impel.tools.analysis.checks.family import key_of
from impel.tools.analysis.checks.silences import faulty_silences
from impel.tools.analysis.checks.subjects import Subject, is_written_for, loaded, with_descendants_of_abstract
from impel.wording import listed


class Result(NamedTuple):
    problem: Problem
    # The definition that it is about, for a warning that can be silenced.
    path: nodes.Path | None = None


class _Checking(NamedTuple):
    subjects: list[Subject]
    seed: int
    tell: Callable[[str, str], None]


_Outcome = tuple[list[Problem], Examined | None]
_Map = Callable[[Callable[[_Checking, int], _Outcome], _Checking, Sequence[int]], Iterable[_Outcome]]


def _untold(name: str, doing: str) -> None:
    pass


def check_together(
    asked: Sequence[Subject],
    seed: int,
    tell: Callable[[str, str], None] = _untold,
    map_over: _Map = lambda function, shared, items: map(function, repeat(shared), items),
) -> list[Result]:
    """Mistakes and warnings. `tell` is given a brain's name, and what is being done to it."""
    subjects = with_descendants_of_abstract(asked)
    outcomes = list(map_over(_examine, _Checking(subjects, seed, tell), range(len(subjects))))
    for subject, (_, found) in zip(subjects, outcomes, strict=True):
        if found:
            subject.family.findings[key_of(found.source.file)] = found.findings
    own: list[Result] = []
    inherited: list[tuple[Result, str]] = []
    for subject, (mistakes, found) in zip(subjects, outcomes, strict=True):
        own += map(Result, mistakes)
        for result, author in _warnings(subject, found, asked, seed, tell) if found else ():
            if author == subject.name:
                own.append(result)
            else:
                inherited.append((result, subject.name))
    paths = dict(own)
    once = [Result(each, paths.get(each)) for each in each_once(paths)]
    return once + list(_naming_the_heirs(inherited, {_place(each) for each in paths}))


def _examine(checking: _Checking, index: int) -> _Outcome:
    subject = checking.subjects[index]
    file, folder, is_listed, family, _ = subject
    progress = partial(checking.tell, subject.name)
    progress("loading")
    try:
        brain = loaded(subject)
        if brain is None:
            source = read_source(folder.label(file), folder.read(file, is_confined=is_listed))
            return [], Examined(source, [(each, subject.name) for each in faulty_silences(source)], [])
    except ContentError as error:
        return error.problems, None
    return [], examined(brain, checking.seed, family, progress)


def _warnings(
    subject: Subject, found: Examined, asked: Sequence[Subject], seed: int, tell: Callable[[str, str], None]
) -> Iterator[tuple[Result, str]]:
    """Each with the brain that wrote its line."""

    def is_wanted(author: str) -> bool:
        return subject.is_asked_for or is_written_for(author, asked)

    yield from ((Result(problem), author) for problem, author in found.plain if is_wanted(author))
    for each in reported(found, seed, subject.family, partial(tell, subject.name), is_wanted):
        yield Result(each.problem, each.finding.path), each.author


def _naming_the_heirs(inherited: list[tuple[Result, str]], said: set[tuple[object, ...]]) -> Iterator[Result]:
    """What is wrong in a base is found again in every brain that extends it. The words are those of the first."""
    alike: dict[tuple[object, ...], tuple[list[Result], dict[str, None]]] = {}
    for result, heir in inherited:
        if (place := _place(result.problem)) not in said:
            results, heirs = alike.setdefault(place, ([], {}))
            heirs[heir] = None
            results += [result] if len(heirs) == 1 and result not in results else []
    for results, heirs in alike.values():
        for problem, path in results:
            yield Result(replace(problem, message=f"In {listed(heirs)}: {problem.message}"), path)


def _place(problem: Problem) -> tuple[object, ...]:
    return key_of(problem.file), problem.line, problem.column, problem.code
