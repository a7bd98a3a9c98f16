import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.runtime.brain import blueprint_of
from impel.tools.analysis.steps import requests_of
from tests.brains import CONCRETE, CONTENT, ROOT, brain_from
from tests.compiler.fuzzy.outputs import AREA_METHODS, Output
from tests.compiler.fuzzy.random_outputs import fired_outputs
from tests.compiler.test_networks import ACTIVATIONS, random_network
from tests.conformance.cases import FOLDER as CONFORMANCE_CASES
from tests.conformance.cases import exchanges
from tests.csharp.parity import differences, same_reply
from tests.engine.test_elementary_functions import PAIRS
from tests.engines import ENGINES as JSON_WRITERS
from tests.processes import impel_command
from tests.runtime.generated import ANDS, FORMULAS, ORS, Author
from tests.runtime.state import test_plans
from tests.runtime.state.histories import BRAINS, history
from tests.tools.importers.samples import FILES, Sample
from tests.tools.importers.test_fll import ENGINES

WITH_SCENARIOS = [*CONCRETE, ROOT / "tests" / "browser" / "everything.yaml"]


@pytest.mark.parametrize("file", WITH_SCENARIOS, ids=lambda file: file.stem)
def test_every_scenario_goes_the_same_way(csharp, file):
    brain = impel.load(file)
    for scenario in blueprint_of(brain).definition.scenarios.values():
        if scenario.always:
            continue
        state = None
        for _, _, request in requests_of(scenario, ()):
            state = same_reply(csharp, brain, {"state": state, **request})["state"]


@pytest.mark.parametrize("through", JSON_WRITERS.values(), ids=JSON_WRITERS)
def test_a_state_that_went_through_another_engine_is_restored(csharp, through):
    brain, state = impel.load(CONTENT / "rival.yaml"), {}
    enemies = {"enemy": [{"id": "w", "distance": 0.75}]}
    hits = [{"type": "hit", "source": source, "target": "me", "damage": 40} for source in ("w", "")]
    for time in range(3):
        request = {"id": "me", "time": time / 3, "targets": enemies, "events": hits, "state": through(state), "seed": 0}
        state = same_reply(csharp, brain, request)["state"]
    emptied = {key: {} if isinstance(value, dict) else value for key, value in state.items()}
    assert emptied != state
    same_reply(csharp, brain, request | {"time": 1, "state": through(emptied)})


@pytest.mark.parametrize(
    "seeds", [range(80), pytest.param(range(80, 1000), marks=pytest.mark.slow)], ids=["quick", "long"]
)
def test_generated_brains_decide_and_draw_the_same(csharp, seeds):
    for seed in seeds:
        author = Author(seed)
        brain = author.brain()
        for agent in range(12):
            same_reply(csharp, brain, {**author.agent(40), "id": agent, "seed": seed, "time": agent / 3})


@pytest.mark.parametrize("top", [1, 2, 7, 60, 1000])
def test_a_draw_is_among_the_top_of_many_members(csharp, top):
    decide = {"utility": "all", "select": "weighted", "top": top}
    brain = brain_from(
        {"targets": {"foe": {"x": {}}}, "actions": {"hit": {"for": "foe", "score": "foe.x"}}, "decide": decide}
    )
    scores = [100 + Random(place).randrange(50) for place in range(200)]
    allowed = sorted(range(200), key=lambda place: -scores[place])[:top]
    request = {"targets": {"foe": [{"x": score} for score in scores]}}
    drawn = {same_reply(csharp, brain, request | {"seed": seed})["target"] for seed in range(40)}
    assert drawn <= set(allowed) and len(drawn) >= min(top, 7)


def test_a_draw_follows_its_expressions(csharp):
    decide = {"utility": "all", "select": "weighted", "top": "n", "within": "n / 50"}
    actions = {"hit": {"for": "foe", "score": "foe.x"}}
    brain = brain_from({"inputs": {"n": {}}, "targets": {"foe": {"x": {}}}, "actions": actions, "decide": decide})
    foes = {"foe": [{"x": 100 - place} for place in range(20)]}
    for n, kept in [(-1, 1), (2.9, 2), (4, 4)]:
        requests = ({"inputs": {"n": n}, "targets": foes, "seed": seed} for seed in range(40))
        assert {same_reply(csharp, brain, request)["target"] for request in requests} == set(range(kept))


