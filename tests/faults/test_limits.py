"""Each limit refuses by name, on a server whose memory is capped."""

import re
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from impel.limits import Limits
from tests.faults.servers import MIB, ask, chunked_head, head, reply_on, running
from tests.processes import COMMAND, eventually

HEALTHY = {"inputs": {"health": 100}}
BOMB = "\n".join(["impel: 1", "n0: &n0 [a]", *(f"n{i}: &n{i} [{f'*n{i - 1}, ' * 10}]" for i in range(1, 30))])
TEXTS = {
    "FILE_BYTES": "impel: 1\n#" + "x" * 8 * MIB,
    "NESTING": "impel: 1\nvalues: " + "[" * 900 + "]" * 900,
    "NODES": BOMB,
}


def crowds(count, **more):
    return {"targets": {"ally": {"counts": [10_000] * count, "health": 1}}, **more}


REQUESTS = [
    ("AGENTS", "guard", "decide-batch", {"agents": [{}] * 100_001}),
    ("AGENTS", "guard", "decide-batch", {"inputs": {"health": [1] * 100_001}}),
    ("MEMBERS", "healer", "decide", {"targets": {"ally": [{"health": 1}] * 10_001}}),
    ("MEMBERS", "healer", "decide-batch", {"targets": {"ally": {"counts": [10**12], "health": 1}}}),
    ("COMBINATIONS", "matchmaker", "decide", {"targets": {"ally": [{}] * 1001}}),
    ("COMBINATIONS", "matchmaker", "decide-batch", {"targets": {"ally": {"counts": [1, 10_000]}}}),
    ("BATCH_MEMBERS", "healer", "decide-batch", crowds(100_000)),
    ("EXPLAINED_MEMBERS", "healer", "decide-batch", crowds(1000, explain=True)),
    ("EXPLAINED_MEMBERS", "healer", "decide-batch", crowds(1000, ranked=10_000)),
    (
        "STATE_BYTES",
        "guard",
        "decide",
        {**HEALTHY, "time": 1, "state": {"version": 1, "brain": "guard", "action": "x" * MIB, "machine:gone": "x"}},
    ),
    ("EVENTS", "guard", "decide", {**HEALTHY, "events": [{"type": "hit"}] * 10_001}),
]
BOTH_SERVERS = pytest.mark.parametrize("is_default", [False, pytest.param(True, marks=pytest.mark.slow)])


def test_every_limit_has_a_test_here():
    named = set(re.findall(r"IMPEL_MAX_(\w+)", "".join(map(Path.read_text, Path(__file__).parent.glob("test_*.py")))))
    assert named | {*TEXTS, *(each[0] for each in REQUESTS)} == {field.name.upper() for field in fields(Limits)}


@pytest.mark.parametrize("limit", TEXTS)
def test_a_text_over_a_limit_is_refused_as_a_save_as_a_draft_and_as_a_file(server, limit):
    text, variable = TEXTS[limit], f"IMPEL_MAX_{limit} raises it"
    with server.growing_by_less_than(300 * MIB):
        for reply in (
            server.save("huge", text),
            server.client.post("/v1/drafts/patch", json={"source": text, "patch": []}),
        ):
            assert (reply.status_code in (413, 422), variable in reply.text) == (True, True), reply.text[:300]
        (server.content / "huge.yaml").write_text(text)
        eventually(lambda: variable in server.decide("huge").text)
    (server.content / "huge.yaml").unlink()


@pytest.mark.parametrize(("limit", "brain", "route", "request_"), REQUESTS, ids=[each[0] for each in REQUESTS])
def test_a_request_over_a_limit_is_refused(server, limit, brain, route, request_):
    reply = server.decide(brain, request_, route)
    assert (reply.status_code, f"IMPEL_MAX_{limit} raises it" in reply.text) == (422, True), reply.text[:300]
    if route == "decide":
        with server.stream() as stream:
            assert f"IMPEL_MAX_{limit} " in ask(stream, {"brain": brain, "id": 1, **request_})["error"]["detail"]


