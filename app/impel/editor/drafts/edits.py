"""Applies edits of the merged document to a draft's own text, as the smallest overrides."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from impel.content.extends.inheritance import KEPT_UNDER_USE, is_merging_consideration, merges
from impel.content.folder import ContentFolder
from impel.editor.drafts.comments import with_comments_moved
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import label_of
from impel.editor.drafts.names import name_fault
from impel.editor.drafts.operations import apply_to_text, edited_document
from impel.editor.drafts.patches import brain_editor
from impel.editor.drafts.table_edits import TableEditor
from impel.editor.json_values import from_json
from impel.editor.schemas.drafts import Draft, Edit
from impel.errors import ContentError, refusal
from impel.limits import Limits
from impel.schema.uses import DECIDING_SECTIONS
from impel.syntax.expressions.joining import Joiner, joined
from impel.syntax.expressions.tokens import LanguageError
from impel.syntax.patching.plain_editor import PlainEditor
from impel.syntax.patching.text_editor import MANY_CHANGES, TextEditor
from impel.syntax.patching.values import MISSING, PatchError, is_same, value_at
from impel.syntax.yaml.nodes import Path, node_at, to_plain
from impel.wording import listed, normalised

_NEVER_INHERITED = ("extends", "abstract")
_JOINERS: dict[str, Joiner] = {"and": "and", "add": "+", "multiply": "*"}


class Edited(NamedTuple):
    source: str
    remarks: list[str]
    # Whether an anchor carried the change further than the edits say.
    has_spread: bool
    # The new text of each CSV that changed, by its draft's name.
    sheets: dict[str, str]


def path_of(edit: Edit) -> Path:
    return tuple(normalised(step) if isinstance(step, str) else step for step in edit.path)


def apply_edits(base: ContentFolder, draft: Draft, edits: list[Edit], spares_sheets: bool = False) -> Edited:
    """With `spares_sheets`, a cell of a CSV is overridden in the text."""
    applying = _Applying(base, draft, spares_sheets)
    edits = _without_borrowed(base, draft, edits) if "abstract" in draft.source else edits
    for index, run in _runs(edits):
        try:
            applying.apply(run)
        except (PatchError, ContentError) as error:
            raise refusal(f"edits[{index}]", str(error)) from None
    editor, overridden = applying.editor, applying.overridden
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
    return Edited(source, remarks, bool(editor.also_changed), applying.sheets)


def _without_borrowed(base: ContentFolder, draft: Draft, edits: list[Edit]) -> list[Edit]:
    """An abstract brain's document shows a descendant's own definitions too, and no edit may carry them in unasked."""
    try:
        whole = DraftFolder.of(base, draft).completed(draft.name, draft.through)
    except ContentError:
        return edits
    kept, taken_up = [], set[Path]()
    for index, edit in enumerate(edits):
        path, value = path_of(edit), edit.value
        for each in (each for each in (whole.borrowed if whole else ()) if each not in taken_up):
            assert whole is not None
            if (edit.op, path) == ("set", each):
                taken_up.add(each)
            elif path[: len(each)] == each:
                message = f"Only {whole.descendant} has {label_of(each)}. Open that brain to change it."
                raise refusal(f"edits[{index}]", message)
            elif edit.op == "set" and each[: len(path)] == path and value_at(value, each[len(path) :]) is not MISSING:
                value = edited_document(value, "remove", each[len(path) :], None)
        kept.append(edit.model_copy(update={"value": value}))
    return kept


def _is_of_rows(path: Path) -> bool:
    return len(path) > 3 and (path[0], path[2]) == ("tables", "rows")


def _runs(edits: list[Edit]) -> Iterator[tuple[int, list[Edit]]]:
    """The text is read anew after each change. So those of a table's rows go together, as do many of one definition."""

    def part_or_index(index: int) -> Path | int:
        edit, path = edits[index], path_of(edits[index])
        is_by_name = edit.op in ("set", "remove") and len(path) > 2 and all(isinstance(step, str) for step in path)
        return path[:3] if _is_of_rows(path) else path[:2] if is_by_name and path[0] != "tables" else index

    for _, run in groupby(range(len(edits)), part_or_index):
        indices = list(run)
        if len(indices) >= MANY_CHANGES or _is_of_rows(path_of(edits[indices[0]])):
            yield indices[0], [edits[index] for index in indices]
        else:
            yield from ((index, [edits[index]]) for index in indices)


