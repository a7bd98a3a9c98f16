"""The brains to check or test. An abstract one brings in its descendants."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from impel.content.folder import ContentFolder, brain_name
from impel.content.loader import load_blueprint, load_file, mistakes_of_abstract
from impel.errors import ContentError
from impel.runtime.brain import Brain
from impel.tools.analysis.checks.family import Family, key_of


class Subject(NamedTuple):
    file: Path
    folder: ContentFolder
    # Whether it was found by listing the folder, and not named.
    is_listed: bool
    family: Family
    # One that was not asked for is here for an abstract ancestor's sake, and its own warnings are left out.
    is_asked_for: bool = True

    @property
    def name(self) -> str:
        return brain_name(self.file)


def with_descendants_of_abstract(asked: Sequence[Subject]) -> list[Subject]:
    subjects = {key_of(str(each.file)): each for each in asked}
    for subject in filter(is_abstract, asked):
        for file in filter(None, map(subject.family.file, subject.family.descendant_names(subject.name))):
            subjects.setdefault(key_of(str(file)), subject._replace(file=file, is_listed=True, is_asked_for=False))
    return list(subjects.values())


def is_abstract(subject: Subject) -> bool:
    return subject.folder.is_abstract_file(subject.file, is_confined=subject.is_listed)


def loaded(subject: Subject) -> Brain | None:
    """None for an abstract brain, unless nothing extends it and it runs by itself. Raises ContentError."""
    file, folder = subject.file, subject.folder
    if not is_abstract(subject):
        return load_file(folder, file, subject.is_listed)
    data, is_extended = folder.read(file, is_confined=subject.is_listed), is_extended_yet(subject)
    if mistakes := mistakes_of_abstract(folder, file, data, is_extended):
        raise ContentError(mistakes)
    try:
        return None if is_extended else Brain(load_blueprint(folder, file, data, may_be_abstract=True))
    except ContentError:
        return None


def is_extended_yet(subject: Subject) -> bool:
    return any(subject.family.descendant_names(subject.name))


def is_written_for(author: str, asked: Sequence[Subject]) -> bool:
    """Whether what this brain writes is part of one that was asked for."""
    return any(
        each.name == author or each.name in each.family.descendant_names(author, with_abstract=True) for each in asked
    )
