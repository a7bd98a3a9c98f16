impel: 1
description: The healer, which also retreats for a moment when it is hit.
extends: [healer]

memory:
  fright: {range: [0, 1], half_life: 1}

events:
  hit:
    do: [{if: event.at_me, set: {fright: 1}}]

actions:
  retreat: {when: fright > 0.5 and count(enemy) > 0, priority: 1}

decide: {utility: all, inertia: 0.3}  # silence nothing_chosen: as the healer does, it waits when it is alone

scenarios:
  retreats when it is hit, and then heals again:
    id: me
    targets:
      ally: [{id: tank, health: 36}]
      enemy: [{id: goblin, fire_resistance: 90}]
    steps:
      - {time: 0, events: [{type: hit, source: goblin, target: tank}], expect: {action: heal}}
      - {time: 1, events: [{type: hit, source: goblin, target: me}], expect: {action: retreat}}
      - {time: 3, expect: {action: heal}}
