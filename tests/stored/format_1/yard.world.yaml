# Every key of a world. No choice in it rests on a curve whose last digit differs between processors.
impel: 1
description: Hens peck and lay, while a ball rolls about.
map: |
  ..........
  .h..##..c.
  ....#.....
  .h.....c..
  ..........
tick: 0.125
seconds: 8
diagonals: false
curves:
  appetite: {points: [[0, 2], [10, 0.5]]}
quantities:
  eaten: 0
  bumps: {type: number, start: 0}
  hatched: 0
  light: {range: [0, 10], start: 10, drift: -0.5}
  season: {values: [spring, autumn], start: spring}
  is_open: {type: bool, start: true}
  gate: {type: vector, start: "vector(9.5, 0.5)"}
values:
  flock: count(hen)
each_tick: {is_open: light > 7}
objects:
  corn:
    at: c
    count: 3
    colour: gold
    radius: 0.25
    gauge: grains
    quantities: {grains: {range: [0, 3], start: 2}}
    values: {is_bare: grains < 1}
    remove_if: is_bare
    on_remove:
      effects: {eaten: eaten + 1}
      emit: {type: cluck, fields: {volume: 0.25}, range: 6}
      spawn: {kind: egg, set: {warmth: 1}}
  egg:
    quantities: {warmth: 0}
    each_tick: {warmth: warmth + tick}
    remove_if: warmth > 3
    on_remove: {effects: {hatched: hatched + 1}}
  ball:
    at: [1.5, 2.5]
    speed: 3
    keeps_velocity: true
    passes_walls: true
    velocity: vector(1, 0)
    boxes: [[-0.5, -0.5, 1, 1]]
    senses:
      hen: {range: 3}
    contacts:
      bump:
        with: [hen]
        if: is_open
        effects: {bumps: bumps + 1}
        emit: {type: cluck, fields: {volume: 1}}
        spawn: {kind: egg}
agents:
  hen:
    brain: hen
    at: h
    count: 3
    colour: brown
    speed: 3
    radius: 0.3
    boxes: [[-0.25, -0.25, 0.5, 0.5]]
    keeps_velocity: false
    passes_walls: false
    velocity: velocity
    gauge: belly
    quantities:
      belly: {range: [0, 10], start: 6 * random()}
      blur: 0
    values: {want: 10 - belly}
    inputs: {hunger: want}
    each_tick: {belly: belly - tick * appetite(belly) / 4, blur: "mean(glimpse.distance, 0)"}
    senses:
      corn: {where: corn.grains >= 1, nearest: 2}
      rolling:
        of: [ball]
        range: 4
        field_of_view: 360
        line_of_sight: true
        delay: 0.25
        on_enter: spotted
        on_leave: lost
      hearing: {of: [corn, hen], events: [cluck]}
      glimpse: {of: ball, noise: 0.25}
    contacts:
      warm: {with: egg, within: 0.5, effects: {other.warmth: other.warmth + 0.5}}
    actions:
      peck:
        go: target.position
        speed: 2.5
        within: 0.75
        takes: 0.5
        during: {belly: belly + tick}
        fails_if: target.grains < 1
        effects: {belly: belly + 4, target.grains: target.grains - 1}
      lay:
        takes: 0.5
        emit: {type: cluck, fields: {volume: 0.5}, range: 3}
        spawn: {kind: egg, set: {warmth: belly / 10}}
      stroll: {target: glimpse, steer: "seek(position, gate, 1)"}
    remove_if: age > 60
    on_remove: {effects: {season: autumn}}
spawners:
  sowing: {kind: corn, at: c, every: 2, count: 1, when: is_open, most: 2, effects: {grains: 3}}
end_if: flock == 0
metrics:
  eaten: eaten
  bumps: {value: bumps, over_time: last}
  hatched: hatched
  eggs: {value: count(egg), over_time: total}
  emptiest: {value: "lowest(hen.belly, 0)", over_time: lowest}
  fullest: {value: "highest(hen.belly, 0)", over_time: highest}
  blur: {value: "mean(hen.blur, 0)", over_time: mean}
