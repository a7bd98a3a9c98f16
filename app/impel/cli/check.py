"""`impel check`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from impel.cli.shared import Found, brains_in, load_world_file, note
from impel.cli.spreading import Spread, spreading
from impel.content.folder import ContentFolder, brain_name, enclosing_content, is_brain_file, is_world_file, world_files
from impel.errors import ContentError, Problem
from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.checks.family import Family
from impel.wording import counted


class _Checking(NamedTuple):
    brains: list[Found]
    families: dict[Path, Family]
    seed: int
    spread: Spread


def check_paths(paths: Sequence[Path], as_json: bool, is_strict: bool, seed: int) -> int:
    own: list[Problem] = []
    inherited: list[tuple[Problem, str]] = []
    brains, families = brains_in(paths), dict[Path, Family]()
    for each in brains:
        if each.folder.root not in families:
            families[each.folder.root] = _family(*each)
    with spreading("Checking") as spread:
        results = spread.map(_check, _Checking(brains, families, seed, spread), range(len(brains)))
        for brain, (written, from_ancestors) in zip(brains, results, strict=True):
            own += written
            inherited += [(problem, brain_name(brain.file)) for problem in from_ancestors]
    # What is wrong in a base is found again in every brain that extends it.
    places = {_place(problem) for problem in own}
    descendants = [
        replace(each, message=f"In {descendant}: {each.message}")
        for each, descendant in inherited
        if _place(each) not in places
    ]
    worlds = [
        file for path in paths for file in (world_files(path) if path.is_dir() else [path]) if is_world_file(file)
    ]
    problems = list(dict.fromkeys([*own, *descendants, *(each for file in worlds for each in _of_world(file))]))
    if as_json:
        listed = [{**each.to_dict(), "code": each.code, "witness": each.witness} for each in problems]
        print(json.dumps({"problems": listed}, indent=2, ensure_ascii=False))
    elif problems:
        print(*problems, sep="\n", flush=True)
    errors = sum(problem.severity == "error" for problem in problems)
    found = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}" if problems else "no problems"
    checked = counted(len(brains), "brain") + (f" and {counted(len(worlds), 'world')}" if worlds else "")
    note(f"Checked {checked}: {found}.")
    return 1 if errors or (is_strict and problems) else 0


def _check(checking: _Checking, index: int) -> tuple[list[Problem], list[Problem]]:
    """The brain's mistakes and its own file's warnings, and then the warnings in what it inherits."""
    found = checking.brains[index]
    progress = partial(checking.spread.tell, brain_name(found.file))
    progress("loading")
    try:
        brain = found.load()
    except ContentError as error:
        return error.problems, []
    own, inherited, file = list[Problem](), list[Problem](), found.file.resolve()
    for problem in warnings_of(brain, checking.seed, checking.families[found.folder.root], progress):
        (own if Path(problem.file).resolve() == file else inherited).append(problem)
    return own, inherited


def _family(file: Path, folder: ContentFolder, is_listed: bool) -> Family:
    if is_listed or enclosing_content(file.parent):
        return Family(folder)
    # Below a loose file there may be a whole home folder, so only the files beside it are looked at.
    return Family(folder, (each for each in file.parent.glob("*") if is_brain_file(Path(each.name))))


def _of_world(file: Path) -> Sequence[Problem]:
    try:
        return load_world_file(file).compiled.warnings
    except ContentError as error:
        return error.problems


def _place(problem: Problem) -> tuple[Path, int, int, str]:
    return Path(problem.file).resolve(), problem.line, problem.column, problem.code
