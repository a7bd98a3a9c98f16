import pytest
import yaml

import impel
from impel.errors import ContentError, ImpelError
from impel.syntax.yaml import reader
from impel.tools.tuning.goals.imitation import ImitationGoal
from impel.tools.tuning.goals.scenarios import ScenarioGoal
from tests.tools.tuning.subjects import COWARD, candidates_of, recording_of, tuned

pytestmark = pytest.mark.usefixtures("one_core")


def for_scenarios(file, *selectors, **options):
    candidates = candidates_of(file, *selectors)
    return tuned(candidates, ScenarioGoal(candidates.blueprint, 0), **options)


def test_scenarios_are_passed_with_no_idle_change_and_no_yaml(write, monkeypatch):
    candidates = candidates_of(write(COWARD), "actions.flee", "actions.eat")
    goal = ScenarioGoal(candidates.blueprint, 0)
    monkeypatch.setattr(reader, "yaml", None)
    monkeypatch.setattr(yaml, "parse", None)
    with pytest.raises(AttributeError):
        impel.load(write(COWARD))
    progress, result = tuned(candidates, goal)
    assert len(progress.history) < 30
    assert (result["original"]["mean"], result["tuned"]["mean"], result["verdict"]) == (1, 2, "better")
    (change,) = result["changes"]
    assert change["name"] == "actions.flee.weight"
    assert 1.85 < change["new"] < 1.95


@pytest.mark.parametrize("expect", ["{action: flee}", "{score: 0.9}", "{outputs: {speed: {min: 9}}}"])
def test_a_nearer_miss_is_fitter_but_never_as_fit_as_a_pass(write, expect):
    text = f"""
        values: {{urge: 0.1}}
        outputs: {{speed: urge * 10}}
        actions: {{flee: {{score: urge}}, fight: {{weight: {0.8 if "action" in expect else 0.01}}}}}
        scenarios: {{it: {{expect: {expect}}}}}
    """
    candidates = candidates_of(write(text), "values.urge=0:1")
    goal = ScenarioGoal(candidates.blueprint, 0)
    far, near, nearer, there = (goal.score(candidates.lowered((urge,)), 0) for urge in (0.1, 0.4, 0.7, 0.9))
    assert far.fitness < near.fitness < nearer.fitness < there.fitness == 1
    assert (nearer.measure, there.measure) == (0, 1)


def test_invariants_count_too(write):
    text = COWARD.split("scenarios")[0] + "scenarios: {it: {always: {if: danger > 40, expect: {action: flee}}}}"
    _, result = for_scenarios(write(text), "actions.flee.weight", population=6)
    assert (result["original"]["mean"], result["tuned"]["mean"]) == (0, 1)
    assert result["changes"][0]["new"] >= 1.25


def test_where_nothing_helps_nothing_changes(write):
    _, result = for_scenarios(write(COWARD), "actions.eat", generations=3)
    assert (result["changes"], result["verdict"]) == ([], "same")
    assert result["remarks"] == [
        "Nothing better than the brain's own numbers was found.",
        'It still fails 1 scenario: "flees early".',
    ]


def test_hopeless_searches_are_refused(write):
    with pytest.raises(ContentError, match='There is no action "fly"'):
        for_scenarios(write(COWARD.replace("action: flee", "action: fly")), "actions")
    with pytest.raises(ImpelError, match="has no scenarios"):
        for_scenarios(write("actions: {wait: }"), "actions")
    with pytest.raises(ImpelError, match="No candidate within these bounds"):
        for_scenarios(write(COWARD + "decide: {utility: all}"), "decide.inertia=-2:-1")


def test_a_teachers_choices_are_learnt_and_the_scenarios_that_this_breaks_are_named(write, load):
    teacher = load(COWARD.replace("weight: 0.5", "weight: 0.2"), "teacher")
    candidates = candidates_of(write(COWARD), "actions.fight")
    _, result = tuned(candidates, ImitationGoal(candidates, recording_of(teacher), 0), generations=8)
    assert result["changes"][0]["new"] == pytest.approx(0.2, abs=0.02)
    assert result["original"]["mean"] < 85 < 95 <= result["tuned"]["mean"]
    assert result["trial"] == "40 decisions of 2 agents that it did not train on"
    assert result["broken_scenarios"] == ["but not too early"]


