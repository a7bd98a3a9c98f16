import base64
import json
import subprocess
from pathlib import Path

import pytest

from impel.cli.exporting import Export
from impel.errors import ImpelError
from impel.tools.exporting.asset import sealed
from impel.tools.exporting.identifiers import identifiers
from scripts.bootstrap.dotnet import core_library, sources_in
from scripts.bootstrap.processes import SetupError
from tests.processes import COMMAND, environment, eventually, impel_command

STORED = Path(__file__).parents[1] / "stored"
SCOUT = "inputs: {health: {range: [0, 100], default: 50}}\nactions: {flee: {weight: 0.5, score: health}}"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "Assets" / "Brains"


@pytest.fixture
def export(content, out):
    return lambda is_check=False: Export([content], out, "Impel.Brains", is_check).run()


def times(folder):
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in folder.iterdir()}


def test_tuning_rewrites_the_asset_alone_and_a_comment_nothing(write, export, out):
    write(SCOUT, "scout")
    assert (export(True), out.exists(), export(), export(True)) == (1, False, 0, 0)
    (out / "Scout.cs").write_bytes((out / "Scout.cs").read_bytes().replace(b"\n", b"\r\n"))
    before = times(out)
    write(f"# Tuned.\n{SCOUT}", "scout")
    assert (export(), times(out)) == (0, before)
    write(SCOUT.replace("0.5", "0.6").replace("100", "90").replace("50", "40"), "scout")
    assert (export(True), times(out), export()) == (1, before, 0)
    assert [name for name, stamp in times(out).items() if stamp != before[name]] == ["Scout.impel"]


def test_an_asset_that_differs_in_any_byte_is_stale(write, export, out):
    write(SCOUT, "scout")
    export()
    asset = (out / "Scout.impel").read_bytes()
    for data, status in ((asset, 0), (sealed(asset[:-1] + b"\1"), 1), (b"", 1)):
        (out / "Scout.impel").write_bytes(data)
        assert export(True) == status


def test_nothing_is_lost_to_a_mistake_a_rename_or_a_users_script(write, export, out, capsys):
    scout = write(SCOUT, "scout")
    export()
    before = times(out)
    write("inputs: [", "scout")
    write(SCOUT, "other")
    assert (export(), before.items() < times(out).items(), "scout.yaml:" in capsys.readouterr().err) == (1, True, True)
    scout.unlink()
    assert (export(), export(True), "Scout.cs matches none" in capsys.readouterr().err) == (0, 1, True)
    (out / "Other.cs").write_text("class Other {}")
    assert (export(), (out / "Other.cs").read_text()) == (1, "class Other {}")
    with pytest.raises(ImpelError, match="not a C# namespace"):
        Export([out], out, "my game", False)


def test_the_command_follows_saves(write, content, out):
    write(SCOUT, "scout")
    assert impel_command("export", content, "--to", "godot", "-o", out).returncode == 2
    command = [*COMMAND, "export", content, "--to", "unity", "-o", out, "--watch"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as watcher:
        try:
            eventually((out / "Scout.cs").exists)
            write("inputs: [", "broken")
            write(SCOUT.replace("health", "vigour"), "scout")
            eventually(lambda: "Vigour" in (out / "Scout.cs").read_text())
        finally:
            watcher.terminate()
    assert impel_command("export", content / "scout.yaml", "-o", out, "--check").returncode == 0


def test_any_names_compile_and_a_renamed_input_does_not(sdk, write, content, out, tmp_path):
    names = ["class", "int", "Class", "hp", "Hp", "HP", "ally_hp", "actions", "equals", "to_string", "_1", "größe"]
    names += ["体力", "𠀀", "ẞ", "ǆ", "global", "odd", "Impel", "ŉ"]
    text = 'Ends */ "here" </summary>\u2028\x85\nclass Broken { \\u000a'
    brain = {
        "description": text,
        "inputs": {**{name: {"description": text} for name in names}, "mode": {"values": ["values", "a", "A"]}},
        "targets": {"ally": {"hp": {"type": "vector"}}},
        "events": {"events": {"fields": {"new": {"type": "bool"}}, "do": []}},
        "actions": {name: {} for name in ("actions", "Actions", "do")},
        "outputs": {"outputs": "mode"},
    }
    for name in ("odd", "sub/Odd", "2 fast", "🙂", "actions", "agent", "impel"):
        write(
            "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in brain.items()).replace(
                "\u2028\x85", "\\L\\N"
            ),
            name,
        )
    write(SCOUT, "scout")
    (user := tmp_path / "User.cs").write_text("class User { object Health = game.@class.Scout.Health; }")

    def build():
        assert Export([content], out, "game.class", False).run() == 0
        sdk.library(tmp_path / "Game.dll", [user, *sources_in(out)], [core_library(sdk)])

    build()
    assert len({file.name.casefold() for file in out.iterdir()}) == 16
    write(SCOUT.replace("health", "vigour"), "scout")
    with pytest.raises(SetupError, match="does not contain a definition for 'Health'"):
        build()


