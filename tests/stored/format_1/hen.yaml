impel: 1
inputs:
  hunger: {range: [0, 10]}
targets:
  corn: {distance: {range: [0, 12]}}
memory:
  scares: {}
events:
  spotted: {do: [{set: {scares: scares + 1}}]}
  lost: {do: [{set: {scares: scares - 0.5}}]}
  cluck:
    fields: {volume: {}}
    do: [{set: {scares: scares + event.volume}}]
actions:
  peck: {for: corn, consider: [{input: hunger}, {input: corn.distance, invert: true}], duration: until_done}
  lay: {when: hunger < 3, weight: 0.5, duration: until_done, cooldown: 4}
  stroll: {weight: 0.05}
outputs: [scares]
