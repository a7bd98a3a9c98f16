import pytest
import yaml

from impel.syntax.patching import text_editor


def edit(desk, name, op, path, value=None, source=None):
    steps = [int(step) if step.isdigit() else step for step in path.split(".")]
    reply = desk.ask("preview", name, source, edits=[{"op": op, "path": steps, "value": value}])
    return reply, desk.changed_lines(name, reply["source"])


@pytest.mark.parametrize(
    ("op", "path", "value", "lines"),
    [
        ("set", "actions.eat.weight", 2, ["+   eat: {weight: 2}"]),
        ("set", "actions.play.weight", 2, ["-   play: {weight: 1}", "+   play: {weight: 2}"]),
        ("remove", "actions.play.weight", None, ["-   play: {weight: 1}", "+   play: {weight: null}"]),
        ("set", "actions.play.weight", 0.7, ["-   play: {weight: 1}"]),
        ("remove", "actions.nap", None, ["+   nap: null"]),
        ("set", "inputs.hunger.range.1", 50, ["+ inputs:", "+   hunger: {range: [0, 50]}", "+ "]),
        ("set", "curves.urge.exponent", 2, None),
        ("set", "actions.chat.consider.near.invert", True, ["+       near: {invert: true}"]),
        ("set", "actions.chat.consider.near", {"input": "person.distance"}, ["+       near: {curve: null}"]),
        ("set", "actions.argue", {"weight": 0.2}, None),
    ],
)
def test_a_child_writes_the_smallest_override(desk, op, path, value, lines):
    reply, changed = edit(desk, "homebody", op, path, value)
    assert reply["problems"] == []
    assert lines is None or sorted(changed) == sorted(lines)
    found = reply["document"]
    for step in path.split("."):
        found = found[int(step)] if step.isdigit() else found.get(step)
    assert found == value


def test_an_override_and_a_shared_text_are_both_remarked_on(desk):
    reply, _ = edit(desk, "homebody", "set", "curves.urge.exponent", 2)
    assert reply["remarks"] == ["This brain now overrides urge, which it inherited. Changes there no longer reach it."]
    assert reply["document"]["curves"]["urge"]["formula"] == "logistic"
    reply, lines = edit(desk, "resident", "set", "inputs.hunger.default", 5)
    assert len(lines) == 2
    assert "so tiredness, bladder" in reply["remarks"][0]


def test_a_blank_brain_grows_its_sections_in_order(desk):
    edits = [
        {"op": "set", "path": ["actions", "flee"], "value": {}},
        {"op": "set", "path": ["inputs", "hp"], "value": {"range": [0, 100]}},
        {"op": "insert", "path": ["actions", "flee", "consider", 0], "value": {"input": "hp"}},
        {"op": "set", "path": ["actions", "flee", "consider", 0, "curve", "formula"], "value": "logistic"},
    ]
    reply = desk.ask("preview", "new", "impel: 1\n", edits=edits)
    assert reply["source"] == (
        "impel: 1\n\ninputs:\n  hp: {range: [0, 100]}\n\n"
        "actions:\n  flee:\n    consider:\n      - {input: hp, curve: {formula: logistic}}\n"
    )
    assert reply["graph_view"]["decision"]["score"] == pytest.approx(0.5)


def test_actions_are_reordered_with_their_text(desk):
    reply, _ = edit(desk, "forager", "move", "actions.eat_food", 0)
    assert list(reply["document"]["actions"]) == ["eat_food", "wait", "search_food"]
    assert sorted(reply["source"].splitlines()) == sorted(desk.read("forager").splitlines())


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("forager", {"op": "rekey", "path": ["actions", "wait"], "value": "eat_food"}, "is taken"),
        ("forager", {"op": "set", "path": ["inputs", "food", "range", 5], "value": 1}, "no inputs.food.range[5]"),
        ("forager", {"op": "insert", "path": ["impel", 0], "value": 1}, "no impel[0]"),
        ("homebody", {"op": "move", "path": ["actions", "play"], "value": 0}, "inherited keeps its order"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(desk, name, change, message):
    assert message in desk.refusal("preview", name, edits=[change])


def test_an_override_is_dropped_with_its_emptied_section(desk):
    nearby = next(node for node in desk.ask("preview", "homebody")["graph_view"]["nodes"] if node["name"] == "nearby")
    assert (nearby["inherited_from"], nearby["range"]["line"]) == ("resident", 7)
    reply, _ = edit(desk, "homebody", "inherit", "curves.nearby")
    assert ("curves" in reply["source"], reply["document"]["curves"]["nearby"]["slope"]) == (False, -0.6)


def test_an_action_that_holds_an_anchor_leaves_it_with_the_first_alias(desk):
    anchored = desk.read("resident").replace("{use: appeal}", "&appeal {input: appeal}", 1)
    desk.file("resident").write_text(anchored.replace("{use: appeal}", "*appeal"), "utf-8")
    reply, _ = edit(desk, "resident", "move", "actions.eat", 2)
    assert list(reply["document"]["actions"])[1:3] == ["snack", "eat"]
    assert sorted(reply["source"].splitlines()) == sorted(desk.read("resident").splitlines())


def test_a_removed_anchor_keeps_its_block(desk):
    reply, _ = edit(desk, "weapon_choice", "remove", "fuzzy.full.tables.0")
    assert "      - <<: &matrix\n          rows: distance\n" in reply["source"]
    assert "            close:  [poor, poor,  poor]\n" in reply["source"]
    assert reply["problems"] == []


@pytest.mark.parametrize("is_child", [False, True])
def test_pasted_cells_are_written_a_row_at_a_time(desk, monkeypatch, is_child):
    names = [f"k{index}" for index in range(10)]
    parent = f"impel: 1\ninputs: {{a: {{values: [{', '.join(names)}]}}}}\noutputs: {{o: 'm(a, a)'}}\n"
    parent += "lookups:\n  m:\n    cells:\n      k0: {k0: 5, k1: 1, k2: 7}  # kept\n"
    desk.file("matrix").write_text(parent)
    cells = {row: dict.fromkeys(names[1:], 1) for row in names}
    edits = [{"op": "set", "path": ["lookups", "m", "cells", a, b], "value": 1} for a in cells for b in cells[a]]
    texts, read = set(), text_editor.layout_of
    monkeypatch.setattr(text_editor, "layout_of", lambda text, limits: texts.add(text) or read(text, limits))
    reply = desk.ask("preview", "new", "impel: 1\nextends: matrix\n" if is_child else parent, edits=edits)
    assert reply["problems"] == []
    assert reply["document"]["lookups"]["m"]["cells"] == cells | {"k0": {"k0": 5, **cells["k0"]}}
    assert len(texts) <= 2 * len(names)
    if is_child:
        assert list(yaml.safe_load(reply["source"])["lookups"]["m"]["cells"]["k0"]) == names[2:]
        assert "now overrides the lookup m" in reply["remarks"][0]
    else:
        assert "# kept" in reply["source"]
