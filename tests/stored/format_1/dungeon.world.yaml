impel: 1
description: >-
  Two parties face the same waves. The upper one's cleric heals and retreats, and the lower one's zealot only attacks.
  In each hall an ogre leaves everyone alone until it is hit, and then holds a grudge.
seconds: 240

map: |
  ##########################
  #.......................G#
  #...F......##.......O....#
  #.C........##...........G#
  #...F....................#
  #.......................G#
  ##########################
  #.......................g#
  #...F......##.......O....#
  #.Z........##...........g#
  #...F....................#
  #.......................g#
  ##########################

values:
  upper_party: count(cleric) + count(fighter.position.y < 6)
  lower_party: count(zealot) + count(fighter.position.y > 6)

agents:
  cleric:
    brain: cleric
    at: C
    colour: "#009e73"
    speed: 3
    gauge: health
    quantities: &hero
      health: {range: [0, 300], start: 300}
      fire: {range: [0, 10], drift: -1}
    senses:
      ally: {of: fighter, range: 30, where: (ally.position.y < 6) == (position.y < 6)}
      enemy: &foes {of: [goblin, ogre], range: 8, line_of_sight: true}
    actions:
      heal: {go: target.position, within: 5, takes: 1, effects: {target.health: target.health + 45}}
      fire_buff: {go: target.position, within: 5, takes: 0.5, effects: {target.fire: 10}}
      attack: &bolt
        go: target.position
        within: 5
        takes: 1
        effects: {target.health: target.health - 8}
        emit: {type: hit, fields: {damage: 8}}
      retreat:
        steer: flee(position, mean(enemy.position, position), speed)
    remove_if: health <= 0

  zealot:
    brain: brawler
    at: Z
    colour: "#d9c400"
    speed: 3
    gauge: health
    quantities: *hero
    senses: {enemy: *foes}
    actions: {attack: *bolt}
    remove_if: health <= 0

  fighter:
    brain: brawler
    at: F
    colour: "#0072b2"
    speed: 2.5
    gauge: health
    quantities: *hero
    senses: {enemy: *foes}
    values:
      blow: 15 + (10 * (1 - lowest(enemy.fire_resistance, 100) / 100) if fire > 0 else 0)
    actions:
      attack:
        go: target.position
        within: 1
        takes: 1
        effects: {target.health: target.health - blow}
        emit: {type: hit, fields: {damage: blow}}
    remove_if: health <= 0

  goblin:
    brain: brawler
    colour: "#d55e00"
    radius: 0.3
    speed: 2.2
    gauge: health
    quantities:
      health: {range: [0, 60], start: 60}
      fire_resistance: lerp(60, 100, random())
    senses:
      enemy: {of: [cleric, zealot, fighter], range: 30, where: (enemy.position.y < 6) == (position.y < 6)}
    actions:
      attack:
        go: target.position
        within: 1
        takes: 1
        effects: {target.health: target.health - 10}
        emit: {type: hit, fields: {damage: 10}}
    remove_if: health <= 0

  ogre:
    brain: rival
    at: O
    colour: "#aa4499"
    radius: 0.5
    speed: 1.5
    gauge: health
    quantities:
      health: {range: [0, 250], start: 250}
      fire_resistance: 20
    senses:
      enemy: {of: [cleric, zealot, fighter], range: 12, line_of_sight: true}
    inputs: {enemy.distance: enemy.distance / 12}
    actions:
      melee: &revenge {takes: 1, effects: {target.health: target.health - 12}, emit: {type: hit, fields: {damage: 12}}}
      crossbow: *revenge
      fireball: *revenge
      approach: {go: target.position, within: 1}
      wander: {steer: "wander(velocity, speed, 0.4)"}
    remove_if: health <= 0

spawners:
  upper_waves: {kind: goblin, at: G, every: &pause "max(2, 8 - time / 25)", count: 2, when: upper_party > 0}
  lower_waves: {kind: goblin, at: g, every: *pause, count: 2, when: lower_party > 0}

end_if: upper_party + lower_party == 0

metrics:
  with_cleric: {value: upper_party > 0, over_time: total, description: The seconds that the upper party lasts.}
  with_zealot: {value: lower_party > 0, over_time: total}
