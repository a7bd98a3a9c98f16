import pytest

import impel
from impel.tools.analysis.scenarios import run_scenarios
from tests.brains import CONCRETE

BRAIN = """
inputs: {x: {}, sky: {values: [sunny, rain], default: rain}, at: {type: vector, default: [1, 2]}}
targets: {ally: {need: }}
values: {half: ally.need / 2, big: x > 0.1}
fuzzy:
  logic: {outputs: {urge: {values: [none, some]}}, rules: [if x > 0.9 then urge is some, if x > 0 then urge is none]}
actions: {heal: {for: ally, score: ally.need}, rest: {score: x}, sing: {when: x > 5}}
outputs: [x, sky, at]
"""
REQUEST = "inputs: {x: 0.5}, targets: {ally: [{id: 7, need: 0.8}]}"


def report_of(load, scenario):
    return run_scenarios(load(f"scenarios:\n  title: {scenario}{BRAIN}"))


@pytest.mark.parametrize("file", CONCRETE, ids=lambda file: file.stem)
def test_a_shipped_brain_passes_its_scenarios_and_names_its_schema(file):
    outcomes = run_scenarios(impel.load(file)).outcomes
    assert outcomes
    assert [problem for outcome in outcomes for problem in outcome.failures + outcome.faults] == []
    comment, _, schema = file.read_text("utf-8").splitlines()[0].partition("=")
    assert comment == "# yaml-language-server: $schema"
    assert (file.parent / schema).is_file()


@pytest.mark.parametrize(
    "expect",
    [
        "action: heal, target: 7, started: true",
        "action: [null, heal], target: '7'",
        "score: 0.801",
        "score: 0.9, tolerance: 0.2",
        "score: {min: 0.8, max: 0.8}",
        "outputs: {x: 0.5, sky: rain, at: [1, 2]}",
        "values: {half: {7: {max: 0.5}}, big: true, urge: none}",
    ],
)
def test_an_expectation_that_holds_passes(load, expect):
    assert report_of(load, f"{{{REQUEST}, expect: {{{expect}}}}}").outcomes[0].failures == []


@pytest.mark.parametrize(
    ("expect", "words", "is_fault"),
    [
        (
            "action: rest",
            "Expected rest, but heal (0.8) was chosen. rest scored 0.5, and heal on 7 scores higher.",
            False,
        ),
        ("action: null", "Expected no action", False),
        ("target: null", "should be null, but is 7", False),
        ("score: 0.802", "should be 0.802, but is 0.8", False),
        ("score: null", "should be null", False),
        ("score: {min: 0.81}", "{min: 0.81}", False),
        ("started: false", "started should be false", False),
        ("outputs: {sky: sunny}", "should be sunny, but is rain", False),
        ("outputs: {at: [1, 2, 3]}", "but is [1, 2, 0]", False),
        ("outputs: {skye: rain}", 'Did you mean "sky"?', False),
        ("values: {half: {7: 0.5}}", "half for 7 should be 0.5, but is 0.4", False),
        ("values: {big: false}", "should be false", False),
        ("action: hael", 'Did you mean "heal"?', True),
        ("score: {minimum: 0}", "bounds such as", True),
        ("values: {hlaf: 1}", 'Did you mean "half"?', True),
        ("values: {half: 0.4}", "a value for each member", True),
        ("values: {half: {8: 0.4}}", 'No member has the id "8"', True),
    ],
)
def test_an_expectation_that_fails_says_how(load, expect, words, is_fault):
    (outcome,) = report_of(load, f"{{{REQUEST}, expect: {{{expect}}}}}").outcomes
    (failure,) = outcome.failures
    assert (failure.line, bool(outcome.faults)) == (2, is_fault)
    assert words in failure.message


def test_a_refused_request_fails_at_its_field(load):
    (failure,) = report_of(load, "{inputs: {x: full}, expect: {action: rest}}").outcomes[0].failures
    assert (failure.column, failure.message) == (20, 'inputs.x: This should be a number, not the text "full".')


def test_steps_carry_inputs_by_name_and_targets_by_group(load):
    steps = [
        f"{{{REQUEST}}}",
        "{inputs: {sky: sunny}, expect: {action: heal, outputs: {x: 0.5, sky: sunny}}}",
        "{targets: {ally: []}, expect: {action: rest, outputs: {sky: sunny}}}",
        "{expect: {action: heal}}",
    ]
    (failure,) = report_of(load, f"{{steps: [{', '.join(steps)}]}}").outcomes[0].failures
    assert failure.message == "Expected heal, but rest (0.5) was chosen. It had no target."


def test_a_scenario_draws_with_seed_zero(load):
    roll = load("outputs: {roll: random()}").decide(seed=0).outputs["roll"]
    brain = load(
        f"outputs: {{roll: random()}}\nscenarios: {{same: {{expect: {{tolerance: 0, outputs: {{roll: {roll}}}}}}}}}"
    )
    assert run_scenarios(brain).outcomes[0].failures == []


def test_what_no_scenario_reached_is_reported(load):
    report = report_of(load, f"{{{REQUEST}, expect: {{action: heal}}}}")
    assert report.unchosen_actions == ["rest", "sing"]
    assert [rule.name for rule in report.unfired_rules] == ["if x > 0.9 then urge is some"]


@pytest.mark.parametrize("expect", ["{}", "{tolerance: 1}", "{outputs: {}}"])
def test_a_scenario_that_expects_nothing_is_a_mistake(problems, expect):
    (problem,) = problems(f"scenarios: {{idle: {{expect: {expect}}}}}")
    assert "tests nothing" in problem.message
