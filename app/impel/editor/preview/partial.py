"""Leaves out of a graph view what its reader has already, which in a large brain is nearly all of it."""

import secrets

from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.schemas.previews import GraphView

_REMEMBERED = 8


class PreviewCache:
    def __init__(self) -> None:
        self.drafts = RecentDrafts()
        # The last few graph views, by token.
        self.sent: dict[str, GraphView] = {}

    def remember(self, graph_view: GraphView) -> str:
        self.sent[token := secrets.token_hex(8)] = graph_view
        if len(self.sent) > _REMEMBERED:
            del self.sent[next(iter(self.sent))]
        return token


def changes_since(old: GraphView | None, graph_view: GraphView) -> GraphView | None:
    """None if the old graph view is forgotten, went through another worker, or had other nodes or edges."""
    if old is None or old["readings"].keys() != graph_view["readings"].keys():
        return None
    if (len(old["nodes"]), len(old["edges"])) != (len(graph_view["nodes"]), len(graph_view["edges"])):
        return None
    nodes = [(a, b) for a, b in zip(old["nodes"], graph_view["nodes"], strict=True) if a != b]
    edges = [(a, b) for a, b in zip(old["edges"], graph_view["edges"], strict=True) if a != b]
    if any(a["id"] != b["id"] for a, b in nodes) or any({**a, "is_lit": b["is_lit"]} != b for a, b in edges):
        return None
    return {
        **graph_view,
        "nodes": [node for _, node in nodes],
        "edges": [edge for _, edge in edges],
        "plots": {node["plot"]: graph_view["plots"][node["plot"]] for _, node in nodes if node["plot"]},
        "readings": {key: value for key, value in graph_view["readings"].items() if old["readings"][key] != value},
    }
