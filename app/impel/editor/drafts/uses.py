"""What uses a definition, and what has to go with it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from impel.content.folder import ContentFolder
from impel.decoding import decode
from impel.editor.drafts.edits import apply_edits
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import label_of
from impel.editor.drafts.mentions import Mention, mentions_in, name_at, names_in
from impel.editor.schemas.drafts import Edit, PlaceRequest, Use, UsesReply
from impel.errors import ContentError
from impel.runtime.brain import Blueprint
from impel.schema.tables import TAG
from impel.syntax.yaml.nodes import Document, Mapping, Path, Sequence, child, to_plain
from impel.wording import normalised


def uses(base: ContentFolder, request: PlaceRequest) -> UsesReply:
    """Raises ContentError for a draft with mistakes, whose uses cannot all be known."""
    folder, path, name = DraftFolder.of(base, request), tuple(request.path), normalised(request.name)
    blueprint, whole = folder.editable(name, request.through), folder.completed(name, request.through)
    found: list[Use] = []
    edits = {each: Edit(op="remove", path=list(each)) for each in [path, *_numbers_of(blueprint.document, path)]}
    twins = _twins(blueprint.document, path) if apply_edits(base, request, list(edits.values())).has_spread else []
    found += [Use(brain=name, line=line, label=label_of(twin), is_removed=True) for twin, line in twins]
    mentions = [each for doomed in [path, *dict(twins)] for each in _mentions_of(blueprint, doomed)]
    # Those in a descendant's own definitions are listed with the rest of that descendant's.
    mentions = [each for each in mentions if not (whole and whole.is_borrowed(each.path))]
    edits |= {tuple(edit.path): edit for mention in mentions for edit in _removal(blueprint.document, mention)}
    for mention in mentions:
        # It may go with the part around it, which another mention takes.
        is_removed = any(mention.path[:size] in edits for size in range(1, len(mention.path) + 1))
        found.append(Use(brain=name, line=mention.span.line, label=label_of(mention.path), is_removed=is_removed))
    for descendant in folder.with_descendants([name])[1:]:
        found += _uses_in_descendant(folder, descendant, path)
    gone = {each for each, edit in edits.items() if edit.op == "remove"}
    # Text that an anchor shares is changed once, where it is written.
    by_text: dict[object, Edit] = {}
    for each, edit in edits.items():
        if not any(each[:n] in gone for n in range(1, len(each))):
            by_text.setdefault(_text_of(blueprint.document, each), edit)
    needed = list(by_text.values())
    # From the last position back, so that each removal leaves the earlier ones where they were.
    needed.sort(
        key=lambda edit: [(0, step) if isinstance(step, int) else (1, step) for step in edit.path], reverse=True
    )
    distinct = {(use["brain"], use["label"], use["is_removed"]): use for use in found}
    return UsesReply(uses=list(distinct.values()), edits=needed, consequences=list(_consequences(blueprint, gone)))


def _consequences(blueprint: Blueprint, gone: set[Path]) -> Iterator[str]:
    """An action that loses what held it back wins more often, which no problem would show."""
    for name, action in blueprint.definition.actions.items():
        if (path := ("actions", name)) in gone:
            continue
        steps = range(len(action.consider)) if isinstance(action.consider, list) else action.consider or ()
        considerations: list[Path] = [(*path, "consider", step) for step in steps]
        if gone.issuperset(considerations or [(*path, "weight" if action.score is None else "score")]):
            has_weight = action.weight is not None and (*path, "weight") not in gone
            score = f"its weight, {action.weight}" if has_weight else "1"
            yield f"Nothing else scores {name}, so it will always score {score}."
        if (*path, "when") in gone:
            yield f"{name} has no other condition, so it will always be available."


def _twins(document: Document, path: Path) -> list[tuple[Path, int]]:
    """The other definitions that an anchor makes of the same text, each with its line."""
    own = name_at(document.root, path)
    namesakes = names_in(document.root, (), normalised(own.text)) if own else []
    return [(each, span.line) for each, span in namesakes if span == own and each != path]


def _numbers_of(document: Document, path: Path) -> list[Path]:
    """The weights and the bias that belong to a network's input or output."""
    layers = (*path[:2], "layers")
    match path:
        case ("networks", _, "inputs", int(column)):
            rows = (*layers, 0, "weights")
            return [(*rows, row, column) for row in range(_length(document, rows))]
        case ("networks", _, "outputs", int(row)):
            return [(*layers, _length(document, layers) - 1, key, row) for key in ("weights", "biases")]
    return []


def _length(document: Document, path: Path) -> int:
    return len(node.items) if isinstance(node := document.node(path), Sequence) else 0


def _text_of(document: Document, path: Path) -> object:
    return document.key_span(path) if isinstance(path[-1], str) else (document.node(path[:-1]), path[-1])


def _mentions_of(blueprint: Blueprint, path: Path) -> list[Mention]:
    """Those of the definition, and of its parts, from outside it. A column's cells are part of it."""
    size = len(path)
    found = [each for each in mentions_in(blueprint) if each.target[:size] == path and each.path[:size] != path]
    if size == 4 and path[::2] == ("tables", "columns"):
        return [each for each in found if each.path[:3] != (*path[:2], "rows") or each.path[4:5] != path[3:]]
    return found


