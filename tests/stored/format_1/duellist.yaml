impel: 1
description: A duellist under fire, who looks two steps ahead before it shoots or fetches anything.

inputs:
  health: {range: [0, 100]}
  enemy_health: {range: [0, 100]}
  enemy_damage: {range: [0, 100], default: 20, description: What the enemy's fire costs it in each step.}
  has_railgun: {type: bool, default: false}
  railgun_nearby: {type: bool, default: false}
  health_nearby: {type: bool, default: false}

values:
  alive: health > 0
  damage: 70 if has_railgun else 20

actions:
  shoot:
    when: alive and enemy_health > 0
    effects: {enemy_health: enemy_health - damage}
  fetch_railgun:
    when: alive and railgun_nearby and not has_railgun
    effects: {has_railgun: true, railgun_nearby: false}
  fetch_health:
    when: alive and health_nearby and health < 100
    effects: {health: health + 60, health_nearby: false}
  stand_down: {description: The duel is over.}

decide:
  rules:
    - then:
        lookahead: [shoot, fetch_railgun, fetch_health]
        depth: 2
        each_step:
          health: health - enemy_damage if enemy_health > 0 else health
        # Staying alive matters most, then hurting the enemy, then its own health.
        maximize: 1000 * alive - 2 * enemy_health + health
    - then: stand_down

scenarios:
  fetches the railgun, since one shot of it beats two without:
    inputs: {health: 100, enemy_health: 100, railgun_nearby: true}
    expect: {action: fetch_railgun, plan: [fetch_railgun, shoot]}
  finishes off a weak enemy at once:
    inputs: {health: 100, enemy_health: 15, railgun_nearby: true}
    expect: {action: shoot}
  heals first, when the next volley would kill it:
    inputs: {health: 15, enemy_health: 100, railgun_nearby: true, health_nearby: true}
    expect: {action: fetch_health, plan: [fetch_health, shoot]}
  keeps shooting with the railgun:
    inputs: {health: 60, enemy_health: 100, has_railgun: true, health_nearby: true}
    expect: {action: shoot, plan: [shoot, shoot]}