class _Applying:
    def __init__(self, base: ContentFolder, draft: Draft, spares_sheets: bool) -> None:
        self._base, self._draft, self._spares_sheets = base, draft, spares_sheets
        self.editor = brain_editor(draft.source, base.limits)
        self.sheets: dict[str, str] = {}
        self.overridden: list[Path] = []

    def _folder(self) -> DraftFolder:
        return DraftFolder.of(self._base, self._draft, self.editor.source, self.sheets)

    def _table(self, path: Path) -> TableEditor:
        return TableEditor(self.editor, self._folder(), self._draft.name, str(path[1]), self.sheets)

    def apply(self, run: list[Edit]) -> None:
        op, path, value = run[0].op, path_of(run[0]), run[0].value
        if not isinstance(self.editor.meaning, dict) or not path:
            raise PatchError("An edit names a part of a brain, which is a mapping.")
        if _is_of_rows(path):
            self._table(path).edit_rows(
                [(each.op, path_of(each)[3:], from_json(each.value)) for each in run], self._spares_sheets
            )
        elif op in ("to_csv", "from_csv"):
            if len(path) != 2 or path[0] != "tables":
                raise PatchError("Only a table has a CSV.")
            self._table(path).move_to_sheet(value) if op == "to_csv" else self._table(path).move_to_text()
        elif len(path) == 4 and (path[0], path[2]) == ("tables", "columns"):
            self._apply_to_column(run[0], path)
        else:
            self._apply_to_document(run)

    def _apply_to_column(self, edit: Edit, path: Path) -> None:
        is_new = node_at(self._folder().merged(self._draft.name).root, path) is None
        if edit.op == "remove":
            self._table(path).drop_cells(str(path[3]))
        self._apply_to_document([edit])
        if edit.op == "set" and is_new:
            # The column is declared even if the CSV cannot be read.
            with suppress(PatchError, ContentError):
                self._table(path).add_title(str(path[3]))

    def _apply_to_document(self, run: list[Edit]) -> None:
        editor, limits = self.editor, self._base.limits
        target = PlainEditor(editor.meaning) if len(run) > 1 else editor
        if editor.meaning.get("extends") and run[0].path[0] not in _NEVER_INHERITED:
            child = _Child(target, self._folder(), self._draft.name)
            child.apply(*_as_one(child.merged, run, limits))
            self.overridden += child.overridden
        else:
            apply_to_text(target, *_as_one(editor.meaning, run, limits))
        editor.assign((), target.meaning)


def _as_one(document: Any, run: list[Edit], limits: Limits) -> tuple[str, Path, Any]:
    """A run's op, path and value."""
    if len(run) == 1:
        op, value = _resolved(document, run[0], limits)
        return op, path_of(run[0]), value
    path, wanted = path_of(run[0])[:2], document
    for edit in run:
        wanted = edited_document(wanted, edit.op, path_of(edit), from_json(edit.value))
    if (value := value_at(wanted, path)) is MISSING:
        return "remove", path, None
    if fault := name_fault(document, path, value):
        raise PatchError(fault)
    return "set", path, value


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


class _Child:
    def __init__(self, editor: TextEditor | PlainEditor, folder: DraftFolder, name: str) -> None:
        self._editor = editor
        self.merged = to_plain(folder.merged(name).root)
        self._inherited = to_plain(folder.inherited(name).root)
        self.overridden: list[Path] = []

    def apply(self, op: str, path: Path, value: Any) -> None:
        if op == "inherit":
            self._inherit(path)
            return
        is_apart = path[0] == "scenarios" and value_at(self._inherited, path[:2]) is MISSING
        if is_apart and not (op == "rekey" and value_at(self._inherited, (*path[:-1], value)) is not MISSING):
            apply_to_text(self._editor, op, path, value)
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
            apply_to_text(self._editor, op, path, value)
        else:
            self._override((), self.merged, wanted)

    def _inherit(self, path: Path) -> None:
        """Removes an override, with the mappings that were written only to hold it."""
        while len(path) > 1 and value_at(self._inherited, path[:-1]) is not MISSING:
            holder = value_at(self._editor.meaning, path[:-1])
            if not isinstance(holder, dict) or list(holder) != [path[-1]]:
                break
            path = path[:-1]
        apply_to_text(self._editor, "remove", path, None)

    def _move_after_inherited(self, path: Path, position: int) -> None:
        inherited, merged = value_at(self._inherited, path[:-1]), list(value_at(self.merged, path[:-1]))
        if path[-1] in inherited or merged[position] in inherited:
            raise PatchError("What is inherited keeps its order, and comes first. Reorder it where it is defined.")
        self._editor.reorder(path, list(value_at(self._editor.meaning, path[:-1])).index(merged[position]))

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
        apply_to_text(self._editor, "set", path, own["use"] if list(own) == ["use"] and own["use"] else own)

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
            for key in {**old, **new}:
                self._override((*path, key), old.get(key, MISSING), new.get(key, MISSING))
            return
        if inherited is not MISSING and is_same(new, inherited):
            self._inherit(path)
            return
        if inherited is not MISSING and value_at(self._editor.meaning, path) is MISSING:
            self.overridden.append(path)
        if new is MISSING and inherited is MISSING:
            apply_to_text(self._editor, "remove", path, None)
        elif old is MISSING and merges(path) and isinstance(inherited, dict) and isinstance(new, dict):
            # What was removed is being defined afresh, and must not bring its inherited parts back.
            apply_to_text(self._editor, "set", path, {**dict.fromkeys(inherited), **new})
        else:
            apply_to_text(self._editor, "set", path, None if new is MISSING else new)
