"""Says where in the space of inputs some situations lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from impel.compiler.compiled import CompiledBrain, Site
from impel.compiler.variables import Kind
from impel.ir.program import AGENT
from impel.runtime.requests.plain_lists import Array
from impel.schema.tables import NONE
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.modes import is_in
from impel.tools.analysis.sampling.playing import Run
from impel.tools.analysis.sampling.prerequisites import Change
from impel.tools.analysis.sampling.typical import Play
from impel.wording import listed

_MOST_BOUNDS = 3
# A bound says something if it leaves out this share of all situations, and could hardly have come by chance.
_TELLING, _BY_CHANCE = 0.2, 1e-3


class Bound(NamedTuple):
    share: float
    text: str


def named_values(compiled: CompiledBrain) -> list[Site]:
    """The values that can describe a region better than the inputs, such as the weakest ally's health."""
    # A network's output restates the decision, and describes no situation.
    sites = (site for path, site in compiled.sites.items() if path[0] != "networks")
    return [
        each for each in sites if each.role in ("value", "memory") and each.kind is Kind.NUMBER and each.domain == AGENT
    ][:50]


def bounds_of(runs: Sequence[Run], picked: Sequence[Array]) -> list[Bound]:
    """The narrowest that hold for every picked situation. `picked` has a mask for each run."""
    found = list(_bounds(runs, np.concatenate(picked)))
    return sorted(found, key=lambda each: round(each.share, 2))[:_MOST_BOUNDS]


def within_mode(play: Play, runs: Sequence[Run], picked: Sequence[Array]) -> Bound | None:
    """The gates of modes that every picked situation is past, with their share of the typical ones that are."""
    hits = [(run, mask) for run, mask in zip(runs, picked, strict=True) if mask.any()]
    if any(run.player.left_out for run, _ in hits):
        return None
    gates = [
        gate
        for gate in {each for changes in play.modes for each in changes}
        if all(is_in(run.sample, [gate], play.priors)[mask].all() for run, mask in hits)
    ]
    if not gates or not (count := sum(int(mask.sum()) for run, mask in hits if run.is_even)):
        return None
    total = sum(int(is_in(run.sample, gates, play.priors).sum()) for run in runs if run.is_even)
    return Bound(count / total, listed(sorted({_gate_text(each, play.priors[each.dimension].usual) for each in gates})))


def _gate_text(gate: Change, usual: Array | None) -> str:
    dimension, low, high = gate
    if dimension.tag:
        return f"{dimension.variable} is {'not ' * bool(usual)}{dimension.tag}"
    if dimension.refers_to_member:
        return f"{dimension.label} is unlike the scenarios'" if usual else f"exists({dimension.label})"
    if dimension.kind is Kind.TRUTH:
        return "not " * bool(usual) + dimension.label
    if low == high:
        return f"{dimension.label} is {dimension.text(low) if dimension.choices else dimension.decoded(low)}"
    if np.isinf([low, high]).all():
        return f"{dimension.label} is not {dimension.decoded(usual)}"
    sign, bound = ("<", high) if np.isinf(low) else (">", low)
    # A bound that is itself left out is held as the next number.
    written = round(bound, 9)
    return f"{dimension.label} {sign}{'=' * (written == bound)} {dimension.decoded(written + 0.0)}"


def _bounds(runs: Sequence[Run], picked: Array) -> Iterator[Bound]:
    space = runs[0].player.space
    for each in space.inputs.values():
        if each.kind is not Kind.VECTOR:
            yield from _bound(each.name, _values(runs, each), picked, each)
    for group, owned in space.groups.items():
        counts = np.concatenate([run.sample.counts[group] for run in runs])
        yield from _bound(f"the count of {group}", counts, picked, None)
        # Among several members there is no telling which one matters.
        for each in (each for each in owned.values() if each.kind is not Kind.VECTOR):
            rows = _values(runs, each)[np.repeat(counts == 1, counts)]
            yield from _bound(f"a lone {group}'s {each.name}", rows, picked[counts == 1], each)
    for site in named_values(runs[0].player.compiled):
        yield from _bound(site.name, np.concatenate([run[site.results[0]] for run in runs]), picked, None)


def _values(runs: Sequence[Run], dimension: Dimension) -> Array:
    """Of a reference to a member, whether there is one."""
    if dimension.refers_to_member:
        return np.concatenate([run.sample.referred_rows(dimension) >= 0 for run in runs])
    return np.concatenate([run.sample.columns[dimension] for run in runs])


def _discrete_text(dimension: Dimension, number: float) -> str:
    if dimension.tag:
        return "not " * (not number) + dimension.tag
    if dimension.refers_to_member:
        return f"some {dimension.of}" if number else NONE
    return dimension.text(number)


def _bound(name: str, values: Array, picked: Array, dimension: Dimension | None) -> Iterator[Bound]:
    if not len(own := values[picked]):
        return
    if dimension and dimension.is_discrete:
        kept = np.unique(own)
        inside, text = np.isin(values, kept), listed([_discrete_text(dimension, each) for each in kept], "or")
    else:
        low, high = own.min(), own.max()
        inside = (low <= values) & (values <= high)
        # Samples crowd at the ends of a range, so leaving out many of them may leave out next to none of it.
        if dimension and dimension.range and high - low > (1 - _TELLING) * (dimension.range[1] - dimension.range[0]):
            return
        digits = next((each for each in range(3, 9) if f"{low:.{each}g}" != f"{high:.{each}g}"), 6)
        text = " to ".join(dict.fromkeys(f"{float(f'{each:.{digits}g}'):.9g}" for each in (low, high)))
    if (share := float(inside.mean())) < 1 - _TELLING and len(own) * share ** (len(own) - 1) < _BY_CHANCE:
        yield Bound(share, f"{name} is {text}")
