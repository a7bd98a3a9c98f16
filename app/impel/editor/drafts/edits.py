"""Applies edits of the merged document to a draft's own text, as the smallest overrides."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from impel.content.extends.inheritance import KEPT_UNDER_USE, is_merging_consideration, merges
from impel.content.folder import ContentFolder
from impel.editor.drafts.comments import with_comments_moved
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import label_of
from impel.editor.drafts.names import name_fault
from impel.editor.drafts.patches import brain_editor
from impel.editor.json_values import from_json
from impel.editor.schemas.drafts import Draft, Edit
from impel.errors import ContentError, refusal
from impel.limits import Limits
from impel.runtime.requests.fields import path_text
from impel.schema.brain import FORMAT_VERSION
from impel.schema.uses import DECIDING_SECTIONS
from impel.syntax.expressions.joining import Joiner, joined
from impel.syntax.expressions.tokens import LanguageError
from impel.syntax.patching import values
from impel.syntax.patching.text_editor import TextEditor
from impel.syntax.patching.values import MISSING, PatchError, is_same, value_at
from impel.syntax.yaml.nodes import Path, to_plain
from impel.wording import listed, normalised, quoted

_NEVER_INHERITED = ("extends", "scenarios")
_JOINERS: dict[str, Joiner] = {"and": "and", "add": "+", "multiply": "*"}


class Edited(NamedTuple):
    source: str
    remarks: list[str]
    # Whether an anchor carried the change further than the edits say.
    has_spread: bool


def path_of(edit: Edit) -> Path:
    return tuple(normalised(step) if isinstance(step, str) else step for step in edit.path)


def apply_edits(base: ContentFolder, draft: Draft, edits: list[Edit]) -> Edited:
    editor = brain_editor(draft.source, base.limits)
    overridden: list[Path] = []
    for index, run in _runs(edits):
        path = path_of(run[0])[: -1 if len(run) > 1 else None]
        try:
            if not isinstance(editor.meaning, dict) or not path:
                raise PatchError("An edit names a part of a brain, which is a mapping.")
            if editor.meaning.get("extends") and path[0] not in _NEVER_INHERITED:
                child = _Child(editor, DraftFolder.of(base, draft, editor.source), draft.name)
                op, value = _resolved(child.merged, _as_one(child.merged, run), base.limits)
                child.apply(op, path, value)
                overridden += child.overridden
            else:
                op, value = _resolved(editor.meaning, _as_one(editor.meaning, run), base.limits)
                _apply(editor, op, path, value)
        except (PatchError, ContentError) as error:
            raise refusal(f"edits[{index}]", str(error)) from None
    remarks = []
    if overridden:
        remarks.append(
            f"This brain now overrides {_listed(overridden)}, which it inherited. Changes there no longer reach it."
        )
    if editor.also_changed:
        remarks.append(f"This text is shared, so {_listed(editor.also_changed)} changed too.")
    is_regrouped = any(
        each.op == "set" and each.path[0] in DECIDING_SECTIONS and isinstance(each.value, dict) for each in edits
    )
    source = editor.source
    if is_regrouped:
        source = with_comments_moved(draft.source, source, editor.displaced_comments, base.limits)
    return Edited(source, remarks, bool(editor.also_changed))


def _holds_cells(path: Path) -> bool:
    return len(path) in (3, 4) and (path[0], path[2]) == ("lookups", "cells")


def _runs(edits: list[Edit]) -> Iterator[tuple[int, list[Edit]]]:
    """The text is read anew after each change, so the cells that a paste sets in one row of a lookup go together."""

    def row_or_index(index: int) -> Path | int:
        edit, row = edits[index], path_of(edits[index])[:-1]
        return row if edit.op == "set" and _holds_cells(row) and isinstance(edit.path[-1], str) else index

    for _, run in groupby(range(len(edits)), row_or_index):
        indices = list(run)
        yield indices[0], [edits[index] for index in indices]


def _as_one(document: Any, run: list[Edit]) -> Edit:
    if len(run) == 1:
        return run[0]
    row = path_of(run[0])[:-1]
    return Edit(op="set", path=list(row), value=_entries(document, row) | {path_of(e)[-1]: e.value for e in run})


def _entries(document: Any, path: Path) -> dict[Any, Any]:
    return held if isinstance(held := value_at(document, path), dict) else {}


def _resolved(document: Any, edit: Edit, limits: Limits) -> tuple[str, Any]:
    """The edit's op and value, with a join worked out. Raises PatchError for a name that the format forbids."""
    path, value = path_of(edit), from_json(edit.value)
    if edit.op in _JOINERS:
        return "set", _joined(value_at(document, path), _JOINERS[edit.op], value, label_of(path), limits)
    named = ((*path[:-1], value), {}) if edit.op == "rekey" and isinstance(value, str) else (path, value)
    if edit.op in ("set", "insert", "rekey") and (fault := name_fault(document, *named)):
        raise PatchError(fault)
    return edit.op, value


