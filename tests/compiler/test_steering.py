import itertools
import math

import numpy as np
import pytest

from tests.brains import brain_from

VECTORS = {name: {"type": "vector", "default": [0, 0]} for name in ("p", "v", "q", "w")}
ROCKS = {"rock": {"centre": {"type": "vector"}, "radius": {}}}
SQUARE = "vector(0, 0), vector(10, 0), vector(10, 10), vector(0, 10)"


def steering(expression):
    brain = brain_from({"inputs": VECTORS, "targets": ROCKS, "outputs": {"go": expression}})

    def steer(rocks=(), id=0, **inputs):
        targets = {"rock": [{"centre": centre, "radius": radius} for centre, radius in rocks]}
        inputs = {name: list(value) for name, value in inputs.items()}
        return np.array(brain.decide(inputs, targets, id=id, seed=1).outputs["go"])

    return steer


@pytest.mark.parametrize(
    ("expression", "inputs", "velocity"),
    [
        ("vector(1, 2)", {}, [1, 2, 0]),
        ("vector(1, 2, 3)", {}, [1, 2, 3]),
        ("seek(p, q, 10)", {"p": [1, 1], "q": [4, 5]}, [6, 8, 0]),
        ("seek(p, q, 10)", {"p": [1, 1], "q": [1, 1]}, [0, 0, 0]),
        ("flee(p, q, 5)", {"q": [0, 3, 4]}, [0, -3, -4]),
        ("arrive(p, q, 4, 2)", {"q": [9, 0]}, [4, 0, 0]),
        ("arrive(p, q, 4, 2)", {"q": [0.5, 0]}, [1, 0, 0]),
        ("arrive(p, q, 4, 0)", {"q": [0.5, 0]}, [4, 0, 0]),
        # The gap takes 0.8 s to close, in which the target moves 3 across.
        ("pursue(p, q, w, 5)", {"q": [4, 0], "w": [0, 3.75]}, [4, 3, 0]),
        ("pursue(p, q, w, 2)", {"q": [10, 0], "w": [-3, 0]}, [2, 0, 0]),
        ("intercept(p, q, w, 5)", {"q": [40, 0], "w": [0, 3]}, [4, 3, 0]),
        ("intercept(p, q, w, 5)", {"q": [40, 0], "w": [-20, 3]}, [4, 3, 0]),
        # Too quick to meet, so it is pursued.
        ("intercept(p, q, w, 5)", {"q": [3, 0], "w": [0, 20 / 3]}, [3, 4, 0]),
        ("pursue(p, q, w, 0)", {"q": [4, 0], "w": [0, 3]}, [0, 0, 0]),
        ("intercept(p, q, w, 0)", {"q": [4, 0], "w": [0, 3]}, [0, 0, 0]),
        ("evade(p, q, w, 0)", {"q": [4, 0]}, [0, 0, 0]),
        ("arrive(p, q, 4, 0)", {}, [0, 0, 0]),
        ("follow(p, 4, 2, q, q)", {"q": [9, 0]}, [4, 0, 0]),
        ("avoid(p, v, q, 3, 10)", {"q": [1, 0]}, [0, 0, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [2, 0], "q": [1, 0]}, [-2, 0, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [2, 0]}, [2, 0, 0]),
        ("evade(p, q, w, 1)", {"q": [4, 0], "w": [-100, 0]}, [-1, 0, 0]),
        ("evade(p, q, w, 1)", {"q": [4, 0], "w": [0, 1]}, [-4 / 17**0.5, -1 / 17**0.5, 0]),
        (f"follow(p, 5, 4, {SQUARE})", {"p": [2, -3]}, [4, 3, 0]),
        (f"follow(p, 5, 7, {SQUARE})", {"p": [7, 0]}, [3, 4, 0]),
        (f"follow(p, 4, 2, {SQUARE})", {"p": [0.5, 10]}, [-1, 0, 0]),
        (f"follow(p, 5, 7, {SQUARE}, vector(0, 0))", {"p": [0, 3]}, [4, -3, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [10, 0.001], "q": [5, 0]}, [8, 6, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [10, 0], "q": [5, 0]}, [8, 6, 0]),
        ("avoid(p, v, q, 3, 10, vector(0, 1, 0))", {"v": [10, 0], "q": [5, 0]}, [8, 0, -6]),
        ("avoid(p, v, q, 3, 1)", {"v": [10, 0], "q": [5, 0]}, [10, 0, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [10, 0], "q": [-5, 0]}, [10, 0, 0]),
        ("avoid(p, v, q, 3, 10)", {"v": [10, 0], "q": [5, 3.1]}, [10, 0, 0]),
        ("avoid(p, v, rock.centre, rock.radius, 10)", {"v": [1, 2]}, [1, 2, 0]),
    ],
)
def test_a_behaviour_gives_the_velocity_worked_out_on_paper(expression, inputs, velocity):
    assert steering(expression)(**inputs) == pytest.approx(velocity, abs=1e-6)


