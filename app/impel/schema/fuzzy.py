"""Rule sets and their outputs."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from impel.schema.base import Definition, ExpressionText, Items, Name, Names, Reference, References, mistake
from impel.schema.variables import Quantity
from impel.wording import described

AndOperator: TypeAlias = Literal["min", "product", "bounded", "drastic", "einstein", "hamacher", "nilpotent"]
OrOperator: TypeAlias = Literal["max", "probabilistic", "bounded", "drastic", "einstein", "hamacher", "nilpotent"]
WEIGHTED_METHODS = ("weighted_average", "weighted_sum", "tsukamoto")


def _rule(value: object) -> ExpressionText:
    if not isinstance(value, str):
        raise mistake(f'A rule is one line, as in "if health is low then danger is high", not {described(value)}.')
    return ExpressionText(value)


RuleText = Annotated[ExpressionText, PlainValidator(_rule), WithJsonSchema({"type": "string"})]


class FuzzyOutput(Quantity):
    """What rules conclude about: a number with sets, or an enum."""

    values: Names | None = Field(None, description="Makes this an enum: its most activated value wins.")
    defuzzify: Literal[
        "centroid",
        "bisector",
        "mean_of_max",
        "smallest_of_max",
        "largest_of_max",
        "weighted_average",
        "weighted_sum",
        "tsukamoto",
    ] = Field("centroid", description="How the activated sets become one number.")
    resolution: Annotated[int, Field(ge=1, le=100_000)] | None = Field(
        None, description="Samples this many points, in place of the exact answer."
    )
    sampling: Literal["midpoints", "ends", "trapezoids"] = Field(
        "midpoints",
        description="Where the samples lie: amid equal steps as in FuzzyLite, or from end to end as in MATLAB. "
        "With trapezoids, a centroid counts the two ends half, as in Octave.",
    )
    merge_equal: bool = Field(
        False, description="Whether sets of equal value count as one, activated by the aggregation of them all."
    )
    clamp: bool = Field(False, description="Whether the result, even a default, is kept inside the range.")
    keep_last: bool = Field(
        False, description="Where no rule fires, the agent's last result stands in for the default."
    )
    default: Any = Field(
        None, description="The result where no rule fires; else the range's point nearest to 0, or the first value."
    )

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.values is not None:
            keys = ("range", "sets", "partition", "defuzzify", "resolution", "sampling", "clamp", "keep_last")
            self.refuse_keys((*keys, "merge_equal"), 'does not go with "values", which makes this an enum.')
        elif self.sets is None:
            raise mistake('An output needs "sets", or "values" to be an enum.')
        elif self.defuzzify in WEIGHTED_METHODS:
            self.refuse_keys(("resolution",), f"has no effect on {self.defuzzify}, which samples nothing.")
        if self.defuzzify not in ("weighted_average", "weighted_sum"):
            self.refuse_keys(("merge_equal",), "is for weighted_average and weighted_sum.")
        if self.sampling != "midpoints" and (self.resolution or 0) < 2:
            raise mistake('To sample both ends, add a "resolution" of at least 2.', "sampling")
        if self.clamp and self.range is None:
            raise mistake('There is nothing to clamp to. Add "range: [low, high]".', "clamp")
        return self


class RuleTable(Definition):
    """A grid of rules over two variables."""

    rows: Reference = Field(description="The variable whose sets name the rows.")
    columns: Reference = Field(description="The variable whose sets name the columns.")
    header: References = Field(description="The set of each column, from left to right.")
    then: Reference = Field(description="The output that the cells conclude.")
    cells: dict[Reference, list[Reference | None]] = Field(
        description="For each row's set, the output's set under each column; null makes no rule."
    )


class RuleSet(Definition):
    """Fuzzy rules, with the outputs that they conclude."""

    and_: AndOperator = Field("min", alias="and", description='What "and" means in these rules.')
    or_: OrOperator = Field("max", alias="or", description='What "or" means in these rules.')
    implication: AndOperator = Field("min", description="How a rule's degree shapes the set that it concludes.")
    aggregation: Literal[OrOperator, "sum"] = Field("max", description="How the rules' conclusions combine.")
    outputs: dict[Name, FuzzyOutput] = Field(description="The outputs, by name.")
    rules: Items[RuleText] = Field([], description='Rules such as "if health is low then danger is high with 0.8".')
    tables: Items[RuleTable] = Field([], description="Grids of rules.")
    combs: dict[Reference, dict[Reference, dict[Reference, Reference | None]]] = Field(
        {}, description="For each output and input, the output's set that each input set concludes."
    )
