"""The names that the format forbids: kept out of edits, and tolerated while one is being renamed."""

from typing import Any

from pydantic import ValidationError

from impel.compiler.brain import compile_brain
from impel.compiler.revision import revision_of
from impel.editor.drafts.folder import DraftFolder
from impel.errors import ContentError
from impel.runtime.brain import Blueprint
from impel.schema.base import any_names
from impel.schema.brain import BrainDefinition
from impel.syntax.patching.values import MISSING, value_at
from impel.syntax.yaml.nodes import Document, Path, to_plain


def name_fault(document: Any, path: Path, value: Any) -> str | None:
    """Why `value` cannot be written at `path`, if that would bring a forbidden name into the document."""
    for step in reversed(path):
        value = [value] if isinstance(step, int) else {step: value}
    try:
        BrainDefinition.of_sections(value)
    except ValidationError as failure:
        for error in failure.errors(include_url=False):
            # The tags of unions are in angle brackets.
            *steps, last = (step for step in ("", *error["loc"]) if not str(step).startswith("<"))
            place = (*path[: len(steps) - 1], *steps[len(path) + 1 :])
            if last == "[key]" and value_at(document, place) is MISSING:
                return error["msg"]
    return None


def blueprint_with_any_names(folder: DraftFolder, name: str, through: str | None = None) -> Blueprint:
    """Raises ContentError if the brain has other mistakes than its names."""
    try:
        return folder.editable(name, through)
    except ContentError:
        document = folder.merged(name)
        if _validated(document) is not None:
            raise
        with any_names():
            definition = _validated(document)
        if definition is None:
            raise
    compiled = compile_brain(definition, document, folder.limits)
    return Blueprint(name, revision_of(definition), definition, document, folder.limits, compiled)


def _validated(document: Document) -> BrainDefinition | None:
    try:
        return BrainDefinition.model_validate(to_plain(document.root))
    except ValidationError:
        return None
