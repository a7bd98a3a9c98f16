"""Steering behaviours. Each gives the velocity that an agent wants, from arithmetic that every runtime has."""

import math
from itertools import pairwise

from impel.compiler import vectors as v
from impel.compiler.graph import Graph, Node
from impel.compiler.vectors import Vector
from impel.engine.program import AGENT, NOTHING, Op

# A part of a unit vector that is shorter than this is rounding, and points nowhere.
_NOISE = 1e-6


def seek(graph: Graph, position: Vector, goal: Vector, speed: Node) -> Vector:
    return v.scaled(graph, v.unit(graph, v.minus(graph, goal, position)), speed)


def flee(graph: Graph, position: Vector, threat: Vector, speed: Node) -> Vector:
    return seek(graph, threat, position, speed)


def arrive(graph: Graph, position: Vector, goal: Vector, speed: Node, slowing_distance: Node) -> Vector:
    return seek(graph, position, goal, _slowed(graph, speed, v.distance(graph, position, goal), slowing_distance))


def pursue(graph: Graph, position: Vector, target: Vector, target_velocity: Vector, speed: Node) -> Vector:
    # A target that approaches is met sooner. Led by the whole time, it could be looked for behind the pursuer.
    approach = v.dot(graph, target_velocity, v.unit(graph, v.minus(graph, position, target)))
    closing = graph.add(speed, graph.apply(Op.MAXIMUM, approach, graph.constant(0.0)))
    return seek(graph, position, _led(graph, position, target, target_velocity, closing), speed)


def evade(graph: Graph, position: Vector, threat: Vector, threat_velocity: Vector, speed: Node) -> Vector:
    # At half the time that the two could need to meet, the threat is not yet past. Fleeing from a point behind
    # the agent would be running at it.
    closing = graph.scale(graph.add(speed, v.length(graph, threat_velocity)), 2.0)
    return flee(graph, position, _led(graph, position, threat, threat_velocity, closing), speed)


def intercept(graph: Graph, position: Vector, target: Vector, target_velocity: Vector, speed: Node) -> Vector:
    """Matches the target's speed across the line of sight, and spends the rest on closing along it."""
    sight = v.unit(graph, v.minus(graph, target, position))
    drift = v.across(graph, target_velocity, sight)
    spare = graph.subtract(graph.multiply(speed, speed), v.dot(graph, drift, drift))
    closing = graph.apply(Op.SQRT, spare)
    can_meet = graph.both(graph.at_least(spare, 0), graph.apply(Op.LESS, v.dot(graph, target_velocity, sight), closing))
    course = v.plus(graph, drift, v.scaled(graph, sight, closing))
    return v.chosen(graph, can_meet, course, pursue(graph, position, target, target_velocity, speed))


def wander(graph: Graph, velocity: Vector, speed: Node, turn: Node, up: Vector, draw: Node) -> Vector:
    up = v.unit(graph, up)
    level = v.across(graph, velocity, up)
    is_moving = graph.apply(Op.LESS, graph.scale(v.length(graph, velocity), _NOISE), v.length(graph, level))
    ahead = v.chosen(graph, is_moving, v.unit(graph, level), _square_to(graph, up))
    angle = graph.multiply(
        graph.line(draw, x_shift=0.5, slope=2), graph.where(is_moving, turn, graph.constant(math.pi))
    )
    turned = _blend(graph, ahead, graph.apply(Op.COS, angle), v.cross(graph, up, ahead), graph.apply(Op.SIN, angle))
    return v.scaled(graph, turned, speed)


