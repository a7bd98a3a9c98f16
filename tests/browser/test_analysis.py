import pytest
from playwright.sync_api import expect

from tests.processes import eventually


@pytest.mark.slow
def test_a_finding_is_shown_with_one_click_and_silenced_with_a_reason(designer, studio):
    studio.write("healer", studio.read("healer").replace("silence no_rule_fires", ""))
    page = designer.open("healer").page
    page.get_by_role("tab", name="Checks").click()
    findings = page.get_by_role("list", name="Findings")
    expect(findings).to_contain_text("No rule gives attack a value")
    designer.click("Show me", findings)
    page.get_by_role("tab", name="Scores").click()
    expect(page.get_by_text("Nothing is chosen. Each action says why.")).to_be_visible()
    page.get_by_role("tab", name="Checks").click()
    designer.click("Silence", findings)
    designer.dialog.get_by_role("textbox").fill("it is meant")
    designer.click("Silence", designer.dialog)
    expect(page.get_by_text("nothing was found")).to_be_visible()
    designer.save()
    assert "      # silence no_rule_fires: it is meant\n      attack:" in studio.read("healer")


def test_why_not_offers_the_change_that_wins(designer):
    designer.open("commuter").page.get_by_role("tab", name="Why not?").click()
    answer = designer.page.get_by_role("region", name="Why not")
    answer.get_by_role("combobox").select_option("escalator")
    expect(answer).to_contain_text("escalator wins if on_escalator is at most 1.027.")
    designer.click("Try it", answer)
    expect(answer).to_contain_text("escalator was chosen.")


def test_why_not_asks_about_a_member_of_any_group(designer, studio):
    studio.write(
        "caster",
        """impel: 1
targets: {enemy: {status: {tags: [wet]}}}
tables: {spell: {columns: {power: {}}, rows: {bolt: {power: 1}, shock: {power: 2}}}}
actions: {cast: {for: [spell, enemy], when: spell is bolt or enemy.status is wet, score: spell.power}}
scenarios: {dry: {targets: {enemy: [{id: orc}, {id: elf}]}, expect: {target: bolt}}}
""",
    )
    designer.open("caster").page.get_by_role("tab", name="Why not?").click()
    answer = designer.page.get_by_role("region", name="Why not")
    answer.get_by_role("combobox", name="Why not").select_option("cast")
    answer.get_by_role("combobox", name="Which spell").select_option("shock")
    answer.get_by_role("combobox", name="Which enemy").select_option("elf")
    expect(answer).to_contain_text("cast on shock and elf wins if elf's status is wet.")
    designer.click("Try it", answer)
    expect(answer).to_contain_text("cast on shock and elf was chosen.")


@pytest.mark.slow
def test_a_commit_shows_behaviour_and_maps_for_children_too(designer, studio):
    studio.write("twin", studio.read("socialite"))
    studio.git("add", "content")
    studio.git("commit", "-m", "Add a twin")
    studio.write("resident", studio.read("resident").replace("weight: 0.1", "weight: 0.3"))
    designer.open("resident").page.get_by_role("banner").get_by_role("button", name="Commit").click()
    own = designer.dialog.get_by_role("region", name="Behaviour of resident")
    expect(own).to_contain_text("chat → potter", timeout=120000)
    expect(own.get_by_role("img", name="Decision map")).to_have_count(2)
    expect(designer.dialog).to_contain_text("1 other changed alike: twin (", timeout=120000)
    child = designer.dialog.get_by_role("region", name="Behaviour of socialite")
    child.get_by_role("button", name="→ potter").first.click()
    expect(designer.page.get_by_role("heading", level=1)).to_have_text("socialite")
    expect(designer.page.locator(".options [data-chosen]")).to_contain_text("potter")


@pytest.mark.slow
def test_the_report_sets_a_family_side_by_side_and_loads_a_win(designer):
    designer.open("resident").click("Behaviour report")
    expect(designer.dialog.get_by_role("table", name="How often it wins")).to_contain_text("homebody", timeout=120000)
    designer.dialog.get_by_title("Show resident choosing wash").click()
    expect(designer.page.locator(".options [data-chosen]")).to_contain_text("wash")


@pytest.mark.slow
def test_a_commit_tells_a_rename_from_a_change_and_replays_a_recording(designer, studio, tmp_path):
    studio.write("dog", studio.read("dog").replace("wander", "roam"))
    studio.write("guard", studio.read("guard").replace("health", "life").replace("life < 20", "life < 30"))
    (file := tmp_path / "play.jsonl").write_text('{"inputs": {"health": 25}}\n{"inputs": {"health": 90}}', "utf-16")
    designer.open("guard").page.get_by_role("banner").get_by_role("button", name="Commit").click()
    dog, guard = (designer.dialog.get_by_role("region", name=f"Behaviour of {name}") for name in ("dog", "guard"))
    expect(dog).to_contain_text("No change: only names differ", timeout=60000)
    expect(guard).to_contain_text("sampled near the defaults and scenarios")
    expect(guard).to_contain_text("The input health is now called life.")
    legacy = {"name": "old.jsonl", "mimeType": "", "buffer": '{"id": "é"}'.encode("cp1252")}
    guard.get_by_label("Recording of guard").set_input_files(legacy)
    expect(designer.page.get_by_text("Line 1 of old.jsonl is not UTF-8")).to_be_visible()
    guard.get_by_label("Recording of guard").set_input_files(file)
    expect(guard).to_contain_text("50% of decisions change, in 2 recorded requests", timeout=120000)


@pytest.mark.slow
def test_the_report_takes_its_shares_from_what_live_holds(designer):
    designer.open("guard").click("Live")
    expect(designer.page.get_by_text("Waiting for a game")).to_be_visible()

    def is_recorded():
        url = designer.page.evaluate("new URL('v1/brains/guard/decide', location.href).href")
        assert designer.page.request.post(url, data={"inputs": {"health": 5}}).ok
        return designer.page.get_by_role("status", name="Recorded").inner_text()

    eventually(is_recorded)
    designer.click("Behaviour report")
    designer.click("Use the Live recording", designer.dialog)
    expect(designer.dialog).to_contain_text("Percentages are measured on the recording.", timeout=60000)
    expect(designer.dialog.get_by_title("Show guard choosing retreat")).to_have_text("100%")
    expect(designer.dialog.get_by_title("Show guard choosing reload")).to_have_text("0%")


def test_a_scenario_becomes_an_invariant_whose_counterexample_loads(designer):
    designer.open("dog/scenarios/wanders%20when%20it%20wants%20nothing")
    designer.click("Expect this in many situations")
    expect(designer.inspector.get_by_role("alert")).to_contain_text("Expected wander")
    designer.click("Show the counterexample")
    expect(designer.page.locator(".options [data-chosen]")).not_to_contain_text("wander")
