"""Writes tuned numbers into a brain's text, and touches nothing else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from impel.documents.nodes import to_plain
from impel.documents.patching.values import differences, value_at
from impel.editor.drafts.edits import apply_edits
from impel.editor.refusals import ConflictError
from impel.editor.wire.drafts import Draft, Edit
from impel.loading.folder import ContentFolder
from impel.loading.loader import load_blueprint
from impel.tuning.catalogue import tunables_of
from impel.tuning.tunables import with_values
from impel.tuning.verdicts import NumberChange
from impel.wording import listed

# An edit at an anchor can reach a place that should stay, which the next round puts back.
_ROUNDS = 4


class Rewritten(NamedTuple):
    source: str
    revision: str
    remarks: list[str]


def rewritten(folder: ContentFolder, file: Path, draft: Draft, changes: Sequence[NumberChange]) -> Rewritten:
    """The text may have been edited since it was tuned, so long as those numbers have not."""
    blueprint = load_blueprint(folder, file, draft.source.encode("utf-8", "replace"))
    numbers = {each.name: each for each in tunables_of(blueprint)}
    stale = [
        each["name"] for each in changes if each["name"] not in numbers or numbers[each["name"]].value != each["old"]
    ]
    if stale:
        raise ConflictError(f"{listed(stale)} changed after the tuning began. Undo that, or tune again.")
    wanted = with_values(to_plain(blueprint.document.root), [(numbers[each["name"]], each["new"]) for each in changes])
    remarks: list[str] = []
    for _ in range(_ROUNDS):
        document: Any = to_plain(blueprint.document.root)
        definitions = dict.fromkeys(path[:2] for path in differences(document, wanted))
        if not definitions:
            return Rewritten(draft.source, blueprint.revision, remarks)
        # In the order of the text, so that an anchor changes before its aliases would be written out.
        paths = sorted(definitions, key=lambda path: blueprint.document.key_span(path).start)
        edited = apply_edits(
            folder, draft, [Edit(op="set", path=list(path), value=value_at(wanted, path)) for path in paths]
        )
        remarks = remarks or edited.remarks
        draft = draft.model_copy(update={"source": edited.source})
        blueprint = load_blueprint(folder, file, draft.source.encode("utf-8", "replace"))
    raise ConflictError("The tuned numbers cannot be written without changing others that share their text.")
