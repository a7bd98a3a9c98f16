"""Previews and maps of brains with tables, tags, references and actions over several groups."""

import itertools
import json

import pytest

import impel
from impel.runtime.brain import blueprint_of
from impel.syntax.yaml.nodes import to_plain
from tests.runtime.nested_loops import Author
from tests.slow import every_nth_quick

FIGHT = {
    "inputs": {"mana": 50, "status": ["oiled", "wet"], "difficulty": "veteran"},
    "targets": {
        "ally": [{"id": "squire", "position": [6, 1.5]}],
        "enemy": [
            {"id": "captain", "position": [6, 0], "weapon": None},
            {"id": 7, "position": [8, 0], "status": ["oiled"], "weapon": "javelin"},
        ],
        "tile": [{"id": name, "position": [x, 0]} for name, x in {"far": -9, "here": 0, "near": 2}.items()],
    },
}
STRIKE = "/actions/strike"


def preview(desk, request=FIGHT, **body):
    return desk.ask("preview", "pyromancer", request=request, **body)["graph_view"]


def nodes(graph_view):
    return {node["id"]: node for node in graph_view["nodes"]}


def strikes(desk, request=FIGHT):
    options = impel.load(desk.file("pyromancer")).decide(**request, time=0, explain=True).explain["options"]
    return [each for each in options if each["action"] == "strike"]


@pytest.mark.parametrize("name", ["knight", "pyromancer"])
def test_each_scenario_previews_as_it_is_decided(desk, name):
    brain = impel.load(desk.file(name))
    for scenario in desk.ask("scenarios", name)["scenarios"]:
        request = scenario["requests"][0]
        (choice,) = desk.ask("preview", name, request=request)["graph_view"]["decision"]["choices"]
        decision = brain.decide(**request).to_dict()
        assert all(choice.get(key) == decision.get(key) for key in ("action", "target", "targets", "score"))


def test_nodes_show_the_chosen_combination_unless_another_is_asked_for(desk):
    graph_view = preview(desk)
    assert graph_view["decision"]["choices"][0]["targets"] == {"ability": "fireball", "enemy": 7, "tile": "near"}
    assert graph_view["members"] == {"ally": 0, "enemy": 1, "tile": 2, "ability": 8, "level": 0}
    shown = nodes(graph_view)
    assert (shown["/values/gap"]["groups"], shown["/values/gap"]["value"]) == (["enemy", "tile"], 6)
    assert shown[STRIKE]["best"]["members"] == {"ability": 8, "enemy": 1, "tile": 2}
    assert (shown["/tables/ability"]["value"], shown["/tables/ability/columns/reach"]["value"]) == (12, 7)
    read = ["/inputs/status", "/inputs/difficulty", "/values/nearest", "/targets/enemy/weapon"]
    assert [shown[id_]["value"] for id_ in read] == [["wet", "oiled"], "veteran", "captain", "javelin"]

    other = nodes(preview(desk, members={"enemy": 0, "tile": 0, "ability": 0}))
    assert [other[id_]["value"] for id_ in ("/values/gap", "/targets/enemy/weapon")] == [15, "none"]
    assert (other[STRIKE]["is_available"], other[STRIKE]["best"]) == (False, shown[STRIKE]["best"])


def test_what_is_read_through_a_reference_is_wired_and_a_declaration_is_not(desk):
    edges = preview(desk)["edges"]
    sources = {edge["source"] for edge in edges if edge["target"] == "/values/exposure"}
    assert {"/targets/enemy/weapon", "/tables/ability/columns/reach"} <= sources
    assert [edge["source"] for edge in edges if edge["target"] == "/targets/enemy/weapon"] == ["/targets/enemy"]


def test_an_unknown_tag_or_row_is_replaced_with_a_remark(desk):
    graph_view = preview(desk, {"inputs": {"status": ["damp"], "difficulty": "hard"}})
    inputs, remarks = graph_view["request"]["inputs"], graph_view["request_remarks"]
    assert (list(inputs["status"]), inputs["difficulty"]) == ([], "regular")
    assert [remark.split(":")[0] for remark in remarks] == ["inputs.status", "inputs.difficulty"]


def test_a_what_if_with_too_many_combinations_is_shortened(desk_for):
    graph_view = preview(desk_for(has_git=False, combinations=60))
    assert [tile["id"] for tile in graph_view["request"]["targets"]["tile"]] == ["far", "here"]
    assert "keeps the first 2 of tile" in graph_view["decision"]["remarks"][0]


@pytest.mark.parametrize("over", [["tile"], *map(list, itertools.permutations(["ability", "enemy", "tile"], 2))])
@pytest.mark.parametrize("pins", [{}, {"enemy": 0}])
def test_a_breakdown_has_the_best_available_score_over_the_other_groups(desk, over, pins):
    options = strikes(desk)
    ids = {group: list(dict.fromkeys(each["targets"][group] for each in options)) for group in options[0]["targets"]}
    asked = {"subject": STRIKE, "over": over, "pins": pins}
    found = preview(desk, breakdowns={"grid": asked})["breakdowns"]["grid"]
    pinned = {group: ids[group][position] for group, position in pins.items()}
    for index, cell in enumerate(itertools.product(*(ids[group] for group in over))):
        fixed = pinned | dict(zip(over, cell, strict=True))
        rivals = [each for each in options if each["available"] and fixed.items() <= each["targets"].items()]
        best = max(rivals, key=lambda each: each["score"], default=None)
        assert found["cells"][index] == (best and best["score"])
        if best:
            others = {group: ids[group][each[index]] for group, each in found["members"].items()}
            assert fixed | others == best["targets"]


