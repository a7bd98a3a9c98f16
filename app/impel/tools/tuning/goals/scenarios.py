"""Passing the brain's scenarios."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import dist, inf
from typing import Any

from impel.compiler.variables import is_number, read_vector
from impel.errors import ContentError, RequestError, SettingError, printable
from impel.runtime.brain import Blueprint, Brain, blueprint_of
from impel.runtime.decisions import Decision
from impel.schema.scenarios import Expectation, Scenario
from impel.syntax.patching.values import value_at
from impel.tools.analysis.expectations import Mismatch, mismatches
from impel.tools.analysis.invariants import counterexample
from impel.tools.analysis.options import best_score, members_in
from impel.tools.analysis.replay import Replayer
from impel.tools.analysis.scenarios import run_scenarios
from impel.tools.analysis.steps import requests_of
from impel.tools.tuning.goals.goal import Goal, Score, credit, digest, nearness


class ScenarioGoal(Goal):
    """A case is the seed that invariants make their situations from."""

    label = "passed"

    def __init__(self, blueprint: Blueprint, seed: int) -> None:
        if not (scenarios := blueprint.definition.scenarios):
            raise SettingError(printable(f"{blueprint.name} has no scenarios to pass."))
        for outcome in run_scenarios(Brain(blueprint), seed).outcomes:
            faults = {fault.message for fault in outcome.faults}
            if hopeless := [failure for failure in outcome.failures if failure.message in faults]:
                raise ContentError(hopeless)
        self.training, self.held_out = [seed], [seed + 1]
        self.trial = "the scenarios that it trained on"
        if any(each.always for each in scenarios.values()):
            self.trial += ", with fresh situations for the invariants"
        self.perfect = len(scenarios)
        self.identity = digest(
            [(title, each.model_dump(exclude_unset=True, warnings=False)) for title, each in scenarios.items()]
        )

    def score(self, blueprint: Blueprint, case: int) -> Score:
        brain, scenarios = Brain(blueprint), blueprint.definition.scenarios
        played = [list(_distances(brain, each)) for each in scenarios.values() if not each.always]
        misses = [1 / (1 + sum(distances)) for distances in played if distances]
        passed = len(played) - len(misses)
        # An invariant takes thousands of decisions, so in training it waits until all else passes.
        if not misses or case in self.held_out:
            invariants = [title for title, each in scenarios.items() if each.always]
            passed += sum(not counterexample(blueprint, title, case)[0] for title in invariants)
        return Score(passed + credit(misses), passed)


def _distances(brain: Brain, scenario: Scenario) -> Iterator[float]:
    """From 0 to 1, for each expectation that is not met."""
    state, actions = None, blueprint_of(brain).definition.actions
    for step, _, request in requests_of(scenario, ()):
        try:
            decision = brain.decide(**(asked := {"state": state, **request}), explain=True)
        except RequestError:
            yield 1.0
            return
        if step.expect:
            for each in mismatches(step.expect, decision, actions):
                yield _distance(step.expect, decision, each, partial(_best_wanted, brain, asked, decision))
        state = decision.state


def _distance(
    expect: Expectation,
    decision: Decision,
    mismatch: Mismatch,
    wanted_score: Callable[[Mapping[str, Any]], float | None],
) -> float:
    assert decision.explain is not None
    expected: Any = expect.model_dump(exclude_unset=True, warnings=False)
    reply: Any = {**decision.to_dict(), "values": decision.explain["values"]}
    path = mismatch.path
    if path[0] == "layers":
        expected, reply, path = value_at(expected, path[:2]), value_at(reply, path[:2]), path[2:]
    if path[0] in ("action", "target", "targets"):
        return 1 - nearness(wanted_score(expected), reply["score"])
    return _how_far(value_at(expected, path), value_at(reply, path))


def _best_wanted(
    brain: Brain, request: Mapping[str, Any], decision: Decision, expected: Mapping[str, Any]
) -> float | None:
    assert decision.explain is not None
    compiled = (blueprint := blueprint_of(brain)).compiled
    names = expected["action"] if isinstance(expected.get("action"), list) else [expected.get("action")]
    actions = {each.name: each for each in compiled.actions if "action" not in expected or each.name in names}

    def is_wanted(option: Mapping[str, Any]) -> bool:
        groups = actions[option["action"]].definition.groups
        own, wanted = members_in(option, groups), members_in(expected, groups)
        is_aimed_right = "target" not in expected or (expected["target"] is None) == (not groups)
        return is_aimed_right and all(group in own and str(own[group]) == str(wanted[group]) for group in wanted)

    options = (each for each in decision.explain["options"] if each["available"] and each["action"] in actions)
    scores = [each["score"] for each in options if is_wanted(each)]
    if not scores and (
        cut := [actions[each] for each in decision.explain.get("options_left_out", ()) if each in actions]
    ):
        _, rows = Replayer(blueprint, [result for each in cut for result in (each.available, each.score)]).replay(
            request
        )
        scores = [score for each in cut if (score := best_score(compiled, request, each, expected, rows)) is not None]
    return max(scores, default=0.0 if "action" in expected and None in names else None)


def _how_far(expected: Any, found: Any) -> float:
    if isinstance(found, list) and all(map(is_number, found)):
        try:
            gap = dist(read_vector(expected), found)
        except ValueError:
            return 1.0
        return gap / (gap + 1)
    if isinstance(expected, bool):
        expected = 0.5
    if isinstance(expected, Mapping) and is_number(found):
        expected = min(max(found, expected.get("min", -inf)), expected.get("max", inf))
    if not (is_number(expected) and is_number(found)):
        return 1.0
    gap = abs(expected - found)
    return float(gap / (gap + max(abs(expected), 1.0)))
