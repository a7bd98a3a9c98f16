"""Shares without a recording, against replays of play that the drawing knows nothing of."""

import json
from random import Random

import pytest

import impel
from impel.tools.analysis.comparing import wording
from impel.tools.analysis.comparing.diff import diff
from impel.tools.analysis.comparing.report import report
from tests.brains import CONTENT
from tests.processes import impel_command
from tests.slow import every_nth_quick
from tests.tools.analysis import fights

STATUSES = [f"status_{number}" for number in range(12)]
# How each is declared, when it lets the agent fight, and the value with which it does not.
FORMS = {
    "false": ("{type: bool, default: false}", "not {}", True),
    "true": ("{type: bool, default: true}", "{}", False),
    "timer": ("{range: [0, 5], default: 0}", "{} <= 0", 2.5),
    "gauge": ("{range: [0, 100], default: 0}", "{} < 50", 80),
    "enum": ("{values: [none, light, heavy], default: none}", "{} is none", "heavy"),
    "plain": ("{type: bool}", "not {}", True),
}
OLD_CURVE, NEW_CURVE = "{formula: polynomial, exponent: 1}", "{formula: polynomial, exponent: 3}"


def fighter(forms, scenarios="", has_members=False, has_past=False, needs_enemy=False, health="{range: [0, 100]}"):
    """A brain that fights unless one of a dozen statuses stops it, and what it is asked in 1,000 ticks of fighting."""
    forms = {name: FORMS[forms[index % len(forms)]] for index, name in enumerate(STATUSES)}
    able = " and ".join([*(form[1].format(name) for name, form in forms.items()), *["sees_enemy"] * needs_enemy])
    inputs = "".join(f"  {name}: {form[0]}\n" for name, form in forms.items())
    distance, target = ("enemy.distance", "for: enemy, when: not enemy.hidden, ") if has_members else ("distance", "")
    text = f"""inputs:
{inputs}  sees_enemy: {{type: bool, default: false}}
  health: {health}
  distance: {{range: [0, 20]}}
targets: {{enemy: {{distance: {{range: [0, 20]}}, hidden: {{type: bool, default: false}}}}}}
actions:
  strike: {{{target}consider: [{{input: health, curve: {OLD_CURVE}}}], duration: {0.5 * has_past}}}
  circle: {{{target}consider: [{{input: {distance}}}], weight: 0.7}}
  wait: {{}}
decide: {{if: "{able}", then: {{utility: [strike, circle], inertia: {0.1 * has_past}, else: wait}}, else: wait}}
""".replace(", duration: 0.0", "")
    usual = {name: False for name, form in forms.items() if "default" not in form[0]}
    fight = {"inputs": {**usual, "health": 80, "distance": 3, "sees_enemy": True}, "expect": {"action": "strike"}}
    fight["targets"] = {"enemy": [{"id": 1, "distance": 3}]}
    written = {"fights": fight} if scenarios else {}
    for name in STATUSES * (scenarios == "each status"):
        written[name] = {**fight, "inputs": {**fight["inputs"], name: forms[name][2]}, "expect": {"action": "wait"}}
    random, requests = Random(1), []
    for tick in range(1000):
        inputs = {**usual, "sees_enemy": True, "health": random.uniform(0, 100), "distance": random.uniform(0, 20)}
        inputs |= {name: form[2] for name, form in forms.items() if random.random() < 0.01}
        enemies = [{"id": each, "distance": random.uniform(0, 20)} for each in range(random.randint(1, 3))]
        requests.append({"inputs": inputs, "targets": {"enemy": enemies}, "time": tick / 2})
    return f"{text}scenarios: {json.dumps(written)}", requests


def with_states(brain, requests):
    state = None
    for request in requests:
        yield (request := {**request, "state": state})
        state = brain.decide(**request).state


