"""Notes the renames that make up a save of several files, so that one which is cut short can be finished."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from impel.editor.files.replacing import replace
from impel.loading.folder import is_brain_file, searched_files

# It lies in the content folder, since that is all that outlasts a container.
JOURNAL = ".impel-save-journal.tmp"
STAGED_PREFIX = ".impel-save-"
_LITTER = re.compile(rf"{re.escape(STAGED_PREFIX)}\w+\.tmp")


class _Step(NamedTuple):
    """A rename within one folder, with the digests of what the destination holds before and after."""

    folder: str
    source: str
    destination: str
    before: str | None
    after: str | None


_STEPS = TypeAdapter(list[_Step])


def note_renames(root: Path, renames: Iterable[tuple[Path, Path]]) -> None:
    steps = [
        _Step(os.path.relpath(old.parent.resolve(), root.resolve()), old.name, new.name, _digest(new), _digest(old))
        for old, new in renames
    ]
    with (root / JOURNAL).open("x", encoding="ascii") as stream:
        json.dump(steps, stream)
        stream.flush()
        os.fsync(stream.fileno())


def finish_renames(root: Path) -> None:
    """Needs the folder's lock. If anyone has changed one of the files since, their work stands and nothing is done."""
    if not os.path.lexists(root / JOURNAL):
        return
    try:
        steps = _STEPS.validate_python(json.loads((root / JOURNAL).read_bytes()))
    except ValueError:
        # It was cut short itself, so no file has been replaced.
        steps = []
    if all(_is_as_left(root, step) for step in steps):
        for step in steps:
            if (source := root / step.folder / step.source).exists():
                replace(source, source.with_name(step.destination))
    for file in [*litter(root)]:
        file.unlink()


def litter(root: Path) -> Iterator[Path]:
    """What saves are using now, or have left behind."""
    return searched_files(root, _LITTER.fullmatch)


def _is_as_left(root: Path, step: _Step) -> bool:
    folder = (root / step.folder).resolve()
    source, destination = folder / step.source, folder / step.destination
    # A journal can also arrive with a pull, so it is trusted with no more than a save could do.
    if not (
        folder.is_relative_to(root.resolve())
        and source.parent == destination.parent == folder
        and (_LITTER.fullmatch(step.source) or is_brain_file(Path(step.source)))
        and is_brain_file(destination.relative_to(root.resolve()))
    ):
        return False
    return (_digest(source), _digest(destination)) in [(step.after, step.before), (None, step.after)]


def _digest(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
