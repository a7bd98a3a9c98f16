import pytest

import impel
from impel.runtime.brain import blueprint_of
from impel.tools.analysis.scenarios import run_scenarios

BASE = """
actions: {rest: {score: 0.5}, run: {score: 0.25}}
scenarios:
  shared: {inherit: true, expect: {action: rest, score: 0.5}}
  private: {expect: {action: rest}}
"""


def titles(brain):
    return list(blueprint_of(brain).definition.scenarios)


def test_only_a_marked_scenario_runs_in_descendants(write, load):
    write(BASE, "base")
    write("extends: base\nscenarios: {middling: {expect: {action: rest}}}", "middle")
    assert titles(load("extends: middle\nscenarios: {own: {expect: {action: rest}}}")) == ["own", "shared"]
    assert titles(load("extends: middle")) == titles(load("extends: middle\nscenarios:")) == ["shared"]


def test_all_of_an_abstract_brains_scenarios_are_inherited_but_not_its_being_abstract(write, load):
    write("abstract: true" + BASE, "base")
    write("extends: base", "middle")
    brain = load("extends: middle")
    assert titles(brain) == ["shared", "private"]
    assert not blueprint_of(brain).definition.abstract


def test_a_scenario_is_replaced_whole(write, load):
    write(BASE, "base")
    text = "extends: base\nactions: {run: {score: 0.75}}\n"
    assert [len(each.failures) for each in run_scenarios(load(text)).outcomes] == [2]
    replaced = load(text + "scenarios: {shared: {expect: {action: run}}}")
    assert [each.failures for each in run_scenarios(replaced).outcomes] == [[]]


@pytest.mark.parametrize(
    ("scenarios", "left"),
    [
        ("{shared: null}", []),
        ("null", []),
        ("{shared: {expect: {action: rest}}}", []),
        ("{shared: {inherit: true, expect: {action: rest}}}", ["shared"]),
    ],
)
def test_what_a_brain_drops_or_replaces_is_so_for_its_descendants(write, load, scenarios, left):
    write(BASE, "base")
    impel.load(write(f"extends: base\nscenarios: {scenarios}", "middle"))
    write("extends: base", "other")
    assert titles(load("extends: middle")) == titles(load("extends: [middle, other]")) == left


def test_one_parents_private_scenario_leaves_anothers_of_the_same_title_alone(write, load):
    write(BASE, "base")
    write("actions: {hide: {}}\nscenarios: {shared: {expect: {action: hide}}}", "other")
    assert blueprint_of(load("extends: [base, other]")).definition.scenarios["shared"].expect.action == "rest"


@pytest.mark.parametrize(
    ("title", "hint"),
    [
        ("shard", 'Did you mean "shared"?'),
        ("private", 'The one in base has no "inherit: true", so it runs only there.'),
    ],
)
def test_dropping_what_is_not_inherited_is_a_mistake(write, load, title, hint):
    write(BASE, "base")
    with pytest.raises(impel.ContentError) as refusal:
        load(f"extends: base\nscenarios:\n  {title}: null")
    [problem] = refusal.value.problems
    assert (problem.line, problem.column) == (3, 3)
    assert problem.message == f'null drops an inherited scenario, but none called "{title}" is inherited. {hint}'


def test_neither_key_changes_a_descendants_revision(write, load):
    write(BASE.replace("inherit: true, ", ""), "base")
    before = load("extends: base").revision
    write("abstract: true" + BASE, "base")
    assert load("extends: base").revision == before
