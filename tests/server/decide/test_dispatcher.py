"""Heavy work is held in flight, by stopping its process or gating its thread, so nothing here is timed."""

import asyncio
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import impel
from impel.engine import vm
from impel.server.decide.dispatcher import LARGE_BYTES
from tests.brains import CONTENT
from tests.editor.routes.test_tuning_jobs import have_ended
from tests.processes import eventually, serving

GUARD = (CONTENT / "guard.yaml").read_text("utf-8")
DRAFT = {"name": "guard", "source": GUARD}
ONE, BATCH = "/v1/brains/guard/decide", "/v1/brains/guard/decide-batch"
COLUMNS = {"id": list(range(150)), "time": 0, "inputs": {"health": [10, 100] * 75, "sees_enemy": True}}
STREAM = "ws://127.0.0.1:8000/v1/stream"
SOFT = """
targets: {foe: {x: {range: [0, 1], default: 0.3, sets: [low, high]}}}
fuzzy:
  f:
    outputs: {y: {range: [0, 1], sets: [low, high], defuzzify: %s}}
    rules: [if foe.x is low then y is high]
actions: {hit: {for: foe, score: y}}
"""
LONG = "values:" + "".join(f"\n  v{each}: sin(foe.x + {each})" for each in range(300))
# More than the pool of threads that FastAPI's routes share.
CROWD = 45


def large(request):
    return (request if isinstance(request, str) else json.dumps(request)) + " " * LARGE_BYTES


def workers_of(server):
    return [each for each in server.children() if "resource_tracker" not in " ".join(each.cmdline())]


def test_small_requests_are_answered_while_heavy_work_is_held_up_and_its_processes_come_and_go(content, tmp_path):
    for name in ("guard.yaml", "bird.yaml", "flappy.world.yaml"):
        shutil.copy(CONTENT / name, content)
    # A few bytes stand for thousands of members to explain.
    explained = {"explain": True, "targets": {"ally": {"counts": [2000] * 3, "health": 1}}}
    shutil.copy(CONTENT / "healer.yaml", content)
    heavy = [
        (BATCH, large(COLUMNS)),
        ("/v1/brains/healer/decide-batch", json.dumps(explained)),
        ("/v1/drafts/scenarios", json.dumps(DRAFT)),
        ("/v1/analysis/test", json.dumps(DRAFT)),
        ("/v1/live/play", "{}"),
    ]
    with ThreadPoolExecutor(CROWD + len(heavy)) as threads, serving(content, tmp_path / "log") as (client, _):
        (server,) = (each for each in psutil.Process().children() if str(content) in each.cmdline())

        def send(requests):
            return [threads.submit(client.post, path, content=body, timeout=300) for path, body in requests]

        assert client.post(BATCH, json=COLUMNS).is_success
        assert not workers_of(server)
        first = [each.result() for each in send(heavy)]
        assert [each.status_code for each in first] == [200] * len(heavy)
        victim, *others = children = workers_of(server)
        try:
            for child in children:
                child.suspend()
            waiting = send(heavy + heavy[:1] * CROWD)
            for _ in range(20):
                assert client.post(ONE, json={"inputs": {"health": 5}}, timeout=60).json()["action"] == "retreat"
                assert client.post(BATCH, json=COLUMNS, timeout=60).content == first[0].content
                assert client.get("/v1/brains/guard/source", timeout=60).text == GUARD
            assert not any(each.done() for each in waiting)
        finally:
            victim.kill()
            for child in others:
                child.resume()
        assert [each.result().content for each in waiting] == [each.content for each in first + first[:1] * CROWD]

        children = server.children()
        server.kill()
        assert children
        assert eventually(lambda: have_ended(children))


def test_a_large_body_gets_the_reply_of_a_small_one_and_feeds_the_debugger_alike(client_for, content):
    shutil.copy(CONTENT / "guard.yaml", content)
    client = client_for()

    def outcome(path, body):
        client.delete("/v1/live/recordings/guard")
        client.post("/v1/live/watch", json=DRAFT | {"agent": "140"})
        reply = client.post(path, content=body)
        seen = client.post("/v1/live/watch", json=DRAFT | {"agent": "140"}).json()
        lines = [json.loads(line) | {"at": 0} for line in client.get("/v1/live/recordings/guard").iter_lines()]
        assert lines or seen["remarks"] or "not valid JSON" in reply.text
        return reply.status_code, reply.headers, reply.content, seen["remarks"], lines

    for path, request in [
        (BATCH, COLUMNS),
        (BATCH, {"agents": [{"inputs": {"health": 5}, "explain": True}, {}, 7]}),
        (BATCH, {"inputs": {"health": [1, "much", None]}}),
        (BATCH, '{"inputs": {]'),
        (ONE, {"inputs": {"health": 5, "helth": 1}}),
        (ONE, {"input": {}}),
    ]:
        assert outcome(path, large(request).rstrip()) == outcome(path, large(request))


def test_a_large_batch_is_decided_by_the_revision_that_was_saved_last(client, content):
    for weight in ("0.8", "0.7"):
        old = client.get("/v1/brains/guard/source")
        condition = {"If-Match": old.headers["ETag"]} if old.is_success else {"If-None-Match": "*"}
        client.put("/v1/brains/guard/source", content=GUARD.replace("0.9", weight), headers=condition)
        reply = client.post(BATCH, content=large(COLUMNS)).json()
        assert (reply["revision"], reply["score"][1]) == (impel.load(content / "guard.yaml").revision, float(weight))


