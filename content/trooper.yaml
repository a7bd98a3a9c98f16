# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Marches to where it is ordered, and shoots what is in range on the way.

inputs:
  position: {type: vector}
  order: {type: vector, description: Where its commander wants it.}
targets:
  enemy: {distance: {range: [0, 10]}}

actions:
  shoot: {for: enemy, when: enemy.distance < 4, score: 1 / (1 + enemy.distance)}
  march: {when: "distance(position, order) > 2", outputs: {goal: order}}
  stand: {}

decide: {utility: [shoot], inertia: 0.5, else: {rules: [{then: march}, {then: stand}]}}

scenarios:
  follows orders until it meets the enemy:
    steps:
      - {inputs: {position: [0, 0], order: [9, 0]}, expect: {action: march, outputs: {goal: [9, 0]}}}
      - {targets: {enemy: [{id: 1, distance: 3}]}, expect: {action: shoot}}
      - {inputs: {position: [8, 0]}, targets: {enemy: []}, expect: {action: stand}}
