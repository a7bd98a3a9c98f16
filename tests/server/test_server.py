import re
import socket

from impel.server.running.serving import IDLE_SECONDS
from tests.brains import ROOT
from tests.processes import eventually, impel_command, serving


def test_a_real_server_follows_its_files(write, content, tmp_path):
    write("actions: {wait: }", "npc")
    with serving(content, tmp_path / "log") as (client, _):

        def action():
            return client.post("/v1/brains/npc/decide", json={}).json()["action"]

        assert action() == "wait"
        write("actions: {run: }", "npc")
        eventually(lambda: action() == "run")
        write("actions: {hide: {wen: true}}", "npc")
        (problem,) = eventually(lambda: client.get("/v1/brains").json()["brains"][0]["problems"])
        assert (problem["line"], action()) == (1, "run")
    assert 'npc.yaml:1:18: There is no key "wen" here. Did you mean "when"?' in (tmp_path / "log").read_text()


def test_workers_share_the_generated_token_and_a_set_one_is_never_printed(write, content, tmp_path):
    write("actions: {wait: }", "npc")
    with serving(content, tmp_path / "log", "--workers", "2", IMPEL_TOKEN="set-by-hand") as (client, log):
        assert "set-by-hand" not in log
        (generated,) = re.findall(r"/#token=(\S+)", log)
        for token, status in [(generated, 200), ("set-by-hand", 200), ("wrong", 401)] * 15:
            headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
            assert client.post("/v1/brains/npc/decide", headers=headers).status_code == status


def test_nginx_drops_an_idle_connection_before_a_replica_does():
    settings = (ROOT / "docker" / "nginx.conf").read_text("utf-8")
    (seconds,) = re.findall(r"upstream replicas \{[^}]*keepalive_timeout (\d+)s;", settings)
    assert int(seconds) < IDLE_SECONDS


def test_a_port_that_is_taken_gets_a_plain_message(content):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = impel_command("serve", content, "--port", str(taken.getsockname()[1]))
    assert done.returncode != 0
    assert "choose another --port" in done.stderr
