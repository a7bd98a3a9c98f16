"""The quick way to preview a drag, which changes numbers and no names.

It starts from the draft as the drag found it, reads no YAML, validates only the definitions that changed, and
compiles only the actions that did, where it can. Whatever is in doubt is left to the full load.
"""

from typing import Any

from pydantic import ValidationError

from impel.compiler.brain import compile_brain
from impel.editor.drafts.edits import path_of
from impel.editor.drafts.operations import edited_document
from impel.editor.json_values import from_json
from impel.editor.preview.graph_view import StaticGraph
from impel.editor.preview.loaded_drafts import LoadedDraft
from impel.editor.schemas.drafts import Edit
from impel.engine.one_shot import EMPTY
from impel.errors import ContentError
from impel.schema.brain import BrainDefinition
from impel.syntax.patching.values import MISSING, differences, value_at
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.idle_keys import idle_keys_in

_SECTIONS = ("inputs", "targets", "memory", "curves", "values", "fuzzy", "networks", "considerations", "actions")


def dragged(base: LoadedDraft, edits: list[Edit]) -> StaticGraph | None:
    if base.static_graph is None or any(edit.op != "set" for edit in edits):
        return None
    if base.through and any(base.through.differs_at(path_of(edit)) for edit in edits):
        return None
    before = document = base.static_graph.document
    for edit in edits:
        document = edited_document(document, edit.op, path_of(edit), edit.value)
    changes = list(differences(before, document))
    if not all(_keeps_diagram(before, document, path) for path in changes):
        return None
    try:
        return _static_graph(base, document, {path[:2] for path in changes})
    except (ValidationError, ContentError):
        return None


def _keeps_diagram(before: Any, after: Any, path: Path) -> bool:
    """Whether the change leaves every node and edge as it was."""
    old, new = value_at(before, path), value_at(after, path)
    if len(path) < 2 or path[0] not in _SECTIONS:
        return False
    if type(old) in (int, float) and type(new) in (int, float):
        return True
    if path[0] in ("actions", "considerations"):
        place = path[: 5 if path[0] == "actions" else 3]
        curve = value_at(before, place)
        is_own = not (isinstance(curve, str) and curve in before.get("curves", ()))
        is_curve = place[2::2] in (("consider", "curve"), ("curve",))
        # A use that is given a curve of its own no longer reads the named curve that it had.
        is_new_override = curve is MISSING and value_at(before, (*place[:-1], "use")) is not MISSING
        return is_curve and is_own and not is_new_override and isinstance(value_at(after, place), dict)
    if path[0] == "curves":
        return path[1] in before.get("curves", ()) and isinstance(value_at(after, path[:2]), dict)
    depth = {"targets": 3, "fuzzy": 4}.get(str(path[0]), 2)
    return path[depth : depth + 1] == ("partition",) and isinstance(value_at(after, path[: depth + 1]), dict)


def _static_graph(base: LoadedDraft, document: dict[str, Any], changed: set[Path]) -> StaticGraph | None:
    blueprint, diagram = base.loaded().blueprint, base.loaded().diagram
    written: dict[Any, Any] = {}
    for section, name in changed:
        written.setdefault(section, {})[name] = from_json(document[str(section)][name])
    part = BrainDefinition.of_sections(written)
    if idle_keys_in(part, blueprint.document):
        return None
    definition = blueprint.definition.overlaid(part)

    reached = {use.path[:2] for path in changed for use in diagram.curve_uses.get(path, ())} | changed
    reached |= {use[:2] for path in changed for use in diagram.copies.uses_of(path)}
    actions = {str(name) for section, name in reached if section == "actions"}
    if all(section in ("actions", "curves", "considerations") for section, _ in reached):
        compilation, listing = base.compilation
        if any(section == "curves" for section, _ in changed):
            reached |= {("considerations", name) for name in definition.considerations}
        compiled = compilation.rescored(definition, actions).finish()
        replotted = [path for path in diagram.nodes if path[:2] in reached]
    else:
        compiled = compile_brain(definition, blueprint.document, blueprint.limits)
        listing, replotted = EMPTY, list(diagram.nodes)
    blueprint = blueprint._replace(definition=definition, compiled=compiled)
    return StaticGraph(blueprint, document, diagram.replotted(blueprint, replotted), listing)
