"""What a commit of the ticked files would do to HEAD."""

from unittest.mock import patch

import pytest

from impel.content.folder import ServedFolder
from impel.content.loader import load_named
from impel.editor.analyses import commit_diff
from impel.editor.files.review import review
from impel.editor.schemas.git import ChosenChanges, CommitDiffRequest
from impel.limits import Limits
from impel.tools.simulation.loading import load_world
from tests.editor.files.commits import change, changes, commit, replace, shown

FILES = {
    "base": "inputs:\n  fear: {range: [0, 1]}\nactions:\n  flee: {score: fear}\n  stay: {score: 0.5}\n",
    "child": "extends: [base]\nactions:\n  hide: {score: fear * 0.1}\n",
    "grandchild": "extends: [child]\n",
    "stubborn": "extends: [base]\nactions:\n  stay: {score: 0.9}\n",
}


@pytest.fixture
def desk(desk_for):
    desk = desk_for()
    for name, text in FILES.items():
        desk.file(name).write_text(f"impel: 1\n{text}", newline="\n")
    desk.git("add", "--all"), desk.git("commit", "--message", "Add a family")
    return desk


def reviewed(desk, *names):
    found = review(ServedFolder(desk.content, Limits()), ChosenChanges(changes=shown(desk.api, *names)))
    return found | {"broken": [each["name"] for each in found["broken"]]}


def compared(desk, name, *ticked):
    request = CommitDiffRequest(changes=shown(desk.api, *ticked), name=name)
    return commit_diff(ServedFolder(desk.content, Limits()), request)


def test_behaviour_is_of_what_is_ticked_and_survives_a_broken_file(desk):
    replace(desk.file("base"), "0.5", "0.75")
    replace(desk.file("child"), "fear * 0.1", "1")
    desk.file("dog").write_text("[")
    assert reviewed(desk, "base") == {"broken": [], "missing": [], "inheriting": ["child", "grandchild"]}
    (alone,) = compared(desk, "grandchild", "base")["transitions"]
    assert (alone["old"], alone["new"], alone["share"]) == ("flee", "stay", pytest.approx(0.25, abs=0.05))
    assert {each["new"] for each in compared(desk, "grandchild", "child")["transitions"]} == {"hide"}
    assert compared(desk, "base", "child")["changed_share"] == 0
    assert commit(desk.api, "base").is_success


def test_a_renamed_brain_is_compared_with_what_it_was(desk):
    desk.file("stubborn").rename(desk.file("mule"))
    replace(desk.file("mule"), "0.9", "0.4")
    assert compared(desk, "mule", "mule")["changed_share"] == pytest.approx(0.5, abs=0.05)


def test_half_of_an_inputs_rename_is_stopped_and_the_rest_offered(desk):
    for name in ("base", "child"):
        replace(desk.file(name), "fear", "dread")
    change(desk.file("grandchild")), change(desk.file("dog"))
    assert reviewed(desk, "base") == {
        "broken": ["child", "grandchild"],
        "missing": ["child.yaml"],
        "inheriting": ["stubborn"],
    }
    assert reviewed(desk, "child")["missing"] == ["base.yaml"]
    reply = commit(desk.api, "base")
    assert (reply.status_code, reply.json()["detail"].endswith("Commit child.yaml with it.")) == (409, True)
    assert commit(desk.api, "base", "child").is_success


@pytest.mark.parametrize("renamed", ["fear", "flee"])
def test_half_of_a_rename_is_stopped_where_only_a_scenario_has_the_name(desk, renamed):
    text = "{inputs: {fear: 1}, expect: {action: flee}}"
    replace(desk.file("base"), "[0, 1]}", "[0, 1], default: 1}")
    desk.file("tested").write_text(f"impel: 1\nextends: [base]\nscenarios:\n  afraid: {text}\n")
    desk.file("child").unlink(), desk.file("grandchild").unlink()
    desk.git("add", "--all"), desk.git("commit", "--message", "Add a scenario")
    for name in ("base", "tested"):
        replace(desk.file(name), renamed, "novel")
    for ticked, other in (("base", "tested.yaml"), ("tested", "base.yaml")):
        found = reviewed(desk, ticked)
        assert (found["broken"], found["missing"]) == (["tested"], [other])
    assert commit(desk.api, "base").status_code == 409
    assert commit(desk.api, "base", "tested").is_success


