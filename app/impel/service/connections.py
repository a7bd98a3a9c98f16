"""uvicorn's connections, with the bounds that it lacks on a client that is slow, deaf or endless."""

import asyncio
from collections.abc import Callable, Sized
from functools import cache, partial
from http import HTTPStatus
from typing import Any

import orjson
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from impel.limits import Limits
from impel.service.greeting import POLICY_VIOLATION
from impel.service.pending import Claim
from impel.service.problems import MEDIA_TYPE, HttpProblem
from impel.service.stream import ENCODED_ANSWERS
from impel.service.whole_replies import with_whole_reply

_HEADER_BYTES = 64 * 1024
# A client that sends this much has earned another wait.
_STRIDE_BYTES = 64 * 1024
_FRAGMENT_BYTES = 256 * 1024
_LOOKS_IN_A_WAIT = 4
_SERVICE_RESTART, _TRY_AGAIN_LATER = 1012, 1013
# Less than the server gives requests to finish when it stops.
_SECONDS_TO_LINGER = 4

_limits = cache(Limits.from_environment)


class _Watchdog:
    """Looks at a connection now and then, so that a request sets no timer.

    It counts looks rather than seconds, so a client is not blamed for a time when the server was too busy to read.
    """

    def __init__(
        self, transport: asyncio.Transport, is_awaited: Callable[[], bool], refuse: Callable[[HttpProblem], None]
    ) -> None:
        self._transport = transport
        self._is_awaited = is_awaited
        self._refuse = refuse
        # The connection adds what arrives, and sets these two when a request is whole or a reply has left.
        self.received = 0
        self.has_finished_sending = self.has_read = False
        self._unsent = self._silent_looks = self._deaf_looks = 0
        self._look_later()

    def stop(self) -> None:
        self._timer.cancel()
        # The connection and its buffers are then freed at once, with no search for cycles.
        del self._is_awaited, self._refuse

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_limits().wait_seconds / _LOOKS_IN_A_WAIT, self._look)

    def _look(self) -> None:
        self._look_later()
        before, self._unsent = self._unsent, self._transport.get_write_buffer_size()
        self._deaf_looks = self._deaf_looks + 1 if 0 < before <= self._unsent and not self.has_read else 0
        if self.has_finished_sending or self.received >= _STRIDE_BYTES or self._unsent or not self._is_awaited():
            self.received = self._silent_looks = 0
        else:
            self._silent_looks += 1
        self.has_finished_sending = self.has_read = False
        if self._deaf_looks >= _LOOKS_IN_A_WAIT:
            # Closing would wait for it to read.
            self._transport.abort()
        elif self._silent_looks > _LOOKS_IN_A_WAIT and not self._transport.is_closing():
            self._refuse(HttpProblem(408, f"The request stalled for {_limits().exceeded('wait_seconds', 'seconds')}"))


class _PipelineFlow(FlowControl):
    """uvicorn reads on after each reply, however many requests still wait for theirs."""

    def __init__(self, transport: asyncio.Transport, pipeline: Sized) -> None:
        super().__init__(transport)
        self._pipeline = pipeline

    def resume_reading(self) -> None:
        if self.read_paused and not self._pipeline:
            super().resume_reading()


class HttpConnection(HttpToolsProtocol):
    # Since the last byte of a body, or the end of a request.
    _header_bytes = 0
    _answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _PipelineFlow(transport, self.pipeline)
        self._watchdog = _Watchdog(transport, self._is_awaited, self._refuse)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.stop()
        self._abandon_reply()
        self.pipeline.clear()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._watchdog.stop()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        self._watchdog.received += len(data)
        self._header_bytes += len(data)
        HttpToolsProtocol.data_received(self, data)
        if self._header_bytes > _HEADER_BYTES and not self.transport.is_closing():
            self._refuse(HttpProblem(431, f"The address and the headers are over {_HEADER_BYTES // 1024} KiB."))

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        HttpToolsProtocol.on_body(self, body)

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        self._watchdog.has_finished_sending = True
        HttpToolsProtocol.on_message_complete(self)

    def resume_writing(self) -> None:
        self._watchdog.has_read = True
        super().resume_writing()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        HttpToolsProtocol._start_asgi_task(self, cycle, partial(with_whole_reply, app, cycle))

    def _abandon_reply(self) -> None:
        """uvicorn tells only the last request that it has read, which need not be the one that is being answered."""
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()

    def _is_awaited(self) -> bool:
        cycle = self._answering
        if cycle is None or cycle.response_complete:
            # Between requests, uvicorn has a timer of its own.
            return self.timeout_keep_alive_task is None
        return cycle.more_body and not (self.flow.read_paused or cycle.waiting_for_100_continue)

    def _refuse(self, problem: HttpProblem) -> None:
        cycle = self._answering
        # A browser opens connections that it may never use, and a request gets one reply at most.
        is_answered = cycle is not None and cycle.scope is self.scope and cycle.response_started
        is_behind_another = cycle is not None and cycle.scope is not self.scope and not cycle.response_complete
        if self.scope and not is_answered and not is_behind_another:
            body = orjson.dumps(problem.body)
            head = (
                f"HTTP/1.1 {problem.status} {HTTPStatus(problem.status).phrase}\r\n"
                f"content-type: {MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
            )
            self.transport.write(head.encode() + body)
        self._abandon_reply()
        self.transport.close()


