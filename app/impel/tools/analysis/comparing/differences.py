"""Which decisions differ between two brains' runs of one sample."""

from functools import cached_property
from typing import Any

import numpy as np

from impel.compiler.compiled import STARTED, Output
from impel.compiler.variables import Kind
from impel.ir.keys import key_of
from impel.runtime.batch_replies import output_columns
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.playing import Run

# Reordering a sum moves its last digits, and that is no change.
_NOISE = 1e-9


class Pair:
    def __init__(self, old: Run, new: Run) -> None:
        self.old, self.new = old, new
        names = [[layer.name for layer in run.player.compiled.layers] for run in (old, new)]
        # A brain's only decider is compared with the other's first layer.
        if [""] in names:
            names = [[max(names[0][0], names[1][0]), *each[1:]] for each in names]
        self.layers = {
            name: [each.index(name) if name in each else None for each in names]
            for name in dict.fromkeys(names[1] + names[0])
        }
        self.actions = list(dict.fromkeys(each.name for run in (new, old) for each in run.player.compiled.actions))

        self._changed_in: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.new)

    def choices(self, layer: str) -> list[Array]:
        """For the old brain and the new: each agent's action as a position among `actions`, or -1."""
        found = []
        for run, index in zip((self.old, self.new), self.layers[layer], strict=True):
            positions = np.array([*(self.actions.index(each.name) for each in run.player.compiled.actions), -1])
            found.append(np.full(len(self), -1) if index is None else positions[run.actions(index)])
        return found

    def changed_in(self, layer: str) -> Array:
        """Another action, another target, or a start where the other goes on."""
        if layer not in self._changed_in:
            self._changed_in[layer] = self._differences_in(layer)
        return self._changed_in[layer]

    def _differences_in(self, layer: str) -> Array:
        differs = np.not_equal(*self.choices(layer))
        old, new = self.layers[layer]
        if old is not None and new is not None:
            starts = [
                run.head[run.player.compiled.layers[index].first + STARTED] >= 0.5
                for run, index in ((self.old, old), (self.new, new))
            ]
            differs |= np.not_equal(*starts)
            before, after = _members(self.old, old), _members(self.new, new)
            for group in before.keys() | after.keys():
                differs |= before.get(group, -1) != after.get(group, -1)
        return np.asarray(differs)

    @cached_property
    def changed(self) -> Array:
        """Where there are no actions, the outputs are the decision."""
        return np.asarray(np.any(list(map(self.changed_in, self.layers)), axis=0)) if self.actions else self.moved

    @cached_property
    def shifts(self) -> dict[str, Array]:
        """How far each output that both return has moved: a vector by its distance, and a name or tags by 0 or 1.

        An action's own outputs are compared only where both chose that action.
        """
        shifts: dict[str, Array] = {}
        kinds = [{each.name: each for each in run.player.compiled.outputs} for run in (self.old, self.new)]
        for layer, indices in self.layers.items():
            if None in indices:
                continue
            old, new = (_outputs(run, index or 0) for run, index in zip((self.old, self.new), indices, strict=True))
            for name in (each for each in new if each in old and type_of(kinds[0][each]) == type_of(kinds[1][each])):
                shift = _shift(kinds[1][name].kind, old[name], new[name])
                shift[self.changed_in(layer) & (kinds[1][name].actions is not None)] = 0
                shifts[name] = np.where(shifts.get(name, 0) != 0, shifts.get(name, 0), shift)
        return shifts

    @cached_property
    def moved(self) -> Array:
        return np.asarray(np.any([np.zeros(len(self)), *self.shifts.values()], axis=0))


def type_of(output: Output) -> tuple[Kind, str]:
    return output.kind, output.of


def is_measured(kind: Kind) -> bool:
    """Whether two values can lie nearer or farther apart."""
    return kind not in (Kind.ENUM, Kind.REFERENCE, Kind.TAGS)


def _members(run: Run, layer: int) -> dict[str, Array]:
    """By group: the chosen member's position, or the key of a row, whose position may differ between versions."""
    members = run.members(layer)
    for table in (each for each in run.player.compiled.tables if each.name in members):
        members[table.name] = np.array([*map(key_of, table.names), -1])[members[table.name]]
    return members


def _outputs(run: Run, layer: int) -> dict[str, Array]:
    compiled = run.player.compiled
    return output_columns(compiled, compiled.layers[layer], [each.copy() for each in run.head])


def _shift(kind: Kind, old: Array, new: Array) -> Any:
    if kind is Kind.TAGS:
        return np.array([(a and set(a)) != (b and set(b)) for a, b in zip(old, new, strict=True)], float)
    if not is_measured(kind):
        # Where neither returns a reference to a member, both hold NaN.
        return ((old != new) & ((old == old) | (new == new))).astype(float)
    with np.errstate(over="ignore", invalid="ignore"):
        shift = np.where(abs(new - old) > _NOISE * np.maximum(1, np.maximum(abs(old), abs(new))), new - old, 0)
        shift = np.where(np.isnan(old) != np.isnan(new), np.nan_to_num(new) - np.nan_to_num(old), shift).clip(
            -1e150, 1e150
        )
    return np.linalg.norm(shift, axis=1) if kind is Kind.VECTOR else shift
