impel: 1
description: A 2-6-1 network that decides when to flap. Its weights were found by impel tune.

inputs:
  gap_ahead: {range: [0, 16], description: How far ahead the next gap is.}
  gap_below: {range: [-8, 8], description: How far below the bird its middle is.}

networks:
  pilot:
    inputs: [gap_ahead / 10, gap_below / 4]
    layers:
      - activation: tanh
        weights: [[-4.19, 3.75], [2.56, -2.52], [-4.88, 1.07], [-0.51, -1.79], [1.29, 4.32], [1.04, -1.22]]
        biases: [-0.39, 1.59, -2.51, -1.42, -0.37, 2.74]
      - activation: sigmoid
        weights: [[-1.03, 1.56, -2.34, 0.87, -3.51, -4.86]]
        biases: [-0.96]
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
