"""When the environment installs, and what. Commands are recorded here; test_clean_install.py runs them."""

import shutil
import sys
import threading
import venv
from pathlib import Path

import pytest

from scripts.bootstrap import learning, processes
from scripts.bootstrap.environment import DEV_TOOLS, LEARNING, NO_BYTECODE, ROOT, RUNTIME, UV_PINS, Environment
from scripts.bootstrap.lock import locked
from scripts.bootstrap.processes import SetupError

EVERYTHING = ["venv", UV_PINS, RUNTIME.pins]


class Installers:
    """Stands in for venv, pip and uv."""

    def __init__(self):
        self.commands = {}
        self.failing = None
        self.interrupted = None

    def run(self, command, cwd):
        subject = command[command.index("-r") + 1] if "-r" in command else "venv"
        self.commands[subject] = command
        if subject == "venv":
            python = Environment(cwd).python
            python.parent.mkdir()
            python.touch()
        if subject == self.interrupted:
            raise KeyboardInterrupt
        return int(subject == self.failing)

    def start(self, root: Path, *wanted) -> list[str]:
        self.commands.clear()
        Environment(root).ensure(RUNTIME, *wanted)
        return list(self.commands)


@pytest.fixture
def root(tmp_path):
    checkout = tmp_path / "José y Zoë"
    shutil.copytree(ROOT / "requirements", checkout / "requirements")
    shutil.copy(ROOT / "pyproject.toml", checkout)
    return checkout


@pytest.fixture
def installers(monkeypatch):
    installers = Installers()
    monkeypatch.setattr(processes, "run", installers.run)
    return installers


def edit(path: Path) -> None:
    path.write_bytes(path.read_bytes() + b"\n")


def test_only_the_first_start_installs(root, installers):
    assert installers.start(root) == EVERYTHING
    assert "--editable" in installers.commands[RUNTIME.pins]
    assert installers.start(root) == []


@pytest.mark.parametrize("forbidden", ["", "1"])
def test_packages_are_compiled_ahead_only_if_python_may_keep_no_bytecode(root, installers, monkeypatch, forbidden):
    monkeypatch.setenv(NO_BYTECODE, forbidden)
    installers.start(root)
    assert ("--compile-bytecode" in installers.commands[RUNTIME.pins]) == bool(forbidden)


def test_serving_and_testing_in_turn_install_nothing_twice(root, installers):
    installers.start(root)
    assert installers.start(root, DEV_TOOLS) == [DEV_TOOLS.pins]
    assert installers.start(root) == []
    assert installers.start(root, DEV_TOOLS) == []


@pytest.mark.parametrize(
    ("edited", "reinstalled"),
    [
        ("pyproject.toml", RUNTIME.pins),
        (RUNTIME.pins, RUNTIME.pins),
        (DEV_TOOLS.pins, DEV_TOOLS.pins),
        (UV_PINS, UV_PINS),
    ],
)
def test_an_edit_repeats_only_the_step_that_depends_on_it(root, installers, edited, reinstalled):
    installers.start(root, DEV_TOOLS)
    edit(root / edited)
    assert installers.start(root, DEV_TOOLS) == [reinstalled]


def test_a_moved_checkout_starts_afresh(root, installers):
    installers.start(root, DEV_TOOLS)
    moved = root.rename(root.with_name("moved"))
    assert installers.start(moved) == EVERYTHING
    assert installers.start(moved, DEV_TOOLS) == [DEV_TOOLS.pins]


def test_another_python_starts_afresh(root, installers, monkeypatch):
    installers.start(root)
    monkeypatch.setattr(sys, "version", "3.99.0")
    assert installers.start(root) == EVERYTHING


def test_an_environment_that_lost_its_python_starts_afresh(root, installers):
    installers.start(root)
    Environment(root).python.unlink()
    assert installers.start(root) == EVERYTHING


@pytest.mark.parametrize("step", EVERYTHING)
def test_a_failed_step_is_reported_and_the_next_start_resumes_there(root, installers, step):
    installers.failing = step
    with pytest.raises(SetupError, match="Could not"):
        installers.start(root)
    installers.failing = None
    assert installers.start(root) == EVERYTHING[EVERYTHING.index(step) :]


def test_packages_from_an_interrupted_install_are_not_trusted(root, installers):
    installers.interrupted = RUNTIME.pins
    with pytest.raises(KeyboardInterrupt):
        installers.start(root)
    assert "--reinstall" not in installers.commands[RUNTIME.pins]
    installers.interrupted = None
    installers.start(root)
    assert "--reinstall" in installers.commands[RUNTIME.pins]


def test_failing_to_install_the_tools_does_not_stop_the_server(root, installers):
    installers.failing = DEV_TOOLS.pins
    with pytest.raises(SetupError):
        installers.start(root, DEV_TOOLS)
    assert installers.start(root) == []


def test_the_learn_extra_is_tried_until_it_installs_and_its_failure_stops_nothing(root, installers, capsys):
    installers.start(root)
    installers.failing = LEARNING.pins
    learning.ensure_learning(Environment(root))
    assert "learning and tuning are off" in capsys.readouterr().err
    assert installers.start(root) == []
    installers.failing = None
    learning.ensure_learning(Environment(root))
    assert list(installers.commands) == [LEARNING.pins]
    assert installers.start(root, LEARNING) == []


def test_the_learn_extra_is_not_tried_on_a_python_that_it_has_no_wheels_for(root, installers, monkeypatch, capsys):
    monkeypatch.setattr(learning, "NEWEST_LEARNING_PYTHON", (3, 10))
    learning.ensure_learning(Environment(root))
    assert installers.commands == {}
    assert "need Python 3.10 or older" in capsys.readouterr().err


def test_a_python_without_ensurepip_is_told_what_to_install(root, installers, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SetupError, match=r"apt install python3\.\d+-venv"):
        installers.start(root)


def test_a_second_script_waits_for_the_one_that_is_installing(root, installers):
    (root / ".venv").mkdir()
    second = threading.Thread(target=installers.start, args=[root])
    with locked(root / ".venv" / "install.lock"):
        second.start()
        second.join(0.3)
        assert installers.commands == {}
    second.join()
    assert list(installers.commands) == EVERYTHING


def test_an_unfit_environment_of_the_users_own_is_refused_and_left_alone(root):
    venv.create(root / ".venv", with_pip=False)
    before = sorted((root / ".venv").iterdir())
    with pytest.raises(SetupError, match="not made by this script"):
        Environment(root).ensure(RUNTIME)
    assert sorted((root / ".venv").iterdir()) == before


def test_a_fit_environment_of_the_users_own_keeps_its_contents(root, monkeypatch):
    venv.create(root / ".venv", with_pip=False)
    theirs = root / ".venv" / "theirs"
    theirs.touch()
    monkeypatch.setattr(processes, "run", lambda command, cwd: 0)
    Environment(root).ensure(RUNTIME)
    assert theirs.exists()


def test_a_change_to_the_editors_sources_installs_the_project_again(root, installers):
    source = root / "frontend" / "src" / "main.tsx"
    source.parent.mkdir(parents=True)
    source.touch()
    installers.start(root)
    assert installers.start(root) == []
    edit(source)
    assert installers.start(root) == [RUNTIME.pins]
