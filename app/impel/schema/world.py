"""A world, in which brains play."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, Tag, model_validator

from impel.schema.base import (
    Definition,
    Expression,
    Name,
    Names,
    Number,
    Parameters,
    Range,
    Reference,
    References,
    by_form,
    mistake,
)
from impel.schema.curves import CurveOrName
from impel.schema.variables import Tags
from impel.wording import quoted, suggest_or_list

_COLOUR = r"^(#[0-9a-fA-F]{3,8}|[a-zA-Z]+)$"


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_marks(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _check_map(value: Any) -> Any:
    if not isinstance(value, str):
        raise mistake('A map is drawn as text. Write "map: |", and its rows indented below.')
    return value


def _check_colour(value: Any) -> Any:
    if not isinstance(value, str) or not re.fullmatch(_COLOUR, value):
        raise mistake('A colour is a CSS name such as skyblue, or "#rrggbb" in quotes, since # starts a comment.')
    return value


_Distance = Annotated[Number, Field(ge=0, le=1e9)]
_Kinds = Annotated[References, BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
_Effects = dict[Reference, Expression]
_Place = Annotated[
    Annotated[Reference, BeforeValidator(_as_marks, json_schema_input_type=str | int), Tag("<marks>")]
    | Annotated[list[Number], Parameters("x", "y"), Tag("<point>")],
    by_form(lambda value: "point" if isinstance(value, list) else "marks"),
]
_Start = Annotated[
    Annotated[Expression, Tag("<expression>")] | Annotated[References, Tag("<tags>")],
    by_form(
        lambda value: (
            "tags" if isinstance(value, list) and all(isinstance(each, str) for each in value) else "expression"
        )
    ),
]
_AT = 'Marks of the map, as in "at: S", or [x, y].'


class Quantity(Definition):
    """Something that the world, or each thing of a kind, keeps."""

    foreign_keys: ClassVar = {
        "default": 'A quantity\'s first value is its "start".',
        "of": "A brain's reference is filled by a number that holds an id, or for a table by an enum of its rows.",
    }

    type: Literal["number", "bool", "vector"] | None = Field(None, description="A number, if left out.")
    values: Names | None = Field(None, description="Makes this an enum with these values.")
    tags: Tags | None = Field(None, description='Makes this a set of these names, each set as in "status.wet: true".')
    range: Range | None = Field(None, description="[low, high], which it is kept within.")
    start: _Start | None = Field(
        None, description="Its first value, or a list of tags; else 0, false, the first of its values or no tags."
    )
    drift: Expression | None = Field(None, description="What it gains each second.")

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        for index, tag in enumerate(self.start) if isinstance(self.start, list) else ():
            if tag not in (self.tags or ()):
                hint = suggest_or_list(tag, self.tags or ()) or ' Declare them under "tags".'
                raise mistake(f"{quoted(tag)} is not one of the tags.{hint}", "start", index)
        if self.values is not None:
            self.refuse_keys(("type", "tags", "range", "drift"), 'does not go with "values", which makes this an enum.')
        elif self.tags is not None:
            self.refuse_keys(("type", "range", "drift"), 'does not go with "tags", which makes this a set of names.')
        elif self.type == "bool":
            self.refuse_keys(("range", "drift"), "does not go with a bool.")
        elif self.type == "vector":
            self.refuse_keys(("range",), "does not go with a vector.")
        return self


def _long_quantity(value: Any) -> Any:
    if isinstance(value, list):
        raise mistake('Write "{range: [low, high]}", or for a vector "{type: vector, start: \'vector(x, y)\'}".')
    return value if isinstance(value, dict) else {"start": value, "type": "bool" if type(value) is bool else None}


_Quantities = dict[
    Name, Annotated[Quantity, BeforeValidator(_long_quantity, json_schema_input_type=Quantity | Expression)]
]


class Emission(Definition):
    """An event, sent to the target and to all who can sense it."""

    type: Name = Field(description="The name of the brains' handlers for it.")
    fields: dict[Name, Expression] = Field({}, description="What it tells.")
    range: _Distance | None = Field(None, description="How far it carries; else as far as each sense reaches.")


class Offspring(Definition):
    """A new thing, which appears where its maker is."""

    kind: Reference = Field(description="Its kind.")
    set: _Effects = Field(
        {}, description="Its quantities, position, velocity or heading, as expressions of whatever spawns it."
    )


class Outcome(Definition):
    effects: _Effects = Field({}, description="Quantities, mapped to their new values.")
    emit: Emission | None = Field(None, description="An event.")
    spawn: Offspring | None = Field(None, description="A new thing.")


class Sense(Definition):
    """What a thing knows of others. It fills the brain's target group of the same name."""

    of: _Kinds | None = Field(None, description="The kinds that it senses; else the one that it is named after.")
    cells: bool = Field(False, description="Whether it senses the cells of the floor, in place of things.")
    range: _Distance | None = Field(None, description="How far it reaches; else everywhere.")
    field_of_view: float = Field(360.0, gt=0, le=360, description="Degrees, centred on the heading.")
    line_of_sight: bool = Field(False, description="Whether walls block it.")
    delay: Annotated[Number, Field(ge=0)] = Field(0.0, description="The seconds by which its information lags.")
    noise: _Distance = Field(0.0, description="The standard deviation of its error in a position, along each axis.")
    where: Expression | None = Field(None, description="A condition that a member must meet.")
    nearest: Annotated[int, Field(ge=1, le=10**9)] | None = Field(None, description="The most members that it keeps.")
    on_enter: Name | None = Field(None, description="An event that is raised when a member is first sensed.")
    on_leave: Name | None = Field(None, description="An event that is raised when a member is no longer sensed.")
    events: _Kinds = Field([], description="The emitted events that it picks up.")

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        if self.cells:
            self.refuse_keys(("of", "noise", "events"), 'is for things, and this senses "cells".')
        return self


