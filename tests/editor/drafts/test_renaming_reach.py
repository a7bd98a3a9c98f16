"""A rename reaches the worlds in which a brain plays, and the states that its scenarios hold."""

import json

import pytest

from impel.content.folder import ServedFolder
from impel.content.loader import load_named
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.renaming import rename
from impel.editor.schemas.drafts import RenameRequest
from impel.limits import Limits
from impel.tools.simulation.loading import load_world
from impel.tools.simulation.runs import run_world
from tests.brains import CONTENT

SHEEP = """\
impel: 1
inputs:
  hunger: {range: [0, 100]}
  mood: {values: [calm, cross]}
targets:
  grass: {distance: {range: [0, 20]}, height: {range: [0, 3]}}
memory: {alarm: {range: [0, 9]}}
events:
  bleat: {fields: {loudness: {}}, do: [{set: {alarm: alarm + event.loudness}}]}
  spotted: {fields: {age: {}}}
outputs: {pace: 2 + alarm}
actions:
  graze:
    for: grass
    when: hunger > 20 and mood is calm
    consider: [{input: grass.distance, invert: true}, {input: grass.height}]
    effects: {hunger: hunger - 10 * grass.height, grass.height: grass.height / 2}
  call: {weight: 0.01}
"""
MEADOW = """\
impel: 1
map: |
  .S....g.
  ...g..S.
objects:
  grass: {at: g, quantities: {height: {range: [0, 3], start: 3, drift: 0.2}}}
agents:
  sheep:
    brain: sheep
    at: S
    speed: 3
    gauge: hunger
    quantities:
      hunger: {range: [0, 100], start: 30, drift: 9}  # grows
      mood: {values: [calm, cross], start: calm}
    senses:
      grass: {where: grass.height >= 1, on_enter: spotted}
      ears: {events: [bleat]}
    actions:
      graze: {go: target.position, speed: output.pace, takes: 0.3, fails_if: count(grass) == 0}
      call: {takes: 0.2, emit: {type: bleat, fields: {loudness: hunger / 100}}}
    each_tick: {mood: cross if hunger > 90 else calm}
metrics:
  hunger: {value: "mean(sheep.hunger, 0)", over_time: mean}
  left: sum(grass.height)
"""
# Its brain keeps the old names.
GOAT = "  goat: {brain: goat, at: [0, 0], quantities: {hunger: 5}, senses: {ears: {events: [bleat]}}}\nmetrics:"


@pytest.fixture
def folder(tmp_path):
    def folder(world=MEADOW, sheep=SHEEP):
        goat = "impel: 1\ninputs: {hunger: }\nevents: {bleat: {fields: {loudness: }}}\nactions: {stand: }\n"
        for name, text in {"sheep": sheep, "goat": goat, "meadow.world": world}.items():
            (tmp_path / f"{name}.yaml").write_text(text, "utf-8")
        return ServedFolder(tmp_path, Limits())

    return folder


def renamed(folder, path, to="novel"):
    source = folder.read(folder.only_file("sheep")).decode()
    return rename(folder, RenameRequest(name="sheep", source=source, path=path, to=to))


def outcome(folder):
    world = load_world(folder, folder.only_world("meadow"))
    return run_world(world, 0, 8).metrics, world.compiled.warnings


@pytest.mark.parametrize(
    ("path", "has_goat", "written"),
    [
        (["inputs", "hunger"], False, "novel: {range: [0, 100], start: 30, drift: 9}  # grows"),
        (["inputs", "hunger"], True, "inputs: {novel: hunger}"),
        (["inputs", "mood", "values", 0], False, "cross if hunger > 90 else novel"),
        (["targets", "grass"], False, "novel: {where: novel.height >= 1, on_enter: spotted, of: grass}"),
        (["targets", "grass", "height"], False, "left: sum(grass.novel)"),
        (["targets", "grass", "distance"], False, "inputs: {grass.novel: grass.distance}"),
        (["actions", "graze"], False, "novel: {go:"),
        (["outputs", "pace"], False, "speed: output.novel"),
        (["events", "bleat"], False, "ears: {events: [novel]}"),
        (["events", "spotted"], False, "on_enter: novel"),
        (["events", "bleat", "fields", "loudness"], False, "fields: {novel: hunger / 100}"),
        (["events", "bleat", "fields", "loudness"], True, "{loudness: hunger / 100, novel: hunger / 100}"),
    ],
)
def test_the_world_plays_as_before(folder, path, has_goat, written):
    before = folder(MEADOW.replace("metrics:", GOAT) if has_goat else MEADOW)
    sources = renamed(before, path)["sources"]
    assert written in sources["meadow.world"]
    assert outcome(DraftFolder.of_texts(before, sources)) == outcome(before)


