"""One agent's members, and which of them each row of a domain combines."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from impel.compiler.compiled import CompiledBrain, Output, Site
from impel.compiler.variables import Kind
from impel.runtime.requests.rows import Id


class Combinations:
    def __init__(self, compiled: CompiledBrain, sent_ids: Sequence[Sequence[Id]]) -> None:
        self._compiled, self._groups_of = compiled, compiled.program.groups_by_domain
        # For each group, and then for each table.
        self.ids = [*sent_ids, *(table.names for table in compiled.tables)] if compiled.tables else sent_ids

    def count(self, domain: int) -> int:
        count = 1
        for group in self._groups_of[domain]:
            count *= len(self.ids[group])
        return count

    def positions(self, domain: int, row: int) -> dict[int, int]:
        """By group, outermost first."""
        groups, positions = self._groups_of[domain], []
        for group in reversed(groups):
            row, position = divmod(row, len(self.ids[group]))
            positions.append(position)
        return dict(zip(groups, reversed(positions), strict=True))

    def row(self, domain: int, positions: Mapping[int, int]) -> int | None:
        """The one that combines these members, which are by group. None where one of its groups has none."""
        row = 0
        for group in self._groups_of[domain]:
            if group not in positions:
                return None
            row = row * len(self.ids[group]) + positions[group]
        return row

    def targets(self, domain: int, row: int) -> dict[str, Id]:
        names = self._compiled.group_names
        return {names[group]: self.ids[group][position] for group, position in self.positions(domain, row).items()}

    def target_keys(self, domain: int, row: int) -> dict[str, Any]:
        """As a reply has them: `target`, and `targets` where there are several."""
        groups = self._groups_of[domain]
        if len(groups) < 2:
            return {"target": self.ids[groups[0]][row] if groups else None}
        targets = self.targets(domain, row)
        return {"target": next(iter(targets.values())), "targets": targets}

    def by_id(self, domain: int, values: Sequence[Any]) -> Any:
        """A value for each row, nested by the members' ids."""
        groups = self._groups_of[domain]
        if len(groups) < 2:
            return dict(zip(map(str, self.ids[groups[0]]), values, strict=True)) if groups else values[0]
        for depth, group in reversed(list(enumerate(groups))):
            ids, count = list(map(str, self.ids[group])), math.prod(len(self.ids[outer]) for outer in groups[:depth])
            values = [dict(zip(ids, values[at * len(ids) : (at + 1) * len(ids)], strict=True)) for at in range(count)]
        return values[0]

    def value(self, described: Output | Site, numbers: Sequence[float]) -> Any:
        """One row of its columns, as a reply has it."""
        compiled, kind = self._compiled, described.kind
        if kind is Kind.REFERENCE:
            return None if numbers[0] < 0 else self.ids[compiled.group_names.index(described.of)][int(numbers[0])]
        if kind is Kind.TAGS:
            return compiled.tag_bits.held(numbers, described.choices)
        if kind is Kind.ENUM:
            return compiled.enum_names[int(numbers[0])]
        return list(numbers) if kind is Kind.VECTOR else numbers[0]
