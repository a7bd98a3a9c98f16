import numpy as np
import pytest

import impel
from impel.content.examples import EXAMPLES
from tests.slow import every_nth_quick


def nodes(graph_view):
    return {node["id"]: node for node in graph_view["nodes"]}


@pytest.mark.parametrize("name", every_nth_quick(EXAMPLES, 2))
def test_every_scenario_previews_as_the_game_would_be_answered(desk, name):
    through = desk.ask("preview", name)["through"]
    brain = impel.load(desk.file(through["name"] if through else name))
    for scenario in desk.ask("scenarios", name)["scenarios"]:
        assert scenario["failures"] == []
        for request in scenario["requests"]:
            graph_view = desk.ask("preview", name, request=request)["graph_view"]
            decision = brain.decide(**request).to_dict()
            assert all(graph_view["decision"][key] == decision[key] for key in ("action", "target", "score", "outputs"))
            assert (graph_view["request"], graph_view["request_remarks"]) == (request, [])


@pytest.mark.parametrize("name", every_nth_quick(EXAMPLES, 2))
@pytest.mark.slow
def test_every_node_has_a_detail_whose_line_passes_through_its_point(desk, name):
    graph_view = desk.ask("preview", name)["graph_view"]
    assert {edge[end] for edge in graph_view["edges"] for end in ("source", "target")} <= nodes(graph_view).keys()
    for id_, node in nodes(graph_view).items():
        detail = desk.ask("preview", name, selected=id_)["graph_view"]["detail"]
        assert [shape["name"] for shape in detail["shapes"]] == [
            each["name"] for each in node["sets"] if node["type"] != "enum"
        ]
        if node["kind"] in ("consideration", "curve") and node["point"]:
            (line,) = detail["plot"]["series"]
            order = np.argsort(line["xs"])
            drawn = np.interp(node["point"][0], np.array(line["xs"])[order], np.array(line["ys"])[order])
            assert drawn == pytest.approx(node["point"][1], abs=0.01)


def test_the_first_scenario_is_shown_and_the_winning_path_is_lit(desk):
    graph_view = desk.ask("preview", "commuter")["graph_view"]
    assert [id_ for id_, node in nodes(graph_view).items() if not node["is_lit"]] == [
        "/inputs/on_escalator",
        "/actions/escalator/consider/0",
        "/actions/escalator",
    ]
    crowding = nodes(graph_view)["/actions/stairs/consider/0"]
    assert (crowding["point"], crowding["range"]["line"]) == ([2, pytest.approx(0.81)], 17)
    assert graph_view["plots"][crowding["plot"]]["x_range"] == [0, 20]
    assert {(edge["source"], edge["kind"]) for edge in graph_view["edges"] if edge["target"] == crowding["id"]} == {
        ("/inputs/on_stairs", "input"),
        ("/curves/elbow_room", "curve"),
    }


def test_values_are_those_of_the_chosen_member_unless_another_is_asked_for(desk):
    health = "/targets/ally/health"
    assert nodes(desk.ask("preview", "healer")["graph_view"])[health]["value"] == 36
    assert nodes(desk.ask("preview", "healer", members={"ally": 0})["graph_view"])[health]["value"] == 280
    assert (
        nodes(desk.ask("preview", "healer", request={"targets": {"ally": []}})["graph_view"])[health]["value"] is None
    )


