# Every fuzzy operator and defuzzifier.
impel: 1
inputs:
  x: {range: [0, 10], sets: {low: {ramp: [10, 0]}, high: {ramp: [0, 10]}}}
  y: {range: [0, 10], sets: {low: {ramp: [9, 2]}, high: {ramp: [1, 8]}}}
fuzzy:
  first_rules:
    and: min
    or: max
    implication: min
    aggregation: max
    outputs:
      first: {range: [0, 10], defuzzify: centroid, sets: &sets {small: {ramp: [6, 0]}, large: {ramp: [3, 10]}}}
    rules:
      - if x is low and y is high then first is small
      - if x is high or y is low then first is large with 0.8
      - if y is very high then first is large
  second_rules:
    and: product
    or: probabilistic
    implication: product
    aggregation: probabilistic
    outputs:
      second: {range: [0, 10], defuzzify: bisector, sets: *sets}
    rules:
      - if x is low and y is high then second is small
      - if x is high or y is low then second is large with 0.8
      - if y is very high then second is large
  third_rules:
    and: bounded
    or: bounded
    implication: bounded
    aggregation: bounded
    outputs:
      third: {range: [0, 10], defuzzify: centroid, resolution: 50, sampling: midpoints, sets: *sets}
    rules:
      - if x is low and y is high then third is small
      - if x is high or y is low then third is large with 0.8
      - if y is very high then third is large
  fourth_rules:
    and: drastic
    or: drastic
    implication: drastic
    aggregation: drastic
    outputs:
      fourth: {range: [0, 10], defuzzify: mean_of_max, sets: *sets}
    rules:
      - if x is low and y is high then fourth is small
      - if x is high or y is low then fourth is large with 0.8
      - if y is very high then fourth is large
  fifth_rules:
    and: einstein
    or: einstein
    implication: einstein
    aggregation: einstein
    outputs:
      fifth: {range: [0, 10], defuzzify: centroid, resolution: 11, sampling: ends, sets: *sets}
    rules:
      - if x is low and y is high then fifth is small
      - if x is high or y is low then fifth is large with 0.8
      - if y is very high then fifth is large
  sixth_rules:
    and: hamacher
    or: hamacher
    implication: hamacher
    aggregation: hamacher
    outputs:
      sixth: {range: [0, 10], defuzzify: smallest_of_max, sets: *sets}
    rules:
      - if x is low and y is high then sixth is small
      - if x is high or y is low then sixth is large with 0.8
      - if y is very high then sixth is large
  seventh_rules:
    and: nilpotent
    or: nilpotent
    implication: nilpotent
    aggregation: nilpotent
    outputs:
      seventh: {range: [0, 10], defuzzify: largest_of_max, sets: *sets}
    rules:
      - if x is low and y is high then seventh is small
      - if x is high or y is low then seventh is large with 0.8
      - if y is very high then seventh is large
  eighth_rules:
    and: min
    or: max
    implication: min
    aggregation: sum
    outputs:
      eighth: {range: [0, 10], defuzzify: tsukamoto, sets: *sets}
    rules:
      - if x is low and y is high then eighth is small
      - if x is high or y is low then eighth is large with 0.8
      - if y is very high then eighth is large
  weighted:
    outputs:
      summed: {range: [0, 8], clamp: true, defuzzify: weighted_sum, sets: {one: {singleton: 3}, other: {expression: x + y}}}
      kept:
        range: [0, 1]
        sets: [low, high]
        partition: {shape: triangle, overlap: 0.5}
        defuzzify: weighted_average
        default: 0.5
        keep_last: true
    rules:
      - if x is low then summed is one
      - if y is high then summed is other
      - if x > 6 then kept is high
outputs: [first, second, third, fourth, fifth, sixth, seventh, eighth, summed, kept]
