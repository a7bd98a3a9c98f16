"""Reads rankings and explanations off the columns of a run. Nothing is computed a second time."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import Any

import numpy as np

from impel.compiler.compiled import CompiledBrain, DeciderStep, GoalNotes, ScoredAction, Site
from impel.compiler.variables import Kind
from impel.ir.program import Outcome, Result
from impel.runtime.deadline import check_deadline
from impel.runtime.explaining.reasons import CHOSEN, OptionReasons
from impel.runtime.explaining.trace import Option, Trace, choice_results
from impel.runtime.requests.fields import path_text
from impel.schema.deciders import Machine, Plan

# Of an action for several groups.
MOST_OPTIONS = 100
_EXPLAINED = ("memory", "value", "output", "set", "activation", "rule")


def ranking_results(compiled: CompiledBrain) -> list[Result]:
    results = [result for each in compiled.actions for result in (each.available, each.committed, each.score)]
    results += [result for step in compiled.deciders for result in (step.asked, step.choice, *step.pulls)]
    return list(dict.fromkeys(results))


def explanation_results(compiled: CompiledBrain) -> list[Result]:
    results = ranking_results(compiled)
    results += [result for layer in compiled.layers for result in choice_results(compiled, layer)]
    results += [result for site in explained_sites(compiled) for result in site.results]
    for action in compiled.actions:
        results += [action.gate, action.aborts, *(result for each in action.considerations for result in each.results)]
    results += [result for conditions in compiled.gate_conditions.values() for _, result in conditions]
    results += [result for fallback in compiled.fallbacks for result in (fallback.has_fired, fallback.has_area)]
    for step in compiled.deciders:
        results += step.draw or ()
        if step.machine:
            results += [step.machine.before, step.machine.after, *step.machine.taken.values()]
        for goal in step.goals:
            results += [goal.applies, goal.is_reached, goal.is_searched, goal.outcome, *goal.steps, *goal.costs]
    return list(dict.fromkeys(results))


def explained_sites(compiled: CompiledBrain) -> Iterator[Site]:
    # What a handler computes belongs to one event, and not to the decision.
    return (site for site in compiled.sites.values() if site.role in _EXPLAINED and site.path[0] != "events")


def rank(compiled: CompiledBrain, trace: Trace, count: int) -> list[dict[str, Any]]:
    """Of the utility decider that chose, in the first layer."""
    steps = [step for step in trace.asked(compiled) if step.layer == 0 and step.kind == "utility"]
    options = (
        (-action.priority, not is_committed, -trace.number(pulls, row), order, row, position)
        for step in steps
        if trace.number(step.choice) >= 0
        for order, (position, pulls) in enumerate(zip(step.actions, step.pulls, strict=True))
        for action in [compiled.actions[position]]
        for row in trace.where(action.available)
        if (is_committed := trace.holds(action.committed, row)) or trace.number(action.score, row) > 0
    )
    best = (trace.option(compiled.actions[position], row) for *_, row, position in nsmallest(count, options))
    return [{"action": each.action.name, **each.keys, "score": each.score} for each in best]


def explained_values(compiled: CompiledBrain, trace: Trace) -> dict[str, Any]:
    sites = explained_sites(compiled)
    return {site.name: _value(trace, site) for site in sites if site.role in ("memory", "value", "output")}


def explain(compiled: CompiledBrain, trace: Trace) -> dict[str, Any]:
    sets: dict[str, dict[str, Any]] = {}
    rules = []
    for site in explained_sites(compiled):
        if site.role in ("set", "activation"):
            sets.setdefault(site.owner, {})[site.name] = _value(trace, site)
        elif site.role == "rule":
            rules.append({"rule": site.name, "path": path_text(site.path), "degree": _value(trace, site)})
    left_out = {each.name: count for each in compiled.actions if (count := _count_left_out(each, trace))}
    return {
        "values": explained_values(compiled, trace),
        "options": explained_options(compiled, trace),
        **({"options_left_out": left_out} if left_out else {}),
        "sets": sets,
        "rules": rules,
        "defaults": list(defaults_taken(compiled, trace)),
        "path": [explained_step(compiled, trace, step) for step in trace.asked(compiled)],
    }


def explained_options(compiled: CompiledBrain, trace: Trace) -> list[dict[str, Any]]:
    reasons = OptionReasons(compiled, trace)
    return [
        explained_option(trace.option(action, row), trace, reasons)
        for action in compiled.actions
        for row in _listed_rows(action, trace, reasons.chosen_rows(action))
    ]


def explained_option(option: Option, trace: Trace, reasons: OptionReasons) -> dict[str, Any]:
    reason = reasons.on(option)
    return {
        "action": option.action.name,
        **option.keys,
        "score": option.score,
        # One layer may choose it while another is committed to it elsewhere.
        "available": option.is_available or reason == CHOSEN,
        "reason": reason,
        "considerations": _considerations(option, trace),
    }


def _count_left_out(action: ScoredAction, trace: Trace) -> int:
    return max(trace.members.count(action.domain) - MOST_OPTIONS, 0) if len(action.definition.groups) > 1 else 0


def _listed_rows(action: ScoredAction, trace: Trace, chosen: set[int]) -> Sequence[int]:
    """All in their order, or else the best."""
    check_deadline()
    if _count_left_out(action, trace):
        return best_rows(action, trace, chosen, MOST_OPTIONS)
    return range(trace.members.count(action.domain))


def best_rows(action: ScoredAction, trace: Trace, chosen: set[int], count: int) -> list[int]:
    """The chosen, then the available from the best down, then the rest."""
    available, scores = trace.rows(action.available), trace.rows(action.score)
    if len(scores) < 2:
        return list(range(len(scores)))
    is_open, losses = np.asarray(available) >= 0.5, -np.asarray(scores)
    rows = sorted(chosen)
    for some in (np.flatnonzero(is_open), np.flatnonzero(~is_open)):
        if len(rows) < count:
            if len(some) > count:
                some = some[losses[some] <= np.partition(losses[some], count)[count]]
            ranked = some[np.argsort(losses[some], kind="stable")[:count]].tolist()
            rows += [row for row in ranked if row not in chosen]
    return rows[:count]


def explained_step(compiled: CompiledBrain, trace: Trace, step: DeciderStep) -> dict[str, Any]:
    choice, decider = int(trace.number(step.choice)), step.definition
    explained: dict[str, Any] = {"path": path_text(step.path), "decider": step.kind}
    explained["action"] = compiled.actions[choice].name if choice >= 0 else None
    if layer := compiled.layers[step.layer].name:
        explained["layer"] = layer
    if step.use:
        explained["use"] = step.use
    if step.machine and isinstance(decider, Machine):
        before, after = (int(trace.number(result)) for result in (step.machine.before, step.machine.after))
        states = list(decider.states)
        explained |= {
            "machine": decider.machine,
            "state": states[after],
            "was": states[before] if before >= 0 else None,
        }
        taken = (path_text(path) for path, result in step.machine.taken.items() if trace.holds(result))
        explained["transition"] = next(taken, None)
    if step.goals:
        texts = [goal.reach for goal in decider.goals] if isinstance(decider, Plan) else [decider.maximize]  # type: ignore[union-attr]
        explained["goals"] = [
            {"goal": text, **_explained_goal(compiled, trace, goal, step.kind == "plan")}
            for text, goal in zip(texts, step.goals, strict=True)
        ]
    return explained


def _explained_goal(compiled: CompiledBrain, trace: Trace, goal: GoalNotes, has_costs: bool) -> dict[str, Any]:
    count = int(trace.number(goal.outcome))
    if not trace.holds(goal.is_searched):
        outcome = "not tried" if not trace.holds(goal.is_reached) else "reached already"
        return {"outcome": outcome if trace.holds(goal.applies) else "does not apply", "steps": []}
    steps = [
        {"action": compiled.actions[int(trace.number(step))].name, "total": trace.number(cost) if has_costs else None}
        for step, cost in zip(goal.steps[: max(count, 0)], goal.costs, strict=False)
    ]
    if count < Outcome.NO_PLAN:
        return {"outcome": "gave up", "reason": f"The search reached {goal.limits[Outcome(count)]}", "steps": []}
    return {"outcome": "planned" if steps else "no plan", "steps": steps}


def _considerations(option: Option, trace: Trace) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "value": value, "scaled": scaled, "score": score} | ({"use": each.use} if each.use else {})
        for each in option.action.considerations
        for value, scaled, score in [[trace.rows(result)[option.member] for result in each.results]]
    ]


def _value(trace: Trace, site: Site) -> Any:
    check_deadline()
    columns = [trace.rows(result) for result in site.results]
    if site.kind in (Kind.NUMBER, Kind.TRUTH):
        return trace.members.by_id(site.domain, columns[0])
    return trace.members.by_id(site.domain, [trace.members.value(site, row) for row in zip(*columns, strict=True)])


def defaults_taken(compiled: CompiledBrain, trace: Trace) -> Iterator[dict[str, Any]]:
    for output, keeps_last, fired, area in compiled.fallbacks:
        for row, (has_fired, has_area) in enumerate(zip(trace.rows(fired), trace.rows(area), strict=True)):
            if not has_area:
                cause = "its shape has no area" if has_fired else "no rule fired"
                yield {
                    "output": output,
                    **trace.members.target_keys(fired.domain, row),
                    "reason": f"{cause}, so it took its {'last value or ' * keeps_last}default",
                }
