"""`impel check`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from impel.analysis.checks.checking import warnings_of
from impel.cli.shared import load_paths, load_world_file, note
from impel.errors import ContentError, Problem
from impel.loading.folder import is_world_file, world_files
from impel.runtime.brain import Brain
from impel.wording import counted


def check_paths(paths: Sequence[Path], as_json: bool, is_strict: bool, seed: int) -> int:
    own: list[Problem] = []
    inherited: list[tuple[Problem, str]] = []
    brains = 0
    for file, loaded in load_paths(paths, "Checking"):
        brains += 1
        for problem in warnings_of(loaded, seed) if isinstance(loaded, Brain) else loaded:
            if isinstance(loaded, Brain) and Path(problem.file).resolve() != file.resolve():
                inherited.append((problem, loaded.name))
            else:
                own.append(problem)
    # What is wrong in a base is found again in every brain that extends it.
    places = {_place(problem) for problem in own}
    heirs = [
        replace(each, message=f"In {heir}: {each.message}") for each, heir in inherited if _place(each) not in places
    ]
    worlds = [
        file for path in paths for file in (world_files(path) if path.is_dir() else [path]) if is_world_file(file)
    ]
    problems = list(dict.fromkeys([*own, *heirs, *(each for file in worlds for each in _of_world(file))]))
    if as_json:
        listed = [{**each.to_dict(), "code": each.code, "witness": each.witness} for each in problems]
        print(json.dumps({"problems": listed}, indent=2, ensure_ascii=False))
    elif problems:
        print(*problems, sep="\n", flush=True)
    errors = sum(problem.severity == "error" for problem in problems)
    found = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}" if problems else "no problems"
    checked = counted(brains, "brain") + (f" and {counted(len(worlds), 'world')}" if worlds else "")
    note(f"Checked {checked}: {found}.")
    return 1 if errors or (is_strict and problems) else 0


def _of_world(file: Path) -> Sequence[Problem]:
    try:
        return load_world_file(file).compiled.warnings
    except ContentError as error:
        return error.problems


def _place(problem: Problem) -> tuple[Path, int, int, str]:
    return Path(problem.file).resolve(), problem.line, problem.column, problem.code
