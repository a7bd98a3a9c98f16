"""What every model of the format shares: names, numbers, expressions, and how a mistake is raised."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainValidator,
    Tag,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from impel.syntax.expressions.ast import KEYWORDS
from impel.wording import described, listed, normalised, quoted

# Products of two such numbers are still finite, which the exact defuzzifiers rely on.
LARGEST = 1e100

# Where a name has a meaning already, with the reason for refusing it. "*" stands for any name.
RESERVED_NAMES: dict[tuple[str, ...], dict[str, str]] = {
    ("actions",): {"all": '"all" means every action, so no action can have that name.'},
    ("deciders",): {"all": '"all" means every action, so no decider can have that name.'},
    ("targets", "*"): {"id": 'Every member has an "id" already, so it cannot be declared.'},
    ("tables", "*", "columns"): {"id": "A row's name is its id already, so no column can have that name."},
    ("events", "*", "fields"): {
        name: f"Every event has {quoted(name)} already, so it cannot be declared."
        for name in ("type", "source", "target", "at_me")
    },
}

_NUMBER_OR_BLANK = re.compile(r"(-?\d+(\.\d+)?)?")
_Item = TypeVar("_Item")
_takes_any_name = ContextVar("takes_any_name", default=False)


def mistake(message: str, *at: str | int) -> PydanticCustomError:
    """An error worded for a designer. `at` leads from the value being validated to the part at fault."""
    return PydanticCustomError("mistake", "{message}", {"message": message, "at": at})


def lack(message: str) -> PydanticCustomError:
    """A mistake that is shown at the definition's name, as a missing key is."""
    return PydanticCustomError("mistake", "{message}", {"message": message, "is_lack": True})


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    # Keys that people bring from other tools, with what to write instead.
    foreign_keys: ClassVar[dict[str, str]] = {}
    # Whether a word that only resembles a key may mean something else, as convex is not concave.
    has_lookalikes: ClassVar[bool] = False

    description: Annotated[str, BeforeValidator(lambda text: "" if text == {} else text)] = Field(
        "", description="A note for people. It changes no decision."
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.__pydantic_fields__.items()]
            if unknown := [key for key in data if key not in known]:
                context = {"unknown": unknown, "known": known, "model": cls}
                raise PydanticCustomError("unknown_keys", "Unknown keys: {unknown}", context)
        return data

    def refuse_keys(self, keys: tuple[str, ...], reason: str) -> None:
        for key in keys:
            if key in self.model_fields_set and getattr(self, key) is not None:
                raise mistake(f'"{key}" {reason}', key)


def by_form(tell: Callable[[Any], str]) -> Discriminator:
    """Picks one branch of a union, so that errors speak of that branch alone. Tags are in <angle brackets>."""
    return Discriminator(lambda value: f"<{tell(value)}>")


@contextmanager
def any_names() -> Iterator[None]:
    """For a while no name is refused, so that the uses of a forbidden one can be found."""
    token = _takes_any_name.set(True)
    try:
        yield
    finally:
        _takes_any_name.reset(token)


def unreserved_in(*holder: str) -> AfterValidator:
    def check(name: str) -> str:
        if name in RESERVED_NAMES[holder] and not _takes_any_name.get():
            raise mistake(RESERVED_NAMES[holder][name])
        return name

    return AfterValidator(check)


def check_name(text: str) -> str:
    name = normalised(text)
    if name.lower() in KEYWORDS and not _takes_any_name.get():
        raise mistake(f"{quoted(name)} is a keyword, so it cannot be a name. Choose another.")
    if not name.isidentifier() and not _takes_any_name.get():
        if re.match(r"-\w", name):
            raise mistake(f"Put a space after the dash of a list: {quoted(f'- {name[1:]}')}.")
        fixed = "".join(c if ("_" + c).isidentifier() else "_" for c in name)
        hint = f" Try {quoted(fixed)}." if fixed.isidentifier() else ""
        raise mistake(f"{quoted(name)} is not a name: use letters, digits and _, with no digit first.{hint}")
    return name


def _check_size(number: float) -> float:
    if not abs(number) <= LARGEST:
        raise mistake(f"This should be a finite number between -1e100 and 1e100, not {number:g}.")
    return number


