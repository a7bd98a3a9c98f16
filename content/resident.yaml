# yaml-language-server: $schema=../schemas/brain.schema.json
impel: 1
description: >
  A life-sim character. Needs grow from 0 (content) to 100 (desperate), and smart objects advertise what
  they offer, so a new piece of furniture needs no change here. homebody and socialite extend it.

inputs:
  hunger: &need {range: [0, 100], default: 0}
  tiredness: *need
  bladder: *need
  grime: *need
  boredom: *need
  loneliness: *need
  money: {range: [0, 500], default: 200}
  hour: {range: [0, 24], default: 12}

targets:
  object:
    offers: {values: [meal, snack, bed, seat, toilet, wash, fun, work]}
    quality: {range: [0, 1], default: 0.5, description: How well the object does what it offers.}
    distance: {range: [0, 30]}
    price: {range: [0, 50], default: 0}
    in_use: {type: bool, default: false}
    on_fire: {type: bool, default: false}
  person:
    distance: {range: [0, 30]}
    friendship: {range: [-100, 100], default: 0}

curves:
  urge: {formula: logistic, description: "Ignored for a while, then hard to resist."}
  emergency: {formula: polynomial, exponent: 3, description: Only matters near the top.}
  nearby: {formula: polynomial, exponent: 0.5, slope: -0.6, y_shift: 1, description: A long walk costs 60%.}
  bedtime:
    description: How much each hour of the day invites sleep.
    points: [[0, 1], [6, 1], [8, 0.3], [20, 0.3], [23, 1]]

values:
  usable: not object.in_use and not object.on_fire and object.price <= money
  appeal:
    description: What an object is worth, once the walk to it is counted.
    value: lerp(0.6, 1, object.quality) * nearby(object.distance / 30)
    range: [0, 1]
  worst_need:
    value: max(hunger, tiredness, bladder, grime, boredom, loneliness)
    range: [0, 100]
    sets: [mild, pressing]
  company: {value: count(person.distance < 8), range: [0, 4], sets: [alone, crowded]}

fuzzy:
  temper:
    outputs:
      mood: {range: [-1, 1], sets: [grumpy, calm, cheerful], default: 0}
    tables:
      - rows: worst_need
        columns: company
        header: [alone, crowded]
        then: mood
        cells:
          mild:     [calm,   cheerful]
          pressing: [grumpy, grumpy]

considerations:
  appeal: {input: appeal, description: Every action on an object weighs this.}

actions:
  flee:
    description: Its priority beats every need, however desperate.
    priority: 1
    when: any(object.on_fire and object.distance < 10)
    outputs: {pace: 2}
  eat:
    for: object
    when: usable and object.offers is meal
    consider:
      need: {input: hunger, curve: urge}
      appeal: {use: appeal}
    effects: {hunger: hunger - 80 * object.quality, money: money - object.price}
  snack:
    for: object
    when: usable and object.offers is snack
    weight: 0.6
    consider:
      need: {input: hunger}
      appeal: {use: appeal}
    effects: {hunger: hunger - 30 * object.quality, money: money - object.price}
  sleep:
    for: object
    when: usable and object.offers is bed
    consider:
      need: {input: tiredness, curve: urge}
      night: {input: bedtime(hour), range: [0, 1]}
      appeal: {use: appeal}
    effects: {tiredness: 0}
  nap:
    for: object
    when: usable and (object.offers is seat or object.offers is bed)
    weight: 0.7
    consider:
      need: {input: tiredness, curve: emergency}
      appeal: {use: appeal}
    effects: {tiredness: tiredness - 25}
  use_toilet:
    for: object
    when: usable and object.offers is toilet
    weight: 1.5
    consider:
      need: {input: bladder, curve: emergency}
      appeal: {use: appeal}
    effects: {bladder: 0}
    outputs: {pace: 1.5 if bladder > 90 else 1}
  wash:
    for: object
    when: usable and object.offers is wash
    weight: 0.8
    consider:
      need: {input: grime, curve: urge}
      appeal: {use: appeal}
    effects: {grime: 0}
  play:
    for: object
    when: usable and object.offers is fun
    weight: 0.7
    consider:
      need: {input: boredom}
      appeal: {use: appeal}
    effects: {boredom: boredom - 50 * object.quality}
  work:
    for: object
    when: usable and object.offers is work and 9 <= hour < 17
    combine: compensated
    weight: 0.7
    consider:
      broke: {input: money, invert: true}
      mood: {input: mood, range: [-1, 0]}
      appeal: {use: appeal}
    effects: {money: money + 40, boredom: boredom + 20}
  chat:
    for: person
    when: person.friendship > -20
    combine: compensated
    weight: 0.7
    consider:
      need: {input: loneliness}
      liking: {input: person.friendship}
      near: {input: person.distance, curve: nearby}
    effects: {loneliness: loneliness - 40}
  argue:
    for: person
    when: mood is grumpy and person.distance < 8
    weight: 0.6
    consider:
      dislike: {input: person.friendship, range: [0, -100]}
  potter:
    description: What is left when nothing else is worth the effort.
    weight: 0.1

