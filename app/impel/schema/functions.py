"""A brain's own functions."""

from typing import Annotated, ClassVar

from pydantic import Field

from impel.schema.base import Definition, Expression, Items, Name, are_distinct


class Function(Definition):
    """An expression with parameters, which other expressions call."""

    foreign_keys: ClassVar = {
        **dict.fromkeys(["args", "arguments", "inputs", "params"], 'Write "parameters".'),
        **dict.fromkeys(["body", "expression", "return", "returns"], 'What a function gives is its "value".'),
    }

    parameters: Annotated[Items[Name], are_distinct] = Field(
        [], description="The names of its arguments, in order. They may be of any type."
    )
    value: Expression = Field(description="What it gives. It reads its parameters, and the brain's own names.")
