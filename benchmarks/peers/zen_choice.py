"""brains/three_scores.yaml in zen-engine."""

from collections.abc import Callable

import zen

from .worker import release_of, serve

EXPRESSIONS = {
    "heal": "1 - health / 100",
    "attack": "ammo * health / 3000",
    "flee": "threat * threat",
    "score": "max([$.heal, $.attack, $.flee])",
    "action": "$.score == $.heal ? 'heal' : $.score == $.attack ? 'attack' : 'flee'",
}

# The smallest graph that gives the answer: one node, and no output node to pass through.
GRAPH = {
    "nodes": [
        {"id": "request", "name": "request", "type": "inputNode"},
        {
            "id": "choose",
            "name": "choose",
            "type": "expressionNode",
            "content": {"expressions": [{"id": key, "key": key, "value": text} for key, text in EXPRESSIONS.items()]},
        },
    ],
    "edges": [{"id": "edge", "sourceId": "request", "targetId": "choose"}],
}


def prepare(requests: list[dict[str, float]]) -> tuple[str, Callable[[], object]]:
    # A static loader compiles the graph once, which `create_decision` does not. Requests are dicts, as
    # Impel's are: JSON text is read a little faster, but writing it costs more than that saves.
    evaluate = zen.ZenEngine({"loader": {"type": "static", "content": {"choice": GRAPH}}}).evaluate
    return release_of("zen-engine"), lambda: [evaluate("choice", request)["result"] for request in requests]


if __name__ == "__main__":
    serve(prepare)
