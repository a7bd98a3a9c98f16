"""The route that plays a world."""

from fastapi import Response

from impel.editor.context import CurrentEditor
from impel.editor.playground.playing import Playground, Recorded
from impel.editor.routes.debugger import ONE_WORKER
from impel.editor.schemas.playground import PlayReply, PlayRequest
from impel.editor.worker_state import WorkerState
from impel.server.bodies import JsonBody
from impel.server.guard import WRITES_NO_FILE
from impel.server.routing import json_response, router_for

router = router_for("Editor", WRITES_NO_FILE, ONE_WORKER, failing=(409, 413, 422))


@router.post("/v1/live/play", summary="Play a world for some ticks, and draw it", response_model=PlayReply)
async def play(editor: CurrentEditor, body: JsonBody[PlayRequest]) -> Response:
    live = editor.executors.live
    response, recorded = await live.in_process(_play, editor.worker_state, body)
    if recorded:
        await live.in_thread(editor.recorder.extend, *recorded)
    return response


def _play(state: WorkerState, body: JsonBody[PlayRequest]) -> tuple[Response, Recorded | None]:
    reply, recorded = state.cache(Playground).play(state.folder(), body.parse())
    return json_response(reply), recorded