class Act(Outcome):
    """What an action of the brain does in this world."""

    foreign_keys: ClassVar = {
        "duration": 'The seconds that it needs are "takes".',
        "for": 'The brain says what an action is for. For one without "for", "target" names a sense.',
        "when": 'The brain says when. Here, "fails_if" stops an action.',
    }

    target: Reference | None = Field(
        None,
        description='A sense: the one of its groups that is its target, or with no "for" one whose nearest member is.',
    )
    go: Expression | None = Field(None, description="A position to walk to, round the walls.")
    steer: Expression | None = Field(None, description="A velocity, such as a steering function gives.")
    speed: Expression | None = Field(None, description='The speed of "go"; else the kind\'s.')
    within: Expression | None = Field(
        None, description="How close to its goal or target the agent must be to do the work."
    )
    takes: Expression | None = Field(None, description="The seconds of work.")
    during: _Effects = Field({}, description="Effects of each tick of work.")
    fails_if: Expression | None = Field(None, description="A condition that makes it fail.")

    @model_validator(mode="after")
    def _check_movement(self) -> Self:
        if self.go is None:
            self.refuse_keys(("speed",), 'goes with "go". A steering function takes its speed as an argument.')
        else:
            self.refuse_keys(("steer",), 'replaces "go". Keep one of the two.')
        return self


class Contact(Outcome):
    """What happens when a thing begins to touch another."""

    with_: _Kinds = Field(alias="with", description="The kinds that it can touch.")
    within: _Distance | None = Field(None, description="The distance between centres; else the bodies must touch.")
    if_: Expression | None = Field(None, alias="if", description="A condition that must hold too.")


class ObjectKind(Definition):
    """A kind of thing with no brain."""

    foreign_keys: ClassVar = {"brain": 'A kind with a brain goes under "agents".', "color": 'It is spelt "colour".'}

    at: _Place | None = Field(None, description=f"Where they begin. {_AT}")
    count: Expression | None = Field(None, description="How many exist at the start; else one on each mark.")
    radius: _Distance = Field(0.35, description="The radius of its round body.")
    boxes: list[Annotated[list[Number], Parameters("left", "top", "width", "height")]] = Field(
        [], description="The body that others touch, in place of the circle, measured from its position."
    )
    colour: Annotated[str, Field(pattern=_COLOUR), BeforeValidator(_check_colour)] | None = Field(
        None, description='A CSS name, or "#rrggbb" in quotes.'
    )
    gauge: Reference | None = Field(None, description="A quantity with a range, which is drawn as a bar.")
    passes_walls: bool = Field(False, description="Whether it goes through walls, and off the map.")
    speed: Expression | None = Field(
        None, description="Its top speed, in cells a second. Left out, it keeps its velocity."
    )
    keeps_velocity: bool = Field(False, description="Whether it keeps its velocity between ticks, even with a speed.")
    quantities: _Quantities = Field({}, description="The values that each one holds, which others can sense.")
    senses: dict[Name, Sense] = Field({}, description="Its senses, by name.")
    values: dict[Name, Expression] = Field({}, description="Named expressions.")
    velocity: Expression | None = Field(None, description="Its velocity in each tick.")
    contacts: dict[Name, Contact] = Field({}, description="What happens when it touches others.")
    each_tick: _Effects = Field({}, description="Effects of each tick.")
    remove_if: Expression | None = Field(None, description="A condition that removes it from the world.")
    on_remove: Outcome | None = Field(None, description="What happens then.")


