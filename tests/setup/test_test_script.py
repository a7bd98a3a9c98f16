from contextlib import nullcontext

import pytest

from scripts.bootstrap import checks, processes
from scripts.bootstrap.environment import Environment


class Tools:
    def __init__(self):
        self.commands = []
        self.profile = None
        self.failing = None

    def run(self, command, cwd, variables):
        self.commands.append([command[0].stem, *command[1:]])
        self.profile = variables.get("HYPOTHESIS_PROFILE")
        return int(command[0].stem == self.failing)


@pytest.fixture
def tools(monkeypatch):
    tools = Tools()
    monkeypatch.setattr(processes, "run", tools.run)
    monkeypatch.setattr(processes, "alongside", lambda *_: nullcontext())
    monkeypatch.setattr(Environment, "ensure", lambda *_: None)
    monkeypatch.setattr(checks, "ensure_browser", lambda _: True)
    monkeypatch.setattr(checks, "ensure_sdk", lambda: None)
    monkeypatch.setattr(checks, "ensure_deployment_tools", lambda: None)
    monkeypatch.delenv("HYPOTHESIS_PROFILE", raising=False)
    return tools


def test_slow_tests_are_left_out_by_default(tools):
    assert checks.main(["-k", "healer"]) == 0
    assert tools.commands[-1] == ["pytest", "-m", "not slow", *checks.ON_EVERY_CORE, "-k", "healer"]
    assert tools.profile is None


def test_all_adds_the_slow_tests_and_longer_searches(tools):
    checks.main(["-x", "--all"])
    assert tools.commands[-1] == ["pytest", *checks.ON_EVERY_CORE, "-x"]
    assert tools.profile == "long"


@pytest.mark.parametrize("tool", ["ruff", "mypy", "lint-imports", "python", "pytest"])
def test_any_failing_check_fails_the_run_without_hiding_the_others(tools, tool, capsys):
    tools.failing = tool
    assert checks.main([]) == 1
    assert [command[0] for command in tools.commands] == [
        "ruff",
        "ruff",
        "mypy",
        "lint-imports",
        *["python"] * 3,
        "pytest",
    ]
    assert f"Failed: {tool}" in capsys.readouterr().err
