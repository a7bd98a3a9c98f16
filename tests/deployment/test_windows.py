"""Windows' Python, under Wine."""

import json
import os
import platform
import pty
import signal
import socket
import struct
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import pytest

from scripts.bootstrap import wine
from scripts.bootstrap.programs import WINE
from tests.brains import CONTENT, ROOT
from tests.deployment.running import TOKEN, Running, reply_on, request_in_flight
from tests.engine.digest import digest
from tests.processes import environment, eventually, impel_command
from tests.programs import path_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine emulates no processor."),
]

IMPEL = [*wine.PYTHON, "-m", "impel"]
BRAIN = "impel: 1\r\nactions: {%s: }  # é\r\n"


def output_of(*command, cwd=CONTENT):
    variables = environment(**wine.variables())
    done = subprocess.run(command, cwd=cwd, env=variables, input=b"", capture_output=True, timeout=1800)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


@pytest.fixture(scope="module", autouse=True)
def _installed():
    path_of(WINE)
    wine.install()


class InConsole(Running):
    def __init__(self, process, log, keyboard):
        self._keyboard = keyboard
        # Under Wine, a start on a busy machine can outlast the usual wait.
        eventually(lambda: b"Serving" in log.read_bytes() or process.poll() is not None, seconds=600)
        super().__init__(process, log)

    def press_ctrl_c(self):
        os.write(self._keyboard, b"\x03")


@contextmanager
def in_console(content, workers):
    """Wine makes a console of a terminal. It cannot write a log straight to a file, so that goes through a pipe."""
    (content / "npc.yaml").write_bytes((BRAIN % "wait").encode())
    log, (keyboard, terminal) = content.parent / "log", pty.openpty()
    command = ["setsid", "--ctty", *IMPEL, "serve", ".", "--port", "0", "--workers", str(workers)]
    variables = environment(**wine.variables(), IMPEL_EDIT_TOKEN=TOKEN)
    with log.open("wb") as file, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file) as pipe:
        process = subprocess.Popen(
            command, cwd=content, env=variables, stdin=terminal, stdout=terminal, stderr=pipe.stdin
        )
        try:
            server = InConsole(process, log, keyboard)
            with server.client:
                yield server
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            pipe.terminate()
            os.close(keyboard)
            os.close(terminal)
    assert "Traceback" not in server.log, server.log


def action_of(server):
    return server.client.post("/v1/brains/npc/decide").json()["action"]


def test_the_examples_scenarios_pass():
    assert output_of(*IMPEL, "test", ".").splitlines()[-1] == impel_command("test", CONTENT).stdout.splitlines()[-1]


def test_decisions_and_assets_have_the_same_bits():
    assert output_of(*wine.PYTHON, "-m", "tests.engine.digest", cwd=ROOT).strip() == digest()


def test_a_save_is_written_byte_for_byte_and_then_decides(content):
    with in_console(content, 1) as server:
        assert action_of(server) == "wait"
        source, text = "/v1/brains/npc/source", (BRAIN % "run").encode()
        condition = {"If-Match": server.client.get(source).headers["ETag"]}
        assert server.client.put(source, content=text, headers=condition).status_code == 204
        assert action_of(server) == "run"
    assert {file.name: file.read_bytes() for file in content.iterdir()} == {"npc.yaml": text}


@pytest.mark.parametrize("workers", [1, 2])
def test_connections_that_reset_as_they_connect_leave_the_port_open(content, workers):
    """asyncio's Proactor loop closes it for good: https://github.com/python/cpython/issues/93821"""
    with in_console(content, workers) as server:
        assert action_of(server) == "wait"
        for _ in range(200):
            with socket.create_connection(server.address) as connection:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        assert [action_of(server) for _ in range(10)] == ["wait"] * 10


def test_a_worker_holds_more_streams_than_select_can_watch(content):
    with in_console(content, 1) as server, ExitStack() as opened:
        streams = [opened.enter_context(server.stream()) for _ in range(600)]
        streams[-1].send('{"brain": "npc", "id": 1}')
        assert json.loads(streams[-1].recv(60))["action"] == "wait"


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_finishes_requests_and_exits_0(content, workers):
    with in_console(content, workers) as server, request_in_flight(server) as request:
        assert server.metrics()["impel_workers",] == workers
        server.press_ctrl_c()
        eventually(lambda: not server.is_listening())
        request.sendall(b"{}")
        assert reply_on(request)[0] == 200
        assert server.process.wait(60) == 0, server.log
        eventually(lambda: server.log.endswith(" Stopped.\n"))
