"""`WS /v1/stream`: requests in, replies out, and each agent's state kept for as long as the connection lasts."""

from typing import Any

import orjson
from pydantic_core import SchemaValidator, ValidationError
from starlette.types import Receive, Scope, Send

from impel.editor.live.recorder import Recorder
from impel.errors import ImpelError, RequestError, refusal
from impel.formats.json_requests import as_request, parse_json
from impel.runtime import fields
from impel.service import lanes
from impel.service.access import Right
from impel.service.costs import PARSED_BYTES, searches
from impel.service.deciding import INLINE_BYTES, reply_to
from impel.service.library import Library
from impel.service.pending import Claim
from impel.service.problems import HttpProblem, problem_of
from impel.service.routes import find_brain
from impel.wording import normalised

_read_id = SchemaValidator(fields.ID).validate_python


async def serve_stream(library: Library, recorder: Recorder, scope: Scope, receive: Receive, send: Send) -> None:
    connection = _Connection(library, recorder, scope["right"])
    count_decisions = scope.get("count_decisions")
    await receive()
    await send({"type": "websocket.accept"})
    while (message := await receive())["type"] == "websocket.receive":
        text = message.get("text")
        data = message["bytes"] if text is None else text
        reply = connection.answer(data) if connection.is_quick(data) else await connection.answer_aside(data)
        while count_decisions and connection.uncounted:
            count_decisions(*connection.uncounted.popitem())
        answer = {"type": "websocket.send", **({"bytes": reply} if text is None else {"text": reply.decode()})}
        # Neither a game that is slow to read nor one that then idles should keep a large message in memory.
        del message, text, data, reply
        try:
            await send(answer)
        except OSError:
            # The game has gone.
            return
        del answer


class _Connection:
    def __init__(self, library: Library, recorder: Recorder, right: Right) -> None:
        self._library = library
        self._limits = library.limits
        self._recorder = recorder
        self._right = right
        self._states: dict[tuple[str, str], dict[str, Any]] = {}
        self._shelf: object = None
        self._searching: list[str] = []
        # Decisions by brain.
        self.uncounted: dict[str, int] = {}

    def is_quick(self, data: str | bytes) -> bool:
        """A glance at the text, for the quoted name of a brain that searches. A wrong guess changes no reply."""
        if len(data) > INLINE_BYTES:
            return False
        if (shelf := self._library.shelf) is not self._shelf:
            self._shelf = shelf
            self._searching = [f'"{name}"' for name, each in shelf.items() if each.brain and searches(each.brain)]
        text = data if isinstance(data, str) else data.decode(errors="replace")
        return not any(map(text.__contains__, self._searching))

    async def answer_aside(self, data: str | bytes) -> bytes:
        claim = Claim(self._limits)
        try:
            claim.grow_to(len(data))
            return await lanes.run_in(
                lanes.LONG_DECISIONS if len(data) <= PARSED_BYTES else lanes.BATCHES, self.answer, data
            )
        except HttpProblem as problem:
            return orjson.dumps({"error": problem.body})
        finally:
            claim.release()

    def answer(self, data: str | bytes) -> bytes:
        """Every message gets one answer, of its own shape."""
        limits = self._limits
        try:
            if len(data) > limits.body_bytes:
                raise HttpProblem(413, f"The message is over {limits.exceeded('body_bytes', 'bytes')}")
            parsed = parse_json(data)
            if isinstance(parsed, list) and len(parsed) > limits.agents:
                raise refusal("", f"There are {len(parsed):,} requests, over {limits.exceeded('agents', 'agents')}")
        except ImpelError as error:
            return orjson.dumps({"error": problem_of(error).body})
        return orjson.dumps(list(map(self._reply, parsed)) if isinstance(parsed, list) else self._reply(parsed))

    def _reply(self, given: Any) -> dict[str, Any]:
        address: dict[str, Any] = {}
        try:
            request = as_request(given)
            # The guard has dealt with it.
            if request.pop("token", None) is not None and not request:
                return {"ready": True}
            if not isinstance(name := request.pop("brain", None), str):
                raise refusal("brain", "On a stream, each request names its brain.")
            address["brain"] = name
            address["id"] = _agent_id(request.get("id"))
            return address | self._decide(name, str(address["id"]), request)
        except ImpelError as error:
            return address | {"error": problem_of(error).body}

    def _decide(self, name: str, agent: str, request: dict[str, Any]) -> dict[str, Any]:
        states = self._states
        if "forget" in request:
            if request["forget"] is not True or len(request) > 2:
                raise refusal("forget", 'To drop an agent, send only its "brain", its "id" and "forget": true.')
            return {"forgotten": states.pop((normalised(name), agent), None) is not None}
        brain = find_brain(self._library, name, self._right)
        key = brain.name, agent
        if key not in states and len(states) >= self._limits.stream_agents:
            limit = self._limits.exceeded("stream_agents", "agents")
            raise refusal("id", f'Send "forget": true for agents that are gone. This stream has reached {limit}')
        request.setdefault("state", states.get(key))
        reply = reply_to(brain, request, self._recorder)
        states[key] = reply["state"]
        self.uncounted[brain.name] = self.uncounted.get(brain.name, 0) + 1
        return reply


def _agent_id(given: Any) -> Any:
    if given is None:
        raise refusal("id", "On a stream, each request has its agent's id, under which the state is kept.")
    try:
        return _read_id(given)
    except ValidationError as failure:
        raise RequestError(fields.field_errors(failure, "id")) from None