outputs: {mood: mood, pace: 1}

scenarios:
  walks past a poor meal to a good one:
    inputs: {hunger: 80}
    targets:
      object:
        - {id: microwave, offers: meal, quality: 0.1, distance: 2}
        - {id: stove, offers: meal, quality: 0.9, distance: 5}
    expect: {action: eat, target: stove}
  snacks when a meal costs too much:
    inputs: {hunger: 80, money: 5}
    targets:
      object:
        - {id: diner, offers: meal, quality: 1, distance: 2, price: 20}
        - {id: fruit_bowl, offers: snack, distance: 2}
    expect: {action: snack, target: fruit_bowl}
  naps by day and sleeps by night:
    targets: {object: [{id: bed, offers: bed, distance: 6}, {id: sofa, offers: seat, distance: 1}]}
    steps:
      - {inputs: {tiredness: 85, hour: 14}, expect: {action: nap, target: sofa}}
      - {inputs: {hour: 23}, expect: {action: sleep, target: bed}}
  hurries to the toilet that is free, then washes:
    inherit: true
    targets:
      object:
        - {id: upstairs, offers: toilet, distance: 2, in_use: true}
        - {id: downstairs, offers: toilet, distance: 12}
        - {id: shower, offers: wash, distance: 3}
    steps:
      - inputs: {bladder: 95, grime: 70}
        expect: {action: use_toilet, target: downstairs, outputs: {pace: 1.5}}
      - inputs: {bladder: 0}
        expect: {action: wash, outputs: {pace: 1}}
  works in office hours, and plays after them:
    targets: {object: [{id: desk, offers: work, distance: 3}, {id: piano, offers: fun, distance: 3}]}
    steps:
      - {inputs: {money: 20, boredom: 35, hour: 10}, expect: {action: work}}
      - {inputs: {hour: 19}, expect: {action: play}}
  chats with a friend, but argues when hungry:
    targets: {person: [{id: friend, distance: 4, friendship: 60}, {id: rival, distance: 3, friendship: -90}]}
    steps:
      - {inputs: {loneliness: 35}, expect: {action: chat, target: friend}}
      - {inputs: {hunger: 90}, expect: {action: argue, target: rival, values: {mood: {max: -0.5}}}}
  runs from a fire, however hungry:
    inherit: true
    inputs: {hunger: 100}
    targets: {object: [{id: stove, offers: meal, distance: 4, on_fire: true}, {id: fridge, offers: meal, distance: 2}]}
    expect: {action: flee, outputs: {pace: 2}}
  potters about when content:
    targets: {person: [{distance: 2}, {distance: 3}, {distance: 5}]}
    expect: {action: potter, outputs: {mood: {min: 0.5}}}
