"""The ways in that the README promises, from nothing. They need the network."""

import json
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from websockets.sync.client import connect

from benchmarks.servers import exchange, free_port, post, serving
from scripts.bootstrap.environment import ROOT, Environment
from tests.setup.checkout import commit_working_tree, git
from tests.setup.wheel import build_wheel

pytestmark = pytest.mark.slow

REQUEST = {"inputs": {"on_stairs": 2, "on_escalator": 8, "stairs_length": 6}}
SCOUT = """
impel: 1
inputs:
  danger: {range: [0, 100]}
actions:
  flee: {consider: [{input: danger}]}
  fight: {weight: 0.5}
scenarios:
  flees early: {inputs: {danger: 35}, expect: {action: flee}}
  but not too early: {inputs: {danger: 26}, expect: {action: fight}}
"""
OFFLINE = {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "UV_NO_CACHE": "1"}


@pytest.fixture(autouse=True)
def _no_inherited_source(monkeypatch):
    """It would be imported in place of what is installed."""
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    repository = tmp_path_factory.mktemp("repository")
    commit_working_tree(repository)
    return repository


def action_served(clone: Path, cwd: Path, *arguments: str, brain: str = "commuter") -> str:
    port = free_port()
    command = [sys.executable, clone / "scripts" / "run.py", "--port", str(port), *arguments]
    with serving(command, port, cwd):
        return post(port, f"/v1/brains/{brain}/decide", REQUEST)["action"]


def installed(clone: Path) -> dict[Path, int]:
    return {record: record.stat().st_mtime_ns for record in (clone / ".venv").rglob("RECORD")}


def test_a_fresh_clone_explains_a_failed_install_then_serves_even_when_moved_and_then_starts_offline(
    repository, tmp_path, monkeypatch
):
    git(tmp_path, "clone", repository, "clone")
    command = [sys.executable, tmp_path / "clone" / "scripts" / "run.py", "--help"]
    without_uv_access = {**os.environ, "UV_OFFLINE": "1", "UV_NO_CACHE": "1"}
    failed = subprocess.run(command, env=without_uv_access, capture_output=True, errors="replace")
    assert failed.returncode == 1
    assert "Could not install Impel" in failed.stderr
    assert "Traceback" not in failed.stderr
    subprocess.run(command, env={**os.environ, "IMPEL_SKIP_EDITOR": "1"}, check=True)

    clone = (tmp_path / "clone").rename(tmp_path / "José y Zoë")
    assert action_served(clone, cwd=tmp_path) == "stairs"
    assert (clone / "app" / "impel" / "editor" / "static" / "index.html").exists()
    assert git(clone, "status", "--porcelain") == ""
    subprocess.run([Environment(clone).program("pip"), "--version"], check=True)
    # In an ASCII locale, as on Windows, an accent in the install's .pth file would stop Python itself.
    importing = [Environment(clone).python, "-c", "import impel; impel.load"]
    subprocess.run(importing, env={**os.environ, "LC_ALL": "C"}, cwd=tmp_path, check=True)

    before = installed(clone)
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "mine").mkdir()
    shutil.copy(clone / "content" / "commuter.yaml", tmp_path / "mine" / "walker.yaml")
    assert action_served(clone, tmp_path, "mine", brain="walker") == "stairs"
    assert installed(clone) == before != {}


def impel(environment: Environment, *arguments: str, request: str = "") -> str:
    command = [environment.program("impel"), *arguments]
    done = subprocess.run(command, cwd=environment.root, input=request, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def served(environment: Environment) -> Iterator[int]:
    port = free_port()
    with serving([environment.program("impel"), "serve", "--port", str(port)], port, environment.root):
        yield port


def test_pip_gives_a_working_command_outside_the_checkout(repository, tmp_path):
    environment = Environment(tmp_path)
    venv.create(environment.folder, with_pip=True)
    install = [environment.python, "-m", "pip", "install", "--quiet", "--no-compile"]
    # So that no compiler and no Node can be found.
    (programs := tmp_path / "programs").mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    subprocess.run([*install, f"git+{repository.as_uri()}"], env={**os.environ, "PATH": str(programs)}, check=True)
    assert list(environment.folder.rglob("impel/editor/static/licenses.md"))

    impel(environment, "init")
    impel(environment, "test")
    reply = impel(environment, "decide", "content/commuter.yaml", "-", request=json.dumps(REQUEST))
    assert json.loads(reply)["action"] == "stairs"
    with served(environment) as port:
        assert 'src="./assets/' in httpx2.get(f"http://127.0.0.1:{port}/", trust_env=False).text


def test_the_lowest_allowed_versions_run_the_scenarios_learn_tune_and_serve(tmp_path, monkeypatch):
    environment = Environment(tmp_path)
    venv.create(environment.folder)
    install = ["pip", "install", "--python", environment.python, "--only-binary", ":all:"]
    lowest = ["--resolution", "lowest-direct", "--all-extras", "--requirements", "pyproject.toml"]
    assert Environment(ROOT).uv(*install, *lowest) == 0
    assert Environment(ROOT).uv(*install, "--no-deps", build_wheel(tmp_path / "dist")) == 0
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)

    impel(environment, "init")
    impel(environment, "test")
    rows = [f"{danger},{'flee' if danger > 30 else 'fight'}" for danger in range(60)]
    (tmp_path / "moves.csv").write_text("\n".join(["danger,move", *rows]))
    for kind in ("tree", "network"):
        impel(environment, "learn", kind, "moves.csv", "--predict", "move", "-o", f"{kind}.yaml")

    with served(environment) as port, connect(f"ws://127.0.0.1:{port}/v1/stream", proxy=None) as stream:
        assert post(port, "/v1/brains/commuter/decide", REQUEST)["action"] == "stairs"
        stream.send(json.dumps({"brain": "commuter", "id": 1, **REQUEST}))
        assert json.loads(stream.recv(60))["action"] == "stairs"
        assert b"/v1/brains/commuter/decide" in exchange(port, "GET", "/openapi.json")
        assert b'brain="commuter"' in exchange(port, "GET", "/metrics")
        assert b"swagger" in exchange(port, "GET", "/docs")

    # With no pgrep on PATH, as in the image.
    monkeypatch.setenv("PATH", str(environment.programs))
    (tmp_path / "scout.yaml").write_text(SCOUT)
    assert "tuned     2 passed" in impel(environment, "tune", "scout.yaml", "--adjust", "actions.flee", "--scenarios")