def _uses_in_descendant(folder: DraftFolder, descendant: str, path: Path) -> list[Use]:
    found, own = [], folder.label(folder.file(descendant))
    try:
        tree = folder.own_tree(descendant)
        if isinstance(tree, Mapping) and child(Document(tree).node(path[:-1]), path[-1]):
            line = Document(tree).key_span(path).line
            found.append(Use(brain=descendant, line=line, label=f"its override of {path[-1]}", is_removed=False))
        for mention in _mentions_of(folder.editable(descendant), path):
            if mention.span.source.file == own:
                found.append(
                    Use(brain=descendant, line=mention.span.line, label=label_of(mention.path), is_removed=False)
                )
    except ContentError:
        with suppress(ContentError):
            lines = normalised(decode(folder.read(folder.file(descendant)))).split("\n")
            word, known = re.compile(rf"(?<!\w){re.escape(str(path[-1]))}(?!\w)"), {use["line"] for use in found}
            found += [
                Use(brain=descendant, line=line, label="perhaps a line of a brain with mistakes", is_removed=False)
                for line, text in enumerate(lines if isinstance(path[-1], str) else (), 1)
                if word.search(text) and line not in known
            ]
    return found


def _removal(document: Document, mention: Mention) -> list[Edit]:
    """Nothing for a use inside an expression that means more than it, which is the designer's to rewrite."""

    def remove(*path: str | int) -> list[Edit]:
        return [Edit(op="remove", path=list(path))]

    path = mention.path
    match path:
        case ("actions", _, "consider", _) | ("actions", _, "consider", _, "input" | "use"):
            return remove(*path[:4])
        case ("actions", _, "consider", _, "curve") | ("considerations", _, "curve") | ("actions", _, "for"):
            return remove(*path)
        case ("actions", _, "for", int()):
            return remove(*(path if _length(document, path[:-1]) > 1 else path[:-1]))
        case ("actions", _, "cooldown_per"):
            return remove(*path)
        case (*_, "default") | (*_, "default", int()) if path[0] != "lookups" and _names_a_tag_or_row(mention):
            return remove(*path) if _is_whole(document, mention) else []
        case ("decide",) | ("layers", _, "decide") | ("deciders", _):
            # Left out, it would choose among all the actions.
            return [Edit(op="set", path=list(path), value={"utility": []})]
        case ("decide" | "layers" | "deciders", *_):
            return [Edit(op="remove", path=list(part))] if (part := _part_of_decider(document, mention)) else []
        case ("tables", _, "rows", _, _, *_) if not mention.is_key and _is_one_of_several(document, mention):
            others = [tag for tag in TAG.findall(str(to_plain(document.node(path)))) if tag != mention.span.text]
            return [Edit(op="set", path=list(path), value=others)]
        case ("tables", _, "rows", _, _, *_):
            return remove(*path)
        case ("lookups", _, "cells", _, _):
            return remove(*(path if _has_others(document, path) else path[:-1]))
        case ("lookups", _, *_):
            return remove(*path)
        case ("memory", _) if mention.is_key:
            return remove(*path)
        case ("events", _, "do", _, "set", _) if mention.is_key:
            return remove(*(path if _has_others(document, path) else path[:4]))
        case ("scenarios", *_, "events", int(), "type"):
            return remove(*path[:-1])
        case ("actions", _, "effects", _) | ("fuzzy", _, "rules", _) | ("fuzzy", _, "combs", *_):
            return remove(*path) if mention.is_key or path[0] == "fuzzy" else []
        case ("fuzzy", _, "tables", _, "rows" | "columns" | "then"):
            return remove(*path[:4])
        case ("fuzzy", _, "tables", _, "cells", _):
            return remove(*path)
        case ("fuzzy", _, "tables", _, "cells", _, _):
            return [Edit(op="set", path=list(path), value=None)]
        case ("fuzzy", _, "tables", _, "header", column):
            rows = document.node((*path[:4], "cells"))
            cells = [(*path[:4], "cells", row, column) for row in (rows.values if isinstance(rows, Mapping) else ())]
            return [edit for each in [path, *cells] for edit in remove(*each)]
        case ("networks", _, "inputs", _) if _length(document, path[:-1]) > 1:
            return [edit for each in [path, *_numbers_of(document, path)] for edit in remove(*each)]
        case ("outputs", _) if isinstance(document.node(("outputs",)), Sequence):
            return remove(*path)
        case ("outputs", _) | ("actions", _, "score" | "when" | "weight") if _is_whole(document, mention):
            return remove(*path)
        case ("scenarios", *_) if mention.is_key and "expect" not in path[2:-1]:
            return remove(*path)
        case ("scenarios", *_) if "expect" not in path[2:-1] and _names_a_tag_or_row(mention):
            return remove(*path)
    return []


def _names_a_tag_or_row(mention: Mention) -> bool:
    """A variable can do without either, where it cannot do without an enum's value."""
    return mention.target[-2:-1] == ("tags",) or mention.target[::2] == ("tables", "rows")


def _part_of_decider(document: Document, mention: Mention) -> Path | None:
    """What goes when the action, state or input that it names does."""
    path = mention.path
    match path:
        case (*_, "to", _) if mention.is_key:
            return path if _has_others(document, path) else path[:-2]
        case _ if mention.is_key:
            return path
        case (*_, "rules", int(), "then") | (*_, int(), "to"):
            return path[:-1]
        case (*_, "cases", _) | (*_, "else" | "do" | "start" | int()):
            return path
    return None


def _has_others(document: Document, path: Path) -> bool:
    return isinstance(holder := document.node(path[:-1]), Mapping) and len(holder.values) > 1


def _is_one_of_several(document: Document, mention: Mention) -> bool:
    """Whether it is a tag in a text that has others."""
    text = to_plain(document.node(mention.path))
    return mention.target[-2] == "tags" and isinstance(text, str) and len(TAG.findall(text)) > 1


def _is_whole(document: Document, mention: Mention) -> bool:
    return not mention.is_key and document.span(mention.path).text.strip("\"'") == mention.span.text
