# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: Goes for the nearest treasure, and runs for its hideout when a guard comes close.

inputs:
  has_loot: {type: bool, default: false}
targets:
  guard: {distance: {range: [0, 10]}}

actions:
  steal: {}
  run_home: {duration: 3}

decide:
  if: has_loot or any(guard.distance < 4)
  then: run_home
  else: {rules: [{if: running(run_home) and count(guard) > 0, then: run_home}, {then: steal}]}

scenarios:
  steals while nobody is near:
    targets: {guard: [{distance: 8}]}
    expect: {action: steal}
  runs from a guard:
    targets: {guard: [{distance: 3}]}
    expect: {action: run_home}
