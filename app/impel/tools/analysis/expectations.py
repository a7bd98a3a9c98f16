"""Compares a decision with what a scenario expects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import orjson

from impel.compiler.variables import is_number, read_vector
from impel.runtime.decisions import Decision
from impel.runtime.requests.fields import as_list
from impel.schema.actions import Action
from impel.schema.scenarios import Expectation, LayerExpectation
from impel.syntax.yaml.nodes import Path
from impel.wording import did_you_mean, normalised, quoted, suggest_or_list

_BOUNDS = {"min", "max"}
_Actions: TypeAlias = Mapping[str, Action]
_Options: TypeAlias = Sequence[Mapping[str, Any]]


class Mismatch(NamedTuple):
    """`path` leads from `expect`. A fault is an expectation that no tuning of the brain could meet."""

    path: Path
    message: str
    is_fault: bool = False


def mismatches(expect: Expectation, decision: Decision, actions: _Actions) -> Iterator[Mismatch]:
    assert decision.explain is not None
    options, layers = decision.explain["options"], decision.layers or {}
    yield from _layer(expect, decision.to_dict(), options, actions, expect.tolerance)
    for name, expected in expect.layers.items():
        if name not in layers:
            yield Mismatch(("layers", name), f"There is no layer {quoted(name)}.{suggest_or_list(name, layers)}", True)
            continue
        for path, message, is_fault in _layer(expected, layers[name], options, actions, expect.tolerance):
            yield Mismatch(("layers", name, *path), f"In {name}: {message}", is_fault)
    yield from _section("values", expect.values, decision.explain["values"], expect.tolerance)


def _layer(
    expect: LayerExpectation, reply: Mapping[str, Any], options: _Options, actions: _Actions, tolerance: float
) -> Iterator[Mismatch]:
    given = expect.model_fields_set
    if "action" in given:
        yield from _action(expect.action, reply, options, actions)
    if "target" in given and _id_text(expect.target) != _id_text(reply["target"]):
        yield Mismatch(("target",), f"The target should be {_shown(expect.target)}, but is {_shown(reply['target'])}.")
    yield from _targets(expect.targets, reply, actions)
    for key in ("score", "cost"):
        if key in given:
            yield from _compare((key,), f"The {key}", getattr(expect, key), reply.get(key), tolerance)
    for key, expected in (("started", expect.started), ("held", expect.held)):
        if expected is not None and expected != reply.get(key, False):
            yield Mismatch((key,), f"{key} should be {_shown(expected)}, but is not.")
    if "plan" in given:
        yield from (unknown := _unknown_actions("plan", expect.plan or [], actions))
        if not unknown and (expect.plan or None) != reply.get("plan"):
            yield Mismatch(("plan",), f"The plan should be {_shown(expect.plan)}, but is {_shown(reply.get('plan'))}.")
    yield from _section("outputs", expect.outputs, reply["outputs"], tolerance)


def _targets(wanted: Mapping[str, Any], reply: Mapping[str, Any], actions: _Actions) -> Iterator[Mismatch]:
    groups = actions[reply["action"]].groups if reply["action"] else ()
    chosen = reply.get("targets") or dict.fromkeys(groups, reply["target"])
    known = dict.fromkeys(group for action in actions.values() for group in action.groups)
    for group, member in wanted.items():
        if group not in known:
            yield Mismatch(
                ("targets", group), f"No action is for {quoted(group)}.{suggest_or_list(group, known)}", True
            )
        elif _id_text(member) != _id_text(chosen.get(group)):
            found = f"is {_shown(chosen[group])}" if group in chosen else f"{reply['action'] or 'nothing'} was chosen"
            yield Mismatch(("targets", group), f"The {group} should be {_shown(member)}, but {found}.")


def _section(section: str, wanted: Mapping[str, Any], found: Mapping[str, Any], tolerance: float) -> Iterator[Mismatch]:
    for name, expected in wanted.items():
        if name in found:
            yield from _compare((section, name), name, expected, found[name], tolerance)
        elif expected is not None or section == "values":
            message = f"The decision has no {quoted(name)} among its {section}.{did_you_mean(name, found)}"
            yield Mismatch((section, name), message, is_fault=section == "values")


def _unknown_actions(key: str, names: Sequence[str | None], actions: _Actions) -> list[Mismatch]:
    unknown = (name for name in names if name is not None and name not in actions)
    return [Mismatch((key,), f"There is no action {quoted(n)}.{suggest_or_list(n, actions)}", True) for n in unknown]


def _action(expected: Any, reply: Mapping[str, Any], options: _Options, actions: _Actions) -> Iterator[Mismatch]:
    acceptable = expected if isinstance(expected, list) else [expected]
    yield from (unknown := _unknown_actions("action", acceptable, actions))
    if not unknown and reply["action"] not in acceptable:
        wanted = " or ".join(name or "no action" for name in acceptable)
        found = "nothing" if reply["action"] is None else f"{reply['action']} ({_shown(reply['score'])})"
        yield Mismatch(("action",), f"Expected {wanted}, but {found} was chosen.{_why_not(acceptable, options)}")


def _why_not(acceptable: list[str | None], options: _Options) -> str:
    options = [option for option in options if option["action"] in acceptable]
    if not options:
        return " It had no target." if any(acceptable) else ""
    best = max(options, key=lambda option: (option["available"], option["score"]))
    return f" {best['action']} scored {_shown(best['score'])}, and {best['reason']}."


def _compare(path: Path, name: str, expected: Any, found: Any, tolerance: float) -> Iterator[Mismatch]:
    if isinstance(found, Mapping):
        yield from _compare_members(path, name, expected, found, tolerance)
        return
    if isinstance(found, list) and all(isinstance(tag, str) for tag in found):
        if not isinstance(expected := as_list(expected), list):
            yield Mismatch(path, f"{name} is a set of tags. Expect a list of them.", is_fault=True)
            return
        holds = set(map(_id_text, expected)) == set(found)
    elif isinstance(found, list):
        try:
            holds = all(_is_near(*pair, tolerance) for pair in zip(read_vector(expected), found, strict=True))
        except ValueError as error:
            yield Mismatch(path, str(error), is_fault=True)
            return
    elif isinstance(expected, Mapping):
        if not expected or not expected.keys() <= _BOUNDS or not all(map(is_number, expected.values())):
            yield Mismatch(path, f"{name} has one value. Expect a number, or bounds such as {{min: 0.5}}.", True)
            return
        holds = is_number(found) and expected.get("min", found) <= found <= expected.get("max", found)
    elif isinstance(expected, bool) and is_number(found):
        holds = expected == (found >= 0.5)
    elif is_number(expected) and is_number(found):
        holds = _is_near(expected, found, tolerance)
    else:
        holds = _id_text(expected) == _id_text(found)
    if not holds:
        yield Mismatch(path, f"{name} should be {_shown(expected)}, but is {_shown(found)}.")


def _compare_members(
    path: Path, name: str, expected: Any, found: Mapping[str, Any], tolerance: float
) -> Iterator[Mismatch]:
    by_id = {normalised(member): value for member, value in found.items()}
    if not isinstance(expected, Mapping) or (expected.keys() & _BOUNDS) - by_id.keys():
        example = f"{{{next(iter(by_id), 'id')}: {_shown(expected)}}}"
        yield Mismatch(path, f"{name} has a value for each member. Name one, as in {example}.", is_fault=True)
        return
    for member, value in expected.items():
        if member in by_id:
            yield from _compare((*path, member), f"{name} for {member}", value, by_id[member], tolerance)
        else:
            yield Mismatch(
                (*path, member), f"No member has the id {quoted(member)}.{did_you_mean(member, by_id)}", True
            )


def _is_near(expected: float, found: float, tolerance: float) -> bool:
    # The slack lets 0.501 be within 0.001 of 0.5, as it is on paper.
    return abs(expected - found) <= tolerance * (1 + 1e-9)


def _id_text(member: Any) -> str | None:
    return None if member is None else normalised(str(member))


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_shown(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if value is None or isinstance(value, bool):
        return orjson.dumps(value).decode()
    return f"{value:.8g}" if isinstance(value, float) else str(value)
