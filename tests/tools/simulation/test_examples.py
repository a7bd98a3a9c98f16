"""Each shipped world shows what it says."""

import ast
import json
import pickle
import re
from collections import defaultdict
from itertools import groupby

import jsonschema
import pytest
import yaml

from impel.content.examples import EXAMPLES, WORLDS
from impel.content.folder import ContentFolder
from impel.limits import Limits
from impel.tools.simulation.loading import world_from
from impel.tools.simulation.runs import run_world
from tests.brains import CONTENT, ROOT
from tests.processes import impel_command
from tests.tools.simulation.playing import Play

FOLDER = ContentFolder(CONTENT, Limits())
SEEDS = [[0], pytest.param(range(1, 4), marks=pytest.mark.slow)]


def shipped(name, old="", new=""):
    text = (file := FOLDER.only_world(name)).read_text("utf-8")
    assert old in text
    return world_from(FOLDER, file, text.replace(old, new).encode())


def stories(play, *actions):
    """For each agent that did any of the actions, all that it did, without repeats."""
    told = defaultdict(list)
    for request, reply in play.decisions:
        told[request["id"]].append(str(reply["action"]))
    return [" ".join(key for key, _ in groupby(each)) for each in told.values() if set(actions) & set(each)]


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_is_sound_and_runs_the_same_for_the_same_seed(name):
    world = shipped(name)
    schema = json.loads((ROOT / "schemas" / "world.schema.json").read_text("utf-8"))
    jsonschema.validate(yaml.safe_load(FOLDER.only_world(name).read_bytes()), schema)
    first, again, other = (
        run_world(each, seed, 12) for each, seed in ((world, 3), (pickle.loads(pickle.dumps(world)), 3), (world, 4))
    )
    assert world.compiled.warnings == () and first.warnings == []
    assert first == again
    assert first._replace(seed=4) != other


def test_the_simulators_source_names_no_example():
    names = {*WORLDS, *EXAMPLES, *(kind for name in WORLDS for kind in shipped(name).compiled.kinds)}
    for file in [
        *(ROOT / "app" / "impel" / "tools" / "simulation").rglob("*.py"),
        ROOT / "app" / "impel" / "schema" / "world.py",
    ]:
        texts = {node.value for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Constant)}
        assert not texts & names, file


@pytest.mark.parametrize("seeds", SEEDS, ids=["quick", "long"])
def test_longer_stairs_shift_the_crowd(seeds):
    for seed in seeds:
        short, long = (
            run_world(shipped("station", "stairs_length: 10", f"stairs_length: {length}"), seed).metrics["stairs_share"]
            for length in (5, 28)
        )
        assert 0.2 < long < short - 0.15 < 0.7


@pytest.mark.parametrize("seeds", SEEDS, ids=["quick", "long"])
def test_a_healer_keeps_its_party_alive_longer(seeds):
    for seed in seeds:
        run = run_world(shipped("dungeon"), seed)
        assert run.metrics["with_cleric"] > 1.5 * run.metrics["with_zealot"] > 30
        assert run.spent["cleric"]["heal"] and run.spent["cleric"]["retreat"]


def test_an_ogre_goes_only_for_those_who_hit_it():
    play, grudges, blows = Play(shipped("dungeon"), 0).run(25), set(), 0
    for request, reply in play.decisions:
        if "layers" in reply:
            grudges |= {(request["id"], hit["source"]) for hit in request.get("events", ())}
            for target in filter(None, (layer["target"] for layer in reply["layers"].values())):
                assert (request["id"], target) in grudges
                blows += 1
    assert blows > 20


@pytest.mark.slow
def test_villagers_follow_their_plans_and_see_to_their_needs():
    play = Play(shipped("village"), 0).run(90)
    assert any("mine buy_bread" in story and "eat" in story and "use" in story for story in stories(play, "mine"))
    assert any(reply.get("plan") == ["mine", "mine", "buy_bread"] for _, reply in play.decisions)
    assert play.metrics["wellbeing"] > 45