def test_steering_goes_the_same_way(csharp):
    calls = [
        "seek(p, q, 2)",
        "flee(p, q, 2)",
        "arrive(p, q, 2, 9)",
        "wander(v, 2, 0.5)",
        "follow(p, 2, 1, q, v, -q, q)",
    ]
    calls += [f"{name}(p, q, v, 6)" for name in ("pursue", "intercept", "evade")]
    calls += ["avoid(p, v, rock.centre, rock.radius, 9, vector(0, 1, 0))"]
    vector, random = {"type": "vector"}, np.random.default_rng(0)
    brain = brain_from(
        {
            "inputs": dict.fromkeys("pqv", vector),
            "targets": {"rock": {"centre": vector, "radius": {}}},
            "outputs": {call.partition("(")[0]: call for call in calls},
        }
    )
    for agent in range(100):
        p, q, v, *centres = random.integers(-5, 6, (3 + agent % 5, 3)).tolist()
        rocks = [{"centre": centre, "radius": 3} for centre in centres]
        same_reply(
            csharp, brain, {"inputs": {"p": p, "q": q, "v": v}, "targets": {"rock": rocks}, "id": agent, "seed": 1}
        )


@given(BRAINS, st.integers(0, 999))
@settings(max_examples=settings().max_examples // 2)
def test_generated_histories_go_the_same_way_kept_or_restored(csharp, document, seed):
    brain, states = brain_from(document), dict.fromkeys(["kept", "also kept", "restored", -5])
    for requests in history(Random(seed), list(states), 12):
        for request in requests:
            agent = request["id"]
            request |= {"seed": seed, "state": states[agent]}
            states[agent] = same_reply(csharp, brain, request, "kept" in str(agent))["state"]


@given(BRAINS, BRAINS, st.integers(0, 999))
@settings(max_examples=settings().max_examples // 3)
def test_a_state_survives_an_edit_in_the_same_way(csharp, before, after, seed):
    brains, state = [brain_from(before), brain_from(after)], None
    for tick, (request,) in enumerate(history(Random(seed), ["a"], 12)):
        state = same_reply(csharp, brains[tick // 3 % 2], {**request, "seed": seed, "state": state})["state"]


SAMPLINGS = [{"resolution": 37, "sampling": sampling} for sampling in ("midpoints", "ends", "trapezoids")]


@pytest.mark.parametrize("options", SAMPLINGS, ids=lambda options: options["sampling"])
@pytest.mark.parametrize("method", AREA_METHODS)
def test_each_sampling_gives_the_same(csharp, method, options):
    brain = brain_from(yaml.safe_load(Output([{"ramp": [6, 0]}, {"gaussian": [9, 2]}], options=options).text(method)))
    for first, second in ((1, 0.25), (0.125, 0.75), (0, 0)):
        same_reply(csharp, brain, {"inputs": {"d0": first, "d1": second}})


@pytest.mark.parametrize(("method", "expected"), [("weighted_sum", [4, 4.25]), ("weighted_average", [4, 3.4])])
def test_equal_sets_are_merged_the_same(csharp, method, expected):
    sets = [{"constant": 2}, {"singleton": 2}, {"expression": "4 * d2"}, {"constant": 10}]
    brain = brain_from(yaml.safe_load(Output(sets, options={"merge_equal": True}).text(method)))
    requests = [{"inputs": {"d0": 0.25, "d1": 0.75, "d2": d2, "d3": 0.25}} for d2 in (0.5, 0.25)]
    assert [same_reply(csharp, brain, each)["outputs"]["y"] for each in requests] == pytest.approx(expected)


@given(fired_outputs(ANDS, [*ORS, "sum"]), st.sampled_from([{}, {}, {}, *SAMPLINGS]))
@settings(max_examples=settings().max_examples // 2)
def test_every_shape_defuzzifies_the_same(csharp, fired, options):
    output, rows = fired
    output.options |= options
    for method in AREA_METHODS:
        brain = brain_from(yaml.safe_load(output.text(method)))
        for row in rows:
            same_reply(csharp, brain, {"inputs": {f"d{rule}": degree for rule, degree in enumerate(row)}})


@given(test_plans.ACTIONS, test_plans.TESTS, st.integers(1, 5), st.sampled_from([4, 9, 1000]))
def test_searches_find_the_same_and_give_up_alike(csharp, actions, goal, depth, limit):
    lookahead = {"lookahead": "all", "depth": min(depth, 3), "maximize": "x * y - z"}
    for decide in (lookahead, {"plan": "all", "goals": [{"reach": goal}], "max_steps": depth}):
        brain = brain_from({"inputs": test_plans.INPUTS, "actions": actions, "decide": decide}, search_states=limit)
        for world in test_plans.WORLDS:
            same_reply(csharp, brain, {"inputs": world})


def test_a_search_grows_to_thousands_of_states_and_reads_members(csharp):
    actions = {
        name: {"effects": {name[-1]: f"{name[-1]} + 1"}, "cost": "1 + sum(foe.gap * x)"}
        for name in ("upx", "upy", "upz")
    }
    decide = {"plan": "all", "goals": [{"reach": "x + y * z > 150"}], "max_steps": 40}
    inputs = {name: {"default": 0} for name in "xyz"}
    brain = brain_from({"inputs": inputs, "targets": {"foe": {"gap": {}}}, "actions": actions, "decide": decide})
    for count in (0, 9, 2):
        assert len(same_reply(csharp, brain, {"targets": {"foe": [{"gap": 0.01}] * count}})["plan"]) == 25


@pytest.mark.parametrize("file", [*sorted(FILES.glob("*.f*")), *ENGINES], ids=lambda file: Path(file).stem)
def test_imported_systems_give_the_same(csharp, file):
    brain, random, state = Sample(file).brain, Random(0), None
    for _ in range(10):
        inputs = {each.name: random.uniform(*each.range or (0, 10)) for each in blueprint_of(brain).compiled.inputs}
        state = same_reply(csharp, brain, {"inputs": inputs, "state": state})["state"]


@pytest.mark.parametrize("count", [0, 1, 5, 63, 64, 65, 200])
def test_the_life_sim_picks_the_same_among_any_count_of_tying_members(csharp, count):
    brain, random = impel.load(CONTENT / "resident.yaml"), Random(count)
    needs, offers = blueprint_of(brain).compiled.inputs, blueprint_of(brain).compiled.groups[0].inputs[0].choices
    for _ in range(40):
        inputs = {each.name: random.choice([0, random.uniform(*each.range)]) for each in needs}
        things = [
            {"offers": random.choice(offers), "distance": random.choice([3, 9, 20]), "in_use": random.random() < 0.7}
            for _ in range(count)
        ]
        people = [{"distance": 5, "friendship": random.choice([-90, -30, 70])} for _ in range(count // 2)]
        same_reply(csharp, brain, {"inputs": inputs, "targets": {"object": things, "person": people}})


def test_formulas_keys_and_functions_agree_at_their_edges(csharp):
    curves = {f"{name}{i}": {"formula": name, "exponent": e} for name in FORMULAS for i, e in enumerate([1, 0.3, 900])}
    curves |= Sample("Jump.asset").curves
    outputs = {f"of_{name}": f"{name}(x)" for name in [*curves, "ceil", "round", "cos", "exp", "log"]}
    outputs |= {"rest": "x % -0.3", "angle": "atan2(-x * 0, -1)"}
    brain = brain_from({"inputs": {"x": {}}, "curves": curves, "outputs": outputs})
    for x in [*np.linspace(-2.5, 2.5, 201).tolist(), 1e-320, 1 - 1e-16, 0.49999999999999994, 1e300]:
        same_reply(csharp, brain, {"inputs": {"x": x}})


def test_the_elementary_functions_agree_at_every_size(csharp):
    outputs = {name: f"{name}(a)" for name in ("exp", "log", "sin", "cos", "tan")}
    outputs |= {"power": "a ^ b", "angle": "atan2(a, b)", "rest": "a % b"}
    brain = brain_from(
        {"inputs": {"a": {}, "b": {}}, "outputs": {f"of_{name}": text for name, text in outputs.items()}}
    )
    for a, b in PAIRS.T[::41].tolist():
        same_reply(csharp, brain, {"inputs": {"a": a, "b": b}})


def test_any_number_in_a_state_comes_back_the_same(csharp):
    names = [f"m{index}" for index in range(50)]
    brain = brain_from({"memory": {name: {} for name in names}, "outputs": names})
    random, state = Random(0), brain.decide(time=0).state
    for exponents in [(-3, 3)] * 40 + [(-323, 299)] * 40:
        state |= {f"memory:{name}": random.uniform(-1, 1) * 10.0 ** random.randint(*exponents) for name in names}
        assert same_reply(csharp, brain, {"state": state, "time": 0})["state"] == state


def test_a_full_state_forgets_the_same_members(csharp):
    events = {"hit": {"fields": {"damage": {}}, "do": [{"set": {"source.grudge": "event.damage"}}]}}
    document = {"targets": {"foe": {}}, "memory": {"foe.grudge": {}}, "events": events}
    brain, random, reply = brain_from(document, state_bytes=900), Random(0), {"state": None}
    for tick in range(200):
        hits = [{"type": "hit", "source": tick, "damage": random.random() * 10.0 ** random.randint(-9, 20)}]
        reply = same_reply(csharp, brain, {"events": hits, "time": tick / 7, "state": reply["state"]})
    assert "forgotten" in reply["warnings"][0]


@pytest.mark.parametrize("count", [1, 3, 9])
def test_one_row_vector_lanes_and_the_rows_left_over_agree_at_the_edges(csharp, count):
    document = yaml.safe_load((CONFORMANCE_CASES / "edges.yaml").read_text("utf-8"))
    # Each input becomes a value with a row for each member, and one member's results are returned.
    values = {name: {"value": f"foe.{name}", **variable} for name, variable in document["inputs"].items()}
    actions = {name: {"for": "foe", "when": "foe.is_shown", **each} for name, each in document["actions"].items()}
    actions = {name: each | {"outputs": document["outputs"]} for name, each in actions.items()}
    members = {"foe": {"a": {}, "b": {}, "c": {}, "is_shown": {"type": "bool"}}}
    sections = {"targets": members, "values": values, "actions": actions}
    brain = brain_from(sections | {key: document[key] for key in ("curves", "fuzzy")})
    rows = [request["inputs"] for request, _ in exchanges("edges")]
    for first in range(len(rows)):
        foes = [row | {"is_shown": place == first % count} for place, row in enumerate((rows * 2)[first:][:count])]
        assert same_reply(csharp, brain, {"targets": {"foe": foes}})["outputs"]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_networks_agree_even_where_they_saturate(csharp, activation):
    brain = brain_from(random_network(activation, activation))
    for a in [*np.linspace(-3, 3, 13).tolist(), 1e4, -1e300]:
        same_reply(csharp, brain, {"inputs": {"a": a, "b": 0.7}})


@given(st.text(max_size=9) | st.integers(-(2**63), 2**63 - 1) | st.sampled_from(["007", "0", str(2**53), 2**53 - 1]))
def test_any_id_draws_and_is_remembered_the_same(csharp, name):
    same_reply(csharp, DRAWER, {"id": name, "seed": -1, "targets": {"foe": [{"id": name}]}})


DRAWER = brain_from({"targets": {"foe": {}}, "actions": {"hit": {"for": "foe", "score": "random()"}}})


def test_the_script_answers_as_the_command_does(sdk):
    guard = CONTENT / "guard.yaml"
    first = {"id": 3, "time": 0, "seed": 4, "inputs": {"health": 100, "sees_enemy": 1, "helth": 1}}
    state = impel.load(guard).decide(**first).state
    requests = [first, {**first, "state": state, "time": 9}, {**first, "state": state, "time": None}, {"inputs": 3}]
    lines = "\n".join([*map(json.dumps, requests), "{oops"]).encode()
    expected = impel_command("decide", guard, stdin=lines)
    script = [sys.executable, ROOT / "scripts" / "decide_csharp.py", guard]
    done = subprocess.run(script, input=lines, capture_output=True, timeout=300)
    replies = [[json.loads(line) for line in text.splitlines()] for text in (expected.stdout, done.stdout)]
    assert (len(replies[1]), done.returncode, list(differences(*replies))) == (5, 1, [])


def test_lookups_agree(csharp):
    skies = ["dry", "wet", "ice"]
    lookups = {
        "grip": {"default": 1, "cells": {"wet": {"dry": 0.7, "ice": 0.1}, "ice": {"ice": 0}}},
        "pace": {"values": ["run", "walk"], "cells": {"ice": "walk"}},
    }
    actions = {"go": {"for": "road", "score": "grip(sky, road.top)", "outputs": {"pace": "pace(road.top)"}}}
    groups = {"inputs": {"sky": {"values": skies}}, "targets": {"road": {"top": {"values": skies}}}}
    brain = brain_from(groups | {"lookups": lookups, "actions": actions})
    roads = {"road": [{"id": top, "top": top} for top in reversed(skies)]}
    replies = [same_reply(csharp, brain, {"inputs": {"sky": sky}, "targets": roads}) for sky in skies]
    assert [(each["target"], each["outputs"]["pace"]) for each in replies] == [("ice", "walk"), *[("wet", "run")] * 2]
