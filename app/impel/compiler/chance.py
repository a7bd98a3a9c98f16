"""Random draws: a hash of the seed, the agent, the time, the place in the brain and the member."""

from collections.abc import Callable

from impel.compiler.context import Context
from impel.compiler.graph import Node
from impel.documents.nodes import Path
from impel.engine.program import AGENT, Op

WHOLE_LIMIT = 2**53  # float64 holds every whole number below this

_FNV_OFFSET = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3
_MOST_KEYS, _LONGEST_KEPT_NAME = 65536, 128


class _Keys(dict[str | int, float]):
    """Remembers the keys of short names only, since a request chooses how long its ids are."""

    def __missing__(self, name: str | int) -> float:
        key = _computed_key(name)
        if len(self) >= _MOST_KEYS:
            self.clear()
        if len(str(name)) <= _LONGEST_KEPT_NAME:
            self[name] = key
        return key


# The number that stands for an id or a place.
key_of: Callable[[str | int], float] = _Keys().__getitem__


def _computed_key(name: str | int) -> float:
    """7 and "7" are both 7; other text gets its FNV-1a hash."""
    text = str(name)
    if text.isascii() and text.isdigit() and len(text) < 17 and str(int(text)) == text and int(text) < WHOLE_LIMIT:
        return float(text)
    state = _FNV_OFFSET
    for byte in text.encode("utf-8", "surrogatepass"):
        state = (state ^ byte) * _FNV_PRIME % 2**64
    return float(state >> 11)


def draw(context: Context, place: Path, domain: int) -> Node:
    """A number in [0, 1) for each row of `domain`."""
    graph, state = context.graph, context.state
    parts = [state.given("seed"), state.given("agent_key")]
    parts += [state.given("time") if context.draw_moment is None else context.draw_moment]
    parts += [graph.constant(key_of("/".join(map(str, place))))]
    if place[0] == "events":
        parts.append(state.given("event"))
    if domain != AGENT:
        parts.append(state.member_key(domain))
    return graph.scale(graph.fold(Op.HASH, parts), 1 / WHOLE_LIMIT)
