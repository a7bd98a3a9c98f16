"""One request on its way through the gateway, and what the metrics and the log are told of it."""

import logging
from collections.abc import Awaitable
from time import perf_counter
from typing import Any

from starlette.types import Message, Scope, Send

from impel.server.gateway.route_lookup import RouteLookup
from impel.server.metrics import Metrics
from impel.server.routing import Decided

_ON_DECISIONS = ((b"x-content-type-options", b"nosniff"),)
# A decision is no page that could be framed, so a game is spared these.
_ON_OTHER_REPLIES = (
    (b"x-frame-options", b"DENY"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
    *_ON_DECISIONS,
)
# What nginx calls a request whose client left before the reply.
_CLIENT_LEFT = 499
_LONGEST_FORWARDING = 200

_log = logging.getLogger("impel")
_access_log = logging.getLogger("impel.access")


class Exchange:
    def __init__(self, scope: Scope, send: Send, routes: RouteLookup) -> None:
        self._scope = scope
        self._send = send
        self._start = perf_counter()
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.match = routes.find(scope)
        # None until the reply has begun.
        self.status: int | None = None
        self.decided: Decided | None = None
        self.bug: Exception | None = None
        self.refusal = ""

    def send(self, message: Message) -> Awaitable[None]:
        if message["type"] in ("http.response.start", "websocket.http.response.start"):
            self.status = message["status"]
            message["headers"] = [*message.get("headers", ()), *(_ON_DECISIONS if self.decided else _ON_OTHER_REPLIES)]
        return self._send(message)

    def record(self, metrics: Metrics) -> None:
        status = self.status or (_CLIENT_LEFT if self._scope["type"] == "http" else 101)
        seconds = perf_counter() - self._start
        # Labels come from the routes alone, so that no caller can add a series.
        route = getattr(self.match.route, "path", "other")
        # A stream lasts as long as a game does, which is no request's duration.
        if status != 101:
            method = self._scope.get("method", "GET") if route != "other" else "other"
            metrics.count_request(method, route, status, seconds)
        if status >= 500:
            self._write(_log, logging.ERROR, "failed", route, status, seconds)
        elif status < 300 and self.match.permission.is_write:
            self._write(_log, logging.INFO, "wrote", route, status, seconds)
        elif _access_log.isEnabledFor(logging.INFO):
            self._write(_access_log, logging.INFO, "request", route, status, seconds)

    def _write(self, log: logging.Logger, level: int, event: str, route: str, status: int, seconds: float) -> None:
        """The query and the headers are left out, since they are where a secret would be. One names the caller."""
        method, path = self._scope.get("method", "GET"), self._scope["path"]
        fields: dict[str, Any] = {"event": event, "method": method, "path": path, "route": route, "status": status}
        fields |= {"seconds": round(seconds, 6), "client": (self._scope.get("client") or [None])[0]}
        if forwarded := self.headers.get(b"x-forwarded-for"):
            fields["forwarded_for"] = forwarded[:_LONGEST_FORWARDING].decode("latin-1")
        if self.decided:
            fields["brain"], fields["decisions"] = self.decided.brain, self.decided.decisions
        # Only a failure of the server's own, since other refusals can quote the request.
        cause = f" {self.refusal}" if self.refusal and status >= 500 else ""
        parts = method, path, status, 1000 * seconds, cause
        log.log(level, "%s %s %d, in %.1f ms.%s", *parts, exc_info=self.bug, extra=fields)