@pytest.mark.parametrize(("odd", "found"), [(True, "true"), (False, "false"), (None, "null"), ("7", 'the text "7"')])
def test_a_column_of_numbers_takes_nothing_else(client, odd, found):
    ally = {"counts": [2000], "health": [1] * 1999 + [odd]}
    (error,) = client.post("/v1/brains/healer/decide-batch", json={"targets": {"ally": ally}}).json()["errors"]
    assert error == {"path": "targets.ally.health[1999]", "message": f"This should be a number, not {found}."}


@pytest.fixture
def on_the_loop(monkeypatch):
    """For each call of a brain in this process, whether it ran on an event loop."""
    places = []

    def noted(decide):
        def call(*arguments, **request):
            try:
                places.append(bool(asyncio.get_running_loop()))
            except RuntimeError:
                places.append(False)
            return decide(*arguments, **request)

        return call

    for name in ("decide", "decide_batch"):
        monkeypatch.setattr(impel.Brain, name, noted(getattr(impel.Brain, name)))
    return places


@pytest.mark.parametrize(
    ("text", "members", "more", "is_quick"),
    [
        (SOFT % "weighted_average", 1000, {}, True),
        (SOFT % "bisector", 1000, {}, False),
        (SOFT % "weighted_average", 5000, {}, False),
        (SOFT % "weighted_average", 1, {"explain": True}, False),
        (SOFT % "weighted_average", 1, {"ranked": 1}, False),
        (SOFT % "weighted_average" + LONG, 1000, {}, False),
        (
            "actions: {a: {effects: {x: 1}}}\ninputs: {x: {default: 0}}\ndecide: {plan: all, goals: [{reach: x > 0}]}",
            0,
            {},
            False,
        ),
    ],
    ids=["small", "slow defuzzifier", "long body", "explained", "ranked", "long brain", "search"],
)
def test_only_one_agents_quick_decision_runs_on_the_event_loop(
    client_for, write, on_the_loop, text, members, more, is_quick
):
    write(text, "rêveur")
    client, request = client_for(), {"id": 1, "targets": {"foe": [{}] * members}, **more}
    columns = {"id": [1], "targets": {"foe": {"counts": [members]}}, **more}
    for route, body in (("decide", request), ("decide-batch", {"agents": [request]}), ("decide-batch", columns)):
        assert client.post(f"/v1/brains/rêveur/{route}", content=json.dumps(body)).is_success
    with client.websocket_connect(STREAM) as socket:
        # The name is spelt with its accent apart.
        for message in (request | {"brain": "re\u0302veur"}, [request | {"brain": "rêveur"}]):
            socket.send_text(json.dumps(message))
            assert '"revision"' in socket.receive_text()
    assert on_the_loop == [is_quick, False, False, is_quick, False]


def test_the_engine_gives_up_the_gil_for_one_agent_with_a_slow_defuzzifier(load, monkeypatch):
    asked, entry_point = [], vm._entry_point
    monkeypatch.setattr(
        vm, "_entry_point", lambda releases_gil: asked.append(releases_gil) or entry_point(releases_gil)
    )
    for method, is_slow in (("weighted_average", False), ("bisector", True)):
        asked.clear()
        load(SOFT % method).decide(targets={"foe": [{}] * 100})
        assert set(asked) == {is_slow}


def test_searches_wait_only_for_each_other(client_for, content, monkeypatch):
    shutil.copy(CONTENT / "villager.yaml", content)
    decide, has_begun, may_end = impel.Brain.decide, threading.Event(), threading.Event()

    def slow_for_plans(brain, **request):
        if brain.name == "villager":
            has_begun.set()
            if not may_end.wait(30):
                may_end.set()
        return decide(brain, **request)

    with client_for() as client, ThreadPoolExecutor(CROWD) as threads:
        example = client.get("/v1/brains/villager").json()["example"]
        monkeypatch.setattr(impel.Brain, "decide", slow_for_plans)
        waiting = [threads.submit(client.post, "/v1/brains/villager/decide", json=example) for _ in range(CROWD)]
        assert has_begun.wait(60)
        assert client.post("/v1/brains/healer/decide").is_success
        assert client.post("/v1/brains/healer/decide-batch", json={"agents": [{}]}).is_success
        assert client.get("/v1/brains/healer/source").is_success
        assert not any(each.done() for each in waiting)
        may_end.set()
        assert all(each.result().is_success for each in waiting)


def test_one_agents_search_does_not_wait_for_batches_of_searches(client_for, content, monkeypatch):
    shutil.copy(CONTENT / "villager.yaml", content)
    decide, may_end, held = impel.Brain.decide, threading.Event(), []

    def slow_in_batches(brain, **request):
        if request.get("id") == "crowd":
            held.append(request)
            if not may_end.wait(30):
                may_end.set()
        return decide(brain, **request)

    with client_for() as client, ThreadPoolExecutor(8) as threads:
        example = client.get("/v1/brains/villager").json()["example"]
        monkeypatch.setattr(impel.Brain, "decide", slow_in_batches)
        batch = {"agents": [example | {"id": "crowd"}]}
        waiting = [threads.submit(client.post, "/v1/brains/villager/decide-batch", json=batch) for _ in range(8)]
        assert eventually(lambda: len(held) >= 4)
        assert client.post("/v1/brains/villager/decide", json=example).is_success
        with client.websocket_connect(STREAM) as socket:
            socket.send_json(example | {"brain": "villager", "id": 1})
            assert "action" in socket.receive_json()
        assert not any(each.done() for each in waiting)
        may_end.set()
