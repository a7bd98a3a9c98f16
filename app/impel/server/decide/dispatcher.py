"""Chooses where a request is decided: on the event loop, on a thread or in a worker process."""

import pickle
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from impel.errors import ImpelError
from impel.formats.json_requests import read_request
from impel.limits import Limits
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.deadline import Deadline
from impel.server.decide.deciding import Answer, decide_many, decide_one
from impel.server.decide.listener import Listener, Transcript
from impel.server.decide.sizes import Size, batch_size, is_detailed, single_size
from impel.server.executors import Executors
from impel.server.problems import HttpProblem, problem_of

_Result = TypeVar("_Result")

# More than this is left to a worker process, since parsing it or writing its reply would hold the GIL for too long.
LARGE_BYTES = 256 * 1024
_LARGE_MEMBERS, _LARGE_OPTIONS = 250_000, 2_500
_SMALL_BYTES = 16 * 1024
# Each member takes a few bytes and runs through the brain's instructions, so their product bounds the engine's work.
_SMALL_BYTES_BY_INSTRUCTIONS = 2_000_000
_BRAINS_IN_A_PROCESS = 8


def is_quick(brain: Brain, request: dict[str, Any], body_bytes: int) -> bool:
    """Whether one agent's request is sure to take a few milliseconds at most, and so may run on the event loop."""
    program = blueprint_of(brain).compiled.program
    is_small = body_bytes <= _SMALL_BYTES and body_bytes * len(program.instructions) <= _SMALL_BYTES_BY_INSTRUCTIONS
    return is_small and not program.is_open_ended and not is_detailed(request)


class Dispatcher:
    def __init__(self, limits: Limits, listener: Listener | None = None) -> None:
        self._limits = limits
        self._executors = {kind: Executors() for kind in product((False, True), repeat=2)}
        # The debugger, once the editor is mounted.
        self.listener = listener
        self._pickled: WeakKeyDictionary[Brain, bytes] = WeakKeyDictionary()

    def close(self) -> None:
        for each in self._executors.values():
            each.close()

    def executors_for(self, brains: Iterable[Brain], is_batch: bool = True) -> Executors:
        """One agent's request never queues behind a batch.

        An open-ended brain can use up the whole time limit, so such brains queue only behind one another.
        """
        is_open_ended = any(blueprint_of(brain).compiled.program.is_open_ended for brain in brains)
        return self._executors[is_open_ended, is_batch]

    async def answer(self, brain: Brain, body: bytes, is_batch: bool) -> Answer:
        if len(body) > LARGE_BYTES:
            return await self._in_process(brain, body, is_batch)
        request = read_request(body)
        if not is_batch and is_quick(brain, request, len(body)):
            return self.heard(decide_one, brain, request)
        size = _checked_size(brain, request, is_batch)
        if size.members > _LARGE_MEMBERS or size.options > _LARGE_OPTIONS:
            return await self._in_process(brain, body, is_batch)
        with Deadline(self._limits) as deadline:
            decide, executors = decide_many if is_batch else decide_one, self.executors_for([brain], is_batch)
            return await executors.in_thread(deadline.bounding, self.heard, decide, brain, request)

    def heard(
        self, decide: Callable[[Brain, Any, Transcript | None], _Result], brain: Brain, request: dict[str, Any]
    ) -> _Result:
        """Decides here and now, and tells the listener."""
        if not (self.listener and (transcript := self.listener.transcript_for(brain))):
            return decide(brain, request, None)
        try:
            return decide(brain, request, transcript)
        finally:
            self.listener.receive(brain, transcript)

    async def _in_process(self, brain: Brain, body: bytes, is_batch: bool) -> Answer:
        executors, deadline = self.executors_for([brain]), Deadline(self._limits)
        if brain not in self._pickled:
            self._pickled[brain] = await executors.in_thread(pickle.dumps, brain)
        transcript = self.listener.transcript_for(brain) if self.listener else None
        outcome, transcript = await executors.in_process(
            deadline.bounding, _answer_in_process, self._pickled[brain], body, is_batch, transcript
        )
        if self.listener and transcript:
            await executors.in_thread(self.listener.receive, brain, transcript)
        if isinstance(outcome, Answer):
            return outcome
        raise outcome


def _checked_size(brain: Brain, request: dict[str, Any], is_batch: bool) -> Size:
    size = (batch_size if is_batch else single_size)(brain, request)
    size.check(blueprint_of(brain).limits)
    return size


def _answer_in_process(
    pickled_brain: bytes, body: bytes, is_batch: bool, transcript: Transcript | None
) -> tuple[Answer | HttpProblem, Transcript | None]:
    """A refusal is returned, since the transcript must go back with it."""
    try:
        brain, request = _unpickled(pickled_brain), read_request(body)
        _checked_size(brain, request, is_batch)
        return (decide_many if is_batch else decide_one)(brain, request, transcript), transcript
    except ImpelError as error:
        return problem_of(error), transcript


@lru_cache(_BRAINS_IN_A_PROCESS)
def _unpickled(pickled_brain: bytes) -> Brain:
    brain: Brain = pickle.loads(pickled_brain)
    return brain
