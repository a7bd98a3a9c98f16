impel: 1
description: The benchmark's crowd. It eats, shoves, remembers shoves, and runs from them.
inputs:
  hunger: {range: [0, 100]}
targets:
  food: {distance: {range: [0, 10]}, stock: {range: [0, 5]}}
  peer: {distance: {range: [0, 6]}, hunger: {range: [0, 100]}}
memory:
  fright: {range: [0, 1], half_life: 1}
events:
  shove: {do: [{set: {fright: "1 if event.at_me else max(fright, 0.3)"}}]}
actions:
  eat:
    for: food
    when: food.stock >= 1
    consider: [{input: hunger, curve: logistic}, {input: food.distance, invert: true}]
    duration: until_done
    retry_after: 2
  shove: {for: peer, when: peer.distance < 1, consider: [{input: peer.hunger, invert: true}], cooldown: 10}
  run: {score: fright}
  wander: {weight: 0.2}
