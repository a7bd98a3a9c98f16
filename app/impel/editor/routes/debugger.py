"""The routes of the live debugger."""

from typing import Annotated

from fastapi import Response

from impel.editor.context import CurrentEditor, one_worker, parsed
from impel.editor.debugger import watching
from impel.editor.debugger.recordings import read_recording
from impel.editor.drafts.folder import DraftFolder
from impel.editor.routes.parameters import Encoding, JsonLines, JsonLinesResponse
from impel.editor.routes.questions import asking_about
from impel.editor.schemas.live import OpenedRecording, Watch, WatchRequest
from impel.server.guard import WRITES_NO_FILE
from impel.server.routing import NOT_CACHED, Name, failures, json_response, router_for
from impel.wording import normalised

ONE_WORKER = one_worker(
    "The live debugger needs one worker, as does the playground, and this server has {}, "
    "which each see only some of the requests. Start it without --workers."
)

router = router_for("Editor", WRITES_NO_FILE, ONE_WORKER, failing=(409,))


@router.post(
    "/v1/live/watch",
    summary="Record a brain's decisions, and show one agent's",
    response_model=Watch,
    responses=failures(404, 413, 422),
)
async def watch(editor: CurrentEditor, request: Annotated[WatchRequest, parsed(WatchRequest)]) -> Response:
    def work() -> Response:
        static_graph = editor.watched_drafts.load(DraftFolder.of(editor.folder(), request), request.name).static_graph
        if request.recording is None:
            recording = editor.recorder.watch(normalised(request.name), request.is_recording, request.viewer)
        else:
            recording = editor.recorder.find(request.recording)
        return json_response(watching.watch(editor.players, recording, static_graph, request))

    return await editor.executors.live.in_thread(work)


@router.get(
    "/v1/live/recordings/{name}",
    summary="A brain's recording, as JSON Lines",
    response_class=JsonLinesResponse,
    responses=failures(404),
)
def save_recording(editor: CurrentEditor, name: Name) -> Response:
    text = b"".join(line.text for line in editor.recorder.find(normalised(name)).lines())
    return JsonLinesResponse(text, headers=NOT_CACHED)


@router.post(
    "/v1/live/recordings/{name}",
    summary="Open a saved recording",
    response_model=OpenedRecording,
    responses=failures(413, 422),
)
async def open_recording(
    editor: CurrentEditor, name: Name, body: JsonLines = b"", encoding: Encoding = None
) -> Response:
    def work() -> Response:
        with asking_about(body, "UTF-8 with stray bytes, whose lines are left out"):
            recording, remarks = read_recording(body, normalised(name), encoding)
        return json_response(OpenedRecording(id=editor.recorder.add_opened(recording), remarks=remarks))

    return await editor.executors.live.in_thread(work)


@router.delete(
    "/v1/live/recordings/{name}", summary="Drop what was recorded of a brain", status_code=204, response_class=Response
)
def clear_recording(editor: CurrentEditor, name: Name) -> None:
    editor.recorder.clear(normalised(name))
