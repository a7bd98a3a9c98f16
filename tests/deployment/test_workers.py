"""One server of two workers, set up by its environment alone."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.deployment.running import TOKEN, running
from tests.processes import eventually

DECIDE = "/v1/brains/{name}/decide"
BRAIN = "impel: 1\ninputs: {x: {default: 0}}\nactions: {%s: }\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("content")
    for name in ("npc", "edited"):
        (folder / f"{name}.yaml").write_text(BRAIN % "wait")
    return folder


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    settings = {"IMPEL_CONTENT": str(folder), "IMPEL_WORKERS": "2", "IMPEL_LOG_FORMAT": "json", "IMPEL_ACCESS_LOG": "1"}
    with running(scratch / "log", TMPDIR=str(scratch), **settings) as server:
        yield server
    assert (server.process.returncode, server.entries()[-1]["event"]) == (0, "stopped")
    assert [file.name for file in scratch.iterdir()] == ["log"]
    assert "token=" not in server.log
    assert TOKEN not in server.log


@contextmanager
def only(server, worker):
    """The others are paused, so that this one takes every connection."""
    others = [other for other in server.workers() if other != worker]
    for other in others:
        other.suspend()
    try:
        yield
    finally:
        for other in others:
            other.resume()


def test_each_worker_reports_at_once_what_all_have_done(server):
    before = server.metrics()
    for worker, count in zip(server.workers(), (7, 11), strict=True):
        with only(server, worker), server.stream() as stream, ThreadPoolExecutor(4) as pool:
            list(pool.map(server.client.post, ["/v1/brains/npc/decide"] * count))
            server.client.post("/v1/brains/npc/decide-batch", json={"inputs": {"x": [1] * 100}})
            stream.send(json.dumps([{"brain": "npc", "id": agent} for agent in range(1000)]))
            stream.recv()
            # A request is counted just after its reply is sent, and a paused worker would not get to it.
            server.client.get("/healthz")
    for worker in server.workers():
        with only(server, worker):
            risen = server.metrics() - before
        assert risen["impel_decisions_total", "npc"] == 2218
        assert risen["impel_requests_total", "POST", DECIDE, "200"] == 18
        assert risen["impel_request_duration_seconds_bucket", "+Inf", "POST", DECIDE, "200"] == 18


def test_a_save_that_every_worker_reloads_counts_once(server, folder):
    before = server.metrics()
    for text, said in ((BRAIN % "run", "edited reloaded"), (BRAIN % "run" + "wen: 1", "edited has mistakes")):
        (folder / "draft").write_text(text)
        (folder / "draft").replace(folder / "edited.yaml")
        eventually(lambda said=said: len({each["pid"] for each in server.entries() if said in each["message"]}) == 2)
    events = [each["event"] for each in server.entries() if each.get("brain") == "edited"]
    assert events == ["reloaded", "reloaded", "broken", "broken"]
    eventually(lambda: (server.metrics() - before)["impel_reloads_total", "broken"])
    risen = server.metrics() - before
    assert [risen["impel_reloads_total", outcome] for outcome in ("loaded", "broken")] == [1, 1]


def test_uvicorns_own_messages_and_requests_are_json_too(server):
    with socket.create_connection(server.address) as connection:
        connection.sendall(b"no request\r\n\r\n")
        connection.recv(1)
    server.client.get(f"/v1/brains/a%0A{TOKEN}?key=in-the-query")
    (request,) = eventually(lambda: [each for each in server.entries() if each.get("status") == 404])
    assert (request["path"], request["route"]) == ("/v1/brains/a\n[token]", "/v1/brains/{name}")
    assert "in-the-query" not in server.log
    assert ("uvicorn.error", "warning") in {(each["logger"], each["level"]) for each in server.entries()}


@pytest.mark.slow
def test_a_killed_worker_is_replaced_and_its_counts_stay_but_its_streams_go(server):
    eventually(lambda: server.metrics()["impel_streams",] == 0)
    with ExitStack() as streams:
        for worker in server.workers():
            with only(server, worker):
                stream = streams.enter_context(server.stream())
                stream.send('{"brain": "npc", "id": 1}')
                stream.recv()
                server.client.get("/healthz")
        before = server.metrics()
        assert (before["impel_streams",], before["impel_workers",]) == (2, 2)
        worker.kill()
        eventually(lambda: worker.pid in [each.get("worker") for each in server.entries()])
        eventually(lambda: server.metrics()["impel_workers",] == 2)
        after = server.metrics()
    assert after["impel_streams",] == 1
    assert after["impel_decisions_total", "npc"] == before["impel_decisions_total", "npc"]