def test_leading_catches_sooner_than_seeking_and_a_collision_course_soonest():
    def seconds_to_catch(expression):
        steer, hunter, prey, flight = steering(expression), np.zeros(3), np.array([30.0, 0, 0]), np.array([0, 3.0, 0])
        for tick in range(1000):
            if np.linalg.norm(prey - hunter) < 0.1:
                return tick * 0.02
            hunter, prey = hunter + 0.02 * steer(p=hunter, q=prey, w=flight), prey + 0.02 * flight
        return math.inf

    seek, pursue, intercept = map(seconds_to_catch, ["seek(p, q, 5)", "pursue(p, q, w, 5)", "intercept(p, q, w, 5)"])
    assert intercept < pursue < seek
    assert (intercept, seek) == pytest.approx((30 / 4, 30 * 5 / 16), abs=0.07)


def test_wandering_turns_by_no_more_than_it_may_and_stays_level():
    steer = steering("wander(v, 2, 0.3, vector(0, 1, 0))")
    moving = np.array([steer(id=agent, v=[5, 1, 0]) for agent in range(200)])
    resting = np.array([steer(id=agent) for agent in range(200)])
    for velocities, widest in ((moving, 0.3), (resting, math.pi)):
        angles = np.arctan2(velocities[:, 2], velocities[:, 0])
        assert np.linalg.norm(velocities[:, [0, 2]], axis=1) == pytest.approx(2)
        assert not velocities[:, 1].any()
        assert -widest <= angles.min() < -0.9 * widest < 0.9 * widest < angles.max() <= widest


def test_a_loop_is_followed_round_and_round():
    steer, position, sides = steering(f"follow(p, 1, 1, {SQUARE}, vector(0, 0))"), np.array([5.0, -2, 0]), []
    for _ in range(400):
        position += 0.2 * steer(p=position)
        sides.append(int(np.argmin(np.abs([position[1], position[0] - 10, position[1] - 10, position[0]]))))
    assert [side for side, last in zip(sides, [None, *sides], strict=False) if side != last][:7] == [
        0,
        1,
        2,
        3,
        0,
        1,
        2,
    ]


def corners_passed(path, step, look_ahead, start):
    inputs = {"p": {"type": "vector"}} | {f"w{i}": {"type": "vector", "default": each} for i, each in enumerate(path)}
    expression = f"follow(p, 1, {look_ahead}, {', '.join(list(inputs)[1:])})"
    brain = brain_from({"inputs": inputs, "outputs": {"go": expression}})
    position, state, passed = np.array([*start, 0.0]), None, []
    for _ in range(int(150 / step)):
        decision = brain.decide({"p": position.tolist()}, state=state)
        position, state = position + step * np.array(decision.outputs["go"]), decision.state
        passed += [path.index(each) for each in path if math.dist(each, position[:2]) < look_ahead + step]
    return [corner for corner, _ in itertools.groupby(passed)]