class StreamConnection(WebSocketsSansIOProtocol):
    # What has arrived since the app last took all the messages that were waiting.
    _untaken_bytes = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._claim = Claim(_limits())
        self._watchdog = _Watchdog(self.transport, self._is_awaited, self._refuse)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.stop()
        self._drop_messages()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.disconnected:
            return
        self._watchdog.received += len(data)
        self._untaken_bytes += len(data)
        try:
            self._claim.grow_to(self._untaken_bytes)
        except HttpProblem as problem:
            self._refuse(problem)
            return
        super().data_received(data)
        if self.queue.empty() and not self._is_within_message():
            self._note_taken()

    def handle_ping(self) -> None:
        super().handle_ping()
        # Pongs would pile up for a client that does not read.
        if not self.writable.is_set():
            self.transport.pause_reading()

    def resume_writing(self) -> None:
        self._watchdog.has_read = True
        super().resume_writing()
        if not self.read_paused:
            self.transport.resume_reading()

    async def receive(self) -> Any:
        message: Any = await super().receive()
        if self.queue.empty():
            self._note_taken()
        else:
            # The app claims this one anew.
            self._untaken_bytes -= len(message.get("text") or message.get("bytes") or "")
            self._claim.shrink_to(self._untaken_bytes)
        return message

    async def run_asgi(self) -> None:
        self.scope["extensions"][ENCODED_ANSWERS] = {}
        await super().run_asgi()

    async def send(self, message: Any) -> None:
        if message["type"] != ENCODED_ANSWERS:
            await super().send(message)
            return
        data, send_first = message["data"], self.conn.send_text if message["is_text"] else self.conn.send_binary
        for first in range(0, len(data), _FRAGMENT_BYTES):
            if first:
                # Other connections get their turn, even if this client reads as fast as it is written to.
                await asyncio.sleep(0)
            await self.writable.wait()
            if self.disconnected or self.close_sent or self.transport.is_closing():
                raise ClientDisconnected
            end = first + _FRAGMENT_BYTES
            (self.conn.send_continuation if first else send_first)(data[first:end], end >= len(data))
            self.transport.write(b"".join(self.conn.data_to_send()))

    def shutdown(self) -> None:
        """uvicorn closes the socket at once. If the game is sending ahead, that resets it, and the code is lost."""
        if self.transport.is_closing():
            # The game has said goodbye, and has left an answer unread.
            self.transport.abort()
            return
        if self.close_sent or not self.handshake_complete or self.initial_response is not None:
            super().shutdown()
            return
        self.stop_keepalive()
        self.queue.put_nowait({"type": "websocket.disconnect", "code": _SERVICE_RESTART})
        self.conn.send_close(_SERVICE_RESTART)
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.write_eof()
        # What it still sends is read and thrown away, until it closes its own end.
        self.close_sent = self.disconnected = True
        self.transport.resume_reading()
        # While there is this timer, uvicorn leaves the socket open after the app has returned.
        self.close_timer = self.loop.call_later(_SECONDS_TO_LINGER, self.transport.abort)

    def _note_taken(self) -> None:
        self._untaken_bytes = 0
        self._claim.release()
        self._watchdog.has_finished_sending = True

    def _is_within_message(self) -> bool:
        return bool(self.frames or self.conn.reader.buffer)

    def _is_awaited(self) -> bool:
        """A stream may be idle for as long as it likes, but for one that has been refused."""
        return not self.read_paused and (self.disconnected or self._is_within_message())

    def _drop_messages(self) -> None:
        self._claim.release()
        self.frames = []
        self.conn.reader.discard()

    def _refuse(self, problem: HttpProblem) -> None:
        if self.disconnected or self.close_sent or not self.handshake_complete:
            self.transport.abort()
            return
        # Nothing but the close can follow half an answer.
        if not self.conn.expect_continuation_frame:
            self.conn.send_text(orjson.dumps({"error": problem.body}))
        self.conn.fail(_TRY_AGAIN_LATER if problem.status == HTTPStatus.SERVICE_UNAVAILABLE else POLICY_VIOLATION)
        self.transport.write(b"".join(self.conn.data_to_send()))
        # What it still sends is thrown away. Closing now would reset the connection, and it might never see why.
        self.transport.write_eof()
        self.close_sent = self.disconnected = True
        self._drop_messages()
