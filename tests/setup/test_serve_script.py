import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.bootstrap.serve import FLAGS, with_folder

DEFAULT = Path("checkout", "content")


@pytest.mark.parametrize(
    "arguments",
    ["", "--port 8001", "--port=8001", "--read-only", "--host localhost --read-only --workers 2", "--port"],
)
def test_without_a_folder_the_checkouts_content_is_served(arguments):
    assert with_folder(arguments.split(), DEFAULT) == [str(DEFAULT), *arguments.split()]


@pytest.mark.parametrize(
    "arguments",
    ["mine", "mine --port 8001", "--port 8001 mine", "--port=8001 mine", "--read-only mine", "-- -mine"],
)
def test_the_callers_folder_is_passed_on_untouched(arguments):
    assert with_folder(arguments.split(), DEFAULT) == arguments.split()


def test_the_script_knows_which_options_of_serve_take_no_value():
    def ask_for_help(*arguments):
        command = [sys.executable, "-m", "impel", "serve", "--help", *arguments]
        plain = {**os.environ, "TERM": "dumb", "COLUMNS": "200"}
        return subprocess.run(command, env=plain, capture_output=True, errors="replace")

    options = set(re.findall(r"--[a-z][a-z-]*", ask_for_help().stdout))
    # An option that lacks its value is a usage error, which comes before the help.
    assert {option for option in options if ask_for_help(option).returncode == 0} == FLAGS


def test_a_folder_named_by_the_environment_is_left_to_the_command(monkeypatch):
    monkeypatch.setenv("IMPEL_CONTENT", "brains")
    assert with_folder(["--port", "8001"], DEFAULT) == ["--port", "8001"]
