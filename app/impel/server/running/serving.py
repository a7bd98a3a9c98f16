"""Runs the service under uvicorn, from the first line of its log to the last."""

import errno
import gc
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import uvicorn
from websockets.exceptions import InvalidState

from impel.errors import SettingError, printable
from impel.limits import GC_THRESHOLD, Limits
from impel.server import logs
from impel.server.app import create_app
from impel.server.auth import DECIDE_TOKEN, Access, set_tokens
from impel.server.context import EditorMount
from impel.server.executors import favour_the_event_loop
from impel.server.registry import Registry
from impel.server.running.supervisor import Lifeline, Supervisor, on_stop_signal
from impel.server.stream.limit import allow_sockets_for

# Requests get this long to finish. A worker is killed a little later, within the ten seconds that Docker gives.
_SECONDS_TO_FINISH = 5
_SECONDS_TO_STOP = 9
# A proxy must drop an idle connection sooner, as docker/nginx.conf does, or it may send on one that is closing.
IDLE_SECONDS = 5
# The guard must see forwarding headers as they came, and the logs are Impel's own.
_UVICORN: dict[str, Any] = {
    # On Windows, asyncio's Proactor loop closes the port if a client resets as it connects, and its other loop
    # fails at 512 sockets.
    "loop": "winloop:new_event_loop" if sys.platform == "win32" else "auto",
    "access_log": False,
    "proxy_headers": False,
    "server_header": False,
    "log_config": None,
    "log_level": "warning",
    "ws_per_message_deflate": False,
    # Pongs go unread while a game's messages queue, and an idle game may send none.
    "ws_ping_timeout": None,
    "timeout_keep_alive": IDLE_SECONDS,
    "timeout_graceful_shutdown": _SECONDS_TO_FINISH,
}

_log = logging.getLogger("impel")


@dataclass(frozen=True, slots=True)
class Settings:
    folder: Path
    host: str
    port: int
    workers: int
    is_read_only: bool
    origins: tuple[str, ...]
    logs_json: bool
    logs_access: bool
    force_polling: bool


def start_logging(settings: Settings) -> None:
    logs.configure(settings.logs_json, settings.logs_access, set_tokens(os.environ).values())


def serve(settings: Settings, editor: EditorMount) -> None:
    """Returns once a signal has stopped it."""
    access = Access.for_serving(settings.host, os.environ, settings.origins)
    if settings.logs_json and access.tokens and not set_tokens(os.environ):
        raise SettingError(f"Set {DECIDE_TOKEN}. Requests from other machines need it, and JSON logs show no token.")
    limits = Limits.from_environment()
    allow_sockets_for(limits)
    with _listen(settings.host, settings.port) as listener:
        announce = partial(_announce, settings, listener.getsockname()[1], access)
        if settings.workers == 1:
            _answer(settings, editor, access, limits, listener, announce)
        else:
            with TemporaryDirectory(prefix="impel-metrics-", ignore_cleanup_errors=True) as folder:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
                work = partial(_work, settings, editor, access, limits)
                Supervisor(work, listener).run(settings.workers, announce, _SECONDS_TO_STOP)
    _log.info("Stopped.", extra={"event": "stopped"})
    _leave_unwanted_work()


def _leave_unwanted_work() -> None:
    """Python would wait for every thread, and nothing can interrupt a search. Its request has had its 503."""
    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        logging.shutdown()
        os._exit(0)


def _work(
    settings: Settings, editor: EditorMount, access: Access, limits: Limits, listener: socket.socket, lifeline: Lifeline
) -> None:
    start_logging(settings)
    try:
        _answer(settings, editor, access, limits, listener, lifeline.ready)
    except Exception:
        _log.exception("A worker failed.", extra={"event": "failed"})
        sys.exit(1)
    _leave_unwanted_work()


def _answer(
    settings: Settings,
    editor: EditorMount,
    access: Access,
    limits: Limits,
    listener: socket.socket,
    on_ready: Callable[[], object],
) -> None:
    gc.set_threshold(GC_THRESHOLD)
    registry = Registry(settings.folder.resolve(), limits, settings.is_read_only, settings.force_polling)
    app = create_app(registry, access, settings.is_read_only, settings.workers, editor)
    # With room to spare, so that a message which is too large gets an answer, and the connection stays.
    config = uvicorn.Config(app, workers=settings.workers, ws_max_size=2 * limits.body_bytes, **_UVICORN)
    server = uvicorn.Server(config)

    def stop() -> None:
        server.should_exit = True

    # uvicorn raises the signal again once it has stopped, which would otherwise end the process with a failure.
    on_stop_signal(stop)
    # What is loaded by now stays, and searching it for garbage would stall a request for a tenth of a second.
    gc.freeze()
    favour_the_event_loop()
    on_ready()
    # uvicorn's stop raises this for a stream whose game has said goodbye and left an answer unread. Requests in flight
    # then get their 503 at once.
    with suppress(InvalidState):
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        hint = (
            "Another program is using it; choose another --port" if error.errno == errno.EADDRINUSE else error.strerror
        )
        raise SettingError(printable(f"Cannot listen on {host}, port {port}. {hint}.")) from None
    # Connections inherit this. asyncio would not set it on a socket made here, and replies would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(settings: Settings, port: int, access: Access) -> None:
    host = settings.host
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    link = f"http://{shown}:{port}/"
    if settings.logs_json:
        fields = {"url": link, "folder": settings.folder, "workers": settings.workers}
        _log.info("Serving %s at %s", settings.folder, link, extra={"event": "started", **fields})
    else:
        print(*map(printable, _welcome(settings.folder, link, access)), sep="\n", file=sys.stderr, flush=True)


def _welcome(folder: Path, link: str, access: Access) -> Iterator[str]:
    # A token that the user set stays out of the logs.
    generated = {name: token for name, token in access.tokens.items() if name not in set_tokens(os.environ)}
    fragment = f"#token={quote(next(iter(generated.values())))}" if generated else ""
    yield f"Serving {folder} at {link}{fragment}"
    if len(generated) > 1:
        yield f"That token allows everything. One that only decides is in {link}#token={generated[DECIDE_TOKEN]}"
    yield "Saved files reload by themselves. Ctrl+C stops."
