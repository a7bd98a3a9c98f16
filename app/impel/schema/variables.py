"""Inputs, the variables of target groups, and named values."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, Tag, model_validator

from impel.schema.base import Definition, Expression, Names, Range, Reference, by_form, mistake
from impel.schema.sets import Partition, Sets

NUMBER_KEYS = ("range", "sets", "partition", "clamp")
MOST_TAGS = 256


def _check_tag_count(tags: list[str]) -> list[str]:
    if len(tags) > MOST_TAGS:
        raise mistake(f"There are {len(tags)} tags, but a set can have {MOST_TAGS} at most.", MOST_TAGS)
    return tags


Tags = Annotated[Names, AfterValidator(_check_tag_count)]


class Quantity(Definition):
    """A number that may have a range and fuzzy sets."""

    foreign_keys: ClassVar = dict.fromkeys(["min", "max"], 'Write "range: [low, high]".')

    range: Range | None = Field(None, description="[low, high]. A value outside it is legal.")
    sets: Sets | None = Field(
        None, description="Fuzzy sets: a list of names that divide the range, or names mapped to shapes."
    )
    partition: Partition | None = Field(None, description="How a list of set names divides the range.")

    @model_validator(mode="after")
    def _check_partition(self) -> Self:
        if not isinstance(self.sets, list):
            self.refuse_keys(("partition",), 'needs "sets" to be a list of names.')
        elif self.range is None:
            raise mistake('A list of sets divides a range, so add "range: [low, high]".', "sets")
        return self


class Measure(Quantity):
    clamp: bool = Field(True, description="Whether the value is clamped to its range before a set is tested.")


class Variable(Measure):
    """Something that the game sends: a number, a truth, an enum, a vector, tags or a reference."""

    type: Literal["number", "bool", "vector"] | None = Field(None, description="A number, if left out.")
    values: Names | None = Field(None, description="Makes this an enum with these values.")
    tags: Tags | None = Field(None, description="Makes this a set of any of these names.")
    of: Reference | None = Field(None, description="Makes this a reference to one member of a group or table.")
    default: Any = Field(None, description="Used when a request leaves the variable out.")

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.values is not None:
            self.refuse_keys(
                ("type", "tags", "of", *NUMBER_KEYS), 'does not go with "values", which makes this an enum.'
            )
        elif self.tags is not None:
            self.refuse_keys(("type", "of", *NUMBER_KEYS), 'does not go with "tags", which makes this a set of names.')
        elif self.of is not None:
            self.refuse_keys(("type", *NUMBER_KEYS), 'does not go with "of", which makes this a reference.')
        elif self.type in ("bool", "vector"):
            self.refuse_keys(NUMBER_KEYS, f"is for numbers, and this is a {self.type}.")
        return self


class Value(Measure):
    """A named expression with a range or sets."""

    value: Expression = Field(description="The expression.")


ValueOrExpression = Annotated[
    Annotated[Expression, Tag("<short>")] | Annotated[Value, Tag("<long>")],
    by_form(lambda value: "long" if isinstance(value, dict) else "short"),
]
