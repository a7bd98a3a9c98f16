"""Clients that are slow, deaf, greedy or gone. The server drops them, keeps its memory, and serves on."""

import json
import re
import select
import socket
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.faults.servers import MIB, PATIENCE, ask, chunked_head, head, post, reply_on, running
from tests.processes import eventually

DECIDE, BATCH = "/v1/brains/guard/decide", "/v1/brains/guard/decide-batch"
HEALTHY = {"inputs": {"health": 100}}
ON_STREAM = {"brain": "guard", "id": 1, "time": 0, **HEALTHY}
# Its reply repeats the id, so it is large and yet quick to make.
ECHOED = {"targets": {"ally": [{"id": "x" * 50_000, "health": 1}]}, "explain": True}
PING = b"\x89"


def frame(data, opcode=Opcode.TEXT):
    return Frame(opcode, data).serialize(mask=True)


def drip(connection, byte):
    """Until the server says something."""
    for _ in range(PATIENCE * 5):
        if select.select([connection], [], [], 0.2)[0]:
            return
        connection.sendall(byte)
    raise AssertionError("The server waited for ever.")


def assert_timed_out(connection):
    status, problem = reply_on(connection)
    assert (status, "IMPEL_MAX_WAIT_SECONDS" in problem["detail"]) == (408, True)


