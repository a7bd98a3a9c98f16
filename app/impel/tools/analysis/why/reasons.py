"""Says what stopped an action."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from impel.compiler.compiled import CompiledBrain, DeciderStep
from impel.runtime.explaining.explanations import explained_option, explained_step
from impel.runtime.explaining.reasons import OptionReasons
from impel.runtime.explaining.trace import Option, Trace
from impel.runtime.requests.fields import path_text
from impel.schema.deciders import Branch, Machine, Rules, Switch
from impel.wording import listed, quoted

_Explained = Mapping[str, Any]


def reason_for(compiled: CompiledBrain, trace: Trace, position: int, row: int | None) -> str:
    """`row` is that of its option, if it has any."""
    action = compiled.actions[position]
    if row is None:
        groups = action.definition.groups
        empty = [each for each in groups if not trace.members.ids[compiled.group_names.index(each)]]
        lack = "none" if len(groups) == 1 else f"no {listed(empty, 'or')}"
        return f"{action.name} is for each {listed(groups)}, and there is {lack}."
    name, reasons = trace.option(action, row), OptionReasons(compiled, trace)
    option = explained_option(name, trace, reasons)
    asked = {path_text(step.path): explained_step(compiled, trace, step) for step in trace.asked(compiled)}
    steps = [step for step in compiled.deciders if position in step.actions]
    causes = []
    if not steps:
        causes.append("no decider lists it")
    elif not any(path_text(step.path) in asked for step in steps):
        causes.append(" and ".join(dict.fromkeys(_not_asked(compiled.deciders, step, asked) for step in steps)))
    if not causes or not option["available"]:
        causes.append(_lost(option, filter(None, (trace.chosen(compiled, layer) for layer in compiled.layers))))
    cuts = dict.fromkeys(cut for step in steps for cut in _cut_searches(asked.get(path_text(step.path), {})))
    return " ".join([f"{name} was not chosen: {', and '.join(causes)}.", *cuts])


def _cut_searches(step: _Explained) -> Iterator[str]:
    """Nobody knows whether those had a plan that begins with the action."""
    for goal in (each for each in step.get("goals", ()) if each["outcome"] == "gave up"):
        sought = f"The search for the goal {quoted(goal['goal'])}" if step["decider"] == "plan" else "The lookahead"
        yield sought + goal["reason"].removeprefix("The search")


def _lost(option: _Explained, chosen: Iterable[Option]) -> str:
    reason = str(option["reason"])
    if reason.endswith(" scores higher"):
        winner = next((each for each in chosen if reason == f"{each} scores higher"), None)
        reason += f", {winner.score:.3g} against {option['score']:.3g}" if winner else ""
    elif reason != "its score is not above 0":
        return reason
    if weakest := min(option["considerations"], key=lambda each: each["score"], default=None):
        use = f" (a use of {weakest['use']})" if weakest.get("use", weakest["name"]) != weakest["name"] else ""
        reason += f"; its weakest consideration is {weakest['name']}{use}, which scores {weakest['score']:.3g}"
        reason += f" at {weakest['value']:.4g}"
    return reason


def _not_asked(deciders: Sequence[DeciderStep], listing: DeciderStep, asked: Mapping[str, _Explained]) -> str:
    """The innermost decider that was asked went another way."""
    around = [
        step for step in deciders if listing.path[: len(step.path)] == step.path and path_text(step.path) in asked
    ]
    if not around:
        return "its layer was not due to decide"
    used = next((each for each in reversed(around) if each.use), None)
    place = f" (in {used.use}, as {path_text(used.path)} uses it)" if used else ""
    return _other_way(around[-1], listing, asked) + place


def _other_way(step: DeciderStep, listing: DeciderStep, asked: Mapping[str, _Explained]) -> str:
    decider, way, went = step.definition, listing.path[len(step.path) :], asked[path_text(step.path)]
    if isinstance(decider, Machine):
        return f"it belongs to the state {way[1]}, and {decider.machine} is in the state {went['state']}"
    if isinstance(decider, Branch):
        return (
            f"its branch was not taken, since {quoted(decider.if_)} {'does not hold' if way[0] == 'then' else 'holds'}"
        )
    if isinstance(decider, Switch):
        fact = f"is not {way[1]}" if way[0] == "cases" else "has a case of its own"
        return f"its branch was not taken, since {decider.switch} {fact}"
    if isinstance(decider, Rules):
        index = int(way[1])
        earlier = (asked.get(path_text((*step.path, "rules", each, "then")), {}).get("action") for each in range(index))
        if chosen := next(filter(None, earlier), None):
            return f"its branch was not taken, since an earlier rule chose {chosen}"
        return f"its branch was not taken, since {quoted(decider.rules[index].if_ or '')} does not hold"
    return f"it is only the fallback, and {went['action']} was chosen"
