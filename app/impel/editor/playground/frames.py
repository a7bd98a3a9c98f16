"""A running world, as the playground draws it."""

from itertools import compress

import numpy as np

from impel.compiler.variables import Kind
from impel.editor.schemas.playground import KindLook, Scene, Selection, Sensed, Things
from impel.editor.schemas.previews import Reading
from impel.ir.keys import WHOLE_LIMIT
from impel.runtime.requests.plain_lists import Array
from impel.tools.simulation.acting import Activity, layers_of
from impel.tools.simulation.loading import World
from impel.tools.simulation.population import ID, KIND
from impel.tools.simulation.simulation import Simulation
from impel.tools.simulation.space.routes import FIRST_BEND, MOST_BENDS, RouteHeader
from impel.tools.simulation.world import ThingKind, Variable
from impel.tools.simulation.world_state import WorldState

_MOST_MEMBERS = 200


def scene_of(world: World) -> Scene:
    compiled = world.compiled
    kinds = [
        KindLook(
            name=name,
            brain=kind.binding.brain if kind.binding else None,
            actions=list(world.brains[kind.binding.brain].actions) if kind.binding else [],
            colour=kind.definition.colour,
            radius=kind.definition.radius,
            boxes=kind.definition.boxes,
        )
        for name, kind in compiled.kinds.items()
    ]
    rows = ["".join(row) for row in np.where(compiled.terrain.walls, "#", ".").tolist()]
    return Scene(description=compiled.definition.description, tick=compiled.definition.tick, rows=rows, kinds=kinds)


def things_of(simulation: Simulation) -> Things:
    things = simulation.world_state.things
    actions, gauges = np.full(things.size, -1), np.full(things.size, -1.0)
    for decided in simulation.decided_batches.values():
        rows = things.find(decided.request["id"])
        for layer in reversed(layers_of(decided).values()):
            is_shown = (rows >= 0) & (layer.action_index >= 0)
            actions[rows[is_shown]] = layer.action_index[is_shown]
    for name, kind in simulation.world_state.world.kinds.items():
        if (gauge := kind.definition.gauge) and (ends := kind.quantities[gauge].range):
            gauges[things.rows[name]] = (things[gauge][things.rows[name]] - ends[0]) / (ends[1] - ends[0])
    return Things(
        id=things[ID].tolist(),
        kind=things[KIND].tolist(),
        x=_brief(things["position.x"]),
        y=_brief(things["position.y"]),
        heading=_brief(np.arctan2(things["heading.y"], things["heading.x"])),
        action=actions.tolist(),
        gauge=_brief(gauges),
    )


def selection_of(simulation: Simulation, id_: int | None) -> Selection | None:
    world_state, things = simulation.world_state, simulation.world_state.things
    if id_ is None or not 0 < id_ < WHOLE_LIMIT or (row := things.find(np.array([id_])).item()) < 0:
        return None
    kind = list(world_state.world.kinds.values())[things[KIND][row]]
    decided = simulation.decided_batches.get(kind.binding.brain) if kind.binding else None
    activities = [Activity.of(layer) for layer in layers_of(decided)] if decided else []
    activities = [each for each in activities if things[each.doing][row]]
    return Selection(
        id=id_,
        quantities={name: _reading(world_state, name, variable, row) for name, variable in kind.quantities.items()},
        senses=[_sensed(world_state, kind, name, id_) for name in kind.senses],
        path=next(filter(None, (_path(things[each.route][row]) for each in activities)), []),
        targets=[int(aim) for each in activities if (aim := things[each.aim][row])],
    )


def _brief(column: Array) -> list[float]:
    return list(column.round(3).tolist())


def _reading(world_state: WorldState, name: str, variable: Variable, row: int) -> Reading | bool:
    parts: list[float] = [world_state.things[key].item(row) for key in variable.keys(name)]
    if variable.kind is Kind.TAGS:
        return ", ".join(compress(variable.choices, parts)) or "no tags"
    if variable.kind is Kind.ENUM:
        return world_state.world.enum_names[int(parts[0])]
    return parts if variable.kind is Kind.VECTOR else parts[0] >= 0.5 if variable.kind is Kind.TRUTH else parts[0]


def _sensed(world_state: WorldState, kind: ThingKind, name: str, id_: int) -> Sensed:
    written, members = kind.senses[name].definition, []
    if sighting := world_state.sightings[kind.name].get(name):
        columns = sighting.seen_by(np.array([id_])).columns
        members = np.stack([columns["position.x"], columns["position.y"]], axis=1)[:_MOST_MEMBERS].round(3).tolist()
    return Sensed(
        name=name,
        range=written.range,
        field_of_view=written.field_of_view,
        line_of_sight=written.line_of_sight,
        members=members,
    )


def _path(route: Array) -> list[list[float]]:
    header = RouteHeader(*route[:FIRST_BEND].tolist())
    if not header.goal_cell:
        return []
    bends = route[FIRST_BEND:].reshape(-1, 2)[int(header.next_bend) : int(header.bend_count)]
    is_whole = header.bend_count < MOST_BENDS
    return [*bends.tolist(), *[[header.goal_x, header.goal_y]] * is_whole]
