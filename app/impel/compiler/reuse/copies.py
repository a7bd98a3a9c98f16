"""Leads from the text of a named consideration or decider to each copy that the compiler made of it."""

from collections import defaultdict
from collections.abc import Iterator

from impel.compiler.compiled import CompiledBrain
from impel.compiler.references import Place
from impel.schema.actions import Consideration
from impel.schema.uses import NAMED_SECTIONS
from impel.syntax.yaml.nodes import Document, Path


class Copies:
    def __init__(self, document: Document, compiled: CompiledBrain) -> None:
        self._compiled = compiled
        self._uses: dict[Path, list[Path]] = defaultdict(list)
        # By a named decider, or by a key of a named consideration, since a use may have its own.
        self._copies: dict[Path, list[Path]] = defaultdict(list)
        considerations = [each.path for action in compiled.actions for each in action.considerations if each.use]
        deciders = [step.path for step in compiled.deciders if step.use]
        for use in (*considerations, *deciders):
            for part in document.used_from(document.written(use))[1:]:
                self._uses[part].append(use)
        for use in deciders:
            self._copies[document.defined(use)].append(use)
        for key in ((*use, key) for use in considerations for key in Consideration.model_fields):
            self._copies[document.written(key)].append(key)

    def uses_of(self, part: Path) -> list[Path]:
        """The considerations or deciders of the decision that are this part, perhaps through another."""
        return self._uses.get(part, [])

    def of(self, written: Path) -> list[Path]:
        """What is written outside any named part is its own one copy."""
        if written[0] not in NAMED_SECTIONS:
            return [written]
        size = 3 if written[0] == "considerations" else 2
        return [(*copy, *written[size:]) for copy in self._copies.get(written[:size], ())]

    def references(self) -> Iterator[tuple[Place, Path]]:
        """The brain's references as if each use were written out."""
        for place, target in self._compiled.references.every_target():
            if place.path[0] in NAMED_SECTIONS:
                yield from ((place._replace(path=copy), target) for copy in self.of(place.path))
            else:
                yield place, target
