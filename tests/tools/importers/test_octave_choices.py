"""The whole space of choices in Octave's toolkit, much of which only values can express."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.tools.importers.octave_systems import evaluated, every_case
from tests.tools.importers.samples import Sample, fault
from tests.tools.importers.test_from_octave import FAST, SLOW, SUGENO

# What `evaluated` gave for these cases with the toolkit's version 0.4.6.
RECORDED = json.loads(Path(__file__).with_name("octave_results.json").read_text())
CONSTANTS = (*SUGENO, "4 -0.5 9", "0 0 9")
AGGREGATION, IMPLICATION = "AggMethod='max'", "ImpMethod='min'"


def compared(case, results):
    """Gives how many values there were to compare."""
    (text, rows), expected = case.drawn(), np.array(results, float)
    is_known = np.isfinite(expected)
    found = Sample("drawn.fis", text=text).table(rows)
    assert found[is_known] == pytest.approx(expected[is_known], rel=1e-9, abs=1e-9), case
    return is_known.sum()


@pytest.mark.parametrize("number", RECORDED)
def test_a_drawn_system_gives_what_the_toolkit_gave(number):
    assert compared(every_case()[int(number)], RECORDED[number])


@pytest.mark.slow
@pytest.mark.usefixtures("toolkit")
def test_drawn_systems_give_the_toolkits_values(tmp_path):
    cases = every_case()[:: int(os.environ.get("OCTAVE_STRIDE", "11"))]
    assert sum(map(compared, cases, evaluated(cases, tmp_path))) > 4 * len(cases)


def speed(*changes, **options):
    """The rules fire by 0.675 for slow, and by 0.25 and 0.24 for fast."""
    return pytest.approx(Sample("pace.fis", *changes, **options).gives(fear=0.25, load=2))


def test_a_computed_output_keeps_its_name_and_its_rules_and_says_what_it_is():
    sample = Sample("pace.fis", "'centroid'", "'wtsum'")
    brain = yaml.safe_load(sample.text)
    assert brain["outputs"] == ["speed"]
    assert "wtsum of 101 samples" in brain["values"]["speed"]["description"]
    assert brain["values"]["speed_sample_30"] == "max(min(speed_slow, 0.7), min(speed_fast, 0.3))"
    assert brain["fuzzy"]["pace"]["rules"][1] == "if fear is high and load is light then pace_fired is line_38"
    assert sample.warnings == [
        "13: A rule set cannot express wtsum as the DefuzzMethod of a Mamdani system,"
        " so the brain computes each output in values."
    ]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        # A lone singleton has no area.
        ((*CONSTANTS, "'wtaver'", "'centroid'", "'constant',[1]", "'constant',[9]"), 9),
        # The toolkit gives an index.
        ((*CONSTANTS, "'wtaver'", "'bisector'"), 1),
        ((*CONSTANTS, "'wtaver'", "'bisector'", "(0.9)", "(0.1)"), 9),
        # It takes the second operand for a dimension.
        ((*CONSTANTS, AGGREGATION, "AggMethod='prod'"), (0.675 + 0.06 * 9) / 0.735),
        # It would aggregate the singleton at 0 with the rule that does not fire.
        (
            (*CONSTANTS, AGGREGATION, "AggMethod='min'", "'constant',[1]", "'constant',[0]", "(0.3)", "(0)"),
            2.25 / 0.925,
        ),
        # With one rule, it aggregates the samples with one another.
        (("NumRules=3", "NumRules=1", "'centroid'", "'wtsum'", IMPLICATION, "ImpMethod='prod'"), 0.675 * 166.65),
        # Every sample is 1, and its Hamacher sum of several 1s is rounding noise.
        (
            (
                *(AGGREGATION, "AggMethod='hamacher_sum'", IMPLICATION, "ImpMethod='drastic_sum'"),
                "'centroid'",
                "'wtsum'",
            ),
            505,
        ),
        # The first rule fires fully, so the samples are the second's: 0.25 + 0.75 * x / 10. It misses 1 by rounding.
        (
            (
                *(AGGREGATION, "AggMethod='drastic_product'", IMPLICATION, "ImpMethod='algebraic_sum'"),
                *("NumRules=3", "NumRules=2", "1 2, 1 (0.9) : 2", "0 0, 1 (1) : 1", "'centroid'", "'wtsum'"),
            ),
            0.25 * 505 + 0.075 * 3383.5,
        ),
        # No singleton is left, which is an error there.
        ((*CONSTANTS, "'wtaver'", "'centroid'", "(0.9)", "(0)", "(1)", "(0)", "(0.3)", "(0)"), 5),
    ],
)
def test_where_the_toolkit_goes_wrong_the_value_is_what_was_meant(changes, expected):
    assert speed(*changes) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (("'centroid'", "'bisector'"), "13: Octave's toolkit returns an index"),
        (("NumRules=3", "NumRules=1"), "37: Octave's toolkit flattens"),
        ((AGGREGATION, "AggMethod='drastic_sum'"), "12: Octave's toolkit gets its drastic"),
        (("AndMethod='min'", "AndMethod='drastic_product'", "2 1, 2", "2 0, 2"), "38: Octave's toolkit gets its"),
        (("'trimf',[-1 0 1]", "'linear',[-1 1]", "1 2, 1", "-1 2, 1"), "37: Octave's toolkit ignores a hedge"),
        ((SLOW, "'linear',[-0.1 1]", "1 2, 1", "1 2, 1.2"), "37: Octave's toolkit ignores a hedge"),
        ((*CONSTANTS, AGGREGATION, "AggMethod='min'", "[1]", "[0]"), "12: Octave's toolkit aggregates a singleton"),
    ],
)
def test_a_file_that_meets_a_bug_of_the_toolkit_gets_one_warning_of_it(changes, expected):
    (warning,) = (each for each in Sample("pace.fis", *changes).warnings if "bug" in each)
    assert warning.startswith(expected)


@pytest.mark.parametrize(
    "changes",
    [
        ("OrMethod='max'", "OrMethod='drastic_sum'"),
        (*CONSTANTS, AGGREGATION, "AggMethod='min'"),
        (*SUGENO, "2 1, 2", "2 1, -2.2"),
        ("'centroid'", "'bisector'", "## How fast to walk.", "% matlab"),
    ],
)
def test_a_file_that_comes_near_such_a_bug_gets_no_warning_of_it(changes):
    assert not any("bug" in each for each in Sample("pace.fis", *changes).warnings)


@pytest.mark.parametrize("old", ["AndMethod='min'", "OrMethod='max'", IMPLICATION, AGGREGATION, "='centroid'", SLOW])
def test_a_custom_function_is_refused_as_code(old):
    message = fault("pace.fis", old, re.sub(r"'\w+'", "'homemade'", old))
    assert '"homemade" cannot be carried over. Choose from ' in message
    assert message.endswith("A custom function is code, which a brain cannot run.")


def test_a_rule_without_a_conclusion_is_aggregated_in_its_turn():
    changes = (AGGREGATION, "AggMethod='bounded_difference'", IMPLICATION, "ImpMethod='prod'")
    # The toolkit's version 0.4.6 gave this.
    assert speed(*changes, "1 2, 1", "1 2, 0", "(1)", "(2)", "(0.3)", "(3)") == 8.055872


def test_rules_beyond_the_stated_number_are_left_out_with_a_warning():
    assert speed(*CONSTANTS, "NumRules=3", "NumRules=1") == 1
    assert Sample("pace.fis", "NumRules=3", "NumRules=2").warnings[0].startswith("39: NumRules is 2, so this line")


def test_a_system_of_values_is_sugeno_under_any_name():
    for name in ("'tsk'", "'Mamdani'"):
        assert speed(*SUGENO, "'sugeno'", name) == speed(*SUGENO).expected
    assert 'Did you mean "mamdani"?' in fault("pace.fis", "'mamdani'", "'mamdnai'")


def test_a_space_in_a_name_does_not_outweigh_octaves_own_marks():
    assert speed("'pace'", "'a pace'") == speed().expected


def test_an_output_without_sets_is_the_middle_of_its_range():
    empty = ("NumMFs=2\nMF1='slow'", "NumMFs=0\nMF1='slow'", f"MF1='slow':{SLOW}", "", f"MF2='fast':{FAST}", "")
    assert speed(*empty, ", 1 (", ", 0 (", ", 2 (", ", 0.2 (", "'centroid'", "'mom'") == 5


def test_many_rules_nest_no_deeper_than_a_few():
    many = ("NumRules=3", "NumRules=102", "0 1, 2 (0.3) : 1\n", "0 1, 2 (1.25) : 1\n" * 100)
    assert speed(*CONSTANTS, *many, AGGREGATION, "AggMethod='einstein_product'") == (0.675 + 0.25 * 9) / 0.925


@pytest.mark.parametrize(
    ("changes", "tool", "expected"),
    [
        ((AGGREGATION, "AggMethod='mine'"), None, '12: The AggMethod "mine" cannot be carried over. '),
        ((SLOW, "'minemf',[1]"), None, '33: The membership function "minemf" cannot be carried over. '),
        ((SLOW, "'trimf',[5 0 10]"), None, "33: "),
        (("Range=[0 10]\nNumMFs=2\nMF1='slow'", "Range=[3 3]\nNumMFs=2\nMF1='slow'"), None, "30: speed needs a range"),
        ((), "matlab", '13: The DefuzzMethod "wtsum" cannot be carried over. '),
        (("(0.9)", "(1.5)"), "matlab", "37: A weight lies between 0 and 1"),
    ],
)
def test_what_is_still_refused_is_an_error_at_its_line(changes, tool, expected):
    assert fault("pace.fis", "'centroid'", "'wtsum'", *changes, format=tool).startswith(expected)
