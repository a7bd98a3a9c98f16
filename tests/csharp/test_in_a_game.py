"""Builds the package as Unity would, against stand-ins, and runs the checks in checks/."""

import json
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

import impel
from impel.cli.exporting import Export
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_of, sealed
from scripts import unity_metas
from scripts.bootstrap.dotnet import PACKAGE, core_library, documented, sources_in
from tests.brains import CONTENT, ROOT
from tests.processes import eventually, serving

HERE = Path(__file__).parent
SAMPLE = PACKAGE / "Samples~" / "Healer"
CHECKS = re.findall(
    r"public static void (\w+)\(\)", "".join(file.read_text("utf-8") for file in sorted(HERE.glob("checks/*Checks.cs")))
)
CHECKS = [name for name in CHECKS if not name.startswith("Linked")]


def edited_medics(folder):
    medic = yaml.safe_load((HERE / "medic.yaml").read_text())
    heal = {
        **medic["actions"]["heal"],
        "when": None,
        "consider": [{"input": "ally.health", "invert": True}, {"input": "faith"}],
    }
    edits = {
        "medic_needing_faith": {"inputs": {**medic["inputs"], "faith": {}}},
        "medic_without_luck": {"outputs": ["alarm", "nerve"]},
        "medic_edited": {
            "inputs": {"faith": {"range": [0, 1], "default": 0.5}},
            "targets": {"foe": {"gap": {}}, "ally": {"armour": {"default": 1}, **medic["targets"]["ally"]}},
            "actions": {"rest": {"weight": 0.1}, "heal": heal},
            "events": {},
            "fuzzy": {},
            "outputs": {"nerve": "faith", "luck": "0", "alarm": "alarm"},
        },
    }
    for name, edit in edits.items():
        (folder / "medic.yaml").write_text(json.dumps(medic | edit))
        (folder / f"{name}.impel").write_bytes(asset_of(blueprint_of(impel.load(folder / "medic.yaml"))))


def edited_warlock():
    """It has lost a tag and a row, gained others, and reordered the rest."""
    warlock = yaml.safe_load((HERE / "warlock.yaml").read_text())
    warlock["inputs"]["status"]["tags"][:] = [*(f"new{number}" for number in range(60)), "frozen", "oiled"]
    rows = {"frost": {"power": 0.1}, "spark": {"power": 0.2}, "flame": {"power": 0.3, "exploits": ["oiled"]}}
    warlock["tables"]["spell"]["rows"] = rows
    return warlock


def edited_warlocks(folder):
    edited = edited_warlock()
    edits = {
        "edited": edited,
        "nearest_friend": edited | {"outputs": edited["outputs"] | {"nearest": "best(1 for friend)"}},
    }
    for name, warlock in edits.items():
        (folder / "warlock.yaml").write_text(json.dumps(warlock))
        (folder / f"warlock_{name}.impel").write_bytes(asset_of(blueprint_of(impel.load(folder / "warlock.yaml"))))


