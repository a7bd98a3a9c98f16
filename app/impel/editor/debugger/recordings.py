"""A bounded recording of one brain's decisions, kept as the lines that it is saved as."""

import threading
from collections import deque
from collections.abc import Mapping
from heapq import merge
from typing import Any, NamedTuple

import orjson

from impel.errors import refusal
from impel.formats.recordings import agent_name, entry_text, read_entries
from impel.wording import listed, quoted

# What a line takes in memory besides its text.
_OVERHEAD = 200
_MOST_VIEWERS = 4


class Line(NamedTuple):
    number: int
    agent: str
    action: str | None
    text: bytes


class Excerpt(NamedTuple):
    """What one recording hands to another."""

    lines: list[Line]
    is_sampled: bool
    refusals: int
    last_refusal: str


class _LineBuffer:
    """Drops its oldest lines to stay within `room`."""

    def __init__(self, room: int) -> None:
        self.lines: deque[Line] = deque()
        self.size = 0
        self._room = room

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.size += len(line.text) + _OVERHEAD
        while self.size > self._room:
            self.size -= len(self.lines.popleft().text) + _OVERHEAD

    def emptied(self) -> list[Line]:
        lines, self.lines, self.size = list(self.lines), deque(), 0
        return lines


class Recording:
    """The agents that are followed have half of the room to themselves, so that a crowd does not push them out."""

    def __init__(self, brain: str, room: int) -> None:
        self.brain = brain
        # By viewer.
        self.followed: dict[str, str] = {}
        self.is_sampled = False
        self.refusals = 0
        self.last_refusal = ""
        # What its viewers should know of recordings that were dropped.
        self.losses: list[str] = []
        self._count = 0
        self._crowd, self._own = _LineBuffer(room // 2), _LineBuffer(room // 2)
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @property
    def size(self) -> int:
        """In bytes."""
        return self._crowd.size + self._own.size

    def rename(self, brain: str) -> None:
        """In its lines too, since a file that holds two names opens as the recording of one."""
        old, new = (b'"brain":' + orjson.dumps(name) for name in (self.brain, brain))
        with self._lock:
            self.brain = brain
            for line in merge(self._crowd.emptied(), self._own.emptied()):
                self._store(line._replace(text=line.text.replace(old, new, 1)))

    def add(self, at: float, request: Mapping[str, Any], reply: Mapping[str, Any]) -> None:
        try:
            text = entry_text(self.brain, at, request, reply)
        except TypeError:
            # Nested deeper than can be written, under a name that the brain ignores.
            return
        agent = agent_name(request.get("id"))
        with self._lock:
            self._count += 1
            self._store(Line(self._count, agent, reply.get("action"), text))

    def take(self) -> Excerpt:
        """Its lines are gone afterwards."""
        with self._lock:
            lines = list(merge(self._crowd.emptied(), self._own.emptied()))
        return Excerpt(lines, self.is_sampled, self.refusals, self.last_refusal)

    def extend(self, excerpt: Excerpt) -> None:
        self.is_sampled |= excerpt.is_sampled
        self.refusals += excerpt.refusals
        self.last_refusal = excerpt.last_refusal or self.last_refusal
        for line in excerpt.lines:
            # Line by line, since the event loop takes this lock too.
            with self._lock:
                self._count += 1
                self._store(line._replace(number=self._count))

    def _store(self, line: Line) -> None:
        (self._own if line.agent in self.followed.values() else self._crowd).add(line)

    def follow(self, viewer: str, agent: str) -> None:
        with self._lock:
            if self.followed.get(viewer) != agent:
                others = [pair for pair in self.followed.items() if pair[0] != viewer]
                self.followed = dict([*others[1 - _MOST_VIEWERS :], (viewer, agent)])
                for line in merge(self._crowd.emptied(), self._own.emptied()):
                    self._store(line)

    def lines(self) -> list[Line]:
        """Oldest first."""
        with self._lock:
            buffers = list(self._crowd.lines), list(self._own.lines)
        return list(merge(*buffers))


def read_recording(data: bytes, brain: str, encoding: str | None = None) -> tuple[Recording, list[str]]:
    entries, remarks = read_entries(data, encoding=encoding)
    if not entries:
        raise refusal("", f"This file holds no recorded decision. {' '.join(remarks[:1])}".strip())
    brains = list(dict.fromkeys(entry["brain"] for entry in entries))
    kept = brain if brain in brains else brains[0]
    if brains != [brain]:
        remarks.append(f"It was recorded from {listed(map(quoted, brains[:5]))}. Those of {quoted(kept)} are shown.")
    # The body's limit has bounded it, and a file must open whole.
    recording = Recording(kept, 8 * (len(data) + _OVERHEAD * len(entries)))
    for entry in entries:
        if entry["brain"] == kept:
            recording.add(entry["at"], entry["request"], entry["reply"])
    return recording, remarks