def test_the_clipped_shape_balances_on_the_defuzzified_point(desk):
    graph_view = desk.ask("preview", "weapon_choice", selected="/fuzzy/full/outputs/by_centroid")["graph_view"]
    xs, ys = (np.array(graph_view["detail"]["area"][axis]) for axis in ("xs", "ys"))
    assert np.trapezoid(xs * ys, xs) / np.trapezoid(ys, xs) == pytest.approx(58.8448, abs=0.01)
    assert graph_view["readings"]["/fuzzy/full/tables/0/cells/medium/1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("partition", [{}, {"overlap": 0}, {"shape": "triangle"}, {"weights": [1, 2, 3]}])
def test_a_partition_written_out_draws_the_same(desk, partition):
    path, id_ = ["targets", "ally", "health"], "/targets/ally/health"
    edits = [{"op": "set", "path": [*path, "partition"], "value": partition}]
    before = desk.ask("preview", "healer", edits=edits, selected=id_)["graph_view"]["detail"]
    edits = [{"op": "set", "path": [*path, "sets"], "value": {s["name"]: s["written"] for s in before["shapes"]}}]
    after = desk.ask("preview", "healer", edits=edits, selected=id_)["graph_view"]["detail"]
    xs = np.linspace(0.1, 299.9, 50)
    for old, new in zip(before["plot"]["series"], after["plot"]["series"], strict=True):
        assert np.interp(xs, new["xs"], new["ys"]) == pytest.approx(np.interp(xs, old["xs"], old["ys"]))


def test_a_what_if_that_no_longer_fits_is_fixed_and_says_how(desk):
    graph_view = desk.ask("preview", "commuter", request={"inputs": {"on_stair": 1, "on_escalator": "x"}})["graph_view"]
    assert graph_view["request"]["inputs"] == {"on_stairs": 10, "on_escalator": 5, "stairs_length": 15}
    assert [remark.split()[0] for remark in graph_view["request_remarks"]] == [
        "inputs.on_stair",
        "inputs.on_escalator:",
    ]


def test_vectors_enums_and_truths_have_readings(desk):
    source = "impel: 1\ninputs: {p: {type: vector}, w: {values: [dry, wet]}, b: {type: bool}}\nvalues: {q: p * 2}"
    request = {"inputs": {"p": {"x": 1, "y": 2}, "w": "wet", "b": 1}}
    shown = nodes(desk.ask("preview", "new", source, request=request)["graph_view"])
    assert [shown[id_]["value"] for id_ in ("/values/q", "/inputs/w", "/inputs/b")] == [[2, 4, 0], "wet", 1]


def test_a_mistake_is_placed_in_its_field_and_the_document_stays(desk):
    reply = desk.ask("preview", "forager", desk.read("forager").replace("and food == 0", "and fod == 0"))
    (problem,) = reply["problems"]
    assert (problem["path"], problem["within"]) == (["actions", "search_food", "when"], [18, 21])
    assert (reply["graph_view"], reply["document"]["actions"]["wait"]) == (None, {"weight": 0.5})


@pytest.mark.parametrize("source", ["impel: 1\nactions: [", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "- 1", "\0"])
def test_a_text_that_does_not_parse_has_only_problems(desk, source):
    reply = desk.ask("preview", "forager", source)
    assert (reply["document"], reply["graph_view"], reply["problems"][0]["is_own"]) == (None, None, True)


def test_a_child_follows_its_ancestors_file_and_draft(desk):
    def potter(**others):
        return nodes(desk.ask("preview", "homebody", others=others)["graph_view"])["/actions/potter"]

    assert (potter()["value"], potter()["inherited_from"], potter()["range"]) == (0.1, "resident", None)
    assert potter(resident=desk.read("resident").replace("weight: 0.1", "weight: 0.2"))["value"] == 0.2
    desk.file("resident").write_text(desk.read("resident").replace("weight: 0.1", "weight: 0.3"))
    assert potter()["value"] == 0.3


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("commuter", "/inputs/on_stairs", "/inputs/on_escalator"),
        ("healer", "/targets/ally/health", "/targets/enemy/fire_resistance"),
        ("socialite", "/targets/person/friendship", "/targets/object/offers"),
    ],
)
def test_each_cell_of_a_map_is_the_decision_that_a_click_on_it_gives(desk, name, x, y):
    graph_view, brain = desk.ask("preview", name)["graph_view"], impel.load(desk.file(name))
    drawn, request = desk.ask("map", name, x={"node": x}, y={"node": y}, size=7), graph_view["request"]

    def put(node, value):
        _, section, *names = node.split("/")
        members = request[section].get(names[0])
        (request["inputs"] if section == "inputs" else members[graph_view["members"][names[0]]])[names[-1]] = value

    cells = iter(drawn["cells"])
    for y_value in drawn["y"]["values"]:
        for x_value in drawn["x"]["values"]:
            put(x, x_value), put(y, y_value)
            assert drawn["categories"][int(next(cells))] == brain.decide(**request).action
    assert len(set(drawn["cells"])) > 1


