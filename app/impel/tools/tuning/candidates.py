"""Makes a brain of a candidate's values, without reading YAML."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from pydantic import ValidationError

from impel.compiler.brain import compile_brain
from impel.compiler.revision import revision_of
from impel.errors import ContentError
from impel.runtime.brain import Blueprint
from impel.schema.brain import BrainDefinition
from impel.syntax.yaml.nodes import Path, to_plain
from impel.tools.tuning.tunables import Tunable, with_values

# One for each of the numbers being tuned.
Values: TypeAlias = tuple[float, ...]


class Candidates:
    def __init__(self, blueprint: Blueprint, numbers: Sequence[Tunable]) -> None:
        self.blueprint = blueprint
        self.numbers = tuple(numbers)
        self.original: Values = tuple(each.value for each in numbers)
        self._document: Any = to_plain(blueprint.document.root)
        ordered: dict[Path, list[tuple[int, int]]] = {}
        for index, each in enumerate(numbers):
            if each.order:
                ordered.setdefault(each.order[0], []).append((each.order[1], index))
        self._ascending = [[index for _, index in sorted(group)] for group in ordered.values()]

    def repaired(self, values: Sequence[float]) -> Values:
        """With corners put in order, and every number as it would be written."""
        fixed = list(map(float, values))
        for group in self._ascending:
            for index, value in zip(group, sorted(fixed[index] for index in group), strict=True):
                fixed[index] = value
        return tuple(each.rounded(value) for each, value in zip(self.numbers, fixed, strict=True))

    def lowered(self, values: Values) -> Blueprint | None:
        """None where the values break a constraint. Only the definitions that they change are validated again."""
        blueprint, old = self.blueprint, self._document
        new = with_values(old, zip(self.numbers, values, strict=True))
        changed = {
            section: held if section == "decide" else {k: v for k, v in held.items() if v is not old[section][k]}
            for section, held in new.items()
            if held is not old[section]
        }
        try:
            definition = blueprint.definition.overlaid(BrainDefinition.of_sections(changed))
            compiled = compile_brain(definition, blueprint.document, blueprint.limits)
        except (ValidationError, ContentError):
            return None
        return blueprint._replace(definition=definition, compiled=compiled, revision=revision_of(definition))
