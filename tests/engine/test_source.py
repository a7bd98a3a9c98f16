"""The C core's source: its generated headers, its style and its warnings."""

import subprocess

import pytest

from scripts.bootstrap.core import sources
from scripts.bootstrap.environment import ROOT
from scripts.bootstrap.programs import CLANG_FORMAT, CLANG_TIDY, GCC, GXX
from scripts.generate_headers import generated_files
from tests.engine.cases import HOSTS
from tests.programs import path_of

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
C_FILES = [*(ROOT / "engine").rglob("*.[ch]"), *HOSTS.glob("*.[ch]")]


def test_the_generated_headers_are_current():
    for file, text in generated_files().items():
        assert file.read_text(encoding="utf-8") == text, "Run scripts/generate_headers.py."


def test_it_is_formatted():
    subprocess.run([path_of(CLANG_FORMAT), "--dry-run", "--Werror", *C_FILES], check=True)


@pytest.mark.parametrize(
    "options", [["--checks=-clang-analyzer-*"], pytest.param([], marks=pytest.mark.slow)], ids=["quick", "analysed"]
)
def test_clang_tidy_finds_nothing(options):
    command = [
        path_of(CLANG_TIDY),
        "--quiet",
        *options,
        *sources(ROOT),
        *HOSTS.glob("*.c"),
        "--",
        "-std=c99",
        *WARNINGS,
    ]
    subprocess.run(command, check=True)


@pytest.mark.parametrize(("compiler", "standard"), [(GCC, "c99"), (GXX, "c++11")], ids=["c", "c++"])
def test_gcc_has_no_warning(compiler, standard):
    subprocess.run([path_of(compiler), f"-std={standard}", *WARNINGS, "-fsyntax-only", *sources(ROOT)], check=True)
