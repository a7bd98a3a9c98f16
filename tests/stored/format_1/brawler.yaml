impel: 1
description: Attacks whoever is nearest, and does nothing else.

targets:
  enemy: {distance: {range: [0, 30]}}

actions:
  attack: {for: enemy, score: 1 / (1 + enemy.distance)}
  wait: {}

decide: {utility: [attack], inertia: 0.3, else: wait}

scenarios:
  goes for the nearest:
    targets: {enemy: [{id: far, distance: 9}, {id: near, distance: 2}]}
    expect: {action: attack, target: near}
  waits alone:
    expect: {action: wait}
