# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Patrols, looks into what it hears, chases what it sees, and forgets in the end.

targets:
  thief: {distance: {range: [0, 10]}}

memory:
  suspicion: {range: [0, 1], half_life: 4}
  last_x: {range: [0, 100]}
  last_y: {range: [0, 100]}

events:
  footstep:
    fields: {position: {type: vector}}
    do: [{set: {suspicion: "max(suspicion, 0.8)", last_x: event.position.x, last_y: event.position.y}}]
  lost_sight:
    fields: {position: {type: vector}}
    do: [{set: {suspicion: 1, last_x: event.position.x, last_y: event.position.y}}]

actions:
  patrol: {}
  chase: {for: thief, score: 1 / (1 + thief.distance)}
  search: {outputs: {spot: "vector(last_x, last_y)"}}

decide:
  machine: mood
  any: [{if: count(thief) > 0, to: chasing}]
  states:
    calm: {do: patrol, transitions: [{if: suspicion > 0.5, to: searching}]}
    chasing: {do: chase, transitions: [{if: count(thief) == 0, to: searching}]}
    searching: {do: search, transitions: [{if: suspicion < 0.25, to: calm}]}

scenarios:
  hears, sees, loses and forgets:
    steps:
      - {time: 0, expect: {action: patrol}}
      - {time: 1, events: [{type: footstep, position: [3, 4]}], expect: {action: search, outputs: {spot: [3, 4]}}}
      - {time: 2, targets: {thief: [{id: 1, distance: 5}]}, expect: {action: chase}}
      - time: 3
        targets: {thief: []}
        events: [{type: lost_sight, position: [9, 4]}]
        expect: {action: search, outputs: {spot: [9, 4]}}
      - {time: 12, expect: {action: patrol}}
