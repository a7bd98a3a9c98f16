"""What a request for some brains can hold."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from impel.compiler.variables import Input, Kind, is_number
from impel.errors import ImpelError
from impel.runtime.brain import Blueprint
from impel.runtime.requests.plain_lists import Array
from impel.schema.tables import NONE
from impel.tools.analysis.sampling.dimensions import Dimension, keys_of
from impel.tools.analysis.sampling.landmarks import landmarks_of, time_spans

_MOST_MEMBERS = 40
# For one action or value of a made-up situation, unless its tables alone have more.
_MOST_COMBINATIONS = 5_000


class IncomparableError(ImpelError):
    """No request suits all of the brains."""


class Space:
    def __init__(self, blueprints: Sequence[Blueprint]) -> None:
        self.inputs: dict[str, Dimension] = {}
        self.groups: dict[str, dict[str, Dimension]] = {}
        self.events: dict[str, dict[str, Dimension]] = {}
        self.spans: set[float] = set()
        # The sizes of groups that the brains may be counting up to.
        self.counts: dict[str, set[float]] = {}
        # The rows of the tables that have memory, which an event may name.
        self.remembered_rows: list[str] = []
        # The sent groups whose members are combined, with how many combinations of them are made up at most.
        self._combined: list[tuple[list[str], int]] = []
        # Each variable as the first brain declares it, by its owner's dimensions and its name.
        self._declared: dict[tuple[int, str], Input] = {}
        for blueprint in blueprints:
            self._add(blueprint)

    @property
    def dimensions(self) -> list[Dimension]:
        """Those of inputs and of members."""
        return [each for owned in (self.inputs, *self.groups.values()) for each in owned.values()]

    def sizes_of(self, group: str) -> list[int]:
        """The counts of members at which a count or a sum may cross a threshold."""
        marks = (int(each) for each in self.counts[group] if each >= 0)
        return sorted({min(each + more, _MOST_MEMBERS) for each in marks for more in (0, 1)})

    def affordable(self, counts: Mapping[str, Array]) -> dict[str, Array]:
        """Made-up counts of members, by group. Where they make too many combinations, the largest gives way."""
        counts = {group: each.copy() for group, each in counts.items()}
        for groups, most in self._combined:
            free = [each for each in groups if each in counts]
            while free and (is_over := np.prod([np.maximum(counts[each], 1.0) for each in free], axis=0) > most).any():
                largest = np.argmax([counts[each] for each in free], axis=0)
                for position, group in enumerate(free):
                    counts[group] -= is_over & (largest == position)
        return counts

    def _add(self, blueprint: Blueprint) -> None:
        compiled = blueprint.compiled
        columns = landmarks_of(compiled)
        self.spans |= time_spans(compiled, columns) | {root.every for root in blueprint.definition.roots if root.every}
        owners = [(self.inputs, "", compiled.inputs)]
        owners += [(self.groups.setdefault(each.name, {}), each.name, each.inputs) for each in compiled.groups]
        owners += [(self.events.setdefault(name, {}), name, each.fields) for name, each in compiled.handlers.items()]
        for owned, owner, variables in owners:
            for variable in variables:
                self._declare(owned, owner, variable)
                if variable.kind in (Kind.TAGS, Kind.REFERENCE):
                    continue
                dimension = owned[variable.name]
                dimension.landmarks.update(*(columns.get(variable.column + n, ()) for n in range(variable.width)))
                dimension.landmarks.update(_numbers_in(variable.default))
                dimension.defaults.update([float(variable.default)] if is_number(variable.default) else ())
        for position, group in enumerate(compiled.groups):
            self.counts.setdefault(group.name, set()).update(columns.get(position, ()), columns.get(-group.domain, ()))
        sent, most = len(compiled.groups), min(blueprint.limits.combinations, _MOST_COMBINATIONS)
        for groups in compiled.combinations:
            rows = math.prod(len(compiled.tables[each - sent].names) or 1 for each in groups if each >= sent)
            # Large tables must not leave a lone member in each group.
            allowed = min(max(most // rows, 3 ** len(groups)), max(blueprint.limits.combinations // rows, 1))
            self._combined.append(([compiled.groups[each].name for each in groups if each < sent], allowed))
        remembering = (table for table in compiled.tables if table.domain in compiled.state.remembered_domains)
        self.remembered_rows += [row for table in remembering for row in table.names]
        for scenario in blueprint.definition.scenarios.values():
            for step in (scenario, *(scenario.steps or ())):
                self._note(self.inputs, [step.inputs])
                for group_name, members in step.targets.items():
                    self._note(self.groups.get(group_name, {}), members)

    def _declare(self, owned: dict[str, Dimension], owner: str, variable: Input) -> None:
        """Only what all of the brains know is tried: of an enum's values, of tags and of a table's rows."""
        name, keys = variable.name, keys_of(variable)
        choices = (NONE, *variable.choices) if variable.of_table else variable.choices * (variable.kind is Kind.ENUM)
        if (first := self._declared.get((id(owned), name))) is None:
            self._declared[id(owned), name] = variable
            facts = Kind.TRUTH if variable.kind is Kind.TAGS else variable.kind, choices, variable.typical
            for key, tag in keys.items():
                owned[key] = Dimension(name, owner, *facts, variable.range, tag, variable.of)
            return
        is_alike = (first.kind, first.of, first.of_table) == (variable.kind, variable.of, variable.of_table)
        if not is_alike or (variable.kind is Kind.ENUM and not set(owned[name].choices) & set(choices)):
            label = f"{owner}.{name}" if owner else name
            raise IncomparableError(f"{label} has changed its type or all of its values, so no request suits both.")
        if variable.kind is not Kind.TAGS:
            _narrow(owned[name], choices, variable.range)
        for key in keys_of(first).keys() - keys.keys():
            owned.pop(key, None)

    def _note(self, owned: Mapping[str, Dimension], rows: Sequence[Mapping[str, Any]]) -> None:
        """Scenarios show how large a variable with no range may be."""
        for name, value in (pair for row in rows for pair in row.items()):
            if name in owned and owned[name].range is None and not owned[name].is_discrete:
                owned[name].landmarks.update(_numbers_in(value))


def _numbers_in(value: Any) -> Iterator[float]:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return (float(each) for each in parts if is_number(each) and each)


def _narrow(known: Dimension, choices: Sequence[str], other_range: tuple[float, float] | None) -> None:
    ends = [*(known.range or ()), *(other_range or ())]
    known.choices = tuple(each for each in known.choices if each in choices)
    known.range = (min(ends), max(ends)) if ends else None
    if known.choices and known.typical not in known.choices:
        known.typical = known.decoded(0)