def test_outputs_are_imitated_and_one_agents_last_samples_are_held_out(write, load):
    text = "inputs: {gap: {range: [0, 100]}}\noutputs: {speed: gap * %s + %s}"
    entries = recording_of(load(text % (0.3, 8), "teacher"), agents=1)
    for entry in entries[-4:]:
        entry["reply"]["outputs"]["speed"] = entry["request"]["inputs"]["gap"] * 0.5 + 5
    candidates = candidates_of(write(text % (0.5, 5)), "outputs")
    _, result = tuned(candidates, ImitationGoal(candidates, entries, 0))
    assert [each["new"] for each in result["changes"]] == pytest.approx([0.3, 8], rel=0.15)
    assert (result["original"]["mean"], result["verdict"]) == (100, "worse")
    assert result["remarks"] == ["The tuned brain is worse than the original."]


def test_a_recording_that_does_not_fit_is_explained(write, load):
    candidates = candidates_of(write(COWARD), "actions")
    with pytest.raises(
        ImpelError, match=r"gives 0. brain refuses 200 recorded requests: inputs.danger: This is missing"
    ):
        ImitationGoal(candidates, recording_of(load("inputs: {gap: }\nactions: {flee: }", "other")), 0)
    with pytest.raises(ImpelError, match="no action or output in common"):
        ImitationGoal(candidates, recording_of(load("inputs: {danger: , hunger: }\nactions: {nap: }", "other")), 0)


def test_samples_that_the_numbers_cannot_sway_do_not_flatter_a_brain(write, load):
    text = """
        inputs: {danger: {range: [0, 100]}}
        actions: {flee: {weight: %s}, fight: {weight: 0.5}, sleep: {when: danger < 80, priority: 1}}
    """
    entries = recording_of(load(text % 1, "teacher"))
    awake = sum(entry["reply"]["action"] != "sleep" for entry in entries)
    candidates = candidates_of(write(text % 0), "actions.flee")
    goal = ImitationGoal(candidates, entries, 0)
    assert goal.remarks == [f"These numbers affect {awake} of 200 recorded decisions. Only those count."]
    assert goal.score(candidates.blueprint, 0).measure == 0
    with pytest.raises(ImpelError, match="affect 0 of 200"):
        ImitationGoal(candidates_of(write(text % 0), "actions.flee=0:0.4"), entries, 0)


AIMING = """
    values: {bias: 0.1}
    targets: {enemy: {threat: {}}}
    tables: {spell: {columns: {power: {}}, rows: {bolt: {power: 2}, spark: {power: 1}}}}
    actions: {cast: {for: [spell, enemy], score: spell.power * (0.8 if enemy.threat > 0 else bias)}}
"""


@pytest.mark.parametrize("count", [1, 120])
def test_a_nearer_miss_of_the_expected_targets_is_fitter(write, count):
    enemies = [*({"id": n, "threat": 1} for n in range(count)), {"id": "meek", "threat": 0}]
    scenario = {"targets": {"enemy": enemies}, "expect": {"targets": {"enemy": "meek"}}}
    candidates = candidates_of(write(f"{AIMING}    scenarios: {{it: {scenario}}}"), "values.bias=0:1")
    goal = ScenarioGoal(candidates.blueprint, 0)
    far, near, there = (goal.score(candidates.lowered((bias,)), 0) for bias in (0.1, 0.3, 0.9))
    assert far.fitness < near.fitness < there.fitness == 1


def test_imitation_agrees_only_on_all_of_the_targets(write):
    played = impel.load(write(AIMING.replace("0.1", "0.9"), "played"))
    request = {"targets": {"enemy": [{"id": "bold", "threat": 1}, {"id": "meek", "threat": 0}]}}
    entries = [{"request": request | {"id": n}, "reply": played.decide(**request).to_dict()} for n in range(20)]
    candidates = candidates_of(write(AIMING), "values.bias=0:1")
    goal = ImitationGoal(candidates, entries, 0)
    far, near, there = (goal.score(candidates.lowered((bias,)), 0) for bias in (0.1, 0.7, 0.9))
    assert far.fitness < near.fitness < there.fitness
    assert (near.measure, there.measure) == (0, 100)
