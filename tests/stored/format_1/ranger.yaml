# Every key of actions, deciders, memory and scenarios.
impel: 1
description: Hunts, eats and remembers.
inputs:
  hunger: {range: [0, 10], default: 5}
  food: {range: [0, 3], default: 0}
  weather: {values: [dry, wet, snow], default: dry}
  is_hurt: {type: bool, default: false}
targets:
  prey:
    description: What it has seen.
    gap: {range: [0, 10]}
memory:
  alarm: {range: [0, 1], start: 0.25, half_life: 4, sets: [low, high], partition: {overlap: 0.25}}
  prey.grudge: {half_life: 8, forget_after: 5}
events:
  bitten:
    fields: {damage: {range: [0, 10], default: 1}}
    do:
      - {if: event.at_me, set: {alarm: 1, source.grudge: source.grudge + event.damage}}
      - {set: {target.grudge: 1}}
actions:
  stalk:
    for: prey
    combine: sum
    consider:
      near: {input: prey.gap, invert: true, weight: 0.5}
      hated: {input: prey.grudge, range: [0, 10], weight: 2}
    duration: until_done
    retry_after: 2
    abort_if: is_hurt
    outputs: {gap: prey.gap}
  shoot:
    for: prey
    combine: geometric_mean
    consider: &both [{input: prey.gap, curve: normal}, {input: hunger}]
    cooldown: 3
    duration: 1
  trap: {for: prey, combine: max, consider: *both, weight: 0.4}
  watch: {for: prey, combine: min, consider: *both}
  creep: {for: prey, combine: mean, consider: *both, weight: 0.7}
  hide: {when: is_hurt, priority: 1, combine: product, consider: [{input: alarm is high}]}
  gather: {cost: 2, effects: {food: food + 1}}
  eat: {when: food >= 1, effects: {food: food - 1, hunger: hunger - 4}}
  rest: {score: 0.1}
outputs:
  history: vector(time_since(shoot, -1), any(running(stalk)), done(stalk) - failed(stalk))
  alarm: alarm
  clock: time
layers:
  arms:
    decide:
      switch: weather
      cases:
        dry: {utility: [stalk, shoot, trap, watch, creep, hide], select: best, inertia: 0.1, else: rest}
        wet: {utility: [shoot, trap, creep, watch], select: weighted, top: 3, within: 0.9}
      else: {rules: [{if: is_hurt, then: hide}, {then: stalk}]}
  legs:
    every: 1
    decide:
      machine: mood
      start: calm
      any: [{if: is_hurt, to: {calm: 1, wary: 2}}]
      states:
        wary:
          do: {lookahead: [gather, eat], depth: 3, each_step: {hunger: hunger + 1}, maximize: food - hunger}
          transitions: [{if: time_in_state > 2, to: calm}]
        calm:
          do:
            if: hunger > 2
            then: {plan: [gather, eat], goals: [{when: weather != snow, reach: hunger < 2}], max_steps: 6, else: rest}
            else: rest
scenarios:
  at once:
    inputs: {weather: snow}
    targets: {prey: [{id: hare, gap: 5}]}
    id: me
    time: 0
    seed: 1
    state: {version: 1, brain: ranger}
    events: [{type: bitten, source: hare, target: me, damage: 5}]
    ended: [{action: shoot, status: done}]
    expect:
      <<: &chosen {action: stalk, target: hare, score: {min: 1}, started: true, outputs: {gap: 5}, held: false, plan: null, cost: null}
      values: {prey.grudge: {hare: 5}}
      layers: {arms: *chosen}
      tolerance: 0.01
  in steps:
    steps:
      - {id: me, time: 0, seed: 2, state: {}, inputs: {hunger: 5}, expect: {layers: {legs: {plan: [gather, eat], cost: 3}}}}
      - time: 1
        targets: {prey: []}
        events: [{type: bitten}]
        ended: [{action: gather, status: failed}]
        expect: {action: [rest, null]}
  it does not stalk while hurt:
    always: {if: is_hurt, expect: {action: [shoot, trap, watch, creep, hide, rest, null]}}
