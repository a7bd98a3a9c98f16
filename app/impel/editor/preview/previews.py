"""The preview of a draft."""

from impel.compiler.definitions.events import settable_names
from impel.content.folder import ContentFolder
from impel.editor.drafts.abstract import Completed
from impel.editor.drafts.edits import apply_edits, path_of
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.operations import edited_document
from impel.editor.preview.drags import dragged
from impel.editor.preview.graph_view import GraphEvaluation
from impel.editor.preview.partial import PreviewCache, changes_since
from impel.editor.schemas.previews import GraphView, Preview, PreviewRequest, Through
from impel.syntax.patching.values import pointer
from impel.wording import encodable


def preview(cache: PreviewCache, base: ContentFolder, request: PreviewRequest) -> Preview:
    edited = apply_edits(base, request, request.edits) if request.edits else None
    source, remarks, has_spread, sheets = edited or (None, [], False, {})
    static_graph = None
    if request.edits and request.may_be_provisional and not has_spread:
        draft = cache.drafts.load(DraftFolder.of(base, request), request.name, request.through)
        static_graph = dragged(draft, request.edits)
    is_provisional = static_graph is not None
    if not is_provisional:
        draft = cache.drafts.load(DraftFolder.of(base, request, source, sheets), request.name, request.through)
        static_graph = draft.static_graph
    evaluation = static_graph and GraphEvaluation(static_graph, request)
    graph_view = evaluation.graph_view(request.selected, request.breakdowns) if evaluation else None
    if graph_view and draft.through:
        _forget_overridden_deciders(graph_view, draft.through)
    changes = graph_view and changes_since(cache.sent.get(request.since or ""), graph_view)
    document = static_graph.document if static_graph and not draft.through else draft.document
    for edit in request.edits if is_provisional and draft.through else ():
        document = edited_document(document, edit.op, path_of(edit), edit.value)
    memories = (document or {}).get("memory")
    return Preview(
        source=source,
        sheets=sheets,
        remarks=remarks,
        problems=draft.placed_problems,
        document=document,
        settables=settable_names(memories) if isinstance(memories, dict) else {},
        tables=draft.tables,
        through=_through(draft.through) if draft.through else None,
        graph_view=changes or graph_view,
        token=cache.remember(graph_view) if graph_view else None,
        is_partial=changes is not None,
        is_provisional=is_provisional,
    )


def _through(whole: Completed) -> Through:
    borrowed, overridden = ([list(path) for path in paths] for paths in (whole.borrowed, whole.overridden))
    return Through(name=encodable(whole.descendant), borrowed=borrowed, overridden=overridden)


def _forget_overridden_deciders(graph_view: GraphView, whole: Completed) -> None:
    """The flow is drawn from the document, so the reading of another decider at the same path would mislead."""
    replaced = tuple(f"{pointer(path)}/" for path in whole.overridden)
    readings = graph_view["decision"]["deciders"]
    graph_view["decision"]["deciders"] = {
        id_: each for id_, each in readings.items() if not f"{id_}/".startswith(replaced)
    }
