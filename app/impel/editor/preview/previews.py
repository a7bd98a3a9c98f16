"""The preview of a draft, and the results of its scenarios."""

from impel.compiler.definitions.events import settable_names
from impel.content.folder import ContentFolder
from impel.editor.drafts.edits import apply_edits
from impel.editor.drafts.folder import DraftFolder
from impel.editor.preview.diagram import text_range
from impel.editor.preview.drags import dragged
from impel.editor.preview.graph_view import GraphEvaluation
from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.preview.partial import PreviewCache, changes_since
from impel.editor.preview.what_if import scenario_requests
from impel.editor.schemas.previews import Preview, PreviewRequest, ScenarioResult, ScenariosReply, Situation
from impel.runtime.brain import Brain
from impel.tools.analysis.scenarios import run_scenarios


def preview(cache: PreviewCache, base: ContentFolder, request: PreviewRequest) -> Preview:
    edited = apply_edits(base, request, request.edits) if request.edits else None
    source, remarks, has_spread, sheets = edited or (None, [], False, {})
    static_graph = None
    if request.edits and request.may_be_provisional and not has_spread:
        draft = cache.drafts.load(DraftFolder.of(base, request), request.name)
        static_graph = dragged(draft, request.edits)
    is_provisional = static_graph is not None
    if not is_provisional:
        draft = cache.drafts.load(DraftFolder.of(base, request, source, sheets), request.name)
        static_graph = draft.static_graph
    graph_view = GraphEvaluation(static_graph, request).graph_view(request.selected) if static_graph else None
    changes = graph_view and changes_since(cache.sent.get(request.since or ""), graph_view)
    document = static_graph.document if static_graph else draft.document
    memories = (document or {}).get("memory")
    return Preview(
        source=source,
        sheets=sheets,
        remarks=remarks,
        problems=draft.placed_problems,
        document=document,
        settables=settable_names(memories) if isinstance(memories, dict) else {},
        tables=draft.tables,
        graph_view=changes or graph_view,
        token=cache.remember(graph_view) if graph_view else None,
        is_partial=changes is not None,
        is_provisional=is_provisional,
    )


def scenarios(drafts: RecentDrafts, base: ContentFolder, request: Situation) -> ScenariosReply:
    folder = DraftFolder.of(base, request)
    # A file that the draft extends can change between its preview and this.
    if (static_graph := drafts.load(folder, request.name).static_graph) is None:
        return ScenariosReply(scenarios=None)
    blueprint, file = static_graph.blueprint, folder.label(folder.file(request.name))
    if not blueprint.definition.scenarios:
        return ScenariosReply(scenarios=[])
    return ScenariosReply(
        scenarios=[
            ScenarioResult(
                title=outcome.title,
                failures=[failure.message for failure in outcome.failures],
                counterexample=next((failure.witness for failure in outcome.failures), None),
                requests=scenario_requests(blueprint, outcome.title),
                range=text_range(blueprint.document, ("scenarios", outcome.title), file),
            )
            for outcome in run_scenarios(Brain(blueprint)).outcomes
        ]
    )
