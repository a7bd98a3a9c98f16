# yaml-language-server: $schema=../schemas/world.schema.json
impel: 1
description: A crowd splits between the stairs and the escalator. Longer stairs shift it.
seconds: 120

map: |
  ##############################
  #.........################...#
  #........S...................#
  #E........################...#
  #E........################...#
  #E........################...#
  #........L...................#
  #.........################...#
  ##############################

quantities:
  stairs_length: 10
  by_stairs: 0
  by_escalator: 0

values:
  on_stairs: count(commuter.route == stairs)
  on_escalator: count(commuter.route == escalator)

objects:
  stairway: {at: S, colour: "#0072b2", boxes: [[0.5, -0.5, 16, 1]]}
  moving_stairs: {at: L, colour: "#e69f00", boxes: [[0.5, -0.5, 16, 1]]}

agents:
  commuter:
    brain: traveller
    speed: 4
    radius: 0.25
    quantities:
      route: {values: [none, stairs, escalator]}
      vigour: lerp(0.8, 1.2, random())
    senses: {stairway: , moving_stairs: }
    inputs: {is_aboard: route != none}
    actions:
      stairs: {target: stairway, go: target.position, within: 0.3, effects: {route: stairs}}
      escalator: {target: moving_stairs, go: target.position, within: 0.3, effects: {route: escalator}}
      # The stairs are always drawn 16 cells long, so longer ones are crossed more slowly.
      ride:
        steer: vector(16 * vigour / max(stairs_length, 1) if route == stairs else 2.5, 0)
    remove_if: position.x > 28
    on_remove:
      effects: {by_stairs: by_stairs + (route == stairs), by_escalator: by_escalator + (route == escalator)}

spawners:
  arrivals: {kind: commuter, at: E, every: "lerp(0.3, 1.3, random())"}

metrics:
  passed: by_stairs + by_escalator
  stairs_share: by_stairs / (by_stairs + by_escalator)
  crowd: {value: count(commuter), over_time: mean}
