impel: 1
description: Every way in which a loop over combinations starts and ends.

inputs:
  mana: {range: [0, 10]}
  choices: {}
  rival: {of: foe}
targets:
  foe:
    x: {}
    status: &statuses {tags: [wet, oiled, frozen]}
    victim: {of: foe}
    casting: {of: spell}
  tile:
    x: {}
tables:
  spell:
    columns:
      cost: {}
      reach: {}
      exploits: *statuses
    rows:
      spark: {cost: 0, reach: 3, exploits: [wet]}
      flame: {cost: 4, reach: 5, exploits: [oiled]}
      shatter: {cost: 7, reach: 9, exploits: [frozen, wet]}

values:
  gap: abs(foe.x - tile.x)
  exposure: count(gap <= foe.casting.reach for foe)
  splash: sum((1 + overlap(spell.exploits, other.status)) / 3 for other in foe where abs(other.x - foe.x) < spell.reach)
  closest: best(-gap for foe)
  worth: splash * (1 + foe.victim.gap / 7 if exists(foe.victim) else 1) / (1 + exposure)

actions:
  cast: &casting
    for: [spell, foe, tile]
    when: mana >= spell.cost and gap <= spell.reach
    score: worth
    cooldown: spell.cost / 2
    cooldown_per: spell
  hex: {<<: *casting, for: [tile, spell, foe]}
  curse: {for: [foe, spell], score: splash / 2, duration: 1.5, retry_after: 3}
  hide: {for: tile, score: closest.gap / 9}
  rest: {weight: 0.1, effects: {mana: mana + 3}}

outputs:
  nearest_to_rival: lowest(rival.gap, -1)

layers:
  best: {decide: {utility: [cast, rest]}}
  shortlisted: {decide: {utility: [hex, hide, curse], select: weighted, top: choices}}
  raced: {decide: {utility: [curse, hex, rest], select: weighted, within: 0.5}}
  planned:
    decide:
      plan: [rest]
      goals: [{reach: "sum(count(gap < mana for tile) for foe) > 0.9 * count(foe) * count(tile)"}]
