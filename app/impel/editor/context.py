"""What the editor's routes share."""

from collections.abc import Callable
from contextlib import closing
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request, Response
from pydantic import BaseModel

from impel.content.folder import ContentFolder, ServedFolder
from impel.content.saving.rename_log import RenameLog
from impel.content.saving.store import Store
from impel.editor.debugger.recorder import Recorder
from impel.editor.debugger.watching import Players
from impel.editor.files.workspace import Listing
from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.tuning.jobs import Jobs
from impel.editor.worker_state import Cache, WorkerState
from impel.errors import refusal
from impel.server.bodies import JsonBody
from impel.server.context import CurrentServer, Server
from impel.server.executors import Executors, ProcessLocal
from impel.server.problems import HttpProblem
from impel.server.routing import json_response

_Model = TypeVar("_Model", bound=BaseModel)

# Parsing holds the GIL, so on a thread a larger body would still hold up decisions.
_PARSED_HERE_BYTES = 256 * 1024


class EditorExecutors:
    """Each kind of work waits only for its own kind. Where there is one process, it keeps that kind's caches."""

    def __init__(self) -> None:
        self.drafts = Executors(processes=1)
        self.analyses = Executors()
        # Searches, families, scenarios and maps, which the preview must not wait for.
        self.queries = Executors(processes=1)
        self.live = Executors(processes=1)

    def close(self) -> None:
        for each in (self.drafts, self.analyses, self.queries, self.live):
            each.close()


class Editor:
    def __init__(self, server: Server, executors: EditorExecutors) -> None:
        self.registry = registry = server.registry
        self.executors = executors
        self.worker_state = ProcessLocal(WorkerState, (registry.root, registry.limits))
        self.recorder = Recorder(registry.limits)
        self.watched_drafts = RecentDrafts()
        self.players = Players()
        self.jobs = server.resources.enter_context(closing(Jobs()))
        self.store = Store(registry.index, registry.serve_saved, registry.load)
        self.rename_log = RenameLog(registry.index, self._follow_rename)
        self.listing = Listing(registry.index, self.rename_log, server.is_read_only)

    def folder(self) -> ServedFolder:
        return ServedFolder(self.registry.root, self.registry.limits)

    async def answer(
        self, executors: Executors, work: Callable[[ContentFolder, _Model], Any], body: JsonBody[_Model]
    ) -> Response:
        """Parses the body, does the work and writes the reply, all in another process."""
        return await executors.in_process(_answer, work, self.worker_state, body)

    async def answer_with(
        self,
        executors: Executors,
        cache: type[Cache],
        work: Callable[[Cache, ContentFolder, _Model], Any],
        body: JsonBody[_Model],
    ) -> Response:
        """As `answer`, for work that is also given the process's cache of that type."""
        return await executors.in_process(_answer, work, self.worker_state, body, cache)

    def _follow_rename(self, old: str, new: str) -> None:
        self.jobs.rename(old, new)
        self.recorder.rename(old, new)


def _answer(work: Callable[..., Any], state: WorkerState, body: JsonBody[_Model], *caches: type) -> Response:
    try:
        return json_response(work(*map(state.cache, caches), state.folder(), body.parse()))
    except RecursionError:
        raise refusal("", "This is nested too deeply.") from None


async def _editor(request: Request) -> Editor:
    editor: Editor = request.app.state.editor
    return editor


CurrentEditor = Annotated[Editor, Depends(_editor)]


def parsed(model: type[BaseModel]) -> Any:
    """Annotates the body of a route that works in this process."""

    async def parse(editor: CurrentEditor, body: JsonBody[model]) -> Any:  # type: ignore[valid-type]
        if len(body.data) <= _PARSED_HERE_BYTES:
            return body.parse()
        return await editor.executors.drafts.in_process(body.parse)

    return Depends(parse)


def one_worker(refusal: str) -> Any:
    """For routes that keep something in one process's memory. `refusal` has a place for the number of workers."""

    async def require(server: CurrentServer) -> None:
        if server.workers > 1:
            raise HttpProblem(409, refusal.format(server.workers))

    return Depends(require)
