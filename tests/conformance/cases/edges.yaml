# The elementary functions at every size, and the sequences that the assembler fuses.
impel: 1
inputs:
  a: {}
  b: {}
  c: {range: [0, 1], sets: {low: {ramp: [1, 0]}, middle: {trapezoid: [0, 0.3, 0.6, 1]}, high: {ramp: [0, 1]}}}
curves:
  drawn: {keys: [{time: 0, value: 0, out_slope: 2, out_weight: 0.2}, {time: 1, value: 1, in_slope: 0.1, in_weight: 0.6}]}
fuzzy:
  blend:
    outputs:
      blended: {range: [0, 9], defuzzify: weighted_average, sets: {one: {singleton: 1}, four: {singleton: 4}, nine: {singleton: 9}}}
    rules:
      - if c is low then blended is one
      - if c is middle then blended is four
      - if c is high then blended is nine
actions:
  root: {consider: [{input: b, range: [0, 5]}, {input: c, curve: {formula: polynomial, exponent: 0.5}}]}
  square: {consider: [{input: b, range: [5, 0]}, {input: c, curve: {formula: polynomial, exponent: 2}}]}
  step: {consider: [{input: a, range: [0, 5]}, {input: c, curve: step}]}
  steep: {consider: [{input: a, range: [5, 0]}, {input: c, curve: {formula: linear, slope: 3}}]}
  formulas: {combine: mean, consider: [{input: c, curve: logistic}, {input: c, curve: logit}, {input: c, curve: sine}, {input: c, curve: normal}]}
outputs:
  arithmetic: vector(a + b, a * b, a / b)
  exponents: vector(exp(a), log(a), a ^ b)
  angles: vector(sin(a), cos(a), tan(a))
  others: vector(atan2(a, b), a % b, sqrt(a))
  wholes: vector(floor(a), ceil(a), round(a))
  size: length(vector(a, b, c))
  curved: drawn(c)
  blended: blended
