import re
import zipfile
from pathlib import Path

import pytest

from impel.engine.core import FILE
from scripts.bootstrap.environment import ROOT
from tests.setup.wheel import build_wheel


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    with zipfile.ZipFile(build_wheel(tmp_path_factory.mktemp("wheel"))) as wheel:
        return set(wheel.namelist())


def files_under(folder: Path) -> set[str]:
    paths = [path for path in folder.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix() for path in paths}


def test_the_wheel_holds_every_file_of_the_package(packed):
    assert "impel/py.typed" in packed
    built = ("impel/editor/static/", "impel/engine/libimpel.")
    assert {name for name in files_under(ROOT / "app") if not name.startswith(built)} <= packed
    assert [name for name in packed if name.startswith(built)] == [f"impel/engine/{FILE.name}"]


def test_the_wheel_holds_the_example_brains(packed):
    assert "impel/examples/healer.yaml" in packed
    assert {f"impel/examples/{name}" for name in files_under(ROOT / "content")} <= packed


def test_the_wheel_holds_the_licence(packed):
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in packed)


def test_the_wheel_installs_no_second_package(packed):
    assert {name.split("/")[0] for name in packed if ".dist-info/" not in name} == {"impel"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("platform", "tag", "library", "header"),
    [
        ("linux-arm64", "musllinux_1_1_aarch64", "libimpel.so", rb"\x7fELF.{14}\xb7\x00"),
        ("macos-x64", "macosx_11_0_x86_64", "libimpel.dylib", rb"\xcf\xfa\xed\xfe\x07\x00\x00\x01"),
        ("macos-arm64", "macosx_11_0_arm64", "libimpel.dylib", rb"\xcf\xfa\xed\xfe\x0c\x00\x00\x01"),
        ("windows-x64", "win_amd64", "libimpel.dll", rb"MZ.{1,999}PE\x00\x00\x64\x86"),
    ],
    ids=lambda each: each if isinstance(each, str) and "-" in each else "",
)
def test_a_wheel_for_another_platform_holds_that_platforms_engine(
    tmp_path, monkeypatch, platform, tag, library, header
):
    monkeypatch.setenv("IMPEL_PLATFORM", platform)
    with zipfile.ZipFile(file := build_wheel(tmp_path)) as wheel:
        assert [name for name in wheel.namelist() if "libimpel" in name] == [f"impel/engine/{library}"]
        assert re.match(header, wheel.read(f"impel/engine/{library}"), re.DOTALL)
    assert file.name.endswith(f"{tag}.whl")
