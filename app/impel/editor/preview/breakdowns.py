"""A score or a value for each member of one group, or for each pair from two: the board's heat map, and the grid."""

import numpy as np

from impel.compiler.compiled import CompiledBrain, ScoredAction, Site
from impel.compiler.variables import Kind
from impel.editor.preview.gates import progress_through_gate
from impel.editor.schemas.previews import Breakdown, BreakdownRequest
from impel.runtime.combinations import Combinations
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.plain_lists import Array

_MOST_CELLS = 50_000


def groups_of(compiled: CompiledBrain, domain: int) -> list[str]:
    return [compiled.group_names[group] for group in compiled.program.groups_of(domain)]


def as_categories(compiled: CompiledBrain, members: Combinations, site: Site, cells: Array) -> tuple[Array, list[str]]:
    """An enum's or a reference's values as positions among their names. Numbers stay as they are, and have none."""
    if site.kind is Kind.REFERENCE:
        ids = members.ids[compiled.group_names.index(site.of)]
        return np.where(cells < 0, len(ids), cells), [*map(str, ids), "none"]
    if site.kind is not Kind.ENUM:
        return cells, []
    positions = [site.choices.index(name) if name in site.choices else 0 for name in compiled.enum_names]
    return np.array(positions, float)[cells.astype(np.intp)], list(site.choices)


def breakdown(
    compiled: CompiledBrain, trace: Trace, site: Site, action: ScoredAction | None, asked: BreakdownRequest
) -> Breakdown | None:
    """`action` is the one whose score the site is. None where the question does not fit the draft, or is too large."""
    groups = groups_of(compiled, site.domain)
    if site.kind in (Kind.VECTOR, Kind.TAGS) or len(set(asked.over).intersection(groups)) < len(asked.over):
        return None
    shape = [len(trace.members.ids[group]) for group in compiled.program.groups_of(site.domain)]
    axes = [groups.index(name) for name in asked.over]
    count = int(np.prod([shape[axis] for axis in axes]))
    if count > _MOST_CELLS:
        return None
    values, categories = as_categories(compiled, trace.members, site, np.asarray(trace.rows(site.results[0]), float))
    reply = Breakdown(subject=asked.subject, over=asked.over, cells=[None] * count, members={}, categories=categories)
    if not len(values):
        return reply

    # The rows that each cell stands for.
    rows = np.arange(len(values)).reshape(shape)
    for axis, name in enumerate(groups):
        if name in asked.pins and axis not in axes:
            rows = rows.take([min(max(asked.pins[name], 0), shape[axis] - 1)], axis)
    rows = np.moveaxis(rows, axes, range(len(axes))).reshape(count, -1)

    merit = -values[rows] if asked.takes_lowest else values[rows]
    is_candidate, has_any = np.ones(rows.shape, bool), np.ones(count, bool)
    if action:
        is_candidate = np.asarray(trace.rows(action.available))[rows] >= 0.5
        has_any[:] = is_candidate.any(axis=1)
        # A cell with nothing available stands for the option that comes nearest, which can tell why.
        if not has_any.all():
            progress = progress_through_gate(compiled, trace, action)[rows[~has_any]]
            is_candidate[~has_any] = progress == progress.max(axis=1, keepdims=True)
    best = rows[np.arange(count), np.where(is_candidate, merit, -np.inf).argmax(axis=1)]
    reply["cells"] = [
        value if is_there else None for value, is_there in zip(values[best].tolist(), has_any, strict=True)
    ]
    positions = zip(groups, np.unravel_index(best, shape), strict=True)
    reply["members"] = {name: each.tolist() for name, each in positions if name not in asked.over}
    return reply
