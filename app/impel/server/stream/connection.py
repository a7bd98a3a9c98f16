"""`WS /v1/stream`: requests in, replies out, and each agent's state kept for as long as the connection lasts."""

import asyncio

import orjson
from starlette.types import Receive, Send
from starlette.websockets import WebSocketDisconnect

from impel.errors import ImpelError
from impel.server.decide.dispatcher import LARGE_BYTES
from impel.server.pending import PendingBytes, Reservation
from impel.server.problems import problem_of
from impel.server.stream.answers import Answerer

_PAUSE_SECONDS = 0.005


async def serve_stream(answerer: Answerer, pending: PendingBytes, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    while await _answer_next(answerer, pending, receive, send):
        # Neither receiving nor sending waits while a game sends ahead, so nothing else would get a turn.
        await asyncio.sleep(0)


async def _answer_next(answerer: Answerer, pending: PendingBytes, receive: Receive, send: Send) -> bool:
    """False once the game has gone."""
    if (message := await receive())["type"] != "websocket.receive":
        return False
    is_text = message.get("text") is not None
    # Taken out, so that a game that is slow to read does not keep it in memory.
    reply = await _answer(answerer, pending, message.pop("text" if is_text else "bytes"))
    payload = {"text": reply.decode()} if is_text else {"bytes": bytes(reply)}
    if len(reply) > LARGE_BYTES:
        # That copied it, and uvicorn will again. Others are answered in between.
        await asyncio.sleep(_PAUSE_SECONDS)
    try:
        await send({"type": "websocket.send", **payload})
    except WebSocketDisconnect:
        return False
    return True


async def _answer(answerer: Answerer, pending: PendingBytes, data: str | bytes) -> bytes | bytearray:
    try:
        with Reservation(pending) as reservation:
            reservation.grow_to(len(data))
            return await answerer.answer(data)
    except ImpelError as error:
        return orjson.dumps({"error": problem_of(error).body})
