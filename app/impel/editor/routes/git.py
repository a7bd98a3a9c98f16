"""The routes behind Commit and History."""

import asyncio
from threading import Event
from typing import Annotated

from fastapi import Path, Request, Response

from impel.content.git.history import Commit, history, version
from impel.content.tables.files import sheet_name
from impel.content.texts import sheet_source
from impel.editor import analyses
from impel.editor.context import CurrentEditor, parsed
from impel.editor.files.encodings import text_of
from impel.editor.files.repository import changes, commit, repository
from impel.editor.files.review import review
from impel.editor.routes.parameters import Encoding
from impel.editor.schemas.git import (
    ChangesReply,
    ChosenChanges,
    CommitDiff,
    CommitDiffRequest,
    CommitRequest,
    History,
    PastVersion,
    Repository,
    ReviewReply,
)
from impel.server.bodies import JsonBody
from impel.server.guard import WRITES
from impel.server.routing import Name, failures, json_response, router_for

router = router_for("Editor", failing=(409,))


@router.get("/v1/git", summary="The branch, the author and each brain's status", response_model=Repository)
def read_repository(editor: CurrentEditor) -> Response:
    return json_response(repository(editor.folder()))


@router.get("/v1/git/changes", summary="Each changed brain and world, at HEAD and on disk", response_model=ChangesReply)
def read_changes(editor: CurrentEditor) -> Response:
    return json_response(changes(editor.folder()))


@router.post(
    "/v1/git/review",
    summary="What a commit of the chosen changes would break, and what else it needs",
    response_model=ReviewReply,
    responses=failures(412, 413, 422),
)
async def review_commit(editor: CurrentEditor, body: JsonBody[ChosenChanges]) -> Response:
    return await editor.answer(editor.executors.analyses, review, body)


@router.post(
    "/v1/git/diff",
    summary="How a commit of the chosen changes would change a brain's behaviour",
    response_model=CommitDiff,
    responses=failures(404, 412, 413, 422),
)
async def commit_diff(editor: CurrentEditor, body: JsonBody[CommitDiffRequest]) -> Response:
    return await editor.answer(editor.executors.analyses, analyses.commit_diff, body)


@router.post(
    "/v1/git/commit",
    summary="Commit the chosen changes, and nothing else. Closing the connection cancels it",
    response_model=Commit,
    responses=failures(412, 413, 422),
    dependencies=[WRITES],
)
async def make_commit(
    editor: CurrentEditor, connection: Request, request: Annotated[CommitRequest, parsed(CommitRequest)]
) -> Response:
    cancelled = Event()
    # After the body, the only message is that the client has gone.
    leaving = asyncio.ensure_future(connection.receive())
    leaving.add_done_callback(lambda _: cancelled.set())
    try:
        return json_response(await asyncio.to_thread(commit, editor.folder(), request, cancelled))
    finally:
        # This also stops git when the server is stopping.
        cancelled.set()
        leaving.cancel()


@router.get(
    "/v1/git/history/{name}",
    summary="The commits that changed a brain",
    response_model=History,
    responses=failures(404, 422),
)
def read_history(editor: CurrentEditor, name: Name) -> Response:
    return json_response(History(commits=history(editor.folder(), name)))


@router.get(
    "/v1/git/history/{name}/{hash}",
    summary="A brain as a commit left it",
    response_model=PastVersion,
    responses=failures(404, 422),
)
def read_version(
    editor: CurrentEditor,
    name: Name,
    hash: Annotated[str, Path(description="A commit from the brain's history.")],
    encoding: Encoding = None,
) -> Response:
    data, sheets = version(folder := editor.folder(), name, hash)
    texts = {sheet_name(folder.root, file): sheet_source(held) for file, held in sheets.items()}
    return json_response(PastVersion(**text_of(data, encoding), sheets=texts))
