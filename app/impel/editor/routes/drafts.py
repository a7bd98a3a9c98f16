"""The routes that work on unsaved text."""

from fastapi import Response

from impel.editor import analyses
from impel.editor.context import CurrentEditor
from impel.editor.drafts.brain_renames import follow_renames
from impel.editor.drafts.fitting import fit
from impel.editor.drafts.patches import patch
from impel.editor.drafts.renaming import rename
from impel.editor.drafts.uses import uses
from impel.editor.families.part_uses import part_uses
from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.preview.maps import decision_map
from impel.editor.preview.partial import PreviewCache
from impel.editor.preview.previews import preview
from impel.editor.preview.scenarios import scenarios
from impel.editor.schemas.analysis import SilenceReply, SilenceRequest
from impel.editor.schemas.drafts import (
    FitReply,
    FitRequest,
    PartUsesReply,
    PatchReply,
    PatchRequest,
    PlaceRequest,
    RenameReply,
    RenameRequest,
    UsesReply,
)
from impel.editor.schemas.previews import (
    MapReply,
    MapRequest,
    Preview,
    PreviewRequest,
    ScenariosReply,
    Situation,
    Vocabulary,
)
from impel.editor.schemas.renames import ExtendsReply, ExtendsRequest
from impel.editor.vocabulary import vocabulary
from impel.server.bodies import JsonBody
from impel.server.guard import WRITES_NO_FILE
from impel.server.routing import json_response, router_for

router = router_for("Editor", WRITES_NO_FILE, failing=(413, 422))


@router.post(
    "/v1/drafts/patch", summary="Patch a YAML text, keeping its comments and layout", response_model=PatchReply
)
async def draft_patch(editor: CurrentEditor, body: JsonBody[PatchRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, patch, body)


@router.post("/v1/drafts/preview", summary="Edit a draft, and draw it for a what-if", response_model=Preview)
async def draft_preview(editor: CurrentEditor, body: JsonBody[PreviewRequest]) -> Response:
    return await editor.answer_with(editor.executors.drafts, PreviewCache, preview, body)


@router.post("/v1/drafts/scenarios", summary="Run a draft's scenarios", response_model=ScenariosReply)
async def draft_scenarios(editor: CurrentEditor, body: JsonBody[Situation]) -> Response:
    return await editor.answer_with(editor.executors.queries, RecentDrafts, scenarios, body)


@router.post("/v1/drafts/map", summary="Sweep a draft over one or two inputs", response_model=MapReply)
async def draft_map(editor: CurrentEditor, body: JsonBody[MapRequest]) -> Response:
    return await editor.answer_with(editor.executors.queries, RecentDrafts, decision_map, body)


@router.post("/v1/drafts/rename", summary="Rename a definition, with every reference", response_model=RenameReply)
async def draft_rename(editor: CurrentEditor, body: JsonBody[RenameRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, rename, body)


@router.post("/v1/drafts/extends", summary="Make drafts extend brains by their new names", response_model=ExtendsReply)
async def draft_extends(editor: CurrentEditor, body: JsonBody[ExtendsRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, follow_renames, body)


@router.post("/v1/drafts/uses", summary="Find what uses a definition", response_model=UsesReply)
async def draft_uses(editor: CurrentEditor, body: JsonBody[PlaceRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, uses, body)


@router.post("/v1/drafts/part-uses", summary="Find a named part's uses in other brains", response_model=PartUsesReply)
async def draft_part_uses(editor: CurrentEditor, body: JsonBody[PlaceRequest]) -> Response:
    return await editor.answer(editor.executors.queries, part_uses, body)


@router.post("/v1/drafts/fit", summary="Find the formula that is nearest to a drawn curve", response_model=FitReply)
async def draft_fit(editor: CurrentEditor, body: JsonBody[FitRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, fit, body)


@router.post("/v1/drafts/silence", summary="Silence a warning, with a reason", response_model=SilenceReply)
async def draft_silence(editor: CurrentEditor, body: JsonBody[SilenceRequest]) -> Response:
    return await editor.answer(editor.executors.drafts, analyses.silence, body)


@router.get("/v1/editor/vocabulary", summary="The format's schema, functions and presets", response_model=Vocabulary)
def read_vocabulary() -> Response:
    return json_response(vocabulary())