FIGHTERS = {
    "flags that are false": {"forms": ["false"]},
    "flags that are true": {"forms": ["true"]},
    "timers": {"forms": ["timer"]},
    "gauges": {"forms": ["gauge"]},
    "enums": {"forms": ["enum"]},
    "every kind": {"forms": ["false", "true", "timer", "gauge", "enum"]},
    "a default for the curve's input": {"forms": ["false"], "health": "{range: [0, 100], default: 100}"},
    "one scenario": {"forms": ["false"], "scenarios": "one"},
    "a scenario for each status": {"forms": ["false", "enum", "timer"], "scenarios": "each status"},
    "scenarios and no defaults": {"forms": ["plain"], "scenarios": "each status"},
    "a flag that starts the fight": {"forms": ["false"], "needs_enemy": True},
    "such a flag, and a scenario": {"forms": ["false"], "needs_enemy": True, "scenarios": "one"},
    "members": {"forms": ["false", "true"], "has_members": True},
    "members and a scenario": {"forms": ["false", "true"], "has_members": True, "scenarios": "one"},
    "a past": {"forms": ["false"], "has_past": True},
    "all of it": {"forms": [*FORMS], "scenarios": "one", "has_members": True, "has_past": True, "needs_enemy": True},
}


@pytest.mark.parametrize("options", every_nth_quick(FIGHTERS.values(), 4), ids=FIGHTERS)
def test_shares_come_within_a_factor_of_three_of_a_replay(load, options):
    text, requests = fighter(**options)
    old, new = load(text, "old"), load(text.replace(OLD_CURVE, NEW_CURVE), "new")
    requests = list(with_states(old, requests))
    drawn, replayed = diff(old, new), diff(old, new, requests=requests)
    assert replayed["changed_share"] > 0.1 and replayed["tries"] == 1000
    assert 1 / 3 < drawn["changed_share"] / replayed["changed_share"] < 3
    drawn, replayed = (report([old], requests=each)["brains"][0]["wins"][0] for each in (None, requests))
    assert 1 / 3 < drawn["share"] / replayed["share"] < 3


@pytest.mark.parametrize("name", every_nth_quick(fights.FIGHTS, 5))
def test_so_do_those_of_brains_that_are_built_in_other_ways(load, name):
    old = impel.load(file := fights.FIGHTERS / f"{name}.yaml")
    new = load(file.read_text("utf-8").removeprefix("impel: 1\n").replace("exponent: 1", "exponent: 3"))
    replayed = diff(old, new, requests=list(fights.fights(name, old)))
    assert replayed["changed_share"] > 0.1 and replayed["tries"] == 1000
    assert 1 / 3 < diff(old, new)["changed_share"] / replayed["changed_share"] < 3


@pytest.mark.parametrize("gate", ["gap < 10", "gap <= 10", "fighting", "fighting and gap > 150", "orders is attack"])
def test_a_change_within_a_mode_has_its_share_of_that_mode(load, gate):
    text = f"""inputs: {{health: {{range: [0, 100]}}, gap: {{range: [0, 200], default: 100}},
  fighting: {{type: bool, default: false}}, orders: {{values: [hold, attack], default: hold}}}}
actions: {{flee: {{score: 1 - health / 100}}, hit: {{weight: 0.5}}, idle: {{}}}}
decide: {{if: {gate}, then: {{utility: [flee, hit]}}, else: idle}}"""
    found = diff(load(text, "old"), load(text.replace("0.5", "0.8"), "new"))
    assert found["remarks"] == [f"30% changed where {gate}, and none elsewhere."]
    everywhere = text.replace("0.5", "0.8").replace("else: idle", "else: hit")
    assert diff(load(text, "old"), load(everywhere, "other"))["remarks"] == []


@pytest.mark.parametrize(
    ("more", "basis"),
    [
        ("}}", "ranges"),
        (", default: 1}}", "defaults"),
        ("}}\nscenarios: {s: {inputs: {x: 2}, expect: {action: a}}}", "scenarios"),
        (", default: 1}}\nscenarios: {s: {expect: {action: a}}}", "defaults and scenarios"),
    ],
)
def test_it_says_what_the_shares_are_of(load, more, basis):
    old, new = (load(f"actions: {{a: {{when: x < {n}}}}}\ninputs: {{x: {{range: [0, 9]{more}", f"b{n}") for n in (3, 5))
    found, replayed = diff(old, new), diff(old, new, requests=[{"inputs": {"x": 4}}])
    assert (found["basis"], report([old])["basis"], replayed["basis"]) == (basis, basis, "recording")
    for words in (wording.as_text, wording.as_markdown):
        assert f"{basis}." in "\n".join(words(found)) and "in 1 recorded request." in "\n".join(words(replayed))


