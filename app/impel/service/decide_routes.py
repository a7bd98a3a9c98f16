"""The routes that decide. They speak ASGI directly, since FastAPI's routing costs more than a decision."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from impel.editor.live.recorder import Recorder
from impel.errors import RequestError
from impel.service.deciding import INLINE_BYTES, decide_many, decide_one
from impel.service.library import Library
from impel.service.problems import HttpProblem, problem_of
from impel.service.reading import read_body
from impel.service.routes import find_brain
from impel.service.stream import serve_stream

_ROUTE = re.compile(r"/v1/brains/([^/]+)/decide(-batch)?/?")
_JSON = (b"content-type", b"application/json")


class DecideRoutes:
    """Middleware that answers its own routes, and passes the rest on.

    After a decision, it leaves the brain's name and the count of decisions in the scope, as `decided`.
    """

    def __init__(self, app: ASGIApp, library: Library, recorder: Recorder) -> None:
        self._recorder = recorder
        self._app = app
        self._library = library

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and scope["path"] == "/v1/stream":
            await serve_stream(self._library, self._recorder, scope, receive, send)
            return
        if scope["type"] != "http" or not (route := _ROUTE.fullmatch(scope["path"])):
            await self._app(scope, receive, send)
            return
        try:
            if scope["method"] != "POST":
                raise HttpProblem(405, "This route takes the method POST.", headers={"Allow": "POST"})
            brain = find_brain(self._library, route[1], scope["right"])
            body = await read_body(scope, receive, self._library.limits)
            # A batch's size says little of its cost.
            if route[2] or len(body) > INLINE_BYTES:
                reply = await run_in_threadpool(decide_many if route[2] else decide_one, brain, body, self._recorder)
            else:
                reply = decide_one(brain, body, self._recorder)
        except HttpProblem as problem:
            await problem.response()(scope, receive, send)
        except RequestError as error:
            await problem_of(error).response()(scope, receive, send)
        else:
            scope["decided"] = brain.name, reply.decisions
            headers = [_JSON, (b"content-length", b"%d" % len(reply.body))]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": reply.body})
