"""Which members a "why not?" asks about."""

from collections.abc import Mapping, Sequence
from typing import Any

from impel.errors import refusal
from impel.tools.analysis.options import position_of
from impel.wording import normalised, quoted, suggest_or_list


def asked_positions(
    action: str, ids: Mapping[str, Sequence[Any]], unnamed: Sequence[Any], named: Mapping[str, Any]
) -> dict[str, int]:
    """By group, in the order of `for`. An id that comes without its group is of the first free one that has it.

    `ids` are those of the action's groups.
    """
    found = {}
    for written, member in named.items():
        if (group := normalised(written)) not in ids:
            raise refusal("targets", f"{action} is not for {quoted(group)}.{suggest_or_list(group, ids)}")
        if (position := position_of(member, ids[group])) is None:
            hint = suggest_or_list(str(member), list(map(str, ids[group])))
            raise refusal(f"targets.{group}", f"There is no {group} {quoted(str(member))}.{hint}")
        found[group] = position
    for member in unnamed:
        free = {group: own for group, own in ids.items() if group not in found}
        places = ((group, at) for group, own in free.items() if (at := position_of(member, own)) is not None)
        if (place := next(places, None)) is None:
            hint = suggest_or_list(str(member), [str(each) for own in free.values() for each in own])
            raise refusal("target", f"{action} has no {'further ' * bool(found)}target {quoted(str(member))}.{hint}")
        found.update([place])
    return {group: found[group] for group in ids if group in found}
