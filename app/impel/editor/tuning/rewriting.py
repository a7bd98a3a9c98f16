"""Writes tuned numbers into a brain's text, and touches nothing else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from impel.content.folder import ContentFolder
from impel.content.loader import load_blueprint
from impel.content.refusals import ConflictError
from impel.editor.drafts.edits import apply_edits
from impel.editor.drafts.folder import DraftFolder
from impel.editor.schemas.drafts import Draft, Edit
from impel.editor.tuning.following import Follower, Move
from impel.runtime.brain import Blueprint
from impel.syntax.patching.values import differences, value_at
from impel.syntax.yaml.nodes import to_plain
from impel.tools.tuning.catalogue import tunables_of
from impel.tools.tuning.tunables import Tunable, with_values
from impel.tools.tuning.verdicts import NumberChange
from impel.wording import listed

# An edit at an anchor can reach a place that should stay, which the next round puts back.
_ROUNDS = 4
# Any other definition is set whole, but a table's rows may lie in several files.
_DEPTHS: dict[object, int] = {("tables", "rows"): 5, ("tables", "columns"): 4}


class Rewritten(NamedTuple):
    source: str
    revision: str
    remarks: list[str]
    # The new text of each CSV that holds a tuned cell, by its draft's name.
    sheets: dict[str, str]


def rewritten(
    folder: ContentFolder,
    file: Path,
    draft: Draft,
    tuned: Blueprint,
    changes: Sequence[NumberChange],
    moves: Sequence[Move] = (),
    spares_sheets: bool = False,
) -> Rewritten:
    """The draft may have been edited since it was `tuned`, so long as those numbers have not.

    `moves` are those of its edits that are known. With `spares_sheets`, a CSV's cells are overridden in the text.
    """
    blueprint = load_blueprint(folder, file, draft.source.encode("utf-8", "replace"))
    numbers = _counterparts(tuned, blueprint, {each["name"] for each in changes}, moves)
    if gone := [each["name"] for each in changes if each["name"] not in numbers]:
        message = f"What was {listed(gone)} when the tuning began is gone, or has been rewritten."
        raise ConflictError(f"{message} Undo that, or tune again.")
    if stale := [each["name"] for each in changes if numbers[each["name"]].value != each["old"]]:
        raise ConflictError(f"{listed(stale)} changed after the tuning began. Undo that, or tune again.")
    wanted = with_values(to_plain(blueprint.document.root), [(numbers[each["name"]], each["new"]) for each in changes])
    remarks: list[str] = []
    sheets: dict[str, str] = {}
    for _ in range(_ROUNDS):
        document: Any = to_plain(blueprint.document.root)
        definitions = dict.fromkeys(path[: _DEPTHS.get(path[::2][:2], 2)] for path in differences(document, wanted))
        if not definitions:
            return Rewritten(draft.source, blueprint.revision, remarks, sheets)
        # In the order of the text, so that an anchor changes before its aliases would be written out.
        paths = sorted(
            definitions, key=lambda path: blueprint.document.key_span(path[:3] if len(path) > 4 else path).start
        )
        edited = apply_edits(
            folder,
            draft,
            [Edit(op="set", path=list(path), value=value_at(wanted, path)) for path in paths],
            spares_sheets,
        )
        remarks = remarks or edited.remarks
        sheets |= edited.sheets
        draft = draft.model_copy(update={"source": edited.source, "others": draft.others | sheets})
        blueprint = load_blueprint(
            DraftFolder.of_texts(folder, sheets) if sheets else folder, file, draft.source.encode("utf-8", "replace")
        )
    raise ConflictError("The tuned numbers cannot be written without changing others that share their text.")


def _counterparts(tuned: Blueprint, draft: Blueprint, names: set[str], moves: Sequence[Move]) -> dict[str, Tunable]:
    """The draft's numbers, by the names that they had when they were tuned."""
    before, after = to_plain(tuned.document.root), to_plain(draft.document.root)
    follower, found = Follower(before, moves, after), dict[str, Tunable]()
    places = {place.name: (number, place) for number in tunables_of(draft) for place in number.places}
    for old, was in ((each, place) for each in tunables_of(tuned) if each.name in names for place in each.places):
        if (path := follower.path(was.name)) is not None and path in places:
            new, now = places[path]
            # A number inside an expression goes by its position among the others there.
            if not was.within or follower.starts_alike(value_at(before, was.path), str(value_at(after, now.path))):
                found.setdefault(old.name, new)
    return found
