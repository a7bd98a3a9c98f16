"""Closes a stream when the server stops, so that the game learns why."""

from impel.service.connections import StreamConnection

_SERVICE_RESTART = 1012
# Less than the server gives requests to finish.
_SECONDS_TO_LINGER = 4


class PartingStreamConnection(StreamConnection):
    """uvicorn closes the socket at once. If the game is sending ahead, that resets it, and the close code is lost."""

    def shutdown(self) -> None:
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
