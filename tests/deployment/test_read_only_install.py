import shutil
import subprocess
from pathlib import Path

import pytest

import impel
from tests.deployment.running import SERVE, running
from tests.processes import UNPRIVILEGED


@pytest.mark.slow
def test_workers_start_where_only_a_temporary_folder_can_be_written(write, content, tmp_path):
    write("actions: {wait: }", "npc")
    install, home, temporary = (tmp_path / name for name in ("install", "home", "temporary"))
    shutil.copytree(Path(impel.__file__).parent, install / "impel")
    home.mkdir()
    temporary.mkdir()
    places = {"PYTHONPATH": install, "HOME": home, "XDG_CACHE_HOME": home, "TMPDIR": temporary}
    settings = {name: str(place) for name, place in places.items()}
    subprocess.run(["chmod", "-R", "a-w", install, home, content], check=True)
    try:
        command = [*UNPRIVILEGED, *SERVE]
        with running(tmp_path / "log", content, "--workers", "2", command=command, cwd=home, **settings) as server:
            assert server.client.post("/v1/brains/npc/decide").json()["action"] == "wait"
            # Which shows that it is the read-only copy that runs.
            assert str(install) in Path(f"/proc/{server.process.pid}/maps").read_text()
    finally:
        subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)
