impel: 1
inputs:
  status: &statuses {tags: [wet, oiled, frozen]}
  wards: {tags: [frozen, blessed, cursed], default: [blessed]}
  favourite: {of: spell, default: spark}
  nemesis: {of: foe}
targets:
  foe:
    gap: {range: [0, 10], default: 5}
    status: *statuses
    casting: {of: spell}
    victim: {of: friend}
  friend: {}
tables:
  spell:
    columns:
      power: {range: [0, 1]}
      exploits: *statuses
    rows:
      spark: {power: 0.2, exploits: [wet]}
      flame: {power: 0.3, exploits: [oiled]}
      shatter: {power: 0.1, exploits: [frozen, wet]}
memory:
  pain: {}
  foe.grudge: {}
events:
  hit:
    fields:
      by: {of: spell}
      leaves: *statuses
    do: [{set: {pain: "event.by.power + overlap(event.leaves, wards)", source.grudge: 1}}]
actions:
  cast:
    for: [spell, foe]
    score: spell.power * (1 + overlap(spell.exploits, foe.status)) / (1 + foe.gap) * (2 if foe == nemesis else 1)
    outputs: {exploits: spell.exploits, saved: foe.victim, countered: foe.casting}
  rest: {weight: 0.001}
outputs:
  wards: wards
  status: status
  favourite: favourite
  nemesis: nemesis
  nearest: best(-foe.gap)
  pain: pain