@pytest.mark.parametrize("rare", ["health == 37.5", "status_3 and status_4 and status_5 and status_6 and health > 99"])
def test_the_corners_find_a_rare_change_and_leave_the_shares_alone(load, rare):
    text = fighter(["false"])[0]
    ruled = text.replace("decide: {", f"decide: {{rules: [{{if: {rare}, then: ACTION}}, {{then: {{")
    ruled = ruled.replace("else: wait}\n", "else: wait}}]}\n").replace("== 37.5", "> 37.5 and health < 37.501")
    found = diff(load(ruled.replace("ACTION", "strike"), "old"), load(ruled.replace("ACTION", "circle"), "new"))
    assert 0 < found["changed_share"] < 1e-4 and found["examples"]


def test_a_thin_change_is_found_behind_a_dozen_flags(load):
    text = fighter(["enum"])[0].replace("weight: 0.7", "weight: 9, when: distance > 10 and health < 50")
    assert diff(load(text, "old"), load(text.replace("< 50", "<= 50"), "new"))["examples"]


@pytest.mark.parametrize(
    ("inputs", "gate", "low", "high"),
    [
        ("ammo: {range: [0, 30]}", "ammo == 0", 0.02, 0.1),
        ("ammo: {range: [0, 30]}", "ammo <= 0", 0.02, 0.1),
        ("ammo: {range: [0, 30], default: 30}", "ammo == 0", 0.02, 0.1),
        ("ammo: {}", "ammo == 3", 0.05, 0.4),
        ("gold: {range: [0, 1000000]}", "gold == 0", 0.01, 0.1),
        ("speed: {range: [0, 1]}", "speed == 0.25", 0.01, 0.1),
        ("turn: {range: [0, 99]}", "turn % 4 == 1", 0.2, 0.3),
        ("row: {range: [1, 8]}, goal: {range: [1, 8]}", "row == goal", 0.1, 0.15),
        ("ammo: {range: [0, 4]}, spare: {range: [0, 4]}", "ammo + spare == 3", 0.1, 0.2),
    ],
)
def test_an_equality_has_a_share(load, inputs, gate, low, high):
    brain = load(f"inputs: {{{inputs}}}\nactions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}")
    wins = report([brain])["brains"][0]["wins"][0]
    assert low < wins["share"] < high and brain.decide(**wins["witness"]).action == "a"


def test_the_guard_reloads():
    wins = {each["action"]: each for each in report([impel.load(CONTENT / "guard.yaml")])["brains"][0]["wins"]}
    assert wins["reload"]["share"] > 0.005


def test_an_action_is_unseen_only_if_no_search_finds_it(write, tmp_path):
    names = [f"x{number}" for number in range(8)]
    inputs = ", ".join(f"{name}: {{range: [0, 100], default: 0}}" for name in names)
    gate = " and ".join(f"40 < {name} < 45" for name in names)
    file = write(
        f"inputs: {{{inputs}}}\nactions: {{rare: {{when: {gate}}}, never: {{when: x0 > 200}}, b: {{weight: 0.5}}}}"
    )
    rare, never, _ = report([brain := impel.load(file)])["brains"][0]["wins"]
    assert 0 < rare["share"] < 1e-4 and brain.decide(**rare["witness"]).action == "rare"
    assert (never["share"], never["witness"]) == (0, None)
    (recording := tmp_path / "play.jsonl").write_text('{"inputs": {"x0": 1}}\n{"inputs": {"y": 2}}\n')
    lines = impel_command("report", file, "--requests", recording).stdout.splitlines()
    assert [line.split() for line in lines[1:4]] == [["rare", "0%"], ["never", "unseen"], ["b", "100.0%"]]
    assert "Over 2 recorded requests. Percentages are measured on the recording." in lines
    assert lines[-1].startswith("The requests give y, which nothing reads, and never x1, ")


