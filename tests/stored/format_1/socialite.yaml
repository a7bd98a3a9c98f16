impel: 1
description: A resident who lives for company, and is a little unpredictable.
extends: [resident]

actions:
  chat:
    weight: 1
    consider:
      need: {curve: {formula: linear, slope: 0.7, y_shift: 0.3}}
  throw_party:
    when: hour >= 18 and money >= 100 and count(person.friendship > 30) >= 3
    score: mood is cheerful
    effects: {money: money - 100, loneliness: 0}

decide: {utility: all, select: weighted, top: 3, within: 0.2}

scenarios:
  would rather talk than play:
    inputs: {boredom: 50, loneliness: 60}
    targets:
      object: [{id: piano, offers: fun, distance: 3}]
      person: [{id: friend, distance: 3, friendship: 60}]
    expect: {action: chat, target: friend}
  throws a party in the evening, among friends:
    targets: {person: [{distance: 2, friendship: 50}, {distance: 3, friendship: 60}, {distance: 5, friendship: 40}]}
    steps:
      - {inputs: {hour: 15}, expect: {action: chat}}
      - {inputs: {hour: 20}, expect: {action: throw_party}}