def follow(graph: Graph, position: Vector, speed: Node, look_ahead: Node, *waypoints: Vector) -> Vector:
    """Heads for the point that lies `look_ahead` along the path from where the path is nearest."""
    legs, total, least, reached = [], graph.constant(0.0), graph.constant(-NOTHING), graph.constant(0.0)
    for start, end in pairwise(waypoints):
        direction, size = v.unit(graph, v.minus(graph, end, start)), v.distance(graph, start, end)
        along = _within(graph, v.dot(graph, v.minus(graph, position, start), direction), size)
        gap = v.distance(graph, position, v.plus(graph, start, v.scaled(graph, direction, along)))
        reached = graph.where(graph.apply(Op.LESS_OR_EQUAL, gap, least), graph.add(total, along), reached)
        least = graph.apply(Op.MINIMUM, gap, least)
        legs.append((direction, size, total))
        total = graph.add(total, size)
    is_loop = graph.equals(v.distance(graph, waypoints[0], waypoints[-1]), 0)
    ahead = graph.add(reached, look_ahead)
    ahead = graph.where(is_loop, graph.apply(Op.MODULO, ahead, total), ahead)
    goal = waypoints[0]
    for direction, size, before in legs:
        goal = v.plus(graph, goal, v.scaled(graph, direction, _within(graph, graph.subtract(ahead, before), size)))
    is_ending = graph.apply(Op.LESS_OR_EQUAL, total, ahead)
    slowed = _slowed(graph, speed, v.distance(graph, position, goal), look_ahead)
    return seek(graph, position, goal, graph.where(is_ending, slowed, speed))


def avoid(
    graph: Graph,
    position: Vector,
    velocity: Vector,
    centre: Vector,
    radius: Node,
    look_ahead: Node,
    up: Vector,
    domain: int,
) -> Vector:
    """Turns the velocity onto the tangent of the nearest sphere in its way. `domain` is that of the spheres."""
    offset, heading = v.minus(graph, centre, position), v.unit(graph, velocity)
    span = v.length(graph, offset)
    gap = graph.subtract(span, radius)
    is_ahead = graph.both(graph.above(v.dot(graph, offset, heading), 0), graph.apply(Op.LESS, gap, look_ahead))
    is_in_way = graph.both(is_ahead, graph.apply(Op.LESS, v.length(graph, v.across(graph, offset, heading)), radius))
    if domain != AGENT:
        urgency = graph.where(is_in_way, graph.scale(gap, -1), graph.constant(NOTHING))
        nearest = graph.over_members(Op.POSITION_OF_GREATEST, urgency, domain)
        offset = tuple(graph.at_member(part, nearest) for part in offset)
        radius, span, is_in_way = graph.at_member(radius, nearest), v.length(graph, offset), graph.at_least(nearest, 0)
    toward = v.unit(graph, offset)
    side = _first_direction(
        graph, v.across(graph, heading, toward), v.cross(graph, v.unit(graph, up), toward), _square_to(graph, toward)
    )
    sine = graph.apply(Op.MINIMUM, graph.divide(radius, span), graph.constant(1.0))
    cosine = graph.apply(Op.SQRT, graph.complement(graph.multiply(sine, sine)))
    tangent = v.scaled(graph, _blend(graph, toward, cosine, side, sine), v.length(graph, velocity))
    return v.chosen(graph, is_in_way, tangent, velocity)


def _led(graph: Graph, position: Vector, target: Vector, velocity: Vector, speed: Node) -> Vector:
    """Where the target will be by the time that the gap would be closed at this speed."""
    return v.plus(graph, target, v.scaled(graph, velocity, graph.divide(v.distance(graph, position, target), speed)))


def _slowed(graph: Graph, speed: Node, remaining: Node, slowing_distance: Node) -> Node:
    is_near = graph.apply(Op.LESS, remaining, slowing_distance)
    return graph.where(is_near, graph.multiply(speed, graph.divide(remaining, slowing_distance)), speed)


def _within(graph: Graph, x: Node, most: Node) -> Node:
    return graph.apply(Op.MINIMUM, graph.apply(Op.MAXIMUM, x, graph.constant(0.0)), most)


def _blend(graph: Graph, a: Vector, share_of_a: Node, b: Vector, share_of_b: Node) -> Vector:
    return v.plus(graph, v.scaled(graph, a, share_of_a), v.scaled(graph, b, share_of_b))


def _square_to(graph: Graph, direction: Vector) -> Vector:
    """Some unit vector at right angles to a unit vector."""
    axes = v.constant(graph, 1, 0, 0), v.constant(graph, 0, 1, 0)
    return _first_direction(graph, *(v.across(graph, axis, direction) for axis in axes))


def _first_direction(graph: Graph, *candidates: Vector) -> Vector:
    found = candidates[-1]
    for candidate in reversed(candidates[:-1]):
        found = v.chosen(graph, graph.above(v.length(graph, candidate), _NOISE), candidate, found)
    return v.unit(graph, found)