@pytest.mark.parametrize("step", [0.05, 0.13, 0.5])
@pytest.mark.parametrize("look_ahead", [1, 3])
@pytest.mark.parametrize(
    ("path", "corners"),
    [
        ([[0, 0], [10, 10], [10, 0], [0, 10], [0, 0]], [0, 1, 2, 3] * 3),
        ([[0, 0], [20, 0], [20, 8], [6, 8], [6, -8]], [0, 1, 2, 3, 4]),
        ([[0, 0], [12, 5], [0, 0]], [0, 1] * 5),
    ],
)
def test_a_path_that_crosses_itself_or_doubles_back_is_followed_in_order(path, corners, step, look_ahead):
    assert corners_passed(path, step, look_ahead, [0.3, 0])[: len(corners)] == corners


def test_an_agent_that_is_moved_goes_on_from_the_nearest_part_of_its_path():
    brain = brain_from({"inputs": VECTORS, "outputs": {"go": f"follow(p, 4, 2, {SQUARE})"}})
    state = brain.decide({"p": [3, 0]}).state
    assert brain.decide({"p": [5, 10]}, state=state).outputs["go"] == [-4, 0, 0]


@pytest.mark.parametrize(
    ("last", "now", "velocity"),
    [
        ({"p": [0, 2.1], "q": [0, 2]}, {"p": [0, 0], "q": [0, 2]}, [4, 0, 0]),
        ({"p": [0, 5], "q": [0, -9]}, {"p": [0, 0], "q": [0, -20]}, [4, 0, 0]),
        ({"p": [0, 2], "q": [0, -9]}, {"p": [0, 0], "q": [0, -9]}, [0, -4, 0]),
    ],
)
def test_a_path_starts_anew_once_it_is_finished_or_changed_and_not_before(last, now, velocity):
    brain = brain_from({"inputs": VECTORS, "outputs": {"go": f"follow(p, 4, 4, {SQUARE}, q)"}})
    assert brain.decide(now, state=brain.decide(last).state).outputs["go"] == pytest.approx(velocity)


def test_a_handler_reads_a_value_that_follows_a_path():
    sections = {"values": {"go": f"follow(p, 4, 2, {SQUARE})"}, "memory": {"pace": {}}, "outputs": ["pace"]}
    brain = brain_from({"inputs": VECTORS, "events": {"look": {"do": [{"set": {"pace": "go.x"}}]}}, **sections})
    assert brain.decide({"p": [3, 0]}, events=[{"type": "look"}]).outputs["pace"] == 4


def test_an_agent_gets_through_a_field_of_rocks_without_touching_one():
    rocks = [([16, 0.5], 2), ([5, 0], 1.5), ([10, 2], 1), ([40, 0], 30 / 4)]
    steer = steering("avoid(p, seek(p, q, 1), rock.centre, rock.radius + 0.2, 4)")
    position, goal = np.zeros(3), np.array([22.0, 0, 0])
    for _ in range(300):
        position += 0.1 * steer(rocks, p=position, q=goal)
        assert all(math.dist(position[:2], centre) > radius for centre, radius in rocks)
    assert math.dist(position, goal) < 0.2


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("seek(p, 3, 1)", '"3" is a number, but a vector is needed here.'),
        ("wander(v, 1)", "wander(velocity, speed, turn, up) takes 3 arguments or 4, not 2."),
        ("follow(p, 1, 1, p)", "takes 5 arguments or more, not 4."),
        ("follow(p, 1, 1, v, -v, v)", "This path doubles back"),
        ("avoid(r.at, v, r.at, 1, 1)", "only their centre and radius can mention their group."),
    ],
)
def test_a_wrong_call_is_explained(problems, expression, message):
    inputs = "inputs: {p: {type: vector}, v: {type: vector}}\ntargets: {r: {at: {type: vector}}}"
    (problem,) = problems(f"{inputs}\noutputs:\n  go: {expression}")
    assert message in problem.message
