"""The states that one stream keeps for its agents, within a limit on their number and one on their bytes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import orjson

from impel.errors import RequestError, refusal
from impel.limits import Limits

# A brain's name, and an agent's id.
Key: TypeAlias = tuple[str, str]


class States:
    """Each is kept as JSON, which has a size, costs the garbage collector nothing, and travels quickly."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._texts: dict[Key, bytes] = {}
        # Of the whole stream, even in a part that has been lent.
        self._agents = self._bytes = 0

    def recall(self, key: Key) -> Any:
        """None for a new agent. Raises if there is no room for one."""
        if (text := self._texts.get(key)) is not None:
            return orjson.loads(text)
        if self._agents >= self._limits.stream_agents:
            raise _full("id", f"This stream has reached {self._limits.exceeded('stream_agents', 'agents')}")
        return None

    def keep(self, key: Key, state: dict[str, Any]) -> None:
        """If there is no room, it raises and the agent stays as it was."""
        old, text = self._texts.get(key), orjson.dumps(state)
        size = self._bytes + (_size(key, text) if old is None else len(text) - len(old))
        if size > self._limits.stream_bytes:
            limit = self._limits.exceeded("stream_bytes", "bytes")
            raise _full("state", f"With this one, the stream's states and ids would be over {limit}")
        # A copy, since orjson's bytes hold on to the whole of a larger buffer.
        self._texts[key] = memoryview(text).tobytes()
        self._agents += old is None
        self._bytes = size

    def forget(self, key: Key) -> bool:
        if (text := self._texts.pop(key, None)) is None:
            return False
        self._agents -= 1
        self._bytes -= _size(key, text)
        return True

    def lend(self, keys: Iterable[Key]) -> "States":
        """A copy that serves for these agents alone. This one must not change until `take_back`."""
        part = States(self._limits)
        part._texts = {key: self._texts[key] for key in keys if key in self._texts}
        part._agents, part._bytes = self._agents, self._bytes
        return part

    def take_back(self, keys: Iterable[Key], part: "States") -> None:
        for key in keys:
            if (text := part._texts.get(key)) is None:
                self._texts.pop(key, None)
            else:
                self._texts[key] = text
        self._agents, self._bytes = part._agents, part._bytes


def _size(key: Key, text: bytes) -> int:
    return len(key[1].encode()) + len(text)


def _full(path: str, reason: str) -> RequestError:
    return refusal(path, f'Send "forget": true for agents that are gone. {reason}')
