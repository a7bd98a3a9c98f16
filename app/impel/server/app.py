"""Puts the server together."""

from asyncio import CancelledError
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from impel.errors import ImpelError
from impel.server.auth import Access
from impel.server.bodies import refusal_of
from impel.server.context import EditorMount, Server
from impel.server.gateway.gateway import Gateway
from impel.server.problems import HttpProblem, bug_problem, problem_of
from impel.server.registry import Registry
from impel.server.routes import brains, decide, health, metrics, pages, stream

_ROUTING_DETAILS = {404: "There is no such route. /docs lists them.", 405: "This route takes another method."}


class _App(FastAPI):
    """As middleware the gateway would lie inside FastAPI's outer layers, which cost a decision a tenth of its time."""

    gateway: Gateway

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.gateway(scope, receive, send)


def create_app(
    registry: Registry, access: Access, is_read_only: bool = False, workers: int = 1, editor: EditorMount | None = None
) -> FastAPI:
    """A read-only server is usually a game's replica, so it mounts the editor only when that is first asked for."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # A second Ctrl+C cancels this, and what it holds must still be closed.
        with registry.following_changes(), server.resources, suppress(CancelledError):
            yield

    app = _App(
        title="Impel",
        version="1",
        description="Send a brain what an agent knows, and get back what to do.",
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((ImpelError, HTTPException, RequestValidationError, Exception), _as_problem),
        redirect_slashes=False,
        # FastAPI's own pages load from other hosts, and are open to all.
        openapi_url=None,
        separate_input_output_schemas=False,
        openapi_tags=[{"name": "API"}, {"name": "Try a brain"}],
    )
    app.state.server = server = Server(app, registry, access, is_read_only, workers, editor)
    app.gateway = Gateway(partial(FastAPI.__call__, app), server)
    # One flat list, in which the gateway can see each route's permission. It is searched in order.
    for topic in (decide, stream, brains, health, metrics, pages):
        app.routes.extend(topic.router.routes)
    if editor:
        app.routes.extend(pages.editor_router(editor.bundle).routes)
    if not is_read_only:
        server.mount_editor()
    return app


async def _as_problem(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = refusal_of(error.errors())
    elif isinstance(error, HTTPException):
        detail = _ROUTING_DETAILS.get(error.status_code, error.detail)
        error = HttpProblem(error.status_code, detail, headers=error.headers)
    return (problem_of(error) if isinstance(error, ImpelError) else bug_problem()).response()
