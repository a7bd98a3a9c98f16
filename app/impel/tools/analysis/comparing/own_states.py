"""Gives each version of a brain its own state along a recording.

The recorded states alone would hide every change to what is written into them, such as a cooldown or a half-life.
"""

from collections.abc import Sequence
from typing import Any

from impel.compiler.state_table import kind_of
from impel.runtime.brain import Brain
from impel.runtime.decisions import Decision
from impel.tools.analysis.sampling.samples import Request

_MEMORY = ("memory", "memories")


class OwnStates:
    def __init__(self, brains: Sequence[Brain]) -> None:
        self._brains = brains
        # By the agent's id: each brain's latest decision.
        self._latest: dict[str, list[Decision]] = {}

    def requests(self, recorded: Request) -> list[Request]:
        """The recording's next request, for each brain. Raises RequestError if any refuses it."""
        agent, state = repr(recorded.get("id")), recorded.get("state")
        latest = self._latest.pop(agent, [])
        # None follows a gap, and in a recording of yet another version.
        played = next((each for each in latest if _is_same(each.state, state)), None)
        states = [_carried(each, played) for each in latest] if played else [state] * len(self._brains)
        own = [
            addressed(recorded | {"state": each} if each else recorded, brain.name)
            for brain, each in zip(self._brains, states, strict=True)
        ]
        self._latest[agent] = [brain.decide(**each) for brain, each in zip(self._brains, own, strict=True)]
        return own


def addressed(request: Request, brain: str) -> Request:
    """Two files that are compared are one brain, whatever they are called."""
    state = request.get("state")
    return {**request, "state": {**state, "brain": brain}} if state and isinstance(state, dict) else request


def _is_same(state: dict[str, Any], recorded: Any) -> bool:
    return isinstance(recorded, dict) and state | {"brain": ""} == recorded | {"brain": ""}


def _carried(own: Decision, played: Decision) -> dict[str, Any]:
    """The game never saw another choice, nor reports on it, so after one only the memory is kept."""
    if _choices(own) == _choices(played):
        return own.state
    kept = {key: value for key, value in own.state.items() if kind_of(key) in _MEMORY}
    return {key: value for key, value in played.state.items() if kind_of(key) not in _MEMORY} | kept


def _choices(decision: Decision) -> list[tuple[Any, ...]]:
    layers = decision.layers or {"": decision.to_dict()}
    return [(each["action"], each.get("targets") or each["target"], each["started"]) for each in layers.values()]
