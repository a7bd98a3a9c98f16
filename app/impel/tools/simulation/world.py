"""A compiled world, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import Output
from impel.compiler.variables import Input, Kind
from impel.errors import Problem
from impel.ir.routine import Routine
from impel.limits import Limits
from impel.runtime.requests.plain_lists import Array
from impel.schema import world as schema
from impel.schema.tables import NONE
from impel.syntax.yaml.nodes import Document, Path
from impel.tools.simulation.space.terrain import Terrain


class Variable(NamedTuple):
    """A world holds no references. It has an id as a number, and a table's row as an enum."""

    kind: Kind
    choices: tuple[str, ...] = ()
    range: tuple[float, float] | None = None

    @classmethod
    def of(cls, declared: Input | Output) -> "Variable":
        """What stands for a brain's variable or output."""
        if declared.kind is not Kind.REFERENCE:
            return cls(declared.kind, declared.choices)
        return cls(Kind.ENUM, (NONE, *declared.choices)) if declared.choices else cls(Kind.NUMBER)

    @property
    def parts(self) -> Sequence[str]:
        """Each has a column: a vector's axes, or a truth for each tag."""
        return "xyz" if self.kind is Kind.VECTOR else self.choices if self.kind is Kind.TAGS else ()

    def keys(self, name: str) -> list[str]:
        """The names of its columns."""
        return [f"{name}.{part}" for part in self.parts] or [name]

    def columns(self, values: Sequence[Any] | Array, enum_names: Sequence[str]) -> Array:
        """From values as a reply has them, with a row for each of its keys."""
        if self.kind is Kind.TAGS:
            return np.array([[tag in (each or ()) for each in values] for tag in self.choices], np.float64)
        if self.kind is Kind.ENUM:
            codes = {name: enum_names.index(name) for name in self.choices}
            return np.array([[codes.get(each or NONE, 0) for each in values]], np.float64)
        numbers = [each or 0 for each in values] if np.asarray(values).dtype == object else values
        return np.asarray(numbers, np.float64).reshape(len(values), len(self.parts) or 1).T


NUMBER, TRUTH, VECTOR = Variable(Kind.NUMBER), Variable(Kind.TRUTH), Variable(Kind.VECTOR)
# What every thing has, and an effect may set.
MOTION = {"position": VECTOR, "velocity": VECTOR, "heading": VECTOR}
BODY = {**MOTION, "id": NUMBER, "age": NUMBER, "radius": NUMBER, "is_blocked": TRUTH}
CELL = {"position": VECTOR, "id": NUMBER, "walls": NUMBER, "is_taken": TRUTH}


class Holder(Enum):
    """Whose a column is."""

    OWN = auto()
    # An action's target, or the other in a contact.
    PARTNER = auto()
    # A member that the action was chosen for, as it was when the action began.
    CHOSEN = auto()
    WORLD = auto()
    MEMBERS = auto()
    COUNTS = auto()
    # The time at which an action or a touch began.
    SINCE = auto()
    # What a formula itself left there at its last run, for the thing or the world.
    KEPT = auto()


class Source(NamedTuple):
    holder: Holder
    key: str
    group: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    """Some expressions, lowered together. `sources` says what fills each column that they read."""

    routine: Routine
    sources: Mapping[int, Source]
    # Each with its domain.
    groups: Mapping[str, int]
    # The keys under which its last results are kept for its next run.
    kept: tuple[str, ...]
    # The positions of the groups that it combines, with where that is written.
    combinations: Mapping[tuple[int, ...], str]


class Emission(NamedTuple):
    type: str
    fields: Mapping[str, Variable]
    range: float | None


class Birth(NamedTuple):
    kind: str
    # The columns of the new thing that are given.
    keys: tuple[str, ...]


class Effects(NamedTuple):
    """Its formula gives whether it applies, then the values of `writes`, the birth's and the emission's."""

    formula: Formula
    writes: tuple[Source, ...]
    birth: Birth | None
    emission: Emission | None


class Sense(NamedTuple):
    name: str
    definition: schema.Sense
    kinds: tuple[str, ...]
    variables: Mapping[str, Variable]
    where: Formula | None
    # The members' columns that anything reads.
    keys: set[str]


class Act(NamedTuple):
    """`orders` gives: whether it fails, its goal's x and y, the reach, the speed, the seconds, and any steering."""

    definition: schema.Act
    # The sense of its target, if that is a thing.
    sense: str | None
    # The brain's, and what the action reads of their chosen members.
    groups: tuple[str, ...]
    chosen: set[Source]
    orders: Formula
    during: Effects | None
    finish: Effects | None
    can_end: bool


class Contact(NamedTuple):
    definition: schema.Contact
    effects: Effects


class BrainBinding(NamedTuple):
    """`inputs` gives the brain's inputs, then those of each of its groups."""

    brain: str
    inputs: Formula
    # By the action's position in the brain.
    acts: Mapping[int, Act]


class Placement(NamedTuple):
    """How a kind begins, or a spawner. `orders` gives whether it may, how many, and the seconds to the next time."""

    kind: str
    path: Path
    at: str | list[float] | None
    orders: Formula
    is_one_on_each: bool = False
    repeats: bool = False
    most: int | None = None
    effects: Effects | None = None


@dataclass(frozen=True, slots=True, eq=False)
class ThingKind:
    name: str
    index: int
    path: Path
    definition: schema.ObjectKind
    quantities: Mapping[str, Variable]
    start: Effects | None
    senses: Mapping[str, Sense]
    binding: BrainBinding | None
    # The most speed, then the velocity.
    motion: Formula | None
    contacts: Mapping[str, Contact]
    upkeep: tuple[Effects, ...]
    removal: Effects | None


@dataclass(frozen=True, slots=True, eq=False)
class CompiledWorld:
    definition: schema.WorldDefinition
    document: Document
    limits: Limits
    terrain: Terrain
    # An enum's value is its position here. The world's own come first, so no brain moves them.
    enum_names: tuple[str, ...]
    quantities: Mapping[str, Variable]
    start: Effects | None
    upkeep: tuple[Effects, ...]
    # Sets the world's values, as though they were quantities.
    values: Effects | None
    # Whether the run ends, then each metric.
    measures: Formula
    kinds: Mapping[str, ThingKind]
    placements: tuple[Placement, ...]
    warnings: tuple[Problem, ...]
