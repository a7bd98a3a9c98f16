"""A brain under the names of another version of it, so that the two can be asked the same requests."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from impel.compiler.brain import compile_brain
from impel.compiler.revision import revision_of
from impel.errors import ContentError, Problem
from impel.runtime.brain import Blueprint
from impel.schema.validation import validate
from impel.tools.analysis.comparing.renames.matching import matches
from impel.tools.analysis.comparing.renames.outline import Name, Outline
from impel.tools.analysis.comparing.renames.translation import Translation

_SENT = ("input", "group", "variable", "event", "field")
_READ = ("action", "layer", "output", "table")
_STORED = ("memory", "machine", "state")
_MOST_REMARKS = 20


class Rename(TypedDict):
    # Such as "input", "enum value" or "action".
    kind: str
    # After what it belongs to, as in "enemy.distance".
    old: str
    new: str


@dataclass(frozen=True)
class Alignment:
    original: Blueprint
    # The same but for its names, and without scenarios if those differ.
    blueprint: Blueprint
    names: Mapping[Name, Name]

    @property
    def renames(self) -> list[Rename]:
        return [Rename(kind=old.kind, old=old.label, new=new.label) for old, new in self.names.items()]

    def forward(self, requests: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        if not self.names:
            return list(map(dict, requests))
        return list(map(Translation(self.original.compiled, self.blueprint.compiled).request, requests))

    def back(self, request: dict[str, Any]) -> dict[str, Any]:
        return Translation(self.blueprint.compiled, self.original.compiled).request(request) if self.names else request

    def remarks(self) -> Iterator[str]:
        told = sorted(self.names.items(), key=lambda pair: not _consequence(pair[0]))
        for old, new in told[:_MOST_REMARKS]:
            yield f"The {old.kind} {old.label} is now called {new.label}.{_consequence(old)}"
        if len(told) > _MOST_REMARKS:
            yield f"Besides these, {len(told) - _MOST_REMARKS:,} more changed their names."
        before, after = (each.compiled for each in (self.original, self.blueprint))
        if after.state.is_random and before.program.instructions != after.program.instructions:
            yield "Random draws depend on names, so the same seed now gives different draws, with the same odds."


def aligned(blueprint: Blueprint, model: Blueprint) -> Alignment:
    """With the model's names, wherever that has the same thing under another."""
    outline = Outline(blueprint)
    if not (names := matches(outline, Outline(model))):
        return Alignment(blueprint, blueprint, {})
    # A new name may be one that this brain gives to something else, which the model no longer has.
    wanted, texts = {each.text for each in names.values()}, {old: new.text for old, new in names.items()}
    kept = {(each.kind, each.text) for each in Outline(model).definitions}
    for name in outline.definitions:
        if name.kind in ("value", "curve") and name.text in wanted and (name.kind, name.text) not in kept:
            texts.setdefault(name, f"{name.text}_before")
    problems: list[Problem] = []
    try:
        definition, document = validate(outline.written_with(texts), problems)
        compiled = compile_brain(definition, document, blueprint.limits)
    except ContentError as error:
        problems += error.problems
    if problems:
        return Alignment(blueprint, blueprint, {})
    revision = revision_of(definition)
    renamed = blueprint._replace(revision=revision, definition=definition, document=document, compiled=compiled)
    return Alignment(blueprint, renamed, names)


def _consequence(name: Name) -> str:
    kind = name.owner.kind if name.kind in ("enum value", "tag") and name.owner else name.kind
    if kind == "row":
        return " The game must use the new name, and saved states lose what they hold under the old."
    if kind in _SENT:
        return " The game must send the new name."
    if kind in _READ:
        return " The game is told the new name."
    return " Saved states lose what they hold under the old name." if kind in _STORED else ""