def test_any_rows_and_tags_compile_and_a_wrong_or_renamed_one_does_not(sdk, write, content, out, tmp_path):
    names = ["class", "hp", "Hp", "spell_rows", "status_tags", "equals", "体力", "ember", "wet"]
    brain = {
        "inputs": {"status": {"tags": names}, "status_tags": {}, "rival": {"of": "foe"}, "known": {"of": "spell"}},
        "targets": {"foe": {}, "friend": {}, "friend_members": {}},
        "tables": {"spell": {"rows": {name: {} for name in names}}, "level": {"rows": {"easy": {}}}},
        "outputs": {"status": "status", "friend_members": "best(1 for friend)", "rival": "rival", "nobody": "none"},
    }

    def build(code, renamed=("", "")):
        write("\n".join(f"{key}: {json.dumps(value)}" for key, value in brain.items()).replace(*renamed), "mage")
        assert Export([content], out, "Game", False).run() == 0
        user = f"using Impel; using Game; class User {{ object Use(Agent agent, Decision decision) => {code}; }}"
        (tmp_path / "User.cs").write_text(user)
        sdk.library(tmp_path / "Game.dll", [tmp_path / "User.cs", *sources_in(out)], [core_library(sdk)])

    right = "agent.Set(Mage.Known, Mage.SpellRows.Ember).Set(Mage.Rival, decision.Get(Mage.Outputs.Rival))"
    build(right := f"{right}.Set(Mage.Status, Mage.StatusOutputTags.Wet, true)")
    with pytest.raises(SetupError, match="definition for 'Ember'"):
        build(right, ("ember", "cinder"))
    with pytest.raises(SetupError, match="definition for 'Wet'"):
        build(right, ("wet", "soaked"))
    wrong = [
        "Mage.Known, Mage.LevelRows.Easy",
        'Mage.Known, "ember"',
        "Mage.Rival, decision.Get(Mage.Outputs.FriendMembers)",
    ]
    with pytest.raises(SetupError) as refused:
        build("(" + ",\n".join(f"agent.Set({each})" for each in wrong) + ")")
    assert all(f"User.cs({line}," in str(refused.value) for line in (1, 2, 3))


def test_a_new_name_never_takes_over_an_identifier():
    assert identifiers(["max_hp"]) == {"max_hp": "MaxHp"}
    assert "MaxHp" not in identifiers(["max_hp", "MaxHp"]).values()


@pytest.mark.parametrize("folder", ["asset_1", "asset_2"])
def test_an_older_asset_is_refused_with_the_way_to_upgrade_it(csharp, folder):
    answer = csharp.ask({"load": base64.b64encode((STORED / folder / "healer.impel").read_bytes()).decode()})
    assert answer == {"refusal": "This brain was exported by an older Impel. Export it again."}
