"""A released game's server needs nothing of the editor."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from starlette.testclient import TestClient
from websockets.sync.client import connect

from impel.limits import Limits
from impel.server.app import create_app
from impel.server.auth import Access
from impel.server.context import EditorMount
from impel.server.decide.dispatcher import LARGE_BYTES
from impel.server.registry import Registry
from tests.brains import CONTENT
from tests.processes import serving

TOKENS = {"IMPEL_TOKEN": "player", "IMPEL_EDIT_TOKEN": "designer"}
PLAYER, DESIGNER = ({"Authorization": f"Bearer {token}"} for token in TOKENS.values())
# Python runs this first in the server, and in each process that the server starts.
SITECUSTOMIZE = """
import pathlib, sys

folder = pathlib.Path(__file__).parent

class Finder:
    def find_spec(self, name, *_):
        if name == "impel.editor":
            (folder / "asked").touch()
            if not (folder / "allowed").exists():
                raise ImportError(name)

sys.meta_path.insert(0, Finder())
"""


def test_a_replica_decides_where_the_editor_cannot_be_imported_and_imports_it_only_for_a_designer(content, tmp_path):
    shutil.copy(CONTENT / "healer.yaml", content)
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(SITECUSTOMIZE)
    path = os.pathsep.join([str(site), *filter(None, [os.environ.get("PYTHONPATH")])])
    with serving(content, tmp_path / "log", "--read-only", PYTHONPATH=path, **TOKENS) as (client, _):
        client.timeout = 120
        # The larger is decided in a worker process.
        for padding in (0, 2 * LARGE_BYTES):
            reply = client.post("/v1/brains/healer/decide-batch", content='{"id": [1]}'.ljust(padding), headers=PLAYER)
            assert reply.json()["action_index"] == [-1]
        assert client.post("/v1/brains/healer/decide", headers=PLAYER).is_success
        with connect(
            f"ws://{client.base_url.netloc.decode()}/v1/stream", additional_headers=PLAYER, proxy=None
        ) as stream:
            stream.send('{"brain": "healer", "id": 1}')
            assert "action" in json.loads(stream.recv(60))
        for path in ("/", "/docs", "/healthz", "/metrics", "/v1/brains", "/v1/brains/healer"):
            assert client.get(path, headers=PLAYER).is_success, path
        assert [client.get("/v1/editor/workspace", headers=each).status_code for each in ({}, PLAYER)] == [401, 403]
        assert "/v1/brains/healer/decide" in client.get("/openapi.json", headers=PLAYER).json()["paths"]
        assert not (site / "asked").exists()

        (site / "allowed").touch()
        assert client.get("/v1/editor/workspace", headers=DESIGNER).json()["is_read_only"]
        assert (site / "asked").exists()
        assert "/v1/drafts/patch" in client.get("/openapi.json", headers=DESIGNER).json()["paths"]


def test_a_designers_first_request_to_a_replica_is_guarded_and_answered_as_any_later_one(client_for, content):
    draft = {"name": "healer", "source": (content / "healer.yaml").read_text("utf-8")}
    assert client_for(is_read_only=True).post("/v1/drafts/preview", json=draft).json()["graph_view"]
    assert client_for(is_read_only=True).post("/v1/editor/folders", json={"path": "", "name": "a"}).status_code == 403
    assert "/v1/drafts/patch" in client_for(is_read_only=True).get("/openapi.json").json()["paths"]


def test_the_debugger_of_a_replica_hears_a_stream_that_was_open_before_it_was_mounted(client_for, content):
    draft = {"name": "healer", "source": (content / "healer.yaml").read_text("utf-8")}
    client = client_for(is_read_only=True)
    with client.websocket_connect("ws://127.0.0.1:8000/v1/stream") as stream:
        for decisions in (0, 1):
            stream.send_json({"brain": "healer", "id": 1})
            stream.receive_json()
            assert client.post("/v1/live/watch", json=draft).json()["decisions"] == decisions


def test_designers_who_come_at_once_mount_the_editor_once(tmp_path):
    mounts = []

    def mount(server):
        mounts.append(server)
        time.sleep(0.05)
        server.app.add_api_route("/mounted", lambda: "in")

    app = create_app(Registry(tmp_path, Limits()), Access({}), is_read_only=True, editor=EditorMount(tmp_path, mount))
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(TestClient(app, base_url="http://localhost").get, ["/mounted"] * 4))
    assert ([each.status_code for each in replies], len(mounts)) == ([200] * 4, 1)
