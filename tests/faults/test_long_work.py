"""Batches that would search for an hour, on a real server."""

import json
import shutil

import psutil
import pytest

from tests.brains import CONTENT
from tests.faults.servers import DREAMER, PATIENCE, ask, running
from tests.processes import eventually

# By default one search takes a twentieth of a second or more.
BRIEF = {"IMPEL_MAX_WORK_SECONDS": "1", "IMPEL_MAX_SEARCH_STATES": "5000"}


def columns(agents):
    return {"inputs": {"x": [0.001] * agents}}


def abandon(server, request):
    """Hangs up once the server has spent a second more on it."""

    def spent():
        return sum(process.cpu_times().user for process in server.family())

    body, before = json.dumps(request), spent()
    with server.socket() as connection:
        head = f"POST /v1/brains/dreamer/decide-batch HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}"
        connection.sendall(f"{head}\r\n\r\n{body}".encode())
        eventually(lambda: spent() > before + 1)


@pytest.fixture
def content(tmp_path):
    (content := tmp_path / "content").mkdir()
    shutil.copy(CONTENT / "guard.yaml", content)
    (content / "dreamer.yaml").write_text(DREAMER)
    return content


def test_work_ends_at_its_deadline_in_every_form(content):
    with running(content, **BRIEF) as server:
        for request in (columns(20_000), columns(100_000), {"agents": [{}] * 20_000}):
            reply = server.decide("dreamer", request, "decide-batch")
            assert (reply.status_code, "IMPEL_MAX_WORK_SECONDS" in reply.text) == (503, True)
        with server.stream() as stream:
            for agents in (8_000, 20_000):
                replies = ask(stream, [{"brain": "dreamer", "id": each} for each in range(agents)])
                assert (len(replies), replies[-1]["error"]["status"]) == (agents, 503)
            assert "IMPEL_MAX_SEARCH_STATES" in ask(stream, {"brain": "dreamer", "id": 0})["warnings"][0]


@pytest.mark.slow
def test_abandoned_searches_hold_up_neither_other_batches_nor_a_stop(content):
    with running(content, IMPEL_MAX_WORK_SECONDS="3600") as server:
        for agents in (3_000, 3_000, 40_000, 40_000):
            abandon(server, columns(agents))
        for agents in (20_000, 100_000):
            reply = server.decide("guard", {"inputs": {"health": [100] * agents}}, "decide-batch")
            assert len(reply.json()["score"]) == agents
        children = server.family()[1:]
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children))
