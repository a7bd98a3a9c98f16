"""The routes that compare a brain with its relatives."""

from fastapi import Response

from impel.editor.context import CurrentEditor
from impel.editor.families import comparing
from impel.editor.schemas.folders import CellReply, CellRequest, Family, FamilyRequest
from impel.server.bodies import JsonBody
from impel.server.guard import WRITES_NO_FILE
from impel.server.routing import router_for

router = router_for("Editor", WRITES_NO_FILE, failing=(404, 413, 422))


@router.post("/v1/editor/family", summary="A brain's relatives, with one number of each", response_model=Family)
async def family(editor: CurrentEditor, body: JsonBody[FamilyRequest]) -> Response:
    return await editor.answer_with(editor.executors.queries, comparing.FoundNumbers, comparing.family, body)


@router.post("/v1/editor/family/cell", summary="Change that number in one draft", response_model=CellReply)
async def change_cell(editor: CurrentEditor, body: JsonBody[CellRequest]) -> Response:
    return await editor.answer_with(editor.executors.queries, comparing.FoundNumbers, comparing.change_cell, body)
