"""Every part of the format can be edited without typing YAML."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from impel.schema.json_schema import brain_schema_text
from tests.browser.designer import middle

SCHEMA = json.loads(brain_schema_text())
# The format's version is the program's to write.
UNEDITED = {"Brain.impel"}
CONTROLS = "input, select, textarea, button, [role=grid]"
KEYS_WITH_CONTROLS = f"marks => marks.filter(mark => mark.querySelector('{CONTROLS}')).map(mark => mark.dataset.keys)"
UNLABELLED = """controls => controls.filter(control => !(
    control.getAttribute('aria-label') || control.labels?.length || control.title || control.textContent.trim()
)).map(control => control.outerHTML)"""
DISTANCE = """(line, [x, y]) => Math.min(...Array.from({length: line.getTotalLength()}, (_, along) => {
    const point = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
    return Math.hypot(point.x - x, point.y - y);
}))"""


@pytest.mark.slow
def test_every_key_of_the_schema_has_a_labelled_control(designer, studio):
    source = Path(__file__).with_name("everything.yaml").read_text("utf-8")
    studio.write("everything", source)
    preview = studio.api.post("/v1/drafts/preview", json={"name": "everything", "source": source}).json()
    places = [node["id"] for node in preview["graph_view"]["nodes"]]
    places += [f"/scenarios/{quote(title)}" for title in preview["document"]["scenarios"]]
    calm, wild = (f"/layers/legs/decide/states/{state}" for state in ("calm", "wild"))
    places += ["/layers/arms/decide", "/layers/legs/decide", "/layers/legs/decide/any/0", calm, f"{calm}/do"]
    places += [f"{calm}/do/rules/0/then", f"{calm}/do/rules/0/then/then", f"{wild}/do", f"{wild}/do/else"]
    found = set()

    def look():
        found.update(" ".join(designer.inspector.locator("[data-keys]").evaluate_all(KEYS_WITH_CONTROLS)).split())
        assert designer.page.locator(CONTROLS).evaluate_all(UNLABELLED) == []

    for place in ["", *places]:
        designer.open(f"everything{place}")
        look()
    designer.open("everything/inputs/shaped")
    for shape in designer.inspector.get_by_role("combobox", name="Shape").locator("option").all_inner_texts():
        designer.choose("Shape", shape)
        expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()
        look()

    definitions = {"Brain": SCHEMA, **SCHEMA["definitions"]}
    keys = {f"{name}.{key}" for name, definition in definitions.items() for key in definition["properties"]}
    assert sorted(keys - found - UNEDITED) == []


@pytest.mark.slow
def test_every_node_of_the_palette_starts_out_working(designer, studio):
    studio.write("blank", "impel: 1\n")
    designer.open("blank")
    added = 0
    while True:
        designer.press("a")
        options = designer.dialog.get_by_role("option")
        expect(options.first).to_be_visible()
        if added == options.count():
            break
        options.nth(added).click()
        designer.name_it(f"node {added}", "Add")
        expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()
        added += 1
    designer.press("Escape")
    designer.save()
    assert all(f"node_{number}" in studio.read("blank") for number in range(added))
    assert added > 15


@pytest.mark.slow
def test_each_formulas_line_follows_its_handles(designer):
    designer.open("commuter/curves/elbow_room")
    for preset in ("Straight", "Slow start", "Fast start", "S-curve", "Flat middle", "Bell", "Wave", "Threshold"):
        choose = designer.inspector.get_by_title(preset, exact=True)
        choose.click()
        designer.settle()
        for handle in designer.inspector.locator(".plot-handle").all():
            choose.click()
            designer.settle()
            (x, y), moves = middle(handle), handle.get_attribute("data-moves")
            centre_x, centre_y = middle(designer.inspector.locator(".detail-plot"))
            right, down = (moves != "y") * (12 if x < centre_x else -12), (moves != "x") * (12 if y < centre_y else -12)
            designer.drag(handle, right, down)
            line = designer.inspector.locator(".detail-plot .plot-line")
            assert line.evaluate(DISTANCE, [x + right, y + down]) < 3, (preset, handle.get_attribute("aria-label"))


@pytest.mark.slow
def test_a_dialog_returns_the_focus_to_what_opened_it(designer):
    page = designer.open("forager").page
    for name in ("History", "Tune", "Commit", "Paste a request"):
        designer.button(name).press("Enter")
        expect(designer.dialog.locator(":focus")).to_have_count(1)
        designer.press("Escape")
        expect(designer.button(name)).to_be_focused()

    add = designer.button("Add", page.get_by_role("region", name="Graph"))
    add.click()
    designer.dialog.get_by_role("option").first.click()
    designer.click("Cancel", designer.dialog)
    expect(add).to_be_focused()

    designer.brain_menu("dog", "Rename")
    designer.click("Cancel", designer.dialog)
    expect(page.get_by_role("tree")).to_be_focused()
