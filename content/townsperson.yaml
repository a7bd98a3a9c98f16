# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Sees to its needs with whatever offers most, and otherwise plans for bread and savings.
extends: [villager]

inputs:
  hunger: {range: [0, 100]}
  tiredness: {range: [0, 100]}
  boredom: {range: [0, 100]}

targets:
  spot:
    description: A smart object, which tells what it is good for.
    gives_rest: {range: [0, 1]}
    gives_fun: {range: [0, 1]}
    distance: {range: [0, 40]}
    is_free: {type: bool}

curves:
  urge: {formula: logistic, x_shift: 0.1}

values:
  relief: max(spot.gives_rest * urge(tiredness / 100), spot.gives_fun * urge(boredom / 100))

actions:
  mine: {duration: until_done}
  buy_bread: {duration: until_done}
  eat:
    when: bread >= 1 and hunger > 50
    consider: [{input: hunger, curve: urge}]
    duration: until_done
    effects: {bread: bread - 1, hunger: hunger - 60}
  use:
    for: spot
    when: spot.is_free and relief > 0.4
    consider:
      relief: {input: relief, range: [0, 1]}
      near: {input: spot.distance, curve: {formula: linear, slope: -0.5, y_shift: 1}}
    duration: until_done
    retry_after: 3

decide:
  utility: [eat, use]
  else:
    plan: [mine, buy_bread]
    goals: [{reach: bread >= 1 and coins >= 1}]
    else: rest

scenarios:
  picks the free bed over the bench:
    inputs: {coins: 1, bread: 1, hunger: 10, tiredness: 90, boredom: 10}
    targets:
      spot:
        - {id: bench, gives_rest: 0.5, gives_fun: 0.3, distance: 2, is_free: true}
        - {id: taken, gives_rest: 1, gives_fun: 0, distance: 3, is_free: false}
        - {id: bed, gives_rest: 1, gives_fun: 0, distance: 9, is_free: true}
    expect: {action: use, target: bed}
  earns its bread, eats it, and rests when all is well:
    inputs: {coins: 0, bread: 0, hunger: 80, tiredness: 10, boredom: 10}
    steps:
      - {time: 0, expect: {action: mine, plan: [mine, mine, buy_bread]}}
      - {time: 1, inputs: {coins: 1, bread: 1}, ended: [{action: mine, status: done}], expect: {action: eat}}
      - {time: 2, inputs: {hunger: 20}, ended: [{action: eat, status: done}], expect: {action: rest}}
