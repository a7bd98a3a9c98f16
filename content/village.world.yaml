# yaml-language-server: $schema=../schemas/world.schema.json
impel: 1
description: Villagers with needs use beds, benches and a tavern, and plan their way from the mine to the bakery.
seconds: 300

map: |
  ##############################
  #B.B#B.B#..............#..M..#
  #...#...#...n......n...#.....#
  ##.###.##..............###.###
  #............................#
  #.......####.......###.###...#
  #..n....#K.#.......#T...T#...#
  #.......#..........#..T..#...#
  #.......####.......#######...#
  ##############################

objects:
  mine: {at: M, colour: "#b08a54"}
  bakery: {at: K, colour: "#e69f00"}
  # A smart object tells what it gives, and is held by one user at a time.
  bed:
    at: B
    colour: "#6f5bd0"
    quantities: &spot {gives_rest: 1, gives_fun: 0, user: 0, held_for: {range: [0, 1], drift: -1}}
    each_tick: &release {user: user if held_for > 0 else 0}
  bench:
    at: n
    colour: "#999933"
    quantities: {<<: *spot, gives_rest: 0.5, gives_fun: 0.3}
    each_tick: *release
  table:
    at: T
    colour: "#cc79a7"
    quantities: {<<: *spot, gives_rest: 0, gives_fun: 1}
    each_tick: *release

agents:
  villager:
    brain: townsperson
    count: 8
    speed: lerp(2.5, 3.5, vigour)
    gauge: hunger
    quantities:
      vigour: random()
      coins: {range: [0, 10]}
      bread: {range: [0, 10]}
      hunger: {range: [0, 100], start: 60 * random(), drift: 0.7}
      tiredness: {range: [0, 100], start: 60 * random(), drift: 0.8}
      boredom: {range: [0, 100], start: 60 * random(), drift: 1}
    senses:
      spot: {of: [bed, bench, table]}
      mine:
      bakery:
    inputs: {spot.is_free: spot.user == 0 or spot.user == id}
    actions:
      # These three have no effects here, so they have the ones that the brain plans with.
      mine: {target: mine, go: target.position, within: 1.5, takes: 4}
      buy_bread: {target: bakery, go: target.position, within: 1, takes: 1}
      eat: {takes: 2}
      use:
        go: target.position
        takes: 6
        fails_if: target.user != 0 and target.user != id
        during:
          target.user: id
          target.held_for: 0.3
          tiredness: tiredness - 12 * target.gives_rest * tick
          boredom: boredom - 12 * target.gives_fun * tick
      rest: {steer: "wander(velocity, 0.5, 0.5)"}

metrics:
  wellbeing:
    value: 100 - mean(max(villager.hunger, villager.tiredness, villager.boredom), 0)
    over_time: mean
  hungriest: {value: "highest(villager.hunger, 0)", over_time: highest}
