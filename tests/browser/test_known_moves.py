"""Undo, Discard, the what-if and a tuning all know what a step renamed or moved."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import Designer

THREE_CONSIDERATIONS = """impel: 1
inputs:
  a: {range: [0, 100]}
  b: {range: [0, 100]}
  c: {range: [0, 100]}
actions:
  flee:
    consider:
      - {input: a}
      - {input: b, curve: {formula: linear, slope: 0.5}}
      - {input: c, curve: {formula: linear, slope: 0.5}}
  fight: {weight: 0.2}
scenarios:
  s: {inputs: {a: 100, b: 60, c: 100}, expect: {action: flee}}
"""


def test_with_the_server_down_undo_takes_back_the_waiting_edit(designer, studio):
    designer.open("guard").open("forager").fill("About", "My long description")
    designer.select("/actions/wait")
    studio.allow_failure("ERR_INTERNET_DISCONNECTED")
    studio.context.set_offline(True)
    expect(designer.page.get_by_text("cannot be reached")).to_be_visible()
    designer.fill("Weight", "0.2")
    designer.click("Undo")
    expect(designer.field("Weight")).to_have_value("0.5")
    designer.click("Redo")
    designer.open_brain("guard")
    expect(designer.status).to_have_text("Saved")
    designer.open_brain("forager")
    designer.click("Undo")
    studio.context.set_offline(False)
    expect(designer.field("About")).to_have_value("My long description")
    designer.save()
    assert "wait: {weight: 0.5}" in studio.read("forager")
    designer.click("Redo")
    assert "+wait: {weight: 0.2}" in designer.saved_changes("forager")


@pytest.mark.slow
def test_discarding_a_base_keeps_a_childs_own_changes_or_asks(designer, studio):
    designer.open("homebody").fill("About", "An hour of my work")
    designer.open("resident/inputs/hunger").fill("Name", "appetite")
    designer.page.reload()
    designer.settle()
    designer.brain_menu("resident", "Discard changes")
    expect(designer.status).to_have_text("Saved")
    assert designer.open("homebody").saved_changes("homebody")[1:] == ["+description: An hour of my work"]

    designer.open("resident/inputs/hunger").fill("Name", "appetite")
    designer.open("homebody/actions/play").fill("Only when", "fun >")
    studio.allow_failure(422, "drafts/rename")
    designer.brain_menu("resident", "Discard changes")
    expect(designer.dialog).to_contain_text("all unsaved changes to homebody would go too")
    designer.click("Discard all", designer.dialog)
    expect(designer.page.get_by_label("unsaved")).to_have_count(0)


@pytest.mark.slow
def test_a_what_if_follows_renames_and_undo_outlasts_a_deleted_child(designer):
    designer.open("homebody").fill("hunger", "77", designer.what_if)
    designer.open("resident/inputs/hunger").fill("Name", "appetite")
    designer.fill("appetite", "33", designer.what_if)
    designer.open_brain("homebody")
    expect(designer.field("appetite", designer.what_if)).to_have_value("77")
    designer.open_brain("resident")
    designer.brain_menu("homebody", "Delete")
    designer.click("Delete", designer.dialog)
    designer.click("Undo")
    expect(designer.field("hunger", designer.what_if)).to_have_value("33")
    expect(designer.status).to_have_text("Saved")


def test_the_selection_stays_on_an_action_that_is_renamed_by_typing(designer):
    designer.open("forager?view=split").yaml.get_by_text("wait", exact=True).dblclick()
    expect(designer.field("Name")).to_have_value("wait")
    designer.page.keyboard.insert_text("linger")
    expect(designer.field("Name")).to_have_value("linger")


@pytest.mark.slow
def test_a_tuning_is_accepted_after_a_rename_a_removal_and_an_edit_in_another_tab(designer, studio):
    studio.write("scout", THREE_CONSIDERATIONS)
    designer.open("scout/actions/flee/consider/1").click("Tune")
    designer.click("Start", designer.dialog)
    expect(designer.button("Accept", designer.dialog)).to_be_enabled(timeout=90_000)
    designer.click("Close", designer.dialog)
    second = Designer(studio, studio.context.new_page()).open("scout/actions/flee")
    second.fill("Name", "run")
    second.fill("Weight", "0.99")
    second.save()
    second.select("/actions/run/consider/0")
    second.press("Delete")
    second.page.close()
    designer.page.reload()
    designer.page.get_by_title("A tuning has ended").click()
    designer.click("Accept", designer.dialog)
    designer.save()
    tuned, kept = (line for line in studio.read("scout").splitlines() if "input:" in line)
    assert "input: b" in tuned and tuned not in THREE_CONSIDERATIONS and kept in THREE_CONSIDERATIONS
