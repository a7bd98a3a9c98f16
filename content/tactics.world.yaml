# yaml-language-server: $schema=../schemas/world.schema.json
impel: 1
description: >-
  Three knights against three pyromancers, a turn a second. Each chooses an ability, an enemy and a tile at once.
  Bushes give cover, and whoever stands in the oil burns twice as well.
tick: 1
seconds: 40

map: |
  ####################
  #.........#........#
  #..k...b..#..b.....#
  #...............p..#
  #.....oo....b......#
  #.k...oo.........p.#
  #..........##......#
  #..k..b....##.b.p..#
  #..................#
  ####################

objects:
  bush: {at: b, colour: seagreen, radius: 0.45}
  oil: {at: o, colour: "#8a7a55", radius: 0.5}

  # It marks where an ability lands. In the next turn it hurts whoever else stands within its extent.
  blast:
    colour: orange
    radius: 0.2
    quantities:
      damage: 0
      extent: 0
      aimed_at: 0
      exploits: &statuses {tags: [wet, oiled, frozen, stunned, silenced]}
    contacts:
      hit:
        with: [knight, pyromancer]
        within: 3
        if: extent > 0 and distance(position, other.position) <= extent and other.id != aimed_at
        effects: {other.health: "other.health - damage * other.softness * (1 + overlap(exploits, other.status))"}
    remove_if: true

agents:
  knight: &unit
    brain: knight
    at: k
    colour: "#0072b2"
    gauge: health
    quantities: &body
      health: {range: [0, 100], start: 100}
      mana: {range: [0, 100]}
      armour: {values: [cloth, leather, plate], start: plate}
      softness: 0.7 if armour is plate else 1.1
      weapon: {values: [slash, ember]}
      status: *statuses
    senses: &senses
      ally: {of: knight}
      enemy: {of: pyromancer}
      tile: {cells: true, range: 2.3, line_of_sight: true, where: not tile.is_taken}
      bush: {range: 3}
      oil: {range: 0.5}
    inputs:
      tile.cover: 0.5 * any(distance(tile.position, bush.position) < 0.5 for bush)
    actions:
      strike:
        effects:
          position: chosen.tile.position
          mana: mana - chosen.ability.mana
          target.health: >-
            target.health - chosen.ability.damage * target.softness * lerp(0.6, 1.4, random())
            * (1 + overlap(chosen.ability.exploits, target.status))
        spawn:
          kind: blast
          set:
            position: target.position
            damage: chosen.ability.damage
            aimed_at: target.id
            extent: chosen.ability.blast
            exploits: chosen.ability.exploits
      advance: {effects: {position: target.position}}
      retreat: {effects: {position: target.position}}
    each_tick: {status.oiled: status is oiled or count(oil) > 0}
    remove_if: health <= 0

  pyromancer:
    <<: *unit
    brain: pyromancer
    at: p
    colour: "#d55e00"
    quantities:
      <<: *body
      mana: {range: [0, 100], start: 50, drift: 4}
      armour: {values: [cloth, leather, plate], start: cloth}
      weapon: {values: [slash, ember], start: ember}
    senses: {<<: *senses, ally: {of: pyromancer}, enemy: {of: knight}}

end_if: count(knight) == 0 or count(pyromancer) == 0
metrics:
  knights: count(knight)
  pyromancers: count(pyromancer)
  health_left: sum(knight.health) + sum(pyromancer.health)
