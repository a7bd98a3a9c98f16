# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: A commuter that keeps to its choice, and rides on once it is aboard.
extends: [commuter]

inputs:
  is_aboard: {type: bool, default: false}

actions:
  stairs: {duration: until_done}
  escalator: {duration: until_done}
  ride: {when: is_aboard, priority: 1}

scenarios:
  does not turn back half way:
    steps:
      - {inputs: {on_stairs: 2, on_escalator: 2, stairs_length: 30}, expect: {action: escalator}}
      - {inputs: {on_escalator: 10}, expect: {action: escalator}}
      - {ended: [{action: escalator, status: done}], inputs: {is_aboard: true}, expect: {action: ride}}
  takes short stairs:
    inputs: {on_stairs: 2, on_escalator: 4, stairs_length: 6}
    expect: {action: stairs}
