"""A stream's message to its answer."""

import pickle
from collections.abc import Mapping
from typing import Any

import orjson
from pydantic_core import SchemaValidator, ValidationError

from impel.errors import ImpelError, RequestError, refusal
from impel.formats.json_requests import as_request, parse_json
from impel.limits import Limits
from impel.runtime.brain import Brain
from impel.runtime.deadline import Deadline, check_deadline
from impel.runtime.requests import fields
from impel.server.auth import Right
from impel.server.decide.deciding import reply_to, written
from impel.server.decide.dispatcher import LARGE_BYTES, Dispatcher, is_quick
from impel.server.decide.sizes import Size, is_detailed, single_size
from impel.server.lookup import find_brain
from impel.server.metrics import Metrics
from impel.server.problems import HttpProblem, problem_of
from impel.server.registry import Registry, RegistryEntry
from impel.server.stream.states import Key, States, agent_key
from impel.wording import normalised

_read_id = SchemaValidator(fields.ID).validate_python


class Answerer:
    """Of one stream, for one message at a time. It decides in this process, since the states are here."""

    def __init__(self, registry: Registry, dispatcher: Dispatcher, metrics: Metrics, right: Right) -> None:
        self._registry = registry
        self._limits = registry.limits
        self._dispatcher = dispatcher
        self._metrics = metrics
        self._right = right
        self._states = States(registry.limits)
        # As they were when the message came, so that one revision decides all of it.
        self._entries: Mapping[str, RegistryEntry] = {}
        self._explained_options = 0

    async def answer(self, data: str | bytes) -> bytes | bytearray:
        """It has the message's own shape. Raises if the message is refused whole."""
        if len(data) > self._limits.body_bytes:
            raise HttpProblem(413, f"The message is over {self._limits.exceeded('body_bytes', 'bytes')}")
        self._entries, self._explained_options = self._registry.entries, 0
        try:
            return await (self._answer_large(data) if len(data) > LARGE_BYTES else self._answer_small(data))
        finally:
            # An idle stream would keep replaced brains in memory.
            self._entries = {}

    async def _answer_small(self, data: str | bytes) -> bytes:
        requests, is_list = _requests_in(data, self._limits)
        if not is_list and all(is_quick(brain, requests[0], len(data)) for brain in self._brains_of(requests)):
            return orjson.dumps(self._reply(requests[0]))
        with Deadline(self._limits) as deadline:
            replies = await self._in_thread(requests, deadline, is_list)
        return b"[%b]" % replies if is_list else replies

    async def _answer_large(self, data: str | bytes) -> bytearray:
        """The answer grows in place, since each copy of the whole would hold up other games."""
        with Deadline(self._limits) as deadline:
            chunks, is_list = await self._dispatcher.executors_for([]).in_process(_chunks_of, data, self._limits)
            answer = bytearray(b"[" * is_list)
            for index, chunk in enumerate(chunks):
                answer += b"," * (index > 0) + await self._in_thread(pickle.loads(chunk), deadline, True)
        answer += b"]" * is_list
        return answer

    async def _in_thread(self, requests: list[Any], deadline: Deadline, is_batch: bool) -> bytes:
        executors = self._dispatcher.executors_for(self._brains_of(requests), is_batch)
        return await executors.in_thread(deadline.bounding, self._replies, requests)

    def _brains_of(self, requests: list[Any]) -> list[Brain]:
        names = {name for each in requests if isinstance(each, dict) and isinstance(name := each.get("brain"), str)}
        return [entry.brain for name in names if (entry := self._entries.get(normalised(name))) and entry.brain]

    def _replies(self, requests: list[Any]) -> bytes:
        return b",".join([written(self._reply(each)) for each in requests])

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
            key = agent_key(normalised(name), address["id"])
            # A game that sends one struct for everything has "forget" in each request.
            if (forget := request.pop("forget", None)) is not None and forget is not False:
                return address | self._forget(key, forget, request)
            check_deadline()
            return address | self._decide(find_brain(self._entries, name, self._right), key, request)
        except ImpelError as error:
            return address | {"error": problem_of(error).body}

    def _forget(self, key: Key, forget: Any, request: dict[str, Any]) -> dict[str, Any]:
        if forget is not True or len(request) > 1:
            raise refusal("forget", 'To drop an agent, send only its "brain", its "id" and "forget": true.')
        return {"forgotten": self._states.forget(key)}

    def _decide(self, brain: Brain, key: Key, request: dict[str, Any]) -> dict[str, Any]:
        if is_detailed(request):
            options = self._explained_options + single_size(brain, request).options
            Size(0, options).check(self._limits)
            self._explained_options = options
        request.setdefault("state", self._states.recall(key))
        reply = self._dispatcher.heard(reply_to, brain, request)
        self._states.keep(key, reply["state"])
        self._metrics.count_decisions(brain.name, 1)
        return reply


def _requests_in(data: str | bytes, limits: Limits) -> tuple[list[Any], bool]:
    """With whether they came as a list."""
    if not isinstance(parsed := fields.as_list(parse_json(data)), list):
        return [parsed], False
    if len(parsed) > limits.agents:
        raise refusal("", f"There are {len(parsed):,} requests, over {limits.exceeded('agents', 'agents')}")
    return parsed, True


def _chunks_of(data: str | bytes, limits: Limits) -> tuple[list[bytes], bool]:
    """Pickled lists of its requests. The server opens one at a time, and so never holds the GIL for long."""
    requests, is_list = _requests_in(data, limits)
    step = max(1, len(requests) * LARGE_BYTES // len(data))
    try:
        return [pickle.dumps(requests[first : first + step]) for first in range(0, len(requests), step)], is_list
    except RecursionError:
        raise refusal("", "This is nested too deeply.") from None


def _agent_id(given: Any) -> Any:
    if given is None:
        raise refusal("id", "On a stream, each request has its agent's id, under which the state is kept.")
    try:
        return _read_id(given)
    except ValidationError as failure:
        raise RequestError(fields.field_errors(failure, "id")) from None
