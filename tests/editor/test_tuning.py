"""A drag's quick preview must show what a full load would."""

from hypothesis import given
from hypothesis import strategies as st

from impel.content.examples import EXAMPLES
from impel.content.folder import ServedFolder
from impel.editor.preview.partial import PreviewCache
from impel.editor.preview.previews import preview
from impel.editor.schemas.previews import PreviewRequest
from impel.editor.vocabulary import vocabulary
from impel.limits import Limits
from tests.brains import CONTENT, ROOT
from tests.syntax.patching.test_any_patch import places

SOURCES = {name: (CONTENT / f"{name}.yaml").read_text("utf-8") for name in EXAMPLES}
SOURCES["everything"] = (ROOT / "tests" / "browser" / "everything.yaml").read_text("utf-8")
CACHE = PreviewCache()
CURVES = [preset["curve"] for preset in vocabulary()["presets"]] + [{"points": [[0, 1], [1, 0.2]]}]


def ask(name, **request):
    return preview(CACHE, ServedFolder(CONTENT, Limits()), PreviewRequest(name=name, source=SOURCES[name], **request))


def drags(first):
    """Each edit that a handle or a slider could make, with the node that it is in."""
    for node in first["graph_view"]["nodes"]:
        path, part = node["path"], first["document"]
        for step in path:
            part = part[step] if isinstance(part, list) else part.get(step, {})
        for below, value in places(part):
            if type(value) in (int, float):
                yield node["id"], [*path, *below], [value * 0.9, value + 0.25, -1]
        # A bare use of a named consideration has no curve of its own to drag.
        if node["kind"] == "curve" or (node["kind"] == "consideration" and isinstance(part, dict)):
            yield node["id"], path if node["kind"] == "curve" else [*path, "curve"], CURVES
        if isinstance(part, dict) and isinstance(part.get("sets"), list):
            yield node["id"], [*path, "partition"], [{"overlap": 0.2}, {"shape": "triangle"}, {"overlap": 9}]


def shown(reply):
    graph_view = reply["graph_view"]
    if graph_view is None:
        return reply["problems"]
    unplaced = {"range": None, "inherited_from": None, "shared_with": None}
    nodes = [{**node, **unplaced, "plot": graph_view["plots"].get(node["plot"])} for node in graph_view["nodes"]]
    return reply["source"], reply["document"], {**graph_view, "nodes": nodes, "plots": None, "revision": None}


@given(st.sampled_from(sorted(SOURCES)), st.randoms(use_true_random=True))
def test_a_provisional_preview_shows_what_a_full_one_does(name, random):
    first = ask(name)
    selected, path, values = random.choice(list(drags(first)))
    request = {"edits": [{"op": "set", "path": path, "value": random.choice(values)}], "selected": selected}
    request["request"] = first["graph_view"]["request"]
    quick, full = ask(name, **request, may_be_provisional=True), ask(name, **request)
    assert shown(quick) == shown(full)


def test_only_what_leaves_the_graph_alone_is_provisional():
    def is_provisional(path, value):
        return ask("resident", edits=[{"op": "set", "path": path, "value": value}], may_be_provisional=True)[
            "is_provisional"
        ]

    assert is_provisional(["curves", "urge", "x_shift"], 0.1)
    assert is_provisional(["values", "company", "partition"], {"overlap": 0.1})
    assert not is_provisional(["actions", "eat", "consider", "need", "curve"], {"formula": "linear"})
    assert not is_provisional(["actions", "potter", "weight"], "hunger")
    assert not is_provisional(["inputs", "hunger", "default"], 5)


def test_a_partial_graph_view_holds_just_what_changed():
    first = ask("commuter")
    inputs = {**first["graph_view"]["request"]["inputs"], "on_escalator": 9}
    second = ask("commuter", request={"inputs": inputs}, since=first["token"])
    changed = ["/inputs/on_escalator", "/actions/escalator/consider/0", "/actions/escalator"]
    assert (second["is_partial"], [node["id"] for node in second["graph_view"]["nodes"]]) == (True, changed)
    assert not ask("forager", since=second["token"])["is_partial"]
    assert not ask("commuter", since="forgotten")["is_partial"]