@pytest.fixture(scope="module")
def game(sdk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    assert Export([CONTENT, HERE / "medic.yaml", HERE / "warlock.yaml"], folder, "Impel.Brains", False).run() == 0
    edited_medics(folder)
    edited_warlocks(folder)
    (folder / "resident.yaml").write_bytes((CONTENT / "resident.yaml").read_bytes().replace(b"snack", b"bite"))
    (folder / "resident_without_snacks.impel").write_bytes(asset_of(blueprint_of(impel.load(folder / "resident.yaml"))))
    asset = (folder / "Medic.impel").read_bytes()
    (folder / "future.impel").write_bytes(sealed(asset[:8] + b"\4" + asset[9:]))
    shutil.copy(SAMPLE / "Healer.impel", folder)

    manual = (ROOT / "docs" / "unity.md").read_text("utf-8")
    for number, example in enumerate(re.findall(r"```csharp\n(.*?)```", manual, re.DOTALL)):
        (folder / f"Example{number}.cs").write_text(example, "utf-8")

    built = {"Impel": core_library(sdk)}
    engine, editor = (HERE / "stand_ins" / f"Unity{name}.cs" for name in ("Engine", "Editor"))
    unity = [sdk.library(folder / "UnityEngine.dll", [engine])]
    for definition in (PACKAGE / "Runtime/Unity/Impel.Unity.asmdef", PACKAGE / "Editor/Impel.Editor.asmdef"):
        settings = json.loads(definition.read_text())
        if settings.get("includePlatforms") == ["Editor"]:
            unity = [*unity, sdk.library(folder / "UnityEditor.dll", [editor], unity)]
        references = [*unity, *(built[name] for name in settings["references"])]
        output = folder / f"{settings['name']}.dll"
        built[settings["name"]] = sdk.library(output, sources_in(definition.parent), references, documented(output))
    references = [unity[0], built["Impel"], built["Impel.Unity"]]
    scripts = sdk.library(folder / "Scripts.dll", sources_in(SAMPLE, folder, HERE.parent / "stored"), references)
    command = sdk.executable(
        folder / "bin" / "Checks.dll", sources_in(HERE / "checks"), [*unity, *built.values(), scripts]
    )
    return lambda *arguments, **settings: {
        "args": [*command, *arguments],
        "cwd": folder,
        "env": sdk.variables() | settings,
    }


@pytest.mark.parametrize("name", CHECKS)
def test_check(game, name):
    done = subprocess.run(**game(name), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("has_vectors", "01")
@pytest.mark.parametrize("name", [name for name in CHECKS if name.endswith("DoesNoHarm")])
def test_much_damage(game, name, has_vectors):
    options = game(name, "20000", DOTNET_EnableHWIntrinsic=has_vectors)
    done = subprocess.run(**options, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


@contextmanager
def linked(game, server, token="", name="LinkedGame"):
    """Gives a function that takes a frame, and returns its decision and the Console."""
    options = game(name, str(server.client.base_url), IMPEL_EDIT_TOKEN=token)
    with subprocess.Popen(**options, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def frame():
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline()), process.stdout.readline()

        yield frame
    assert process.returncode == 0


def test_a_linked_game_follows_saves_keeps_its_state_and_shows_in_the_debugger(game, content, tmp_path):
    file, text = content / "guard.yaml", (CONTENT / "guard.yaml").read_text("utf-8")
    file.write_text(text, "utf-8")
    with serving(content, tmp_path / "log") as server, linked(game, server) as frame:
        first, _ = frame()
        assert (first["action"], frame()[0]["score"]) == ("grenade", 0.6)

        file.write_text(text := text.replace("weight: 0.6", "weight: 0.7"), "utf-8")
        eventually(lambda: server.client.get("/v1/brains/guard").json()["revision"] != first["revision"])
        eventually(lambda: "reloaded" in frame()[1])
        reply, _ = frame()
        assert (reply["score"], reply["started"], reply["revision"]) == (0.7, False, impel.load(file).revision)
        assert reply["state"]["ready:grenade"] == first["state"]["ready:grenade"]

        def watched():
            frame()
            return server.client.post("/v1/live/watch", json={"name": "guard", "source": text}).json()

        seen = eventually(lambda: len((each := watched())["frames"]) > 2 and each)
        assert (seen["agent"], seen["remarks"], seen["frames"][-1]["choices"][0]["action"]) == ("gate", [], "shoot")
        assert not any(each["would_choose"] for each in seen["frames"])

        file.write_text(text.replace("inputs:\n", "inputs:\n  fear: {}\n", 1), "utf-8")
        eventually(lambda: "The running game does not set fear" in frame()[1])
        assert frame()[0]["revision"] == reply["revision"]


def test_the_debugger_replays_a_linked_games_tags_and_references_even_after_some_are_removed(game, content, tmp_path):
    file = content / "warlock.yaml"
    file.write_text((HERE / "warlock.yaml").read_text())
    with serving(content, tmp_path / "log") as server, linked(game, server, name="LinkedWarlock") as frame:

        def recorded(revision):
            frame()
            server.client.post("/v1/live/watch", json={"name": "warlock", "source": file.read_text()})
            lines = server.client.get("/v1/live/recordings/warlock").text.splitlines()
            return lines and (last := json.loads(lines[-1])).get("reply", {}).get("revision") == revision and last

        def replayed():
            brain = impel.load(file)
            last = eventually(lambda: recorded(brain.revision))
            reply, kept = brain.decide(**last["request"]).to_dict(), ("action", "targets", "score", "outputs")
            assert [reply[key] for key in kept] == [last["reply"][key] for key in kept]
            return last["request"]

        request = replayed()
        assert request["inputs"] == {"status": ["wet", "frozen"], "favourite": None, "nemesis": "imp"}
        assert request["targets"] == {"foe": [{"id": "imp", "casting": "shatter", "victim": 4}]}
        assert request["events"] == [{"type": "hit", "by": "flame", "leaves": []}]
        file.write_text(yaml.safe_dump(edited_warlock(), sort_keys=False))
        request = replayed()
        assert (request["inputs"]["status"], request["targets"]["foe"]) == (["frozen"], [{"id": "imp", "victim": 4}])


def test_a_link_needs_the_edit_token_and_outlives_the_server(game, content, tmp_path):
    (content / "guard.yaml").write_text((CONTENT / "guard.yaml").read_text("utf-8").replace("0.6", "0.7"), "utf-8")
    tokens = {"IMPEL_TOKEN": "player", "IMPEL_EDIT_TOKEN": "designer"}
    server = serving(content, tmp_path / "log", "--read-only", **tokens)
    with ExitStack() as stack:
        address = stack.enter_context(server)
        with linked(game, address, "player") as refused, linked(game, address, "designer") as allowed:
            eventually(lambda: "needs IMPEL_EDIT_TOKEN" in refused()[1] and "reloaded" in allowed()[1])
            stack.close()
            eventually(lambda: "Is impel serve running?" in allowed()[1])
            assert [frame()[0]["action"] for frame in (refused, allowed)] == ["shoot", "shoot"]


def test_the_core_needs_neither_unity_nor_reflection():
    assert json.loads((PACKAGE / "Runtime/Core/Impel.asmdef").read_text())["noEngineReferences"]
    source = "".join(file.read_text("utf-8") for file in sources_in(PACKAGE / "Runtime"))
    assert not re.search(r"System\.Reflection|GetType\(|Activator|Expressions|\bdynamic\b", source)


def test_everything_in_the_package_has_a_meta_of_its_own():
    metas = sorted(PACKAGE.rglob("*.meta"))
    assert metas == sorted(Path(f"{path}.meta") for path in unity_metas.assets()), "Run scripts/unity_metas.py."
    assert len({re.search(r"guid: ([0-9a-f]{32})\n", meta.read_text())[1] for meta in metas}) == len(metas)
    manifest = json.loads((PACKAGE / "package.json").read_text())
    assert (manifest["version"], PACKAGE / manifest["samples"][0]["path"]) == (version("impel"), SAMPLE)


def test_the_samples_brain_is_up_to_date():
    assert Export([CONTENT / "healer.yaml"], SAMPLE, "Impel.Samples", True).run() == 0