@pytest.mark.parametrize("ends", [(0, 500), (-1, 1), (0.123456, 0.987654), (0, 3e-30), (1e9, 1e9 + 1), (-1e99, 1e100)])
def test_a_map_is_decided_at_short_distinct_numbers_that_a_click_can_set(desk, ends):
    low, high = ends
    text = f"impel: 1\ninputs:\n  x: {{range: [{low}, {high}]}}\nvalues:\n  same: x\n"
    drawn = desk.ask("map", "commuter", text, x={"node": "/inputs/x"}, subject="/values/same", size=121)
    values = drawn["x"]["values"]
    assert drawn["cells"] == values == sorted(set(values))
    assert (values[0], values[-1]) == ends
    assert np.abs(values - np.linspace(low, high, 121)).max() <= (high - low) / 120 / 4
    assert all(float(f"{value:.{13 if low == 1e9 else 4}g}") == value for value in values[1:-1])


def test_a_brain_with_no_actions_tells_its_values_at_every_step(desk):
    text = "impel: 1\ninputs:\n  x: {}\nvalues:\n  twice: 2 * x\n"
    history, request = [{"inputs": {"x": 1}}], {"inputs": {"x": 4}}
    graph_view = desk.ask("preview", "commuter", text, request=request, history=history)["graph_view"]
    assert [step["values"] for step in graph_view["timeline"]["steps"]] == [{"twice": 2}, {"twice": 8}]
    assert graph_view["decision"]["values"] == {"twice": 8}


def test_a_heat_map_leaves_out_where_an_action_is_not_available(desk):
    drawn = desk.ask("map", "forager", x={"node": "/inputs/hunger"}, subject="/actions/search_food", size=3)
    assert (drawn["x"]["values"], drawn["cells"], drawn["categories"]) == ([0, 100, 200], [None, 1, 1], [])
    assert "An axis is an input" in desk.refusal("map", "forager", x={"node": "/actions/wait"})


def test_the_presets_lines_come_from_the_engine(desk):
    presets = {preset["label"]: preset["line"] for preset in desk.api.get("/v1/editor/vocabulary").json()["presets"]}
    assert presets["Slow start"]["ys"] == pytest.approx(np.array(presets["Slow start"]["xs"]) ** 2, abs=1e-5)


NAMED = """
impel: 1
inputs: {hp: {range: [0, 50]}, luck: }
targets: {ally: {gap: }, foe: {gap: }}
memory: {alarm: {range: [0, 2]}, ally.trust: , ally.fear: , foe.fear: }
networks: {net: {inputs: [hp], layers: [{weights: [[1]], biases: [0]}], outputs: [urge]}}
"""


def test_a_preview_says_how_a_handler_writes_each_memory_even_in_a_draft_with_mistakes(desk):
    settables = desk.ask("preview", "named", NAMED + "values: {broken: oops}")["settables"]
    spellings = {"trust": "ally.trust", "ally.fear": "ally.fear", "foe.fear": "foe.fear"}
    roles = {f"{role}.{written}": name for written, name in spellings.items() for role in ("source", "target")}
    assert settables == {"alarm": "alarm", **roles}
    sets = ", ".join(f"{{set: {{{name}: 1}}}}" for name in settables)
    assert desk.ask("preview", "named", NAMED + f"events: {{hit: {{do: [{sets}]}}}}")["graph_view"]


def test_a_node_has_its_declared_range_or_that_of_its_activation(desk):
    bounds = {node["name"]: node["bounds"] for node in desk.ask("preview", "named", NAMED)["graph_view"]["nodes"]}
    assert [bounds[name] for name in ("hp", "luck", "alarm", "urge", "net")] == [[0, 50], None, [0, 2], [-1, 1], None]


def test_a_curve_in_a_function_is_marked_where_a_decision_reads_it(desk):
    source = """impel: 1
curves: {urge: linear}
memory: {pain: {}}
events: {hit: {do: [{set: {pain: f(0.9)}}]}}
functions: {f: {parameters: [p], value: urge(p)}}
actions: {wins: {score: f(0.6)}, loses: {score: f(0.2)}}
"""
    graph_view = desk.ask("preview", "healer", source=source)["graph_view"]
    assert nodes(graph_view)["/curves/urge"]["point"] == [0.6, 0.6]