def _joined(old: Any, operator: Joiner, operand: Any, label: str, limits: Limits) -> Any:
    if old in (MISSING, None, {}):
        return operand
    left, right = (each if isinstance(each, str) else json.dumps(each) for each in (old, operand))
    try:
        # A block of text ends in a line break, and stays a block while it does.
        return joined(left, operator, right, limits) + "\n" * left.endswith("\n")
    except LanguageError as error:
        raise PatchError(f"Fix {label} first, so that it can be added to: {error}") from None


def _listed(paths: list[Path]) -> str:
    return listed(dict.fromkeys(map(label_of, paths)))


def _located(document: Any, op: str, path: Path, value: Any) -> tuple[str, Path, Any]:
    """The same edit, checked, and with its missing parents moved from its path into its value."""
    reach = next((n for n in range(len(path)) if value_at(document, path[: n + 1]) in (MISSING, None)), len(path))
    holder = value_at(document, path[: min(reach, len(path) - 1)])
    step = path[min(reach, len(path) - 1)]
    if op == "insert" and (reach < len(path) - 1 or holder == {}) and len(path) > 1:
        return _located(document, "set", path[:-1], [value])
    is_there = value_at(document, path) is not MISSING
    if op == "set" and (is_there or (isinstance(holder, dict) and all(isinstance(s, str) for s in path[reach:]))):
        return op, path[: reach + 1], values.nested(path[reach + 1 :], value)
    if op == "insert" and isinstance(holder, list) and isinstance(step, int) and 0 <= step <= len(holder):
        return op, path, value
    if op == "remove":
        return op if is_there else "skip", path, None
    if op == "move" and is_there and type(value) is int and 0 <= value < len(holder):
        return op, path, value
    if op == "rekey" and is_there and isinstance(holder, dict) and isinstance(value, str):
        if normalised(value) != step and normalised(value) in holder:
            raise PatchError(f"{quoted(value)} is taken here. Choose another name.")
        return op, path, normalised(value)
    raise PatchError(f"The brain has no {path_text(path)} to {op}. It may just have been changed.")


def _apply(editor: TextEditor, op: str, path: Path, value: Any) -> None:
    op, path, value = _located(editor.meaning, op, path, value)
    if op == "remove":
        editor.remove(path)
    elif op == "set" and value_at(editor.meaning, path) is not MISSING:
        editor.assign(path, value)
    elif op == "set":
        editor.assign(path[:-1], values.with_entry(value_at(editor.meaning, path[:-1]), path[-1], value))
    elif op != "skip":
        change: Any = {"move": editor.reorder, "rekey": editor.rekey}.get(op, editor.insert)
        change(path, value)


def edited_document(document: Any, op: str, path: Path, value: Any) -> Any:
    op, path, value = _located(document, op, path, value)
    step = path[-1]
    changes: dict[str, Callable[[Any], Any]] = {
        "set": lambda held: values.with_entry(
            values.without_entry(held, step) if type(held) is list else held, step, value
        ),
        "insert": lambda held: values.with_entry(held, step, value),
        "remove": lambda held: values.without_entry(held, step),
        "move": lambda held: values.reordered(held, step, value),
        "rekey": lambda held: values.with_key(held, step, value),
    }
    return values.changed_at(document, path[:-1], changes[op]) if op in changes else document


