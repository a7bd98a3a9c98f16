# Imported from throttle.fll (8fa81f1f)
impel: 1
description: How fast to drive

inputs:
  gap:
    range: [0, 100]
    clamp: false
    sets:
      near: {ramp: [100, 0]}
      far: {ramp: [0, 100]}

fuzzy:
  driving:
    aggregation: sum
    outputs:
      speed:
        range: [0, 50]
        defuzzify: weighted_average
        sets:
          slow: {constant: 10}
          fast: {expression: 0.5 * gap + 20}
    rules:
      - if gap is near then speed is slow
      - if gap is far then speed is fast

outputs: [speed]
