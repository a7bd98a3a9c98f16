"""The first part of a tick: what each thing senses."""

from collections import defaultdict, deque

import numpy as np

from impel.tools.simulation.events import EventQueue, as_sent
from impel.tools.simulation.population import ID
from impel.tools.simulation.sightings import Sighting
from impel.tools.simulation.world import Sense, ThingKind
from impel.tools.simulation.world_state import WorldState

_NOBODY = np.zeros(0, np.int64)


class Senses:
    def __init__(self, world_state: WorldState, event_queue: EventQueue, noise: np.random.Generator) -> None:
        self._world_state, self._event_queue, self._noise = world_state, event_queue, noise
        # What is still on its way, by kind and sense.
        self._late: dict[tuple[str, str], deque[Sighting]] = defaultdict(deque)

    def recompiled(self) -> None:
        """What was sensed earlier may lack columns that a changed brain reads, so it is dropped."""
        self._late.clear()
        for sightings in self._world_state.sightings.values():
            sightings.clear()

    def sense(self) -> None:
        world_state = self._world_state
        for kind in world_state.world.kinds.values():
            for name, sense in kind.senses.items():
                sighting = self._now(kind, sense)
                if delay := world_state.ticks_in(sense.definition.delay):
                    (late := self._late[kind.name, name]).append(sighting)
                    sighting = late.popleft() if len(late) > delay else _nothing_like(sighting)
                    sighting = sighting.seen_by(world_state.things.ids[kind.name])
                before = world_state.sightings[kind.name].get(name) or _nothing_like(sighting)
                world_state.sightings[kind.name][name] = sighting
                self._raise(kind, sense, sense.definition.on_enter, sighting, before)
                self._raise(kind, sense, sense.definition.on_leave, before, sighting)

    def _now(self, kind: ThingKind, sense: Sense) -> Sighting:
        world_state, things, written = self._world_state, self._world_state.things, sense.definition
        observers, subjects = things.rows[kind.name], things.rows_of(sense.kinds)
        path = (*kind.path, "senses", sense.name)
        view = written.range, written.field_of_view, written.line_of_sight, None if sense.where else written.nearest
        if written.cells:
            bodies, subjects, viewers = world_state.cells.with_observers(things, observers)
            counts, places = world_state.near(path, viewers, subjects, *view, bodies)
            columns = {key: bodies[key][places] for key in sense.keys}
            if "is_taken" in columns:
                agents = things.rows_of(list(world_state.world.definition.agents))
                columns["is_taken"] = world_state.cells.are_taken(
                    columns[ID], things, agents, np.repeat(observers, counts)
                )
            sighting = world_state.sighting_of(kind.name, sense, counts, columns)
        else:
            counts, places = world_state.near(path, observers, subjects, *view)
            errors = self._noise.normal(0, written.noise, (2, len(places))) if written.noise else None
            sighting = world_state.sighting(kind.name, sense, counts, subjects[places], errors)
        if sense.where and written.nearest:
            sighting = sighting.nearest(written.nearest)
        if len(places) > (most := world_state.world.limits.members) and sighting.counts.max() > most:
            raise world_state.over_limit(path, f"what one {kind.name} senses here", "members", "members")
        return sighting

    def _raise(self, kind: ThingKind, sense: Sense, type_: str | None, having: Sighting, lacking: Sighting) -> None:
        """An event for each member that the one has and the other lacks, with the fields that its variables fill."""
        if type_ is None or (read := self._event_queue.fields_read(kind, type_)) is None:
            return
        if np.array_equal(having.pairs, lacking.pairs):
            return
        members = np.flatnonzero(~np.isin(having.pairs, lacking.pairs))
        fields = {"source": having.columns[ID][members].tolist()}
        for field in read:
            if variable := sense.variables.get(field.name):
                columns = [having.columns[key][members] for key in variable.keys(field.name)]
                fields[field.name] = as_sent(field, self._event_queue.values_of(variable, columns))
        for place, agent in enumerate(having.observers[having.owners[members]].tolist()):
            self._event_queue.send(agent, {"type": type_, **{name: values[place] for name, values in fields.items()}})


def _nothing_like(sighting: Sighting) -> Sighting:
    return Sighting(_NOBODY, _NOBODY, {key: column[:0] for key, column in sighting.columns.items()})