class AgentKind(ObjectKind):
    """A kind of thing with a brain."""

    brain: Reference = Field(description="The brain's name.")
    inputs: dict[Reference, Expression] = Field(
        {}, description="Expressions for the brain's variables. Others are filled from whatever has the same name."
    )
    actions: dict[Name, Act] = Field({}, description="What the brain's actions do.")

    def target_sense(self, action: str, groups: Sequence[str]) -> str | None:
        """Unless the world says, it is the first of the action's groups that has things, or else the first of cells."""
        written, sensed = self.actions.get(action, Act()).target, [group for group in groups if group in self.senses]
        if written in (sensed or self.senses):
            return written
        return min(sensed, key=lambda group: self.senses[group].cells, default=None)


class Spawner(Definition):
    """Brings things into the world."""

    kind: Reference = Field(description="Their kind.")
    at: _Place | None = Field(None, description=f"{_AT} Else anywhere on the floor.")
    every: Expression | None = Field(None, description="The seconds until it spawns again; else it spawns once.")
    count: Expression | None = Field(None, description="How many at a time; 1 if left out.")
    when: Expression | None = Field(None, description="A condition that it waits for.")
    most: Annotated[int, Field(ge=0)] | None = Field(None, description="How many in all.")
    effects: _Effects = Field({}, description="Applied to each as it appears.")


class Metric(Definition):
    """A figure that a run reports."""

    value: Expression = Field(description="The expression.")
    over_time: Literal["last", "mean", "lowest", "highest", "total"] = Field(
        "last", description="How the ticks become one number. total adds value times seconds."
    )


def _long_metric(value: Any) -> Any:
    return value if isinstance(value, dict) else {"value": value}


class WorldDefinition(Definition):
    """An Impel world."""

    model_config = ConfigDict(title="Impel world")
    foreign_keys: ClassVar = {"name": "A world is named by its file."}

    impel: Literal[1] = Field(description="The version of the format.")
    tick: float = Field(0.1, ge=0.001, le=1e6, description="The seconds of one tick.")
    seconds: float = Field(60.0, gt=0, le=1e9, description="How long a run lasts, unless it ends sooner.")
    map: Annotated[str, BeforeValidator(_check_map)] = Field(
        description='Rows of cells: "#" is a wall, "." is floor, and any other character is a mark on the floor.'
    )
    diagonals: bool = Field(True, description="Whether paths are searched in eight directions, rather than four.")
    quantities: _Quantities = Field({}, description="The world's own quantities.")
    curves: dict[Name, CurveOrName] = Field({}, description="Named curves, for expressions.")
    values: dict[Name, Expression] = Field({}, description="Named expressions, in which each kind is a group.")
    objects: dict[Name, ObjectKind] = Field({}, description="Kinds of things with no brain.")
    agents: dict[Name, AgentKind] = Field({}, description="Kinds of things with a brain.")
    spawners: dict[Name, Spawner] = Field({}, description="Spawners, which add things during a run.")
    each_tick: _Effects = Field({}, description="Effects of each tick on the world's quantities.")
    end_if: Expression | None = Field(None, description="A condition that ends a run.")
    metrics: dict[
        Name, Annotated[Metric, BeforeValidator(_long_metric, json_schema_input_type=Metric | Expression)]
    ] = Field({}, description="The figures that a run reports.")

    @property
    def kinds(self) -> dict[str, ObjectKind]:
        return {**self.objects, **self.agents}
