impel: 1
description: A bird flaps through the gaps between pipes. Its network is there to be evolved.
tick: 0.05
seconds: 200

map: |
  ####################
  ....................
  ....................
  ....................
  ....................
  ....B...............
  ....................
  ....................
  ....................
  ....................
  ....................
  ####################

quantities: {passed: 0}

objects:
  # Its position is the middle of its gap.
  pipe:
    colour: "#009e73"
    passes_walls: true
    boxes: [[-0.6, -12, 1.2, 10.9], [-0.6, 1.1, 1.2, 10.9]]
    remove_if: position.x < 0
    quantities: {is_passed: false}
    each_tick:
      is_passed: position.x < 3.5
      passed: passed + (position.x < 3.5 and not is_passed)

agents:
  bird:
    brain: bird
    at: B
    colour: "#e69f00"
    quantities: {has_crashed: false}
    senses:
      pipe: {where: not pipe.is_passed}
    values:
      next_x: lowest(pipe.position.x, 20)
    inputs:
      gap_ahead: next_x - position.x
      gap_below: mean(pipe.position.y where pipe.position.x == next_x, 6) - position.y
    actions:
      flap: {steer: "vector(0, -7)"}
    velocity: velocity + vector(0, 22) * tick
    contacts:
      crash: {with: pipe, effects: {has_crashed: true}}
    remove_if: has_crashed or is_blocked

spawners:
  pipes:
    kind: pipe
    at: [20, 6]
    every: 1.5
    effects: {position.y: "lerp(3.5, 8.5, random())", velocity: "vector(-6, 0)"}

end_if: count(bird) == 0 or passed >= 120

metrics:
  pipes: passed
  survived: time