def test_a_value_is_broken_down_by_its_highest_or_lowest_and_what_does_not_fit_is_left_out(desk):
    gap = {"subject": "/values/gap", "over": ["tile"]}
    asked = {
        "highest": gap,
        "lowest": {**gap, "takes_lowest": True},
        "weapons": {"subject": "/targets/enemy/weapon", "over": ["enemy"]},
        "gone": {**gap, "subject": "/values/gone"},
        "unrelated": {**gap, "over": ["ally"]},
    }
    found = preview(desk, breakdowns=asked)["breakdowns"]
    weapons = found.pop("weapons")
    assert [weapons["categories"][int(cell)] for cell in weapons["cells"]] == ["none", "javelin"]
    assert {key: each["cells"] for key, each in found.items()} == {"highest": [17, 8, 6], "lowest": [15, 6, 4]}
    empty = preview(desk, {**FIGHT, "targets": {**FIGHT["targets"], "enemy": []}}, breakdowns={"gap": gap})
    assert empty["breakdowns"]["gap"]["cells"] == [None] * 3


def test_an_action_lists_its_best_combinations_and_explains_the_one_on_show(desk):
    asked = {"grid": {"subject": STRIKE, "over": ["tile"]}}
    found = preview(desk, breakdowns=asked, members={"tile": 0})["action_options"]["strike"]
    available = sorted((each for each in strikes(desk) if each["available"]), key=lambda each: -each["score"])
    assert (found["count"], found["available"], found["best"]) == (72, len(available), available)
    assert found["shown"]["targets"] == {"ability": "fireball", "enemy": 7, "tile": "far"}
    assert found["shown"]["reason"] == "its when does not hold: gap <= ability.reach"


def test_a_cell_with_nothing_available_stands_for_the_option_that_comes_nearest(desk):
    asked = {"board": {"subject": STRIKE, "over": ["tile"]}}
    found = preview(desk, breakdowns=asked)["breakdowns"]["board"]
    members = {"tile": 0, **{group: positions[0] for group, positions in found["members"].items()}}
    shown = preview(desk, breakdowns=asked, members=members)["action_options"]["strike"]["shown"]
    assert (found["cells"][0], shown["reason"]) == (None, "its when does not hold: gap <= ability.reach")


def test_a_map_sweeps_a_reference_and_shows_the_combination_on_show(desk):
    axes = {"x": {"node": "/inputs/mana"}, "y": {"node": "/inputs/difficulty"}}
    reply = desk.ask("map", "pyromancer", request=FIGHT, subject=STRIKE, size=5, **axes)
    assert reply["y"]["values"] == ["rookie", "regular", "veteran"]
    wanted = {"ability": "fireball", "enemy": 7, "tile": "near"}
    for cell, (level, mana) in zip(
        reply["cells"], itertools.product(reply["y"]["values"], reply["x"]["values"]), strict=True
    ):
        request = {**FIGHT, "inputs": {"mana": mana, "difficulty": level}}
        option = next(each for each in strikes(desk, request) if each["targets"] == wanted)
        assert cell == (option["score"] if option["available"] else None)


def test_a_drag_is_previewed_as_the_full_load_would(desk):
    body = {
        "request": FIGHT,
        "edits": [{"op": "set", "path": ["actions", "strike", "consider", "gain", "range", 1], "value": 3}],
        "breakdowns": {"board": {"subject": STRIKE, "over": ["tile"]}},
    }
    quick, full = (desk.ask("preview", "pyromancer", may_be_provisional=each, **body) for each in (True, False))
    assert quick["is_provisional"]
    assert all(quick["graph_view"][key] == full["graph_view"][key] for key in ("decision", "breakdowns"))


def test_an_option_beyond_the_top_of_a_draw_is_told_so(desk):
    rookie = {**FIGHT, "inputs": {"mana": 50, "difficulty": "rookie"}}
    options = [each for each in preview(desk, rookie)["decision"]["options"] if each["action"] == "strike"]
    is_left_out = [each["reason"].startswith("it is not among the best 3") for each in options if each["available"]]
    assert is_left_out == [False] * 3 + [True] * (len(is_left_out) - 3) != [False] * 3


@pytest.mark.parametrize("seed", every_nth_quick(range(24), 8))
def test_a_generated_brain_previews_as_nested_loops_decide(desk, seed):
    author = Author(seed)
    brain = author.brain()
    source = json.dumps(to_plain(blueprint_of(brain).document.root))
    for request in (author.request() for _ in range(3)):
        options = list(author.expected_options(request))
        asked = {
            name: {"subject": f"/actions/{name}", "over": groups[-1:]} for name, (groups, *_) in author.actions.items()
        }
        sent = {
            **request,
            "targets": {group: [] for group in blueprint_of(brain).definition.targets} | request["targets"],
        }
        graph_view = desk.ask("preview", "new", source, request=sent, breakdowns=asked)["graph_view"]
        assert graph_view["request_remarks"] == []
        assert graph_view["decision"]["score"] == max((score for _, _, score, _ in options), default=None)
        assert graph_view["breakdowns"].keys() == asked.keys()
        for name, found in graph_view["breakdowns"].items():
            (group,) = found["over"]
            ids = author.rows if group == "ability" else [each["id"] for each in sent["targets"][group]]
            own = [(targets[group], score) for action, targets, score, _ in options if action == name]
            best = [max((score for member, score in own if member == id_), default=0) for id_ in ids]
            assert [max(cell or 0, 0) for cell in found["cells"]] == best
