"""Carries events and reports to the agents' next decisions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from impel.compiler.variables import Input, Kind
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.requests.plain_lists import Array
from impel.schema.tables import NONE
from impel.tools.simulation.population import ID, KIND
from impel.tools.simulation.sightings import pairs_of
from impel.tools.simulation.world import Emission, ThingKind, Variable
from impel.tools.simulation.world_state import WorldState

Event = dict[str, Any]


def as_sent(variable: Input, values: list[Any]) -> list[Any]:
    """A world's "none" and its id 0 are a reference to nobody."""
    return [None if each in (NONE, 0) else each for each in values] if variable.of else values


class EventQueue:
    def __init__(self, world_state: WorldState, brains: Mapping[str, Brain], noise: np.random.Generator) -> None:
        self._world_state, self._noise = world_state, noise
        self.brains = brains
        # By the tick in which they arrive, then by agent.
        self._events: dict[int, dict[int, list[Event]]] = defaultdict(lambda: defaultdict(list))
        self._reports: dict[int, list[Event]] = defaultdict(list)

    def collect(self) -> tuple[Mapping[int, list[Event]], Mapping[int, list[Event]]]:
        """This tick's events, and the reports of actions that have ended, by agent."""
        reports, self._reports = self._reports, defaultdict(list)
        return self._events.pop(self._world_state.ticks, {}), reports

    def report(self, rows: Array, action: str, status: str) -> None:
        for agent in self._world_state.things[ID][rows].tolist():
            self._reports[agent].append({"action": action, "status": status})

    def fields_read(self, kind: ThingKind, type_: str) -> Sequence[Input] | None:
        """None if its brain has no handler for the event."""
        handler = kind.binding and blueprint_of(self.brains[kind.binding.brain]).compiled.handlers.get(type_)
        return handler.fields if handler else None

    def send(self, agent: int, event: Event, delay: int = 0) -> None:
        self._events[self._world_state.ticks + delay][agent].append(event)

    def values_of(self, variable: Variable, columns: Sequence[Array]) -> list[Any]:
        """As a request holds them."""
        if variable.kind is Kind.ENUM:
            return [self._world_state.world.enum_names[int(code)] for code in columns[0].tolist()]
        if variable.kind is Kind.TAGS:
            return [list(compress(variable.choices, row)) for row in np.stack(columns, axis=1).tolist()]
        return list((np.stack(columns, axis=1) if variable.kind is Kind.VECTOR else columns[0]).tolist())

    def emit(self, emission: Emission, kind: str, rows: Array, partners: Array | None, columns: list[Array]) -> None:
        things, parts = self._world_state.things, iter(columns)
        fields = {
            name: self.values_of(each, [next(parts) for _ in each.keys(name)]) for name, each in emission.fields.items()
        }
        roles = {"source": things[ID][rows].tolist()} | (
            {} if partners is None else {"target": things[ID][partners].tolist()}
        )
        for listener in self._world_state.world.kinds.values():
            if (read := self.fields_read(listener, emission.type)) is None:
                continue
            told, heard = (
                roles | {each.name: as_sent(each, fields[each.name]) for each in read if each.name in fields},
                set(),
            )
            for row, place, delay, noise in self._hearings(emission, kind, listener, rows, partners):
                if (row, place) not in heard:
                    heard.add((row, place))
                    event = {"type": emission.type, **{name: values[place] for name, values in told.items()}}
                    if noise and "position" in event and emission.fields["position"].kind is Kind.VECTOR:
                        event["position"] = (event["position"] + np.append(self._noise.normal(0, noise, 2), 0)).tolist()
                    self.send(things[ID].item(row), event, 1 + delay)

    def _hearings(
        self, emission: Emission, kind: str, listener: ThingKind, rows: Array, partners: Array | None
    ) -> Iterator[tuple[int, int, int, float]]:
        """Who hears which emitter, with the delay in ticks and the noise. The first way to hear it counts."""
        world_state = self._world_state
        if partners is not None:
            for place in np.flatnonzero(world_state.things[KIND][partners] == listener.index).tolist():
                yield partners.item(place), place, 0, 0.0
        observers = world_state.things.rows[listener.name]
        for name, sense in listener.senses.items():
            written = sense.definition
            if emission.type in written.events and (kind in sense.kinds or not sense.kinds):
                reach = min((each for each in (written.range, emission.range) if each is not None), default=None)
                path = (*listener.path, "senses", name)
                counts, places = world_state.near(
                    path, observers, rows, reach, written.field_of_view, written.line_of_sight
                )
                hearers = np.repeat(observers, counts)
                if sense.where:
                    sensed = world_state.sighting(listener.name, sense, counts, rows[places]).pairs
                    is_kept = np.isin(
                        pairs_of(world_state.things[ID][hearers], world_state.things[ID][rows[places]]), sensed
                    )
                    hearers, places = hearers[is_kept], places[is_kept]
                for row, place in zip(hearers.tolist(), places.tolist(), strict=True):
                    yield row, place, world_state.ticks_in(written.delay), written.noise
