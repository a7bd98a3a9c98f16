"""The image and the compose file, as far as they can be tried with no Docker engine."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest
import yaml

from benchmarks.servers import free_port
from scripts.bootstrap.environment import ROOT
from tests.browser.repository import Repository
from tests.deployment.compose import composed
from tests.editor.files.commits import commit
from tests.processes import environment, eventually
from tests.setup.checkout import commit_working_tree

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The container is Linux.")

DOCKERFILE = (ROOT / "Dockerfile").read_text("utf-8").replace("\\\n", "")
SERVICE = yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]["impel"]
OWNER = 54321


def test_with_no_token_compose_accepts_the_file_and_starts_only_the_editor(tmp_path):
    services = composed(IMPEL_PORT="9000", IMPEL_REPOSITORY=str(tmp_path), HOME=str(tmp_path))
    (service,) = services.values()
    assert [(port["host_ip"], port["published"], port["target"]) for port in service["ports"]] == [
        ("127.0.0.1", "9000", 9000)
    ]
    assert [volume["source"] for volume in service["volumes"]] == [str(tmp_path), str(tmp_path / ".gitconfig")]


def test_the_compose_file_and_the_image_agree():
    repository, config = (volume["target"] for volume in SERVICE["volumes"])
    assert re.findall(r"^WORKDIR (.*)", DOCKERFILE, re.MULTILINE)[-1] == repository
    assert SERVICE["environment"]["GIT_CONFIG_GLOBAL"] == config
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["impel"]
    assert re.search(r"^ENV .* IMPEL_HOST=0\.0\.0\.0", DOCKERFILE, re.MULTILINE)


@contextmanager
def started(python, scripts, repository, **settings):
    """The entry point, as the container runs it, except that it listens on loopback alone."""
    log, port = repository.root.parent / "log", free_port()
    variables = environment(**repository.isolation | {"IMPEL_PORT": str(port)} | settings)

    def is_healthy():
        return subprocess.run([python, scripts / "health.py"], env=variables, capture_output=True).returncode == 0

    assert not is_healthy()
    with log.open("wb") as output:
        command = [python, scripts / "start.py", "--host", "127.0.0.1"]
        process = subprocess.Popen(command, cwd=repository.root, env=variables, stdout=output, stderr=output)
    try:
        eventually(lambda: process.poll() is not None or is_healthy())
        link = re.search(rf"(http://127\.0\.0\.1:{port})/#token=(\S+)", log.read_text("utf-8"))
        assert link, log.read_text("utf-8")
        with httpx2.Client(base_url=link[1], headers={"Authorization": f"Bearer {link[2]}"}, trust_env=False) as client:
            yield client, log
    finally:
        process.terminate()
        process.wait(30)


def commit_a_new_brain(client):
    assert client.post("/v1/editor/brains", json={"name": "scout"}).status_code == 201
    reply = commit(client, "scout")
    assert reply.is_success, reply.text
    return reply.json()["author"]


def with_only_a_global_identity(folder):
    repository = Repository(folder / "game")
    repository.git("config", "--remove-section", "user")
    (folder / "gitconfig").write_text("[user]\nname = Host\nemail = host@example.invalid\n")
    return repository, {"GIT_CONFIG_GLOBAL": str(folder / "gitconfig"), "IMPEL_TOKEN": "only-decides"}


def test_the_entry_point_prints_a_working_link_and_commits_as_the_hosts_user(tmp_path):
    repository, settings = with_only_a_global_identity(tmp_path)
    with started(sys.executable, ROOT / "docker", repository, **settings) as (client, _):
        assert commit_a_new_brain(client) == "Host"


def test_a_repository_with_no_brains_is_explained(tmp_path):
    done = subprocess.run([sys.executable, ROOT / "docker" / "start.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "IMPEL_REPOSITORY" in done.stderr) == (1, True)


def python_and_owner():
    """A stranger to own the repository, where the test may become one and has a Python that they can run."""
    pythons = [Path(sys.executable).resolve(), Path("/usr/bin/python3")]
    for python in pythons if os.getuid() == 0 else ():
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", "import tomllib"], user=OWNER, cwd="/", check=True)
            return python, OWNER
    return pythons[0], os.getuid()


@pytest.mark.slow
def test_the_images_steps_give_a_server_that_runs_as_the_repositorys_owner():
    # Not pytest's folder, which another user could not enter.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)
        (folder / "source").mkdir()
        commit_working_tree(folder / "source")
        places = {"VENV": str(folder / "venv")}
        base_python, owner = python_and_owner()
        (folder / "bin").mkdir()
        (folder / "bin" / "python").symlink_to(base_python)
        path = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
        for step in re.findall(r"^RUN (?!apt-get)(.*)", DOCKERFILE, re.MULTILINE):
            subprocess.run(step, shell=True, cwd=folder / "source", env=environment(PATH=path, **places), check=True)
        shutil.rmtree(folder / "source")

        repository, settings = with_only_a_global_identity(folder)
        subprocess.run(["chown", "-R", str(owner), repository.root], check=True)
        (folder / "home").mkdir()
        os.chown(folder / "home", owner, -1)
        python = folder / "venv" / "bin" / "python"
        with started(python, folder / "venv", repository, HOME=str(folder / "home"), **places, **settings) as (
            client,
            log,
        ):
            assert 'src="./assets/' in client.get("/").text
            assert commit_a_new_brain(client) == "Host"
        assert (repository.content / "scout.yaml").stat().st_uid == owner
        assert "Traceback" not in log.read_text("utf-8")
