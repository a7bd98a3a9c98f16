"""Remarks on what two versions of a brain take and return."""

from collections.abc import Iterator

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Input, Kind
from impel.tools.analysis.comparing.differences import type_of
from impel.wording import listed


def changes_of_form(old: CompiledBrain, new: CompiledBrain) -> Iterator[str]:
    """What the game must change for, and what made-up situations cannot show."""
    before, after = _variables(old), _variables(new)
    came, gone = [name for name in after if name not in before], [name for name in before if name not in after]
    required = {name for name, each in before.items() if each.is_required}
    if needed := [name for name, each in after.items() if each.is_required and name not in required]:
        yield f"The game must now send {listed(needed)}."
    if came and gone:
        difference = f"Only the old version reads {listed(gone)}, and only the new {listed(came)}."
        yield f"{difference} They were compared as different inputs."
    for name in (each for each in after if each in before):
        if name not in required and not after[name].is_required and after[name].default != before[name].default:
            yield f"The default of {name} changed. That matters only where the game leaves it out."
        if differing := sorted(set(after[name].choices) ^ set(before[name].choices)):
            noun = "tag" if after[name].kind is Kind.TAGS else "value"
            yield f"Only one version knows {listed(differing)} as a {noun} of {name}, so that was not tried."
    groups = {each.name: each.definition.groups for each in old.actions}
    for action in new.actions:
        if (was := groups.get(action.name, now := action.definition.groups)) != now:
            yield f"{action.name} {_aimed('was', was)}, and {_aimed('is now', now)}. The game is told other targets."
    outputs = [{(each.name, type_of(each)) for each in compiled.outputs} for compiled in (old, new)]
    if differing := sorted({name for name, _ in outputs[0] ^ outputs[1]}):
        yield f"These outputs were added, removed or changed in type: {listed(differing)}."


def _aimed(verb: str, groups: tuple[str, ...]) -> str:
    return f"{verb} for {listed(groups) or 'no group'}"


def _variables(compiled: CompiledBrain) -> dict[str, Input]:
    owners = [("", compiled.inputs), *((group.name, group.inputs) for group in compiled.groups)]
    owners += [(name, handler.fields) for name, handler in compiled.handlers.items()]
    return {f"{owner}.{each.name}".lstrip("."): each for owner, variables in owners for each in variables}
