# yaml-language-server: $schema=../schemas/world.schema.json
impel: 1
description: Guards patrol, hear steps on gravel, chase a thief round the walls, lose sight of it, and forget.
seconds: 180

map: |
  ################################
  #..#1.........#.........#....$.#
  #H.#..######..#..####...#..###.#
  #..#..#....#.....#$.#......#...#
  #.....#.$..:.....#..:......#...#
  #..#..######..#..####...#......#
  #..#..........#........2#..###.#
  #..####..#########..#####......#
  #.....:..4..........:.......3..#
  ################################

quantities: {stolen: 0, caught: 0}

objects:
  hideout: {at: H, colour: "#009e73"}
  treasure: {at: $, colour: "#d9c400"}
  gravel: {at: ":", colour: "#b08a54", boxes: [[-0.5, -0.5, 1, 1]]}
  # Numbered in the order of a round, which is clockwise.
  post:
    at: "1234"
    radius: 0.1
    quantities:
      number: (0 if position.x < 16 else 1) if position.y < 7 else (3 if position.x < 16 else 2)

agents:
  guard:
    brain: watchman
    at: "13"
    colour: "#0072b2"
    speed: 2.6
    quantities: {next_post: 1 if position.y < 7 else 3}
    senses:
      thief: {range: 7, field_of_view: 110, line_of_sight: true, delay: 0.2, on_leave: lost_sight}
      ears: {events: [footstep], range: 9, delay: 0.5, noise: 0.7}
      post: {where: post.number == next_post}
    actions:
      patrol: {target: post, go: target.position, speed: 1.5, effects: {next_post: (next_post + 1) % 4}}
      chase: {go: output.spot}
      search:
        go: output.spot
        # Once there, it looks around.
        during: {heading: "vector(cos(2 * time), sin(2 * time))"}
    contacts:
      arrest: {with: thief, effects: {other.is_caught: true}}

  thief:
    brain: burglar
    colour: "#d55e00"
    speed: 4
    quantities: {has_loot: false, is_caught: false, is_home: false, wish: 3 * random()}
    senses:
      guard: {range: 6, line_of_sight: true}
      treasure: {where: floor(treasure.position.x / 11) == floor(wish)}
      hideout:
    actions:
      steal: {target: treasure, go: target.position, speed: 3, takes: 1, effects: {has_loot: true}}
      run_home:
        target: hideout
        go: target.position
        effects: {is_home: true}
    contacts:
      crunch: {with: gravel, emit: {type: footstep, fields: {position: position}}}
    remove_if: is_caught or is_home
    on_remove: {effects: {caught: caught + is_caught, stolen: stolen + (has_loot and not is_caught)}}

spawners:
  thieves: {kind: thief, at: H, when: count(thief) == 0 and all(guard.position.x > 8), every: 5}

metrics:
  stolen: stolen
  caught: caught