@pytest.mark.parametrize("has_own_seeds", [False, True])
def test_a_report_of_a_recording_counts_what_the_game_was_told(load, has_own_seeds):
    text, requests = fighter(["false", "enum"], has_members=True, has_past=True)
    brain = load(text.replace("inertia: 0.1", "select: weighted"))
    seeded = [each | {"seed": index * has_own_seeds, "id": "me"} for index, each in enumerate(requests[:200])]
    requests = list(with_states(brain, seeded))
    told = [brain.decide(**each).action for each in requests]
    (found,) = report([brain], requests=requests)["brains"]
    assert {each["action"]: each["share"] for each in found["wins"]} == {each: told.count(each) / 200 for each in told}
    assert all(brain.decide(**each["witness"]).action == each["action"] for each in found["wins"])


def test_a_report_refuses_requests_of_which_none_can_be_replayed(load):
    with pytest.raises(impel.RequestError, match=r"2 requests could not be replayed\. inputs\.x"):
        report([load("inputs: {x: {}}\nactions: {a: {when: x > 1}}")], requests=[{}, {}])


def test_a_version_that_refuses_every_request_does_not_count_as_unchanged(load):
    old, new = load("actions: {a: }"), load("inputs: {x: {}}\nactions: {a: {when: x > 1}}")
    found = diff(old, new, requests=[{}, {}])
    assert (found["tries"], found["changed_share"]) == (0, 1)
    assert diff(new, new, requests=[{}])["changed_share"] == 0


def test_a_recording_that_was_cut_short_is_replayed_with_a_remark(write, tmp_path):
    file = write("inputs: {x: {}}\nactions: {a: {when: x > 1}}")
    (recording := tmp_path / "play.jsonl").write_text('{"brain": "b", "request": {"inputs": {"x": 2}}}\n{"bra')
    done = impel_command("report", file, "--requests", recording)
    assert "Over 1 recorded request." in done.stdout and "play.jsonl: Line 2 was left out." in done.stderr


def test_a_scenario_at_fault_is_drawn_round_as_far_as_it_goes(load):
    inputs = "inputs: {x: {}, on: {type: bool}, sky: {values: [dry]}, at: {type: vector}}\nactions: {a: {when: on}}\n"
    brain = load(inputs + "scenarios: {s: {inputs: {x: far, on: 7, sky: 3, at: 1, y: 1}, expect: {action: a}}}")
    assert report([brain])["brains"][0]["wins"][0]["share"] == pytest.approx(0.5, abs=0.05)


def test_requests_in_another_encoding_need_its_name(write, tmp_path):
    old, new = (
        write(f"inputs: {{体力: {{default: 9}}}}\nactions: {{a: {{when: 体力 < {n}}}}}", f"b{n}") for n in (3, 5)
    )
    (file := tmp_path / "play.json").write_text('{"inputs": {"体力": 4}}', "shift_jis")
    refused = impel_command("report", old, "--requests", file)
    assert refused.returncode and "play.json:1" in refused.stderr and "--encoding" in refused.stderr
    for *words, shown in [
        ("why", new, file, "--not", "a", "a was chosen"),
        ("diff", old, new, "--requests", file, "100% of decisions changed"),
    ]:
        assert shown in impel_command(*words, "--encoding", "shift_jis").stdout


SENTRY = """memory: {alarm: {half_life: 2}}
events: {noise: {do: [{set: {alarm: 1}}]}}
actions: {hunt: {when: alarm > 0.45, priority: 1}, call: {cooldown: 5}, rest: {weight: 0.1}}
"""


