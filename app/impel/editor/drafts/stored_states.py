"""Follows a rename into the agents' states that scenarios hold.

A state's keys are made of names, of deciders' paths and even of positions in expressions. A rename leaves the brain's
slots in their order, so each old key's successor is simply the one that stands in its place.
"""

from collections.abc import Iterator
from typing import Any

from impel.editor.drafts.patches import brain_editor
from impel.runtime.brain import Blueprint
from impel.syntax.patching.values import value_at
from impel.syntax.yaml.nodes import Path


def with_states_followed(source: str, before: Blueprint, after: Blueprint) -> str:
    editor = brain_editor(source, after.limits)
    pairs = list(zip(before.compiled.state.slots, after.compiled.state.slots, strict=True))
    current = {slot.key for _, slot in pairs}
    for state in list(_states(editor.meaning)):
        for old, new in pairs:
            held = value_at(editor.meaning, state)
            if old.key in held and old.key not in current and new.key not in held:
                editor.rekey((*state, old.key), new.key)
            name = value_at(editor.meaning, (*state, new.key))
            if name in old.names and name not in new.names and len(old.names) == len(new.names):
                editor.assign((*state, new.key), new.names[old.names.index(name)])
    return editor.source


def _states(document: Any) -> Iterator[Path]:
    for title, scenario in (document.get("scenarios") or {}).items():
        steps: list[Path] = [("steps", index) for index in range(len((scenario or {}).get("steps") or ()))]
        for path in (("scenarios", title, *step, "state") for step in [(), *steps]):
            if isinstance(value_at(document, path), dict):
                yield path
