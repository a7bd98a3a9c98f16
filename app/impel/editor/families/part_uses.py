"""Where the relatives of a brain use one of its named considerations or deciders, or override it."""

from collections.abc import Iterator
from contextlib import suppress

from impel.content.folder import ContentFolder
from impel.decoding import decode
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import use_label
from impel.editor.schemas.drafts import PartUsesReply, PlaceRequest, RelativeUse
from impel.errors import ContentError, refusal
from impel.schema.uses import NAMED_SECTIONS
from impel.schema.validation import validate
from impel.syntax.yaml.nodes import Mapping, Node, Path, node_at
from impel.wording import normalised


def part_uses(base: ContentFolder, request: PlaceRequest) -> PartUsesReply:
    """It compiles nothing, so brains that are abstract or have mistakes are searched as any other."""
    folder, part, name = DraftFolder.of(base, request), tuple(request.path), normalised(request.name)
    if len(part) != 2 or part[0] not in NAMED_SECTIONS:
        raise refusal("path", "This is not a named consideration or decider.")
    definers = [each for each in (name, *folder.ancestors_of(name)) if _own(folder, each, part)]
    uses: list[RelativeUse] = []
    for brain in sorted(set(folder.with_descendants(definers)) - {name}):
        with suppress(ContentError):
            # Reading a brain takes far longer than this. One that only overrides a use's keys need not name the part.
            text = normalised(decode(folder.read(folder.file(brain))))
            if str(part[1]) in text or (part[0] == "considerations" and "consider" in text):
                uses += _uses_in(folder, brain, part)
    return PartUsesReply(uses=uses)


def _own(folder: DraftFolder, brain: str, path: Path) -> Node | None:
    try:
        return node_at(folder.own_tree(brain), path)
    except ContentError:
        return None


def _uses_in(folder: DraftFolder, brain: str, part: Path) -> Iterator[RelativeUse]:
    """Those that its own file writes."""
    if (own := _own(folder, brain, part)) and any(_own(folder, each, part) for each in folder.ancestors_of(brain)):
        keys = _keys(own) if part[0] == "considerations" else []
        yield RelativeUse(brain=brain, path=list(part), label="its own version", overrides=keys)
    _, document = validate(folder.merged(brain), [])
    for place, used in document.uses.items():
        if used == part and (own := _own(folder, brain, place)):
            yield RelativeUse(brain=brain, path=list(place), label=use_label(document, place), overrides=_keys(own))


def _keys(use: Node) -> list[str]:
    return [key for key in use.values if key not in ("use", "description")] if isinstance(use, Mapping) else []
