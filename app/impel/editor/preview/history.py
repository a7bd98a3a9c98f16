"""The steps that led up to a what-if, played again on the draft."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from impel.compiler.definitions.memory import start_of
from impel.editor.preview.what_if import WhatIf, repaired
from impel.editor.schemas.previews import Choice, MemoryPlot, PastStep, Series, Timeline
from impel.errors import RequestError
from impel.ir.keys import key_of, key_text
from impel.runtime.brain import Blueprint, Brain, blueprint_of
from impel.runtime.decisions import Decision

# Between steps, so that decay is drawn as the curve that it is.
_SAMPLES = 48
_MOST_LINES = 12


def choices_of(reply: Mapping[str, Any]) -> list[Choice]:
    """One for each layer."""
    return [_choice(name, layer) for name, layer in (reply.get("layers") or {"": reply}).items()]


def _choice(name: str, layer: Mapping[str, Any]) -> Choice:
    choice = Choice(
        layer=name,
        action=layer.get("action"),
        target=layer.get("target"),
        score=layer.get("score"),
        started=bool(layer.get("started")),
        held=bool(layer.get("held")),
    )
    if targets := layer.get("targets"):
        choice["targets"] = targets
    return choice


class History:
    def __init__(self, brain: Brain, steps: Sequence[Mapping[str, Any]], now: WhatIf) -> None:
        self._brain = brain
        self._played: list[tuple[dict[str, Any], Decision]] = []
        self.remarks: list[str] = []
        for number, step in enumerate(steps, 1):
            request, remarks = repaired(blueprint_of(brain), step)
            self.remarks += [f"Step {number}: {remark}" for remark in remarks]
            self._play(request)
        self.state = self._state_for(now.request)
        self._play(now.request)

    def _state_for(self, request: Mapping[str, Any]) -> Any:
        return request.get("state", self._played[-1][1].state if self._played else None)

    def _play(self, request: dict[str, Any]) -> None:
        asked = {**request, "state": self._state_for(request), "explain": not self._brain.actions}
        self._played.append((request, self._decide(asked)))

    def _decide(self, request: Mapping[str, Any]) -> Decision:
        return self._brain.decide(**{"seed": 0, **request})

    def timeline(self) -> Timeline:
        steps = [
            PastStep(
                request=request,
                choices=choices_of(decision.to_dict()),
                outputs=decision.outputs,
                values=decision.explain["values"] if decision.explain else {},
            )
            for request, decision in self._played
        ]
        blueprint = blueprint_of(self._brain)
        samples = list(self._samples()) if blueprint.definition.memory else []
        return Timeline(
            steps=steps,
            state=self.state,
            memory=[self._plot(blueprint, name, samples) for name in blueprint.definition.memory],
        )

    def _samples(self) -> Iterator[tuple[float, dict[str, Any]]]:
        """The agent's state at each step, and as it would have been between them."""
        times = [request.get("time", 0.0) for request, _ in self._played]
        span = max(times) - min(times)
        yield times[0], self._played[0][1].state
        for (first, last), ((request, decision), (_, following)) in zip(
            pairwise(times), pairwise(self._played), strict=True
        ):
            quiet = {**request, "state": decision.state, "events": None, "ended": None}
            count = int(np.ceil(_SAMPLES * (last - first) / span)) if last > first else 0
            for time in np.linspace(first, last, count + 1)[1:].tolist():
                try:
                    yield time, self._decide({**quiet, "time": time}).state
                except RequestError:
                    break
            yield last, following.state

    def _plot(self, blueprint: Blueprint, name: str, samples: list[tuple[float, dict[str, Any]]]) -> MemoryPlot:
        memory, group = blueprint.definition.memory[name], name.rpartition(".")[0]
        start, times = start_of(memory), [time for time, _ in samples]
        if not group:
            lines = [Series(name="", xs=times, ys=[state.get(f"memory:{name}", start) for _, state in samples])]
            return MemoryPlot(name=name, range=memory.range, lines=lines)
        # Out of sight, an entry keeps the value of its last sighting, so only members in sight are drawn.
        table = blueprint.definition.tables.get(group)
        sent = (str(member["id"]) for request, _ in self._played for member in request["targets"].get(group, ()))
        ids = dict.fromkeys(table.rows if table else sent)
        lines = []
        for member in list(ids)[:_MOST_LINES]:
            entries = [
                (time, state.get(f"memories:{name}", {}).get(key_text(key_of(member)))) for time, state in samples
            ]
            points = [(time, entry[0] if entry else start) for time, entry in entries if not entry or entry[1] == time]
            lines.append(Series(name=member, xs=[x for x, _ in points], ys=[y for _, y in points]))
        return MemoryPlot(name=name, range=memory.range, lines=lines)
