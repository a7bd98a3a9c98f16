# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: A 2-6-1 network that decides when to flap.

inputs:
  gap_ahead: {range: [0, 16], description: How far ahead the next gap is.}
  gap_below: {range: [-8, 8], description: How far below the bird its middle is.}

networks:
  pilot:
    inputs: [gap_ahead / 10, gap_below / 4]
    layers:
      - activation: tanh
        weights: [[0, 1], [0.1, 0], [0, 0.1], [0.1, 0.1], [-0.1, 0], [0, -0.1]]
        biases: [0.15, 0, 0, 0, 0, 0]
      - activation: sigmoid
        weights: [[-3, 0.01, 0.01, 0.01, 0.01, 0.01]]
        biases: [0]
    outputs: [lift]

actions: {flap: , glide: }

decide: {if: lift > 0.5, then: flap, else: glide}

scenarios:
  flaps when it is far below the gap:
    inputs: {gap_ahead: 5, gap_below: -3}
    expect: {action: flap}
  glides when it is far above:
    inputs: {gap_ahead: 5, gap_below: 3}
    expect: {action: glide}