@pytest.mark.parametrize("recorded", [0, 1])
@pytest.mark.parametrize(
    ("old", "new", "move", "ticks"),
    [
        ("half_life: 2", "half_life: 8", "hunt", 7),
        ("{alarm: 1}", "{alarm: 4}", "hunt", 4),
        ("cooldown: 5", "cooldown: 10", "rest", None),
    ],
)
def test_a_replay_shows_a_change_to_what_a_state_holds(load, old, new, move, ticks, recorded):
    """There is a noise every 20 ticks, which the old version hunts for 3 of."""
    brains = load(SENTRY, "old"), load(SENTRY.replace(old, new), "new")
    requests = [{"time": tick, "events": [{"type": "noise"}] * (tick % 20 == 0)} for tick in range(100)]
    own = [with_states(brains[recorded], [each | {"id": agent} for each in requests]) for agent in "ab"]
    found = diff(*brains, requests=[each for tick in zip(*own, strict=True) for each in tick])
    share = sum(each["share"] for each in found["transitions"] if each["new"] == move)
    assert share == pytest.approx(ticks / 20) if ticks else share > 0.05
    for each in found["examples"]:
        assert brains[1].decide(**each["request"]).action == each["new"]["action"] != each["old"]["action"]


FLAGS, NUMBERS = [f"f{n}" for n in range(24)], [f"x{n}" for n in range(8)]
BANDS = " and ".join(f"40 < {each} < 45" for each in NUMBERS)
SOME_FLAGS = " and ".join([*FLAGS[:7], *(f"not {each}" for each in FLAGS[7:])])


@pytest.mark.parametrize(
    ("decide", "old", "new"),
    [
        (f"{{if: {SOME_FLAGS} and x0 > 99, then: a, else: {{utility: [a, b]}}}}", "then: a", "then: b"),
        (f"{{if: {BANDS}, then: rare, else: a}}", "x3 < 45", "x3 < 45.1"),
        (f"{{if: {BANDS}, then: a, else: {{utility: [a, b]}}}}", "then: a", "then: b"),
        (f"{{if: {SOME_FLAGS} and {BANDS}, then: rare, else: a}}", "40 < x5", "41 < x5"),
    ],
    ids=["flags", "numbers", "numbers, among common actions", "both"],
)
def test_a_change_behind_many_conditions_is_found_with_an_example(load, decide, old, new):
    inputs = [f"{each}: {{type: bool, default: false}}" for each in FLAGS]
    inputs += [f"{each}: {{range: [0, 100]}}" for each in NUMBERS]
    text = "actions: {a: {score: x1}, b: {score: x2}, rare: {}}\n"
    text += f"inputs: {{{', '.join(inputs)}}}\ndecide: {decide}"
    brains = load(text, "old"), load(text.replace(old, new), "new")
    found = diff(*brains)
    before, after = (each.decide(**found["examples"][0]["request"]).action for each in brains)
    assert before != after and 0 < found["changed_share"] < 0.01


def test_a_change_deep_in_a_machine_is_found_with_its_state(load):
    states = {f"s{n}": {"do": "a", "transitions": [{"if": "x > 50", "to": f"s{(n + 1) % 60}"}]} for n in range(60)}
    text = "inputs: {x: {range: [0, 100]}}\nactions: {a: {}, b: {}}\ndecide: "
    old = load(text + json.dumps({"machine": "m", "states": states}), "brain")
    states["s55"]["do"] = "b"
    new = load(text + json.dumps({"machine": "m", "states": states}), "brain")
    request = diff(old, new)["examples"][0]["request"]
    assert [each.decide(**request).action for each in (old, new)] == ["a", "b"]


def test_a_machine_that_is_only_built_otherwise_is_no_change(load):
    states = {f"s{n}": {"do": "a", "transitions": [{"if": "x > 99", "to": f"s{(n + 1) % 9}"}]} for n in range(9)}
    text = "inputs: {x: {range: [0, 100]}}\nactions: {a: {}}\ndecide: "
    found = diff(load(text + json.dumps({"machine": "m", "states": states}), "old"), load(text + "a", "new"))
    assert (found["changed_share"], found["tries"] > 0) == (0, True)


def test_the_map_is_of_a_sample_at_which_the_versions_still_agree_on_the_past(load):
    text = (CONTENT / "guard.yaml").read_text("utf-8").replace("impel: 1\n", "")
    drawn = diff(load(text, "old"), load(text.replace("health < 20", "health < 30"), "new"))["map"]
    assert drawn["x"]["name"] == "health" and 0.05 < sum(drawn["changed"]) / len(drawn["changed"]) < 0.15
