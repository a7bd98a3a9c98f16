impel: 1
description: Stairs or escalator? The emptier one, unless the stairs are long.

inputs:
  on_stairs: {range: [0, 20]}
  on_escalator: {range: [0, 10]}
  stairs_length: {range: [0, 30]}

curves:
  elbow_room: {formula: polynomial, exponent: 2, x_shift: 1}   # (1 - crowding)^2

actions:
  stairs:
    combine: mean
    consider:
      - {input: on_stairs, curve: elbow_room}
      - {input: stairs_length, invert: true}
  escalator:
    consider:
      - {input: on_escalator, curve: elbow_room}

# Where both are packed and the stairs are long, neither scores.
decide: {utility: all, else: stairs}

scenarios:
  avoids a packed escalator:
    inputs: {on_stairs: 2, on_escalator: 8, stairs_length: 6}
    expect: {action: stairs, score: 0.805}
  rides when the stairs are long:
    inputs: {on_stairs: 2, on_escalator: 2, stairs_length: 30}
    expect: {action: escalator, score: 0.64}
  more than capacity counts as full:
    inputs: {on_stairs: 0, on_escalator: 25, stairs_length: 45}
    expect: {action: stairs, score: 0.5}
