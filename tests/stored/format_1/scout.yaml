# An heir that merges, replaces and removes.
impel: 1
extends: [ranger]
inputs:
  hunger: {default: 8}
actions:
  stalk: {consider: {near: {weight: 3}}, retry_after: null}
  trap: null
