"""Named considerations and deciders in drafts: their nodes, renames, removals, overrides and uses."""

import re

import pytest
import yaml

BASE = """\
impel: 1
inputs: {gap: {range: [0, 10], default: 2}, armed: {type: bool, default: true}}
curves: {urge: linear}
considerations:
  near: {input: gap, curve: urge, invert: true}
  spare: {input: gap}
actions:
  stab: {consider: {bare: near, changed: {use: near, range: [0, 4]}, own: {input: armed}}}
  wait: {}
deciders:
  melee:
    machine: stance
    states: {guard: {do: stab, transitions: [{if: gap > 5, to: rest}]}, rest: {do: wait}}
  idle: {if: gap > 1, then: wait}
decide: {rules: [{if: armed, then: melee}, {then: melee}]}
"""
HEIR = """\
impel: 1
extends: base
considerations: {near: {invert: false}}
actions: {kick: {consider: [{use: near, input: gap / 2, range: [0, 5]}]}}
layers: {legs: {decide: melee}}
"""


@pytest.fixture
def family(desk):
    return {"base": BASE, "heir": HEIR}


def preview(desk, source=BASE, **body):
    return desk.ask("preview", "base", source, **body)


def nodes_of(reply):
    return {node["id"]: node for node in reply["graph_view"]["nodes"]}


def test_a_part_has_a_node_with_its_uses_and_what_it_reads_is_wired_to_them(desk):
    view, nodes = (reply := preview(desk))["graph_view"], nodes_of(reply)
    near = nodes["/considerations/near"]
    assert [use["id"] for use in near["uses"]] == ["/actions/stab/consider/bare", "/actions/stab/consider/changed"]
    assert (near["point"], view["plots"][near["plot"]]["x_range"]) == ([2, 0.8], [0, 10])
    assert [use["label"] for use in nodes["/deciders/melee"]["uses"]] == [f"rule {n} of the decision" for n in (1, 2)]
    assert [nodes[f"/deciders/{name}"]["is_lit"] for name in ("melee", "idle")] == [True, False]
    readers = {edge["target"] for edge in view["edges"] if edge["source"] == "/inputs/gap"}
    assert readers == {"/actions/stab/consider/bare", "/actions/stab/consider/changed", "/decide"}
    assert view["readings"]["/deciders/melee/states/guard/transitions/0/if"] == 0


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["considerations", "near", "curve"], {"formula": "logistic"}),
        (["considerations", "spare", "curve"], {"formula": "logistic"}),
        (["curves", "urge"], {"formula": "polynomial", "exponent": 3}),
        (["actions", "stab", "consider", "changed", "curve"], {"formula": "logistic"}),
        (["actions", "stab", "consider", "changed", "range", 1], 8),
    ],
)
def test_a_drag_previews_every_use_as_a_full_load_does(desk, path, value):
    edits = [{"op": "set", "path": path, "value": value}]
    quick, full = (preview(desk, edits=edits, may_be_provisional=each)["graph_view"] for each in (True, False))
    for view in (quick, full):
        view["nodes"] = [node | {"range": None, "plot": view["plots"].get(node["plot"])} for node in view["nodes"]]
    assert (quick["nodes"], quick["edges"]) == (full["nodes"], full["edges"])


def test_dragging_a_named_considerations_curve_takes_the_quick_way(desk):
    edits = [{"op": "set", "path": ["considerations", "near", "curve"], "value": {"formula": "logistic"}}]
    assert preview(desk, BASE.replace("curve: urge", "curve: sine"), edits=edits, may_be_provisional=True)[
        "is_provisional"
    ]


@pytest.mark.parametrize(
    "path",
    [
        ["considerations", "near"],
        ["deciders", "melee"],
        ["inputs", "gap"],
        ["curves", "urge"],
        ["actions", "wait"],
        ["deciders", "melee", "states", "rest"],
        ["deciders", "melee", "machine"],
    ],
)
def test_a_rename_reaches_parts_and_their_uses_in_every_brain(desk, family, path):
    old = "stance" if path[-1] == "machine" else path[-1]
    sources = desk.ask("rename", "base", BASE, others={"heir": HEIR}, path=path, to="fresh")["sources"]
    assert family | sources == {name: re.sub(rf"\b{old}\b", "fresh", text) for name, text in family.items()}


def test_a_decider_may_not_take_an_actions_name(desk):
    assert "already an action" in desk.refusal("rename", "base", BASE, path=["deciders", "idle"], to="wait")


@pytest.mark.parametrize("path", [["considerations", "near"], ["deciders", "melee"], ["curves", "urge"]])
def test_a_part_takes_its_uses_with_it(desk, path):
    found = desk.ask("uses", "base", BASE, path=path)
    assert found["uses"]
    assert all(use["is_removed"] for use in found["uses"])
    after = preview(desk, edits=found["edits"])
    assert after["problems"] == []
    assert path[1] not in re.findall(r"\w+", after["source"])


@pytest.mark.parametrize(
    ("key", "value", "written"),
    [
        ("bare", {"use": "near", "invert": False}, {"invert": False}),
        ("bare", "spare", "spare"),
        ("bare", {"input": "gap"}, {"input": "gap", "use": None}),
        ("changed", "near", {"range": None}),
        ("own", "near", "near"),
    ],
)
def test_an_heir_writes_only_what_differs_in_a_use(desk, key, value, written):
    edits = [{"op": "set", "path": ["actions", "stab", "consider", key], "value": value}]
    after = desk.ask("preview", "heir", "impel: 1\nextends: base\n", others={"base": BASE}, edits=edits)
    assert yaml.safe_load(after["source"])["actions"] == {"stab": {"consider": {key: written}}}
    assert after["document"]["actions"]["stab"]["consider"][key] in (value, {"use": value})


def test_the_uses_in_other_brains_come_with_what_they_override(desk):
    def uses(name, *path):
        texts = {"base": BASE, "heir": HEIR, "stranger": BASE}
        found = desk.ask("part-uses", name, texts.pop(name), others=texts, path=path)["uses"]
        return [(each["brain"], each["label"], each["overrides"]) for each in found]

    assert uses("base", "considerations", "near") == [
        ("heir", "its own version", ["invert"]),
        ("heir", "kick", ["input", "range"]),
    ]
    assert uses("base", "deciders", "melee") == [("heir", "the layer legs", [])]
    assert uses("heir", "considerations", "near") == [("base", "stab", []), ("base", "stab", ["range"])]
    assert "not a named" in desk.refusal("part-uses", "base", BASE, path=["inputs", "gap"])
