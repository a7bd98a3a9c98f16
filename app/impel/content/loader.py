"""The way from a file to a brain: read, merge, validate, compile."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from impel.compiler.brain import compile_brain
from impel.compiler.revision import revision_of
from impel.content.extends.abstract import AbstractError, abstract_notice
from impel.content.extends.inherited_mistakes import as_inherited
from impel.content.extends.lineage import Lineage
from impel.content.extends.name_clashes import name_clashes
from impel.content.folder import ContentFolder, brain_name, enclosing_content, is_world_file
from impel.content.parents import is_abstract
from impel.errors import ContentError, Problem
from impel.limits import Limits
from impel.runtime.brain import Blueprint, Brain
from impel.schema.validation import validate


def load(path: str | os.PathLike[str]) -> Brain:
    """Load and compile the brain in a YAML file.

    Args:
        path: The brain's file. The brains that it `extends` are looked up in its content folder.

    Returns:
        The brain, ready to decide.

    Raises:
        ContentError: The file cannot be read, has mistakes, or is abstract. Its `problems` lists every one.
    """
    file = Path(path)
    return load_file(folder_of(file, Limits.from_environment()), file, is_listed=False)


def load_file(folder: ContentFolder, file: Path, is_listed: bool) -> Brain:
    """A file that was found by listing the folder, or one that the user named."""
    if is_world_file(file):
        raise ContentError(
            [Problem(folder.label(file), 1, 1, 'This is a world, not a brain. "impel simulate" runs it.')]
        )
    problems: list[Problem] = []
    # Beside a loose file there may be a whole home folder, which is no content folder to search.
    if (is_listed or enclosing_content(file.parent)) and brain_name(file) in folder.files:
        try:
            folder.only_file(brain_name(file))
        except ContentError as clash:
            problems += clash.problems
    try:
        brain = load_text(folder, file, folder.read(file, is_confined=is_listed))
    except ContentError as error:
        if not problems:
            raise
        problems += error.problems
    if problems:
        raise ContentError(problems)
    return brain


def folder_of(file: Path, limits: Limits) -> ContentFolder:
    return ContentFolder(enclosing_content(file.parent) or file.parent, limits)


def load_named(folder: ContentFolder, name: str) -> Brain:
    file = folder.only_file(name)
    return load_text(folder, file, folder.read(file))


def load_text(folder: ContentFolder, file: Path, data: bytes) -> Brain:
    """The brain that `file` would be if it held `data`."""
    return Brain(load_blueprint(folder, file, data))


def load_blueprint(folder: ContentFolder, file: Path, data: bytes, may_be_abstract: bool = False) -> Blueprint:
    """Compiled and checked, but not yet made ready to decide.

    Raises AbstractError for an abstract brain, unless it may be one. It must then define all that it uses.
    """
    labels: dict[str, Path] = {}
    try:
        return _load(folder, file, data, labels, may_be_abstract)
    except AbstractError:
        raise
    except ContentError as error:
        raise ContentError(_naming_the_child(folder, file, labels, error.problems)) from None


def mistakes_of_abstract(folder: ContentFolder, file: Path, data: bytes, is_extended: bool) -> list[Problem]:
    """Those that no descendant could mend by defining more. If it `is_extended`, its expressions are left to them."""
    problems: list[Problem] = []
    lineage = Lineage(folder, problems)
    lineage.leave_open()
    try:
        definition, document = validate(lineage.document(file, data), problems)
        if not is_extended:
            compile_brain(definition, document, folder.limits)
    except ContentError as error:
        problems += error.problems
    except RecursionError:
        problems.append(_too_deep(folder, file))
    return ContentError(problems).problems


def _naming_the_child(
    folder: ContentFolder, child: Path, labels: dict[str, Path], problems: list[Problem]
) -> Iterator[Problem]:
    """A line that is sound in its own brain can be broken by what another removes or replaces. Say which."""
    own: dict[str, list[Problem]] = {}
    is_abstract_file = cache(folder.is_abstract_file)
    for problem in problems:
        if labels.get(problem.file, child) != child and problem.file not in own:
            own[problem.file] = _problems_of(folder, labels[problem.file])
        if (
            problem.file in own
            and problem.source_line
            and problem.line not in [each.line for each in own[problem.file]]
        ):
            yield as_inherited(problem, folder.label(child), not is_abstract_file(labels[problem.file]))
        else:
            yield problem


def _problems_of(folder: ContentFolder, file: Path) -> list[Problem]:
    try:
        if folder.is_abstract_file(file):
            return mistakes_of_abstract(folder, file, folder.read(file), is_extended=False)
        _load(folder, file, folder.read(file), {}, may_be_abstract=True)
    except ContentError as error:
        return error.problems
    return []


def _too_deep(folder: ContentFolder, file: Path) -> Problem:
    return Problem(folder.label(file), 1, 1, "This brain is nested, or extended, too deeply to load.")


def _load(folder: ContentFolder, file: Path, data: bytes, labels: dict[str, Path], may_be_abstract: bool) -> Blueprint:
    """Adds the files that it read to `labels`."""
    problems: list[Problem] = []
    lineage = Lineage(folder, problems)
    try:
        merged = lineage.document(file, data)
        if is_abstract(merged.root) and not may_be_abstract:
            notice = abstract_notice(name := brain_name(file), list(folder.concrete_descendants(name)))
            raise AbstractError([merged.key_span(("abstract",)).problem(notice)])
        problems += name_clashes(lineage.files[brain_name(file)], merged, folder.limits)
        definition, document = validate(merged, problems)
        compiled = compile_brain(definition, document, folder.limits)
    except AbstractError:
        raise
    except ContentError as error:
        problems += error.problems
    except RecursionError:
        problems.append(_too_deep(folder, file))
    labels |= lineage.labels
    if problems:
        raise ContentError(problems)
    return Blueprint(brain_name(file), revision_of(definition), definition, document, folder.limits, compiled)
