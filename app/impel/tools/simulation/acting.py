"""The third part of a tick: agents do what their brains chose."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from impel.ir.program import LEAST_SLACK
from impel.runtime.brain import blueprint_of
from impel.runtime.decisions import BatchLayer
from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.deciding import DecidedBatch
from impel.tools.simulation.effects import Applier
from impel.tools.simulation.events import EventQueue
from impel.tools.simulation.population import ID, IS_STEERED, ROUTE
from impel.tools.simulation.space.routes import ROUTE_WIDTH, Walk
from impel.tools.simulation.table_rows import row_columns
from impel.tools.simulation.world import Act, Effects, ThingKind, Variable
from impel.tools.simulation.world_state import Subjects, WorldState, chosen_key


class Activity(NamedTuple):
    """The columns of what agents are doing in one layer."""

    # The action's position from 1, or 0 once it has ended.
    doing: str
    # Its target's id.
    aim: str
    since: str
    worked: str
    route: str

    @classmethod
    def of(cls, layer: str) -> "Activity":
        return cls(f":doing:{layer}", f":aim:{layer}", f":since:{layer}", f":worked:{layer}", ROUTE + layer)


def layers_of(decided: DecidedBatch) -> dict[str, BatchLayer]:
    return decided.decision.layers or {"": decided.decision}


class Actors:
    def __init__(self, world_state: WorldState, event_queue: EventQueue, applier: Applier) -> None:
        self._world_state, self._event_queue, self._applier = world_state, event_queue, applier
        # By kind, action and status.
        self.endings: Counter[tuple[str, str, str]] = Counter()

    def act(self, kind: ThingKind, decided: DecidedBatch) -> None:
        assert kind.binding
        things, places = self._world_state.things, decided.places[kind.name]
        rows = things.rows[kind.name]
        # Last to first, so that the first layer has the last word on the velocity and the outputs.
        for name, layer in reversed(layers_of(decided).items()):
            self._keep_outputs(decided, layer, rows, places)
            chosen, activity = layer.action_index[places], Activity.of(name)
            is_fresh = layer.started[places] | (things[activity.doing][rows] != chosen + 1)
            things[activity.doing][rows] = chosen + 1
            if activity.route not in things:
                things[activity.route] = np.zeros((things.size, ROUTE_WIDTH))
            if len(fresh := rows[is_fresh]):
                things[activity.worked][fresh] = things[activity.aim][fresh] = 0
                things[activity.since][fresh], things[activity.route][fresh] = self._world_state.time, 0
            for position in np.flatnonzero(np.bincount(chosen + 1)[1:]).tolist():
                if act := kind.binding.acts.get(position):
                    doers = np.flatnonzero(chosen == position)
                    if (act.sense or act.chosen) and len(starters := doers[is_fresh[doers]]):
                        self._start(kind, act, name, decided, starters)
                    doing = rows if len(doers) == len(rows) else rows[doers]
                    done, failed = self._perform(kind, act, name, doing)
                    for ended, status in ((done, "done"), (failed, "failed")):
                        if len(ended):
                            things[activity.doing][ended] = 0
                            self._event_queue.report(ended, decided.brain.actions[position], status)
                            self.endings[kind.name, decided.brain.actions[position], status] += len(ended)

    def _keep_outputs(self, decided: DecidedBatch, layer: BatchLayer, rows: Array, places: slice) -> None:
        """One that the chosen action does not return keeps its last value."""
        for output in blueprint_of(decided.brain).compiled.outputs:
            variable, world_state = Variable.of(output), self._world_state
            parts = variable.columns(layer.outputs[output.name][places], world_state.world.enum_names)
            is_returned = output.actions is None or np.isin(layer.action_index[places], list(output.actions))
            for key, part in zip(variable.keys(f"output.{output.name}"), parts, strict=True):
                column = world_state.things[key]
                column[rows] = part if is_returned is True else np.where(is_returned, part, column[rows])

    def _start(self, kind: ThingKind, act: Act, layer_name: str, decided: DecidedBatch, starters: Array) -> None:
        """Notes their targets' ids, or 0, and what the action reads of the members that it was chosen for."""
        world_state, things, layer = self._world_state, self._world_state.things, layers_of(decided)[layer_name]
        rows, sightings = things.rows[kind.name][starters], world_state.sightings[kind.name]
        tables = {table.name: table for table in blueprint_of(decided.brain).compiled.tables}

        @cache
        def members(group: str) -> tuple[Mapping[str, Array], Array]:
            """A group's columns, and each starter's row there, or -1. A sense that it is not for gives its nearest."""
            indices = (
                layer.target_indices[group] if group in act.groups[1:] and layer.target_indices else layer.target_index
            )
            positions = indices[decided.places[kind.name]][starters] * (group in act.groups)
            if group in tables:
                return row_columns(tables[group], world_state.world.enum_names), positions
            sighting = sightings[group]
            is_there = (positions >= 0) & (positions < sighting.counts[starters])
            return sighting.columns, np.where(is_there, sighting.starts[starters] + positions, -1)

        wanted = [(chosen_key(layer_name, group, key), group, key) for _, key, group in act.chosen]
        for column, group, key in [*wanted, *[(Activity.of(layer_name).aim, act.sense, ID)] * bool(act.sense)]:
            columns, places = members(group)
            things[column][rows] = np.append(columns[key], 0)[places]

    def _perform(self, kind: ThingKind, act: Act, layer: str, rows: Array) -> tuple[Array, Array]:
        """The rows for which it is done, and those for which it has failed."""
        world_state, things, written = self._world_state, self._world_state.things, act.definition
        activity = Activity.of(layer)
        # One whose target is gone reads some other row, and fails whatever that gives.
        partners = things.find(things[activity.aim][rows]) if act.sense else None
        subjects = Subjects(kind.name, rows, partners, things[activity.since][rows], layer)
        fails, goal_x, goal_y, reach, speed, seconds, *steering = world_state.evaluate(act.orders, subjects)
        has_failed = fails >= 0.5 if partners is None else (fails >= 0.5) | (partners < 0)
        working = np.flatnonzero(~has_failed)
        if written.steer or written.go:
            things[IS_STEERED][rows[working]] = 1
        if written.steer:
            things["velocity.x"][rows[working]], things["velocity.y"][rows[working]] = (v[working] for v in steering)
        if written.go or written.within:
            orders = np.column_stack([goal_x, goal_y, reach, speed])[working]
            manner = world_state.tick, kind.definition.passes_walls, written.go is not None
            outcomes = world_state.geometry.walk(things, rows[working], things[activity.route], orders, *manner)
            has_failed[working[outcomes == Walk.NO_WAY]] = True
            working = working[outcomes == Walk.ARRIVED]

        def undergoing(effects: Effects | None, places: Array) -> Array:
            """Those of the places for which the effects' turn did not fail."""
            if effects is None or not len(places):
                return places
            applied = self._applier.apply(effects, subjects.taken(places))
            has_failed[places[~applied]] = True
            return np.asarray(places[applied])

        working = undergoing(act.during, working)
        if not act.can_end or not len(working):
            return rows[:0], rows[has_failed]
        things[activity.worked][rows[working]] += world_state.tick
        done = working[things[activity.worked][rows[working]] >= seconds[working] - LEAST_SLACK]
        return rows[undergoing(act.finish, done)], rows[has_failed]