@pytest.mark.slow
def test_guards_hear_chase_lose_sight_and_forget():
    play = Play(shipped("stealth"), 0).run(180)
    assert {event["type"] for _, _, event in play.told("events")} == {"footstep", "lost_sight"}
    guards = " / ".join(stories(play, "patrol"))
    assert "patrol search" in guards and "chase search patrol" in guards
    assert play.metrics["stolen"] and play.metrics["caught"]


def test_a_commanders_orders_are_its_soldiers_inputs():
    play = Play(shipped("skirmish"), 0).run(40)
    regions = dict(zip(play.column("region", "id"), play.positions("region"), strict=True))
    (commander,), blue = play.column("commander", "id"), play.column("blue", "id")
    orders = {request["time"]: reply["target"] for request, reply in play.decisions if request["id"] == commander}
    obeyed = {
        (orders[earlier], tuple(request["inputs"]["order"][:2]))
        for request, _ in play.decisions
        if request["id"] in blue and orders.get(earlier := round(request["time"] - 0.1, 9))
    }
    assert len(obeyed) > 1 and obeyed <= set(regions.items())


@pytest.mark.slow
def test_simulate_reports_the_same_alone_and_spread_over_the_cores():
    command = ("simulate", CONTENT / "station.world.yaml", "--seconds", "20")
    many, one = (
        json.loads(impel_command(*command, "--json", *more).stdout) for more in (["--runs", "2"], ["--seed", "1"])
    )
    assert many["runs"][1] == {"seed": 1, "seconds": 20, "metrics": one["metrics"]}
    assert many["metrics"]["passed"] == sum(run["metrics"]["passed"] for run in many["runs"]) / 2
    assert sum(many["actions"]["commuter"].values()) == pytest.approx(1)
    assert re.search(r"^commuter\n  stairs +\d+\.\d% █", impel_command(*command).stdout, re.MULTILINE)


def test_a_recorded_run_replays_and_is_never_written_over(tmp_path):
    command = ("simulate", CONTENT / "stealth.world.yaml", "--seconds", "5", "--record", tmp_path / "run.jsonl")
    assert impel_command(*command).returncode == 0
    brains = shipped("stealth").brains
    entries = list(map(json.loads, (tmp_path / "run.jsonl").read_text("utf-8").splitlines()))
    assert len(entries) > 100
    for entry in entries:
        assert brains[entry["brain"]].decide(**entry["request"]).action == entry["reply"]["action"]
    assert "is there already" in impel_command(*command).stderr


def test_a_world_is_checked_and_is_not_taken_for_a_brain(write, content):
    write("actions: {wait: }", "idler")
    file = write("map: ...\nagents: {one: {brain: idle, count: 1}}", "idler.world")
    checked = impel_command("check", content)
    assert (checked.returncode, checked.stderr) == (1, "Checked 1 brain and 1 world: 1 error, 0 warnings.\n")
    assert 'Did you mean "idler"?' in checked.stdout
    assert "This is a world, not a brain." in impel_command("decide", file, "-").stderr
    assert "is not a world" in impel_command("simulate", content / "idler.yaml").stderr


def test_in_tactics_each_side_wins_some_fights_with_its_own_abilities():
    world = shipped("tactics")
    plays = [Play(world, seed).run(world.seconds) for seed in range(8)]
    assert {play.metrics["knights"] > 0 for play in plays} == {True, False}
    assert all(play.simulation.has_ended for play in plays)
    used = defaultdict(set)
    for request, reply in (each for play in plays for each in play.decisions if each[1]["action"] == "strike"):
        used[request["inputs"]["mana"] > 0].add(reply["targets"]["ability"])
    assert {"fireball", "ember"} <= used[True] and {"slash", "javelin"} <= used[False]
