"""The routes that tune a draft in the background."""

from typing import Annotated

from fastapi import Response

from impel.content.refusals import ConflictError, NotFoundError
from impel.editor.context import CurrentEditor, Editor, one_worker, parsed
from impel.editor.debugger.recordings import Recording
from impel.editor.drafts.folder import DraftFolder
from impel.editor.schemas.tuning import (
    ApplyRequest,
    ChoicesRequest,
    JobReply,
    TunedText,
    TuneRequest,
    TuningChoices,
    TuningJob,
)
from impel.editor.tuning.planning import choices, planned
from impel.editor.tuning.rewriting import rewritten
from impel.server.routing import Name, failures, json_response, router_for
from impel.wording import normalised

_ONE_WORKER = one_worker(
    'Tuning in the editor needs one worker, and this server has {}. Start it without --workers, or use "impel tune".'
)

router = router_for("Editor", _ONE_WORKER, failing=(409,))


@router.post(
    "/v1/tuning/choices",
    summary="The numbers and goals that a draft can be tuned on",
    response_model=TuningChoices,
    responses=failures(404, 413, 422),
)
def tuning_choices(editor: CurrentEditor, request: Annotated[ChoicesRequest, parsed(ChoicesRequest)]) -> Response:
    folder = DraftFolder.of(editor.folder(), request)
    return json_response(choices(folder, request.name, _recording_of(editor, request)))


@router.post(
    "/v1/tuning/start",
    summary="Start tuning a draft in the background",
    response_model=TuningJob,
    responses=failures(404, 413, 422),
)
def tuning_start(editor: CurrentEditor, request: Annotated[TuneRequest, parsed(TuneRequest)]) -> Response:
    folder = DraftFolder.of(editor.folder(), request)
    return json_response(editor.jobs.start(planned(folder, request, _recording_of(editor, request))).state)


@router.post(
    "/v1/tuning/apply",
    summary="A draft's text with its tuned numbers",
    response_model=TunedText,
    responses=failures(404, 413, 422),
)
def tuning_apply(editor: CurrentEditor, draft: Annotated[ApplyRequest, parsed(ApplyRequest)]) -> Response:
    job = editor.jobs.find(normalised(draft.name))
    if (result := job.state["result"]) is None:
        raise ConflictError("This tuning has no result.")
    folder = DraftFolder.of(editor.folder(), draft)
    file = folder.file(draft.name)
    source, revision, remarks, sheets = rewritten(folder, file, draft, job.blueprint, result["changes"], draft.moves)
    if revision != result["revision"]:
        remarks.append("The brain has been edited since the tuning began, so these scores may not hold.")
    return json_response(TunedText(source=source, sheets=sheets, remarks=remarks))


@router.get("/v1/tuning/jobs/{name}", summary="How a brain's tuning is going", response_model=JobReply)
def read_tuning(editor: CurrentEditor, name: Name) -> Response:
    job = editor.jobs.get(normalised(name))
    return json_response(JobReply(job=job.state if job else None))


@router.post(
    "/v1/tuning/jobs/{name}/finish",
    summary="End the search after this generation, and score its best",
    status_code=204,
    response_class=Response,
    responses=failures(404),
)
def finish_tuning(editor: CurrentEditor, name: Name) -> None:
    editor.jobs.find(normalised(name)).finish()


@router.delete(
    "/v1/tuning/jobs/{name}",
    summary="Cancel a brain's tuning, or drop its result",
    status_code=204,
    response_class=Response,
)
def cancel_tuning(editor: CurrentEditor, name: Name) -> None:
    editor.jobs.drop(normalised(name))


def _recording_of(editor: Editor, request: ChoicesRequest) -> Recording | None:
    try:
        return editor.recorder.find(request.recording or normalised(request.name))
    except NotFoundError:
        return None