class _Child:
    def __init__(self, editor: TextEditor, folder: DraftFolder, name: str) -> None:
        self._editor = editor
        self.merged = to_plain(folder.merged(name).root)
        bare = json.dumps({"impel": FORMAT_VERSION, "extends": editor.meaning["extends"]}, ensure_ascii=False)
        self._inherited = to_plain(folder.merged(name, bare.encode()).root)
        self.overridden: list[Path] = []

    def apply(self, op: str, path: Path, value: Any) -> None:
        if op == "inherit":
            self._inherit(path)
            return
        wanted = edited_document(self.merged, op, path, value)
        own = self._editor.meaning
        # Merged with inherited ones, listed outputs are a mapping, which is what the edit's path goes by.
        is_recast = isinstance(own.get("outputs"), list) and isinstance(value_at(self.merged, ("outputs",)), dict)
        if path[0] == "outputs" and is_recast:
            self._editor.assign(("outputs",), {name: name for name in own["outputs"]})
            own = self._editor.meaning
        is_own = value_at(own, path) is not MISSING
        is_merging = merges(path[:-1]) and isinstance(value_at(self._inherited, path[:-1]), dict)
        if op == "move" and is_merging:
            self._move_after_inherited(path, value)
        elif op in ("move", "rekey") and is_own and not (is_merging and value_at(self._inherited, path) is not MISSING):
            _apply(self._editor, op, path, value)
        else:
            self._override((), self.merged, wanted)

    def _inherit(self, path: Path) -> None:
        """Removes an override, with the mappings that were written only to hold it."""
        while len(path) > 1 and value_at(self._inherited, path[:-1]) is not MISSING:
            holder = value_at(self._editor.meaning, path[:-1])
            if not isinstance(holder, dict) or list(holder) != [path[-1]]:
                break
            path = path[:-1]
        _apply(self._editor, "remove", path, None)

    def _move_after_inherited(self, path: Path, position: int) -> None:
        inherited, merged = value_at(self._inherited, path[:-1]), list(value_at(self.merged, path[:-1]))
        if path[-1] in inherited or merged[position] in inherited:
            raise PatchError("What is inherited keeps its order, and comes first. Reorder it where it is defined.")
        self._editor.reorder(path, list(value_at(self._editor.meaning, path[:-1])).index(merged[position]))

    def _override_cells(self, path: Path, old: Any, new: Any, inherited: Any) -> Any:
        """Writes all that need writing in one change of the text, and gives `old` with them."""
        own = _entries(self._editor.meaning, path)
        cells = {
            key: cell
            for key, cell in new.items()
            if not isinstance(cell, dict)
            and not any(is_same(cell, each.get(key, MISSING)) for each in (old, inherited))
        }
        if cells:
            self.overridden += [(*path, key) for key in cells if key in inherited and key not in own]
            _apply(self._editor, "set", path, own | cells)
        return old | cells

    def _override_use(self, path: Path, inherited: dict[str, Any], wanted: dict[str, Any]) -> None:
        """Either may be written as a bare name, so the keys that differ are written together."""
        if "use" in wanted and "use" not in inherited:
            inherited = {key: value for key, value in inherited.items() if key in KEPT_UNDER_USE}
        own = {key: value for key, value in wanted.items() if not is_same(value, inherited.get(key, MISSING))}
        own |= {key: None for key in inherited if key not in wanted}
        if not own:
            self._inherit(path)
            return
        if value_at(self._editor.meaning, path) is MISSING:
            self.overridden.append(path)
        _apply(self._editor, "set", path, own["use"] if list(own) == ["use"] and own["use"] else own)

    def _override(self, path: Path, old: Any, new: Any) -> None:
        if old is new or is_same(old, new):
            return
        inherited = value_at(self._inherited, path)
        if is_merging_consideration(path) and MISSING not in (new, inherited):
            before, now, wanted = ({"use": each} if isinstance(each, str) else each for each in (inherited, old, new))
            if all(isinstance(each, dict) for each in (before, now, wanted)) and "use" in before | now | wanted:
                self._override_use(path, before, wanted)
                return
        if merges(path) and all(isinstance(each, dict) for each in (old, new, inherited)):
            if _holds_cells(path):
                old = self._override_cells(path, old, new, inherited)
            for key in {**old, **new}:
                self._override((*path, key), old.get(key, MISSING), new.get(key, MISSING))
            return
        if inherited is not MISSING and is_same(new, inherited):
            self._inherit(path)
            return
        if inherited is not MISSING and value_at(self._editor.meaning, path) is MISSING:
            self.overridden.append(path)
        if new is MISSING and inherited is MISSING:
            _apply(self._editor, "remove", path, None)
        elif old is MISSING and merges(path) and isinstance(inherited, dict) and isinstance(new, dict):
            # What was removed is being defined afresh, and must not bring its inherited parts back.
            _apply(self._editor, "set", path, {**dict.fromkeys(inherited), **new})
        else:
            _apply(self._editor, "set", path, None if new is MISSING else new)