def test_a_world_that_cannot_follow_or_is_broken_is_named_and_left_alone(folder):
    reply = renamed(folder(MEADOW.replace("metrics:", GOAT)), ["events", "bleat"])
    assert list(reply["sources"]) == ["sheep"]
    assert 'meadow still uses "bleat", so fix it by hand. It emits "bleat" for goat too' in reply["warnings"][-1]
    assert (
        'fills the field "age" by that name'
        in renamed(folder(), ["events", "spotted", "fields", "age"])["warnings"][-1]
    )
    assert list(renamed(folder(), ["memory", "alarm"])["sources"]) == ["sheep"]
    reply = renamed(folder(MEADOW + "oops: ["), ["actions", "graze"])
    assert (list(reply["sources"]), "world meadow has mistakes" in reply["warnings"][-1]) == (["sheep"], True)


def test_a_kind_that_shares_an_anchor_but_not_the_brain_stays_as_it_was(folder):
    world = "impel: 1\nmap: S\nagents:\n  a: {brain: sheep, at: S, actions: &acts {stand: {takes: 1}}}\n"
    world += "  b: {brain: goat, at: S, quantities: {hunger: 1}, actions: *acts}\n"
    before = folder(world, "impel: 1\nactions: {stand: }\n")
    after = DraftFolder.of_texts(before, renamed(before, ["actions", "stand"])["sources"])
    agents = load_world(after, after.only_world("meadow")).compiled.definition.agents
    assert [list(agent.actions) for agent in agents.values()] == [["novel"], ["stand"]]


def test_a_brain_and_its_world_are_saved_together_or_not_at_all(desk):
    sources = desk.ask("rename", "burglar", path=["actions", "steal"], to="rob")["sources"]
    etags = {"burglar": desk.etag("burglar"), **desk.api.get("/v1/editor/workspace").json()["world_etags"]}
    body = {"changes": [{"name": name, "source": text, "etag": etags[name]} for name, text in sources.items()]}
    before = {name: desk.read(name) for name in ("burglar", "stealth.world")}
    desk.file("stealth.world").write_bytes(before["stealth.world"].encode() + b"# meanwhile\n")
    assert (desk.api.put("/v1/editor/brains", json=body).status_code, desk.read("burglar")) == (412, before["burglar"])
    desk.file("stealth.world").write_bytes(before["stealth.world"].encode())
    assert desk.api.put("/v1/editor/brains", json=body).status_code == 200
    assert {name: desk.read(name) for name in before} == sources != before


def test_a_worlds_draft_follows_the_renaming_of_its_brain(desk):
    reply = desk.api.post("/v1/drafts/extends", json={"sources": [MEADOW], "names": {"sheep": "ewe"}})
    assert reply.json()["sources"] == [MEADOW.replace("brain: sheep", "brain: ewe")]


EXAMPLES = ServedFolder(CONTENT, Limits())


@pytest.mark.parametrize(
    "path", [["tables", "ability"], ["tables", "ability", "columns", "blast"], ["inputs", "status", "tags", 1]]
)
def test_what_kinds_share_by_an_anchor_stays_shared(path):
    source = EXAMPLES.read(EXAMPLES.only_file("tactician")).decode()
    reply = rename(EXAMPLES, RenameRequest(name="tactician", source=source, path=path, to="novel"))
    world = EXAMPLES.read(EXAMPLES.only_world("tactics")).decode()
    assert reply["sources"]["tactics.world"].replace("novel", reply["old"]).split() == world.split()
    assert not [each for each in reply["warnings"] if ".rows." in each]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES.worlds)
