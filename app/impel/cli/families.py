"""Finds the relatives of the brains that a command is given."""

from collections.abc import Sequence
from pathlib import Path

from impel.cli.shared import brains_in
from impel.content.folder import ContentFolder, enclosing_content, is_brain_file
from impel.tools.analysis.checks.family import Family
from impel.tools.analysis.checks.subjects import Subject


def subjects_in(paths: Sequence[Path]) -> list[Subject]:
    brains, families = brains_in(paths), dict[Path, Family]()
    for each in brains:
        if each.folder.root not in families:
            families[each.folder.root] = _family(*each)
    return [Subject(*each, families[each.folder.root]) for each in brains]


def _family(file: Path, folder: ContentFolder, is_listed: bool) -> Family:
    if is_listed or enclosing_content(file.parent):
        return Family(folder)
    # Below a loose file there may be a whole home folder, so only the files beside it are looked at.
    return Family(folder, (each for each in file.parent.glob("*") if is_brain_file(Path(each.name))))
