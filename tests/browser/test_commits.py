import os

import pytest
from playwright.sync_api import expect

from tests.editor.files.commits import change, hook, replace
from tests.processes import eventually


def open_commit(designer, brain="dog"):
    designer.open(brain).page.get_by_role("banner").get_by_role("button", name="Commit").click()
    designer.dialog.get_by_label("Message").fill("Tune")


def committed(studio):
    return studio.git("show", "--name-only", "--no-renames", "--format=").replace("content/", "").split()


@pytest.mark.slow
def test_what_reaches_the_disk_after_the_dialog_opened_is_shown_before_it_is_committed(designer, studio):
    studio.allow_failure(412, "/v1/git/")
    change(studio.file("dog"))
    open_commit(designer)
    expect(designer.dialog).to_contain_text("It behaves as it did", timeout=60000)
    replace(studio.file("dog"), "# changed", "# changed by someone else"), change(studio.file("healer"))
    designer.button("Commit", designer.dialog).click()
    expect(designer.dialog).to_contain_text("dog.yaml changed after this dialog opened")
    expect(designer.dialog).to_contain_text("by someone else")
    expect(designer.dialog.get_by_role("checkbox", name="healer")).not_to_be_checked()
    assert studio.git("rev-list", "--count", "HEAD") == "1\n"
    designer.button("Commit", designer.dialog).click()
    expect(designer.dialog).to_have_count(0)
    assert committed(studio) == ["dog.yaml"]


@pytest.mark.slow
def test_half_of_a_rename_is_stopped_and_one_click_ticks_the_rest(designer, studio):
    studio.file("bird").rename(studio.file("sparrow"))
    replace(studio.file("flappy.world"), "brain: bird", "brain: sparrow")
    studio.write("guard", "[")
    studio.allow_failure(422, "/v1/git/diff")
    open_commit(designer)
    designer.button("Leave out guard.yaml", designer.dialog).click()
    designer.dialog.get_by_role("checkbox", name="flappy world").uncheck()
    expect(designer.dialog.get_by_role("alert")).to_contain_text("would break the world flappy")
    expect(designer.button("Commit", designer.dialog)).to_be_disabled()
    designer.button("Tick flappy.world.yaml", designer.dialog).click()
    designer.button("Commit", designer.dialog).click()
    expect(designer.dialog).to_have_count(0)
    assert committed(studio) == ["bird.yaml", "flappy.world.yaml", "sparrow.yaml"]
    designer.open("sparrow").click("History")
    expect(designer.dialog.get_by_role("listitem").last).to_contain_text("as bird.yaml")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="There a hook is left to finish.")
@pytest.mark.parametrize("name", ["pre-commit", "post-commit"])
def test_cancel_stops_a_slow_hook_or_says_that_it_was_too_late(designer, studio, name):
    change(studio.file("dog"))
    hook(studio.root, "trap 'touch .git/stopped' INT; touch .git/started; sleep 100", name)
    open_commit(designer)
    designer.button("Commit", designer.dialog).click()
    eventually((studio.root / ".git" / "started").exists)
    designer.button("Cancel", designer.dialog).click()
    eventually(lambda: (studio.root / ".git" / "stopped").exists() and not [*studio.root.glob(".git/impel*")])
    is_made = name == "post-commit"
    assert studio.git("status", "--porcelain") == ("" if is_made else " M content/dog.yaml\n")
    expect(designer.page.get_by_text("too late to cancel")).to_have_count(int(is_made))


@pytest.mark.slow
def test_commit_names_the_brains_that_are_still_unsaved(designer):
    designer.open("burglar/actions/steal").fill("Name", "rob")
    designer.open_brain("dog")
    designer.page.get_by_role("banner").get_by_role("button", name="Commit").click()
    expect(designer.dialog).to_contain_text("The unsaved changes to burglar and the world stealth are not part")


@pytest.mark.slow
def test_a_restored_version_extends_its_parent_by_todays_name(designer, studio):
    studio.file("resident").rename(studio.file("sim"))
    for name in ("homebody", "socialite"):
        replace(studio.file(name), "[resident]", "[sim]")
    change(studio.file("homebody"))
    studio.git("add", "--all"), studio.git("commit", "--message", "Rename the parent")
    designer.open("homebody").click("History")
    designer.dialog.get_by_role("listitem").last.get_by_role("button").click()
    designer.button("Restore this version", designer.dialog).click()
    expect(designer.dialog).to_have_count(0, timeout=30000)
    designer.save()
    assert ("[sim]" in studio.read("homebody"), "# changed" in studio.read("homebody")) == (True, False)
