# Uses every definition of the format, so that every form is shown.
impel: 1
abstract: false
inputs:
  level: {range: [0, 10], sets: [low, high]}
  weather: {values: [dry, wet]}
  armed: {type: bool, default: true}
  position: {type: vector, default: [1, 2]}
  status: {tags: [wet, lit], default: [wet]}
  quarry: {of: foe}
  shaped:
    range: [0, 10]
    default: 1
    sets:
      only: {triangle: [0, 5, 10]}
targets:
  foe:
    gap: {range: [0, 10]}
  spot: {}
tables:
  tool: {columns: {heft: {default: 1}}, rows: {axe: {heft: 2}, twig: {}}}
memory:
  alarm: {range: [0, 1], sets: [low, high]}
  foe.grudge: {}
events:
  hit:
    fields: {damage: {default: 1}}
    do: [{if: event.at_me, set: {alarm: 1}}]
curves:
  by_formula: {formula: polynomial}
  by_points: {points: [[0, 0], [1, 1]]}
  by_keys: {keys: [{time: 0, value: 0}, {time: 1, value: 1, in_slope: .inf}]}
functions:
  twice: {parameters: [x], value: 2 * x}
lookups:
  worth: {cells: {}}
  manner: {values: [wary, calm], cells: {wary: {calm: calm}}}
values:
  six: twice(3)
  doubled: {value: level * 2, range: [0, 20], sets: [low, high]}
fuzzy:
  mind:
    outputs:
      zeal: {range: [0, 1], resolution: 11, sets: [low, high]}
      stance: {values: [calm, wild]}
      pace: {range: [0, 10], defuzzify: weighted_average, sets: {only: {expression: level}}}
    rules: [if armed then pace is only and stance is wild]
    tables:
      - {rows: level, columns: weather, header: [dry, wet], then: zeal, cells: {low: [low, high]}}
    combs: {zeal: {doubled: {low: low}}}
networks:
  pilot:
    inputs: [level / 10, armed]
    layers:
      - {weights: [[1, -2], [0.5, 0]], biases: [0, 1]}
      - {activation: sigmoid, weights: [[2, -1]], biases: [0]}
    outputs: [lift]
considerations:
  keen: {input: zeal}
actions:
  strike:
    for: [foe, spot]
    cooldown: 1
    cooldown_per: foe
    combine: mean
    consider: [{input: foe.gap}, {use: keen, invert: true}]
    outputs: {force: 1}
    effects: {level: level - 1}
  rest: {score: 0.1}
outputs: [stance, lift]
deciders:
  idle: {utility: [rest]}
layers:
  arms: {decide: {utility: [strike], select: weighted, else: idle}}
  legs:
    decide:
      machine: mood
      any: [{if: armed, to: {calm: 1, wild: 2}}]
      states:
        calm: {do: {rules: [{then: {if: armed, then: {switch: weather, cases: {dry: rest}}}}]}}
        wild: {do: {plan: [rest], goals: [{reach: armed}], else: {lookahead: [rest], depth: 1, maximize: level}}}
scenarios:
  once:
    inherit: true
    inputs: {level: 1, weather: dry}
    targets: {foe: [{id: 0, gap: 5}], spot: [{id: here}]}
    state: {version: 1, brain: everything}
    time: 0
    expect:
      <<: &chosen {action: strike, target: 0, targets: {spot: here}, score: {min: 0}, started: true, outputs: {force: 1}, held: false, plan: null, cost: null}
      values: {doubled: 2}
      layers: {arms: *chosen}
  in steps:
    inputs: {level: 1, weather: dry}
    steps:
      - {state: {}, events: [{type: hit}], ended: [{action: rest, status: done}], expect: {action: [rest, null]}}
  always so:
    always: {if: level > 5, expect: {values: {doubled: {min: 10}}}}
