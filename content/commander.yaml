# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Weighs the balance of power in each region, and sends its army where it will tip it.

inputs:
  army: {range: [0, 30], description: How many soldiers it has.}
targets:
  region:
    ours: {range: [0, 30]}
    theirs: {range: [0, 30]}
    control: {range: [-1, 1], description: "1 where it is held, and -1 where the enemy holds it."}

values:
  odds: {value: "army / (army + region.theirs + 1)", range: [0, 1]}
  balance: {value: (region.ours - region.theirs) / (region.ours + region.theirs + 1), range: [-1, 1]}

considerations:
  winnable: {input: odds, curve: logistic}

actions:
  attack:
    for: region
    when: region.control < 0.9
    consider:
      winnable: {use: winnable}
      under_way: {input: balance, curve: {formula: linear, slope: 0.4, y_shift: 0.6}}
  defend:
    for: region
    when: region.control > 0 and region.theirs > 0
    consider:
      winnable: {use: winnable}
      outnumbered: {input: balance, invert: true}
  hold: {}

layers:
  orders: {every: 2, decide: {utility: [attack, defend], inertia: 0.3, else: hold}}

scenarios:
  attacks the weakest region:
    inputs: {army: 10}
    targets:
      region: [{id: north, ours: 0, theirs: 9, control: -1}, {id: south, ours: 0, theirs: 2, control: -1}]
    expect: {action: attack, target: south}
  relieves what it holds:
    inputs: {army: 10}
    targets:
      region: [{id: north, ours: 0, theirs: 3, control: 1}, {id: south, ours: 0, theirs: 9, control: -1}]
    expect: {action: defend, target: north}
  holds when all is won:
    inputs: {army: 10}
    targets: {region: [{ours: 5, theirs: 0, control: 1}]}
    expect: {action: hold}
