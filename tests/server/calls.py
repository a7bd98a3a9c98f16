"""A call that succeeds, for each route that the OpenAPI document describes."""

import json
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from tests.brains import CONTENT

STORED = Path(__file__).parents[1] / "stored"
SOURCE = (CONTENT / "rival.yaml").read_text("utf-8")
EDITED = SOURCE.replace("damage / 100", "damage / 50")
RECORDING = (STORED / "recording_1.jsonl").read_text("utf-8")
FIRST, HIT, LATER, _ = (json.loads(line)["request"] for line in RECORDING.splitlines())
DRAFT = {"name": "rival", "source": SOURCE}
SITUATION = {**DRAFT, "request": {**HIT, "state": None}, "history": [FIRST], "members": {"enemy": 0}}
COLUMNS = {
    "id": ["lan", "kim"],
    "time": [2, 2.5],
    "targets": {"enemy": {"counts": [2, 1], "id": ["wally", 7, 7], "distance": [0.1, 0.5, 0.9]}},
    "events": [HIT["events"], None],
    "ended": [None, [{"action": "melee", "status": "failed"}]],
    "state": [LATER["state"], None],
    "ranked": 2,
    "explain": True,
}


class Call(NamedTuple):
    route: str
    # Text is sent as it is, and anything else as JSON.
    body: Any = None
    parameters: Mapping[str, str] = MappingProxyType({"name": "rival"})
    headers: Mapping[str, str] = MappingProxyType({})
    query: Mapping[str, str] = MappingProxyType({})

    def send(self, client, headers=None):
        method, path = self.route.split()
        body = {"content" if isinstance(self.body, str) else "json": self.body, "params": dict(self.query)}
        return client.request(method, path.format(**self.parameters), headers=self.headers | (headers or {}), **body)


