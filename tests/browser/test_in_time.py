"""Trees, machines, memory and the debugger, by mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import middle


def state(designer, name):
    return designer.page.locator(f'[data-state="{name}"]')


def drag_to(designer, what, where):
    (x, y), (to_x, to_y) = middle(what), middle(where)
    designer.drag(what, to_x - x, to_y - y)


def choices(designer):
    return designer.page.get_by_role("status", name="Choices")


def passes(designer):
    expect(designer.page.get_by_role("region", name="Scenarios")).to_contain_text("all pass")
    expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()


@pytest.mark.slow
def test_transitions_are_drawn_and_moved_by_dragging(designer):
    designer.open("guard?view=flow")
    drag_to(designer, designer.page.get_by_title("Drag a transition from fleeing"), state(designer, "combat"))
    designer.fill("If", "ammo == 0")
    drag_to(designer, designer.page.get_by_title("Drag the end of fleeing to combat"), state(designer, "wary"))
    assert designer.saved_changes("guard") == [
        "-transitions: [{if: health > 50, to: calm}]",
        "+transitions: [{if: health > 50, to: calm}, {if: ammo == 0, to: wary}]",
    ]
    drag_to(designer, designer.page.get_by_title("Drag the start of fleeing to wary"), state(designer, ""))
    assert "+- {if: ammo == 0, to: wary}" in designer.saved_changes("guard")
    designer.drag(state(designer, "calm").locator("header"), 30, 60)
    expect(designer.status).to_have_text("Saved")


@pytest.mark.slow
def test_a_state_is_renamed_and_deleted_with_its_transitions(designer, studio):
    designer.open("guard/decide/states/wary?view=flow")
    designer.fill("Name", "searching")
    expect(state(designer, "searching")).to_be_visible()
    passes(designer)
    designer.click("Delete", designer.inspector)
    expect(designer.dialog).to_contain_text("transition 1 of combat")
    designer.click("Delete", designer.dialog)
    designer.save()
    assert "searching" not in studio.read("guard")


def test_a_machine_with_a_tree_inside_is_built_without_yaml(designer, studio):
    studio.write("cat", "impel: 1\ninputs: {hunger: {range: [0, 10]}}\nactions: {nap: , eat: , beg: }\n")
    designer.open("cat/decide?view=flow")
    designer.choose("Choose", "A state machine")
    designer.click("State")
    designer.name_it("hungry", "Add")
    designer.choose("Do", "By a question")
    designer.fill("If", "hunger > 8")
    designer.choose("Then", "Just beg")
    designer.choose("Otherwise", "Just eat")
    designer.click("mood")
    drag_to(designer, designer.page.get_by_title("Drag a transition from idle"), state(designer, "hungry"))
    designer.fill("If", "hunger > 5")
    designer.save()
    assert [studio.decide("cat", inputs={"hunger": each})["action"] for each in (1, 6, 9)] == ["nap", "eat", "beg"]


def test_rules_are_reordered_and_a_plan_shows_its_costs(designer, studio):
    designer.open("dog/decide?view=flow")
    designer.click("Move rule 2 earlier")
    designer.save()
    inputs = {"hunger": 95, "tiredness": 0, "has_food": True, "sees_stranger": True}
    assert studio.decide("dog", inputs=inputs)["action"] == "bark"
    designer.open("villager?view=flow")
    expect(designer.node("/decide")).to_contain_text("costs 22mine+10mine+10buy_bread+2")


@pytest.mark.slow
def test_memory_an_event_and_a_layer_are_added_by_forms(designer, studio):
    studio.write(
        "cat", "impel: 1\ntargets: {dog: {gap: {default: 1}}}\nactions: {hiss: {for: dog}, nap: {weight: 0.1}}\n"
    )
    designer.open("cat")
    designer.add("Memory of each dog", "grudge")
    designer.fill("Name", "fear")
    designer.fill("Half-life", "10")
    designer.add("Event", "bark")
    designer.wire("/events/bark", "/memory/dog.fear")
    designer.wire("/memory/dog.fear", "/actions/hiss")
    designer.add("Layer", "tail")
    designer.save()
    request = {"targets": {"dog": [{"id": "rex"}]}, "events": [{"type": "bark", "source": "rex"}]}
    first = studio.decide("cat", **request)
    later = studio.decide("cat", targets=request["targets"], time=10, state=first["state"])
    assert (first["score"], later["score"], list(later["layers"])) == (0.25, 0.125, ["main", "tail"])


def test_the_what_if_steps_through_time_and_is_kept_with_its_steps(designer):
    designer.open("rival")
    designer.click("Step")
    designer.choose("Event", "hit", designer.what_if)
    designer.fill("damage of hit", "80", designer.what_if)
    designer.fill("Seconds a step", "60", designer.what_if)
    designer.click("Step")
    expect(designer.page.get_by_role("img", name="enemy.hatred over time")).to_be_visible()
    expect(designer.page.get_by_role("figure")).to_contain_text("wally 0.4")
    expect(designer.page.get_by_role("list", name="Steps")).to_contain_text("1 s · hitfireball wally")
    designer.select("/memory/enemy.hatred")
    designer.fill("Half-life", "30")
    expect(designer.page.get_by_role("figure")).to_contain_text("wally 0.2")
    designer.press("Escape", "Control+z")
    designer.click("Keep as scenario")
    designer.name_it("fades", "Keep")
    expect(designer.inspector.get_by_role("region", name="Step 3")).to_contain_text("in the what-if")
    passes(designer)
    designer.click("Step back")
    expect(designer.field("Time", designer.what_if)).to_have_value("1")


def test_a_report_ends_what_the_what_if_is_committed_to(designer):
    designer.open("dog/scenarios/gives up on a bowl that it cannot reach")
    expect(choices(designer)).to_contain_text("eat starts")
    designer.click("Step")
    expect(choices(designer)).to_contain_text("eat goes on")
    designer.choose("Report", "eat failed", designer.what_if)
    expect(choices(designer)).to_contain_text("wander starts")


def test_a_running_game_is_watched_scrubbed_kept_saved_and_opened(designer, studio, tmp_path):
    designer.open("rival")
    designer.click("Live")
    live = designer.page.get_by_role("region", name="Live")
    expect(live).to_contain_text("Waiting for a game")
    designer.page.wait_for_event("response", lambda response: "/v1/live/watch" in response.url)
    states = {}
    for time in range(20):
        for agent in ("lan", "<b>mo"):
            events = [{"type": "hit", "source": "wally", "target": "<b>mo", "damage": 90}] if time == 5 else []
            targets = {"enemy": [{"id": "wally", "distance": 1 - time / 20}]}
            request = {"id": agent, "time": time, "targets": targets, "events": events, "state": states.get(agent)}
            states[agent] = studio.decide("rival", **request)["state"]
    expect(live.get_by_role("status", name="Recorded")).to_have_text("40 decisions")
    live.get_by_role("button", name="<b>mo").click()
    expect(designer.page.get_by_label("Chosen in attack")).to_contain_text("melee")
    expect(designer.node("/targets/enemy/distance").locator(".plot-histogram")).to_be_visible()
    live.get_by_role("slider", name="Frame").focus()
    designer.press("Home", *["ArrowRight"] * 6)
    expect(designer.page.get_by_label("Chosen in attack")).to_contain_text("fireball")
    designer.click("Keep as scenario")
    expect(designer.field("Name")).to_have_value("<b>mo at 6 s chooses fireball for wally")
    passes(designer)
    designer.save()
    with designer.page.expect_download() as download:
        designer.click("Save the recording")
    download.value.save_as(tmp_path / "rival.jsonl")
    designer.click("Clear the recording")
    expect(live).to_contain_text("Waiting for a game")
    live.get_by_label("Recording", exact=True).set_input_files(tmp_path / "rival.jsonl")
    expect(live.get_by_role("status", name="Recorded")).to_have_text("40 decisions")
    designer.click("Live")


@pytest.mark.slow
def test_live_gives_the_what_if_back_and_gives_way_to_a_scenario(designer, studio):
    designer.open("dog")
    designer.click("Step")
    with designer.page.expect_response("**/v1/live/watch"):
        designer.click("Live")
    studio.decide("dog", inputs={"hunger": 0, "tiredness": 99}, time=50)
    expect(designer.chosen).to_have_text("sleep")
    designer.click("Live")
    expect(designer.field("Time", designer.what_if)).to_have_value("1")
    designer.click("Live")
    designer.page.get_by_role("button", name="barks in bursts").click()
    expect(designer.page.get_by_role("region", name="Live")).to_have_count(0)
    expect(designer.chosen).to_have_text("bark")


@pytest.mark.slow
def test_a_kept_scenarios_late_results_leave_the_what_if_where_it_is(designer):
    designer.open("rival")
    designer.click("Step")
    designer.click("Step")
    designer.page.route("**/v1/drafts/scenarios", lambda route: None)
    designer.click("Keep as scenario")
    with designer.page.expect_request("**/v1/drafts/scenarios"):
        designer.name_it("fades", "Keep")
    designer.click("Step back")
    with designer.page.expect_response("**/v1/drafts/scenarios"):
        designer.page.unroute("**/v1/drafts/scenarios")
    designer.settle()
    expect(designer.field("Time", designer.what_if)).to_have_value("1")
