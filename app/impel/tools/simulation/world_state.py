"""The state of a running world, which formulas read."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from impel.errors import ContentError
from impel.ir.program import AGENT, FIRST_GROUP, LEAST_SLACK
from impel.runtime.requests.plain_lists import Array
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.formulas import FormulaContext
from impel.tools.simulation.population import ID, POSITION, Population
from impel.tools.simulation.sightings import Sighting
from impel.tools.simulation.space.cells import Cells
from impel.tools.simulation.space.geometry import Geometry
from impel.tools.simulation.world import CompiledWorld, Formula, Holder, Sense


class Subjects(NamedTuple):
    """Whom a formula is about: some things of one kind, or with no kind the world, in which each kind is a group."""

    kind: str | None
    rows: Array
    partners: Array | None = None
    # When each one's action or touch began.
    since: Array | None = None
    # That of the action.
    layer: str = ""

    def taken(self, places: Array | list[int]) -> "Subjects":
        partners, since = (None if each is None else each[places] for each in (self.partners, self.since))
        return Subjects(self.kind, self.rows[places], partners, since, self.layer)


WORLD = Subjects(None, np.zeros(1, np.int64))


def chosen_key(layer: str, group: str, key: str) -> str:
    return f":chosen:{layer}:{group}:{key}"


class WorldState:
    def __init__(self, world: CompiledWorld, seed: int) -> None:
        self.world, self.seed = world, seed
        self.tick = world.definition.tick
        self.ticks = 0
        self.things = Population(list(world.kinds))
        # The world's own quantities and values.
        self.own: dict[str, float] = {":seed": seed, "time": 0.0}
        self.sightings: dict[str, dict[str, Sighting]] = {name: {} for name in world.kinds}
        self.geometry, self.cells = Geometry(world.terrain), Cells(world.terrain)
        self._contexts: dict[Formula, FormulaContext] = {}

    @property
    def time(self) -> float:
        return self.own["time"]

    def advance_clock(self) -> None:
        self.ticks += 1
        self.own["time"] = round(self.ticks * self.tick, 9)

    def ticks_in(self, seconds: float) -> int:
        return max(0, int(np.ceil((seconds - LEAST_SLACK) / self.tick)))

    def recompiled(self, world: CompiledWorld) -> None:
        self.world, self.geometry, self._contexts = world, Geometry(world.terrain), {}

    def over_limit(self, path: Path, what: str, limit: str, unit: str) -> ContentError:
        message = f"At {self.time:g} s, {what} is over {self.world.limits.exceeded(limit, unit)}"
        return ContentError([self.world.document.key_span(path).problem(message)])

    def evaluate(
        self, formula: Formula, subjects: Subjects = WORLD, sightings: Mapping[str, Sighting] | None = None
    ) -> list[Array]:
        kind, rows, partners, since, layer = subjects
        things, lengths, most = self.things, {AGENT: len(rows)}, [0] * formula.routine.program.group_count
        members: dict[str, tuple[Mapping[str, Array], Array | slice, Array]] = {}
        for name, domain in formula.groups.items():
            if kind is None:
                members[name] = things, things.rows[name], np.array([len(things.rows[name])])
            elif rows is things.rows[kind]:
                sighting = (sightings or self.sightings[kind])[name]
                members[name] = sighting.columns, slice(None), sighting.counts
            else:
                sighting = self.sightings[kind][name]
                counts, picked = sighting.members_of(things.rows[kind].searchsorted(rows))
                members[name] = sighting.columns, picked, counts
            lengths[domain] = int(members[name][2].sum())
            most[domain - FIRST_GROUP] = int(members[name][2].max(initial=0))
        if formula.combinations:
            self._check_combinations(
                formula, {formula.groups[name] - FIRST_GROUP: each[2] for name, each in members.items()}
            )
        columns: list[Array | float] = []
        for holder, key, group in formula.sources.values():
            if holder is Holder.OWN:
                columns.append(things[key][rows] if kind is not None or key != ID else 0.0)
            elif holder is Holder.MEMBERS:
                columns.append(members[group][0][key][members[group][1]])
            elif holder is Holder.WORLD:
                columns.append(self.own.get(key, 0.0))
            elif holder is Holder.KEPT:
                columns.append(self.own.get(key, 0.0) if kind is None else things[key][rows])
            elif holder is Holder.CHOSEN:
                columns.append(things[chosen_key(layer, group, key)][rows])
            elif holder is Holder.SINCE:
                columns.append(self.time if since is None else since)
            else:
                columns.append(members[group][2] if holder is Holder.COUNTS else things[key][partners])
        context = self._contexts.get(formula) or self._contexts.setdefault(formula, FormulaContext(formula))
        results = context.run(columns, lengths, most)
        for key in reversed(formula.kept):
            if kind is None:
                self.own[key] = results.pop().item()
            else:
                things[key][rows] = results.pop()
        return results

    def _check_combinations(self, formula: Formula, counts: Mapping[int, Array]) -> None:
        for groups, place in formula.combinations.items():
            if (
                np.prod([np.maximum(counts[group], 1.0) for group in groups], axis=0).max(initial=0)
                > self.world.limits.combinations
            ):
                raise self.over_limit(
                    tuple(place.split(".")), "what one expression combines here", "combinations", "combinations"
                )

    def sighting(self, kind: str, sense: Sense, counts: Array, members: Array, errors: Array | None = None) -> Sighting:
        """What a sense tells of these rows, less those that fail its `where`. `errors` are along x, and y."""
        columns = {key: self.things[key][members] for key in sense.keys - {"distance"}}
        for key, error in zip(POSITION, () if errors is None else errors, strict=False):
            columns[key] += error
        return self.sighting_of(kind, sense, counts, columns)

    def sighting_of(self, kind: str, sense: Sense, counts: Array, columns: dict[str, Array]) -> Sighting:
        things, observers = self.things, self.things.rows[kind]
        if "distance" in sense.keys:
            columns["distance"] = np.hypot(
                *(columns[key] - np.repeat(things[key][observers], counts) for key in POSITION)
            )
        sighting = Sighting(things.ids[kind], counts, columns)
        if sense.where is None:
            return sighting
        return sighting.filtered(
            self.evaluate(sense.where, Subjects(kind, observers), {sense.name: sighting})[0] >= 0.5
        )

    def near(
        self,
        path: Path,
        observers: Array,
        subjects: Array,
        reach: float | None,
        field_of_view: float = 360.0,
        needs_sight: bool = False,
        most: int | None = None,
        bodies: Population | None = None,
    ) -> tuple[Array, Array]:
        """How many subjects each observer has, and their places among `subjects`, nearest first.

        Both are rows of the things, unless other `bodies` are given.
        """
        limit = self.world.limits.batch_members
        sense = math.inf if reach is None else reach, math.radians(field_of_view / 2), needs_sight
        counts, places = self.geometry.neighbours(bodies or self.things, observers, subjects, *sense, most or 0, limit)
        if len(places) > limit:
            raise self.over_limit(path, "what this finds", "batch_members", "pairs")
        return counts, places