def calls(client, headers=None):
    """In order, for a server of the examples in a repository. Each is sent before the next is asked for."""

    def read(path):
        return client.get(path, headers=headers).json()

    yield Call("GET /healthz")
    yield Call("GET /metrics")
    yield Call("GET /v1/brains")
    yield Call("GET /v1/brains/{name}")
    yield Call("POST /v1/live/watch", {**DRAFT, "is_recording": True, "agent": "lan", "search": ""})
    yield Call("POST /v1/brains/{name}/decide", {**LATER, "explain": True, "ranked": 2, "seed": 1})
    yield Call("POST /v1/brains/{name}/decide-batch", {"agents": [FIRST, HIT, {"time": "noon"}]})
    yield Call("POST /v1/brains/{name}/decide-batch", COLUMNS)
    yield Call("GET /v1/live/programs/{name}")
    yield Call("POST /v1/live/reports/{name}", RECORDING)
    yield Call("POST /v1/live/watch", {**DRAFT, "agent": "lan", "until": 3})
    yield Call("GET /v1/live/recordings/{name}")
    yield Call("POST /v1/live/recordings/{name}", RECORDING)
    yield Call("POST /v1/live/play", {"world": "dungeon", "ticks": 2, "drafts": {"rival": EDITED}, "selected": 1})

    small = {"name": "forager", "seed": 1}
    yield Call("POST /v1/analysis/check", small)
    yield Call("POST /v1/analysis/test", DRAFT)
    yield Call("POST /v1/analysis/why", {**DRAFT, "request": LATER, "action": "crossbow", "target": "wally"})
    yield Call("POST /v1/analysis/diff", {**DRAFT, "source": EDITED, "revision": "HEAD", "requests": [FIRST, HIT]})
    yield Call("POST /v1/analysis/report", {"name": "commuter", "variants": ["traveller"]})

    edit = {"op": "set", "path": ["actions", "wander", "weight"], "value": 0.5}
    operation = {"op": "replace", "path": "/layers/attack/every", "value": 2}
    distance = ["targets", "enemy", "distance"]
    yield Call("POST /v1/drafts/patch", {"source": SOURCE, "patch": [operation]})
    yield Call("POST /v1/drafts/preview", {**SITUATION, "edits": [edit], "selected": "/actions/melee"})
    yield Call("POST /v1/drafts/scenarios", SITUATION)
    yield Call(
        "POST /v1/drafts/map", {**SITUATION, "x": {"node": "/targets/enemy/distance", "range": [0, 1]}, "size": 4}
    )
    yield Call("POST /v1/drafts/rename", {**DRAFT, "path": distance, "to": "gap"})
    yield Call("POST /v1/drafts/extends", {"sources": ["extends: [old]"], "names": {"old": "new"}})
    yield Call("POST /v1/drafts/uses", {**DRAFT, "path": distance})
    yield Call("POST /v1/drafts/part-uses", {**DRAFT, "path": ["considerations", "near"]})
    yield Call("POST /v1/drafts/fit", {"curve": {"points": [[0, 1], [1, 0]]}})
    yield Call("POST /v1/drafts/silence", {**DRAFT, "code": "unused_input", "path": distance, "reason": "for later"})
    yield Call("GET /v1/editor/vocabulary")

    number = {"name": "commuter", "path": ["actions", "stairs", "weight"]}
    yield Call("POST /v1/editor/search", {"query": "hatred", "drafts": {"rival": EDITED}})
    yield Call("POST /v1/editor/family", number)
    yield Call("POST /v1/editor/family/cell", {**number, "member": "traveller", "value": 2})

    order = {"adjust": ["memory"], "goal": {"kind": "scenarios"}, "population": 4, "generations": 1}
    yield Call("POST /v1/tuning/choices", DRAFT)
    yield Call("POST /v1/tuning/start", {**DRAFT, **order})
    yield Call("GET /v1/tuning/jobs/{name}")
    yield Call("POST /v1/tuning/jobs/{name}/finish")
    yield Call("POST /v1/tuning/apply", DRAFT)
    yield Call("DELETE /v1/tuning/jobs/{name}")
    yield Call("DELETE /v1/live/recordings/{name}")

    yield Call("GET /v1/editor/workspace")
    yield Call("GET /v1/editor/sheets")
    yield Call("GET /v1/editor/sheet", query={"name": "/abilities.csv"})
    yield Call("GET /v1/editor/saves/{name}")
    yield Call("GET /v1/editor/brains/{name}")
    yield Call("GET /v1/editor/worlds/{name}", None, {"name": "dungeon"})
    conversion = {"encoding": "utf-8", "etag": read("/v1/editor/worlds/dungeon")["etag"]}
    yield Call("POST /v1/editor/worlds/{name}/convert", conversion, {"name": "dungeon"})
    yield Call("GET /v1/brains/{name}/source")
    yield Call("PUT /v1/brains/{name}/source", EDITED, headers={"If-Match": "*"})
    change = {"name": "rival", "source": f"{EDITED}# saved\n", "etag": read("/v1/editor/brains/rival")["etag"]}
    yield Call("PUT /v1/editor/brains", {"changes": [change]})
    yield Call("GET /v1/git")
    yield Call("GET /v1/git/changes")
    ticked = {"changes": {each["file"]: each["etag"] for each in read("/v1/git/changes")["changes"]} or {"": ""}}
    yield Call("POST /v1/git/review", ticked)
    yield Call("POST /v1/git/diff", {**ticked, "name": "rival", "requests": [FIRST, HIT]})
    yield Call("POST /v1/git/commit", {**ticked, "message": "Bear grudges sooner"})
    yield Call("GET /v1/git/history/{name}")
    commit = read("/v1/git/history/rival")["commits"][0]["hash"]
    yield Call("GET /v1/git/history/{name}/{hash}", parameters={"name": "rival", "hash": commit})
    yield Call("POST /v1/editor/brains", {"name": "spare", "copy_of": "forager"})
    move = {"to": "moved", "etag": read("/v1/editor/brains/dog")["etag"]}
    yield Call("POST /v1/editor/brains/{name}/move", move, {"name": "dog"})
    yield Call("DELETE /v1/brains/{name}/source", None, {"name": "boss"}, {"If-Match": "*"})
    foreign = (STORED.parent / "tools" / "importers" / "files" / "throttle.fll").read_text("utf-8")
    yield Call("POST /v1/editor/imports/{file}", foreign, {"file": "throttle.fll"})
    yield Call("POST /v1/editor/folders", {"path": "", "name": "birds"})
    yield Call("POST /v1/editor/folders/rename", {"path": "birds", "name": "fowl"})
    yield Call("POST /v1/editor/folders/delete", {"path": "fowl"})
    yield Call("POST /v1/editor/folders", {"path": "", "name": "wild"})
    yield Call("POST /v1/editor/folders/move", {"paths": ["forager.yaml"], "into": "wild"})
