# Every function and operator of the expression language, but those of time.
impel: 1
inputs:
  a: {range: [-5, 5]}
  b: {range: [0, 3], default: 2}
  here: {type: vector}
  pace: {type: vector, default: [1, 0.5]}
  sky: {values: [dry, wet], default: wet}
  体力: {type: bool, default: true}
targets:
  rock: {at: {type: vector}, size: {range: [0, 3]}}
values:
  goal: vector(4, -3, 0)
outputs:
  arithmetic: vector(a + b * 2 - 1, a / b, a % 3)
  powers: vector(-a ^ 2, sqrt(b), exp(a) + log(b))
  angles: vector(sin(a) + cos(b), tan(b), atan2(a, b))
  wholes: vector(floor(a), ceil(a), round(a))
  bounds: vector(min(a, b, 1) + max(a, b), abs(a), clamp(a, -1, b))
  truths: vector(0 <= a < b, a > b or not 体力, a != b and a >= 1)
  chosen: lerp(a, b, 0.25) if sky == wet else here.x - here.y * here.z
  lengths: vector(distance(here, goal), length(here), dot(here, pace))
  drawn: random()
  counts: vector(count(rock), any(rock.size > 1), all(rock.size > 1))
  sizes: vector(lowest(rock.size where rock.size > 1, 9), highest(rock.size, -1), sum(rock.size))
  centre: mean(rock.at, here)
  seeking: seek(here, goal, 2)
  fleeing: flee(here, goal, 2)
  arriving: arrive(here, goal, 2, 30)
  pursuing: pursue(here, goal, pace, 2)
  intercepting: intercept(here, goal, pace, 2)
  evading: evade(here, goal, pace, 2)
  wandering: wander(pace, 2, 0.5)
  following: follow(here, 2, 1, vector(0, 0), goal, vector(9, 9))
  avoiding: avoid(here, pace, rock.at, rock.size, 8)
  weather: sky