def test_an_example_world_plays_as_before_whatever_is_renamed(name):
    def played(folder):
        world = load_world(folder, folder.only_world(name))
        return run_world(world, 0, 10).metrics, world.compiled.warnings

    # A draw is keyed by its quantity's name.
    steady = {f"{name}.world": EXAMPLES.read(EXAMPLES.only_world(name)).decode().replace("random()", "0.5")}
    before = played(DraftFolder.of_texts(EXAMPLES, steady))
    for brain in load_world(EXAMPLES, EXAMPLES.only_world(name)).brains:
        definition = DraftFolder(EXAMPLES, {}).blueprint(brain).definition
        paths = [[section, key] for section in ("inputs", "targets", "events") for key in getattr(definition, section)]
        paths += [["targets", group, key] for group, held in definition.targets.items() for key in held]
        for key, table in definition.tables.items():
            paths += [["tables", key], *(["tables", key, "columns", column] for column in table.columns)]
            paths += [["tables", key, "rows", next(iter(table.rows))]]
        paths += [["inputs", key, "tags", 1] for key, variable in definition.inputs.items() if variable.tags]
        source = EXAMPLES.read(EXAMPLES.only_file(brain)).decode()
        for path in paths:
            request = RenameRequest(name=brain, source=source, others=steady, path=path, to="novel")
            if (name, path) == ("dungeon", ["events", "hit"]):
                assert 'emits "hit" for' in rename(EXAMPLES, request)["warnings"][-1]
            else:
                sources = steady | rename(EXAMPLES, request)["sources"]
                assert played(DraftFolder.of_texts(EXAMPLES, sources)) == before, (brain, path)


SENTRY = """\
impel: 1
inputs: {spot: {type: vector, default: [0, 0]}, stance: {values: [low, tall], default: low}}
outputs: {pose: stance}
values: {way: "spot + follow(spot, 1, 1, vector(0, 0), vector(9, 0))"}
actions:
  look: {duration: 1, cooldown: 2, abort_if: "time_since(look, 0) > 5 + random()", outputs: {to: way}}
layers:
  legs:
    every: 1
    decide: &mood
      machine: mood
      states:
        calm: {do: look, transitions: [{if: done(look) or time_in_state > 1 + random(), to: wary}]}
        wary:
  head: {decide: {machine: mood, states: {up: , down: }}}
"""


@pytest.mark.parametrize(
    "path",
    [
        ["layers", "legs", "decide", "machine"],
        ["layers", "legs", "decide", "states", "calm"],
        ["layers", "legs"],
        ["actions", "look"],
        ["inputs", "spot"],
        ["values", "way"],
        ["actions", "look", "outputs", "to"],
    ],
    ids=lambda path: path[-1],
)
@pytest.mark.parametrize("other_machine", ["mood", "gaze"])
def test_a_stored_state_becomes_what_the_renamed_brain_would_have_stored(folder, path, other_machine):
    source = SENTRY.replace("{machine: mood", f"{{machine: {other_machine}")

    def stored(folder):
        return load_named(folder, "sheep").decide(time=0, id=1, seed=0).state

    before = stored(folder("", source))
    source += f"scenarios:\n  later: {{steps: [{{time: 1, state: {json.dumps(before)}, expect: {{action: null}}}}]}}\n"
    after = folder("", renamed(folder("", source), path)["sources"]["sheep"])
    (step,) = DraftFolder(after, {}).blueprint("sheep").definition.scenarios["later"].steps
    names = [
        {key: value for key, value in each.items() if isinstance(value, str) and not value.isdigit()}
        for each in (step.state, stored(after))
    ]
    assert (step.state.keys(), names[0]) == (stored(after).keys(), names[1])
    assert step.state != before
