"""The way from a file to a world, with the brains that play in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from impel.compiler.revision import revision_of
from impel.content.extends.abstract import AbstractError
from impel.content.folder import ContentFolder, world_name
from impel.content.loader import load_named
from impel.errors import ContentError, Problem
from impel.limits import Limits
from impel.runtime.brain import Brain, blueprint_of
from impel.schema.brain import FORMAT_VERSION
from impel.schema.validation import validate_as
from impel.schema.world import WorldDefinition
from impel.syntax.yaml.nodes import Document, Scalar
from impel.syntax.yaml.nodes import Mapping as MappingNode
from impel.syntax.yaml.typos import typo_in
from impel.tools.simulation.compiling.whole import compile_world
from impel.tools.simulation.world import CompiledWorld
from impel.wording import did_you_mean, quoted


@dataclass(frozen=True, slots=True, eq=False)
class World:
    name: str
    compiled: CompiledWorld
    brains: Mapping[str, Brain]

    @classmethod
    def of(
        cls, name: str, definition: WorldDefinition, document: Document, limits: Limits, brains: Mapping[str, Brain]
    ) -> "World":
        lowered = {each: blueprint_of(brain).compiled for each, brain in brains.items()}
        return cls(name, compile_world(definition, document, limits, lowered), brains)

    def __reduce__(self) -> tuple[Any, ...]:
        compiled = self.compiled
        return World.of, (self.name, compiled.definition, compiled.document, compiled.limits, dict(self.brains))

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(self.compiled.definition.metrics)

    @property
    def seconds(self) -> float:
        return self.compiled.definition.seconds

    @property
    def revision(self) -> str:
        """A hash of its own meaning, without its brains'."""
        return revision_of(self.compiled.definition)

    def with_brain(self, brain: Brain) -> "World":
        """With this in place of the brain of its name. Raises ContentError if it does not fit."""
        brains, compiled = {**self.brains, brain.name: brain}, self.compiled
        if _outside_of(brain) == _outside_of(self.brains[brain.name]):
            return replace(self, brains=brains)
        return World.of(self.name, compiled.definition, compiled.document, compiled.limits, brains)


def _outside_of(brain: Brain) -> object:
    """All of a brain that a world is compiled against."""
    compiled = blueprint_of(brain).compiled
    lists = [
        compiled.inputs,
        *(group.inputs for group in compiled.groups),
        *(table.columns for table in compiled.tables),
        *(each.fields for each in compiled.handlers.values()),
    ]
    return (
        [[(each.name, each.kind, each.default, each.choices) for each in variables] for variables in lists],
        [[group.name for group in compiled.groups], list(compiled.handlers), [layer.name for layer in compiled.layers]],
        [(action.name, action.definition.groups, action.definition.effects) for action in compiled.actions],
        [(not action.definition.cooldown, not action.definition.duration) for action in compiled.actions],
        [(table.name, table.names) for table in compiled.tables],
        compiled.outputs,
        compiled.enum_names,
    )


def load_world(folder: ContentFolder, file: Path, is_listed: bool = True) -> World:
    """Raises ContentError, with the mistakes of the world or of its brains."""
    return world_from(folder, file, folder.read(file, is_confined=is_listed))


def world_from(folder: ContentFolder, file: Path, data: bytes) -> World:
    problems: list[Problem] = []
    definition, document = validate_as(WorldDefinition, _document(folder, file, data, problems), problems)
    brains = {}
    for kind, agent in definition.agents.items():
        if agent.brain not in folder.files:
            hint = did_you_mean(Path(agent.brain).stem, folder.files)
            message = f"There is no brain {quoted(agent.brain)} in the content folder.{hint}"
            problems.append(document.span(("agents", kind, "brain")).problem(message))
        elif agent.brain not in brains:
            try:
                brains[agent.brain] = load_named(folder, agent.brain)
            except AbstractError as error:
                problems.append(document.span(("agents", kind, "brain")).problem(error.problems[0].message))
            except ContentError as error:
                problems += error.problems
    if problems:
        raise ContentError(problems)
    return World.of(world_name(file), definition, document, folder.limits, brains)


def _document(folder: ContentFolder, file: Path, data: bytes, problems: list[Problem]) -> Document:
    root = folder.parse(file, data, problems)
    if not isinstance(root, MappingNode) or not {"impel", "map"} <= root.values.keys():
        message = f'A world is a mapping with "impel: {FORMAT_VERSION}" and a "map".'
        raise ContentError([*problems, typo_in(root.span) or root.span.within(0, 1).problem(message)])
    version = root.values["impel"]
    if isinstance(version, Scalar) and isinstance(version.value, int | float) and version.value > FORMAT_VERSION:
        message = (
            f"This world is in format {version.value}, which needs a newer Impel. This one reads {FORMAT_VERSION}."
        )
        raise ContentError([version.span.problem(message)])
    if isinstance(version, Scalar) and version.value != FORMAT_VERSION:
        message = f'The format\'s version is written "impel: {FORMAT_VERSION}".'
        raise ContentError([*problems, version.span.problem(message)])
    return Document(root)
