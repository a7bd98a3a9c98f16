import json
import sys

import pytest

import impel
from impel.errors import ImpelError
from tests.learning.lessons import TENNIS, Lesson
from tests.processes import impel_command


def test_it_reports_as_json_and_replaces_its_own_brain_but_no_edited_one(content):
    file = content / "tennis.yaml"
    command = ["learn", "tree", TENNIS, "--predict", "play", "-o", file]
    report = json.loads(impel_command(*command, "--depth", "1", "--json").stdout)
    assert (report["reads"], report["fitted"], report["baseline"]) == (["outlook"], 10 / 14, 9 / 14)
    assert impel_command(*command).returncode == 0
    assert impel.load(file).decide(inputs={"outlook": "rain", "humidity": "high", "wind": "strong"}).action == "no"

    file.write_text(edited := file.read_text() + "# Mine\n")
    refused = impel_command(*command)
    assert (refused.returncode, "--force" in refused.stderr, file.read_text()) == (1, True, edited)


def test_an_option_of_another_kind_is_wrong_usage(tmp_path):
    done = impel_command("learn", "tree", TENNIS, "--predict", "play", "-o", tmp_path / "a.yaml", "--hidden", "2")
    assert (done.returncode, "--hidden is for network" in done.stderr) == (2, True)


def test_without_the_extra_a_network_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.neural_network", None)
    with pytest.raises(ImpelError, match='the "learn" extra'):
        Lesson("network", TENNIS.read_text(), "play")