@pytest.mark.parametrize("path", ["/v1/brains/guard/decide", "/v1/drafts/preview"])
def test_a_body_that_is_announced_as_too_large_is_refused_before_it_is_sent(server, path):
    with server.socket() as connection:
        connection.sendall(head(path, 10**12))
        status, problem = reply_on(connection)
    assert (status, "IMPEL_MAX_BODY_BYTES" in problem["detail"]) == (413, True)


def test_a_body_of_unknown_length_is_not_kept_beyond_the_limit(server):
    with server.growing_by_less_than(100 * MIB), server.socket() as connection:
        connection.sendall(chunked_head("/v1/brains/guard/decide"))
        for _ in range(200):
            connection.sendall(b"100000\r\n" + b" " * MIB + b"\r\n")
        assert reply_on(connection)[0] == 413


def test_a_stream_outlives_a_message_or_a_list_that_is_too_large(server):
    with server.stream() as stream:
        assert "IMPEL_MAX_BODY_BYTES" in ask(stream, " " * 32 * MIB)["error"]["detail"]
        assert "IMPEL_MAX_AGENTS" in ask(stream, [0] * 100_001)["error"]["detail"]
        assert ask(stream, {"brain": "guard", "id": 1, **HEALTHY})["action"] == "patrol"


@BOTH_SERVERS
def test_a_stream_keeps_only_so_many_agents(server, is_default):
    most = 100_000 if is_default else 3000
    with server.stream() as stream:
        for first in range(0, most, 1000):
            replies = ask(stream, [{"brain": "guard", "id": first + each, **HEALTHY} for each in range(1000)])
            assert replies[-1]["action"] == "patrol"
        assert "IMPEL_MAX_STREAM_AGENTS" in ask(stream, {"brain": "guard", "id": most, **HEALTHY})["error"]["detail"]


def test_a_stream_keeps_only_so_many_bytes(server):
    """The lowered limit is 8 MiB."""
    with server.stream() as stream:
        requests = ({"brain": "guard", "id": f"{each}{'x' * MIB}", **HEALTHY} for each in range(8))
        *kept, refused = (ask(stream, request) for request in requests)
        assert [reply["action"] for reply in kept] == ["patrol"] * 7
        assert "IMPEL_MAX_STREAM_BYTES" in refused["error"]["detail"]


def test_idle_streams_leave_descriptors_for_requests(tmp_path):
    """Whatever IMPEL_MAX_STREAMS allows. The server first raises its soft limit to the hard one."""
    (content := tmp_path / "content").mkdir()
    with running(
        content, command=["sh", "-c", 'ulimit -n 128 && ulimit -Sn 64 && exec "$@"', "sh", *COMMAND]
    ) as server:
        with ExitStack() as idle:
            for _ in range(64):
                idle.enter_context(server.raw_stream())
            for _ in range(100):
                with pytest.raises(InvalidStatus) as refusal:
                    server.stream()
            assert refusal.value.response.status_code == 503
            assert b"the limit of 64 streams" in refusal.value.response.body
            assert server.client.get("/healthz").is_success
        eventually(lambda: "impel_streams 0" in server.client.get("/metrics").text)
        server.raw_stream().close()


def test_a_search_gives_up(server):
    assert "IMPEL_MAX_SEARCH_STATES" in server.decide("dreamer").json()["warnings"][0]


@BOTH_SERVERS
def test_a_recording_drops_its_oldest(server, is_default):
    """IMPEL_MAX_RECORDING_BYTES."""
    most = 32 * MIB if is_default else MIB
    watch = {"name": "guard", "source": (server.content / "guard.yaml").read_text()}
    assert server.client.post("/v1/live/watch", json=watch).is_success
    note = {"inputs": {"health": 100, "note": "x" * 2000}}
    for batch in range(2 * most // 200_000):
        assert server.decide("guard", {"agents": [{"id": f"batch {batch}.", **note}] * 100}, "decide-batch").is_success
    kept = server.client.get("/v1/live/recordings/guard").text
    assert (most / 4 < len(kept) <= most, "batch 0." in kept, f"batch {batch}." in kept) == (True, False, True)
    assert server.client.post("/v1/live/watch", json={**watch, "is_recording": False}).is_success
    assert server.client.delete("/v1/live/recordings/guard").is_success
