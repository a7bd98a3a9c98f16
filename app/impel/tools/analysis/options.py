"""Finds an action's options by their members, in one request."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.ir.program import Result
from impel.runtime.combinations import Combinations
from impel.runtime.requests.fields import as_list, with_normalised_keys
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.samples import ids_in
from impel.wording import normalised


def sent_ids(compiled: CompiledBrain, request: Mapping[str, Any]) -> list[list[Any]]:
    """For each group of a valid request."""
    targets = with_normalised_keys(request.get("targets") or {})
    return [ids_in(as_list(targets.get(group.name) or [])) for group in compiled.groups]


def position_of(member: Any, ids: Sequence[Any]) -> int | None:
    texts = [normalised(str(each)) for each in ids]
    return texts.index(text) if (text := normalised(str(member))) in texts else None


def members_in(choice: Mapping[str, Any], groups: Sequence[str]) -> dict[str, Any]:
    """By group, those that a reply, an option or an expectation names, given the groups of its action."""
    first = {} if choice.get("target") is None else dict.fromkeys(groups[:1], choice["target"])
    return first | dict(choice.get("targets") or {})


def rows_with(
    compiled: CompiledBrain, members: Combinations, action: ScoredAction, wanted: Mapping[str, Any]
) -> list[int]:
    """The rows of the action's options that have all of the wanted members, which are ids by group."""
    groups = action.definition.groups
    ids = [members.ids[each] for each in compiled.program.groups_of(action.domain)]
    places = [position_of(wanted[g], own) if g in wanted else slice(None) for g, own in zip(groups, ids, strict=True)]
    if None in places or not wanted.keys() <= set(groups):
        return []
    rows = np.arange(members.count(action.domain)).reshape(list(map(len, ids)))
    return list(np.ravel(rows[tuple(places)]).tolist())


def best_score(
    compiled: CompiledBrain,
    request: Mapping[str, Any],
    action: ScoredAction,
    choice: Mapping[str, Any],
    columns: Mapping[Result, Array],
) -> float | None:
    """Among the available options that have the members which `choice` names. `columns` are the request's."""
    wanted = members_in(choice, action.definition.groups)
    rows = rows_with(compiled, Combinations(compiled, sent_ids(compiled, request)), action, wanted) if wanted else None
    available, scores = columns[action.available].data, columns[action.score].data
    return max(
        (scores[row] for row in (range(len(scores)) if rows is None else rows) if available[row] >= 0.5), default=None
    )
