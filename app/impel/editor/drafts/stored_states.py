"""Follows a rename into the agents' states that scenarios hold.

A state's keys are made of names, of deciders' paths and even of positions in expressions. A rename leaves the brain's
slots in their order, so each old key's successor is simply the one that stands in its place.
"""

from collections.abc import Iterator
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.compiler.state_table import kind_of
from impel.editor.drafts.patches import brain_editor
from impel.ir.keys import key_of, key_text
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
        for path, key, is_key in list(_row_keys(value_at(editor.meaning, state), before.compiled, after.compiled)):
            (editor.rekey if is_key else editor.assign)((*state, *path), key)
    return editor.source


def _row_keys(state: dict[str, Any], before: CompiledBrain, after: CompiledBrain) -> Iterator[tuple[Path, str, bool]]:
    """A state holds a row by a hash of its name. Gives where, the renamed row's, and whether it is a mapping's key."""
    for old_table, table in zip(before.tables, after.tables, strict=True):
        names = (pair for pair in zip(old_table.names, table.names, strict=False) if pair[0] not in table.names)
        for old, new in ([key_text(key_of(name)) for name in pair] for pair in names):
            for memory in after.state.target_memories:
                entries = state.get(memory.key)
                if memory.domain == table.domain and isinstance(entries, dict) and old in entries:
                    yield (memory.key, old), new, True
            for slot in after.state.slots:
                is_of_another = kind_of(slot.key) == "member" and not slot.key.endswith(f":{table.name}")
                if slot.form == "member" and not is_of_another and state.get(slot.key) == old:
                    yield (slot.key,), new, False


def _states(document: Any) -> Iterator[Path]:
    for title, scenario in (document.get("scenarios") or {}).items():
        steps: list[Path] = [("steps", index) for index in range(len((scenario or {}).get("steps") or ()))]
        for path in (("scenarios", title, *step, "state") for step in [(), *steps]):
            if isinstance(value_at(document, path), dict):
                yield path
