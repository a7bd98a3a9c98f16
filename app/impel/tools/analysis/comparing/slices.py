"""Before and after decision maps, through a situation in which two brains differ."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.batch_state import taken
from impel.tools.analysis.comparing.differences import Pair
from impel.tools.analysis.sampling.budget import budget_for
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.playing import Run

_CELLS = 64


class SliceAxis(TypedDict):
    name: str
    values: list[float] | list[str] | list[bool]


class Slice(TypedDict):
    x: SliceAxis
    y: SliceAxis | None
    actions: list[str]
    # Row by row from the first y: a position among the actions, or -1.
    old: list[int]
    new: list[int]
    changed: list[bool]


def slice_through(pair: Pair, agent: int, layer: str) -> Slice | None:
    """Along the two inputs on which the difference depends most. A group's variable is its first member's."""
    sample, budget = pair.new.sample, budget_for(pair.old.player, pair.new.player)
    cells = min(_CELLS, int((budget.agents * budget.ticks) ** 0.5))
    free = [each for each in sample.space.dimensions if each.kind is not Kind.VECTOR and not each.refers_to_member]
    lines = {
        each: _line(each, pair.new, agent, cells) for each in free if not each.owner or sample.counts[each.owner][agent]
    }

    def variety(dimension: Dimension) -> tuple[bool, bool, int]:
        swept = _swept(pair, agent, [(dimension, lines[dimension])])
        return not swept.changed_in(layer).all(), not dimension.is_discrete, len(np.unique(swept.choices(layer)))

    if not (axes := sorted(list(lines)[:40], key=variety, reverse=True)[:2]):
        return None
    grids = [each.reshape(-1) for each in np.meshgrid(*(lines[each] for each in axes))]
    swept = _swept(pair, agent, list(zip(axes, grids, strict=True)))
    x, *y = (SliceAxis(name=each.label, values=_labels(each, lines[each])) for each in axes)
    old, new = (each.tolist() for each in swept.choices(layer))
    return Slice(
        x=x, y=y[0] if y else None, actions=swept.actions, old=old, new=new, changed=swept.changed_in(layer).tolist()
    )


def _labels(dimension: Dimension, line: Array) -> list[Any]:
    return list(map(dimension.text if dimension.choices else dimension.decoded, line))


def _line(dimension: Dimension, run: Run, agent: int, cells: int) -> Array:
    """The situation's own value takes the place of the nearest, so that even a thin change shows."""
    if dimension.is_discrete:
        return dimension.corners
    line = np.linspace(*dimension.ends, cells)
    own = run.sample.columns[dimension][run.sample.starts[dimension.owner][agent] if dimension.owner else agent]
    line[abs(line - own).argmin()] = np.clip(own, *dimension.ends)
    return line


def _swept(pair: Pair, agent: int, values: Sequence[tuple[Dimension, Array]]) -> Pair:
    agents = np.full(len(values[0][1]), agent)
    sample = pair.new.sample.taken(agents)
    for dimension, column in values:
        sample.columns[dimension][:: len(sample.columns[dimension]) // len(agents)] = column
    return Pair(*(run.player.play(sample, run.before and taken(run.before, agents)) for run in (pair.old, pair.new)))
