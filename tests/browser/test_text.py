"""The YAML view."""

import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_selection_follows_both_ways(designer):
    designer.open("commuter?view=split").select("/actions/escalator")
    expect(designer.page.locator(".cm-selected-node")).to_have_text(
        ["escalator:", "consider:", "- {input: on_escalator, curve: elbow_room}"]
    )
    designer.yaml.get_by_text("invert").click()
    expect(designer.field("Input")).to_have_value("stairs_length")


def test_keys_and_names_are_completed(designer):
    designer.open("forager?view=yaml").yaml.get_by_text("eat_food").first.click()
    designer.press("End", "Enter")
    for typed in ("wei", "hun"):
        designer.page.keyboard.type(typed)
        expect(designer.page.locator(".cm-tooltip-autocomplete")).to_be_visible()
        # CodeMirror ignores a key that comes before a person could have read the list.
        designer.page.wait_for_timeout(300)
        designer.press("Tab")
    assert designer.saved_changes("forager") == ["+weight: hunger"]


def test_a_mistake_shows_in_its_field_and_its_line_and_is_not_saved(designer, studio):
    studio.allow_failure(422)
    designer.open("forager/actions/wait?view=split").fill("Only when", "hungr > 5")
    expect(designer.inspector.get_by_role("alert")).to_contain_text('Did you mean "hunger"?')
    expect(designer.inspector.locator("mark")).to_have_text("hungr")
    expect(designer.page.locator(".cm-lintRange-error")).to_have_text("hungr")
    designer.press("Control+s")
    expect(designer.page.get_by_text("Nothing was saved")).to_be_visible()
    designer.fill("Only when", "hunger > 5")
    expect(designer.inspector.get_by_label("Only when, now")).to_have_text("true")


@pytest.mark.slow
def test_merge_markers_keep_the_last_graph_view_and_open_as_text(designer, studio):
    good = studio.read("forager")
    designer.open("forager?view=split")
    studio.write("forager", f"<<<<<<< HEAD\n{good}=======\n>>>>>>> other\n")
    expect(designer.page.get_by_text("last good version")).to_be_visible()
    expect(designer.node("/actions/wait")).to_be_visible()
    expect(designer.page.get_by_label("has problems")).to_be_visible()
    designer.page.reload()
    expect(designer.yaml).to_contain_text("<<<<<<< HEAD")
    designer.yaml.fill(good)
    designer.save()
    assert studio.read("forager") == good
    expect(designer.chosen).to_have_text("wait")
