impel: 1
description: An RPG healer that heals, buffs against the enemy's weakness, or attacks.

targets:
  ally:
    health: {range: [0, 300], sets: [low, medium, high]}
  enemy:
    fire_resistance: {range: [0, 100], sets: [low, medium, high]}

values:
  weakest_ally: {value: "lowest(ally.health, 300)", range: [0, 300], sets: [low, medium, high]}
  least_resistance: {value: "lowest(enemy.fire_resistance, 100)", range: [0, 100], sets: [low, medium, high]}

fuzzy:
  instincts:
    outputs:
      heal: {range: [0, 1], sets: [low, medium, high], defuzzify: weighted_average}
      buff: {range: [0, 1], sets: [low, medium, high], defuzzify: weighted_average}
      # silence no_rule_fires: the textbook's nine rules have this gap, and it is kept to show the check
      attack: {range: [0, 1], sets: [low, medium, high], defuzzify: weighted_average}
    rules:
      - if ally.health is low then heal is high
      - if ally.health is medium then heal is medium
      - if ally.health is high then heal is low
      - if least_resistance is low then buff is high
      - if least_resistance is medium then buff is medium
      - if least_resistance is high then buff is low
      # These three leave a gap, where attack takes its default: one input high, the other medium.
      - if weakest_ally is low or enemy.fire_resistance is low then attack is low
      - if weakest_ally is medium and enemy.fire_resistance is medium then attack is medium
      - if weakest_ally is high and enemy.fire_resistance is high then attack is high

actions:  # silence nothing_chosen: with nobody to help or to hit, it waits
  heal: {for: ally, score: heal}
  fire_buff: {for: ally, score: buff}
  attack: {for: enemy, score: attack}

scenarios:
  heals the ally who needs it most:
    targets:
      ally: [{id: rogue, health: 280}, {id: tank, health: 36}]
      enemy: [{id: golem, fire_resistance: 90}]
    expect: {action: heal, target: tank, score: 0.875, values: {heal: {rogue: 0.125, tank: 0.875}}}
  blends neighbouring sets:
    targets:
      ally: [{id: tank, health: 90}]
      enemy: [{id: golem, fire_resistance: 70}]
    expect: {action: heal, values: {heal: {tank: 0.7625}, buff: 0.2375, attack: {golem: 0.2375}}}
  buffs against a flammable enemy:
    targets:
      ally: [{id: tank, health: 300}]
      enemy: [{id: treant, fire_resistance: 5}]
    expect: {action: fire_buff, target: tank}
  attacks when all is well:
    targets:
      ally: [{id: tank, health: 300}]
      enemy: [{id: golem, fire_resistance: 95}]
    expect: {action: attack, target: golem}
  does nothing alone:
    expect: {action: null}
