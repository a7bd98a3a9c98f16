# yaml-language-server: $schema=../schemas/world.schema.json
impel: 1
description: >-
  Blue's commander weighs the balance of power in each region, and its order is an input of its soldiers.
  Red has the same soldiers and no commander, so each guards a region of its own.
seconds: 120

map: |
  ##################################
  #..............#.................#
  #..............#.....X...........#
  #b.......##......................#
  #b.......##..............##.....r#
  #bC............X.........##.....r#
  #b.......##..............##.....r#
  #b.......##......................#
  #..............#.....X...........#
  #..............#.................#
  ##################################

objects:
  region:
    at: X
    radius: 1
    colour: "#d9c400"
    gauge: control
    senses: {blue: {range: 3}, red: {range: 3}}
    quantities:
      ours: 0
      theirs: 0
      control: {range: [-1, 1], drift: "0.3 * clamp(ours - theirs, -1, 1)"}
    each_tick: {ours: count(blue), theirs: count(red)}

agents:
  commander:
    brain: commander
    at: C
    colour: "#6f5bd0"
    quantities:
      order: {type: vector, start: position}
    senses:
      region: {delay: 1}
      blue:
    inputs: {army: count(blue)}
    actions:
      attack: {during: {order: target.position}}
      defend: {during: {order: target.position}}

  blue: &soldier
    brain: trooper
    at: b
    count: 12
    colour: "#0072b2"
    radius: 0.25
    speed: 2
    gauge: health
    quantities: &life
      health: {range: [0, 100], start: 100}
    senses:
      enemy: {of: red, range: 5, line_of_sight: true, nearest: 4}
      friend: {of: blue, range: 0.7, nearest: 3}
      commander:
    inputs: {order: "mean(commander.order, position)"}
    actions:
      march: {go: output.goal}
      shoot: {takes: 1, effects: {target.health: "target.health - lerp(0, 20, random())"}}
    # They keep a little apart.
    velocity: velocity + sum(flee(position, friend.position, 3 * (0.7 - friend.distance)))
    remove_if: health <= 0

  red:
    <<: *soldier
    at: r
    colour: "#d55e00"
    quantities: {<<: *life, duty: floor(3 * random())}
    senses:
      enemy: {of: blue, range: 5, line_of_sight: true, nearest: 4}
      friend: {of: red, range: 0.7, nearest: 3}
      region: {where: floor(region.position.y / 3.5) == duty}
    inputs: {order: "mean(region.position, position)"}

spawners:
  blue_reserves: {kind: blue, at: b, every: 3, when: count(blue) < 12}
  red_reserves: {kind: red, at: r, every: 3, when: count(red) < 12}

metrics:
  lead: {value: sum(region.control), over_time: mean, description: "Regions held by blue, less those held by red."}