class ExpressionText(str):
    """Marks the strings that are code, as opposed to names."""

    __slots__ = ()


def _expression(value: object) -> ExpressionText:
    if isinstance(value, bool):
        return ExpressionText("true" if value else "false")
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return ExpressionText(value)
    if isinstance(value, float):
        raise mistake("An expression's numbers are finite. For no limit, write a large one such as 1e9.")
    if value == {}:
        raise mistake("This is empty. Write an expression, or remove it.")
    raise mistake(f"This should be an expression, not {described(value)}.")


def _number_or_expression(value: object) -> str:
    """A number in quotes is a mistake. As an expression it would be clamped to its bounds, and not checked."""
    return "expression" if isinstance(value, str) and not _NUMBER_OR_BLANK.fullmatch(value.strip()) else "number"


def _check_distinct(names: list[str]) -> list[str]:
    seen = set()
    for index, name in enumerate(names):
        if name in seen:
            raise mistake(f"{quoted(name)} is listed twice.", index)
        seen.add(name)
    return names


class Parameters:
    """Annotates a list that holds one number for each of `names`."""

    def __init__(self, *names: str, ascending: bool = False) -> None:
        self.names = names
        self.ascending = ascending

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {**handler(schema), "minItems": len(self.names), "maxItems": len(self.names)}

    def _check(self, values: list[Any]) -> list[Any]:
        if len(values) != len(self.names):
            wanted = f"{len(self.names)} numbers, [{', '.join(self.names)}]"
            # Where an item may be an expression, "[0; 10]" has got this far as one.
            if len(values) == 1 and isinstance(values[0], str):
                raise mistake(f"This needs {wanted}. The items of a list are separated by commas.", 0)
            hint = " A decimal takes a point, not a comma." if len(values) > len(self.names) else ""
            raise mistake(f"This needs {wanted}, but has {len(values)}.{hint}")
        for index, (earlier, later) in enumerate(pairwise(values) if self.ascending else (), 1):
            if later < earlier:
                order = f"{listed(self.names)} must ascend"
                raise mistake(f"These are out of order: {later:g} comes after {earlier:g}, but {order}.", index)
        return values


def _check_width(ends: list[Any]) -> list[Any]:
    if ends[0] == ends[1] and not isinstance(ends[0], str):
        raise mistake(f"Both ends are {ends[0]:g}, so this has no width. Make them differ.")
    return ends


def ends_of(written: list[float] | None) -> tuple[float, float] | None:
    return (written[0], written[1]) if written else None


def _check_points(points: list[list[float]]) -> list[list[float]]:
    for index, (earlier, later) in enumerate(pairwise(points), 1):
        if later[0] < earlier[0]:
            raise mistake(f"Points go from left to right, but x = {later[0]:g} comes after {earlier[0]:g}.", index)
    return points


Name = Annotated[str, AfterValidator(check_name)]
are_distinct = AfterValidator(_check_distinct)
Names = Annotated[list[Name], Field(min_length=1), are_distinct]
# A mention of something defined elsewhere; the compiler looks it up.
Reference = Annotated[str, AfterValidator(normalised)]
References = Annotated[list[Reference], are_distinct]
Number = Annotated[float, AfterValidator(_check_size)]
Share = Annotated[float, Field(ge=0, le=1)]
Expression = Annotated[
    ExpressionText, PlainValidator(_expression), WithJsonSchema({"type": ["string", "number", "boolean"]})
]
# A number within its bounds, or an expression in its place.
OrExpression = Annotated[
    Annotated[_Item, Tag("<number>")] | Annotated[Expression, Tag("<expression>")],
    by_form(_number_or_expression),
]
# A list that may be left empty, as in `rules:`.
Items = Annotated[list[_Item], BeforeValidator(lambda value: [] if value == {} else value)]
has_width = AfterValidator(_check_width)
Range = Annotated[list[Number], Parameters("low", "high", ascending=True), has_width]
Points = Annotated[
    list[Annotated[list[Number], Parameters("x", "y")]], Field(min_length=1), AfterValidator(_check_points)
]
