"""What the tools say of named considerations and deciders."""

import re

import pytest

from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.comparing import wording
from impel.tools.analysis.comparing.diff import diff
from impel.tools.analysis.comparing.report import report
from impel.tools.analysis.scenarios import run_scenarios
from impel.tools.analysis.why.answer import why_not

INPUTS = "inputs: {gap: {range: [0, 100], default: 80}, armed: {type: bool, default: true}}\n"
FIGHTER = f"""{INPUTS}considerations:
  near: {{input: gap, range: [100, 0]}}
actions:
  stab: {{consider: {{closeness: near}}}}
  wait: {{weight: 0.5}}
deciders:
  melee:
    machine: stance
    states:
      guard: {{do: wait, transitions: [{{if: gap < 90, to: lunge}}]}}
      lunge: {{do: {{utility: all}}, transitions: [{{if: gap > 95, to: guard}}]}}
decide: {{if: armed, then: melee, else: melee}}
"""


def test_an_explanation_has_each_use_at_its_own_place(load):
    explain = load(FIGHTER).decide({"armed": False}, explain=True).explain
    assert [(each["path"], each.get("use")) for each in explain["path"]] == [
        ("decide", None),
        ("decide.else", "melee"),
        ("decide.else.states.lunge.do", None),
    ]
    (closeness,) = explain["options"][0]["considerations"]
    assert (closeness["name"], closeness["use"]) == ("closeness", "near")


@pytest.mark.parametrize(
    ("gap", "phrase"),
    [(80, "closeness (a use of near), which scores 0.2"), (99, "state guard (in melee, as decide.then uses it)")],
)
def test_why_names_the_use(load, gap, phrase):
    assert phrase in why_not(load(FIGHTER), {"inputs": {"gap": gap}}, "stab")["reason"]


def warned(brain, code):
    return [(each.line, each.message) for each in warnings_of(brain) if each.code == code]


def with_decider(decider):
    return f"""{INPUTS}actions: {{stab: {{}}, wait: {{}}}}
deciders:
  melee: {decider}
decide: {{if: gap < 50, then: melee, else: melee}}
"""


def test_a_rule_is_dead_only_if_it_is_so_in_every_use(load):
    rules = with_decider("{rules: [{if: LIMIT, then: stab}, {then: wait}]}")
    assert warned(load(rules.replace("LIMIT", "gap < 20")), "rule_never_fires") == []
    assert [line for line, _ in warned(load(rules.replace("LIMIT", "gap < -1")), "rule_never_fires")] == [4]


@pytest.mark.parametrize(
    ("code", "decider", "ending"),
    [
        ("self_comparison", "{if: gap < gap, then: stab, else: wait}", "something else?"),
        ("division_by_zero", "{if: gap * floor(gap % 2) / floor(gap % 2) > 9, then: stab, else: wait}", ""),
        (
            "stale_ending",
            "{machine: m, states: {a: {do: {if: done(stab), then: wait, else: stab}, transitions: [{to: a}]}}}",
            "only this visit counts.",
        ),
    ],
)
def test_a_fault_in_a_decider_that_is_used_twice_is_told_once(load, code, decider, ending):
    ((line, message),) = warned(load(with_decider(decider)), code)
    assert line == 4
    assert message.endswith(ending)


def test_a_fault_of_one_use_names_it(load):
    text = with_decider("{if: done(stab), then: wait, else: stab}").replace(
        "then: melee", "then: {machine: m, states: {a: {do: melee, transitions: [{if: armed, to: a}]}}}"
    )
    ((line, message),) = warned(load(text), "stale_ending")
    assert line == 4
    assert message.endswith("This holds where melee is used at decide.then.states.a.do.")


@pytest.mark.parametrize(("second", "lines"), [("near", [3]), ("{use: near, range: [0, 100]}", [5])])
def test_a_flat_consideration_is_told_at_its_name_only_if_every_use_is_flat(load, second, lines):
    text = f"{INPUTS}considerations:\n  near: {{input: gap, range: [-9, -1]}}\nactions:\n"
    text += f"  stab: {{consider: [near]}}\n  wait: {{consider: [{second}]}}"
    assert [line for line, _ in warned(load(text), "flat_curve")] == lines


@pytest.mark.parametrize(
    ("name", "kind"), [("near", "consideration"), ("melee", "decider"), ("lunge", "state"), ("gap", "input")]
)
def test_a_rename_in_or_of_a_part_is_no_change(load, name, kind):
    found = diff(load(FIGHTER, "old"), load(re.sub(rf"\b{name}\b", "other", FIGHTER), "new"))
    assert [each["kind"] for each in found["renames"]] == [kind]
    assert wording.headline(found) == "No change: only names differ."


def test_naming_a_part_is_no_change_and_changing_it_is_one(load):
    inline = FIGHTER.replace("closeness: near", "closeness: {input: gap, range: [100, 0]}")
    inline = re.sub(r"considerations:\n.*\n", "", inline)
    assert diff(load(inline, "old"), load(FIGHTER, "new"))["changed_share"] == 0
    assert diff(load(FIGHTER, "old"), load(FIGHTER.replace("[100, 0]", "[20, 0]"), "new"))["changed_share"] > 0.1


def test_a_report_is_that_of_the_brain_written_out(load):
    utility = "{utility: all, select: weighted}"
    named = with_decider(utility)
    inline = re.sub(r"deciders:\n.*\n", "", named).replace("melee", utility)
    first, second = (re.sub(r"'[0-9a-f]{12}'", "", str(report([load(each)]))) for each in (named, inline))
    assert first == second


@pytest.mark.parametrize(("limit", "holds"), [(100, True), (30, False)])
def test_an_invariant_is_tried_on_every_use(load, limit, holds):
    text = with_decider(f"{{if: gap <= {limit}, then: stab, else: wait}}")
    text += "scenarios: {stabs: {always: {if: 50 < gap <= 100, expect: {action: stab}}}}"
    (outcome,) = run_scenarios(load(text)).outcomes
    assert (not outcome.failures) == holds
