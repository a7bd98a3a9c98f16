"""Tuning a table's cells."""

import pytest
import yaml

import impel
from impel.cli.tuning import running
from impel.errors import ImpelError
from tests.editor.tables import CSV, MAGE, NOVICE, write_mage
from tests.tools.tuning.subjects import candidates_of, tune

pytestmark = pytest.mark.usefixtures("one_core")

SCENARIO = "scenarios: {prefers ember: {expect: {target: ember}}}\n"
EMBER = ["--adjust", "tables.ability.rows.ember.reach", "--scenarios"]


@pytest.fixture
def mage(content):
    write_mage(content)
    (content / "mage.yaml").write_text(MAGE + SCENARIO)
    (content / "novice.yaml").write_text(NOVICE + SCENARIO)
    return content / "mage.yaml"


def csv_of(brain):
    return brain.with_name("moves.csv").read_bytes().decode()


def test_number_cells_are_bounded_by_their_column_even_where_they_are_left_to_its_default(write):
    columns = "{worth: {range: [1, 9]}, heft: {default: 3}, kind: {values: [a], default: a}}"
    file = write(f"tables: {{loot: {{columns: {columns}, rows: {{gem: {{worth: 20}}, log: {{worth: 2, heft: 5}}}}}}}}")
    assert {
        each.name.removeprefix("tables.loot.rows."): (each.value, each.low, each.high)
        for each in candidates_of(file, "tables").numbers
    } == {
        "gem.worth": (20, 1, 20),
        "log.worth": (2, 1, 9),
        "gem.heft": (3, 0, 10),
        "log.heft": (5, 0, 10),
    }


def test_a_cell_of_the_csv_is_written_there_alone(mage):
    assert "-ember;4;fire" in tune(mage, *EMBER, "--yes").stdout
    changed = [old for old, new in zip(CSV.split(";"), csv_of(mage).split(";"), strict=True) if old != new]
    assert (changed, mage.read_text(), impel.load(mage).decide().target) == (["4"], MAGE + SCENARIO, "ember")


@pytest.mark.parametrize(("name", "written"), [("novice", "novice"), ("mage", "copy")])
def test_a_child_or_a_copy_overrides_the_cell_and_leaves_the_csv(mage, name, written):
    file = mage.with_stem(written)
    tune(mage.with_stem(name), *EMBER, *(["--yes"] if name == written else ["-o", file]))
    assert list(yaml.safe_load(file.read_text())["tables"]["ability"]["rows"]) == ["ember"]
    assert (csv_of(mage), impel.load(file).decide().target) == (CSV, "ember")


def test_what_a_spreadsheet_saves_before_the_answer_is_kept(mage, monkeypatch):
    def saving(old, new):
        write = mage.with_name("moves.csv").write_bytes
        write(CSV.encode())
        monkeypatch.setattr(running, "_is_accepted", lambda *_: write(CSV.replace(old, new).encode()))

    saving("ember;4", "ember;3")
    with pytest.raises(ImpelError, match="changed after the tuning began"):
        tune(mage, *EMBER)
    assert "ember;3" in csv_of(mage)
    assert "ember: {reach: " in mage.with_name("mage.yaml.tuned").read_text()
    saving("Quick", "Swift")
    tune(mage, *EMBER)
    assert ("Swift" in csv_of(mage), impel.load(mage).decide().target) == (True, "ember")
