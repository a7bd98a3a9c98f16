import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.decoding import EncodingError
from impel.errors import ContentError
from impel.limits import Limits
from impel.tools.importers.importing import UnknownFormatError, imported
from tests.processes import impel_command
from tests.tools.importers.samples import FILES, Sample, fault

NAMES = sorted(file.name for file in FILES.iterdir())
ODD = [
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    "inf",
    "-inf",
    "1e-320",
    "(",
    ")",
    "\n",
    "'",
    ":",
    "not",
    "any",
    "x",
    "٣",
    "²",
    "{",
    "*a",
    "(" * 99,
]
ODD += [
    "Function",
    "FUNCTION",
    "Discrete",
    "singletons",
    "Centroid",
    "COG",
    "NC",
    "dsigm",
    "RANGE := (1 .. 1);",
    "true",
]


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=4 * settings().max_examples)
@given(st.data())
def test_a_damaged_file_imports_or_names_a_line_of_its_own(name, data):
    words = re.findall(r"[\w.]+|\s+|.", (FILES / name).read_text())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(words)))
        words[start : start + data.draw(st.sampled_from([0, 1, 1, 1, 3, 9]))] = [
            data.draw(st.sampled_from(ODD + words) | st.text(max_size=2))
        ]
    try:
        imported(name, "".join(words).encode("utf-8", "replace"), Limits())
    except ContentError as error:
        assert all(
            each.file == name and 1 <= each.line <= len(re.split("[\r\n]", "".join(words))) for each in error.problems
        )


@given(st.sampled_from(NAMES), st.binary(max_size=40))
def test_any_bytes_are_refused_plainly(name, data):
    with pytest.raises(ContentError):
        imported(name, data, Limits())


def test_the_command_takes_a_format_and_an_encoding_and_writes_nothing_until_it_has_them(tmp_path):
    file, brain = tmp_path / "nerve.txt", tmp_path / "nerve.yaml"
    file.write_bytes((FILES / "nerve.fcl").read_text().replace("few", "少数").encode("shift_jis"))
    refused = impel_command("import", file, "-o", brain, "--format", "fcl")
    assert (refused.returncode, "--encoding" in refused.stderr, brain.exists()) == (1, True, False)
    impel_command("import", file, "-o", brain, "--format", "fcl", "--encoding", "shift_jis")
    assert "allies is 少数" in brain.read_text("utf-8")


def test_the_command_writes_a_brain_that_passes_and_replaces_no_work(tmp_path):
    brain = tmp_path / "new" / "brain.yaml"
    for name in ("Jump.asset", "tipper.fis"):
        assert impel_command("import", FILES / name, "-o", brain).returncode == 0
    (gap,) = json.loads(impel_command("check", "--json", brain).stdout)["problems"]
    assert gap["message"] == "No set of food covers 3 to 7."
    brain.write_text(brain.read_text("utf-8") + "# mine\n", "utf-8")
    refused = impel_command("import", FILES / NAMES[0], "-o", brain)
    assert (refused.returncode, "--force" in refused.stderr, "# mine" in brain.read_text("utf-8")) == (1, True, True)


@pytest.mark.parametrize(("name", "format"), [("nerve.fcl", "FCL"), ("tipper.fis", ".fis"), ("Jump.asset", "unity")])
def test_a_format_can_be_named_where_the_files_name_does_not_tell(name, format):
    data = (FILES / name).read_bytes()
    with pytest.raises(UnknownFormatError, match="Give --format as fll, fcl, fis or unity"):
        imported("rules.txt", data, Limits())
    named, plain = imported("rules.fll", data, Limits(), format=format), imported(name, data, Limits())
    assert named.text.partition("\n")[2] == plain.text.partition("\n")[2]


@pytest.mark.parametrize(
    ("name", "old", "new", "hint"),
    [
        ("nerve.fcl", "(0, 1) (100, 0)", "Bel 1 2 3", 'Did you mean "Bell"?'),
        ("nerve.fcl", "(0, 1) (100, 0)", "BellShape 1 2 3", "Choose from TRIAN"),
        ("nerve.fcl", "(0, 1) (100, 0)", "GAUSS3 1 2", "Choose from TRIAN"),
        ("nerve.fcl", "first", "first AND : LMIN;", "Choose from MIN"),
        ("nerve.fcl", "COGS", "COGA", "Choose from COG"),
        ("nerve.fcl", "IS low", "IS not_low", "Choose from low or high."),
        ("nerve.fcl", "IS low", "IS -low", "Choose from low or high."),
        ("nerve.fcl", "IF health", "IF helth", 'Did you mean "health"?'),
        ("tipper.fis", "'trimf'", "'tripmf'", "Choose from trimf"),
        ("tipper.fis", "'centroid'", "'cenrtoid'", 'Did you mean "centroid"?'),
        ("tipper.fis", "'centroid'", "'median'", "Choose from centroid"),
        ("throttle.fll", "Minimum", "Maximum", "Choose from Minimum"),
        ("throttle.fll", "Linear 0.500 20.000", "Function sinc(gap)", "Choose from abs"),
        ("throttle.fll", "conjunction", "injunction", "Choose from description"),
    ],
)
def test_only_a_likely_typo_gets_a_suggestion(name, old, new, hint):
    assert hint in fault(name, old, new)


@pytest.mark.parametrize(
    ("name", "comment", "word", "line"),
    [
        ("nerve.fcl", "(* {}\n *)", "few", 17),
        ("tipper.fis", "% {}", "cheap", 34),
        ("throttle.fll", "# {}", "far", 8),
        ("Jump.asset", "# {}", "Jump", 9),
    ],
)
def test_other_bytes_are_passed_over_in_a_comment_and_need_an_encoding_elsewhere(name, comment, word, line):
    text = f"{comment.format('臆病')}\n{(FILES / name).read_text()}"
    assert imported(name, text.encode("shift_jis"), Limits()).text == Sample(name).text
    data = text.replace(word, "勇気").encode("shift_jis")
    with pytest.raises(EncodingError, match=f"{name}:{line}:.*--encoding"):
        imported(name, data, Limits())
    assert "勇気" in imported(name, data, Limits(), "shift_jis").text


def test_two_imported_systems_keep_their_own_rule_sets(tmp_path):
    for name in ("pace", "tipper"):
        (tmp_path / f"{name}.yaml").write_text(Sample(f"{name}.fis").text)
    (child := tmp_path / "child.yaml").write_text("impel: 1\nextends: [pace, tipper]\noutputs: [speed, tip]\n")
    outputs = impel.load(child).decide(inputs={"fear": 0.25, "load": 2, "service": 2, "food": 1}).outputs
    assert outputs == pytest.approx({"speed": 3.9626, "tip": 7.0169}, abs=1e-4)
