"""`impel check`."""

import json
from collections.abc import Sequence
from pathlib import Path

from impel.cli.families import subjects_in
from impel.cli.shared import load_world_file, note
from impel.cli.spreading import spreading
from impel.content.folder import is_world_file, world_files
from impel.errors import ContentError, Problem, printable
from impel.tools.analysis.checks.subjects import is_abstract, is_extended_yet
from impel.tools.analysis.checks.together import check_together
from impel.wording import counted


def check_paths(paths: Sequence[Path], as_json: bool, is_strict: bool, seed: int) -> int:
    brains = subjects_in(paths)
    with spreading("Checking") as spread:
        of_brains = [each.problem for each in check_together(brains, seed, spread.tell, spread.map)]
    worlds = [
        file for path in paths for file in (world_files(path) if path.is_dir() else [path]) if is_world_file(file)
    ]
    problems = list(dict.fromkeys([*of_brains, *(each for file in worlds for each in _of_world(file))]))
    if as_json:
        listed = [{**each.to_dict(), "code": each.code, "witness": each.witness} for each in problems]
        print(json.dumps({"problems": listed}, indent=2, ensure_ascii=False))
    elif problems:
        print(*problems, sep="\n", flush=True)
    for each in brains:
        if is_abstract(each) and not is_extended_yet(each):
            note(printable(f"{each.name} is abstract and nothing extends it yet, so it was checked only in part."))
    errors = sum(problem.severity == "error" for problem in problems)
    found = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}" if problems else "no problems"
    checked = counted(len(brains), "brain") + (f" and {counted(len(worlds), 'world')}" if worlds else "")
    note(f"Checked {checked}: {found}.")
    return 1 if errors or (is_strict and problems) else 0


def _of_world(file: Path) -> Sequence[Problem]:
    try:
        return load_world_file(file).compiled.warnings
    except ContentError as error:
        return error.problems
