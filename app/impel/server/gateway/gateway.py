"""The way of every request: find its route, admit the caller, read the body, answer, and record how it ended."""

from asyncio import CancelledError
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from impel.errors import ImpelError
from impel.server.auth import Right
from impel.server.bodies import read_body, with_body
from impel.server.context import Server
from impel.server.gateway.exchange import Exchange
from impel.server.gateway.route_lookup import RouteLookup
from impel.server.guard import admit, permission_of, refuse_if_it_may_write
from impel.server.logs import mark_as_logged
from impel.server.pending import Reservation
from impel.server.problems import HttpProblem, bug_problem, problem_of
from impel.server.routing import DecidingRoute
from impel.server.stream.greeting import POLICY_VIOLATION, Greeting
from impel.server.stream.limit import StreamLimit


class Gateway:
    def __init__(self, app: ASGIApp, server: Server) -> None:
        self._app = app
        self._server = server
        self._routes = RouteLookup(server.app.routes)
        self._streams = StreamLimit(server.registry.limits)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        exchange = Exchange(scope, send, self._routes)
        match = exchange.match
        app: ASGIApp = partial(self._request if scope["type"] == "http" else self._socket, exchange)
        # Other origins are shown nothing that needs the right to edit, whatever token they hold.
        if b"origin" in exchange.headers and permission_of(match.route or match.route_of_path).right < Right.EDIT:
            app = CORSMiddleware(app, self._server.access.origins, ("GET", "POST"), ("Authorization",))
        try:
            await app(scope, receive, exchange.send)
        except (Exception, CancelledError) as error:
            if isinstance(error, Exception):
                exchange.status, exchange.bug = 500, error
            exchange.record(self._server.metrics)
            mark_as_logged(error)
            raise
        exchange.record(self._server.metrics)

    async def _request(self, exchange: Exchange, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            right = await self._admit(exchange, scope)
            route, _, path_parameters, _ = exchange.match
            if route is None or scope["method"] in ("GET", "HEAD"):
                await self._app(scope, receive, send)
                return
            with Reservation(self._server.pending) as reservation:
                body = await read_body(exchange.headers, receive, self._server.registry.limits, reservation)
                if not isinstance(route, DecidingRoute):
                    await self._app(*with_body(scope, receive, body), send)
                    return
                exchange.decided = decided = await route.endpoint(self._server, right, path_parameters["name"], body)
                headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(decided.body))]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                await send({"type": "http.response.body", "body": decided.body})
        except ImpelError as error:
            exchange.refusal = str(error)
            await problem_of(error).response()(scope, receive, send)
        except (Exception, CancelledError) as error:
            if exchange.status is None:
                stopping = HttpProblem(503, "The server is stopping. Send this again.")
                await (bug_problem() if isinstance(error, Exception) else stopping).response()(scope, receive, send)
            raise

    async def _socket(self, exchange: Exchange, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with self._streams.holding_one():
                await self._admit_socket(exchange, scope, receive, send)
        except HttpProblem as problem:
            exchange.refusal = str(problem)
            # Refusing the handshake frees the socket at once. A close would wait for the client.
            await problem.response()(scope, receive, send)

    async def _admit_socket(self, exchange: Exchange, scope: Scope, receive: Receive, send: Send) -> None:
        greeting = None
        try:
            if self._server.access.tokens and b"authorization" not in exchange.headers:
                greeting = Greeting(receive, send)
                exchange.headers[b"authorization"] = b"Bearer " + await greeting.token()
                scope = {**scope, "headers": list(exchange.headers.items())}
                receive, send = greeting.receive, greeting.send
            await self._admit(exchange, scope)
        except HttpProblem as problem:
            exchange.status = problem.status
            await (
                greeting.refuse(problem) if greeting else send({"type": "websocket.close", "code": POLICY_VIOLATION})
            )
            return
        await self._app(scope, receive, send)

    async def _admit(self, exchange: Exchange, scope: Scope) -> Right:
        server = self._server
        right = admit(server.access, exchange.headers, exchange.match.permission.right)
        # The caller may edit, and the route may be one of the editor's.
        if exchange.match.route is None:
            await run_in_threadpool(server.mount_editor)
            exchange.match = self._routes.find(scope)
        if server.is_read_only:
            refuse_if_it_may_write(exchange.match.permission, scope.get("method"))
        return right
