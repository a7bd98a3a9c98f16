# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Patrols, looks into what it hears, chases what it sees, and forgets in the end.

targets:
  thief: {position: {type: vector}}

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

values:
  last_known: vector(last_x, last_y)

actions:
  patrol: {}
  chase: {outputs: {spot: "mean(thief.position, last_known)"}}
  search: {outputs: {spot: last_known}}

decide:
  machine: mood
  any: [{if: count(thief) > 0, to: chasing}]
  states:
    calm: {do: patrol, transitions: [{if: suspicion > 0.5, to: searching}]}
    # A glimpse that is lost for less than a second does not end the chase.
    chasing: {do: chase, transitions: [{if: suspicion < 0.85, to: searching}]}
    searching: {do: search, transitions: [{if: suspicion < 0.25, to: calm}]}

scenarios:
  hears, sees, loses and forgets:
    steps:
      - {time: 0, expect: {action: patrol}}
      - {time: 1, events: [{type: footstep, position: [3, 4]}], expect: {action: search, outputs: {spot: [3, 4]}}}
      - {time: 2, targets: {thief: [{position: [5, 4]}]}, expect: {action: chase}}
      - time: 3
        targets: {thief: []}
        events: [{type: lost_sight, position: [9, 4]}]
        expect: {action: chase, outputs: {spot: [9, 4]}}
      - {time: 4, expect: {action: search, outputs: {spot: [9, 4]}}}
      - {time: 12, expect: {action: patrol}}
