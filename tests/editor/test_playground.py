import json

import pytest

from impel.content.folder import ContentFolder
from impel.content.refusals import NotFoundError
from impel.editor.debugger.recorder import Recorder
from impel.editor.debugger.recordings import Recording
from impel.limits import Limits
from impel.tools.simulation.loading import load_world
from impel.tools.simulation.runs import run_world


def play(desk, **body):
    reply = desk.api.post("/v1/live/play", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def until(desk, seconds, **body):
    while (frame := play(desk, **body)["frame"])["time"] < seconds:
        play(desk, **body, ticks=round((seconds - frame["time"]) * 10))
    return frame


def test_it_plays_the_run_that_simulate_reports_on_a_read_only_server_too(desk_for):
    desk = desk_for(has_git=False, is_read_only=True)
    folder = ContentFolder(desk.content, Limits())
    expected = run_world(load_world(folder, folder.only_world("skirmish")), 5, 12).metrics
    assert until(desk, 12, world="skirmish", seed=5, selected=6)["metrics"] == expected


@pytest.mark.parametrize(("brain", "world"), [("healer", "dungeon"), ("bird", "flappy"), ("dog", "dungeon")])
def test_it_opens_on_a_world_of_the_brain_or_its_child(desk, brain, world):
    assert play(desk, brain=brain)["world"] == world


def test_a_draft_of_an_ancestor_plays_at_once_and_a_broken_one_is_named(desk):
    before = until(desk, 10, world="station")
    shut = desk.read("commuter").replace("  escalator:\n", "  escalator:\n    when: on_stairs > 99\n")
    after = until(desk, 30, world="station", drafts={"commuter": shut})
    assert after["run"] == before["run"]
    assert all(y < 5.9 for x, y in zip(after["things"]["x"], after["things"]["y"], strict=True) if x > 10)
    broken = play(desk, world="station", drafts={"commuter": shut.replace("99", "nine")}, ticks=1)
    assert broken["frame"]["time"] == 30.1 and 'Nothing is named "nine"' in broken["problems"][0]
    assert play(desk, world="station")["problems"] == []


def test_a_draft_may_gain_actions_layers_and_inputs_in_mid_run(desk):
    until(desk, 8, world="stealth")
    draft = desk.read("burglar").replace("actions:\n", "actions:\n  freeze: {priority: 1}\n")
    draft = draft.replace("{distance: {range: [0, 10]}}", "{distance: {}, heading: {type: vector}}")
    draft = draft.partition("decide:")[0] + "layers: {legs: {decide: freeze}}\n"
    frame = play(desk, world="stealth", drafts={"burglar": draft}, ticks=3)["frame"]
    thief = [kind["name"] for kind in frame["scene"]["kinds"]].index("thief")
    assert frame["scene"]["kinds"][thief]["actions"][0] == "freeze"
    assert [
        action for kind, action in zip(frame["things"]["kind"], frame["things"]["action"], strict=True) if kind == thief
    ] == [0]


def test_a_selected_agent_shows_its_path_and_is_recorded(desk):
    frame = until(desk, 0.5, world="stealth", selected=13)
    selection = frame["selection"]
    assert [sense["name"] for sense in selection["senses"]] == ["thief", "ears", "post"]
    assert len(selection["path"]) > 1 and selection["path"][-1] == selection["senses"][2]["members"][0]
    lines = desk.api.get(f"/v1/live/recordings/{frame['recording']}").text.splitlines()
    assert [json.loads(line)["request"]["time"] for line in lines] == [0, 0.1, 0.2, 0.3, 0.4]


def test_an_agents_recording_outlasts_clicks_on_others_and_goes_on_when_it_is_selected_again(desk):
    def times(frame):
        lines = desk.api.get(f"/v1/live/recordings/{frame['recording']}").text.splitlines()
        return [json.loads(line)["request"]["time"] for line in lines]

    first = until(desk, 0.3, world="skirmish", selected=6)
    others = {play(desk, world="skirmish", selected=each)["frame"]["recording"] for each in first["things"]["id"]}
    assert len(others - {None}) > 5
    assert times(play(desk, world="skirmish", selected=6)["frame"]) == times(first) == [0, 0.1, 0.2]
    assert times(play(desk, world="skirmish", selected=6, ticks=1)["frame"]) == [0, 0.1, 0.2, 0.3]


def test_recordings_of_agents_stay_within_their_room_and_a_loss_is_said():
    held = Recorder(Limits(recording_bytes=10_000))
    for agent in range(12):
        recording = Recording("guard", 10_000)
        for _ in range(50):
            recording.add(0, {}, {})
        held.extend(f":{agent}", "guard", recording.take())
    with pytest.raises(NotFoundError):
        held.find(":3")
    assert 35_000 < sum(held.find(f":{agent}").size for agent in range(4, 12)) <= 40_000
    assert "dropped the oldest, of guard" in held.find(":11").losses[0]


def test_it_stays_with_a_world_that_suits_the_brain_or_whose_file_has_just_gone(desk):
    assert play(desk, world="stealth", brain="commuter")["world"] == "station"
    assert play(desk, world="stealth", brain="dog")["world"] == "stealth"
    run, text = play(desk, world="stealth")["frame"]["run"], desk.read("stealth.world")
    desk.file("stealth.world").unlink()
    assert play(desk, world="stealth")["problems"] == ["stealth.world.yaml:1: This file is gone."]
    desk.file("stealth.world").write_text(text, "utf-8")
    back = play(desk, world="stealth")
    assert (back["problems"], back["frame"]["run"]) == ([], run)


def test_pages_play_apart(desk):
    until(desk, 1, world="station", viewer="one")
    assert play(desk, world="station", viewer="two")["frame"]["time"] == 0
    assert play(desk, world="station", viewer="one")["frame"]["time"] == 1
    assert play(desk, world="station", viewer="one", take=1)["frame"]["time"] == 0


def test_a_change_of_a_csv_alone_is_played_at_once(desk):
    gated = desk.read("commuter").replace("  escalator:\n", "  escalator:\n    when: sum(rule.on) > 0\n")
    drafts = {
        "commuter": gated + "tables: {rule: {from: rules.csv, columns: {on: {}}}}\n",
        "/rules.csv": "name,on\na,1",
    }
    until(desk, 10, world="station", drafts=drafts)
    things = until(desk, 30, world="station", drafts=drafts | {"/rules.csv": "name,on\na,0"})["things"]
    assert all(y < 5.9 for x, y in zip(things["x"], things["y"], strict=True) if x > 10)
