import subprocess
import tomllib
from itertools import combinations

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.bootstrap.environment import DEV_TOOLS, LEARNING, ROOT, RUNTIME, UV_PINS, Environment
from scripts.bootstrap.platforms import NEWEST_LEARNING_PYTHON, PLATFORMS

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64"}
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
ARM_MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}


def applying(lines: list[str], machine: dict[str, str]) -> list[Requirement]:
    requirements = [Requirement(line) for line in lines if not line.lstrip().startswith("#")]
    return [each for each in requirements if each.marker is None or each.marker.evaluate(machine)]


def pinned(name: str, machine: dict[str, str]) -> dict[str, str]:
    lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
    return {each.name: str(each.specifier).removeprefix("==") for each in applying(lines, machine)}


@pytest.mark.parametrize("machine", [WINDOWS, INTEL_MAC, ARM_MAC, LINUX], ids=str)
@pytest.mark.parametrize(
    ("pins", "declared"),
    [
        (RUNTIME.pins, PROJECT["project"]["dependencies"]),
        (LEARNING.pins, PROJECT["project"]["optional-dependencies"]["learn"]),
        (DEV_TOOLS.pins, PROJECT["dependency-groups"]["dev"]),
    ],
    ids=["runtime", "learn", "dev"],
)
def test_the_pins_satisfy_pyproject(pins, declared, machine):
    versions = pinned(pins, machine)
    for requirement in applying(declared, machine):
        version = versions.get(canonicalize_name(requirement.name))
        assert version and version in requirement.specifier, f"{requirement}: run python scripts/pin.py"


@pytest.mark.parametrize(("one", "other"), list(combinations([RUNTIME.pins, LEARNING.pins, DEV_TOOLS.pins], 2)))
def test_no_step_changes_a_package_of_another(one, other):
    first, second = pinned(one, LINUX), pinned(other, LINUX)
    shared = first.keys() & second.keys()
    assert {name: first[name] for name in shared} == {name: second[name] for name in shared}


def test_the_pins_name_no_package_index():
    files = (ROOT / "requirements").iterdir()
    assert [path.name for path in files if "://" in path.read_text(encoding="utf-8")] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "python"), [(each.uv_target, python) for each in PLATFORMS for python in each.pythons]
)
def test_the_pins_have_wheels(target, python, tmp_path):
    command = [
        *(Environment(ROOT).program("uv"), "pip", "install", "--dry-run", "--target", tmp_path),
        *("--only-binary", ":all:", "--python-platform", target, "--python-version", python),
        *("-r", UV_PINS, "-r", RUNTIME.pins, "-r", DEV_TOOLS.pins),
    ]
    if tuple(map(int, python.split("."))) <= NEWEST_LEARNING_PYTHON:
        command += ["-r", LEARNING.pins]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
