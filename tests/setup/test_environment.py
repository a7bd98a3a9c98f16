"""What the scripts do when installing goes wrong. test_clean_install.py installs for real."""

import os
import shutil
import subprocess
import sys

import pytest

from scripts.bootstrap import environment
from scripts.bootstrap.environment import ROOT, Environment
from scripts.bootstrap.processes import SetupError


@pytest.mark.slow
def test_a_first_start_with_no_network_is_explained(tmp_path):
    for name in ("scripts", "requirements"):
        shutil.copytree(ROOT / name, tmp_path / name)
    command = [sys.executable, tmp_path / "scripts" / "run.py"]
    offline = {**os.environ, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
    done = subprocess.run(command, env=offline, capture_output=True, errors="replace")
    assert done.returncode == 1
    assert "Could not install uv" in done.stderr and "needs the network" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_server_needs_impel_but_can_do_without_the_learn_extra(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Environment, "uv", lambda *_: 1)
    with pytest.raises(SetupError, match="Could not install Impel"):
        Environment(tmp_path).install_impel()
    Environment(tmp_path).install_learning()
    assert "learning and tuning are off" in capsys.readouterr().err


def test_the_learn_extra_is_not_tried_on_a_python_that_it_has_no_wheels_for(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(environment, "NEWEST_LEARNING_PYTHON", (3, 10))
    Environment(tmp_path).install_learning()
    assert capsys.readouterr().err == "Learning and tuning need Python 3.10 or older. All else works.\n"
