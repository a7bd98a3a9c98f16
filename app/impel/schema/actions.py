"""Actions and their considerations."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, Tag, model_validator

from impel.schema.base import (
    Definition,
    Expression,
    ExpressionText,
    Name,
    Number,
    OrExpression,
    Parameters,
    Reference,
    References,
    by_form,
    has_width,
    lack,
    mistake,
)
from impel.schema.curves import CurveOrName

UNTIL_DONE = "until_done"


class Consideration(Definition):
    """One reason for or against an action, scored from 0 to 1."""

    use: Reference | None = Field(None, description="A named consideration. The keys beside this replace its own.")
    input: Expression = Field(default_factory=ExpressionText, description="What is considered.")
    range: Annotated[list[OrExpression[Number]], Parameters("zero_at", "one_at"), has_width] | None = Field(
        None,
        description="The inputs that score 0 and 1, as numbers or expressions. Left out, the variable's range.",
    )
    curve: CurveOrName | None = Field(None, description="A response curve, a named curve or a formula's name.")
    invert: bool = Field(False, description="Whether the score is inverted: 1 - y.")
    weight: Expression | None = Field(None, description="Its weight, where the action combines by mean or sum.")

    @property
    def overrides(self) -> dict[str, Any]:
        """What it has in place of the keys of the one that it uses."""
        keys = (key for key in type(self).model_fields if key in self.model_fields_set and key != "use")
        return {key: value for key in keys if (value := getattr(self, key)) is not None}

    @model_validator(mode="after")
    def _check_input(self) -> Self:
        if self.use is None and "input" not in self.model_fields_set:
            raise lack('This needs "input", or "use" with the name of a consideration.')
        return self


ConsiderationOrName = Annotated[
    Consideration,
    BeforeValidator(
        lambda value: {"use": value} if isinstance(value, str) else value, json_schema_input_type=Consideration | str
    ),
]


def _check_named(value: dict[str, Any]) -> dict[str, Any]:
    for key in ("input", "use"):
        if isinstance(value.get(key), str):
            raise mistake(f'"consider" holds a list, so put "- " before "{key}", or [ ] around the braces.')
    return value


Considerations = Annotated[
    Annotated[list[ConsiderationOrName], Tag("<listed>")]
    | Annotated[dict[Name, ConsiderationOrName], BeforeValidator(_check_named), Tag("<named>")],
    by_form(lambda value: "named" if isinstance(value, dict) else "listed"),
]


GroupOrGroups = Annotated[
    Annotated[Reference, Tag("<one>")] | Annotated[References, Field(min_length=1), Tag("<several>")],
    by_form(lambda value: "several" if isinstance(value, list) else "one"),
]


class Action(Definition):
    """Something that an agent can do."""

    foreign_keys: ClassVar = {
        "if": 'An action\'s gate is "when".',
        "target": 'An action names its target group with "for".',
        "considerations": 'Did you mean "consider"?',
    }

    for_: GroupOrGroups | None = Field(
        None, alias="for", description="A group or table, or several. Each combination of members is an option."
    )
    when: Expression | None = Field(None, description="A condition that must hold. It does not affect the score.")
    consider: Considerations | None = Field(None, description="Considerations, as a list or by name.")
    combine: Literal["product", "compensated", "geometric_mean", "mean", "sum", "min", "max"] = Field(
        "product", description="How the considerations become one score."
    )
    score: Expression | None = Field(None, description="The score as an expression, in place of considerations.")
    weight: Expression | None = Field(None, description="Multiplies the score; alone, it is the score.")
    priority: Number = Field(0.0, description="Any option of a higher priority beats all of a lower one.")
    duration: Expression | None = Field(
        None, description='Seconds, or "until_done", for which the agent is committed to it once it starts.'
    )
    cooldown: Expression | None = Field(None, description="Seconds from its start before it can start again.")
    cooldown_per: Reference | None = Field(
        None, description="One of the action's groups. Each of its members then has a cooldown of its own."
    )
    retry_after: Expression | None = Field(
        None, description="Seconds before it is tried again on the same target, after the game reports that it failed."
    )
    abort_if: Expression | None = Field(None, description="A condition that ends it, and keeps it from starting.")
    outputs: dict[Name, Expression] = Field({}, description="Returned when this action is chosen.")
    effects: dict[Reference, Expression] = Field({}, description="The inputs that it changes, with their new values.")
    cost: Expression | None = Field(None, description="What it costs in a plan; 1 if left out.")

    @property
    def groups(self) -> tuple[str, ...]:
        """Those that it is for, outermost first."""
        return (self.for_,) if isinstance(self.for_, str) else tuple(self.for_ or ())

    @property
    def is_until_done(self) -> bool:
        return self.duration is not None and self.duration.strip() == UNTIL_DONE

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.duration and not self.is_until_done and re.fullmatch(r"until[\s_-]?done", self.duration.strip(), re.I):
            raise mistake(f'Write "{UNTIL_DONE}".', "duration")
        if self.consider is not None:
            self.refuse_keys(("score",), 'replaces "consider". Keep one of the two.')
        return self