def test_half_of_an_actions_rename_is_stopped_where_a_world_has_the_name(desk):
    for name in ("burglar", "stealth.world"):
        replace(desk.file(name), "steal:", "rob:")
    replace(desk.file("burglar"), "steal", "rob")
    assert reviewed(desk, "burglar") == {"broken": ["stealth"], "missing": ["stealth.world.yaml"], "inheriting": []}
    assert reviewed(desk, "stealth")["missing"] == ["burglar.yaml"]
    assert commit(desk.api, "burglar", "stealth").is_success


def test_each_version_of_a_brain_or_a_world_is_loaded_once(desk):
    for name in ("burglar", "stealth.world"):
        replace(desk.file(name), "steal", "rob")
    with (
        patch("impel.editor.files.review.load_named", wraps=load_named) as brains,
        patch("impel.editor.files.review.load_world", wraps=load_world) as worlds,
    ):
        assert reviewed(desk, "burglar")["missing"] == ["stealth.world.yaml"]
    # The world is loaded as it is at HEAD, with half of the rename, and with all of it.
    assert (brains.call_count, worlds.call_count) == (1, 3)


def test_a_warning_that_the_files_on_disk_draw_too_stops_no_commit(desk):
    replace(desk.file("stealth.world"), "steal:", "rob:"), change(desk.file("burglar"))
    assert commit(desk.api, "stealth").is_success


def test_what_the_missing_files_need_is_offered_with_them(desk):
    desk.file("base").rename(desk.file("coward"))
    for name in ("child", "stubborn"):
        replace(desk.file(name), "base", "coward")
    assert reviewed(desk, "child")["missing"] == ["coward.yaml", "stubborn.yaml"]
    assert reviewed(desk, "child", "coward", "stubborn") == {"broken": [], "missing": [], "inheriting": []}


def test_a_world_is_not_left_without_its_brain(desk):
    desk.file("bird").rename(desk.file("sparrow"))
    replace(desk.file("flappy.world"), "brain: bird", "brain: sparrow")
    assert reviewed(desk, "sparrow") == {"broken": ["flappy"], "missing": ["flappy.world.yaml"], "inheriting": []}
    assert reviewed(desk, "flappy")["missing"] == ["sparrow.yaml"]
    assert "would break the world flappy" in commit(desk.api, "sparrow").json()["detail"]
    assert commit(desk.api, "sparrow", "flappy").is_success


@pytest.mark.parametrize(
    ("act", "broken"),
    [
        (lambda desk: desk.file("child").unlink(), "grandchild"),
        (lambda desk: desk.file("dog").write_text("["), "dog"),
        (lambda desk: desk.file("new").write_text("impel: 1\nextends: [local]\n"), "new"),
        (lambda desk: desk.file("dog").with_suffix(".yml").write_text("impel: 1\n"), "dog"),
    ],
    ids=["a deleted parent", "a mistake", "an ignored parent", "a name used twice"],
)
def test_a_break_that_no_file_fixes_is_stopped(desk, act, broken):
    (desk.root / ".gitignore").write_text("local.yaml\n"), change(desk.file("local"))
    act(desk)
    assert reviewed(desk, *changes(desk.api)) == {"broken": [broken], "missing": [], "inheriting": []}
    assert commit(desk.api, *changes(desk.api)).status_code == 409


def test_what_was_broken_at_head_does_not_stand_in_the_way(desk):
    replace(desk.file("child"), "fear", "typo"), replace(desk.file("flappy.world"), "brain: bird", "brain: typo")
    replace(desk.file("stubborn"), "0.9", "typo")
    desk.git("commit", "--all", "--message", "Break them")
    desk.file("stubborn").rename(desk.file("mule"))
    for name in ("base", "child", "flappy.world"):
        change(desk.file(name))
    assert commit(desk.api, "base", "child", "flappy", "mule").is_success