def flood(connection, data):
    """Until the server drops the connection. A timeout fails."""
    with pytest.raises(ConnectionError):
        for _ in range(1000 * MIB // len(data)):
            connection.sendall(data)


def says_nothing(server):
    with server.socket() as connection:
        assert connection.recv(1) == b""


def drips_headers(server):
    with server.socket() as connection:
        connection.sendall(post(DECIDE, HEALTHY))
        assert reply_on(connection)[0] == 200
        connection.sendall(b"POST / HTTP/1.1\r\nSlow: ")
        drip(connection, b"x")
        assert_timed_out(connection)


def drips_a_body(server):
    with server.socket() as connection:
        connection.sendall(head(DECIDE, 10_000))
        drip(connection, b" ")
        assert_timed_out(connection)


def stops_within_a_save(server):
    with server.socket() as connection:
        connection.sendall(head("/v1/editor/brains", 10_000) + b"{")
        assert_timed_out(connection)


def drips_a_body_that_was_refused(server):
    with server.socket() as connection, suppress(ConnectionError):
        connection.sendall(head(DECIDE, 10**12))
        assert reply_on(connection)[0] == 413
        drip(connection, b" ")


def never_reads_its_reply(server):
    with server.socket() as connection:
        connection.sendall(post("/v1/brains/healer/decide-batch", {"agents": [ECHOED] * 20}))
        # More than the system's own buffers will take.
        unread = int(re.search(rb"content-length: (\d+)", connection.recv(1000))[1])
        assert unread > 8 * MIB
        # A second request keeps uvicorn from closing it as idle.
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        eventually(lambda: not server.holds(connection))
        with suppress(ConnectionError):
            while data := connection.recv(MIB):
                unread -= len(data)
        assert unread > MIB


def sends_requests_and_never_reads(server):
    with server.socket() as connection:
        flood(connection, post(DECIDE, {**HEALTHY, "explain": True}) * 1000)


def streams_and_never_reads(server):
    with server.raw_stream() as connection:
        flood(connection, frame(json.dumps({"brain": "healer", "id": 1, **ECHOED}).encode()))


def pings_and_never_reads(server):
    with server.raw_stream() as connection:
        flood(connection, frame(b"x" * 125, Opcode.PING) * 1000)


def drips_a_message(server):
    with server.raw_stream() as connection:
        connection.sendall(frame(b" " * 10_000)[:100])
        heard = PING
        while heard.startswith(PING) and b"error" not in heard:
            drip(connection, b" ")
            heard = connection.recv(4096)
        assert b"IMPEL_MAX_WAIT_SECONDS" in heard
        eventually(lambda: not server.holds(connection))


def uploads_slowly_but_steadily(server):
    with server.socket() as connection:
        body = json.dumps(HEALTHY).encode()
        connection.sendall(head(DECIDE, 20 * 70_000 + len(body)))
        for _ in range(20):
            connection.sendall(b" " * 70_000)
            time.sleep(0.2)
        connection.sendall(body)
        assert reply_on(connection)[0] == 200


def idles_on_a_stream(server):
    with server.stream() as stream:
        assert ask(stream, ON_STREAM)["started"]
        time.sleep(4)
        assert not ask(stream, ON_STREAM)["started"]


CLIENTS = [
    says_nothing,
    drips_headers,
    drips_a_body,
    stops_within_a_save,
    drips_a_body_that_was_refused,
    never_reads_its_reply,
    sends_requests_and_never_reads,
    streams_and_never_reads,
    pings_and_never_reads,
    drips_a_message,
    uploads_slowly_but_steadily,
    idles_on_a_stream,
]


@pytest.mark.parametrize("copies", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_clients_that_stall_are_dropped_and_those_that_are_merely_slow_are_not(server, copies):
    """All at once, since each takes a whole wait."""
    with server.growing_by_less_than(copies * 200 * MIB), ThreadPoolExecutor(len(CLIENTS) * copies) as pool:
        clients = [(way, pool.submit(way, server)) for way in CLIENTS * copies]
        while not all(each.done() for _, each in clients):
            assert server.decide("guard", HEALTHY).is_success
            time.sleep(0.2)
        assert [(way.__name__, each.exception()) for way, each in clients if each.exception()] == []


@pytest.mark.parametrize(
    "start",
    [
        b"GET /",
        b"GET / HTTP/1.1\r\nEndless: ",
        chunked_head(DECIDE) + b"0\r\nTrailer: ",
    ],
    ids=["address", "header", "trailer"],
)
def test_endless_headers_are_refused(server, start):
    with server.growing_by_less_than(20 * MIB), server.socket() as connection:
        connection.sendall(start)
        flood(connection, b"x" * 10_000)
        assert reply_on(connection)[0] == 431


def vanish(connection):
    """With a reset, as when a game crashes."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def padded(size):
    return json.dumps(HEALTHY).encode().ljust(size)


def is_room_for(server, size):
    return server.client.post(DECIDE, content=padded(size)).is_success


@pytest.mark.parametrize("leave", [vanish, socket.socket.close])
def test_clients_that_vanish_leave_nothing_behind(server, leave):
    batch = post(BATCH, {"agents": [HEALTHY] * 3000})
    message = frame(json.dumps([ON_STREAM] * 3000).encode())
    for connect, data in [
        (server.socket, batch[:20]),
        (server.socket, batch[:-1]),
        (server.socket, batch),
        (server.socket, head("/v1/drafts/preview", MIB) + b" " * 100_000),
        (server.socket, post(BATCH, {"agents": [HEALTHY]}) * 50),
        (server.raw_stream, message[:-1]),
        (server.raw_stream, message),
        (server.raw_stream, frame(json.dumps(ON_STREAM).encode()) * 500),
    ]:
        connection = connect()
        connection.sendall(data)
        assert server.decide("guard", HEALTHY).is_success
        leave(connection)
    # This is over the server's limit for all large requests, so it fits only once nothing else is counted.
    eventually(lambda: is_room_for(server, 9 * MIB))


@contextmanager
def filling_the_room(server):
    """A request that has sent 9 MiB, and keeps on sending."""
    stop = threading.Event()

    def keep_on():
        while not stop.wait(0.2):
            holder.sendall(b"20000\r\n" + b" " * 0x20000 + b"\r\n")

    with server.socket() as holder, ThreadPoolExecutor(1) as pool:
        holder.sendall(chunked_head(DECIDE) + b"900000\r\n" + padded(0x900000) + b"\r\n")
        sending = pool.submit(keep_on)
        try:
            eventually(lambda: not bytes_on_their_way(holder))
            yield
        finally:
            stop.set()
        sending.result()
        holder.sendall(b"0\r\n\r\n")
        assert reply_on(holder)[0] == 200


def bytes_on_their_way(connection):
    port = f":{connection.getsockname()[1]:04X}"
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return sum(int(size, 16) for row in rows if port in row[1] + row[2] for size in row[4].split(":"))


def test_a_large_request_is_turned_away_while_others_fill_the_room_and_a_small_one_is_not(server):
    with filling_the_room(server), server.stream() as stream:
        reply = server.client.post(DECIDE, content=padded(MIB))
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
        assert "IMPEL_MAX_PENDING_BYTES" in reply.json()["detail"]
        assert is_room_for(server, 60_000)
        assert ask(stream, ON_STREAM)["action"] == "patrol"
        with suppress(ConnectionClosed):
            stream.send(" " * MIB)
        assert json.loads(stream.recv(PATIENCE))["error"]["status"] == 503
        with pytest.raises(ConnectionClosed, match="1013"):
            stream.recv(PATIENCE)
    eventually(lambda: is_room_for(server, 9 * MIB))


@pytest.mark.slow
def test_many_large_batches_at_once_are_answered_or_turned_away(server):
    """Together they are larger than the memory cap, even before they are parsed."""
    inputs = {"health": [100 / 3] * 100_000} | {f"unused_{number}": [1 / 3] * 100_000 for number in range(14)}
    request, message = post(BATCH, {"inputs": inputs}), json.dumps({**ON_STREAM, "inputs": inputs | HEALTHY["inputs"]})
    assert 28 * MIB < len(request) < 32 * MIB

    def over_http(_):
        with server.socket() as connection:
            connection.sendall(request)
            return reply_on(connection)[0]

    def on_stream(_):
        with server.stream() as stream:
            with suppress(ConnectionClosed):
                stream.send(message)
            return json.loads(stream.recv(PATIENCE)).get("error", {"status": 200})["status"]

    for way in (over_http, on_stream):
        with ThreadPoolExecutor(40) as pool:
            assert set(pool.map(way, range(40))) == {200, 503}


@pytest.mark.parametrize("is_text", [True, False])
def test_a_long_answer_arrives_whole_though_its_fragments_split_characters(server, is_text):
    agent = "体" * (MIB // 3)
    with server.stream() as stream:
        for has_started in (True, False):
            stream.send(json.dumps({**ON_STREAM, "id": agent}, ensure_ascii=False).encode(), text=is_text)
            answer = stream.recv(PATIENCE)
            reply = json.loads(answer)
            assert (isinstance(answer, str), reply["id"], reply["started"]) == (is_text, agent, has_started)


def test_a_client_may_close_in_the_middle_of_an_answer(server):
    size = 6 * MIB
    with server.raw_stream() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
        connection.sendall(frame(json.dumps({**ON_STREAM, "id": "x" * size}).encode()))
        heard = len(connection.recv(1))
        connection.sendall(frame(b"", Opcode.CLOSE))
        while piece := connection.recv(MIB):
            heard += len(piece)
    assert 1 < heard < size


def test_a_goodbye_with_an_answer_unread_spoils_no_stop(tmp_path):
    (content := tmp_path / "content").mkdir()
    with running(content) as server, server.raw_stream() as connection:
        connection.sendall(frame(json.dumps({"brain": "x" * 6 * MIB}).encode()))
        assert connection.recv(1)
        connection.sendall(frame(b"", Opcode.CLOSE))
        time.sleep(0.5)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0, server.log.read_text()


def test_a_message_is_not_counted_twice_while_another_waits_behind_it(server):
    """The lowered limit is 8 MiB."""
    large, small = (json.dumps(ON_STREAM).encode() + b" " * size for size in (5 * MIB, 0))
    with server.raw_stream() as connection:
        connection.sendall(frame(large) + frame(small))
        assert b'"started":true' in connection.recv(4096)


@pytest.mark.slow
def test_a_stream_outlasts_pings_that_it_does_not_answer(server):
    with server.raw_stream() as connection:
        time.sleep(45)
        assert connection.recv(4096).startswith(PING)
        connection.sendall(frame(json.dumps(ON_STREAM).encode()))
        assert b"patrol" in connection.recv(4096)


@pytest.mark.parametrize("connection", ["keep-alive", "close"])
def test_a_reply_sent_in_one_step_has_the_headers_of_one_sent_in_two(server, connection):
    short, long = (
        server.client.post(
            f"{DECIDE}-batch", json={"inputs": {"health": [1] * count}}, headers={"Connection": connection}
        )
        for count in (1, 10_000)
    )
    assert len(short.content) < 64 * 1024 < len(long.content)
    assert list(short.headers) == list(long.headers)
    assert {name for name, value in long.headers.items() if short.headers[name] != value} <= {"date", "content-length"}
